"""The whole procedure, from a tally to rules. Evaluation repeats exactly this on each fold."""

from dataclasses import replace

import numpy as np

from rules.items import ALL_ITEMS, PATTERN_COUNT
from rules.learning.followup import FollowUp
from rules.learning.patterns import ANSWERS, Numbers, blurred, fires, yes_count
from rules.learning.risk import Risk, estimate_risk
from rules.learning.search import RuleSearch, Target
from rules.learning.tally import LEVELS, Tally
from rules.learning.tree import ChecklistTree
from rules.ruleset import SMALLEST_GROUP, Evidence, Level, Rule, RuleSet, rounded_unless_small_group
from rules.safety import FLOORS
from rules.starter import STARTER

# Later children will bring new patterns, so a small tally is blended with a blur of itself.
_SLIP = 0.1
_CHILDREN_FOR_EQUAL_BLEND = 1000
# Until children of no concern have outcomes, they are taken to be like this many children at this risk.
_ASSUMED_CHILDREN, _ASSUMED_RISK = 20, 0.02


class Learner:
    """Grows the tree and estimates the risk once, and then gives rules for any operating point.

    A provisional learner ignores the outcomes, and gives the starter rules.
    """

    def __init__(self, tally: Tally, *, provisional: bool = False) -> None:
        self.tree = ChecklistTree.grow(tally.children)
        self._tally = tally
        self._search = None
        if not provisional:
            risk = _risk(tally)
            self.target = _target(tally, risk)
            self._search = RuleSearch(self.tree.paths_by_yes_answers, risk, self.target)

    def bare_rules(self, min_specificity: float) -> RuleSet:
        """Enough to flag with: learned rules have no ids or evidence yet."""
        return RuleSet((*self._search.best_rules(min_specificity), *FLOORS)) if self._search else STARTER

    def rule_set(self, min_specificity: float) -> RuleSet:
        if not self._search:
            return STARTER
        children, paths = self._tally.children, self.tree.paths_by_yes_answers
        learned = sorted(
            self._search.best_rules(min_specificity), key=lambda rule: -children[fires(rule)].sum()
        )
        named = [
            replace(rule, id=f"rule-{number}", evidence=evidence(self._tally, rule, paths[rule.required]))
            for number, rule in enumerate(learned, 1)
        ]
        return RuleSet((*named, *FLOORS))


def evidence(tally: Tally, rule: Rule, path: tuple[tuple[str, bool], ...] = ()) -> Evidence:
    flagged = fires(rule)
    yes, no = tally.yes[flagged].sum(), tally.no[flagged].sum()
    # A share and its total would give away a small number of either outcome.
    right = FollowUp(tally).share_yes(flagged) if min(yes, no) >= SMALLEST_GROUP else None
    return Evidence(
        path,
        rounded_unless_small_group(tally.children[flagged].sum()),
        rounded_unless_small_group(yes + no),
        right,
    )


def outcomes_follow_answers(tally: Tally) -> bool:
    """Whether a yes outcome goes with more yes answers, or with some one item, beyond chance."""
    known = tally.yes + tally.no
    share = tally.yes.sum() / known.sum()
    answers = np.column_stack([yes_count(ALL_ITEMS), ANSWERS]).astype(float)
    answers -= known @ answers / known.sum()
    spread = np.sqrt(share * (1 - share) * (known @ answers**2))
    count_z, *item_z = tally.yes @ answers / np.maximum(spread, 1e-3)
    return bool(count_z > 2 or max(item_z) > 3)


def _risk(tally: Tally) -> Risk:
    assumed = _assumed_children(tally)
    return estimate_risk(tally.yes + assumed * _ASSUMED_RISK, tally.no + assumed * (1 - _ASSUMED_RISK))


def _target(tally: Tally, risk: Risk) -> Target:
    children = tally.children.astype(float)
    trust = children.sum() / (children.sum() + _CHILDREN_FOR_EQUAL_BLEND)
    expected = trust * children + (1 - trust) * blurred(children, _SLIP)
    no_on_record = tally.no + (children - tally.yes - tally.no) * (1 - risk.chance)
    return Target(
        yes=expected * risk.chance / (children @ risk.chance),
        no=expected * (1 - risk.chance) / (children @ (1 - risk.chance)),
        no_on_record=no_on_record / no_on_record.sum(),
        no_children=no_on_record.sum(),
    )


def _assumed_children(tally: Tally) -> Numbers:
    """Without these, a risk learnt from flagged children alone could stay high down to no yes at all."""
    level = LEVELS.index(Level.NO_CONCERN)
    children = tally.counts[:, level].sum(axis=0)
    if not FollowUp(tally).blind[level]:
        return np.zeros(PATTERN_COUNT)
    return _ASSUMED_CHILDREN * children / max(children.sum(), SMALLEST_GROUP)
