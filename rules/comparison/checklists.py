"""A tally as records to compare methods on, in the very folds that training is tested on."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from clustering.methods.evaluation import Fold
from clustering.methods.records import Records
from rules.items import ITEMS
from rules.learning.evaluation import FOLDS
from rules.learning.followup import FollowUp
from rules.learning.patterns import ANSWERS
from rules.learning.tally import LEVELS, UNKNOWN, Tally


@dataclass(frozen=True)
class Checklists(Records):
    """A row for each pattern that occurs. The classes are the outcomes no and yes."""

    # Rules are learnt from this, since they need the levels to weigh the outcomes.
    source: Tally

    @classmethod
    def of(cls, tally: Tally) -> Self:
        present = tally.children > 0
        counts = tally.counts.sum(axis=1).T[present]
        return cls(ANSWERS[present].astype(float), np.zeros(len(ITEMS), dtype=bool), counts, tally)


def patterns_of(answers: np.ndarray) -> np.ndarray:
    return answers.astype(int) @ [item.bit for item in ITEMS]


def training_folds(tally: Tally, *, weighted: bool) -> list[Fold]:
    """Children with no outcome are dealt out too, so every fold has the whole tally's share followed up."""
    weights = FollowUp(tally).weights if weighted else np.ones(len(LEVELS))

    def outcomes(part: Tally) -> np.ndarray:
        return (weights @ part.counts[:UNKNOWN]).T[part.children > 0]

    return [
        Fold(Checklists.of(others), outcomes(others), Checklists.of(fold).values, outcomes(fold))
        for others, fold in tally.folds(FOLDS)
        if fold.children.any()
    ]
