"""Counting a district's students without holding up its teachers."""

import time
from collections.abc import Iterator
from datetime import timedelta

from django.db import connection
from django.db.models import Max, Min, QuerySet
from django.utils import timezone

from screening.models.checklists import Revision
from screening.models.schools import Student

SLICE = 2500
_REST_PER_SECOND_OF_WORK = 2
_JUST_NOW = timedelta(seconds=5)


def in_slices(students: QuerySet[Student]) -> Iterator[QuerySet[Student]]:
    """All the students at once or, while teachers are saving, a few at a time with a rest after each.

    PostgreSQL runs a worker's query at full priority, so one long query would take a core from teachers.
    """
    if connection.vendor != "postgresql" or not _teachers_are_saving():
        yield students
        return
    ids = Student.objects.aggregate(first=Min("pk", default=0), last=Max("pk", default=0))
    worked = 0.0
    for first in range(ids["first"], ids["last"] + 1, SLICE):
        time.sleep(worked * _REST_PER_SECOND_OF_WORK)
        started = time.monotonic()
        yield students.filter(pk__gte=first, pk__lt=first + SLICE)
        worked = time.monotonic() - started


def _teachers_are_saving() -> bool:
    latest = Revision.objects.order_by("-pk").values_list("saved_at", flat=True).first()
    return latest is not None and timezone.now() - latest < _JUST_NOW
