"""One child's whole record, and its download. That has every table and field that is not named here."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db import models
from django.utils import timezone

from rules.full_form import FULL_ITEMS
from rules.items import ITEMS
from screening.audit import log
from screening.models.accounts import User
from screening.models.audit import LogEntry
from screening.models.cases import CaseEvent
from screening.models.checklists import Checklist, Revision, ScoredAnswers
from screening.models.schools import Student
from screening.models.second_look import ParentLink, Reply
from screening.privacy.tables import paths_to_student

# The keys to a parent's link, email and draft, and what a rater has not chosen to send.
SECRET = {"token_hash", "code_hash", "holder_hash", "unsent", "mail"}
# Given in words by `_answers` instead.
_CODED = {"yes", "answered", "rule_id"}

Row = TypeVar("Row", bound=models.Model)


@dataclass(frozen=True)
class Record:
    """Every row about one student, oldest first, by table."""

    tables: dict[type[models.Model], list[Any]]

    def rows(self, model: type[Row], **matching: Any) -> list[Row]:
        return [
            row
            for row in self.tables[model]
            if all(getattr(row, name) == value for name, value in matching.items())
        ]

    def first(self, model: type[Row], **matching: Any) -> Row | None:
        return next(iter(self.rows(model, **matching)), None)


def whole_record(by: User, student: Student, action: log.Action) -> Record:
    """The caller has taken the student from `scope.students_counselled`."""
    log.record(by, action, log.Kind.WHOLE_RECORD, [student.pk])
    tables = {}
    for model, path in paths_to_student().items():
        tables[model] = list(model._default_manager.filter(**{path: student.pk}).order_by("pk"))
    _fetch_named(tables)
    # Raises if they were erased or merged away meanwhile, which would leave only part of the record.
    Student.objects.only("pk").get(pk=student.pk)
    return Record(tables)


def _fetch_named(tables: dict[type[models.Model], list[Any]]) -> None:
    """Each person, class or goal is read once. A join would build them anew for each of a year's ratings."""
    links: dict[Any, list[tuple[Any, Any, int | None]]] = defaultdict(list)
    for model, rows in tables.items():
        for field in filter(_has_name, model._meta.fields):
            links[field.related_model] += [(row, field, getattr(row, field.attname)) for row in rows]
    for named, own in links.items():
        found = named._base_manager.in_bulk({pk for _, _, pk in own} - {None})
        for row, field, pk in own:
            field.set_cached_value(row, found.get(pk))


def as_json(record: Record) -> dict[str, Any]:
    tables = {
        str(model._meta.model_name): [_as_dict(record, row) for row in rows]
        for model, rows in record.tables.items()
    }
    _join_requests(record, tables)
    return {
        "exported_at": timezone.now(),
        "items": {item.key: item.wording for item in ITEMS},
        "full_form_items": {item.key: item.wording for item in FULL_ITEMS},
        "record": tables,
    }


def _join_requests(record: Record, tables: dict[str, list[dict[str, Any]]]) -> None:
    """An invitation, its link and its reply read as one request. A link for anything else stands alone."""
    links = {row["id"]: row for row in tables.pop("parentlink")}
    replies = {row["invitation"]: row for row in tables.pop("reply")}
    no_link, no_reply = _as_dict(record, ParentLink()), _as_dict(record, Reply())
    tables["request"] = []
    for row in tables.pop("raterinvitation"):
        joined = row | links.pop(row["link"], no_link) | replies.get(row["id"], no_reply) | row
        tables["request"].append({key: joined[key] for key in joined if key not in ("link", "invitation")})
    if links:
        tables["parentlink"] = list(links.values())


def _as_dict(record: Record, row: models.Model) -> dict[str, Any]:
    left_out = SECRET | {"parameters"} | (_CODED if isinstance(row, ScoredAnswers) else set())
    values = {
        field.name: _value(row, field)
        for field in row._meta.fields
        if field.related_model is not Student and field.name not in left_out
    }
    # A kind and its parameters are given as their sentence.
    if isinstance(row, CaseEvent | LogEntry):
        del values["what"]
        values["summary" if isinstance(row, CaseEvent) else "what"] = row.summary
    return values | _answers(record, row) if isinstance(row, ScoredAnswers) else values


def _has_name(field: models.Field) -> bool:
    """Staff, schools, classes and windows are given by name, and anything else by its number."""
    return field.is_relation and field.related_model.__str__ is not models.Model.__str__


def _value(row: models.Model, field: models.Field) -> Any:
    if (value := getattr(row, field.attname)) is None:
        return None
    if field.related_model is Reply:
        # A reply has no number of its own in the record: it goes by that of its request.
        return getattr(row, field.name).invitation_id
    return str(getattr(row, field.name)) if _has_name(field) else value


def _answers(record: Record, row: ScoredAnswers) -> dict[str, Any]:
    answers = {item.key: bool(row.yes & item.bit) if row.answered & item.bit else None for item in ITEMS}
    checklist = record.first(Checklist, pk=row.checklist_id if isinstance(row, Revision) else row.pk)
    if checklist and checklist.shows_level:
        return {"answers": answers, "rule": row.explanation if row.rule else None}
    return {"answers": answers, "rule": None, "level": "", "rule_set": None}
