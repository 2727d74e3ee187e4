"""Two rule sets brought to the same number of cases, so that neither wins by flagging more, or fewer."""

import numpy as np

from rules.items import ALL_ITEMS, ITEMS
from rules.learning.patterns import PATTERNS, Flags, Numbers, yes_count


def at_equal_workload(new: Flags, active: Flags, children: Numbers) -> Numbers:
    """By pattern, the share of its children that `new` flags less the share that `active` does.

    The two meet halfway: the set that flags more lets go of its narrowest flags, and the other takes in its
    nearest misses. Swapping the sets only changes the sign.
    """
    cases = float(children @ new + children @ active) / 2
    return np.subtract(_flagging(new, children, cases), _flagging(active, children, cases))


def _flagging(flagged: Flags, children: Numbers, cases: float) -> Numbers:
    """Children go by how many answers they are from the line, then by their yes answers. Ties share."""
    depth = _answers_from(~flagged) - _answers_from(flagged)
    rank = (len(ITEMS) - depth) * (len(ITEMS) + 1) + yes_count(ALL_ITEMS)[::-1]
    tied = np.bincount(rank, children)
    ahead = np.cumsum(tied) - tied
    return np.clip((cases - ahead) / np.maximum(tied, 1e-9), 0, 1)[rank]


def _answers_from(patterns: Flags) -> np.ndarray:
    """For each pattern, the fewest answers to change to reach one of these."""
    distance = np.where(patterns, 0, len(ITEMS))
    for item in ITEMS:
        distance = np.minimum(distance, distance[PATTERNS ^ item.bit] + 1)
    return distance
