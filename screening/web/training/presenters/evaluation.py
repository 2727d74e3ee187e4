"""The table that sets a rule set's measures beside those of the alternatives."""

from typing import Any

from rules.models import StoredRuleSet
from rules.store import STARTER_VERSION

# key: (plain name, what it means, a statistician's name)
MEASURES = {
    "sensitivity": ("Found", "Of children with confirmed ADHD, those flagged", "sensitivity"),
    "specificity": ("Left alone", "Of children without ADHD, those not flagged", "specificity"),
    "ppv": ("Rightly flagged", "Of flagged children, those with ADHD", "positive predictive value"),
    "npv": ("Rightly not flagged", "Of unflagged children, those without ADHD", "negative predictive value"),
    "flag_rate": ("Flagged", "Of all children, those flagged", "flag rate"),
}
_STARTER_VERDICT = (
    "The starter rules count yes answers. They work from the first day, before you have any outcomes, "
    "and claim no accuracy."
)


def verdict(stored: StoredRuleSet) -> str:
    """Names the rules that were active at the time, since this very set may be the active one by now."""
    compared = stored.compared_with_id
    name = "the starter rules" if compared == STARTER_VERSION else f"version {compared}"
    return (stored.verdict or _STARTER_VERDICT).replace("the active rules", name)


def evaluation_table(stored: StoredRuleSet) -> dict[str, Any] | None:
    evaluation = stored.report.get("evaluation")
    if not evaluation:
        return None
    columns = {"These rules": evaluation["new"], **alternatives(stored)}
    rows = [
        {"name": name, "of": of, "term": term, "estimates": [measures[key] for measures in columns.values()]}
        for key, (name, of, term) in MEASURES.items()
    ]
    return {"columns": list(columns), "rows": rows, "folds": evaluation.get("folds")}


def alternatives(stored: StoredRuleSet) -> dict[str, dict[str, Any]]:
    """The measures of the rules that this set was compared with, the starter rules and a count."""
    evaluation = stored.report["evaluation"]
    when = " (active then)" if stored.is_trained else ""
    if stored.compared_with_id == STARTER_VERSION:
        others = {f"Starter rules{when}": evaluation["starter"]}
    else:
        others = {
            f"Version {stored.compared_with_id}{when}": evaluation["active"],
            "Starter rules": evaluation["starter"],
        }
    if evaluation.get("count"):
        others[f"Best plain count ({evaluation['count_cut']} or more of 13)"] = evaluation["count"]
    return others
