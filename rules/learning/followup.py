"""Outcomes are mostly known for flagged children, so each stands for the others who were given its level."""

import numpy as np

from rules.learning.patterns import Flags, Numbers
from rules.learning.tally import LEVELS, UNKNOWN, YES, Tally
from rules.ruleset import SMALLEST_GROUP, Level

# Few children are watched, so a random sample of the unflagged holds few of them.
LEAST_KNOWN = np.array([3 if level is Level.WATCH else SMALLEST_GROUP for level in LEVELS])
_UNFLAGGED = np.array([level is not Level.REVIEW for level in LEVELS])


class FollowUp:
    """Arrays here have one entry a level."""

    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self.children = tally.counts.sum(axis=(0, 2))
        self.known = tally.counts[:UNKNOWN].sum(axis=(0, 2))
        self.weights: Numbers = self.children / np.maximum(self.known, 1)
        # Levels whose few outcomes cannot speak for their children.
        self.blind: Flags = (self.children >= SMALLEST_GROUP) & (
            self.known < np.minimum(LEAST_KNOWN, self.children / 2)
        )
        self.is_representative = bool(not self.blind.any() and self.known[_UNFLAGGED].sum() >= SMALLEST_GROUP)

    def share_yes(self, patterns: Flags) -> float | None:
        """Among children with these patterns, the weighted share whose outcome is yes, if enough is known."""
        counts = self._tally.counts[:, :, patterns].sum(axis=2)
        if counts[:UNKNOWN].sum() < SMALLEST_GROUP or counts[:, self.blind].any():
            return None
        weighted = counts[:UNKNOWN] @ self.weights
        return round(float(weighted[YES] / weighted.sum()), 2)
