"""The rules that other limits on false flags would give, and the plain count that they are set beside."""

from rules.items import ALL_ITEMS
from rules.learning.evaluation import CrossValidation, best_count
from rules.learning.fit import Learner
from rules.learning.followup import FollowUp
from rules.learning.measures import Measures, cross_tabulate, measure
from rules.learning.patterns import flags, yes_count
from rules.learning.tally import Tally

_LEAST_SPECIFICITIES = (0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.98)


class OperatingPoint(Measures):
    min_specificity: float
    chosen: bool
    reachable: bool
    # (required, counted, at_least) of each rule, so that a page can count whom they would flag today.
    conditions: list[list[int]]


class PlainCount(Measures):
    cut: int


def trade_off(
    learner: Learner,
    validation: CrossValidation,
    follow_up: FollowUp,
    chosen: float,
    floors_specificity: float,
) -> list[OperatingPoint]:
    """One point for each different set of flags that retraining would give, loosest first.

    Limits that give the same flags are one point: the chosen limit if it is among them, or else the
    strictest that can be reached. Their folds may differ, but that is noise and no choice.
    """
    rule_sets = {least: learner.bare_rules(least) for least in sorted({*_LEAST_SPECIFICITIES, chosen})}
    alike: dict[bytes, list[float]] = {}
    for least, rule_set in rule_sets.items():
        alike.setdefault(flags(rule_set).tobytes(), []).append(least)

    def preference(least: float) -> tuple[bool, bool, float]:
        return least == chosen, least <= floors_specificity, -abs(least - floors_specificity)

    return [
        {
            **measure(cross_tabulate(validation.learned(least)), follow_up),
            "min_specificity": least,
            "chosen": least == chosen,
            "reachable": least <= floors_specificity,
            "conditions": [[rule.required, rule.counted, rule.at_least] for rule in rule_sets[least].rules],
        }
        for least in sorted(max(limits, key=preference) for limits in alike.values())
    ]


def plain_count(tally: Tally, min_specificity: float) -> PlainCount:
    """Measured at the cut that it is named by. Folds each choose their own, so theirs is a mix of counts."""
    cut = best_count(tally, min_specificity)
    table = cross_tabulate([(tally, yes_count(ALL_ITEMS) >= cut)])
    return {**measure(table, FollowUp(tally)), "cut": cut}
