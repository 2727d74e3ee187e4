"""Plans that began some weeks ago, and their ratings."""

from datetime import timedelta

from django.db.models import F

from rules.progress import monday_of
from screening.casework.progress.reading import update_verdicts
from screening.models.cases import Case, CaseEvent
from screening.models.goals import Goal, PlanVersion
from screening.models.progress import ProgressRating
from screening.models.support import SupportPlan

_DATED = {
    Case: ("progress_seen_on", "opened_at"),
    CaseEvent: ("at",),
    SupportPlan: ("saved_at", "last_rated_on"),
    Goal: ("began_on", "ended_on", "last_rated_on"),
    PlanVersion: ("began_on", "saved_at"),
}


def weeks_pass(weeks):
    """Moves every plan, with its ratings and its case's history, that far into the past."""
    ago = timedelta(weeks=weeks)
    for model, fields in _DATED.items():
        for row in model.objects.all():
            for field in fields:
                setattr(row, field, getattr(row, field) and getattr(row, field) - ago)
            row.save()
    for rating in ProgressRating.objects.order_by("period"):
        rating.period, rating.saved_at = rating.period - ago, F("saved_at") - ago
        rating.save()


def rate_weeks(plan, teacher, values, plan_used=True, daily=False, weeks_ago=0):
    """One value a week for every goal, ending `weeks_ago` before last week. None is an absence."""
    first = monday_of(plan.case.student.school.today()) - timedelta(weeks=len(values) + weeks_ago)
    ProgressRating.objects.bulk_create(
        ProgressRating(
            goal=goal,
            teacher=teacher,
            period=first + timedelta(7 * week + day),
            span=1 if daily else 7,
            value=value and min(max(value + daily * ((week + day * day) % 3 - 1), 0), 10),
            absent=value is None,
            plan_used=None if value is None else plan_used,
        )
        for goal in plan.goals.filter(ended_on=None)
        for week, value in enumerate(values)
        for day in range(5 if daily else 1)
    )
    update_verdicts(plan)
