"""Moving one table's rows between the database and JSON, whatever its columns are."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from django.db import connection, connections, models
from django.db.migrations.loader import MigrationLoader
from django.db.models.functions import Cast
from django.utils.duration import duration_iso_string

from config.backup.archive import Batch

_BATCH_ROWS = 1000
# JSON and both databases take these as they are. A JSON column travels as its text, which keeps null apart
# from NULL.
_PLAIN = (
    models.IntegerField,
    models.FloatField,
    models.BooleanField,
    models.CharField,
    models.TextField,
    models.JSONField,
)

Convert = Callable[[Any], Any]


class StoredTable:
    def __init__(self, model: type[models.Model]) -> None:
        self.model = model
        self.name = model._meta.db_table
        self._fields = [field for field in model._meta.local_concrete_fields if not field.generated]
        self.columns = [str(field.column) for field in self._fields]

    def read(self) -> Iterator[Batch]:
        selected = [
            Cast(field.attname, models.TextField()) if isinstance(field, models.JSONField) else field.attname
            for field in self._fields
        ]
        rows = self.model._base_manager.order_by(self.model._meta.pk.attname).values_list(*selected)
        stream = rows.iterator(_BATCH_ROWS)
        converters = self._converters(_to_json)
        while batch := [list(row) for row in islice(stream, _BATCH_ROWS)]:
            yield _converted(batch, converters)

    def write(self, batches: Iterable[Batch]) -> None:
        converters = self._converters(_from_json)
        quote = connection.ops.quote_name
        target = f"{quote(self.name)} ({', '.join(map(quote, self.columns))})"
        converted = (_converted(batch, converters) for batch in batches)
        with connection.cursor() as cursor, connection.wrap_database_errors:
            if connection.vendor == "postgresql":
                with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                    for row in chain.from_iterable(converted):
                        copy.write_row(row)
            else:
                insert = f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(self.columns))})"
                for batch in converted:
                    cursor.executemany(insert, batch)

    def _converters(self, converter_for: Callable[[Any], Convert]) -> list[tuple[int, Convert]]:
        kinds = map(_stored_as, self._fields)
        return [
            (index, converter_for(kind)) for index, kind in enumerate(kinds) if not isinstance(kind, _PLAIN)
        ]


def tables_at(loader: MigrationLoader, migrations: Iterable[tuple[str, str]]) -> list[StoredTable]:
    """Every table of that schema, link tables too, as the migrations describe it."""
    apps = loader.project_state(sorted(migrations)).apps
    found = apps.get_models(include_auto_created=True)
    return [StoredTable(model) for model in found if model._meta.managed and not model._meta.proxy]


def _stored_as(field: Any) -> Any:
    return _stored_as(field.target_field) if field.is_relation else field


def _converted(batch: Batch, converters: list[tuple[int, Convert]]) -> Batch:
    for index, convert in converters:
        for row in batch:
            if row[index] is not None:
                row[index] = convert(row[index])
    return batch


def _to_json(field: models.Field) -> Convert:
    """Text that the field's own `to_python` reads back without loss."""
    if isinstance(field, models.BinaryField):
        return lambda value: b64encode(value).decode()
    return duration_iso_string if isinstance(field, models.DurationField) else str


def _from_json(field: models.Field) -> Convert:
    database = connections["default"]

    def convert(text: str) -> Any:
        return field.get_db_prep_save(field.to_python(text), database)

    if isinstance(field, models.BinaryField):
        return field.to_python
    # Dates repeat from row to row.
    return lru_cache(maxsize=1024)(convert)
