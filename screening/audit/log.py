"""Writing the log. Calls are explicit, because bulk writes escape signals."""

from collections.abc import Iterable
from typing import Any

from django.db import IntegrityError
from django.utils import timezone

from screening.models.accounts import User
from screening.models.audit import Action, LogEntry
from screening.models.log_kinds import Kind
from screening.models.schools import Student

__all__ = ["Action", "Kind", "record", "record_each"]

Parameters = dict[str, Any]


def record(
    by: User | None, action: Action, what: str, student_ids: Iterable[int] | None = None, **parameters: Any
) -> None:
    """One entry for each student, or a single one when no student is concerned.

    `what` is a `Kind`. Its parameters never hold a child's name, an answer or a note.
    """
    concerned: Iterable[int | None] = [None] if student_ids is None else student_ids
    _write(by, action, [(what, parameters, each) for each in concerned])


def record_each(by: User | None, action: Action, entries: Iterable[tuple[str, Parameters]]) -> None:
    """Many entries that concern no student."""
    _write(by, action, [(what, parameters, None) for what, parameters in entries])


def _write(by: User | None, action: Action, entries: list[tuple[str, Parameters, int | None]]) -> None:
    shared = {"at": timezone.now(), "by_id": by.pk if by else None, "action": action}
    rows = [
        LogEntry(what=Kind(what), parameters=values or None, student_id=pk, about_student=bool(pk), **shared)
        for what, values, pk in entries
    ]
    try:
        LogEntry.objects.bulk_create(rows)
    except IntegrityError:
        # A page holds no lock, so a student that it has just read may have been erased since.
        present = set(
            Student.objects.filter(pk__in=[row.student_id for row in rows]).values_list("pk", flat=True)
        )
        for row in rows:
            row.pk, row.student_id = None, row.student_id if row.student_id in present else None
        LogEntry.objects.bulk_create(rows)
