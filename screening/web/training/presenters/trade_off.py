"""Children flagged against children missed, for each operating point that a run tried."""

from dataclasses import dataclass
from itertools import groupby
from math import dist
from string import ascii_uppercase
from typing import Any

from rules.models import StoredRuleSet
from screening.web.pages.charts import Axis
from screening.web.training.presenters.evaluation import alternatives

PER_CHILDREN = 1000
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 462, 26, 262
_LABEL_OFFSETS = ((13, -11), (-13, 19), (0, -17), (0, 25), (20, 5), (-20, 5), (-14, -12), (14, 19))
_CLEAR = 15


@dataclass
class Mark:
    label: str
    name: str
    measures: dict[str, Any]
    kind: str  # chosen, choice or other
    min_specificity: float | None = None
    at: tuple[float, float] = (0, 0)
    label_at: tuple[float, float] = (0, 0)

    @property
    def flagged(self) -> float:
        return float(self.measures["flag_rate"]["value"] * PER_CHILDREN)

    @property
    def missed(self) -> float:
        return float(self.measures["missed_rate"]["value"] * PER_CHILDREN)


def trade_off_chart(stored: StoredRuleSet) -> dict[str, Any] | None:
    choices = _choices(stored.report.get("trade_off", []))
    if not choices:
        return None
    others = [
        Mark(str(number), name, measures, "other")
        for number, (name, measures) in enumerate(alternatives(stored).items(), 1)
        if _can_be_drawn(measures)
    ]
    marks = [*choices, *others]
    flagged = [mark.flagged for mark in marks]
    across = Axis.covering([0.95 * min(flagged), 1.05 * max(flagged)], _LEFT, _RIGHT)
    up = Axis.covering([0, *(1.05 * mark.missed for mark in marks)], _BOTTOM, _TOP)
    for mark in marks:
        mark.at = across.position(mark.flagged), up.position(mark.missed)
    _place_labels(marks)
    line = " ".join(f"{x},{y}" for x, y in sorted(mark.at for mark in choices))
    return {"across": across, "up": up, "marks": marks, "line": line}


def _choices(points: list[dict[str, Any]]) -> list[Mark]:
    """Settings that gave the same rules are one choice, named by the strictest of them."""
    usable = [point for point in points if _can_be_drawn(point)]
    marks = []
    for letter, (_, group) in zip(ascii_uppercase, groupby(usable, _place), strict=False):
        alike = list(group)
        chosen = [point for point in alike if point["chosen"]]
        point = (chosen or [each for each in alike if each["reachable"]][-1:] or alike)[0]
        name = f"Leave at least {100 * point['min_specificity']:g}% alone"
        name += "" if point["reachable"] else " (out of reach: safety floors only)"
        marks.append(Mark(letter, name, point, "chosen" if chosen else "choice", point["min_specificity"]))
    return marks


def _can_be_drawn(measures: dict[str, Any]) -> bool:
    return bool(measures["flag_rate"] and measures["missed_rate"])


def _place(measures: dict[str, Any]) -> tuple[float, float]:
    return measures["flag_rate"]["value"], measures["missed_rate"]["value"]


def _place_labels(marks: list[Mark]) -> None:
    """Each label takes the first spot beside its mark that is clear of the others, or else the clearest."""
    taken = [mark.at for mark in marks]
    for mark in marks:
        spots = [
            (round(mark.at[0] + right, 1), round(mark.at[1] + down, 1)) for right, down in _LABEL_OFFSETS
        ]
        mark.label_at = x, y = max(
            spots, key=lambda spot: min(_CLEAR, *(dist((spot[0], spot[1] - 4), other) for other in taken))
        )
        taken.append((x, y - 4))
