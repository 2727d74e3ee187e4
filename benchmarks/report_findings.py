"""The leaders' report on simulated schools: `python -m benchmarks.report_findings`.

How often it remarks on a gap, and how often comparing two copies tells what happened to one child.
"""

import os
from collections import Counter
from math import exp
from random import Random

import django

CLASS_SIZE = 30


def simulated_school(random: Random, classes: int, girls: float = 1, single_sex: bool = False) -> dict:
    """A leader's counts. Teachers differ, 12% or so are flagged, and girls `girls` times as often as boys."""
    from screening.totals.counting import tallied
    from screening.totals.counts import ALL, from_stored
    from screening.totals.fixing import blurred_screening

    reached = []
    for place in range(classes):
        rate = min(0.11 * exp(random.gauss(0, 0.4)) * 2 / (1 + girls), 1)
        for _ in range(CLASS_SIZE):
            sex = ("girls", "boys")[place % 2 if single_sex else random.randrange(2)]
            groups = (ALL, sex, random.choice(("oldest", "middle", "middle", "youngest")))
            flagged = random.random() < rate * (girls if sex == "girls" else 1)
            reached += [(groups, stage) for stage in ("students", "screened", "flagged")[: 2 + flagged]]
    return from_stored(blurred_screening(tallied(reached), random))


def remarks(random: Random, runs: int, schools: int, keys: set[str], **school: float) -> float:
    from screening.totals.findings import findings_in

    reports = ([simulated_school(random, **school) for _ in range(schools)] for _ in range(runs))
    return sum(any(each.key in keys for each in findings_in(parts)) for parts in reports) / runs


def best_guess(random: Random, stages: tuple[str, ...], runs: int = 20_000) -> float:
    """One child reached these stages between two copies, or nobody did. The reader has the stored counts."""
    from screening.totals.fixing import with_follow_up

    groups, right = ("all", "year:3"), 0
    for run in range(runs):
        happened = run % 2
        before, after = (
            with_follow_up(
                {group: {} for group in groups}, {group: Counter(stages * each) for group in groups}, random
            )
            for each in (0, happened)
        )
        moves = [
            after[group][stage] - before[group][stage]
            for group in groups
            for stage in stages
            if stage in after[group]
        ]
        right += (sum(moves) > len(moves) / 2) == happened
    return right / runs


def main() -> None:
    os.environ.update(DJANGO_SETTINGS_MODULE="config.settings")
    django.setup()
    from screening.totals.counts import FOLLOW_UP, TIMELY

    random, either = Random(14), {"sex", "age"}
    print("schools  students  any gap, none there  girls at a half  girls at a third")
    for schools, classes, runs in ((1, 7, 2000), (1, 20, 2000), (1, 50, 1000), (10, 20, 400), (167, 20, 20)):
        false = remarks(random, runs, schools, either, classes=classes)
        found = [
            remarks(random, runs // 4, schools, {"sex"}, classes=classes, girls=each)
            for each in (1 / 2, 1 / 3)
        ]
        print(f"{schools:7}{schools * classes * CLASS_SIZE:10,}{false:21.1%}{found[0]:17.0%}{found[1]:18.0%}")
    print(f"Single-sex classes, no gap: {remarks(random, 2000, 1, either, classes=20, single_sex=True):.1%}")
    print(f"Right guess that one child was referred: {best_guess(random, ('referred',)):.0%}")
    print(
        f"Right guess that one child went through every stage: {best_guess(random, FOLLOW_UP + TIMELY):.0%}"
    )


if __name__ == "__main__":
    main()
