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

from django.db.models import (
    BooleanField,
    Case,
    CharField,
    DateTimeField,
    F,
    Func,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Value,
    When,
)
from django.db.models.functions import Coalesce, Greatest, Replace
from django.db.models.lookups import IsNull

from screening.access import scope
from screening.access.scope import spared_leavers
from screening.models.accounts import User
from screening.models.audit import Action, LogEntry
from screening.models.log_kinds import ADMINISTRATIVE

VEILED = "screening record"
# That a teacher with one student, or in a concerns-only window, changed something says who was rated.
EITHER = "Viewed or changed"
_ALIKE_WHEN_VEILED = (Action.VIEWED, Action.CHANGED)
# With more entries than this, a counsellor's are found sooner by reading back through everyone's.
_MOST_TO_SORT = 10_000
_ADMINISTRATIVE = Q(what__in=ADMINISTRATIVE) & (Q(action=Action.CHANGED) | Q(by__is_admin=True) | Q(by=None))


@dataclass(frozen=True)
class Line:
    at: datetime
    who: str
    action: str
    what: str
    students: list[str]


def entries_for(
    reader: User, student_ids: list[int] | None = None, action: str = "", since: datetime | None = None
) -> QuerySet[LogEntry]:
    """A search finds only entries that the reader may know to match it, and one for each veiled line."""
    own = Q(student__school__in=list(scope.schools_counselled(reader).values_list("pk", flat=True)))
    in_full = own | _ADMINISTRATIVE | Q(about_student=False) if reader.is_admin else own
    readable = LogEntry.objects.annotate(in_full=_whether(in_full))
    entries = readable.annotate(
        # A leaver who is kept for their case must look like one who was erased.
        named=Case(When(own, True), When(student__in=spared_leavers(), then=False), default=True),
    )
    if student_ids is not None:
        entries = entries.filter(in_full, student__in=student_ids)
    elif reader.is_admin:
        entries = entries.filter(_shown_or_first_of_its_line(readable, since))
    else:
        theirs = LogEntry.objects.filter(own).values("pk")
        entries = entries.filter(_whether(own) if theirs[_MOST_TO_SORT:].exists() else Q(pk__in=theirs))
    if action in _ALIKE_WHEN_VEILED and reader.is_admin:
        entries = entries.filter(_whether(Q(action=action) | Q(in_full=False, action__in=_ALIKE_WHEN_VEILED)))
    elif action:
        entries = entries.filter(action=action)
    if since:
        entries = entries.filter(at__gte=since)
    return entries.select_related("by", "student")


def _whether(condition: Q) -> Case:
    """As a filter, it has the database read back from the newest, where it would sort every match."""
    return Case(When(condition, True), default=False)


class _StartOfHour(Func):
    """Django's TruncHour calls into Python for each row on SQLite."""

    template = "date_trunc('hour', %(expressions)s, 'UTC')"

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return self.as_sql(compiler, connection, template="(substr(%(expressions)s, 1, 13) || ':00:00')")


def _shown_or_first_of_its_line(readable: QuerySet[Any], since: datetime | None) -> Case:
    """Of one person's like veiled entries in an hour, only the first is ever fetched.

    Each tick is saved and logged, so whatever followed their number would let an admin count a child's
    difficulties: how full a page is, or how often someone else's entries break a line in two.
    """
    hour = _StartOfHour(OuterRef("at"), output_field=DateTimeField())
    start = Greatest(hour, since) if since else hour
    alike = readable.alias(doing=_doing(F("action"))).filter(in_full=False, doing=_doing(OuterRef("action")))

    def follows_one_by(person: OuterRef | None) -> Q:
        # Nearest first, so that each entry of a long line is settled by its neighbour.
        theirs = alike.filter(by=person).order_by("-at", "-pk").values("pk")
        same_moment = theirs.filter(at=OuterRef("at"), pk__lt=OuterRef("pk"))
        earlier = theirs.filter(at__lt=OuterRef("at"), at__gte=start)
        return Q(IsNull(Coalesce(Subquery(same_moment[:1]), Subquery(earlier[:1])), False))

    return Case(
        When(in_full=True, then=True),
        When(by=None, then=~follows_one_by(None)),
        default=~follows_one_by(OuterRef("by")),
        output_field=BooleanField(),
    )


def _doing(action: F) -> Replace:
    return Replace(action, *(Value(each.value) for each in _ALIKE_WHEN_VEILED), output_field=CharField())


def lines_of(entries: Iterable[LogEntry]) -> list[Line]:
    """For entries from `entries_for`. A run of like entries is one line."""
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
    return entry.by, EITHER if entry.action in _ALIKE_WHEN_VEILED else action, VEILED, minute


def _student(entry: Any) -> tuple[int | None, str]:
    if entry.student and entry.named:
        return entry.student_id, entry.student.name
    return None, "Since erased" if entry.about_student else ""
