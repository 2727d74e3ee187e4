"""Where a checklist stands among its window's. Derived from the checklists, and for counsellors only."""

from collections.abc import Iterable
from functools import reduce
from operator import add
from typing import Any

from django.db import models
from django.db.models import F

from rules.items import ITEMS
from screening.models.checklists import Checklist
from screening.models.windows import Window


class Place(models.Model):
    """Written by screening.checklists.placing, up to a minute after a save."""

    checklist = models.OneToOneField(Checklist, models.CASCADE, related_name="place")
    ticks = models.PositiveSmallIntegerField()
    percentile = models.FloatField("place out of 100, allowing for the teacher")
    # In log odds. Above zero where the rater ticks less than colleagues do.
    allowance = models.FloatField("allowance for the teacher")
    # As it was at the time: the student's own moves on each year.
    year_group = models.CharField(max_length=30, blank=True)
    year_percentile = models.FloatField("students in 100 of the year group with fewer ticks", null=True)


class Placing(models.Model):
    """When a window's places were last worked out. Without one, they are due."""

    window = models.OneToOneField(Window, models.CASCADE, related_name="placing")
    fingerprint = models.CharField(max_length=100)
    at = models.DateTimeField()


def place_again(student_ids: Iterable[int]) -> None:
    """Makes the windows in which these students were rated due, since others' places rest on theirs."""
    rated = Checklist.objects.filter(student__in=student_ids)
    Placing.objects.filter(window__in=rated.values("window")).delete()


def ticks_in(prefix: str = "") -> Any:
    """In a query, a checklist's number of ticks. `prefix` leads to the checklist, as "checklist__" does."""
    return reduce(add, (F(f"{prefix}yes").bitrightshift(at).bitand(1) for at in range(len(ITEMS))))
