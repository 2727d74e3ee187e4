"""The table that sets a rule set's measures beside those of the alternatives."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rules import store
from rules.items import ALL_ITEMS
from rules.models import StoredRuleSet
from rules.ruleset import Origin, Rule
from rules.store import STARTER_VERSION
from screening.training.current_students import CurrentStudents

# key: (plain name, what it means, a statistician's name)
MEASURES = {
    "sensitivity": ("Found", "Of children with confirmed ADHD, those flagged", "sensitivity"),
    "false_flags": ("False flags", "Of children without ADHD, those flagged", "1 minus specificity"),
    "ppv": ("Rightly flagged", "Of flagged children, those with ADHD", "positive predictive value"),
    "npv": ("Rightly not flagged", "Of unflagged children, those without ADHD", "negative predictive value"),
}


class Compared(NamedTuple):
    name: str
    measures: dict[str, Any]
    # Empty where the measures are of no one set of rules.
    rules: Sequence[Rule]


def evaluation_table(stored: StoredRuleSet, students: CurrentStudents) -> dict[str, Any] | None:
    """Whom each set flags is counted, so it reads the same on every page. The rest are estimates."""
    evaluation = stored.report.get("evaluation")
    if not evaluation:
        return None
    own = Compared("These rules", evaluation["new"], store.load(stored.version).rules)
    columns = [own, *alternatives(stored)]
    return {
        "columns": [each.name for each in columns],
        "students": students,
        "flagged": [students.flagged_by(each.rules) if each.rules else None for each in columns],
        "rows": [
            {
                "name": name,
                "of": of,
                "term": term,
                "estimates": [_estimate(each.measures, key) for each in columns],
            }
            for key, (name, of, term) in MEASURES.items()
        ],
        "folds": evaluation.get("folds"),
    }


def _estimate(measures: dict[str, Any], key: str) -> dict[str, float] | None:
    """False flags are shown, and not specificity, so that they can be read against the limit."""
    if key != "false_flags":
        return measures[key]
    cleared = measures["specificity"]
    return cleared and {"value": 1 - cleared["value"], "low": 1 - cleared["high"], "high": 1 - cleared["low"]}


def alternatives(stored: StoredRuleSet) -> list[Compared]:
    """The rules that this set was compared with, the starter rules and a count."""
    evaluation, compared = stored.report["evaluation"], stored.compared_with_id
    others = [Compared("Starter rules", evaluation["starter"], store.load(STARTER_VERSION).rules)]
    if compared and compared != STARTER_VERSION:
        others.insert(0, Compared(f"Version {compared}", evaluation["active"], store.load(compared).rules))
    if count := stored.report.get("plain_count"):
        rule = Rule("count", Origin.LEARNED, counted=ALL_ITEMS, at_least=count["cut"])
        others.append(Compared(f"Any {count['cut']} or more of 13", count, [rule]))
    elif evaluation.get("count"):
        # Each fold chose its own cut, so these measures cannot be given the name of one.
        others.append(Compared("Best plain count", evaluation["count"], ()))
    return others
