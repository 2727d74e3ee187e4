"""The one recommendation that ends a run: activate, keep the present rules, or wait for more outcomes."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import Literal, TypedDict

import numpy as np
from threadpoolctl import threadpool_limits

from rules.items import PATTERN_COUNT
from rules.learning import verdicts
from rules.learning.fit import outcomes_follow_answers
from rules.learning.lead import Lead
from rules.learning.measures import Estimate
from rules.learning.patterns import Flags, Numbers
from rules.learning.tally import Tally
from rules.learning.waiting import Wait, as_many_again, until_clear, until_comparable
from rules.ruleset import SMALLEST_GROUP, rounded_to_ten

Action = Literal["activate", "keep", "wait"]

# Leads are in sensitivity at equal workload. These constants were set in simulation.
_SURE = 1.3  # standard errors
_LEAST_GAIN = 0.02
_PROMISING = 0.03
_TOO_LARGE_TO_DISMISS = 0.08
_TOLERABLE_LOSS = 0.02
# A later run learns other rules too, so its lead moves further than the outcomes alone would move this one.
_RELEARNING = 1.5


class Advice(TypedDict):
    """JSON values only. Changes are the new rules' figure less the present rules'."""

    action: Action
    headline: str
    effect: str  # what would change, in children; empty if nothing can be said
    reason: str
    students: int | None  # rounded: the size of school that the changes are for
    found_change: int | None  # a model's estimate, never a count of children
    cases_change: int | None  # between rounded numbers
    lead: Estimate | None  # sensitivity at equal workload
    wait: Wait | None


@dataclass(frozen=True, eq=False)
class Choice:
    """Whether `new` should replace `active`."""

    tally: Tally
    new: Flags
    active: Flags
    min_specificity: float
    students: Mapping[int, int] | None = (
        None  # today's, by pattern. Without them, the tally's children stand in
    )
    active_min_specificity: float | None = None  # what the active rules were trained for
    provisional: bool = False
    refused: bool = False  # activation would refuse the new rules as clearly worse

    @threadpool_limits.wrap(limits=1, user_api="blas")  # for the reason given at `train`
    def advice(self) -> Advice:
        action, reason, wait = self._decision()
        lead, students = self._lead, rounded_to_ten(self._school.sum())
        found, cases = self._changes
        if cases is not None:
            effect = verdicts.effect(students, found, cases)
        else:
            effect = verdicts.FEW_DIFFER if (self.new != self.active).any() and self._school.any() else ""
        return Advice(
            action=action,
            headline=verdicts.headline(action, wait),
            effect=effect,
            reason=reason,
            students=None if cases is None else students,
            found_change=found,
            cases_change=cases,
            lead=_estimate(lead) if lead else None,
            wait=wait,
        )

    def _decision(self) -> tuple[Action, str, Wait | None]:
        if self.refused:
            return "keep", verdicts.CLEARLY_WORSE, None
        if not self.provisional and (self.new == self.active).all():
            return "keep", verdicts.UNCHANGED, None
        if wait := self._lacking:
            return "wait", verdicts.lacking(wait, self.provisional), wait
        if not (lead := self._lead):
            return "keep", verdicts.NO_SIGNAL if self.provisional else verdicts.NOTHING_TO_JUDGE_BY, None
        new_false, active_false = self._false_flags(lead)
        limit = 1 - self.min_specificity
        if new_false > max(limit, active_false) + verdicts.LEEWAY:
            return "keep", verdicts.over_limit(limit), None
        gain = round(lead.value * float(self._school @ lead.chance))
        trade = verdicts.trade(*self._changes, active_false, limit)
        if lead.value - _SURE * lead.error > _LEAST_GAIN:
            return "activate", verdicts.BETTER + trade, None
        if self._follows_new_limit and lead.at_worst > -_TOLERABLE_LOSS:
            return "activate", verdicts.follows_limit(limit), None
        if lead.value < _PROMISING:
            worse = lead.value + _SURE * lead.error < 0
            return "keep", verdicts.no_better(-gain if worse else 0) + trade + verdicts.only_if(trade), None
        wait = until_clear(self.tally, lead, lambda error: _chance_of_answer(lead, error))
        if wait or lead.value + _SURE * lead.error > _TOO_LARGE_TO_DISMISS:
            wait = wait or as_many_again(self.tally)
            return "wait", verdicts.promising(wait) + trade, wait
        return "keep", verdicts.TOO_SMALL_TO_SHOW + trade + verdicts.only_if(trade), None

    @cached_property
    def _lacking(self) -> Wait | None:
        # Flagged children all have many yes answers, so their outcomes alone can hide a real link.
        return until_comparable(self.tally) or (
            None if outcomes_follow_answers(self.tally) else until_comparable(self.tally, at_every_level=True)
        )

    @cached_property
    def _lead(self) -> Lead | None:
        if self.provisional or self._lacking or not outcomes_follow_answers(self.tally):
            return None
        return Lead(self.tally, self.new, self.active)

    @cached_property
    def _school(self) -> Numbers:
        if not self.students or sum(self.students.values()) < SMALLEST_GROUP:
            return self.tally.children * 1.0
        return np.bincount(list(self.students), list(self.students.values()), PATTERN_COUNT) * 1.0

    @cached_property
    def _changes(self) -> tuple[int | None, int | None]:
        """More children found, and more cases. Neither is given if the sets differ on only a small group."""
        school = self._school
        if school @ (self.new != self.active) < SMALLEST_GROUP:
            return None, None
        cases = rounded_to_ten(school[self.new].sum()) - rounded_to_ten(school[self.active].sum())
        if not self._lead:
            return None, cases
        return round(float(school * self._lead.chance @ (1.0 * self.new - self.active))), cases

    def _false_flags(self, lead: Lead) -> tuple[float, float]:
        """The share of children without ADHD that each set flags."""
        without = self.tally.children * (1 - lead.chance)
        return float(without @ self.new / without.sum()), float(without @ self.active / without.sum())

    @property
    def _follows_new_limit(self) -> bool:
        """The school has moved its limit on false flags, and the new rules move the workload the same way."""
        if self.active_min_specificity is None:
            return False
        return (self.active_min_specificity - self.min_specificity) * (self._changes[1] or 0) > 0


def _chance_of_answer(lead: Lead, later_error: float) -> float:
    """That the estimate will have moved out of the band in which the advice is to wait."""
    later = NormalDist(lead.value, _RELEARNING * max(lead.error**2 - later_error**2, 1e-12) ** 0.5)
    return 1 - later.cdf(_LEAST_GAIN + _SURE * later_error) + later.cdf(_PROMISING)


def _estimate(lead: Lead) -> Estimate:
    value, low, high = np.round(lead.value + np.array([0, -1.96, 1.96]) * lead.error, 3).tolist()
    return Estimate(value=value, low=low, high=high)
