"""Writing the log. Calls are explicit, because bulk writes escape signals."""

import json
from collections.abc import Iterable
from typing import Any

from django.db import IntegrityError
from django.utils import timezone

from screening.models.accounts import User
from screening.models.audit import Action, LogEntry
from screening.models.bulk import insert_rows
from screening.models.log_kinds import Kind
from screening.models.schools import Student

__all__ = ["Action", "Kind", "record", "record_each"]

Parameters = dict[str, Any]
_COLUMNS = ("what", "parameters", "student_id", "about_student")


def record(
    by: User | None, action: Action, what: Kind, student_ids: Iterable[int] | None = None, **parameters: Any
) -> None:
    """One entry for each student, or a single one when no student is concerned.

    The parameters never hold a child's name, an answer or a note.
    """
    concerned: Iterable[int | None] = [None] if student_ids is None else student_ids
    _write(by, action, [(what, parameters, each) for each in concerned])


def record_each(by: User | None, action: Action, entries: Iterable[tuple[Kind, Parameters]]) -> None:
    """Many entries that concern no student."""
    _write(by, action, [(what, parameters, None) for what, parameters in entries])


def _write(by: User | None, action: Action, entries: list[tuple[Kind, Parameters, int | None]]) -> None:
    kinds = {what: Kind(what).value for what in {entry[0] for entry in entries}}
    rows = [
        (kinds[what], json.dumps(values) if values else None, pk, bool(pk)) for what, values, pk in entries
    ]
    shared = {"at": timezone.now(), "by_id": by.pk if by else None, "action": action}
    try:
        insert_rows(LogEntry, _COLUMNS, rows, **shared)
    except IntegrityError:
        # A page holds no lock, so a student that it has just read may have been erased since.
        present = set(Student.objects.filter(pk__in=[row[2] for row in rows]).values_list("pk", flat=True))
        rows = [(what, values, pk if pk in present else None, about) for what, values, pk, about in rows]
        insert_rows(LogEntry, _COLUMNS, rows, **shared)
