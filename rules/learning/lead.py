"""How many more children one rule set finds than another, by a model of each pattern's risk.

Few outcomes are known where two sets disagree, so weighting those alone is far too noisy to advise on. The
model borrows from all the other outcomes. It judges both sets on the same records, and sees a set as no more
than the patterns that it flags, so having been learnt from these children is of little help to either.
"""

from dataclasses import dataclass

import numpy as np

from rules.learning import risk
from rules.learning.patterns import Flags, Numbers, all_yes
from rules.learning.tally import Tally
from rules.learning.workload import at_equal_workload

# Prior standard deviations of the items' weights and of the domains' shape: one model for each pair.
_SPREADS = ((0.15, 0.3), (0.4, 0.3), (0.4, 1.5), (1.0, 0.5), (2.0, 0.5))
# The active rules may know something that the model does not, so their flag is one more thing to weigh.
_ACTIVE_SPREAD = 0.7
# No number of outcomes removes the error of the model's own form. It is a standard error, in sensitivity.
_MODEL_ERROR = 0.01
# At worst the lead is out by so many standard errors, and by this share of the children exchanged.
_WORST_ERRORS, _WORST_MISJUDGED = 2.5, 0.2


@dataclass(frozen=True, eq=False)
class _Belief:
    weight: float
    chance: Numbers  # by pattern
    precision: Numbers
    lead: float
    gradient: Numbers  # of the lead, by coefficient


class Lead:
    """The new rules' sensitivity less the active rules', at equal workload."""

    def __init__(self, tally: Tally, new: Flags, active: Flags) -> None:
        children, yes, no = (each.astype(float) for each in (tally.children, tally.yes, tally.no))
        combinations = risk.estimate_risk(yes, no).combinations
        self._features = np.column_stack([risk.FEATURES, *map(all_yes, combinations), active])
        self._children, self._swapped = children, at_equal_workload(new, active, children)
        seen, models = np.flatnonzero(yes + no), []
        for spreads in _SPREADS:
            prior = risk.prior_covariance(self._features.shape[1], *spreads)
            prior[-1, -1] = _ACTIVE_SPREAD**2
            outcomes = self._features[seen], yes[seen], (yes + no)[seen]
            models.append(risk.fit_model(*outcomes, np.linalg.inv(prior), np.zeros(len(prior))))
        evidence = np.array([model.log_evidence for model in models])
        weights = np.exp(evidence - np.logaddexp.reduce(evidence))
        self._beliefs = [
            self._belief(weight, model.coefficients, model.precision)
            for weight, model in zip(weights, models, strict=True)
        ]
        self.chance: Numbers = weights @ np.array([each.chance for each in self._beliefs])
        self.value = float(weights @ [each.lead for each in self._beliefs])
        self._between_models = float(weights @ [(each.lead - self.value) ** 2 for each in self._beliefs])
        self._within_models = self._variance([each.precision for each in self._beliefs])
        self._lasting = _MODEL_ERROR**2 + self._variance_of_intake()
        self.error = float(np.sqrt(self._within_models + self._between_models + self._lasting))

    @property
    def at_worst(self) -> float:
        """A cautious bound. Sets that would exchange few children cannot be far apart, whatever the model."""
        exchanged = self._children * self.chance @ np.abs(self._swapped) / (self._children @ self.chance)
        sampling_error = np.sqrt(self.error**2 - _MODEL_ERROR**2 + 1e-12)
        return float(self.value - _WORST_ERRORS * sampling_error - _WORST_MISJUDGED * exchanged)

    def errors_after(self, among: Numbers, outcomes: Numbers) -> Numbers:
        """The standard error after each number of further outcomes, for children drawn from those given."""
        seen = np.flatnonzero(among)
        features, chance = self._features[seen], self.chance[seen]
        from_one = (features.T * (among[seen] / among.sum() * chance * (1 - chance))) @ features
        within = np.array(
            [
                self._variance([each.precision + more * from_one for each in self._beliefs])
                for more in outcomes
            ]
        )
        return np.sqrt(within * (1 + self._between_models / max(self._within_models, 1e-12)) + self._lasting)

    def _belief(self, weight: float, coefficients: Numbers, precision: Numbers) -> _Belief:
        features, children = self._features, self._children
        doubt = (features @ np.linalg.inv(precision) * features).sum(axis=1)
        caution = 1 / np.sqrt(1 + np.pi * doubt / 8)
        chance = risk.chance_of(features @ coefficients * caution)
        found = children * chance / (children @ chance)
        lead = float(found @ self._swapped)
        gradient = (found * (self._swapped - lead) * (1 - chance) * caution) @ features
        return _Belief(weight, chance, precision, lead, gradient)

    def _variance(self, precisions: list[Numbers]) -> float:
        return sum(
            float(each.weight * each.gradient @ np.linalg.solve(precision, each.gradient))
            for each, precision in zip(self._beliefs, precisions, strict=True)
        )

    def _variance_of_intake(self) -> float:
        """Next year's children will bring other patterns."""
        moved = self._children * np.abs(self._swapped)
        at_the_line = moved @ self.chance / max(moved.sum(), 1e-9)
        influence = self._swapped * (self.chance - at_the_line) - self.value * self.chance
        return float(self._children @ influence**2 / (self._children @ self.chance) ** 2)
