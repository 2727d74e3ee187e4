"""Where each mark of a goal's chart goes. Places are in hundredths of the plot, so it fits any width."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import lru_cache
from math import ceil
from statistics import fmean
from typing import Any, NamedTuple

from django.utils.formats import date_format

from rules.progress import monday_of
from screening.casework.progress.reading import Said
from screening.languages import short_date_pattern
from screening.models.goals import BEST_RATING, Goal

# One for each teacher, so that colour is never the only signal: circle, square, triangle, diamond, wedge.
SHAPES = (
    "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "M-3.5-3.5h7v7h-7z",
    "M0-5l4.5 8h-9z",
    "M0-5l5 5-5 5-5-5z",
    "M0 5l4.5-8h-9z",
)
# By teacher and Monday.
Weeks = dict[int, dict[date, list[Said]]]
_FEWEST_WEEKS, _MOST_WEEKS = 4, 56
# Daily ratings are joined one by one for this long. After that their weekly means are.
_WEEKS_BY_DAY = 4
_CROWDED_WEEKS = 20
_MOST_DATES = 4
_ROOM_FOR_A_LABEL = 7
_FRIDAY = 4


class _Calendar(NamedTuple):
    first: date
    weeks: int

    def across(self, day: date, days_on: float) -> float:
        return round(100 * ((day - self.first).days + days_on) / (7 * self.weeks), 1)


def drawing_of(goal: Goal, weeks: Weeks, teachers: Sequence[int], changes: dict[int, date]) -> dict[str, Any]:
    """`changes` is each later version's first day. Today plays no part, so a printed copy stays true."""
    days = [goal.began_on, *changes.values(), *(monday for each in weeks.values() for monday in each)]
    last = monday_of(max(days))
    first = max(monday_of(min(days)), last - timedelta(weeks=_MOST_WEEKS - 1))
    calendar = _Calendar(first, max((last - first).days // 7 + 1, _FEWEST_WEEKS))
    shown = {
        teacher: {monday: said for monday, said in rated.items() if monday >= first}
        for teacher, rated in weeks.items()
    }
    by_day = calendar.weeks <= _WEEKS_BY_DAY
    daily = {
        (each.period, each.value)
        for rated in shown.values()
        for said in rated.values()
        for each in said
        if each.span == 1 and each.value is not None and not by_day
    }
    dots = {f"M{_across(calendar, day, 0.5)} {_down(value)}h0" for day, value in daily}
    step, pattern = ceil(calendar.weeks / _MOST_DATES), short_date_pattern()
    mondays = [first + timedelta(weeks=week) for week in range(0, calendar.weeks - step // 2, step)]
    return {
        "baseline_at": _down(goal.baseline),
        "target_at": _down(goal.target),
        "dates": [(_across(calendar, day, 0), date_format(day, pattern)) for day in mondays],
        "changes": list(_changes(calendar, changes)),
        "days": "".join(sorted(dots)),
        "lines": [_line(calendar, rated, teachers.index(each), by_day) for each, rated in shown.items()],
        "is_crowded": calendar.weeks > _CROWDED_WEEKS or (by_day and any(map(_is_daily, shown.values()))),
    }


def _is_daily(rated: dict[date, list[Said]]) -> bool:
    return any(each.span == 1 for said in rated.values() for each in said)


# A plan's teachers and goals share their days and values.
@lru_cache(maxsize=1024)
def _across(calendar: _Calendar, day: date, days_on: float) -> str:
    return f"{calendar.across(day, days_on):g}"


@lru_cache(maxsize=1024)
def _down(value: float) -> str:
    return f"{round(100 - 100 * value / BEST_RATING, 1):g}"


def _changes(calendar: _Calendar, changes: dict[int, date]) -> Iterator[tuple[str, str]]:
    """Of changes too close to label, the latest is."""
    labelled = float("inf")
    for number, day in sorted(changes.items(), reverse=True):
        if (across := calendar.across(day, 0)) >= 0:
            has_room = labelled - across >= _ROOM_FOR_A_LABEL
            labelled = across if has_room else labelled
            yield f"{across:g}", str(number) if has_room else ""


def _line(calendar: _Calendar, rated: dict[date, list[Said]], teacher: int, by_day: bool) -> dict[str, Any]:
    """It breaks at an absence, and wherever a rating is missing."""
    periods = list(rated.items())
    if by_day:
        periods = [(each.period, [each]) for said in rated.values() for each in said]
    path, marks, joins_until = [], [], date.min
    for day, said in periods:
        if not (values := [each.value for each in said if each.value is not None]):
            joins_until = date.min
            continue
        is_day = by_day and said[0].span == 1
        across, down = _across(calendar, day, 0.5 if is_day else 2.5), _down(fmean(values))
        path.append(f"{'L' if day <= joins_until else 'M'}{across} {down}")
        unused = 2 * [each.plan_used for each in said].count(False) > len(values)
        marks.append((across, down, unused))
        joins_until = day + timedelta(1 if is_day and day.weekday() < _FRIDAY else 7 - day.weekday())
    return {**style_of(teacher), "path": "".join(path), "marks": marks}


def style_of(teacher: int) -> dict[str, str]:
    """For the plan's first teacher, its second, and so on."""
    return {"style": f"teacher-{teacher % len(SHAPES)}", "shape": SHAPES[teacher % len(SHAPES)]}
