"""Rule sets dressed as comparison methods, so that they meet the same folds and measures as the rest."""

from collections.abc import Callable
from typing import cast

from clustering.methods.interface import Clustering, Method
from clustering.methods.records import Records
from rules.comparison.checklists import Checklists, patterns_of
from rules.items import ALL_ITEMS
from rules.learning.evaluation import best_count
from rules.learning.fit import Learner, outcomes_follow_answers
from rules.learning.patterns import Flags, flags, yes_count
from rules.learning.tally import Tally
from rules.learning.verdicts import LEAST_OUTCOMES
from rules.starter import STARTER

LEARNED, STARTER_RULES, COUNT = "HCAD's rules", "starter rules", "best plain count"


def has_enough_outcomes(records: Records) -> bool:
    return records.class_counts.shape[1] == 2 and records.class_counts.sum(axis=0).min() >= LEAST_OUTCOMES


def rule_methods(min_specificity: float) -> list[Method]:
    """These are fitted on `Checklists` only."""

    def learned(tally: Tally) -> Clustering:
        learner = Learner(tally, provisional=not outcomes_follow_answers(tally))
        return _flagging(flags(learner.bare_rules(min_specificity)))

    def counted(tally: Tally) -> Clustering:
        cut = best_count(tally, min_specificity)
        return _flagging(yes_count(ALL_ITEMS) >= cut, f"{cut} or more of 13")

    def method(name: str, learn: Callable[[Tally], Clustering], uses_classes: bool = True) -> Method:
        return Method(name, lambda records, clusters: learn(cast(Checklists, records).source), uses_classes)

    return [
        method(LEARNED, learned),
        method(STARTER_RULES, lambda tally: _flagging(flags(STARTER)), uses_classes=False),
        method(COUNT, counted),
    ]


def _flagging(flagged: Flags, note: str = "") -> Clustering:
    return Clustering(lambda values: flagged[patterns_of(values)].astype(int), gives_classes=True, note=note)
