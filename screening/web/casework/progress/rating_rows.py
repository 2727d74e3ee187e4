"""A student's card on the ratings page: what it shows, and reading what it sends."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext, gettext_noop

from screening.casework.progress.due import RatedPlan, is_answered
from screening.casework.progress.periods import Period, Span
from screening.casework.progress.saving import Mark
from screening.models.goals import Goal
from screening.models.progress import ProgressRating
from screening.refusal import Refused
from screening.web.pages.forms import YEARS

ABSENT = "absent"
_USED = {"used": True, "not_used": False, "": None}
_PLAN_WORDS = {
    "used": gettext_noop("Plan used"),
    "not_used": gettext_noop("Plan not used"),
    ABSENT: gettext_noop("Absent"),
}
_SPANS = {"day": Span.DAY, "week": Span.WEEK}
_RATING = re.compile(r"([0-9]{1,18}):(10|[0-9])")


class Unreadable(Refused):
    def __init__(self) -> None:
        super().__init__(gettext("These ratings could not be read. Reload the page."))


def period_named(unit: str, day: str) -> Period | None:
    with suppress(KeyError, ValueError):
        if (first_day := date.fromisoformat(day)).year in YEARS:
            return Period.containing(first_day, _SPANS[unit.lower()])
    return None


def number_in(text: str | None) -> int:
    if not re.fullmatch("[0-9]{1,9}", text or ""):
        raise Unreadable
    return int(str(text))


@dataclass(frozen=True)
class Entry:
    """A whole card. `plan` says whether the plan was used, or that the student was absent."""

    plan: str = ""
    # By goal, for those that have one.
    values: tuple[tuple[int, int], ...] = ()

    @classmethod
    def read(cls, plan: str, ratings: list[str]) -> "Entry":
        found = [_RATING.fullmatch(each) for each in ratings]
        if plan not in (*_USED, ABSENT) or not all(found):
            raise Unreadable
        return cls(plan, tuple(sorted({int(each[1]): int(each[2]) for each in found if each}.items())))

    @classmethod
    def of(cls, goals: list[Goal], ratings: list[ProgressRating]) -> "Entry":
        running = [each for each in ratings if each.goal_id in {goal.pk for goal in goals}]
        values = tuple(sorted((each.goal_id, each.value) for each in running if each.value is not None))
        said = {each.plan_used for each in running} - {None}
        if not (values or said) and any(each.absent for each in running):
            return cls(ABSENT)
        return cls(("used" if any(said) else "not_used") if said else "", values)

    @property
    def ratings(self) -> list[str]:
        return [f"{goal}:{value}" for goal, value in self.values]

    @property
    def code(self) -> str:
        return " ".join([self.plan, *self.ratings])

    def marks(self, goals: list[Goal]) -> dict[int, Mark]:
        values: dict[int, int | None] = {goal.pk: None for goal in goals}
        values |= dict(self.values)
        return {pk: Mark(value, self.plan == ABSENT, _USED.get(self.plan)) for pk, value in values.items()}

    @property
    def in_words(self) -> str:
        numbers = ", ".join(str(value) for _, value in self.values)
        return ". ".join(filter(None, [numbers, gettext(_PLAN_WORDS.get(self.plan, ""))])) or gettext(
            "Not rated"
        )


@dataclass(frozen=True)
class Unsaved:
    """What a plain form sent and the server did not take."""

    period: Period
    entry: Entry
    version: int
    reason: str
    conflict: bool


@dataclass
class Row:
    rated: RatedPlan
    period: Period
    unsaved: Unsaved | None = None

    @property
    def prefix(self) -> str:
        return f"s{self.rated.student.pk}"

    @cached_property
    def goals(self) -> list[Goal]:
        return self.rated.goals_in(self.period)

    @cached_property
    def _ratings(self) -> list[ProgressRating]:
        return self.rated.ratings_in(self.period)

    @cached_property
    def saved(self) -> Entry:
        return Entry.of(self.goals, self._ratings)

    @property
    def saved_version(self) -> int:
        return max((each.version for each in self._ratings), default=0)

    @property
    def saved_in_words(self) -> str:
        return self.saved.in_words

    @property
    def entry(self) -> Entry:
        return self.unsaved.entry if self.unsaved else self.saved

    @property
    def version(self) -> int:
        return self.unsaved.version if self.unsaved else self.saved_version

    @property
    def scales(self) -> list[tuple[Goal, int | None]]:
        values = dict(self.entry.values)
        return [(goal, values.get(goal.pk)) for goal in self.goals]

    @property
    def answered(self) -> bool:
        return is_answered(self.goals, self._ratings)

    @property
    def status(self) -> str:
        if self.unsaved:
            return gettext("Not saved")
        if self.answered:
            return gettext("Saved")
        return gettext("Not rated") if self.saved == Entry() else gettext("Saved, not finished")

    @property
    def as_json(self) -> dict[str, Any]:
        saved = self.saved
        answers = {"plan": saved.plan, "ratings": saved.ratings}
        return {**answers, "version": self.saved_version, "status": self.status}


def entry_posted(posted: QueryDict, prefix: str) -> Entry | None:
    """From the plain form. None for a card that was left as it was shown, which may be out of date."""
    press, shown = posted.get(f"{prefix}-press", ""), posted.get(f"{prefix}-shown", "")
    if press == "discard":
        return None
    ratings = [str(posted[name]) for name in posted if name.startswith(f"{prefix}-goal")]
    entry = Entry() if press == "clear" else Entry.read(posted.get(f"{prefix}-plan", ""), ratings)
    if entry.plan == ABSENT and entry.values:
        # A radio button cannot be unpressed without a script, so whichever is new holds.
        entry = Entry("", entry.values) if shown.strip() == ABSENT else Entry(ABSENT)
    return None if entry.code.split() == shown.split() else entry
