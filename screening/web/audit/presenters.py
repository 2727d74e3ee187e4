"""Who may read what in the log.

A counsellor reads every entry about their own students. An admin reads all entries, but for anything
beyond the roster and consent is shown neither the child nor the kind of record, and cannot search by
them: that a counsellor opened a child's page would say that the child has a case.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet

from screening.access import scope
from screening.models.accounts import User
from screening.models.audit import Action, LogEntry
from screening.models.log_kinds import ADMINISTRATIVE

VEILED = "screening record"
_ADMINISTRATIVE = Q(what__in=ADMINISTRATIVE) & (Q(action=Action.CHANGED) | Q(by__is_admin=True) | Q(by=None))


@dataclass(frozen=True)
class Line:
    at: datetime
    who: str
    action: str
    what: str
    students: list[str]


def entries_for(reader: User, student_ids: list[int] | None = None) -> QuerySet[LogEntry]:
    """Newest first. With `student_ids`, only entries that the reader may know to be about one of them."""
    own = Q(student__school__in=list(scope.schools_counselled(reader)))
    in_full = own | _ADMINISTRATIVE | Q(about_student=False) if reader.is_admin else own
    entries = LogEntry.objects.annotate(in_full=ExpressionWrapper(in_full, BooleanField()))
    if student_ids is not None:
        entries = entries.filter(in_full, student__in=student_ids)
    elif not reader.is_admin:
        entries = entries.filter(own)
    return entries.select_related("by", "student").order_by("-at", "-pk")


def lines_of(entries: Iterable[LogEntry]) -> list[Line]:
    """For entries from `entries_for`. A run of like entries is one line.

    Each tick is saved and logged, so a line for each would let an admin count a child's difficulties.
    """
    lines = []
    for (by, action, what, _), run in groupby(entries, _likeness):
        alike = list(run)
        names = list(filter(None, {each.student_id: _student(each) for each in alike}.values()))
        students = ["Not shown"] if what == VEILED else names
        lines.append(Line(alike[0].at, by.name if by else "", Action(action).label, what, students))
    return lines


def _likeness(entry: LogEntry) -> tuple[User | None, str, str, datetime]:
    minute = entry.at.replace(second=0, microsecond=0)
    if entry.in_full:  # type: ignore[attr-defined]
        return entry.by, entry.action, entry.summary, minute
    return entry.by, entry.action, VEILED, minute.replace(minute=0)


def _student(entry: LogEntry) -> str:
    if entry.student:
        return entry.student.name
    return "Since erased" if entry.about_student else ""
