"""The overview's measures, each as a row of bar charts on one scale."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from screening.access import scope
from screening.models.accounts import User
from screening.models.consent import may_screen_q
from screening.models.schools import School
from screening.models.windows import Window
from screening.web.overview import records
from screening.web.overview.dimensions import student_dimensions, window_dimension
from screening.web.overview.figures import Breakdown, Figure, break_down, total_of
from screening.web.pages.charts import Axis

WINDOWS_SHOWN = 6


@dataclass(frozen=True)
class Bar:
    """Positions are percentages of the chart's width."""

    label: str
    figure: Figure | None
    width: float = 0
    whisker: tuple[float, float] | None = None


@dataclass
class Measure:
    breakdown: Breakdown | None
    # Each window's own total, for a measure whose breakdown is of one window.
    by_window: list[tuple[str, Figure | None]] = field(default_factory=list)
    is_share: bool = True
    has_ranges: bool = True

    def __post_init__(self) -> None:
        groups = self.breakdown.groups if self.breakdown else {}
        rows: dict[str, list[tuple[str, Figure | None]]] = {
            name: [(each.label, each) for each in figures] for name, figures in groups.items()
        }
        if any(figure for _, figure in self.by_window):
            rows["Window"] = self.by_window
        figures = [figure for each in rows.values() for _, figure in each if figure]
        self.total = self.breakdown.total if self.breakdown else None
        ends = [each.likely_range[1] if self.has_ranges else each.mean for each in figures]
        self.axis = Axis.covering([0, *map(self._in_units, ends)], 0, 100)
        self.total_at = self._position(self.total.mean) if self.total else None
        self.charts = {name: [self._bar(*row) for row in each] for name, each in rows.items()}

    def _bar(self, label: str, figure: Figure | None) -> Bar:
        if figure is None:
            return Bar(label, None)
        whisker = None
        if self.has_ranges:
            low, high = figure.likely_range
            whisker = self._position(low), self._position(high)
        return Bar(label, figure, self._position(figure.mean), whisker)

    def _in_units(self, value: float) -> float:
        return 100 * value if self.is_share else value

    def _position(self, value: float) -> float:
        return self.axis.position(self._in_units(value))


def school_overview(user: User, school: School, windows: list[Window], chosen: Window) -> dict[str, Measure]:
    """`windows` are all that have opened, oldest first.

    Each measure is divided either within one window or across all of them, never both: the difference
    between the two views would give away the groups that were joined.
    """
    students = scope.students_counselled(user).filter(may_screen_q(), school=school)
    dimensions = student_dimensions(school, students)
    first = max(min(windows.index(chosen), len(windows) - WINDOWS_SHOWN), 0)
    recent = windows[first : first + WINDOWS_SHOWN]

    def in_chosen_window(values: Mapping[int, records.Values]) -> dict[str, Any]:
        return {
            "breakdown": break_down(values.get(chosen.pk, {}), dimensions),
            "by_window": [
                (_window_label(each), total_of(values[each.pk])) for each in recent if each.pk in values
            ],
        }

    def across_windows(found: records.AcrossWindows) -> Breakdown | None:
        return break_down(found.values, [*dimensions, window_dimension(windows, found.windows)])

    completed, flagged = records.screening_results(students, recent, school.today())
    of_flagged, of_unflagged = records.outcomes(students)
    return {
        "completion": Measure(**in_chosen_window(completed), has_ranges=False),
        "flag_rate": Measure(**in_chosen_window(flagged)),
        "decision": Measure(
            across_windows(records.days_to_decision(students)), is_share=False, has_ranges=False
        ),
        "borne_out": Measure(across_windows(of_flagged)),
        "missed": Measure(across_windows(of_unflagged)),
    }


def _window_label(window: Window) -> str:
    return window.name if window.mode == Window.Mode.WHOLE_CLASS else f"{window.name} (students of concern)"
