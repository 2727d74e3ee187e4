"""Opening, changing and closing windows. The caller has checked that the user is an admin."""

from collections.abc import Collection
from datetime import date, datetime, time, timedelta

from django.db import transaction
from django.db.models import Q

from screening.audit import log
from screening.mail.outbox import withdraw
from screening.models.accounts import User
from screening.models.audit import LogEntry
from screening.models.log_kinds import ADMINISTRATIVE
from screening.models.schools import SchoolClass, Teaching
from screening.models.windows import Window
from screening.refusal import Refused
from screening.schools.locks import lock_roster

REOPENS_WITHIN = timedelta(days=30)
_MAY_BE_USED = "Teachers may have answered in this window"


@transaction.atomic
def save_window(by: User, window: Window, classes: Collection[SchoolClass] = ()) -> Window:
    """`classes` counts only when the window is not for every class. A later last day reopens it."""
    lock_roster()
    if window.pk:
        stored = lock_window(window)
        window.was_to_close_on = None if window.closes_on > stored.closes_on else stored.was_to_close_on
        _check_change(stored, window)
    if window.every_class:
        classes = ()
    elif not classes:
        raise Refused("Choose at least one class.")
    _check_dates_and_classes(window, classes)
    window.save()
    _mark_if_reopened(window)
    window.chosen_classes.set([*classes, *window.chosen_classes.filter(is_active=False)])
    _log(by, log.Action.CHANGED, window)
    return window


@transaction.atomic
def close_now(by: User, window: Window) -> None:
    """Today becomes its last day, and the one that was planned is kept for reopening."""
    stored = lock_window(window)
    if stored.is_open:
        window.was_to_close_on, window.closes_on = stored.closes_on, stored.school.today()
        window.save(update_fields=["was_to_close_on", "closes_on"])
        withdraw(window.reminders.all())
        _log(by, log.Action.CHANGED, window, log.Kind.WINDOW_CLOSED)


@transaction.atomic
def reopen(by: User, window: Window, closes_on: date | None = None) -> None:
    """Until `closes_on`, or else its `reopens_until`."""
    window = lock_window(window)
    if not window.has_closed:
        return
    if reason := why_not_reopened(window):
        raise Refused(reason)
    window.closes_on, window.was_to_close_on = closes_on or window.reopens_until, None
    if not window.is_open:
        raise Refused("Choose today or a later day.")
    _check_dates_and_classes(window, list(window.chosen_classes.filter(is_active=True)))
    window.save(update_fields=["was_to_close_on", "closes_on"])
    _mark_if_reopened(window)
    _log(by, log.Action.CHANGED, window, log.Kind.WINDOW_REOPENED)


def _mark_if_reopened(window: Window) -> None:
    if not window.has_closed:
        window.fixed_totals.update(reopened=True)


def why_not_reopened(window: Window) -> str:
    if not (window.every_class or window.chosen_classes.filter(is_active=True).exists()):
        return "This window's classes have closed. Add a new window."
    if _closed_long_ago(window):
        return f"This window closed more than {REOPENS_WITHIN.days} days ago. Add a new one."
    return ""


@transaction.atomic
def delete_window(by: User, window: Window) -> None:
    window = lock_window(window)
    if may_hold_answers(window):
        raise Refused(f"{_MAY_BE_USED}, so it cannot be deleted. You can close it.")
    _log(by, log.Action.ERASED, window)
    withdraw(window.reminders.all())
    window.delete()


def lock_window(window: Window) -> Window:
    """The window as it is now. A first answer in it commits either before this or after the caller does."""
    lock_roster()
    stored = Window.objects.select_for_update(of=["self"]).filter(pk=window.pk).first()
    if stored is None:
        raise Refused("This window has just been deleted.")
    return stored


def may_hold_answers(window: Window) -> bool:
    """Where only students of concern are rated, it is enough that a teacher has looked at a student.

    In a small class, that anyone was rated at all would tell an admin who is of concern.
    """
    if window.checklists.exists():
        return True
    if window.mode == Window.Mode.WHOLE_CLASS:
        return False
    teachers = Teaching.objects.filter(school_class__school=window.school).values("teacher")
    opened_at = datetime.combine(window.opens_on, time.min, window.school.zone)
    entries = LogEntry.objects.filter(by__in=teachers, about_student=True, at__gte=opened_at)
    return entries.exclude(what__in=ADMINISTRATIVE).exists()


def _check_change(stored: Window, window: Window) -> None:
    if not may_hold_answers(stored):
        return
    # Counts by class would then say who was rated as of concern, or pass a few children off as the class.
    if window.mode != stored.mode:
        raise Refused(f"{_MAY_BE_USED}, so who they rate cannot change. Close it and add a new one.")
    # New dates on an old window would show its flags to new teachers, and count them as this round's.
    if window.is_upcoming or (_closed_long_ago(stored) and window.closes_on > stored.closes_on):
        raise Refused(f"{_MAY_BE_USED}. Add a new one for a new round of screening.")
    # `may_hold_answers` reads the log from the first day.
    if window.mode == Window.Mode.CONCERN_ONLY and window.opens_on > stored.opens_on:
        raise Refused(f"{_MAY_BE_USED}, so its first day cannot be made later.")


def _closed_long_ago(window: Window) -> bool:
    return window.closes_on < window.school.today() - REOPENS_WITHIN


def _check_dates_and_classes(window: Window, classes: Collection[SchoolClass]) -> None:
    if window.closes_on < window.opens_on:
        raise Refused("The window cannot close before it opens.")
    if any(each.school_id != window.school_id or not each.is_active for each in classes):
        raise Refused("Choose current classes of this school.")
    if clash := _clashing(window, classes):
        raise Refused(
            f"“{clash.name}” already covers some of these classes on these dates, so teachers would be "
            "asked twice. Change that window, or choose other dates or classes."
        )


def _clashing(window: Window, classes: Collection[SchoolClass]) -> Window | None:
    """Windows of different modes may overlap: one for concerns can stay open all year."""
    shared = Q(chosen_classes__is_active=True) if window.every_class else Q(chosen_classes__in=classes)
    others = window.school.windows.filter(Q(every_class=True) | shared, mode=window.mode).exclude(
        pk=window.pk
    )
    return next((each for each in others if not (_precedes(each, window) or _precedes(window, each))), None)


def _precedes(first: Window, second: Window) -> bool:
    """One may open on the day that another was closed by hand."""
    return first.closes_on <= second.opens_on if first.was_to_close_on else first.closes_on < second.opens_on


def _log(by: User, action: log.Action, window: Window, what: log.Kind = log.Kind.WINDOW) -> None:
    log.record(by, action, what, window=window.name, school=window.school.name)
