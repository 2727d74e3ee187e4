"""How many rules a school is given at the default limit, and how many new children they find. Simulated."""

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.simulated_schools import ITEMS_ALIKE, ITEMS_UNLIKE, School, followed_up, simulate
from rules.items import ALL_ITEMS
from rules.learning.evaluation import best_count
from rules.learning.fit import Learner, outcomes_follow_answers
from rules.learning.patterns import flags, yes_count
from rules.learning.search import FLOOR_FLAGS
from rules.learning.verdicts import LEAST_OUTCOMES
from rules.ruleset import Origin
from rules.training import DEFAULT_MIN_SPECIFICITY

SEEDS = range(3000, 3030)
SIZES = (600, 1500, 5000)
NEW_CHILDREN = 50_000
MOST_RULES_IF_ALIKE = 3


def trials(school: School, seed: int) -> dict[int, list[float]]:
    """By size: rules, then found and false flags for them and for a count. Provisional runs are left out."""
    patterns, outcomes = simulate(school, seed, max(SIZES) + NEW_CHILDREN)
    new, confirmed = patterns[-NEW_CHILDREN:], outcomes[-NEW_CHILDREN:]
    results = {}
    for size in SIZES:
        tally = followed_up(patterns[:size], outcomes[:size], seed)
        if min(tally.yes.sum(), tally.no.sum()) < LEAST_OUTCOMES or not outcomes_follow_answers(tally):
            continue
        rule_set = Learner(tally).rule_set(DEFAULT_MIN_SPECIFICITY)
        count = (yes_count(ALL_ITEMS) >= best_count(tally, DEFAULT_MIN_SPECIFICITY)) | FLOOR_FLAGS
        results[size] = [
            sum(rule.origin is Origin.LEARNED for rule in rule_set.rules),
            *(each[new[who]].mean() for each in (flags(rule_set), count) for who in (confirmed, ~confirmed)),
        ]
    return results


def main() -> None:
    print(
        f"Simulated. {len(SEEDS)} schools of each kind and size, with outcomes mostly for flagged children."
    )
    print(f"Target: {MOST_RULES_IF_ALIKE} rules or fewer where items are alike. * marks a miss.")
    print("school          children  learnt  rules  found  false flags  count found  false flags")
    for kinds in (*[(school,) for school in ITEMS_ALIKE], ITEMS_UNLIKE):
        schools = [trials(school, seed) for school in kinds for seed in SEEDS]
        name = "items differ" if kinds is ITEMS_UNLIKE else kinds[0].__name__
        for size in SIZES:
            learnt = [each[size] for each in schools if size in each]
            rules, found, false_flags, count_found, count_false_flags = np.mean(learnt, axis=0)
            miss = "*" if kinds is not ITEMS_UNLIKE and rules > MOST_RULES_IF_ALIKE else ""
            print(
                f"{name:16}{size:<10}{len(learnt):<8}{rules:<3.1f}{miss:4}{found:<7.3f}{false_flags:<13.3f}"
                f"{count_found:<13.3f}{count_false_flags:.3f}"
            )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
