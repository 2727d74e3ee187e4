"""Allowing for the rater: a child's place among others, once their teacher's habit of ticking is taken off.

It needs ratings of whole classes. A class can truly be harder, so a place never changes a level.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Mapping
from itertools import accumulate, starmap
from math import fsum, log

from rules.items import ITEMS

# A rater, or None where it is not known, and a number of ticks.
Rating = tuple[Hashable, int]

_LOG_ODDS = [log((ticks + 0.5) / (len(ITEMS) - ticks + 0.5)) for ticks in range(len(ITEMS) + 1)]
# However alike each rater's children are, a child's own ticks keep some weight.
_LARGEST_SHARE = 0.5
# So that equal scores tie, by whichever sums they were reached.
_DIGITS = 9


class Ranking:
    """Where a value stands among counted ones, from 0 to 100."""

    def __init__(self, counts: Mapping[float, int]) -> None:
        self._values = sorted(counts)
        self._below = [0, *accumulate(map(counts.__getitem__, self._values))]
        self.size = self._below[-1]

    def below(self, value: float) -> float:
        return 100 * self._below[bisect_left(self._values, value)] / self.size

    def percentile(self, value: float) -> float:
        """Those who tie share the middle of their places."""
        start, end = bisect_left(self._values, value), bisect_right(self._values, value)
        return self._middle(self._below[start], self._below[end])

    def percentiles(self) -> dict[float, float]:
        """Of every value that was counted."""
        return dict(zip(self._values, map(self._middle, self._below, self._below[1:]), strict=True))

    def _middle(self, below: int, up_to: int) -> float:
        return 50 * (below + up_to) / self.size


class Places:
    """Learnt from how many children had each rating, so the order of the records cannot matter."""

    def __init__(self, ratings: Mapping[Rating, int]) -> None:
        given: dict[Hashable, list[tuple[float, int]]] = defaultdict(list)
        for (rater, ticks), children in ratings.items():
            if rater is not None:
                given[rater].append((_LOG_ODDS[ticks], children))
        self._sizes = {rater: sum(children for _, children in own) for rater, own in given.items()}
        self._sums = {rater: fsum(odds * children for odds, children in own) for rater, own in given.items()}
        self._usual = fsum(self._sums.values()) / max(1, sum(self._sizes.values()))
        squares = fsum(odds * odds * children for own in given.values() for odds, children in own)
        self.raters = len(self._sizes)
        self.lone_raters = [rater for rater, size in self._sizes.items() if size == 1]
        self.can_compare = 1 < self.raters < sum(self._sizes.values())
        self.rater_share = self._share_between_raters(squares)
        scores = list(starmap(self._score, ratings))
        counts = dict.fromkeys(scores, 0)
        for score, children in zip(scores, ratings.values(), strict=True):
            counts[score] += children
        self._ranking = Ranking(counts)
        self.percentiles = dict(
            zip(ratings, map(self._ranking.percentiles().__getitem__, scores), strict=True)
        )

    def percentile(self, rater: Hashable, ticks: int) -> float:
        """With no rater, it also places a child who was not among the ratings."""
        known = self.percentiles.get((rater, ticks))
        return self._ranking.percentile(self._score(None, ticks)) if known is None else known

    def allowance(self, rater: Hashable, ticks: int) -> float:
        """What is added to the log odds of a child's ticks: above zero under a sparing rater.

        It comes from the rater's other children, and shrinks when they are few or raters are alike.
        """
        others, share = self._sizes.get(rater, 1) - 1, self.rater_share
        if not (others and share):
            return 0.0
        habit = (self._sums[rater] - _LOG_ODDS[ticks]) / others - self._usual
        return -habit * others * share / (1 + (others - 1) * share)

    def _score(self, rater: Hashable, ticks: int) -> float:
        return round(_LOG_ODDS[ticks] + self.allowance(rater, ticks), _DIGITS)

    def _share_between_raters(self, squares: float) -> float:
        """The intraclass correlation, by one-way analysis of variance with unequal groups."""
        if not self.can_compare:
            return 0.0
        raters, children = self.raters, sum(self._sizes.values())
        explained = fsum(total * total / self._sizes[rater] for rater, total in self._sums.items())
        within = max(0.0, squares - explained) / (children - raters)
        between = (explained - children * self._usual**2) / (raters - 1)
        usual_size = (children - sum(size * size for size in self._sizes.values()) / children) / (raters - 1)
        variance = round((between - within) / usual_size, _DIGITS)
        return min(_LARGEST_SHARE, variance / (variance + within)) if variance > 0 else 0.0
