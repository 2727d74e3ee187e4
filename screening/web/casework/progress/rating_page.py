"""The ratings page: a section for weekly plans and one for daily plans, each showing one period."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Any

from django.http import QueryDict
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext_noop

from screening.casework.progress.due import RatedPlan
from screening.casework.progress.periods import Period, Span, open_periods
from screening.models.schools import School
from screening.web.casework.progress.rating_rows import Row, Unsaved, period_named


def address_of(*periods: Period) -> str:
    return f"{reverse('ratings:rate')}?{urlencode({each.unit: str(each.first_day) for each in periods})}"


@dataclass
class Section:
    plans: list[RatedPlan]
    period: Period
    rows: list[Row]
    # The period that was asked for, if it is not open.
    refused: Period | None = None

    @property
    def current(self) -> Period:
        return Period.containing(self.plans[0].today, self.period.span)

    @cached_property
    def schools(self) -> list[School]:
        return list(dict.fromkeys(each.student.school for each in self.plans))

    @property
    def is_holiday(self) -> bool:
        return self._is_holiday(self.period)

    @cached_property
    def outstanding(self) -> list[Period]:
        """Other periods that are still owed."""
        return sorted({period for each in self.plans for period in each.outstanding} - {self.period})

    @property
    def others(self) -> list[tuple[Period, str]]:
        periods = open_periods(self.period.span, self.plans[0].today)
        with_goals = [period for period in periods if any(each.goals_in(period) for each in self.plans)]
        return [(period, self._standing(period)) for period in with_goals if period != self.period]

    def _is_holiday(self, period: Period) -> bool:
        return bool(period.school_days(())) and not any(
            period.school_days(each.holidays) for each in self.plans
        )

    def _standing(self, period: Period) -> str:
        plans = [each for each in self.plans if each.goals_in(period)]
        if all(each.is_answered(period) for each in plans):
            return gettext_noop("Rated")
        if self._is_holiday(period):
            return gettext_noop("Holiday")
        return (
            gettext_noop("To rate")
            if any(each.is_owed(period) for each in plans)
            else gettext_noop("Not due")
        )


def sections_for(plans: list[RatedPlan], query: QueryDict, unsaved: dict[int, Unsaved]) -> list[Section]:
    sections = []
    for span in (Span.DAY, Span.WEEK):
        if alike := [each for each in plans if each.span == span]:
            asked = period_named(span.name, query.get(span.name.lower(), ""))
            period = asked if asked and not asked.why_closed(alike[0].today) else _usual_period(alike)
            typed = {pk: each for pk, each in unsaved.items() if each.period == period}
            rows = [Row(each, period, typed.get(each.student.pk)) for each in alike if each.goals_in(period)]
            sections.append(Section(alike, period, rows, None if asked == period else asked))
    return sections


def _usual_period(plans: list[RatedPlan]) -> Period:
    """Early in the week, a teacher who has not rated last week means that one. At a weekend, Friday."""
    today, span = plans[0].today, plans[0].span
    current = Period.containing(today, span)
    if span == Span.DAY:
        friday = Period(today - timedelta(max(today.weekday() - 4, 0)), span)
        return friday if any(each.goals_in(friday) for each in plans) else current
    last_week = Period(current.first_day - timedelta(span), span)
    owed = {period for each in plans for period in each.outstanding}
    return last_week if last_week in owed and current not in owed else current


def summary_of(plans: list[RatedPlan]) -> dict[str, Any]:
    """For Home: each period that is owed, with how many students it is owed for."""
    periods = sorted({period for each in plans for period in each.outstanding}, reverse=True)
    owed = [(period, sum(period in each.outstanding for each in plans)) for period in periods]
    # Of two periods of one span, the later is the one that the address keeps.
    return {"owed": owed, "address": address_of(*reversed(periods)).removesuffix("?")}
