"""Emailing a teacher whose ratings are due: once a period at most, with a link and no child's name."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from screening.access.address import site_address
from screening.casework.progress.due import RatedPlan, plans_to_rate
from screening.casework.progress.periods import SPANS, Period, Span
from screening.languages import written_for
from screening.mail.links import can_email_links
from screening.mail.outbox import Message, queue_mails
from screening.models.accounts import User
from screening.models.goals import Goal
from screening.models.progress import ProgressRating, RatingReminders
from screening.models.schools import School

# On the period's last school day, by the school's clock.
FROM_HOUR = {Span.WEEK: 12, Span.DAY: 15}
# So many in a row with no rating from anyone suggest a holiday that nobody has recorded.
MOST_UNANSWERED = 2
_USEFUL_FOR = timedelta(hours=12)


def wants_reminders(teacher: User) -> bool:
    return not RatingReminders.objects.filter(teacher=teacher, wanted=False).exists()


def choose_reminders(teacher: User, wanted: bool) -> None:
    RatingReminders.objects.update_or_create(teacher=teacher, defaults={"wanted": wanted, "unanswered": 0})


def send_reminders() -> None:
    if not can_email_links():
        return
    for school in School.objects.prefetch_related("holidays"):
        now, holidays = timezone.localtime(timezone=school.zone), list(school.holidays.all())
        for rhythm, span in SPANS.items():
            period = Period.containing(now.date(), span)
            if now.hour >= FROM_HOUR[span] and period.school_days(holidays)[-1:] == [now.date()]:
                for teacher in _may_owe(school, rhythm, period):
                    _remind(teacher, school, period)


def _may_owe(school: School, rhythm: str, period: Period) -> QuerySet[User]:
    """A quick sieve, so that most teachers cost no query of their own."""
    goals = Goal.objects.filter(
        plan__case__student__school=school, plan__rhythm=rhythm, plan__shared=True, ended_on=None
    )
    rated = ProgressRating.objects.filter(goal__in=goals, period=period.first_day, span=period.span)
    owed = set(goals.values_list("pk", "plan__classes__teachings__teacher"))
    owed -= set(rated.exclude(absent=False, value=None).values_list("goal", "teacher"))
    began = datetime.combine(period.first_day, datetime.min.time(), school.zone)
    left_alone = RatingReminders.objects.filter(sent_at__gte=began) | RatingReminders.objects.filter(
        wanted=False
    )
    teachers = User.objects.invited().filter(pk__in={teacher for _, teacher in owed if teacher})
    return teachers.exclude(pk__in=left_alone.values("teacher"))


def _remind(teacher: User, school: School, period: Period) -> None:
    here = [each for each in plans_to_rate(teacher) if each.student.school_id == school.pk]
    owed = [each for each in here if each.span == period.span and each.is_owed(period)]
    if not owed:
        return
    record, _ = RatingReminders.objects.get_or_create(teacher=teacher)
    if _is_paused(record, school, owed):
        return
    with transaction.atomic():
        # Two workers may be here at once, and only one finds the row as it was read.
        unchanged = RatingReminders.objects.filter(pk=record.pk, sent_at=record.sent_at, wanted=True)
        unsent = unchanged.exclude(sent_at__gte=timezone.now() - _USEFUL_FOR)
        if unsent.update(sent_at=timezone.now(), unanswered=F("unanswered") + 1):
            queue_mails([_message(teacher, school, period)], (), _USEFUL_FOR)


def _is_paused(record: RatingReminders, school: School, owed: list[RatedPlan]) -> bool:
    """Until a sign that school is open: a colleague has rated, or a plan has been saved."""
    if record.unanswered < MOST_UNANSWERED or record.sent_at is None:
        return False
    since = ProgressRating.objects.filter(
        goal__plan__case__student__school=school, saved_at__gt=record.sent_at
    )
    return not (any(each.plan.saved_at > record.sent_at for each in owed) or since.exists())


def _message(teacher: User, school: School, period: Period) -> Message:
    address = f"{site_address()}{reverse('ratings:rate')}?{period.unit}={period.first_day}"
    with written_for(teacher, school):
        if period.is_week:
            opening = gettext("This week's ratings of goals are due. Each student takes a few taps.")
        else:
            opening = gettext("Today's ratings of goals are due. Each student takes a few taps.")
        closing = gettext("At the foot of that page you can record a holiday, or stop these emails.")
        return (
            teacher.email,
            gettext("Class Checklist: ratings are due"),
            f"{opening}\n\n{address}\n\n{closing}\n",
        )
