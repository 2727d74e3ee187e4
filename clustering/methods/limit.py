"""Methods that flag a rare second class, held to one limit on false flags so that they can be compared."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class AtLimit:
    # The shares of the second class and of the first that are flagged when held out.
    found: float
    false_flags: float


def chances_of_a_flag(votes: np.ndarray, limit: float) -> np.ndarray:
    """For each cluster, given its training rows as [cluster, class].

    Clusters with more than their share of the second class are flagged, richest first, until the limit is
    used up. The one that would break it is flagged in part, at random.
    """
    no, yes = (votes / votes.sum(axis=0).clip(min=1e-12)).T
    order = np.lexsort((-yes, -yes / (yes + no).clip(min=1e-12)))
    left = limit - (np.cumsum(no[order]) - no[order])
    chances = np.empty(len(votes))
    chances[order] = np.where(no[order] > 0, (left / no[order].clip(min=1e-12)).clip(0, 1), 1)
    return chances * (yes > no)


def held_to_limit(chances: np.ndarray, classes: np.ndarray, limit: float) -> AtLimit:
    """Flags that still break the limit on the tested rows are dropped at random until they keep it."""
    false_flags, found = chances @ classes / classes.sum(axis=0)
    kept = limit / false_flags if false_flags > limit else 1
    return AtLimit(float(kept * found), float(kept * false_flags))
