"""Each pattern's chance of a "yes" outcome. It guides the choice of rules and never scores a child.

The model is logistic. It starts from "every yes counts the same" and departs from that only as far as the
outcomes warrant: models with more and less freedom are averaged, each weighted by its marginal likelihood.
Items are told apart only if that does better on held-out children.

Outcomes are not weighted here. Who is followed up depends on the answers, so the chance of an outcome *given*
the answers is the same among those followed up as among everyone.
"""

from dataclasses import dataclass, replace
from itertools import product
from math import comb, log

import numpy as np

from rules.items import ALL_ITEMS, HYPERACTIVITY_ITEMS, INATTENTION_ITEMS, ITEMS
from rules.learning.patterns import ANSWERS, PATTERNS, Numbers, all_yes, yes_count

# Prior standard deviations, in log odds.
_BASE_SPREAD, _SLOPE_SPREAD, _TELLING_SPREAD, _COMBINATION_SPREAD = 10.0, 2.0, 1.5, 4.0
_ITEM_SPREADS = (0.05, 0.25, 0.6, 1.5)
_SHAPE_SPREADS = (0.05, 0.5, 3.0)

_COMBINATIONS = PATTERNS[np.isin(yes_count(ALL_ITEMS), (2, 3, 4))]
_MOST_COMBINATIONS = 4
# The squared z-score that chance alone would give to the best of all the combinations of each one's size.
_CHANCE_EVIDENCE = 2 * np.log([comb(len(ITEMS), int(items).bit_count()) for items in _COMBINATIONS])
_NEWTON_STEPS = 50


def _features() -> Numbers:
    """A constant, the count, each item, and the shape of the risk over the two domains' counts."""
    inattention = yes_count(INATTENTION_ITEMS) / INATTENTION_ITEMS.bit_count()
    hyperactivity = yes_count(HYPERACTIVITY_ITEMS) / HYPERACTIVITY_ITEMS.bit_count()
    total = yes_count(ALL_ITEMS).astype(float)
    shape = [
        3 * (inattention - hyperactivity),
        3 * np.abs(inattention - hyperactivity),
        3 * inattention**2,
        3 * hyperactivity**2,
        3 * inattention * hyperactivity,
    ]
    return np.column_stack([np.ones_like(total), total - 4, ANSWERS - total[:, None] / len(ITEMS), *shape])


FEATURES = _features()
_ITEM_COLUMNS = 2 + np.arange(len(ITEMS))
_SHAPES = FEATURES.shape[1] - 2 - len(ITEMS)


@dataclass(frozen=True, eq=False)
class Risk:
    chance: Numbers  # by pattern
    weights: Numbers  # by item: what a yes adds to the log odds, on average
    combinations: tuple[int, ...]  # sets of items that say more together than apart
    items_differ: bool  # whether the records show that it matters which items of a domain are yes


@dataclass(frozen=True, eq=False)
class Model:
    coefficients: Numbers
    penalty: Numbers
    precision: Numbers
    log_evidence: float


def estimate_risk(yes: Numbers, no: Numbers) -> Risk:
    seen = np.flatnonzero(yes + no)
    yes, total = yes[seen], (yes + no)[seen]
    features = FEATURES
    models = _fit_all(features[seen], yes, total, np.zeros(features.shape[1]))
    best = max(models, key=lambda model: model.log_evidence)
    combinations: list[int] = []
    while len(combinations) < _MOST_COMBINATIONS and (
        combination := _missing_combination(seen, features[seen], yes, total, best)
    ):
        combinations.append(combination)
        features = np.column_stack([features, all_yes(combination)])
        penalty = np.pad(best.penalty, (0, 1))
        penalty[-1, -1] = _COMBINATION_SPREAD**-2
        best = fit_model(features[seen], yes, total, penalty, np.append(best.coefficients, 0))
    if combinations:
        models = _fit_all(features[seen], yes, total, best.coefficients)
    items_differ = bool(combinations) or _items_differ(features[seen], yes, total, models)
    if not items_differ:
        models = models[: len(_SHAPE_SPREADS)]
    best = max(models, key=lambda model: model.log_evidence)
    belief = np.exp([model.log_evidence - best.log_evidence for model in models])
    log_odds = features @ np.average([model.coefficients for model in models], axis=0, weights=belief)
    weights = log_odds @ np.where(ANSWERS, 2, -2) / len(log_odds)
    # MacKay's correction: where the model is unsure, the chance is nearer to even.
    doubt = (features @ np.linalg.inv(best.precision) * features).sum(axis=1)
    return Risk(
        chance_of(log_odds / np.sqrt(1 + np.pi * doubt / 8)), weights, tuple(combinations), items_differ
    )


def _items_differ(features: Numbers, yes: Numbers, total: Numbers, models: list[Model]) -> bool:
    """Whether giving each item its own weight foretells the outcomes of held-out children any better.

    Models whose items were picked by looking at the outcomes have seen every child, and so take no part.
    """
    unpicked = models[: len(_ITEM_SPREADS) * len(_SHAPE_SPREADS)]
    scores = [_held_out(features, yes, total, model) for model in unpicked]
    alike, *unlike = np.reshape(scores, (len(_ITEM_SPREADS), -1)).max(axis=1)
    return bool(max(unlike) > alike)


def _held_out(features: Numbers, yes: Numbers, total: Numbers, model: Model) -> float:
    """The log likelihood of each child's outcome when that child is left out, by one Newton step."""
    log_odds = features @ model.coefficients
    chance = chance_of(log_odds)
    doubt = (features @ np.linalg.inv(model.precision) * features).sum(axis=1)
    pull = doubt / np.maximum(1 - doubt * chance * (1 - chance), 1e-3)
    without_a_yes, without_a_no = log_odds - pull * (1 - chance), log_odds + pull * chance
    return -float(yes @ np.logaddexp(0, -without_a_yes) + (total - yes) @ np.logaddexp(0, without_a_no))


def _fit_all(features: Numbers, yes: Numbers, total: Numbers, start: Numbers) -> list[Model]:
    """Models in which items are alike, then differ more and more, then those in which some stand out."""
    columns = np.arange(features.shape[1])
    models = {}
    for spreads in product(_ITEM_SPREADS, _SHAPE_SPREADS):
        models[spreads] = fit_model(
            features, yes, total, np.linalg.inv(prior_covariance(len(columns), *spreads)), start
        )
        start = models[spreads].coefficients
    ranking = models[_ITEM_SPREADS[1], _SHAPE_SPREADS[0]].coefficients
    heaviest_first = _ITEM_COLUMNS[np.argsort(-ranking[_ITEM_COLUMNS].round(6), kind="stable")]
    two_kinds: list[Model] = []
    for size in range(2, len(ITEMS) - 1):
        lift = _TELLING_SPREAD * np.isin(columns, heaviest_first[:size])
        prior = prior_covariance(len(columns), _ITEM_SPREADS[0], _SHAPE_SPREADS[0]) + np.outer(lift, lift)
        model = fit_model(
            features, yes, total, np.linalg.inv(prior), two_kinds[-1].coefficients if two_kinds else ranking
        )
        # The items were picked by looking at the outcomes, so the model pays for all that could have been.
        two_kinds.append(replace(model, log_evidence=model.log_evidence - log(comb(len(ITEMS), size))))
    return [*models.values(), *two_kinds]


def prior_covariance(columns: int, item_spread: float, shape_spread: float) -> Numbers:
    """The coefficients' covariance before any outcome is seen."""
    spreads = [_BASE_SPREAD, _SLOPE_SPREAD, *[item_spread] * len(ITEMS), *[shape_spread] * _SHAPES]
    return np.diag(np.square(spreads + [_COMBINATION_SPREAD] * (columns - len(spreads))))


def fit_model(
    features: Numbers, yes: Numbers, total: Numbers, penalty: Numbers, coefficients: Numbers
) -> Model:
    """Newton's method, with Laplace's approximation to the marginal likelihood."""

    def log_posterior(at: Numbers) -> float:
        log_odds = features @ at
        return float(yes @ log_odds - total @ np.logaddexp(0, log_odds) - at @ penalty @ at / 2)

    height = log_posterior(coefficients)
    for _ in range(_NEWTON_STEPS):
        chance = chance_of(features @ coefficients)
        gradient = (yes - total * chance) @ features - penalty @ coefficients
        precision = (features.T * (total * chance * (1 - chance))) @ features + penalty
        step = np.linalg.solve(precision, gradient)
        if step @ gradient < 1e-2:
            break
        while (reached := log_posterior(coefficients + step)) < height:
            step /= 2
        coefficients, height = coefficients + step, reached
    log_evidence = (
        height + (np.linalg.slogdet(penalty).logabsdet - np.linalg.slogdet(precision).logabsdet) / 2
    )
    return Model(coefficients, penalty, precision, log_evidence)


def _missing_combination(
    seen: np.ndarray, features: Numbers, yes: Numbers, total: Numbers, model: Model
) -> int:
    """The two to four items whose children most exceed the model's risk (a score test), or 0 if none do."""
    chance = chance_of(features @ model.coefficients)
    variance = total * chance * (1 - chance)
    sums = np.zeros((len(PATTERNS), 2 + features.shape[1]))
    sums[seen] = np.column_stack([yes - total * chance, variance, variance[:, None] * features])
    for item in ITEMS:  # each pattern gathers the sums of all the patterns that contain it
        halves = sums.reshape(-1, 2, item.bit, sums.shape[1])
        halves[:, 0] += halves[:, 1]
    excess, spread, overlap = sums[_COMBINATIONS, 0], sums[_COMBINATIONS, 1], sums[_COMBINATIONS, 2:]
    explained = (overlap @ np.linalg.inv(model.precision) * overlap).sum(axis=1)
    # The added half stops one surprising child from making a combination.
    evidence = np.maximum(excess, 0) ** 2 / (spread - explained + 0.5) - _CHANCE_EVIDENCE
    return int(_COMBINATIONS[evidence.argmax()]) if evidence.max() > 0 else 0


def chance_of(log_odds: Numbers) -> Numbers:
    return (1 + np.tanh(log_odds / 2)) / 2
