"""Whether a goal's ratings show a change: a reliable-change rule, on each teacher's weekly means.

docs/method.md states it, and benchmarks/progress_rule.py measures it.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from itertools import pairwise, takewhile
from math import sqrt
from statistics import fmean
from typing import NamedTuple

FEWEST_WEEKS = 3
RECENT_WEEKS, MOST_RECENT_WEEKS = 4, 8
# The standard errors that a change must reach, by the plan's number of goals. They are above the usual 1.96
# because each week's look, and each goal, is another chance to be fooled.
CRITICAL = {1: 2.4, 2: 2.7, 3: 2.8}
# A baseline is one person's figure, given when things were at their worst.
BASELINE_ERROR = 1.0
BOUNCE_BACK = 0.5
# A few weeks cannot measure their own noise, so this counts as so many weeks beside them.
USUAL_NOISE, USUAL_NOISE_WEEKS = 1.2, 8
# The correlation of one week with the next. Short series cannot estimate it.
CARRY_OVER = 0.3


class Verdict(StrEnum):
    IMPROVING = "improving"
    NO_CLEAR_CHANGE = "no_clear_change"
    WORSE = "worse"
    TOO_FEW = "too_few_ratings"
    NOT_USED = "plan_not_used"


class Rating(NamedTuple):
    """From 0 to 10, where 10 is best. An absence is no rating."""

    day: date
    teacher: Hashable
    value: float
    plan_used: bool


@dataclass(frozen=True)
class Reading:
    verdict: Verdict
    # The two levels that were compared. `start` is None where nothing could be compared.
    start: float | None = None
    recent: float | None = None
    # Whether the start is the teachers' own first ratings, without the baseline figure.
    from_first_ratings: bool = False
    # Whether someone who rates now joined others, or took over, too late to be compared with the baseline.
    new_teacher: bool = False
    # What is held against the target: `recent`, or every teacher's last weeks if those are lower.
    level: float | None = None

    def reaches(self, target: float) -> bool:
        return self.level is not None and round(self.level, 1) >= target


class _Week(NamedTuple):
    monday: date
    mean: float
    share_used: float


class _Change(NamedTuple):
    start: float
    recent: float
    variance: float
    # How much of a rise would be expected with no help at all.
    bounce: float = 0.0

    @property
    def in_errors(self) -> float:
        rise = self.recent - self.start
        return (max(rise - self.bounce, 0) if rise > 0 else rise) / sqrt(self.variance)


def monday_of(day: date) -> date:
    return day - timedelta(day.weekday())


def read_goal(baseline: float, began: date, ratings: Iterable[Rating], goals_in_plan: int) -> Reading:
    """As of the latest rating. No teacher's ratings are ever compared with another's."""
    everyone = _weeks_by_teacher(ratings)
    if not everyone:
        return Reading(Verdict.TOO_FEW)
    mondays = sorted({week.monday for weeks in everyone for week in weeks})
    current = [each for each in everyone if mondays[-1] - each[-1].monday < timedelta(weeks=RECENT_WEEKS)]
    joined_by = min(mondays[0], began + timedelta(weeks=RECENT_WEEKS))
    from_the_start = [weeks for weeks in current if weeks[0].monday <= joined_by]
    new_teacher = len(everyone) > 1 and len(from_the_start) < len(current)
    lately = [week for weeks in current for week in weeks if week.monday in mondays[-FEWEST_WEEKS:]]
    if len({week.monday for week in lately}) == FEWEST_WEEKS and fmean(w.share_used for w in lately) < 0.5:
        return Reading(Verdict.NOT_USED, level=_level(lately))

    with_baseline = _mean_change(_since_baseline(weeks, baseline) for weeks in from_the_start)
    with_own = _mean_change(map(_since_first_ratings, current))
    changes = [each for each in (with_baseline, with_own) if each]
    if not changes:
        return Reading(Verdict.TOO_FEW, from_first_ratings=not from_the_start, new_teacher=new_teacher)
    clear = [each for each in changes if abs(each.in_errors) >= CRITICAL[goals_in_plan]]
    directions = {Verdict.IMPROVING if each.in_errors > 0 else Verdict.WORSE for each in clear}
    verdict = directions.pop() if len(directions) == 1 else Verdict.NO_CLEAR_CHANGE
    shown = (clear or changes)[0]
    return Reading(
        verdict, shown.start, shown.recent, shown is with_own, new_teacher, min(_level(lately), shown.recent)
    )


def plan_verdict(of_goals: Iterable[Verdict]) -> Verdict:
    """A plan is improving when a goal is, and none is worse."""
    found = set(of_goals)
    first_said = (Verdict.WORSE, Verdict.NOT_USED, Verdict.IMPROVING, Verdict.NO_CLEAR_CHANGE)
    return next((each for each in first_said if each in found), Verdict.TOO_FEW)


def _weeks_by_teacher(ratings: Iterable[Rating]) -> list[list[_Week]]:
    """Days of one week are much alike, so five of them count as one steadier rating and not as five."""
    grouped: dict[Hashable, dict[date, list[Rating]]] = defaultdict(lambda: defaultdict(list))
    for rating in ratings:
        grouped[rating.teacher][monday_of(rating.day)].append(rating)
    return [
        [
            _Week(monday, fmean([each.value for each in days]), fmean([each.plan_used for each in days]))
            for monday, days in sorted(weeks.items())
        ]
        for weeks in grouped.values()
    ]


def _since_baseline(weeks: Sequence[_Week], baseline: float) -> _Change | None:
    """Weeks rated before the plan was first used are baseline too, and each counts by its precision."""
    before = list(takewhile(lambda week: not week.share_used, weeks))
    recent = _recent(weeks[len(before) :])
    if len(recent) < FEWEST_WEEKS:
        return None
    noise, start, variance = _noise(weeks), baseline, BASELINE_ERROR**2
    if before:
        weight = variance / (variance + noise * _share_left(len(before)))
        start, variance = start + weight * (_level(before) - start), variance * (1 - weight)
    return _Change(start, _level(recent), variance + noise * _share_left(len(recent)), BOUNCE_BACK)


def _since_first_ratings(weeks: Sequence[_Week]) -> _Change | None:
    first, recent = weeks[:FEWEST_WEEKS], _recent(weeks[FEWEST_WEEKS:])
    if len(recent) < FEWEST_WEEKS:
        return None
    variance = _noise(weeks) * (_share_left(len(first)) + _share_left(len(recent)))
    return _Change(_level(first), _level(recent), variance)


def _mean_change(of_teachers: Iterable[_Change | None]) -> _Change | None:
    """Teachers see the same weeks, so more of them do not shrink the error. Discord adds to it."""
    if not (known := [each for each in of_teachers if each]):
        return None
    mean = _Change(*map(fmean, zip(*known, strict=True)))
    discord = fmean([(each.recent - each.start - mean.recent + mean.start) ** 2 for each in known])
    return mean._replace(variance=mean.variance + discord / len(known))


def _recent(weeks: Sequence[_Week]) -> Sequence[_Week]:
    """More of a long run, whose many looks would otherwise catch one good month."""
    return weeks[-min(max(RECENT_WEEKS, len(weeks) // 2), MOST_RECENT_WEEKS) :]


def _level(weeks: Sequence[_Week]) -> float:
    return fmean([week.mean for week in weeks])


def _noise(weeks: Sequence[_Week]) -> float:
    """The variance of one week, from steps between weeks, which a real change hardly swells."""
    steps = sum((later.mean - earlier.mean) ** 2 for earlier, later in pairwise(weeks))
    seen = steps / (2 * (1 - CARRY_OVER))
    return (seen + USUAL_NOISE_WEEKS * USUAL_NOISE**2) / (len(weeks) - 1 + USUAL_NOISE_WEEKS)


def _share_left(count: int) -> float:
    """How much of one week's variance is left in the mean of `count` weeks that carry over."""
    return (count + 2 * sum((count - lag) * CARRY_OVER**lag for lag in range(1, count))) / count**2
