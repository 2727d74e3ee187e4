"""Whether a goal's ratings show a change: a reliable-change rule, on each teacher's weekly means.

docs/method.md states it, and benchmarks/progress_rule.py measures it.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from enum import Enum, StrEnum, auto
from functools import cache, lru_cache
from itertools import pairwise, takewhile
from math import log, sqrt
from statistics import fmean
from typing import NamedTuple

FEWEST_WEEKS = 3
RECENT_WEEKS, MOST_RECENT_WEEKS = 4, 8
# The standard errors that a change must reach, by the plan's number of goals. They are above the usual 1.96
# because each week's look, and each goal, is another chance to be fooled.
CRITICAL = {1: 2.4, 2: 2.7, 3: 2.8}
# After a term's looks the bar rises, by this much times the logarithm of the number of terms.
TERM_WEEKS, RISE = 12, 0.5
# Where both starts can be used, first ratings need more, since slow swings fool them most.
SECOND_START = 0.8
# What a change must keep once it has passed the bar. Or else the rising bar would take real gains back.
STILL_CLEAR = 2.0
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


class _Start(Enum):
    BASELINE = auto()
    FIRST_RATINGS = auto()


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


class _Look:
    """What could be compared in one week, from the weeks rated until then."""

    def __init__(self, everyone: Sequence[Sequence[_Week]], baseline: float, began: date) -> None:
        self.mondays = sorted({week.monday for weeks in everyone for week in weeks})
        left_by = self.mondays[-1] - timedelta(weeks=RECENT_WEEKS)
        joined_by = min(self.mondays[0], began + timedelta(weeks=RECENT_WEEKS))
        self.current = [weeks for weeks in everyone if weeks[-1].monday > left_by]
        self.from_the_start = [weeks for weeks in self.current if weeks[0].monday <= joined_by]
        starts = {
            _Start.BASELINE: _mean_change(_since_baseline(weeks, baseline) for weeks in self.from_the_start),
            _Start.FIRST_RATINGS: _mean_change(map(_since_first_ratings, self.current)),
        }
        self.changes = {start: change for start, change in starts.items() if change}

    def passes(self, start: _Start, direction: int, goals_in_plan: int) -> bool:
        bar = CRITICAL[goals_in_plan] + RISE * log(max(len(self.mondays) / TERM_WEEKS, 1))
        if start is _Start.FIRST_RATINGS and _Start.BASELINE in self.changes:
            bar += SECOND_START
        return start in self.changes and self.changes[start].in_errors * direction >= bar


@lru_cache(maxsize=4096)
def monday_of(day: date) -> date:
    return day - timedelta(day.weekday())


def read_goal(baseline: float, began: date, ratings: Iterable[Rating], goals_in_plan: int) -> Reading:
    """As of the latest rating. No teacher's ratings are ever compared with another's."""
    everyone = _weeks_by_teacher(ratings)
    if not everyone:
        return Reading(Verdict.TOO_FEW)
    now = _Look(everyone, baseline, began)
    new_teacher = len(everyone) > 1 and len(now.from_the_start) < len(now.current)
    lately = [week for weeks in now.current for week in weeks if week.monday in now.mondays[-FEWEST_WEEKS:]]
    if len({week.monday for week in lately}) == FEWEST_WEEKS and fmean(w.share_used for w in lately) < 0.5:
        return Reading(Verdict.NOT_USED, level=_level(lately))
    if not now.changes:
        return Reading(Verdict.TOO_FEW, from_first_ratings=not now.from_the_start, new_teacher=new_teacher)

    def looks() -> Iterator[_Look]:
        yield now
        for monday in now.mondays[FEWEST_WEEKS - 1 : -1]:
            until = ([week for week in weeks if week.monday <= monday] for weeks in everyone)
            yield _Look([weeks for weeks in until if weeks], baseline, began)

    clear = {}
    for start, change in now.changes.items():
        direction = 1 if change.in_errors > 0 else -1
        is_large = abs(change.in_errors) >= STILL_CLEAR
        if is_large and any(look.passes(start, direction, goals_in_plan) for look in looks()):
            clear[start] = Verdict.IMPROVING if direction > 0 else Verdict.WORSE
    said = set(clear.values())
    verdict = said.pop() if len(said) == 1 else Verdict.NO_CLEAR_CHANGE
    start = next(iter(clear or now.changes))
    shown, is_own = now.changes[start], start is _Start.FIRST_RATINGS
    return Reading(verdict, shown.start, shown.recent, is_own, new_teacher, min(_level(lately), shown.recent))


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
    """The first third of a long run is a steadier start, against which a late change shows."""
    first, recent = weeks[: max(FEWEST_WEEKS, len(weeks) // 3)], _recent(weeks[FEWEST_WEEKS:])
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


@cache
def _share_left(count: int) -> float:
    """How much of one week's variance is left in the mean of `count` weeks that carry over."""
    return (count + 2 * sum((count - lag) * CARRY_OVER**lag for lag in range(1, count))) / count**2
