"""What allowing for the rater gains, and whom the queue puts first: `python -m benchmarks.raters [SEED]`.

The schools are simulated. The method's constants were set on seed 1, and the figures come from the default.
"""

import sys
from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from rules.items import ITEMS, Domain
from rules.ordering import need
from rules.raters import Places
from rules.ruleset import Level
from rules.starter import STARTER

SCHOOLS = 300
SPECIFICITY = 0.9
_BITS = np.array([item.bit for item in ITEMS])
_DOMAIN = np.array([item.domain is Domain.INATTENTION for item in ITEMS], dtype=int)
_FLAGS = np.array([score.level is Level.REVIEW for score in STARTER.table])
# The share of the count's variance that raters explain, and of the trait's that lies between classes.
SETTINGS = {
    "Raters explain 15 to 25%": ((0.15, 0.25), 0.0),
    "Raters explain 15%": ((0.15, 0.15), 0.0),
    "Raters explain 25%": ((0.25, 0.25), 0.0),
    "Raters are alike": ((0.0, 0.0), 0.0),
    "15 to 25%, and classes differ a little (5%)": ((0.15, 0.25), 0.05),
    "15 to 25%, and classes differ as much (20%)": ((0.15, 0.25), 0.2),
    "Raters are alike, and classes differ a little (5%)": ((0.0, 0.0), 0.05),
    "Raters are alike, and classes differ much (20%)": ((0.0, 0.0), 0.2),
}
# How far a teacher's answer about impact follows the child's true need, beyond what their ticks show.
IMPACT_KNOWS = {"nothing more": 0.0, "some": 0.4, "much": 0.8}
# The shares of all children at or below "not at all", "a little" and "quite a lot".
_IMPACT_STEPS = (0.55, 0.85, 0.95)


@dataclass(frozen=True)
class School:
    patterns: np.ndarray
    ticks: np.ndarray
    places: np.ndarray
    cases: np.ndarray
    impacts: dict[str, np.ndarray]


def simulate(random: np.random.Generator, rater_share: float, class_share: float) -> School:
    class_size = random.integers(15, 41)
    size = np.exp(random.uniform(np.log(150), np.log(2000)))
    sizes = np.maximum(5, random.poisson(class_size, round(size / class_size)))
    raters = np.repeat(np.arange(len(sizes)), sizes)
    strength = random.uniform(1.1, 2.0) * random.uniform(
        1 - (unlike := random.uniform(0, 0.7)), 1 + unlike, 13
    )
    rarity = random.uniform(1.6, 2.8) + random.normal(0, 0.5, 13)
    together = random.uniform(0.55, 0.95)

    def traits_around(shared: np.ndarray) -> np.ndarray:
        return together**0.5 * shared[:, None] + (1 - together) ** 0.5 * random.normal(size=(len(shared), 2))

    typical = strength * traits_around(random.normal(size=300))[:, _DOMAIN] - rarity
    spread = brentq(lambda each: _share_of_count(typical, each) - rater_share, 0, 5) if rater_share else 0.0
    of_class = random.normal(size=len(sizes))[raters]
    traits = traits_around(
        class_share**0.5 * of_class + (1 - class_share) ** 0.5 * random.normal(size=len(raters))
    )
    # A rater also has pet items, which the method knows nothing of.
    habits = spread * (random.normal(size=(len(sizes), 1)) + random.normal(0, 0.3, (len(sizes), 13)))[raters]
    answers = random.logistic(size=habits.shape) < strength * traits[:, _DOMAIN] - rarity + habits
    unseen = random.normal(0, random.uniform(0.4, 0.8), len(raters))
    true_need = traits.max(axis=1) + unseen
    cases = true_need > np.quantile(true_need, 1 - random.uniform(0.04, 0.10))

    ticks = answers.sum(axis=1)
    ratings = list(zip(raters.tolist(), ticks.tolist(), strict=True))
    places = Places(Counter(ratings))
    # Impact has the rater's habit in it, since it starts from their ticks.
    seen = (ticks - ticks.mean()) / ticks.std() + random.normal(0, 0.7, len(raters))
    felt = {name: seen + knows * true_need for name, knows in IMPACT_KNOWS.items()}
    impacts = {name: np.searchsorted(np.quantile(each, _IMPACT_STEPS), each) for name, each in felt.items()}
    return School(
        answers @ _BITS, ticks, np.array([places.percentile(*each) for each in ratings]), cases, impacts
    )


def _share_of_count(log_odds: np.ndarray, spread: float) -> float:
    habits, weights = np.polynomial.hermite_e.hermegauss(9)
    chances, weights = expit(log_odds + spread * habits[:, None, None]), weights / weights.sum()
    counts = chances.sum(axis=2)
    within = weights @ (counts.var(axis=1) + (chances * (1 - chances)).sum(axis=2).mean(axis=1))
    between = weights @ (counts.mean(axis=1) - weights @ counts.mean(axis=1)) ** 2
    return between / (between + within)


def cases_found(scores: np.ndarray, cases: np.ndarray, costs: np.ndarray, budget: float) -> float:
    """The share of cases reached from the top, for that share of the costs. Ties are split at random."""
    _, steps = np.unique(-scores, return_inverse=True)
    spent, found = (np.r_[0, np.bincount(steps, each).cumsum()] for each in (costs, cases))
    return float(np.interp(budget * spent[-1], spent, found) / found[-1])


def sensitivities(school: School) -> list[float]:
    cases = school.cases
    return [cases_found(each, cases, ~cases, 1 - SPECIFICITY) for each in (school.ticks, school.places)]


def first_third(school: School) -> dict[str, float]:
    """Of the true cases that the starter rules flag. Arrival says nothing about need, so all tie in it."""
    orders = {
        "Order of arrival": np.zeros(len(school.ticks)),
        "The count": school.ticks,
        "The queue, with no impact given": need(None, school.places, school.ticks),
    }
    for name, impact in school.impacts.items():
        orders[f"The queue, where impact knows {name}"] = need(impact, school.places, school.ticks)
    flagged = _FLAGS[school.patterns]
    orders["The best possible"] = school.cases * 1.0
    everyone = np.ones(flagged.sum())
    return {
        name: cases_found(each[flagged], school.cases[flagged], everyone, 1 / 3)
        for name, each in orders.items()
    }


def main(seed: int = 2027) -> None:
    missed = []
    for number, (title, (shares, class_share)) in enumerate(SETTINGS.items()):
        random = np.random.default_rng([seed, number])
        schools = [simulate(random, random.uniform(*shares), class_share) for _ in range(SCHOOLS)]
        count, placed = np.array([sensitivities(each) for each in schools]).T
        gains = placed - count
        print(
            f"{title}: sensitivity {count.mean():.3f} by the count, {placed.mean():.3f} by place; gain "
            f"{gains.mean():+.3f} ± {1.96 * gains.std() / SCHOOLS**0.5:.3f}, "
            f"below zero in {(gains < 0).mean():.0%} of schools"
        )
        if not class_share and gains.mean() < (0.05 if shares[0] else -0.015):
            missed.append(title)
        thirds = [first_third(each) for each in schools if each.cases[_FLAGS[each.patterns]].any()]
        for name in thirds[0]:
            print(f"    first third: {np.mean([each[name] for each in thirds]):.3f}  {name}")
    if missed:
        sys.exit(f"The target is missed for: {'; '.join(missed)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
