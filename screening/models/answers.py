"""One rater's answers about one student."""

from dataclasses import dataclass
from enum import StrEnum

from rules.items import ALL_ITEMS


class State(StrEnum):
    UNFINISHED = "unfinished"
    FINISHED = "finished"
    NOT_KNOWN = "not_known"


@dataclass(frozen=True)
class Answers:
    """`yes` and `answered` are patterns. An item outside `answered` is unanswered, which is never "no"."""

    yes: int = 0
    answered: int = 0
    not_known: bool = False

    def __post_init__(self) -> None:
        if self.yes & ~self.answered or self.answered & ~ALL_ITEMS:
            raise ValueError("Every yes must be an answered item.")
        if self.not_known and self.answered == ALL_ITEMS:
            raise ValueError("A student who is not known well enough has no finished checklist.")

    @classmethod
    def ticked(cls, yes: int, state: State) -> "Answers":
        """Unticked items become "no" only when the rater says that they have finished."""
        if state is State.NOT_KNOWN:
            return cls(not_known=True)
        return cls(yes, ALL_ITEMS if state is State.FINISHED else yes)

    @property
    def state(self) -> State:
        if self.not_known:
            return State.NOT_KNOWN
        return State.FINISHED if self.answered == ALL_ITEMS else State.UNFINISHED
