"""The geometry of the small chart of a student's checklists over time."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.items import INATTENTION_ITEMS
from rules.ruleset import Level
from screening.models.checklists import Checklist

MOST_BARS = 8
_WIDTH, _BASELINE, _ITEM_HEIGHT, _BAR_WIDTH = 320, 96, 6, 22
_OVER_TIME = (Checklist.Source.CLASS, Checklist.Source.IMPORTED, Checklist.Source.RE_RATING)


@dataclass(frozen=True)
class Bar:
    """Inattention items stand on the baseline, with the others on top."""

    checklist: Checklist
    centre: int
    inattention: int
    others: int

    @property
    def shape(self) -> dict[str, int]:
        lower, upper = self.inattention * _ITEM_HEIGHT, self.others * _ITEM_HEIGHT
        return {
            "left": self.centre - _BAR_WIDTH // 2,
            "width": _BAR_WIDTH,
            "lower_top": _BASELINE - lower,
            "lower_height": lower,
            "upper_top": _BASELINE - lower - upper,
            "upper_height": upper,
        }


def bars_for(checklists: Sequence[Checklist]) -> list[Bar]:
    """Empty until there are two occasions to compare. `checklists` is oldest first."""
    rated = [each for each in checklists if each.level and each.source in _OVER_TIME]
    shown = [max(each, key=_strength) for each in _occasions(rated)][-MOST_BARS:]
    if len(shown) < 2:
        return []
    return [
        Bar(
            each,
            centre=round((place + 0.5) * _WIDTH / len(shown)),
            inattention=(each.yes & INATTENTION_ITEMS).bit_count(),
            others=(each.yes & ~INATTENTION_ITEMS).bit_count(),
        )
        for place, each in enumerate(shown)
    ]


def _occasions(checklists: Sequence[Checklist]) -> list[list[Checklist]]:
    """Ratings of one day or one window are several views of the same time, and no trend."""
    occasions: list[list[Checklist]] = []
    for checklist in checklists:
        same = next((each for each in occasions if any(_together(checklist, other) for other in each)), None)
        if same:
            same.append(checklist)
        else:
            occasions.append([checklist])
    return occasions


def _together(one: Checklist, other: Checklist) -> bool:
    return one.rated_on == other.rated_on or (one.window_id is not None and one.window_id == other.window_id)


def _strength(checklist: Checklist) -> tuple[bool, int]:
    return checklist.level == Level.REVIEW, checklist.yes.bit_count()
