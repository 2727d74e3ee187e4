"""A set's rules with their figures. Sentences come from the rules that are executed, never from storage."""

from dataclasses import dataclass

from rules import store
from rules.items import ITEMS
from rules.models import StoredRuleSet
from rules.ruleset import Origin, Rule
from rules.sentences import path_sentence


@dataclass(frozen=True)
class ListedRule:
    rule: Rule
    record: str  # whom it flags and how often it was right, from the report

    @property
    def is_floor(self) -> bool:
        return self.rule.origin is Origin.FLOOR

    @property
    def path(self) -> str:
        return path_sentence(self.rule.evidence.path) if self.rule.evidence else ""

    @property
    def required_numbers(self) -> list[int]:
        return _item_numbers(self.rule.required)

    @property
    def counted_numbers(self) -> list[int]:
        return _item_numbers(self.rule.counted)


def rules_of(stored: StoredRuleSet) -> list[ListedRule]:
    records = {each["id"]: each["record"] for each in stored.report.get("rules", [])}
    return [ListedRule(rule, records.get(rule.id, "")) for rule in store.load(stored.version).rules]


def _item_numbers(pattern: int) -> list[int]:
    return [number for number, item in enumerate(ITEMS, 1) if pattern & item.bit]
