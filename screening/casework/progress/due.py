"""What a teacher has to rate, and what they have rated. Weekends and holidays are never owed."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property

from django.db.models import Min

from screening.casework.progress.periods import OPEN_FOR, SPANS, Period, Span, open_periods
from screening.casework.support.sharing import goals_to_rate
from screening.models.accounts import User
from screening.models.cases import CaseEvent
from screening.models.event_kinds import Event
from screening.models.goals import Goal
from screening.models.progress import Holiday, ProgressRating
from screening.models.schools import Student
from screening.models.support import SupportPlan

# The latest period to have fallen due, and the one before it. Older gaps can be filled, but are not chased.
_CHASED = 2


@dataclass
class RatedPlan:
    """One student's plan, with one teacher's recent ratings of it."""

    plan: SupportPlan
    handed_over_at: datetime | None = None
    class_given_at: datetime | None = None
    goals: list[Goal] = field(default_factory=list)
    holidays: list[Holiday] = field(default_factory=list)
    ratings: list[ProgressRating] = field(default_factory=list)

    @property
    def student(self) -> Student:
        return self.plan.case.student

    @property
    def span(self) -> Span:
        return SPANS[self.plan.rhythm]

    @cached_property
    def today(self) -> date:
        return self.student.school.today()

    def goals_in(self, period: Period) -> list[Goal]:
        return [goal for goal in self.goals if goal.began_on <= period.last_day]

    def ratings_in(self, period: Period) -> list[ProgressRating]:
        return [each for each in self.ratings if (each.period, each.span) == (period.first_day, period.span)]

    def is_answered(self, period: Period) -> bool:
        return is_answered(self.goals_in(period), self.ratings_in(period))

    def is_owed(self, period: Period) -> bool:
        return self._has_fallen_due(period) and not self.is_answered(period)

    @cached_property
    def outstanding(self) -> list[Period]:
        """Latest first."""
        due = [each for each in open_periods(self.span, self.today) if self._has_fallen_due(each)]
        return [each for each in due[:_CHASED] if not self.is_answered(each)]

    def _has_fallen_due(self, period: Period) -> bool:
        """A week does so on its last school day but one, for those who do not teach on Fridays."""
        days = period.school_days(self.holidays)
        return bool(days) and self._since <= days[-1] and days[-2:][0] <= self.today

    @cached_property
    def _since(self) -> date:
        """A teacher who was given the plan or the class this week has missed nothing before it."""
        given_at = max(filter(None, [self.plan.saved_at, self.handed_over_at, self.class_given_at]))
        given_on = given_at.astimezone(self.student.school.zone).date()
        rated = [each.period for each in self.ratings if each.span == self.span]
        return max(min(goal.began_on for goal in self.goals), min([given_on, *rated]))


def is_answered(goals: list[Goal], ratings: list[ProgressRating]) -> bool:
    whole = (each for each in ratings if each.absent or None not in (each.value, each.plan_used))
    return {goal.pk for goal in goals} <= {each.goal_id for each in whole}


def plans_to_rate(teacher: User) -> list[RatedPlan]:
    """By the student's name."""
    plans: dict[int, RatedPlan] = {}
    for goal in goals_to_rate(teacher).select_related("plan__case__student__school"):
        plans.setdefault(goal.plan_id, RatedPlan(goal.plan)).goals.append(goal)
    if not plans:
        return []
    earliest = min(each.today for each in plans.values()) - OPEN_FOR - timedelta(Span.WEEK)
    recent = ProgressRating.objects.filter(teacher=teacher, period__gte=earliest, goal__plan__in=plans)
    for rating in recent.select_related("goal"):
        plans[rating.goal.plan_id].ratings.append(rating)
    handovers = CaseEvent.objects.filter(case__plan__in=plans, what=Event.PLAN_HANDED_OVER).order_by("pk")
    for plan_id, at in handovers.values_list("case__plan", "at"):
        plans[plan_id].handed_over_at = at
    taught = SupportPlan.objects.filter(pk__in=plans, classes__teachings__teacher=teacher)
    for plan_id, at in taught.values_list("pk").annotate(first=Min("classes__teachings__given_at")):
        plans[plan_id].class_given_at = at
    holidays = defaultdict(list)
    schools = {each.student.school_id for each in plans.values()}
    for holiday in Holiday.objects.filter(school__in=schools, last_day__gte=earliest):
        holidays[holiday.school_id].append(holiday)
    for each in plans.values():
        each.holidays = holidays[each.student.school_id]
    return sorted(
        plans.values(), key=lambda each: (each.student.family_name.lower(), each.student.name.lower())
    )
