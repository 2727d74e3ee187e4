"""Choose the fewest "path plus count" rules that best separate the patterns at an operating point."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from rules.items import ALL_ITEMS, HYPERACTIVITY_ITEMS, INATTENTION_ITEMS, ITEMS
from rules.learning.patterns import PATTERNS, Flags, Numbers, all_yes, flags
from rules.learning.risk import Risk
from rules.ruleset import MAX_LEARNED_RULES, Origin, Rule, RuleSet
from rules.safety import FLOORS

Sums = NDArray[np.float32]  # [gain or spend, candidate]

WHOLE_GROUPS = (ALL_ITEMS, INATTENTION_ITEMS, HYPERACTIVITY_ITEMS)
FLOOR_FLAGS = flags(RuleSet(FLOORS))
# The floors have settled every other pattern, and the pattern with no yes is never flagged.
_OPEN = PATTERNS[~FLOOR_FLAGS][1:]

# What the shortest rule must add to sensitivity plus specificity for the search to try it.
_RULE_COST = 0.001
# The share of the "yes" children that it must find, beyond what a smaller set can, to be worth the reading.
_PLACE_IF_ITEMS_DIFFER, _PLACE_IF_ALIKE = 0.002, 0.005
# Once dropping rules has lost this much, dropping more will not win it back.
_PAST_RECOVERY = 0.002
# A broad first rule cannot be taken back, so the search also starts from more cautious rules.
_CAUTIONS = (1.0, 3.0, 10.0)
_MOST_PASSES = 3
_ROUNDING = 1e-6
# Only the paths whose yes answers cover the most children with a yes outcome are tried.
_MOST_PATHS = 24
# Eight in all is a floor, so no rule needs to count higher.
_HIGHEST_COUNT = 7
_MOST_LEFT_OUT = 2


@dataclass(frozen=True, eq=False)
class Target:
    """By pattern: the share of all "yes" children, and of all "no" children, expected to have it."""

    yes: Numbers
    no: Numbers
    no_on_record: Numbers  # the "no" children of the records themselves, on whom specificity is kept
    no_children: float  # how many of those there are


def _counted_sets(risk: Risk) -> list[int]:
    """The items that a rule may count: a whole domain, the heaviest few, or a telling combination."""
    heaviest_first = [ITEMS[index].bit for index in np.argsort(-risk.weights.round(6), kind="stable")]
    heaviest = [np.cumsum([bit for bit in heaviest_first if bit & group]).tolist() for group in WHOLE_GROUPS]
    if not risk.items_differ:
        # Leaving out an item or two gives a count the steps between whole numbers, in one rule.
        return [*WHOLE_GROUPS, *heaviest[0][-1 - _MOST_LEFT_OUT : -1]]
    return list(
        dict.fromkeys([*WHOLE_GROUPS, *risk.combinations, *(items for run in heaviest for items in run)])
    )


class RuleSearch:
    """A candidate is a path's yes answers and a count. Sums for all of them are one matrix product."""

    def __init__(self, paths: Iterable[int], risk: Risk, target: Target) -> None:
        busiest = sorted(paths, key=lambda items: (-round(target.yes[all_yes(items)].sum(), 9), items))
        self._paths = np.array(busiest[:_MOST_PATHS])
        self._counts = [
            (items, least)
            for items in _counted_sets(risk)
            for least in range(1, min(items.bit_count(), _HIGHEST_COUNT) + 1)
        ]
        items, least = np.array(self._counts, dtype=np.uint16).T
        self._on_path = (_OPEN & self._paths[:, None]) == self._paths[:, None]
        self._reaches = np.bitwise_count(_OPEN.astype(np.uint16) & items[:, None]) >= least[:, None]
        self._reaches_by_pattern = np.ascontiguousarray(self._reaches.T, dtype=np.float32)
        self._yes, self._no, self._spend = target.yes[_OPEN], target.no[_OPEN], target.no_on_record[_OPEN]
        self._all_yes, self._no_children = target.yes.sum(), target.no_children
        self._floor_spend = target.no_on_record[FLOOR_FLAGS].sum()
        # Of two rules that do nearly as well, the one with the shorter sentence wins.
        named = np.where(np.isin(items, WHOLE_GROUPS), 0, 0.5)
        length = (1 + 0.25 * np.bitwise_count(self._paths)[:, None] + named).ravel()
        self._cost = _RULE_COST * length
        self._place = (_PLACE_IF_ITEMS_DIFFER if risk.items_differ else _PLACE_IF_ALIKE) * length

    def best_rules(self, min_specificity: float) -> list[Rule]:
        """The set that finds the most children within the limit, once each rule has paid for its place."""
        allowed = 1 - min_specificity - self._floor_spend
        if allowed < -_ROUNDING:
            return []
        # Rules picked to just fit these children would overshoot on others, by about a standard error.
        budget = max(allowed - sqrt(min_specificity * (1 - min_specificity) / self._no_children), 0)
        limit_binds = self._spend[self._covered(self._balanced)].sum() > budget
        fullest = self._choose(budget) if limit_binds else self._balanced
        # A whole-number count can leave much of the limit unused, and then it does not do as well.
        found = self._yes / self._all_yes - (0 if limit_binds else self._no)

        def merit(chosen: list[int]) -> float:
            return float(found[self._covered(chosen)].sum() - self._place[chosen].sum())

        best = fullest
        for fewer in self._ever_fewer(fullest, budget):
            if merit(fewer) < merit(best) - _PAST_RECOVERY:
                break
            best = max(best, fewer, key=merit)
        # A plain count was not picked to fit, so it needs nothing in hand.
        best = max(self._plain_count(allowed), best, key=merit)
        return [self._rule(candidate) for candidate in self._without_idle(best)]

    def _plain_count(self, budget: float) -> list[int]:
        """The best "k or more of 13" that fits, or no rule if the floors do better."""
        first = self._paths.tolist().index(0) * len(self._counts) + self._counts.index((ALL_ITEMS, 1))
        counts = [[first + step] for step in range(_HIGHEST_COUNT)]
        fitting = [each for each in counts if self._spend[self._covered(each)].sum() <= budget]
        return max([[], *fitting], key=lambda each: self._worth(each, self._yes - self._no))

    def _ever_fewer(self, chosen: list[int], budget: float) -> Iterator[list[int]]:
        """Each smaller set in turn: the weakest rule goes, and the others take up its budget."""
        priced = self._yes - self._price(budget) * self._no
        while len(chosen) > 1:
            chosen = max(
                map(list, combinations(chosen, len(chosen) - 1)), key=lambda c: self._worth(c, priced)
            )
            chosen = self._improve(chosen, self._yes - self._no, budget, most=len(chosen))
            yield chosen

    def _without_idle(self, chosen: list[int]) -> list[int]:
        """Drop each rule that flags no pattern which the others and the floors would not."""
        for candidate in chosen:
            others = [other for other in chosen if other != candidate]
            if not (self._fires(candidate) & ~self._covered(others)).any():
                chosen = others
        return chosen

    def _worth(self, chosen: list[int], gain: Numbers) -> float:
        return float(gain[self._covered(chosen)].sum() - self._cost[chosen].sum())

    @cached_property
    def _balanced(self) -> list[int]:
        return self._choose(budget=1)

    def _choose(self, budget: float) -> list[int]:
        gain, priced = self._yes - self._no, self._yes - self._price(budget) * self._no
        found = [self._extend([], np.where(priced < 0, care * priced, priced), budget) for care in _CAUTIONS]
        # Improve at the price of a false flag, and then spend whatever budget that has left.
        for values in (priced, gain):
            distinct = dict.fromkeys(tuple(sorted(chosen)) for chosen in found)
            found = [self._improve(list(chosen), values, budget) for chosen in distinct]
        return max(found, key=lambda chosen: self._worth(chosen, gain))

    def _price(self, budget: float) -> float:
        """The cost of a false flag at which flagging every pattern worth that cost just fits the budget."""
        worth = self._yes / np.maximum(self._no, 1e-300)
        order = np.argsort(-worth, kind="stable")
        over = np.cumsum(self._spend[order]) > budget
        return float(np.clip(worth[order[over.argmax()]], 1, 1e3)) if over.any() else 1.0

    def _extend(
        self,
        chosen: list[int],
        gain: Numbers,
        budget: float,
        sums: Sums | None = None,
        most: int = MAX_LEARNED_RULES,
    ) -> list[int]:
        """Add the best affordable rule until none is worth its cost. `sums` is kept up to date."""
        covered = self._covered(chosen)
        sums = self._sums(gain, ~covered) if sums is None else sums
        while len(chosen) < most and (best := self._best(sums, covered, budget)) is not None:
            sums -= self._sums(gain, self._fires(best) & ~covered)
            covered |= self._fires(best)
            chosen = [*chosen, best]
        return chosen

    def _improve(
        self, chosen: list[int], gain: Numbers, budget: float, most: int = MAX_LEARNED_RULES
    ) -> list[int]:
        """Take out each rule in turn, and put in the best that then fits, if any."""
        sums = self._sums(gain, ~self._covered(chosen))
        for _ in range(_MOST_PASSES):
            before = chosen = self._extend(chosen, gain, budget, sums, most)
            for candidate in before:
                others = [other for other in chosen if other != candidate]
                covered = self._covered(others)
                without = sums + self._sums(gain, self._fires(candidate) & ~covered)
                best = self._best(without, covered, budget)
                if best is None:
                    chosen, sums = others, without
                elif best != candidate:
                    chosen, sums = [*others, best], without - self._sums(gain, self._fires(best) & ~covered)
            if chosen == before:
                break
        return chosen

    def _best(self, sums: Sums, covered: Flags, budget: float) -> int | None:
        gain, spend = sums
        affordable = spend <= budget - self._spend[covered].sum() + _ROUNDING
        worth = np.where(affordable, (gain - self._cost).round(6), 0)
        return int(worth.argmax()) if worth.max() > 0 else None

    def _sums(self, gain: Numbers, among: Flags) -> Sums:
        """What each candidate would gain and spend on those of these patterns that it flags."""
        at = np.flatnonzero(among)
        values = np.array([gain[at], self._spend[at]], dtype=np.float32)
        on_path = (values[:, None] * self._on_path.take(at, axis=1)).reshape(2 * len(self._paths), len(at))
        return (on_path @ self._reaches_by_pattern.take(at, axis=0)).reshape(2, -1)

    def _fires(self, candidate: int) -> Flags:
        path, count = divmod(candidate, len(self._counts))
        return self._on_path[path] & self._reaches[count]

    def _covered(self, chosen: list[int]) -> Flags:
        covered = np.zeros(len(_OPEN), dtype=bool)
        for candidate in chosen:
            covered |= self._fires(candidate)
        return covered

    def _rule(self, candidate: int) -> Rule:
        path, count = divmod(candidate, len(self._counts))
        required, (items, least) = int(self._paths[path]), self._counts[count]
        at_least = max(least - (items & required).bit_count(), 0)
        return Rule("", Origin.LEARNED, required, items & ~required if at_least else 0, at_least)
