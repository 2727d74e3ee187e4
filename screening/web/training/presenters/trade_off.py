"""Students flagged against children found, for each limit on false flags that gives different rules."""

from dataclasses import dataclass
from math import dist
from string import ascii_uppercase
from typing import Any

from rules.models import StoredRuleSet
from rules.ruleset import Origin, Rule
from screening.training.current_students import CurrentStudents, Flagged
from screening.web.pages.charts import Axis
from screening.web.training.presenters.evaluation import Compared, alternatives
from screening.web.training.presenters.operating_point import false_flags_in_100

_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 462, 26, 262
_LABEL_OFFSETS = ((-13, -11), (13, 19), (0, -17), (0, 25), (20, 5), (-20, 5), (14, -12), (-14, 19))
_CLEAR = 15


@dataclass
class Mark:
    label: str
    compared: Compared
    kind: str  # chosen, choice or other
    # The limit that retraining would be asked for, where it is on offer.
    offered: str = ""
    counted: Flagged | None = None
    at: tuple[float, float] = (0, 0)
    label_at: tuple[float, float] = (0, 0)

    @property
    def flagged(self) -> float:
        """In 100 students: counted if it can be, and otherwise as the run estimated."""
        share = self.counted.share or 0 if self.counted else self.compared.measures["flag_rate"]["value"]
        return 100 * float(share)

    @property
    def found(self) -> float:
        return 100 * float(self.compared.measures["sensitivity"]["value"])


def trade_off_chart(stored: StoredRuleSet, students: CurrentStudents) -> dict[str, Any] | None:
    points = filter(_can_be_drawn, stored.report.get("trade_off", []))
    choices = [_choice(point) for point in points]
    if not choices:
        return None
    others = [each for each in alternatives(stored) if _can_be_drawn(each.measures)]
    numbered = [Mark(str(number), each, "other") for number, each in enumerate(others, 1)]
    marks = [*choices, *numbered]
    # An axis is all counts or all estimates, since the two are of different children.
    is_counted = bool(students.total) and all(mark.compared.rules for mark in marks)
    if is_counted:
        for mark in marks:
            mark.counted = students.flagged_by(mark.compared.rules)
    choices = _distinct(choices)
    for letter, mark in zip(ascii_uppercase, choices, strict=False):
        mark.label = letter
    marks = [*choices, *numbered]
    flagged, found = [mark.flagged for mark in marks], [mark.found for mark in marks]
    across = Axis.covering([0.95 * min(flagged), 1.05 * max(flagged)], _LEFT, _RIGHT)
    up = Axis.covering([0.95 * min(found), min(1.05 * max(found), 100)], _BOTTOM, _TOP)
    for mark in marks:
        mark.at = across.position(mark.flagged), up.position(mark.found)
    _place_labels(marks)
    line = " ".join(f"{x},{y}" for x, y in (mark.at for mark in choices))
    return {"across": across, "up": up, "marks": marks, "line": line, "is_counted": is_counted}


def _distinct(choices: list[Mark]) -> list[Mark]:
    """A limit that would show the same figures as this version is no choice."""

    def shown(mark: Mark) -> tuple[int, int]:
        return round(mark.flagged), round(mark.found)

    own = {shown(mark) for mark in choices if mark.kind == "chosen"}
    return [mark for mark in choices if mark.kind == "chosen" or shown(mark) not in own]


def _choice(point: dict[str, Any]) -> Mark:
    """A report from 0.1.0 does not hold each point's rules. Two may be the same, so none is offered."""
    rules = [Rule("", Origin.LEARNED, *conditions) for conditions in point.get("conditions", ())]
    limit = false_flags_in_100(point["min_specificity"])
    name = f"Limit of {limit} in 100" if point["reachable"] else "The safety floors alone"
    offered = limit if rules and point["reachable"] and not point["chosen"] else ""
    return Mark("", Compared(name, point, rules), "chosen" if point["chosen"] else "choice", offered)


def _can_be_drawn(measures: dict[str, Any]) -> bool:
    return bool(measures["flag_rate"] and measures["sensitivity"])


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
