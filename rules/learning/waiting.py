"""How many more outcomes are needed, and for which children."""

from collections.abc import Callable
from math import ceil, sqrt
from typing import TypedDict

import numpy as np

from rules.learning.followup import LEAST_KNOWN, FollowUp
from rules.learning.lead import Lead
from rules.learning.patterns import Numbers
from rules.learning.tally import LEVELS, UNKNOWN, Tally
from rules.learning.verdicts import LEAST_OUTCOMES
from rules.ruleset import SMALLEST_GROUP, Level, rounded_to_ten

_REVIEW, _NO_CONCERN = LEVELS.index(Level.REVIEW), LEVELS.index(Level.NO_CONCERN)
_UNFLAGGED = np.arange(len(LEVELS)) != _REVIEW
# Until outcomes say otherwise, this share of assessed flags is taken to be confirmed.
_USUALLY_CONFIRMED = 0.35
_CHANCE_OF_AN_ANSWER = 2 / 3
_STEPS = np.array([10, 20, 30, 40, 50, 60, 80, 100, 120, 150, 200, 250, 300, 400, 500, 700, 1000])


class Wait(TypedDict):
    """Further outcomes, rounded."""

    flagged: int
    unflagged: int


def until_comparable(tally: Tally, *, at_every_level: bool = False) -> Wait | None:
    """What is lacking before two sets can be compared at all, if anything. It gives away no small number."""
    follow_up = FollowUp(tally)
    lacking = follow_up.blind & _UNFLAGGED
    if not at_every_level:
        lacking &= np.arange(len(LEVELS)) == _NO_CONCERN
    unflagged = 0.0
    if lacking.any() or follow_up.known[_UNFLAGGED].sum() < SMALLEST_GROUP:
        share = follow_up.children[lacking] / follow_up.children[_UNFLAGGED].sum()
        unflagged = np.max(LEAST_KNOWN[lacking] / share, initial=SMALLEST_GROUP)
    flagged = max(_to_fill_both_outcomes(tally, follow_up, unflagged), follow_up.blind[_REVIEW])
    if not (flagged or unflagged):
        return None
    return Wait(flagged=10 * ceil(flagged / 10), unflagged=5 * ceil(unflagged / 5))


def until_clear(tally: Tally, lead: Lead, chance_of_answer: Callable[[float], float]) -> Wait | None:
    """The fewest outcomes that will probably settle it, or None if that is more than the school can expect.

    They are for flagged children who have none, or for a sample of the unflagged, or for later children in
    the present proportions. `chance_of_answer` is given the standard error that they would leave.
    """
    unknown, known = tally.counts[UNKNOWN], tally.counts[:UNKNOWN].sum(axis=0)
    ways: list[tuple[Numbers, float]] = [
        (unknown[_REVIEW], 1),
        (unknown[_UNFLAGGED].sum(axis=0), 0),
        (known.sum(axis=0), known[_REVIEW].sum() / known.sum()),
    ]
    waits = []
    for among, share_flagged in ways:
        steps = _STEPS[min(among.sum(), known.sum()) >= _STEPS]
        if not len(steps):
            continue
        for outcomes, error in zip(steps.tolist(), lead.errors_after(among, steps), strict=True):
            if chance_of_answer(error) >= _CHANCE_OF_AN_ANSWER:
                flagged = rounded_to_ten(round(outcomes * share_flagged))
                waits.append(Wait(flagged=flagged, unflagged=outcomes - flagged))
                break
    return min(waits, key=lambda wait: wait["flagged"] + wait["unflagged"], default=None)


def as_many_again(tally: Tally) -> Wait:
    known = FollowUp(tally).known
    flagged, unflagged = (max(rounded_to_ten(known[each].sum()), 10) for each in (_REVIEW, _UNFLAGGED))
    return Wait(flagged=flagged, unflagged=unflagged)


def _to_fill_both_outcomes(tally: Tally, follow_up: FollowUp, unflagged_to_come: float) -> float:
    """Outcomes for flagged children that will probably bring yes and no up to what training needs."""
    yes, no = (_blurred(each.sum()) for each in (tally.yes, tally.no))
    confirmed = (yes + SMALLEST_GROUP * _USUALLY_CONFIRMED) / (
        max(_blurred(follow_up.known[_REVIEW]), yes) + SMALLEST_GROUP
    )
    needs = [0.0]
    for have, known, share in (
        (yes, tally.yes.sum(), confirmed),
        (no + unflagged_to_come, tally.no.sum() + unflagged_to_come, 1 - confirmed),
    ):
        if known < LEAST_OUTCOMES:
            short = max(LEAST_OUTCOMES - have, 1)
            needs.append((short + sqrt(short * (1 - share)) / 2) / share)
    return max(needs)


def _blurred(outcomes: int) -> float:
    """The middle of its five, or of all the small numbers, so that the wait does not give it away."""
    return outcomes // 5 * 5 + 2 if outcomes >= SMALLEST_GROUP else SMALLEST_GROUP / 2
