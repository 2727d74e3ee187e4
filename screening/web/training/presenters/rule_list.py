"""A set's rules with their figures. Sentences come from the rules that are executed, never from storage."""

from dataclasses import dataclass
from itertools import groupby

from rules import store
from rules.items import ITEMS
from rules.models import StoredRuleSet
from rules.ruleset import Origin, Rule
from rules.sentences import items_in_words

_SHORTEST_RANGE = 4


@dataclass(frozen=True)
class ListedRule:
    rule: Rule
    record: str  # whom it flags and how often it was right, from the report

    @property
    def is_floor(self) -> bool:
        return self.rule.origin is Origin.FLOOR

    @property
    def path(self) -> str:
        """The part of its path that the rule uses, which is its required items."""
        return items_in_words(self.rule.required) if self.rule.evidence else ""

    @property
    def needed_numbers(self) -> str:
        return _item_numbers(self.rule.needed)

    @property
    def counted_numbers(self) -> str:
        return _item_numbers(self.rule.counted & ~self.rule.needed)


@dataclass(frozen=True)
class RuleList:
    working: list[ListedRule]
    idle: list[ListedRule]  # implied by the working rules

    @property
    def only_floors_are_idle(self) -> bool:
        return all(each.is_floor for each in self.idle)


def rules_of(stored: StoredRuleSet) -> RuleList:
    records = {each["id"]: each["record"] for each in stored.report.get("rules", [])}
    rule_set, listed = store.load(stored.version), RuleList([], [])
    for rule in rule_set.rules:
        (listed.idle if rule in rule_set.idle else listed.working).append(
            ListedRule(rule, records.get(rule.id, ""))
        )
    return listed


def _item_numbers(pattern: int) -> str:
    """As in "1 to 8, 10, 11"."""
    parts = []
    for is_in, run in groupby(range(1, len(ITEMS) + 1), lambda number: bool(pattern & ITEMS[number - 1].bit)):
        numbers = list(map(str, run)) if is_in else []
        parts += [f"{numbers[0]} to {numbers[-1]}"] if len(numbers) >= _SHORTEST_RANGE else numbers
    return ", ".join(parts)
