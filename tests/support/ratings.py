"""Plans that a teacher can rate, and a clock to move through their weeks."""

from datetime import UTC, datetime

from django.utils import timezone

from screening.casework.progress.periods import SPANS, Period
from screening.casework.progress.saving import Mark, save_ratings
from tests.support.plans import FINISHES, HAND_UP, save_plan


def planned(world, student=None, **options):
    student = student or world.student
    case = student.cases.first() or student.cases.create()
    return save_plan(world.counsellor, case, **{"goals": (HAND_UP, FINISHES), **options})


def rate_goals(world, plan, *values, day=None, teacher=None, version=0):
    period = Period.containing(day or world.school.today(), SPANS[plan.rhythm])
    marks = {
        goal.pk: Mark(value, plan_used=True) for goal, value in zip(plan.goals.all(), values, strict=False)
    }
    return save_ratings(teacher or world.teacher, plan.case.student_id, period, marks, version)


def set_clock(monkeypatch, day, hour=10):
    """To a day of January 2035, which began on a Monday."""
    monkeypatch.setattr(timezone, "now", lambda: datetime(2035, 1, day, hour, tzinfo=UTC))
