"""Whether one set of flags is clearly better or worse than another, on the same children."""

from collections.abc import Iterable

import numpy as np

from rules.learning.followup import FollowUp
from rules.learning.measures import Estimate, estimate, populations
from rules.learning.patterns import Flags
from rules.learning.search import FLOOR_FLAGS
from rules.learning.tally import NO, YES, Tally

# A smaller loss of sensitivity plus specificity is not worth refusing, however sure we are of it.
_MARGIN = 0.02
# Children are grouped by who flags them: the new rules (bit 0), the active rules (bit 1), the floors (bit 2).
_GROUPS = np.arange(8)


def advantage(
    parts: Iterable[tuple[Tally, Flags]], active: Flags, follow_up: FollowUp, min_specificity: float
) -> Estimate:
    """How much more sensitivity plus specificity the new flags have than the active ones.

    Active rules that flag more than the operating point allows get no credit for it: they are judged as if
    they kept, at random, only as many of their flags above the floors as it does allow. If no rules
    can reach the operating point, it excuses nothing.
    """
    table = np.sum(
        [part.counts @ ((new + 2 * active + 4 * FLOOR_FLAGS)[:, None] == _GROUPS) for part, new in parts],
        axis=0,
    )
    children = populations(table, follow_up)
    shares = children / children.sum(axis=1, keepdims=True)
    by_new, by_active, by_floors = (shares[:, (_GROUPS & bit) > 0].sum(axis=1) for bit in (1, 2, 4))
    allowed = np.maximum(1 - min_specificity, by_new[NO]) - by_floors[NO]
    kept = np.clip((allowed + 1e-9) / (by_active[NO] - by_floors[NO] + 1e-9), 0, 1)
    if by_floors[NO, 0] > 1 - min_specificity:
        kept = np.ones_like(kept)
    lead = by_new - (by_floors + kept * (by_active - by_floors))
    return estimate(lead[YES] - lead[NO])


def is_clear_loss(lead: Estimate) -> bool:
    return lead["high"] < 0 and lead["value"] < -_MARGIN
