"""Varied simulated schools, each with several sorts of active rules and the truth about any rule set."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.simulated_schools import ITEMS_ALIKE, ITEMS_UNLIKE, PREVALENCE, simulate, tally_of
from rules.items import ITEMS, PATTERN_COUNT
from rules.learning.fit import Learner, outcomes_follow_answers
from rules.learning.patterns import Flags, flags
from rules.learning.tally import Tally
from rules.learning.verdicts import LEAST_OUTCOMES
from rules.learning.workload import at_equal_workload
from rules.ruleset import Level, RuleSet
from rules.starter import STARTER
from rules.training import DEFAULT_MIN_SPECIFICITY

SIZES = (600, 1500, 5000)
KINDS = ITEMS_ALIKE * 2 + ITEMS_UNLIKE
FRESH_CHILDREN, NEIGHBOUR_CHILDREN = 100_000, 15_000
_ROOM = 3 * max(SIZES)


@dataclass(frozen=True)
class Truth:
    children: np.ndarray  # by pattern, in a large fresh population
    with_adhd: np.ndarray

    def lead(self, new: Flags, active: Flags) -> float:
        return self.with_adhd @ at_equal_workload(new, active, self.children) / self.with_adhd.sum()


@dataclass(frozen=True)
class School:
    """Its arrays go on past `size`, with the children who have yet to come."""

    size: int
    patterns: np.ndarray
    levels: np.ndarray
    outcomes: np.ndarray
    known: np.ndarray
    actives: dict[str, RuleSet]
    truth: Truth

    def tally(self) -> Tally:
        columns = self.patterns, self.levels, np.where(self.known, self.outcomes, np.array(None))
        rows = Counter(zip(*(column[: self.size].tolist() for column in columns), strict=True))
        return Tally.from_rows((*row, children) for row, children in rows.items())

    def with_more_outcomes(self, flagged: int, unflagged: int) -> "School":
        """For the children here who have none, and then for later ones."""
        known, size = self.known.copy(), self.size
        for among, number in (
            (self.levels == Level.REVIEW, flagged),
            (self.levels != Level.REVIEW, unflagged),
        ):
            assessed = np.flatnonzero(among & ~known)[:number]
            known[assessed], size = True, max(size, assessed.max(initial=0) + 1)
        return replace(self, known=known, size=size)


def learner_of(tally: Tally) -> Learner | None:
    """None where a run would be provisional."""
    if min(tally.yes.sum(), tally.no.sum()) < LEAST_OUTCOMES or not outcomes_follow_answers(tally):
        return None
    return Learner(tally)


def learn(tally: Tally) -> RuleSet:
    """The rules that a default retrain gives, without the cost of its report."""
    learner = learner_of(tally)
    return learner.bare_rules(DEFAULT_MIN_SPECIFICITY) if learner else STARTER


def schools(seed: int) -> Iterator[School]:
    """One of each size, from one population."""
    random, kind = np.random.default_rng([seed, 17]), KINDS[seed % len(KINDS)]
    patterns, outcomes = _varied(*simulate(kind, seed, 3 * FRESH_CHILDREN), random)
    fresh, neighbour = slice(-FRESH_CHILDREN, None), slice(NEIGHBOUR_CHILDREN)
    truth = Truth(*(np.bincount(patterns[fresh], each, PATTERN_COUNT) for each in (None, outcomes[fresh])))
    elsewhere = {
        "a like district": learn(tally_of(patterns[neighbour], outcomes[neighbour])),
        "an unlike school": learn(tally_of(*simulate(random.choice(KINDS), seed + 10**6, 1500))),
    }
    for number, size in enumerate(SIZES):
        start, length = NEIGHBOUR_CHILDREN + number * _ROOM, 3 * size
        own, ended = patterns[start : start + length], outcomes[start : start + length]
        shares = {Level.REVIEW: random.uniform(0.6, 0.95), Level.NO_CONCERN: random.uniform(0.03, 0.1)}
        # Half of the largest schools have got only as many outcomes as a smaller one would have.
        if size == max(SIZES) and random.random() < 0.5:
            shares = {level: 0.3 * share for level, share in shares.items()}
        shares[Level.WATCH] = shares[Level.NO_CONCERN] * random.uniform(1, 2)
        luck, early = random.random(length), np.arange(length) < size * random.uniform(0.4, 0.9)
        luck[size:] = 1
        levels = _levels(STARTER, own)
        known = luck < [shares[level] for level in levels]
        earlier = learn(tally_of(own[early], ended[early], known[early]))
        # In half of the schools, the earlier rules chose which of the later children were followed up.
        if random.random() < 0.5:
            levels = np.where(early, levels, _levels(earlier, own))
            known = luck < [shares[level] for level in levels]
        actives = {"starter": STARTER, **elsewhere}
        if (flags(earlier) != flags(STARTER)).any():
            actives["the same children"] = earlier
        yield School(size, own, levels, ended, known, actives, truth)


def _varied(
    patterns: np.ndarray, outcomes: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """A prevalence of 5 to 10%, and teachers who miss up to 10% of ticks and add up to 4%."""
    prevalence = random.uniform(0.05, 0.1)
    odds = prevalence / (1 - prevalence) / (PREVALENCE / (1 - PREVALENCE))
    kept = random.random(len(patterns)) < np.where(outcomes, odds, 1) / max(odds, 1)
    patterns, missed, added = patterns[kept], random.uniform(0, 0.1), random.uniform(0, 0.04)
    for item in ITEMS:
        slips = random.random(len(patterns)) < np.where(patterns & item.bit, missed, added)
        patterns = patterns ^ (item.bit * slips)
    return patterns, outcomes[kept]


def _levels(rule_set: RuleSet, patterns: np.ndarray) -> np.ndarray:
    return np.array([score.level for score in rule_set.table], dtype=object)[patterns]
