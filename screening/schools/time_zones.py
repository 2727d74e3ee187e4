"""The time zones that a school can choose."""

from functools import cache
from zoneinfo import available_timezones

from django.db import transaction

from screening.audit import log
from screening.models.accounts import User
from screening.models.schools import School
from screening.refusal import Refused
from screening.schools.locks import lock_roster


@cache
def zone_names() -> list[str]:
    # Some systems list these files among the zones.
    return sorted(available_timezones() - {"localtime", "Factory"})


def check_zone(name: str) -> None:
    if name not in zone_names():
        raise Refused("There is no time zone of this name. Give one such as Europe/London.")


@transaction.atomic
def set_missing_zones(by: User, name: str) -> None:
    """For every school that has not chosen one."""
    check_zone(name)
    lock_roster()
    schools = School.objects.filter(time_zone="")
    entries = [(log.Kind.TIME_ZONE, {"zone": name, "school": each.name}) for each in schools]
    log.record_each(by, log.Action.CHANGED, entries)
    schools.update(time_zone=name)
