"""Reading a plan's ratings by `rules.progress`, and keeping its stored verdicts true."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from rules.progress import Rating, Reading, plan_verdict, read_goal
from screening.models.goals import Goal
from screening.models.progress import RATED_OR_ABSENT, ProgressRating
from screening.models.support import SupportPlan


class Said(NamedTuple):
    """A stored rating, lighter than its model: a year of daily ones runs to thousands."""

    period: date
    span: int
    teacher: int
    # None if the student was absent.
    value: int | None
    plan_used: bool | None


def ratings_of(goals: Sequence[Goal]) -> dict[int, list[Said]]:
    """By goal, oldest first."""
    found: dict[int, list[Said]] = {goal.pk: [] for goal in goals}
    rows = ProgressRating.objects.filter(RATED_OR_ABSENT, goal__in=list(found)).order_by("period", "pk")
    for row in rows.values_list("goal", *Said._fields):
        found[row[0]].append(Said(*row[1:]))
    return found


def reading_of(goal: Goal, ratings: Iterable[Said], goals_in_plan: int) -> Reading:
    """Only a teacher's "no" says that the plan was not used."""
    given = (
        Rating(each.period, each.teacher, each.value, each.plan_used is not False)
        for each in ratings
        if each.value is not None
    )
    return read_goal(goal.baseline, goal.began_on, given, goals_in_plan)


def latest_goals(plan: SupportPlan) -> list[Goal]:
    """Those that are running, or that were when the plan ended."""
    if plan.ended_on is None:
        return [goal for goal in plan.goals.all() if goal.ended_on is None]
    # Not by their dates: another goal may have been dropped earlier on the same day.
    last = {each["id"] for version in list(plan.versions.all())[-1:] for each in version.goals}
    return [goal for goal in plan.goals.all() if goal.pk in last]


def update_verdicts(plan: SupportPlan) -> None:
    """For whatever has changed a rating or a goal, and holds the student's lock."""
    goals = latest_goals(plan)
    ratings, verdicts = ratings_of(goals), []
    for goal in goals:
        reading = reading_of(goal, ratings[goal.pk], len(goals))
        verdicts.append(reading.verdict)
        goal.verdict, goal.on_target = reading.verdict.value, reading.reaches(goal.target)
        goal.last_rated_on = ratings[goal.pk][-1].period if ratings[goal.pk] else None
    plan.verdict = plan_verdict(verdicts).value
    plan.on_target = bool(goals) and all(goal.on_target for goal in goals)
    plan.last_rated_on = max((goal.last_rated_on for goal in goals if goal.last_rated_on), default=None)
    fields = ["verdict", "on_target", "last_rated_on"]
    for each in (*goals, plan):
        each.save(update_fields=fields)
