"""One rater's answers about one student."""

from dataclasses import dataclass, replace
from enum import StrEnum

from django.db import models
from django.utils.translation import gettext_noop

from rules.items import ALL_ITEMS


class State(StrEnum):
    UNFINISHED = "unfinished"
    FINISHED = "finished"
    NOT_KNOWN = "not_known"


class Impact(models.IntegerChoices):
    """How much the ticked things get in the way of learning or friendships. None, not 0, is "not given"."""

    NOT_AT_ALL = 0, gettext_noop("Not at all")
    A_LITTLE = 1, gettext_noop("A little")
    QUITE_A_LOT = 2, gettext_noop("Quite a lot")
    A_GREAT_DEAL = 3, gettext_noop("A great deal")


@dataclass(frozen=True)
class Answers:
    """`yes` and `answered` are patterns. An item outside `answered` is unanswered, which is never "no"."""

    yes: int = 0
    answered: int = 0
    not_known: bool = False
    impact: Impact | None = None

    def __post_init__(self) -> None:
        if self.yes & ~self.answered or self.answered & ~ALL_ITEMS:
            raise ValueError("Every yes must be an answered item.")
        if self.not_known and self.answered == ALL_ITEMS:
            raise ValueError("A student who is not known well enough has no finished checklist.")
        if self.impact is not None and not self.is_asked_about_impact:
            raise ValueError("Only a finished checklist with a yes has an impact.")

    @classmethod
    def ticked(cls, yes: int, state: State, impact: int | None = None) -> "Answers":
        """Unticked items become "no", and the impact counts, only when the rater has finished."""
        if state is State.NOT_KNOWN:
            return cls(not_known=True)
        if state is State.UNFINISHED:
            return cls(yes, yes)
        return cls(yes, ALL_ITEMS).with_impact(impact)

    def with_impact(self, impact: int | None) -> "Answers":
        """Unchanged if these answers have nothing that could get in the way."""
        if not self.is_asked_about_impact:
            return self
        return replace(self, impact=None if impact is None else Impact(impact))

    @property
    def is_asked_about_impact(self) -> bool:
        return bool(self.yes) and self.answered == ALL_ITEMS

    @property
    def state(self) -> State:
        if self.not_known:
            return State.NOT_KNOWN
        return State.FINISHED if self.answered == ALL_ITEMS else State.UNFINISHED
