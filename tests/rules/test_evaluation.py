import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import precision_score, recall_score

from benchmarks.simulated_schools import simulate, tally_of, teacher_items, two_traits
from rules.items import ALL_ITEMS
from rules.learning import evaluation
from rules.learning.fit import Learner
from rules.learning.followup import FollowUp
from rules.learning.measures import cross_tabulate, measure
from rules.learning.patterns import flags
from rules.ruleset import Level, Origin, Rule, RuleSet
from rules.safety import FLOORS
from rules.starter import STARTER
from rules.training import Tally, clearly_worse, train

PATTERNS, OUTCOMES = simulate(two_traits, 0, 3000)
TALLY = tally_of(PATTERNS, OUTCOMES)
FLAGGED = flags(STARTER)[PATTERNS]


def starter_measures(tally):
    return measure(cross_tabulate([(tally, flags(STARTER))]), FollowUp(tally))


def test_each_child_is_tested_once_by_rules_that_never_saw_them(monkeypatch):
    seen = []
    monkeypatch.setattr(
        evaluation, "Learner", lambda tally, **how: seen.append(tally) or Learner(tally, **how)
    )
    folds = [fold for fold, _ in evaluation.CrossValidation(TALLY).learned(0.9)]
    assert (sum(fold.counts for fold in folds) == TALLY.counts).all()
    for others, fold in zip(seen, folds, strict=True):
        assert (others.counts + fold.counts == TALLY.counts).all()
        assert fold.yes.sum() == pytest.approx(OUTCOMES.sum() / 5, abs=3)


def test_with_every_outcome_known_the_measures_are_the_usual_ones():
    measures = starter_measures(TALLY)
    expected = {
        "sensitivity": recall_score(OUTCOMES, FLAGGED),
        "specificity": recall_score(~OUTCOMES, ~FLAGGED),
        "ppv": precision_score(OUTCOMES, FLAGGED),
        "npv": precision_score(~OUTCOMES, ~FLAGGED),
        "flag_rate": FLAGGED.mean(),
        "missed_rate": (OUTCOMES & ~FLAGGED).mean(),
    }
    assert {name: found["value"] for name, found in measures.items()} == pytest.approx(expected, abs=1e-4)
    wilson = binomtest((OUTCOMES & FLAGGED).sum(), OUTCOMES.sum()).proportion_ci(method="wilson")
    assert (measures["sensitivity"]["low"], measures["sensitivity"]["high"]) == pytest.approx(
        wilson, abs=0.01
    )


def test_weighting_stays_near_the_truth_when_mostly_flagged_children_are_followed_up():
    found, unweighted, truth = [], [], []
    for seed in range(40):
        patterns, outcomes = simulate(two_traits, seed, 3000)
        flagged = flags(STARTER)[patterns]
        known = np.random.default_rng([seed, 1]).random(3000) < np.where(flagged, 0.9, 0.1)
        found.append(starter_measures(tally_of(patterns, outcomes, known))["sensitivity"])
        unweighted.append(flagged[outcomes & known].mean())
        truth.append(flagged[outcomes].mean())
    assert np.mean([each["value"] for each in found]) == pytest.approx(np.mean(truth), abs=0.03)
    assert np.mean(unweighted) > np.mean(truth) + 0.1
    assert sum(each["low"] <= np.mean(truth) <= each["high"] for each in found) >= 35


def test_a_small_sample_that_finds_nobody_missed_leaves_the_interval_wide():
    tally = Tally.from_rows(
        [
            (255, "review", True, 40),
            (255, "review", False, 60),
            (0, "no_concern", False, 15),
            (0, "no_concern", None, 900),
        ]
    )
    sensitivity = starter_measures(tally)["sensitivity"]
    assert sensitivity["value"] == 1
    assert sensitivity["low"] < 0.4


@pytest.mark.parametrize("levels", [[Level.REVIEW], [Level.REVIEW, Level.WATCH]])
def test_no_sensitivity_is_shown_until_unflagged_children_have_outcomes(levels):
    known = np.array([STARTER.score(pattern).level in levels for pattern in PATTERNS])
    report = train(tally_of(PATTERNS, OUTCOMES, known)).report
    assert report["advice"]["wait"] == {"flagged": 0, "unflagged": 15}
    assert report["advice"]["found_change"] is None
    assert report["trade_off"] == []
    for method in ("new", "active", "starter"):
        assert report["evaluation"][method]["sensitivity"] is None
        assert report["evaluation"][method]["specificity"] is None
    assert report["evaluation"]["starter"]["ppv"]["value"] == pytest.approx(
        OUTCOMES[FLAGGED].mean(), abs=1e-4
    )


def test_the_trade_off_misses_more_children_as_it_flags_fewer():
    report = train(TALLY, min_specificity=0.91).report
    (chosen,) = [point for point in report["trade_off"] if point["chosen"]]
    assert chosen["sensitivity"] == report["evaluation"]["new"]["sensitivity"]
    loosest, strictest = report["trade_off"][0], report["trade_off"][-1]
    assert loosest["flag_rate"]["value"] > chosen["flag_rate"]["value"] > strictest["flag_rate"]["value"]
    assert (
        loosest["missed_rate"]["value"] < chosen["missed_rate"]["value"] < strictest["missed_rate"]["value"]
    )


def test_better_rules_are_called_better_and_cannot_be_undone_by_a_worse_set():
    tally = tally_of(*simulate(teacher_items, 0, 3000))
    training = train(tally)
    assert training.report["advice"]["action"] == "activate"
    assert not training.report["clearly_worse"]
    assert clearly_worse(tally, STARTER, training.rule_set)


def test_flagging_far_too_few_or_too_many_is_clearly_worse():
    any_yes = RuleSet((Rule("any", Origin.LEARNED, counted=ALL_ITEMS, at_least=1), *FLOORS))
    assert clearly_worse(TALLY, RuleSet(FLOORS), STARTER, min_specificity=0.85)
    assert clearly_worse(TALLY, any_yes, STARTER)
    assert clearly_worse(TALLY, STARTER, STARTER) is None
    assert clearly_worse(tally_of(PATTERNS[:50], OUTCOMES[:50]), any_yes, STARTER) is None


def test_an_operating_point_that_no_rules_can_reach_excuses_nothing():
    assert train(TALLY, min_specificity=1).report["clearly_worse"]


def test_a_stricter_operating_point_that_the_admin_chose_is_not_held_against_the_rules():
    training = train(TALLY, min_specificity=0.95)
    assert not training.report["clearly_worse"]
    assert training.report["advice"]["action"] == "activate"
    assert "limit on false flags that you have chosen (at most 5 in 100)" in training.report["verdict"]
    assert clearly_worse(TALLY, training.rule_set, STARTER, min_specificity=0.85)


def test_retraining_on_the_same_records_says_that_nothing_changes():
    again = train(TALLY, active=train(TALLY).rule_set).report
    assert again["verdict"].startswith("Keep the present rules. These rules flag exactly the same children")
    assert not again["clearly_worse"]


def test_outcomes_of_flagged_children_alone_are_not_said_to_show_that_answers_mean_nothing():
    flagged = [(pattern, "review", outcome, 20) for pattern in (31, 255) for outcome in (True, False)]
    report = train(Tally.from_rows([*flagged, (0, "no_concern", None, 700)])).report
    assert report["provisional"]
    assert report["verdict"].startswith("Wait for about 10 more outcomes for children who were not flagged.")
