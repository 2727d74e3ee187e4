"""Writing the log. Calls are explicit, because bulk writes escape signals."""

from collections.abc import Iterable

from django.db import IntegrityError
from django.utils import timezone

from screening.models.accounts import User
from screening.models.audit import Action, LogEntry
from screening.models.schools import Student

__all__ = ["Action", "record", "record_each"]


def record(by: User | None, action: Action, what: str, student_ids: Iterable[int] | None = None) -> None:
    """One entry for each student, or a single one when no student is concerned.

    `what` names a kind of record, such as "checklist": never a child, an answer or a note.
    """
    concerned: Iterable[int | None] = [None] if student_ids is None else student_ids
    _write(by, action, [(what, each) for each in concerned])


def record_each(by: User | None, action: Action, whats: Iterable[str]) -> None:
    """Many entries that concern no student."""
    _write(by, action, [(what, None) for what in whats])


def _write(by: User | None, action: Action, entries: list[tuple[str, int | None]]) -> None:
    now, by_id = timezone.now(), by.pk if by else None
    rows = [
        LogEntry(
            at=now,
            by_id=by_id,
            action=action,
            what=what[:200],
            student_id=student_id,
            about_student=student_id is not None,
        )
        for what, student_id in entries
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
