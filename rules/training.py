"""Train a rule set on a tally, and report honestly on it. docs/method.md explains each step."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypedDict

from threadpoolctl import threadpool_limits

from rules.learning import verdicts
from rules.learning.comparison import advantage, is_clear_loss
from rules.learning.description import describe_dependencies, describe_rules, describe_tree
from rules.learning.evaluation import FOLDS, CrossValidation, best_count
from rules.learning.fit import Learner, outcomes_follow_answers
from rules.learning.followup import FollowUp
from rules.learning.measures import Estimate, Measures, cross_tabulate, measure
from rules.learning.patterns import Flags, flags
from rules.learning.search import FLOOR_FLAGS
from rules.learning.tally import Tally
from rules.ruleset import SMALLEST_GROUP, RuleSet, rounded_unless_small_group, unless_small_group
from rules.starter import STARTER

__all__ = ["DEFAULT_MIN_SPECIFICITY", "Report", "Tally", "Training", "clearly_worse", "train"]

DEFAULT_MIN_SPECIFICITY = 0.90
_OPERATING_POINTS = (0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.98)

Progress = Callable[[float, str], None]


class OperatingPoint(Measures):
    min_specificity: float
    chosen: bool
    reachable: bool


class Evaluation(TypedDict):
    folds: int
    new: Measures
    active: Measures
    starter: Measures
    count: Measures | None
    count_cut: int | None  # the k of "k or more of 13" that does best on all the records
    advantage: Estimate | None  # sensitivity plus specificity, new less active


class Report(TypedDict):
    """JSON values only. A figure about fewer than 10 children is None."""

    verdict: str
    notes: list[str]
    provisional: bool
    clearly_worse: bool
    min_specificity: float
    floors_specificity: float | None  # no rule set can be more specific than this
    children: int | None  # rounded, so that taking the outcomes from it finds no small group
    outcomes_yes: int | None
    outcomes_no: int | None
    tree: list[dict[str, Any]]
    dependencies: list[list[float | None]]
    rules: list[dict[str, Any]]
    evaluation: Evaluation | None
    trade_off: list[OperatingPoint]


@dataclass(frozen=True)
class Training:
    rule_set: RuleSet
    report: Report
    # For each cluster of the report's tree, by its id, the patterns that reach it.
    members: list[Flags] = field(default_factory=list, compare=False)


# The matrices are small, so BLAS threads only wait for each other: on a busy server, fifty times as long.
@threadpool_limits.wrap(limits=1, user_api="blas")
def train(
    tally: Tally,
    *,
    min_specificity: float = DEFAULT_MIN_SPECIFICITY,
    active: RuleSet = STARTER,
    progress: Progress = lambda share, step: None,
) -> Training:
    """Always gives a safe rule set. `progress` is told the share done, from 0 to 1, and the step in hand."""
    if not 0 <= min_specificity <= 1:
        raise ValueError("The least specificity must be from 0 to 1, such as 0.9.")
    obstacle = _obstacle(tally)
    report = Report(
        verdict=obstacle,
        notes=[],
        provisional=bool(obstacle),
        clearly_worse=False,
        min_specificity=min_specificity,
        floors_specificity=None,
        children=rounded_unless_small_group(tally.children.sum()),
        outcomes_yes=unless_small_group(tally.yes.sum()),
        outcomes_no=unless_small_group(tally.no.sum()),
        tree=[],
        dependencies=[],
        rules=[],
        evaluation=None,
        trade_off=[],
    )
    rule_set, members = STARTER, []
    if report["children"]:
        progress(0.0, "Growing the tree and choosing rules")
        learner = Learner(tally, provisional=bool(obstacle))
        rule_set = learner.rule_set(min_specificity)
        report["tree"] = describe_tree(learner.tree, tally, rule_set)
        members = learner.tree.members()
        report["dependencies"] = describe_dependencies(learner.tree, tally)
        report["clearly_worse"] = bool(clearly_worse(tally, rule_set, active, min_specificity))
        if not obstacle:
            _note_floors(report, 1 - float(learner.target.no_on_record[FLOOR_FLAGS].sum()))
            _evaluate(report, tally, rule_set, active, progress)
    report["rules"] = describe_rules(rule_set, tally.without_outcomes() if obstacle else tally)
    progress(1.0, "Finished")
    return Training(rule_set, report, members)


def clearly_worse(
    tally: Tally, candidate: RuleSet, active: RuleSet, min_specificity: float = DEFAULT_MIN_SPECIFICITY
) -> str | None:
    """Why the candidate must not replace the active rules, or None. Too few outcomes are never a reason."""
    follow_up = FollowUp(tally)
    if not (follow_up.is_representative and _has_enough_outcomes(tally)):
        return None
    lead = advantage([(tally, flags(candidate))], flags(active), follow_up, min_specificity)
    return verdicts.CLEARLY_WORSE if is_clear_loss(lead) else None


def _has_enough_outcomes(tally: Tally) -> bool:
    return min(tally.yes.sum(), tally.no.sum()) >= verdicts.LEAST_OUTCOMES


def _obstacle(tally: Tally) -> str:
    """Why the outcomes cannot be learnt from, or nothing."""
    if tally.children.sum() < SMALLEST_GROUP:
        return verdicts.TOO_FEW_CHECKLISTS
    if not _has_enough_outcomes(tally):
        return verdicts.TOO_FEW_OUTCOMES
    if outcomes_follow_answers(tally):
        return ""
    # Flagged children all have many yes answers, so their outcomes alone can hide a real link.
    return verdicts.NO_SIGNAL if FollowUp(tally).is_representative else verdicts.TOO_FEW_UNFLAGGED


def _note_floors(report: Report, floors_specificity: float) -> None:
    report["floors_specificity"] = round(floors_specificity, 6)
    if not _is_reachable(report, report["min_specificity"]):
        report["notes"].append(verdicts.unreachable(floors_specificity, report["min_specificity"]))


def _is_reachable(report: Report, specificity: float) -> bool:
    return specificity <= (report["floors_specificity"] or 0)


def _evaluate(report: Report, tally: Tally, new: RuleSet, active: RuleSet, progress: Progress) -> None:
    def on_fold(fold: int) -> None:
        progress(0.15 + 0.55 * fold / FOLDS, f"Testing on unseen children ({fold + 1} of {FOLDS})")

    least, follow_up = report["min_specificity"], FollowUp(tally)
    validation = CrossValidation(tally, on_fold=on_fold)
    held_out = validation.learned(least)
    evaluation = report["evaluation"] = Evaluation(
        folds=FOLDS,
        new=measure(cross_tabulate(held_out), follow_up),
        active=measure(cross_tabulate([(tally, flags(active))]), follow_up),
        starter=measure(cross_tabulate([(tally, flags(STARTER))]), follow_up),
        count=None,
        count_cut=None,
        advantage=None,
    )
    active_has_seen = bool((flags(active) != flags(STARTER)).any())
    unchanged = bool((flags(new) == flags(active)).all())
    if active_has_seen:
        report["notes"].append(verdicts.ACTIVE_HAS_SEEN)
    excuse = verdicts.BREAKS_OPERATING_POINT
    if follow_up.is_representative:
        evaluation["count"] = measure(cross_tabulate(validation.counted(least)), follow_up)
        evaluation["count_cut"] = best_count(tally, least)
        evaluation["advantage"] = advantage(held_out, flags(active), follow_up, min_specificity=0)
        if is_clear_loss(advantage(held_out, flags(active), follow_up, least)):
            # Held-out figures condemn the new rules only if the active ones are as new to these children.
            report["clearly_worse"] |= not (active_has_seen or unchanged)
            excuse = verdicts.HAS_SEEN
        progress(0.7, "Trying other limits on false flags")
        for point in sorted({*_OPERATING_POINTS, least}):
            measures = measure(cross_tabulate(validation.learned(point)), follow_up)
            report["trade_off"].append(
                {
                    **measures,
                    "min_specificity": point,
                    "chosen": point == least,
                    "reachable": _is_reachable(report, point),
                }
            )
    report["verdict"] = verdicts.verdict(
        evaluation["new"], evaluation["advantage"], report["clearly_worse"], excuse, unchanged=unchanged
    )
