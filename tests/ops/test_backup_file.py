import io
import json
import zipfile
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from uuid import uuid4

import pytest
from django.db import connection, models
from django.test.utils import isolate_apps

from config.backup import archive
from config.backup.tables import StoredTable
from screening.refusal import Refused

BATCHES = [[[1, "Zuri"], [2, None]], [[3, "Milo"]]]


def small_backup():
    stream = io.BytesIO()
    with archive.writing(stream) as writer:
        writer.add_table("students", ["id", "name"], BATCHES)
        writer.finish("2030-01-01", [("screening", "0001_initial")], ["new key", "old key"])
    return stream.getvalue()


def contents(data):
    reader = archive.Reader(io.BytesIO(data))
    return reader.manifest, reader.secret_keys, list(reader.batches("students"))


def with_manifest(**changes):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(small_backup())) as source, zipfile.ZipFile(stream, "w") as copy:
        for name in source.namelist():
            data = source.read(name)
            copy.writestr(name, json.dumps(json.loads(data) | changes) if name == "manifest.json" else data)
    return stream.getvalue()


def test_no_changed_byte_alters_what_is_restored():
    good = small_backup()
    expected, refused = contents(good), 0
    assert expected[1:] == (["new key", "old key"], BATCHES)
    for place in range(len(good)):
        for flip in (0x01, 0x80):
            try:
                # Some bytes, such as a member's date, carry nothing that is restored.
                assert contents(good[:place] + bytes([good[place] ^ flip]) + good[place + 1 :]) == expected
            except Refused:
                refused += 1
    assert refused > len(good)


def test_a_file_cut_short_anywhere_is_refused():
    good = small_backup()
    for length in range(len(good)):
        with pytest.raises(Refused, match="damaged"):
            contents(good[:length])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format_version": archive.FORMAT_VERSION + 1}, "later release"),
        ({"format": "something else"}, "not an hcad-screen backup"),
        ({"tables": {"students": {"columns": ["id", "name"], "rows": 4}}}, "damaged"),
        ({"tables": {"students": {"columns": ["id"], "rows": 3}}}, "damaged"),
        ({"tables": {}}, "damaged"),
    ],
)
def test_a_manifest_that_does_not_fit_is_refused(changes, message):
    with pytest.raises(Refused, match=message):
        contents(with_manifest(**changes))


@isolate_apps("screening")
def test_every_kind_of_column_comes_back_exactly(transactional_db):
    values = {
        "binary": (models.BinaryField(null=True), b"\x00\xff\\"),
        "boolean": (models.BooleanField(null=True), False),
        "day": (models.DateField(null=True), date(2019, 2, 28)),
        "decimal": (models.DecimalField(null=True, max_digits=6, decimal_places=3), Decimal("0.125")),
        "document": (models.JSONField(null=True), {"a": [1.5, None, "é\\n"]}),
        "duration": (models.DurationField(null=True), timedelta(days=-2, microseconds=7)),
        "number": (models.FloatField(null=True), 0.1 + 0.2),
        "moment": (models.DateTimeField(null=True), datetime(2030, 3, 31, 1, 30, 0, 123456, UTC)),
        "text": (models.TextField(null=True), "\\N\t\r\n\u2028😀"),
        "time": (models.TimeField(null=True), time(8, 45, 0, 5)),
        "uuid": (models.UUIDField(null=True), uuid4()),
    }
    fields = {name: field for name, (field, _) in values.items()}
    model = type("Sample", (models.Model,), {"__module__": "screening.models", **fields})
    with connection.schema_editor() as editor:
        editor.create_model(model)
    try:
        model.objects.create(**{name: value for name, (_, value) in values.items()})
        model.objects.create()
        model.objects.create(document=models.Value(None, models.JSONField()))
        before = list(model.objects.order_by("pk").values())
        saved = json.dumps(list(StoredTable(model).read()))
        model.objects.all().delete()
        StoredTable(model).write(json.loads(saved))
        assert list(model.objects.order_by("pk").values()) == before
        assert model.objects.filter(document__isnull=True).count() == 1
    finally:
        with connection.schema_editor() as editor:
            editor.delete_model(model)
