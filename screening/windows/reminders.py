"""Reminding the teachers whose classes are unfinished, and nobody else."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext

from screening.access.address import site_address
from screening.access.reach import require_staff_can_reach
from screening.accounts.standing import awaiting_email_q, uninvited_q
from screening.audit import log
from screening.languages import written_date, written_for
from screening.mail.outbox import Message, queue_mails, withdraw
from screening.mail.server import mail_is_set_up
from screening.models.accounts import User
from screening.models.mail import Delivery, Topic
from screening.models.windows import Reminder, Window
from screening.refusal import Refused
from screening.schools.listing import teachers_by_class
from screening.windows.progress import Progress, window_progress
from screening.windows.scheduling import lock_window

DAYS_BEFORE_CLOSING = 3


@dataclass(frozen=True)
class Unfinished:
    teacher: User
    classes: list[Progress]
    # An address that came in a roster gets no email until its owner has a way in.
    can_sign_in: bool
    last_reminder: Reminder | None

    def is_due(self, unless_reminded_since: date) -> bool:
        last = self.last_reminder
        reminded = last and last.sent_on >= unless_reminded_since and last.delivery != Delivery.DROPPED
        return self.can_sign_in and not reminded


def unfinished_teachers(window: Window, progress: list[Progress]) -> list[Unfinished]:
    unfinished = [each for each in progress if each.students and not each.finished]
    teachers = teachers_by_class([each.school_class for each in unfinished])
    owed = defaultdict(list)
    for each in unfinished:
        for teacher in teachers[each.school_class.pk]:
            owed[teacher].append(each)
    locked_out = set(
        User.objects.filter(uninvited_q() | awaiting_email_q(), pk__in=[each.pk for each in owed])
    )
    latest = {each.teacher_id: each for each in window.reminders.order_by("sent_on")}
    return [
        Unfinished(teacher, classes, teacher not in locked_out, latest.get(teacher.pk))
        for teacher, classes in owed.items()
    ]


@transaction.atomic
def remind(by: User | None, window: Window, unless_reminded_since: date | None = None) -> int:
    """Returns how many emails were queued. Those who were reminded today are left alone."""
    if not mail_is_set_up():
        raise Refused("No mail server is set, so reminders cannot be sent from here.")
    require_staff_can_reach()
    window = lock_window(window)
    if not window.is_open:
        raise Refused("This window is not open.")
    today = window.school.today()
    unfinished = unfinished_teachers(window, window_progress(window))
    if due := [each for each in unfinished if each.is_due(unless_reminded_since or today)]:
        earlier = window.reminders.filter(teacher__in=[each.teacher for each in due])
        withdraw(earlier)
        earlier.delete()
        reminders = [Reminder(window=window, teacher=each.teacher, sent_on=today) for each in due]
        queue_mails(
            (_message(each.teacher, window, each.classes) for each in due),
            followed_by=reminders,
            useful_for=window.closes_on - today + timedelta(1),
            topic=Topic.REMINDER,
        )
        Reminder.objects.bulk_create(reminders)
        log.record(by, log.Action.CHANGED, log.Kind.REMINDERS, window=window.name, school=window.school.name)
    return len(due)


def remind_before_closing() -> None:
    """One reminder in a window's last days, however often this runs."""
    if not mail_is_set_up():
        return
    notice = timedelta(DAYS_BEFORE_CLOSING)
    for window in Window.objects.open().filter(reminds_before_closing=True):
        today, last_days_from = window.school.today(), window.closes_on - notice
        if window.opens_on < today and last_days_from <= today:
            # It may have been closed or deleted since it was listed, or the site may be out of reach.
            with suppress(Refused):
                remind(None, window, unless_reminded_since=last_days_from)


def _message(teacher: User, window: Window, classes: list[Progress]) -> Message:
    with written_for(teacher, window.school):
        day, weekday = (written_date(window.closes_on, each) for each in ("j F", "l j F"))
        names = {"window": window.name, "school": window.school.name, "date": weekday}
        paragraphs = [
            gettext("Hello %(name)s,") % {"name": teacher.name},
            gettext("“%(window)s” at %(school)s closes on %(date)s.") % names,
            "\n".join(f"- {_how_far(each)}" for each in classes),
            gettext("Carry on here: %(link)s") % {"link": site_address() + reverse("home")},
        ]
        subject = gettext("Please finish your class checklist by %(date)s") % {"date": day}
    return teacher.email, subject, "\n\n".join(paragraphs)


def _how_far(progress: Progress) -> str:
    values = {
        "name": progress.school_class.name,
        "answered": progress.answered,
        "students": progress.students,
    }
    if progress.whole_class:
        return gettext("%(name)s: %(answered)s of %(students)s done") % values
    return gettext("%(name)s: not yet marked as finished") % values
