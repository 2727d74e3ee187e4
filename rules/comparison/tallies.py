"""The comparison on a school's own tally, as JSON values in which no figure is about a small group."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from clustering.methods.catalogue import methods_for
from clustering.methods.centres import k_means
from clustering.methods.evaluation import compare
from clustering.methods.itemsets import maximal_itemsets
from clustering.methods.records import Records
from rules.comparison.checklists import Checklists, training_folds
from rules.comparison.rule_methods import has_enough_outcomes, rule_methods
from rules.items import KEYS
from rules.learning.followup import FollowUp
from rules.learning.tally import UNKNOWN, YES, Tally
from rules.ruleset import SMALLEST_GROUP, rounded_to_ten

LEAST_CHILDREN = 2 * SMALLEST_GROUP
_COMBINATION_SHARE = 0.25
_MOST_COMBINATIONS = 10


def compare_on_tally(
    tally: Tally, min_specificity: float, progress: Callable[[float, str], None] = lambda share, step: None
) -> dict[str, Any]:
    """`lacking` is "checklists", "outcomes" or "unflagged outcomes" when that keeps accuracy back, or ""."""
    if tally.children.sum() < LEAST_CHILDREN:
        return {
            "lacking": "checklists",
            "children": None,
            "outcomes": None,
            "margin": None,
            "methods": [],
            "combinations": [],
        }
    records: Records = Checklists.of(tally)
    follow_up = FollowUp(tally)
    lacking = "" if follow_up.is_representative else "unflagged outcomes"
    if not has_enough_outcomes(records):
        lacking = "outcomes"

    if lacking:
        records = records.with_counts(records.weights[:, None])
        methods, folds = methods_for(records), []
    else:
        methods = [*rule_methods(min_specificity), *methods_for(records)]
        folds = training_folds(tally, weighted=True)

    results, limit = [], 1 - min_specificity
    for result in compare(records, methods, folds=folds, balance_classes=True, false_flag_limit=limit):
        results.append(asdict(result))
        progress(len(results) / len(methods), f"Tried {len(results)} of {len(methods)} methods")
    no, yes = (tally.counts[:UNKNOWN].sum(axis=2) * follow_up.weights).sum(axis=1)
    return {
        "lacking": lacking,
        "min_specificity": min_specificity,
        "share_with_adhd": None if lacking else round(float(yes / (yes + no)), 3),
        "children": rounded_to_ten(records.total),
        "outcomes": None if lacking else int(records.class_counts.sum()),
        "margin": None if lacking else _margin(tally.counts[YES].sum(axis=1), follow_up.weights),
        "methods": results,
        "combinations": common_combinations(records),
    }


def _margin(known: np.ndarray, weights: np.ndarray) -> float:
    """The most that chance moves the share found, 19 times in 20. `known` is the yes outcomes by level."""
    effective = (known @ weights) ** 2 / (known @ weights**2)
    return float(1.96 * np.sqrt(0.25 / effective))


def common_combinations(records: Records) -> list[dict[str, Any]]:
    """The largest sets of items shared by a quarter of the k-means cluster that has more yes answers.

    Each is then counted among all the children, so that no figure depends on who is in that cluster.
    """
    answers, weights = records.values > 0, records.weights
    with threadpool_limits(1):
        cluster = k_means(records.values, weights, min(2, len(records)))(records.values)
    mean_yes = np.bincount(cluster, weights * answers.sum(axis=1)) / np.bincount(cluster, weights)
    busier = cluster == mean_yes.argmax()
    least = max(SMALLEST_GROUP, _COMBINATION_SHARE * weights[busier].sum())
    found = [
        (int(weights[answers[:, itemset.items].all(axis=1)].sum()), itemset.items)
        for itemset in maximal_itemsets(answers[busier], weights[busier], least)
        if len(itemset.items) > 1
    ]
    found.sort(key=lambda entry: (-entry[0], entry[1]))
    return [
        {"items": [KEYS[item] for item in items], "children": rounded_to_ten(children)}
        for children, items in found[:_MOST_COMBINATIONS]
    ]
