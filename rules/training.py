"""Train a rule set on a tally, and report honestly on it. docs/method.md explains each step."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypedDict

from threadpoolctl import threadpool_limits

from rules.learning import verdicts
from rules.learning.advice import Advice, Choice
from rules.learning.comparison import advantage, is_clear_loss
from rules.learning.description import describe_dependencies, describe_rules, describe_tree
from rules.learning.evaluation import FOLDS, CrossValidation, best_count
from rules.learning.fit import Learner, outcomes_follow_answers
from rules.learning.followup import FollowUp
from rules.learning.measures import Estimate, Measures, cross_tabulate, measure
from rules.learning.patterns import Flags, flags
from rules.learning.search import FLOOR_FLAGS
from rules.learning.tally import Tally
from rules.learning.trade_off import OperatingPoint, PlainCount, plain_count, trade_off
from rules.ruleset import RuleSet, rounded_unless_small_group
from rules.starter import STARTER

__all__ = ["DEFAULT_MIN_SPECIFICITY", "Report", "Tally", "Training", "clearly_worse", "train"]

DEFAULT_MIN_SPECIFICITY = 0.90

Progress = Callable[[float, str], None]


class Evaluation(TypedDict):
    folds: int
    new: Measures
    active: Measures
    starter: Measures
    count: Measures | None
    count_cut: int | None  # the k of "k or more of 13" that does best on all the records
    advantage: Estimate | None  # sensitivity plus specificity, new less active


class Measurements(TypedDict):
    """JSON values only. A figure about fewer than 10 children is None."""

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
    plain_count: PlainCount | None


class Report(Measurements):
    advice: Advice  # reports stored by 0.1.0 have none
    verdict: str  # the advice as one paragraph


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
    active_min_specificity: float = DEFAULT_MIN_SPECIFICITY,
    students: Mapping[int, int] | None = None,
    progress: Progress = lambda share, step: None,
) -> Training:
    """Always gives a safe rule set, and advice on whether it should replace the active one.

    `students` are today's, by pattern, for whom the advice counts its children and cases. `progress` is told
    the share done, from 0 to 1, and the step in hand.
    """
    if not 0 <= min_specificity <= 1:
        raise ValueError("The least specificity must be from 0 to 1, such as 0.9.")
    provisional = not (_has_enough_outcomes(tally) and outcomes_follow_answers(tally))
    report = Measurements(
        notes=[],
        provisional=provisional,
        clearly_worse=False,
        min_specificity=min_specificity,
        floors_specificity=None,
        children=rounded_unless_small_group(tally.children.sum()),
        outcomes_yes=rounded_unless_small_group(tally.yes.sum()),
        outcomes_no=rounded_unless_small_group(tally.no.sum()),
        tree=[],
        dependencies=[],
        rules=[],
        evaluation=None,
        trade_off=[],
        plain_count=None,
    )
    rule_set, members = STARTER, []
    if report["children"]:
        progress(0.0, "Growing the tree and choosing rules")
        learner = Learner(tally, provisional=provisional)
        rule_set = learner.rule_set(min_specificity)
        report["tree"] = describe_tree(learner.tree, tally, rule_set)
        members = learner.tree.members()
        report["dependencies"] = describe_dependencies(learner.tree, tally)
        report["clearly_worse"] = bool(clearly_worse(tally, rule_set, active, min_specificity))
        if not provisional:
            _note_floors(report, 1 - float(learner.target.no_on_record[FLOOR_FLAGS].sum()))
            _evaluate(report, tally, learner, active, progress)
    else:
        report["notes"].append(verdicts.TOO_FEW_CHECKLISTS)
    report["rules"] = describe_rules(rule_set, tally.without_outcomes() if provisional else tally)
    advice = Choice(
        tally,
        flags(rule_set),
        flags(active),
        min_specificity,
        students,
        # Rules that cannot meet a new limit get no credit for following it.
        active_min_specificity if _is_reachable(report, min_specificity) else None,
        provisional=provisional,
        refused=report["clearly_worse"],
    ).advice()
    progress(1.0, "Finished")
    return Training(rule_set, {**report, "advice": advice, "verdict": verdicts.in_full(advice)}, members)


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


def _note_floors(report: Measurements, floors_specificity: float) -> None:
    report["floors_specificity"] = round(floors_specificity, 6)
    if not _is_reachable(report, report["min_specificity"]):
        report["notes"].append(verdicts.unreachable(floors_specificity, report["min_specificity"]))


def _is_reachable(report: Measurements, specificity: float) -> bool:
    return specificity <= (report["floors_specificity"] or 0)


def _evaluate(
    report: Measurements, tally: Tally, learner: Learner, active: RuleSet, progress: Progress
) -> None:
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
    if not follow_up.is_representative:
        return
    evaluation["count"] = measure(cross_tabulate(validation.counted(least)), follow_up)
    evaluation["count_cut"] = best_count(tally, least)
    evaluation["advantage"] = advantage(held_out, flags(active), follow_up, min_specificity=0)
    active_has_seen = (flags(active) != flags(STARTER)).any()
    # Held-out figures condemn the new rules only if the active ones are as new to these children.
    if not active_has_seen and (flags(learner.bare_rules(least)) != flags(active)).any():
        report["clearly_worse"] |= is_clear_loss(advantage(held_out, flags(active), follow_up, least))
    progress(0.7, "Trying other limits on false flags")
    report["trade_off"] = trade_off(learner, validation, follow_up, least, report["floors_specificity"] or 0)
    report["plain_count"] = plain_count(tally, least)
