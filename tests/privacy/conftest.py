import datetime as dt
import uuid

import pytest
from django.apps import apps
from django.db import connection, models
from django.utils import timezone

from rules.full_form import FULL_KEYS
from screening.consent.recording import record_consent
from screening.models.meetings import Meeting
from screening.models.schools import Student


@pytest.fixture
def child_tables(db):
    """The models whose tables lead to the student table, asked of the database and not of the product."""
    with connection.cursor() as cursor:
        refers_to = {
            table: {target for _, target in connection.introspection.get_relations(cursor, table).values()}
            for table in connection.introspection.table_names(cursor)
        }
    reached = [Student._meta.db_table]
    for table in reached:
        reached += [each for each, targets in refers_to.items() if table in targets and each not in reached]
    by_table = {model._meta.db_table: model for model in apps.get_models(include_auto_created=True)}
    return [by_table[table] for table in reached]


@pytest.fixture
def recorded_child(world, child_tables):
    """recorded_child(word) is a student with a row in each of those tables, and the word in each text."""

    Meeting.objects.create(school=world.school, held_on=dt.date(2026, 1, 1))

    def add(word):
        before = {model: set(model.objects.values_list("pk", flat=True)) for model in child_tables}
        student = world.add_student(word, f"{word}son", roster_id=f"{word}-id")
        record_consent(world.admin, [student.pk], screening=True, training=True)
        world.rate(student, ["fidgets"])
        world.flag(student)
        rows = {type(world.counsellor): world.counsellor}
        for model in child_tables:
            rows[model] = model.objects.exclude(pk__in=before[model]).first() or model.objects.create(
                **{
                    field.name: _filler(field, word, rows)
                    for field in model._meta.fields
                    if not (field.primary_key or field.has_default())
                    and (field.is_relation or not field.null)
                }
            )
        return student

    return add


def _filler(field, word, rows):
    if field.is_relation:
        return rows.get(field.related_model) or (None if field.null else field.related_model.objects.first())
    if field.name == "what":
        return "note"
    if field.name == "ratings":
        return dict.fromkeys(FULL_KEYS, 2)
    if field.name == "target":
        return 7
    if field.choices:
        return field.choices[0][0]
    by_type = {
        models.CharField: f"{word} {field.name}"[: field.max_length],
        models.TextField: f"{word} {field.name}",
        models.JSONField: {"text": word},
        models.DateTimeField: timezone.now(),
        models.DateField: dt.date(2026, 1, 1),
        models.BooleanField: True,
        models.IntegerField: 1,
        models.FloatField: 1.5,
        models.UUIDField: uuid.uuid4(),
    }
    return next(value for kind, value in by_type.items() if isinstance(field, kind))
