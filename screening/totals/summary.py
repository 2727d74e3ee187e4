"""The parts that the leaders' report, the counsellor's overview and the API are all made of."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from screening.schools.year_groups import natural_order
from screening.totals.counts import AGES, ALL, SEXES, YEAR, Counts, Tally, added
from screening.totals.figures import Figure, Precision, figures_of
from screening.totals.findings import Finding, findings_in

_FLAGGED_IN_A_BAND = 25


class Row(NamedTuple):
    key: str
    label: str
    figures: dict[str, Figure]


def _shows_follow_up(figures: dict[str, Figure]) -> bool:
    return figures["looked_at"].precision is not Precision.WITHHELD


@dataclass
class Summary:
    """Of one window's counts, or of several added together."""

    parts: Sequence[Counts]

    def __post_init__(self) -> None:
        self._counts = added(self.parts)
        self._years = sorted((each for each in self._counts if each.startswith(YEAR)), key=natural_order)

    @cached_property
    def total(self) -> dict[str, Figure]:
        return figures_of(self._counts[ALL])

    @cached_property
    def findings(self) -> list[Finding]:
        return findings_in(self.parts)

    @cached_property
    def by_sex(self) -> list[Row]:
        return self._rows(SEXES)

    @cached_property
    def by_age(self) -> list[Row]:
        return self._rows(AGES)

    @cached_property
    def by_year(self) -> list[Row]:
        return self._rows({year: year.removeprefix(YEAR) for year in self._years})

    @cached_property
    def by_year_band(self) -> list[Row]:
        """Neighbouring years together, where one alone flags too few for its follow-up to be shown."""
        if all(_shows_follow_up(row.figures) for row in self.by_year):
            return []
        bands: list[list[str]] = [[]]
        for year in self._years:
            bands[-1].append(year)
            band = self._together(bands[-1])
            if band["flagged"] >= _FLAGGED_IN_A_BAND and _shows_follow_up(figures_of(band)):
                bands.append([])
        left_over = bands.pop()
        if len(bands) < 2:
            return []
        bands[-1] += left_over
        return [
            Row(
                "",
                f"{band[0].removeprefix(YEAR)} to {band[-1].removeprefix(YEAR)}",
                figures_of(self._together(band)),
            )
            for band in bands
            if band[1:]
        ]

    def _together(self, groups: list[str]) -> Tally:
        return added({ALL: self._counts[group]} for group in groups)[ALL]

    def _rows(self, labels: dict[str, str]) -> list[Row]:
        return [
            Row(key, label, figures_of(self._counts.get(key, Counter()))) for key, label in labels.items()
        ]
