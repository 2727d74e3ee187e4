"""Rules, and the table that turns a pattern of answers into a level."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from rules.items import PATTERN_COUNT
from rules.sentences import rule_sentence
from rules.wording import Translate
from rules.wording import gettext_noop as _

MAX_LEARNED_RULES = 16
# No figure that is shown may describe fewer children than this.
SMALLEST_GROUP = 10


def unless_small_group(children: int) -> int | None:
    """A number of children, or None if they are too few to show."""
    return int(children) if children >= SMALLEST_GROUP else None


def rounded_to_ten(children: int) -> int:
    """To the nearest 10, so that no sum or share made from such numbers counts a small group."""
    return (int(children) + SMALLEST_GROUP // 2) // SMALLEST_GROUP * SMALLEST_GROUP


def rounded_unless_small_group(children: int) -> int | None:
    """A rounded number of children, or None if they are too few to show."""
    return rounded_to_ten(children) if unless_small_group(children) else None


class Level(StrEnum):
    REVIEW = "review"
    WATCH = "watch"
    NO_CONCERN = "no_concern"

    @property
    def label(self) -> str:
        return _LEVEL_LABELS[self]


_LEVEL_LABELS = {Level.REVIEW: _("Review"), Level.WATCH: _("Watch"), Level.NO_CONCERN: _("No concern")}


class Origin(StrEnum):
    LEARNED = "learned"
    STARTER = "starter"
    FLOOR = "floor"


@dataclass(frozen=True)
class Evidence:
    """Where a learned rule came from. Counts are rounded, and a figure about too few children is None."""

    path: tuple[tuple[str, bool], ...]  # (item key, answer), from the root of the tree down
    children: int | None = None  # children in the training records whom the rule flags
    outcomes: int | None = None  # those of them whose outcome is known
    right: float | None = None  # the share of those outcomes that bore the flag out

    @property
    def yes_steps(self) -> tuple[tuple[str, bool], ...]:
        """The part of the path that the rule uses. A rule file's path may hold no answers too."""
        return tuple(step for step in self.path if step[1])


@dataclass(frozen=True)
class Rule:
    """Review when every `required` item is yes, and so are `at_least` of the `counted` items.

    Both are patterns, with no item in common. No rule asks for a "no", so more yes never clears a flag.
    """

    id: str
    origin: Origin
    required: int = 0
    counted: int = 0
    at_least: int = 0
    evidence: Evidence | None = None

    @property
    def sentence(self) -> str:
        return rule_sentence(self.required, self.counted, self.at_least)

    @property
    def needed(self) -> int:
        """The items that every child whom it flags has. With none, the rule is for everyone."""
        return self.required | (self.counted if self.at_least == self.counted.bit_count() else 0)

    def shortfall(self, pattern: int) -> int:
        """How many more yes answers it would take to fire this rule."""
        uncounted = self.at_least - (pattern & self.counted).bit_count()
        return (self.required & ~pattern).bit_count() + max(uncounted, 0)


def explain_level(level: str, rule: Rule | None, translate: Translate = str) -> str:
    """Why a finished checklist has its level. A Watch rule has not fired, and must not read as if it had."""
    if rule is None:
        return translate(_("No rule applies to these answers."))
    sentence = rule_sentence(rule.required, rule.counted, rule.at_least, translate)
    if level == Level.WATCH:
        return translate(_("One more yes would meet this rule: %(rule)s")) % {"rule": sentence}
    return sentence


class Score(NamedTuple):
    level: Level
    rule: Rule | None  # for watch, the rule that one more yes would fire

    @property
    def explanation(self) -> str:
        return explain_level(self.level, self.rule)


_NO_CONCERN = Score(Level.NO_CONCERN, None)


@dataclass(frozen=True)
class RuleSet:
    """Rules in order: where several fire, the first is the one reported."""

    rules: tuple[Rule, ...]

    def rule(self, id: str) -> Rule:
        return {rule.id: rule for rule in self.rules}[id]

    def score(self, pattern: int) -> Score:
        if not 0 <= pattern < PATTERN_COUNT:
            raise ValueError("A pattern is a number from 0 to 8191.")
        return self.table[pattern]

    @cached_property
    def table(self) -> tuple[Score, ...]:
        """The score of every pattern."""
        outcomes = [(rule, Score(Level.REVIEW, rule), Score(Level.WATCH, rule)) for rule in self.rules]
        table = []
        for pattern in range(PATTERN_COUNT):
            score = _NO_CONCERN
            for rule, review, watch in outcomes:
                shortfall = rule.shortfall(pattern)
                if shortfall == 0:
                    score = review
                    break
                # A child with no yes at all is never watched, even if a single yes could flag.
                if shortfall == 1 and score is _NO_CONCERN and pattern:
                    score = watch
            table.append(score)
        return tuple(table)

    @cached_property
    def idle(self) -> tuple[Rule, ...]:
        """Rules that can all go with no change of any level, because the rest imply them.

        Floors are often among them. Where a floor and another rule imply each other, the floor stays.
        """
        working = {rule: _patterns_flagged(rule) for rule in self.rules}
        floors_first = sorted(self.rules, key=lambda rule: rule.origin is not Origin.FLOOR)
        for rule in reversed(floors_first):
            by_others = reduce(or_, (each for other, each in working.items() if other is not rule), 0)
            if not working[rule] & ~by_others:
                del working[rule]
        return tuple(rule for rule in self.rules if rule not in working)


def _patterns_flagged(rule: Rule) -> int:
    """A bit for each pattern."""
    return int("".join("0" if rule.shortfall(pattern) else "1" for pattern in range(PATTERN_COUNT)), 2)
