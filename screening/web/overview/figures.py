"""A measure's figures, for a whole school and for each group that is safe to show."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean

from rules.ruleset import unless_small_group
from screening.web.overview.dimensions import Dimension
from screening.web.overview.records import Values

_Z_95 = 1.96


@dataclass(frozen=True)
class Figure:
    label: str
    students: int
    mean: float

    @property
    def likely_range(self) -> tuple[float, float]:
        """Wilson's 95% interval, for a mean that is a share."""
        prior = _Z_95**2 / self.students
        spread = sqrt(prior * self.mean * (1 - self.mean) + prior**2 / 4)
        middle = self.mean + prior / 2
        return max((middle - spread) / (1 + prior), 0), min((middle + spread) / (1 + prior), 1)


@dataclass(frozen=True)
class Breakdown:
    total: Figure
    # By the dimension's name. Empty where the students are too few to divide that way.
    groups: dict[str, list[Figure]]


def total_of(values: Values) -> Figure | None:
    """None if the students are too few for any figure."""
    return Figure("All", len(values), fmean(values.values())) if unless_small_group(len(values)) else None


def break_down(values: Values, dimensions: Sequence[Dimension]) -> Breakdown | None:
    from screening.web.overview.suppression import safe_groups  # NumPy stays out of web start-up.

    total = total_of(values)
    if total is None:
        return None
    columns = [[each.places.get(student, len(each.categories)) for student in values] for each in dimensions]
    safe = safe_groups(Counter(zip(*columns, strict=True)), [each.keep_apart for each in dimensions])
    figures = {}
    for dimension, column, groups in zip(dimensions, columns, safe, strict=True):
        by_category: dict[int, list[float]] = defaultdict(list)
        for category, value in zip(column, values.values(), strict=True):
            by_category[category].append(value)
        members = [[value for category in group for value in by_category[category]] for group in groups]
        all_joined = len(groups) == 1 and len(by_category) > 1
        figures[dimension.name] = [
            Figure(dimension.label(group), len(each), fmean(each))
            for group, each in zip(groups, members, strict=True)
            if not all_joined
        ]
    return Breakdown(total, figures)
