"""Answers and results as JSON. A batch has 130,000 answers, so they are read without a field for each."""

from functools import lru_cache
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from rules.answer_files import SPELLINGS
from rules.items import BY_KEY, ITEMS, KEYS, PATTERN_COUNT, YES_MEANS
from rules.ruleset import Level, Rule
from rules.strategies import leaning, strategies_for
from screening.models.answers import Answers


def read_answers(sent: Any) -> Answers:
    if not isinstance(sent, dict):
        raise serializers.ValidationError('Give an object of answers, such as {"careless": "yes"}.')
    yes = answered = 0
    for key, value in sent.items():
        item = BY_KEY.get(key)
        if item is None:
            raise serializers.ValidationError({key: f"This is not an item. They are: {', '.join(KEYS)}."})
        try:
            answer = value if value is None or type(value) is bool else SPELLINGS[str(value).strip().lower()]
        except KeyError:
            message = "Write yes/no, y/n, 1/0 or true/false, or null if it is unanswered."
            raise serializers.ValidationError({key: message}) from None
        if answer is not None:
            answered |= item.bit
            yes |= item.bit if answer else 0
    return Answers(yes, answered)


def _schema(answer: dict[str, Any], advice: str = "") -> dict[str, Any]:
    return {
        "type": "object",
        "description": f"Yes means “{YES_MEANS}”. Null is unanswered, which is never “no”.{advice}",
        "properties": {item.key: {**answer, "description": f"{item.wording}."} for item in ITEMS},
        "additionalProperties": False,
    }


_ANSWER = {"type": "boolean", "nullable": True}
_SPELT = [
    _ANSWER,
    {"type": "integer", "enum": [1, 0]},
    {"type": "string", "enum": ["yes", "no", "y", "n", "1", "0", "true", "false", ""]},
]
_ADVICE = " So is an item that is left out. Write yes/no, y/n, 1/0 or true/false, in any case."


@extend_schema_field(_schema({"anyOf": _SPELT}, _ADVICE), component_name="SentAnswers")
class SentAnswersField(serializers.Field):
    def to_internal_value(self, data: Any) -> Answers:
        return read_answers(data)


@extend_schema_field(_schema(_ANSWER), component_name="Answers")
class AnswersField(serializers.Field):
    def to_representation(self, value: Answers) -> dict[str, bool | None]:
        return _by_key(value.yes, value.answered)


@lru_cache(maxsize=PATTERN_COUNT)
def _by_key(yes: int, answered: int) -> dict[str, bool | None]:
    return {item.key: bool(yes & item.bit) if answered & item.bit else None for item in ITEMS}


class FiredRuleSerializer(serializers.Serializer):
    id = serializers.CharField()
    sentence = serializers.CharField()


class ResultSerializer(serializers.Serializer):
    """What the rules make of a finished checklist. It is a screening result, never a diagnosis."""

    level = serializers.ChoiceField([level.value for level in Level])
    rule = FiredRuleSerializer(
        allow_null=True, help_text="The rule that fired. At `watch`, the one that one more yes would fire."
    )
    rule_set = serializers.IntegerField(help_text="The version that scored it.")
    leaning = serializers.CharField(help_text="Which kind of difficulty leads. Empty when there is no yes.")
    strategies = serializers.ListField(child=serializers.CharField(), help_text="Things to try in class.")


def result(yes: int, level: str, rule: Rule | None, rule_set: int | None) -> dict[str, Any]:
    """In the shape of ResultSerializer."""
    return {"level": level, "rule": rule and _rule(rule), "rule_set": rule_set, **_advice(yes)}


@lru_cache(maxsize=256)
def _rule(rule: Rule) -> dict[str, str]:
    return {"id": rule.id, "sentence": rule.sentence}


@lru_cache(maxsize=PATTERN_COUNT)
def _advice(yes: int) -> dict[str, Any]:
    return {"leaning": leaning(yes), "strategies": strategies_for(yes)}
