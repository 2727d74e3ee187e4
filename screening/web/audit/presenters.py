"""Who may read what in the log.

A counsellor reads every entry about their own students. An admin reads all entries, but for anything
beyond the roster and consent is shown neither the child nor the kind of record, and cannot search by
them: that a counsellor opened a child's page would say that the child has a case.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import Any

from django.db.models import Case, Q, QuerySet, When

from screening.access import scope
from screening.access.scope import spared_leavers
from screening.models.accounts import User
from screening.models.audit import Action, LogEntry
from screening.models.log_kinds import ADMINISTRATIVE

VEILED = "screening record"
# That a teacher with one student, or in a concerns-only window, changed something says who was rated.
EITHER = "Viewed or changed"
_ALIKE_WHEN_VEILED = (Action.VIEWED, Action.CHANGED)
_ADMINISTRATIVE = Q(what__in=ADMINISTRATIVE) & (Q(action=Action.CHANGED) | Q(by__is_admin=True) | Q(by=None))


@dataclass(frozen=True)
class Line:
    at: datetime
    who: str
    action: str
    what: str
    students: list[str]


def entries_for(reader: User, student_ids: list[int] | None = None, action: str = "") -> QuerySet[LogEntry]:
    """Newest first. A search finds only entries that the reader may know to match it."""
    own = Q(student__school__in=list(scope.schools_counselled(reader)))
    in_full = own | _ADMINISTRATIVE | Q(about_student=False) if reader.is_admin else own
    entries = LogEntry.objects.annotate(
        in_full=Case(When(in_full, True), default=False),
        # A leaver who is kept for their case must look like one who was erased.
        named=Case(When(own, True), When(student__in=spared_leavers(), then=False), default=True),
    )
    if student_ids is not None:
        entries = entries.filter(in_full, student__in=student_ids)
    elif not reader.is_admin:
        entries = entries.filter(own)
    if action in _ALIKE_WHEN_VEILED and reader.is_admin:
        # As a bare OR, the database would sort every match instead of reading back from the newest.
        matches = Q(action=action) | Q(in_full=False, action__in=_ALIKE_WHEN_VEILED)
        entries = entries.filter(Case(When(matches, True), default=False))
    elif action:
        entries = entries.filter(action=action)
    return entries.select_related("by", "student").order_by("-at", "-pk")


def lines_of(entries: Iterable[LogEntry]) -> list[Line]:
    """For entries from `entries_for`. A run of like entries is one line.

    Each tick is saved and logged, so a line for each would let an admin count a child's difficulties.
    """
    lines = []
    for (by, action, what, _), run in groupby(entries, _likeness):
        alike = list(run)
        names = ["Not shown"] if what == VEILED else list(filter(None, dict(map(_student, alike)).values()))
        lines.append(Line(alike[0].at, by.name if by else "", action, what, names))
    return lines


def _likeness(entry: Any) -> tuple[User | None, str, str, datetime]:
    minute, action = entry.at.replace(second=0, microsecond=0), Action(entry.action).label
    if entry.in_full:
        return entry.by, action, entry.summary, minute
    return (
        entry.by,
        EITHER if entry.action in _ALIKE_WHEN_VEILED else action,
        VEILED,
        minute.replace(minute=0),
    )


def _student(entry: Any) -> tuple[int | None, str]:
    if entry.student and entry.named:
        return entry.student_id, entry.student.name
    return None, "Since erased" if entry.about_student else ""
