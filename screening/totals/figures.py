"""A tally as it is shown. A blurred one is rounded, and never comes close to none or all of a group."""

from enum import StrEnum
from math import ceil, floor, sqrt
from typing import NamedTuple

from screening.totals.counts import BLURS, PART_OF, Tally, blur_variance

_STEPS = (5, 10, 25, 50, 100, 250)


class Precision(StrEnum):
    EXACT = "exact"
    ABOUT = "about"
    FEWER_THAN = "fewer_than"
    AT_LEAST = "at_least"
    WITHHELD = "withheld"


class Figure(NamedTuple):
    """`percent` is of the stage that this one is a part of, and has the same precision."""

    precision: Precision
    students: int | None = None
    percent: int | None = None


_WITHHELD = Figure(Precision.WITHHELD)


def figures_of(tally: Tally) -> dict[str, Figure]:
    """By stage. A blurred tally has only the stages that were stored."""
    if not tally[BLURS]:
        return {"students": Figure(Precision.EXACT, tally["students"])} | {
            stage: Figure(
                Precision.EXACT,
                tally[stage],
                round(100 * tally[stage] / tally[whole]) if tally[whole] else None,
            )
            for stage, whole in PART_OF.items()
        }
    step = _step(tally)
    few = 2 * step
    figures: dict[str, Figure] = {}
    # What each stage's parts are a percentage of. It is always a number that is shown.
    out_of: dict[str, int] = {}
    for stage in ("students", *PART_OF):
        if stage not in tally:
            continue
        whole = figures.get(PART_OF.get(stage, ""))
        precision, students = Precision.ABOUT, step * round(tally[stage] / step)
        if tally[stage] < few:
            precision, students = Precision.FEWER_THAN, few
        out_of[stage] = students
        if whole is None:
            figures[stage] = Figure(precision, students)
        elif whole.students is None or whole.students < 2 * few:
            figures[stage] = _WITHHELD
        else:
            base = out_of[PART_OF[stage]]
            if precision is Precision.ABOUT and students >= whole.students - few:
                precision, students, out_of[stage] = Precision.AT_LEAST, whole.students - few, base
            figures[stage] = Figure(precision, students, _percent(students / base, precision))
    return figures


def margin_of(tally: Tally) -> int:
    """How far a count that is shown may be from the true one, about 19 times in 20."""
    return ceil(2 * sqrt(blur_variance(tally) + _step(tally) ** 2 / 12))


def _step(tally: Tally) -> int:
    """A sum over many schools has more blur, and is rounded further."""
    return next((each for each in _STEPS if each >= 0.95 * sqrt(blur_variance(tally))), _STEPS[-1])


def _percent(share: float, precision: Precision) -> int:
    if precision is Precision.ABOUT:
        return min(max(round(100 * share), 1), 99)
    return floor(100 * share) if precision is Precision.AT_LEAST else ceil(100 * share)
