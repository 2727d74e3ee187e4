"""A school's holidays. Any of its teachers may give them, since no roster does."""

from datetime import date, timedelta

from django.db import transaction
from django.utils.translation import gettext, ngettext

from screening.audit import log
from screening.models.accounts import User
from screening.models.progress import Holiday
from screening.models.schools import School
from screening.refusal import Refused

LONGEST = timedelta(days=120)


@transaction.atomic
def add_holiday(by: User, school: School, first_day: date, last_day: date) -> None:
    """The caller has taken the school from `scope.visible_schools`."""
    if last_day < first_day:
        raise Refused(gettext("The last day must not be before the first."))
    if last_day - first_day >= LONGEST:
        raise Refused(
            ngettext(
                "A holiday can last up to %(count)s day. Check the year.",
                "A holiday can last up to %(count)s days. Check the year.",
                LONGEST.days,
            )
            % {"count": LONGEST.days}
        )
    holiday, is_new = school.holidays.get_or_create(
        first_day=first_day, last_day=last_day, defaults={"added_by": by}
    )
    if is_new:
        _log(by, log.Kind.HOLIDAY, holiday)


@transaction.atomic
def remove_holiday(by: User, holiday: Holiday) -> None:
    if Holiday.objects.filter(pk=holiday.pk).delete()[0]:
        _log(by, log.Kind.NO_HOLIDAY, holiday)


def _log(by: User, what: log.Kind, holiday: Holiday) -> None:
    days = {"first_day": str(holiday.first_day), "last_day": str(holiday.last_day)}
    log.record(by, log.Action.CHANGED, what, None, school=holiday.school.name, **days)
