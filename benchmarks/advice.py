"""Is a retrain's advice right? Simulated schools, with the truth taken from a large fresh population.

python -m benchmarks.advice [FIRST_SEED POPULATIONS]. The advice was tuned on seeds below 200.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.advice_schools import SIZES, School, learn, learner_of, schools
from rules.learning.advice import Advice, Choice
from rules.learning.comparison import advantage, is_clear_loss
from rules.learning.evaluation import CrossValidation
from rules.learning.followup import FollowUp
from rules.learning.patterns import flags
from rules.ruleset import RuleSet
from rules.starter import STARTER
from rules.training import DEFAULT_MIN_SPECIFICITY, Tally, clearly_worse

BANDS = {
    "worse by 0.02 or more": (-1, -0.02),
    "  by 0.02 to 0.04": (-0.04, -0.02),
    "within 0.02": (-0.02, 0.02),
    "better by 0.02 to 0.08": (0.02, 0.08),
    "better by 0.08 or more": (0.08, 1),
    "  by 0.08 to 0.12": (0.08, 0.12),
    "better by 0.15 or more": (0.15, 1),
    "  by 0.15 to 0.20": (0.15, 0.2),
}
SHARES_OF_WAIT = (1 / 3, 1, 2)


class Trial(NamedTuple):
    size: int
    active: str
    limit_moved: bool
    lead: float  # the truth
    found_change: float  # the truth, for a school of this size
    advice: Advice
    later: list[Advice]  # after each share of the wait that was advised


def advise(tally: Tally, new: RuleSet, active: RuleSet, least: float = DEFAULT_MIN_SPECIFICITY) -> Advice:
    """As `train` does, without the cost of the rest of its report."""
    choice = Choice(
        tally,
        flags(new),
        flags(active),
        least,
        active_min_specificity=DEFAULT_MIN_SPECIFICITY,
        provisional=new is STARTER,
        refused=bool(clearly_worse(tally, new, active, least)),
    )
    advice, follow_up = choice.advice(), FollowUp(tally)
    # The slow refusal, on held-out children, is tried only where it could stop an activation.
    if active is STARTER and advice["action"] == "activate" and follow_up.is_representative:
        held_out = CrossValidation(tally).learned(least)
        if is_clear_loss(advantage(held_out, choice.active, follow_up, least)):
            return replace(choice, refused=True).advice()
    return advice


def trials(school: School, other_limit: float) -> Iterator[Trial]:
    tally, truth = school.tally(), school.truth
    retrained = {DEFAULT_MIN_SPECIFICITY: STARTER}
    if learner := learner_of(tally):
        retrained = {least: learner.bare_rules(least) for least in (DEFAULT_MIN_SPECIFICITY, other_limit)}
    for least, new in retrained.items():
        for name, active in school.actives.items():
            moved = least == other_limit
            advice = advise(tally, new, active, least)
            found = truth.with_adhd @ (1.0 * flags(new) - flags(active)) * school.size / truth.children.sum()
            # The wait to learn at all is the same whatever is active, so it is tried once.
            try_wait = not moved and (advice["lead"] or active is STARTER)
            later = list(_after_waiting(school, active, advice)) if try_wait else []
            yield Trial(school.size, name, moved, truth.lead(flags(new), flags(active)), found, advice, later)


def _after_waiting(school: School, active: RuleSet, advice: Advice) -> Iterator[Advice]:
    if wait := advice["wait"]:
        for share in SHARES_OF_WAIT:
            more = round(share * wait["flagged"]), round(share * wait["unflagged"])
            tally = school.with_more_outcomes(*more).tally()
            yield advise(tally, learn(tally), active)


def _share(happened: Sequence[bool]) -> str:
    return f"{np.mean(happened):.1%} of {len(happened)}" if happened else "none"


def report(every_trial: list[Trial]) -> None:
    for moved, title in ((False, "at the default limit"), (True, "after the limit is moved to 0.85 or 0.95")):
        print(f'\n"Activate" {title}, by the true lead at equal workload')
        print(f"{'':26}" + "".join(f"{size:<16,}" for size in SIZES))
        for band, (low, high) in BANDS.items():
            within = [each for each in every_trial if each.limit_moved == moved and low < each.lead <= high]
            cells = (
                [each.advice["action"] == "activate" for each in within if each.size == n] for n in SIZES
            )
            print(f"{band:26}" + "".join(f"{_share(cell):16}" for cell in cells))
    usual = [each for each in every_trial if not each.limit_moved]
    print("\nActive rules       activate if worse  bias of lead  95% intervals hold  bias of found per 1,000")
    for name in dict.fromkeys(each.active for each in usual):
        against = [each for each in usual if each.active == name]
        wrong = [each.advice["action"] == "activate" for each in against if each.lead <= -0.02]
        leads = [(each.lead, lead) for each in against if (lead := each.advice["lead"])]
        found = [
            1000 * (each.advice["found_change"] - each.found_change) / each.size
            for each in against
            if each.advice["found_change"] is not None
        ]
        print(
            f"{name:19}{_share(wrong):19}{np.mean([lead['value'] - truth for truth, lead in leads]):<+14.3f}"
            f"{_share([lead['low'] <= truth <= lead['high'] for truth, lead in leads]):20}"
            f"{np.mean(found):+.1f} (typical error {np.std(found):.1f})"
        )
    print("\nWaits that were over after   a third of N    N               twice N         median N")
    for name, compared in (("too few outcomes to compare", False), ("a lead that may be chance", True)):
        waits = [each for each in usual if each.later and bool(each.advice["lead"]) == compared]
        over = (
            [
                later["action"] != "wait" if compared else bool(later["lead"]) or not later["wait"]
                for later in laters
            ]
            for laters in zip(*(each.later for each in waits), strict=True)
        )
        asked = np.median([sum(each.advice["wait"].values()) for each in waits] or [0])
        print(f"{name:29}" + "".join(f"{_share(cell):16}" for cell in over) + f"{asked:.0f}")


def main(first: int = 2000, populations: int = 100) -> None:
    print(f"Simulated. {populations} schools of each size, each against three or four sorts of active rules.")
    print("Targets: under 5% where worse by 0.02; over 80% where better by 0.15, from 1,500 children.")
    report(
        [
            trial
            for seed in range(first, first + populations)
            for school in schools(seed)
            for trial in trials(school, other_limit=(0.85, 0.95)[seed // 10 % 2])
        ]
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*map(int, sys.argv[1:]))
