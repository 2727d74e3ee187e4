"""Erasing leavers once the retention period has passed.

A leaver with an open case is spared until it closes. So that no admin learns who has one, the preview goes
by the leaving date alone, and those spared leave the admin's pages at the same moment as those erased.
"""

import time
from dataclasses import dataclass
from datetime import date, timedelta

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from screening.access.scope import is_spared, known_to_admins
from screening.audit import log
from screening.models.accounts import User
from screening.models.cases import OPEN, Case
from screening.models.privacy import Retention, SparedLeaver
from screening.models.schools import School, Student
from screening.privacy.erasure import delete_records, lock_unless_held
from screening.privacy.refusals import remember_refusals
from screening.schools.listing import marking_namesakes

SOON = timedelta(days=90)
_LISTED = 100
_BATCH = 100
# The embedded worker runs one task at a time; what is left goes at the next turn.
_SECONDS_A_TURN = 20


@dataclass(frozen=True)
class Preview:
    due: int
    soon: int
    held: int
    # The first to go, each with their last day of being kept.
    rows: list[tuple[Student, date]]

    @property
    def unlisted(self) -> int:
        return self.due + self.soon + self.held - len(self.rows)


def years() -> int | None:
    return Retention.objects.values_list("years", flat=True).first()


@transaction.atomic
def set_years(by: User, period: int | None) -> None:
    if period is None:
        Retention.objects.all().delete()
        log.record(by, log.Action.CHANGED, log.Kind.NO_RETENTION)
    else:
        Retention(years=period).save()
        log.record(by, log.Action.CHANGED, log.Kind.RETENTION, years=period)


def preview(by: User, period: int) -> Preview:
    leavers = known_to_admins().filter(_expired_q(period, SOON), is_active=False)
    now = _expired_q(period)
    counts = leavers.aggregate(
        due=Count("pk", now & Q(on_hold=False)),
        soon=Count("pk", ~now & Q(on_hold=False)),
        held=Count("pk", Q(on_hold=True)),
    )
    listed = marking_namesakes(leavers.select_related("school").order_by("left_on", "pk")[:_LISTED])
    log.record(by, log.Action.VIEWED, log.Kind.ROSTER_ENTRY, [each.pk for each in listed])
    return Preview(
        **counts, rows=[(each, _years_on(each.left_on, period)) for each in listed if each.left_on]
    )


def soon_erased_if_left_before() -> date:
    period = years()
    return _years_on(School().today() + SOON, -period) if period else date.min


def erase_expired() -> None:
    """In small transactions, so that teachers' saves are not kept waiting."""
    stop_at = time.monotonic() + _SECONDS_A_TURN
    while time.monotonic() < stop_at:
        due = _due().filter(on_hold=False)
        batch = list(due.values_list("pk", flat=True)[:_BATCH])
        if not batch:
            return
        _erase_or_spare(due.filter(pk__in=batch))
        # SQLite's waiting writers poll for the lock, and would never find it free.
        time.sleep(0.1)


def _due() -> QuerySet[Student]:
    """One who was spared goes when their case closes, whatever the period is by then: no admin sees them."""
    has_open_case = Exists(Case.objects.filter(OPEN, student=OuterRef("pk")))
    due = Q(is_spared(), ~has_open_case)
    if period := years():
        due |= Q(_expired_q(period), ~is_spared())
    return Student.objects.filter(due, is_active=False)


@transaction.atomic
def _erase_or_spare(due: QuerySet[Student]) -> None:
    reached = lock_unless_held(due)
    # Read after the lock, which a counsellor who opens a case takes too.
    spared = Student.objects.filter(pk__in=Case.objects.filter(OPEN, student__in=reached).values("student"))
    leaving_days = dict(spared.values_list("pk", "left_on"))
    SparedLeaver.objects.bulk_create(
        SparedLeaver(student_id=pk, left_on=day) for pk, day in leaving_days.items() if day
    )
    # An admin who cannot find them may add them again.
    remember_refusals(spared)
    delete_records([pk for pk in reached if pk not in leaving_days])
    if reached:
        # The count includes those spared, or it would show how many of the preview's leavers have a case.
        what = log.Kind.ONE_DUE if len(reached) == 1 else log.Kind.MANY_DUE
        log.record(None, log.Action.ERASED, what, count=len(reached))


def _expired_q(period: int, within: timedelta = timedelta()) -> Q:
    """By the date at each student's school."""
    expired = Q(pk__in=[])
    for zone in School.objects.order_by().values_list("time_zone", flat=True).distinct():
        last_day = _years_on(School(time_zone=zone).today() + within, -period)
        expired |= Q(school__time_zone=zone, left_on__lt=last_day)
    return expired


def _years_on(day: date, count: int) -> date:
    """29 February counts as the 28th."""
    return date(day.year + count, day.month, min(day.day, 28) if day.month == 2 else day.day)
