"""Simulated schools with a prevalence near 7%. They test the method and validate nothing."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from rules.items import ITEMS, Domain
from rules.learning.tally import Tally
from rules.ruleset import Level
from rules.starter import STARTER

PREVALENCE = 0.07
FOLLOWED_UP = {Level.REVIEW: 0.9, Level.WATCH: 0.15, Level.NO_CONCERN: 0.08}
_BITS = np.array([item.bit for item in ITEMS])
_INATTENTION = np.array([item.domain is Domain.INATTENTION for item in ITEMS])

Children = tuple[np.ndarray, np.ndarray]  # a row of answers and an outcome for each child
School = Callable[[np.random.Generator, int], Children]


def simulate(school: School, seed: int, size: int) -> Children:
    """Each child's pattern and outcome. The seed also settles which items matter in this school."""
    answers, outcomes = school(np.random.default_rng(seed), size)
    return answers @ _BITS, outcomes


def items_alike(random: np.random.Generator, size: int) -> Children:
    """One trait lies equally behind every item."""
    trait = random.normal(size=size)
    return _ticked(random, 1.5 * trait[:, None] - 2.2), _highest(trait + random.normal(0, 0.6, size))


def teacher_items(random: np.random.Generator, size: int) -> Children:
    """Five items follow the child. The other eight follow how strict the teacher is."""
    telling = random.permutation(len(ITEMS)) < 5
    trait, strictness = random.normal(size=(2, size))
    log_odds = np.where(telling, 1.7 * trait[:, None] - 2.2, 1.6 * strictness[:, None] - 1.5)
    return _ticked(random, log_odds), _highest(trait + random.normal(0, 0.6, size))


def common_items(random: np.random.Generator, size: int) -> Children:
    """Four items separate two kinds of child. The rest are common in both, and rise together."""
    telling = random.permutation(len(ITEMS)) < 4
    outcomes = random.random(size) < PREVALENCE
    halo = random.normal(size=(size, 1))
    log_odds = np.where(telling, 2.6 * outcomes[:, None] - 2.2 + 0.3 * halo, halo - 1.0)
    return _ticked(random, log_odds), outcomes


def graded_items(random: np.random.Generator, size: int) -> Children:
    """Items run from useless to telling, and from rare to common."""
    loading, rarity = random.permutation(np.linspace(0, 2, len(ITEMS))), random.uniform(1, 3, len(ITEMS))
    trait, strictness = random.normal(size=(2, size, 1))
    log_odds = loading * trait + (2 - loading) * 0.6 * strictness - rarity
    return _ticked(random, log_odds), _highest(trait[:, 0] + random.normal(0, 0.6, size))


def weighted_items(random: np.random.Generator, size: int) -> Children:
    """Items are independent, and each adds its own weight to the risk: logistic regression's home ground."""
    weights = random.exponential(1, len(ITEMS))
    answers = random.random((size, len(ITEMS))) < random.uniform(0.1, 0.35, len(ITEMS))
    return answers, _highest(answers @ weights + random.logistic(0, 0.7, size))


def two_kinds(random: np.random.Generator, size: int) -> Children:
    """Two kinds of child, who differ on each item by its own amount."""
    usual, shift = random.normal(-2, 0.5, len(ITEMS)), random.uniform(0, 2.2, len(ITEMS))
    outcomes = random.random(size) < PREVALENCE
    return _ticked(random, usual + shift * outcomes[:, None]), outcomes


def two_traits(random: np.random.Generator, size: int) -> Children:
    """Each domain has its own trait, and either is enough."""
    traits = random.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], size)
    log_odds = 2 * np.where(_INATTENTION, traits[:, :1], traits[:, 1:]) - 2.5
    return _ticked(random, log_odds), _highest(traits.max(axis=1) + random.normal(0, 0.4, size))


def combinations(random: np.random.Generator, size: int) -> Children:
    """The risk is high when one pair of items, or one trio, is all yes."""
    order = random.permutation(len(ITEMS))
    answers = _ticked(random, 0.6 * random.normal(size=(size, 1)) - 1.5)
    at_risk = answers[:, order[:2]].all(axis=1) | answers[:, order[2:5]].all(axis=1)
    return answers, random.random(size) < np.where(at_risk, 0.85, 0.015)


ITEMS_ALIKE = (items_alike, two_traits)
ITEMS_UNLIKE = (two_kinds, weighted_items, graded_items, teacher_items, common_items, combinations)


def tally_of(patterns: np.ndarray, outcomes: np.ndarray, known: np.ndarray | bool = True) -> Tally:
    """As if the starter rules had given each child's level, and only the `known` outcomes were recorded."""
    rows = Counter(zip(patterns.tolist(), np.where(known, outcomes, np.array(None)).tolist(), strict=True))
    return Tally.from_rows(
        (pattern, STARTER.score(pattern).level, outcome, children)
        for (pattern, outcome), children in rows.items()
    )


def followed_up(patterns: np.ndarray, outcomes: np.ndarray, seed: int) -> Tally:
    """With outcomes mostly for the children whom the starter rules flag."""
    chance = [FOLLOWED_UP[STARTER.score(pattern).level] for pattern in patterns.tolist()]
    return tally_of(patterns, outcomes, np.random.default_rng([seed, 1]).random(len(patterns)) < chance)


def _ticked(random: np.random.Generator, log_odds: np.ndarray) -> np.ndarray:
    return random.logistic(size=(len(log_odds), len(ITEMS))) < log_odds


def _highest(need: np.ndarray) -> np.ndarray:
    return need > np.quantile(need, 1 - PREVALENCE)
