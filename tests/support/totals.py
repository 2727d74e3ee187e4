"""Screened schools, and their leaders' figures."""

from datetime import timedelta
from random import Random

from django.db.models import F

from rules import store
from rules.items import ALL_ITEMS
from screening.models.cases import Case
from screening.models.checklists import Checklist
from screening.models.totals import FixedTotals
from screening.totals import fixing
from screening.windows.scheduling import close_now


class Shifting(Random):
    """Blurs every count by the same amount."""

    def __init__(self, by=0):
        self.by = by

    def gauss(self, mean, spread):
        return self.by


def screen(world, flagged, clear, **fields):
    """The flagged students' cases."""
    place = {
        "window": world.window,
        "school_class": world.school_class,
        "rule_set_id": store.active_version(),
    }
    checklists = Checklist.objects.bulk_create(
        Checklist(student=world.add_student(**fields), answered=ALL_ITEMS, level=level, **place)
        for level in ["review"] * flagged + ["no_concern"] * clear
    )
    return Case.objects.bulk_create(
        Case(student=each.student, checklist=each) for each in checklists[:flagged]
    )


def leader_of(world, *schools):
    leader = world.staff("leader")
    leader.led_schools.set(schools or [world.school])
    return leader


def close_and_fix(world):
    close_now(world.admin, world.window)
    fixing.fix_closed_windows()
    return fixing.latest_copies().get(window=world.window)


def wait_for_the_next_copy():
    FixedTotals.objects.update(fixed_on=F("fixed_on") - timedelta(400))
