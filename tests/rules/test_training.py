import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.simulated_schools import (
    combinations,
    simulate,
    tally_of,
    teacher_items,
    two_traits,
    weighted_items,
)
from rules.document import from_document, to_document
from rules.items import ALL_ITEMS, KEYS, pattern_of
from rules.learning.description import describe_rules
from rules.learning.evaluation import best_count
from rules.learning.fit import Learner
from rules.learning.followup import FollowUp
from rules.learning.measures import cross_tabulate, measure
from rules.learning.patterns import ANSWERS, fires, flags, yes_count
from rules.ruleset import Level
from rules.safety import FLOORS
from rules.starter import STARTER
from rules.training import Tally, train

PATTERNS, OUTCOMES = simulate(weighted_items, 0, 1500)


@pytest.fixture(scope="module")
def training():
    return train(tally_of(PATTERNS, OUTCOMES))


def assert_safe_and_discreet(training):
    assert from_document(to_document(training.rule_set)) == training.rule_set
    report = json.loads(json.dumps(training.report, allow_nan=False))
    assert report == training.report
    counts = [report["children"], *(cluster["children"] for cluster in report["tree"])]
    counts += [n for cluster in report["tree"] for n in (cluster["flagged"], *cluster["flagged_by"].values())]
    counts += [rule[figure] for rule in report["rules"] for figure in ("children", "outcomes")]
    counts += [report["outcomes_yes"], report["outcomes_no"]]
    assert all(count is None or count % 10 == 0 for count in counts)
    assert all(count is None or count >= 10 for count in counts)
    assert all(rule["right"] is None for rule in report["rules"] if rule["outcomes"] is None)


def test_each_learned_rule_keeps_the_yes_answers_of_its_path_and_its_record(training):
    assert_safe_and_discreet(training)
    learned = [rule for rule in training.rule_set.rules if rule not in FLOORS]
    assert any(rule.required for rule in learned)
    for rule in learned:
        assert all(answer for _, answer in rule.evidence.path)
        assert rule.required == pattern_of(key for key, answer in rule.evidence.path if answer)
        flagged = fires(rule)[PATTERNS]
        assert rule.evidence.children == pytest.approx(flagged.sum(), abs=5)
        assert rule.evidence.right == pytest.approx(OUTCOMES[flagged].mean(), abs=0.005)


def test_the_tree_accounts_for_every_child(training):
    clusters = {cluster["id"]: cluster for cluster in training.report["tree"]}
    assert clusters[0]["children"] == len(PATTERNS)
    assert clusters[0]["profile"] == pytest.approx(ANSWERS[PATTERNS].mean(axis=0), abs=0.009)
    for cluster in clusters.values():
        if cluster["branches"]:
            sizes = [clusters[branch]["children"] for branch in cluster["branches"]]
            assert sum(sizes) == pytest.approx(cluster["children"], abs=5 * (len(sizes) + 1))
        for key, answer in cluster["path"]:
            assert cluster["profile"][KEYS.index(key)] == answer
    assert np.allclose(training.report["dependencies"], np.corrcoef(ANSWERS[PATTERNS].T), atol=0.006)


def test_the_same_records_give_the_same_result_in_any_order(training):
    order = np.random.default_rng(1).permutation(len(PATTERNS))
    assert train(tally_of(PATTERNS[order], OUTCOMES[order])) == training


@pytest.mark.parametrize("school", [teacher_items, weighted_items, combinations])
def test_rules_beat_counting_on_new_children_where_items_differ(school):
    patterns, outcomes = simulate(school, 3, 23_000)
    tally = tally_of(patterns[:3000], outcomes[:3000])

    def youden(flagged):
        new, confirmed = flagged[patterns[3000:]], outcomes[3000:]
        return new[confirmed].mean() - new[~confirmed].mean()

    count = yes_count(ALL_ITEMS) >= best_count(tally, 0)
    assert youden(flags(Learner(tally).rule_set(0))) > youden(count) + 0.08


@pytest.mark.parametrize("least", [0.8, 0.9, 0.95, 0.98])
def test_the_operating_point_is_kept_and_not_wasted(least):
    flagged = flags(Learner(tally_of(PATTERNS, OUTCOMES)).rule_set(least))[PATTERNS]
    specificity = 1 - flagged[~OUTCOMES].mean()
    assert least - 1e-6 <= specificity < max(least, 0.9) + 0.02


def test_the_operating_point_carries_over_to_new_children():
    specificities = []
    for seed in range(8):
        patterns, outcomes = simulate(two_traits, seed, 10_600)
        flagged = flags(Learner(tally_of(patterns[:600], outcomes[:600])).rule_set(0.9))
        specificities.append(1 - flagged[patterns[600:]][~outcomes[600:]].mean())
    assert np.mean(specificities) == pytest.approx(0.9, abs=0.008)


def test_a_specificity_that_the_floors_rule_out_is_explained():
    training = train(tally_of(*simulate(teacher_items, 0, 1500)), min_specificity=0.999)
    assert training.rule_set.rules == FLOORS
    assert "(at most 0.1 in 100) cannot be met: the safety floors alone" in training.report["notes"][0]
    assert not training.report["trade_off"][-1]["reachable"]


def rows(*entries):
    return Tally.from_rows((pattern, STARTER.score(pattern).level, *rest) for pattern, *rest in entries)


@pytest.mark.parametrize(
    ("tally", "explanation"),
    [
        (rows(), "fewer than 10 checklists"),
        (rows((ALL_ITEMS, True, 1)), "fewer than 10 checklists"),
        (tally_of(PATTERNS, OUTCOMES, known=False), "Not enough outcomes yet"),
        (tally_of(PATTERNS, np.ones_like(OUTCOMES)), "Not enough outcomes yet"),
        (tally_of(PATTERNS, np.zeros_like(OUTCOMES)), "Not enough outcomes yet"),
        (rows((255, True, 19), (0, False, 500)), "Not enough outcomes yet"),
        (rows((7, True, 50), (7, False, 50)), "does not go with"),
        (tally_of(np.tile(PATTERNS, 2), np.append(OUTCOMES, ~OUTCOMES)), "does not go with"),
        (tally_of(PATTERNS, yes_count(ALL_ITEMS)[PATTERNS] < 2), "does not go with"),
    ],
    ids=["none", "one", "no outcomes", "all yes", "all no", "19", "identical", "contradictory", "inverted"],
)
def test_records_that_teach_nothing_score_like_the_starter_rules_and_say_why(tally, explanation):
    training = train(tally)
    assert_safe_and_discreet(training)
    assert training.rule_set == STARTER
    assert explanation in " ".join([training.report["verdict"], *training.report["notes"]])
    assert training.report["provisional"]
    assert training.report["evaluation"] is None
    assert all("Not enough outcomes yet" in rule["record"] for rule in training.report["rules"])


@pytest.mark.parametrize(
    ("yes", "no", "words"),
    [
        (4, 6, "Not enough outcomes yet to say how often it is right."),
        (3, 30, "Right fewer than 10 times there, in about 30 outcomes."),
        (30, 3, "Wrong fewer than 10 times there, in about 30 outcomes."),
        (11, 22, "Right 33% of the time there, judged by about 30 outcomes."),
    ],
)
def test_a_rules_record_gives_away_no_small_number_of_either_outcome(yes, no, words):
    floor = describe_rules(STARTER, rows((ALL_ITEMS, True, yes), (ALL_ITEMS, False, no)))[-1]
    assert floor["record"].endswith(words)
    assert (floor["right"] is None) == (min(yes, no) < 10)


def test_one_childs_answers_cannot_be_read_from_the_tree_the_heat_map_or_the_flag_rate():
    tally = rows((0, None, 12), (0b11, None, 12), (0b1111100, None, 1))
    report = train(tally).report
    assert report["tree"][0]["profile"] == [0.33, 0.33, *[0] * 11]
    assert report["dependencies"][0][:3] == [1, 1, None]
    assert report["dependencies"][2] == [None] * 13
    assert measure(cross_tabulate([(tally, flags(STARTER))]), FollowUp(tally))["flag_rate"] is None


def test_twenty_outcomes_of_each_kind_are_enough():
    training = train(rows((31, True, 20), (1, False, 20)))
    assert not training.report["provisional"]
    assert training.rule_set.score(31).level is Level.REVIEW
    assert training.rule_set.score(1).level is not Level.REVIEW


def test_outcomes_of_flagged_children_alone_do_not_get_the_whole_school_flagged():
    patterns, outcomes = simulate(two_traits, 0, 3000)
    training = train(tally_of(patterns, outcomes, known=flags(STARTER)[patterns]))
    flagged = flags(training.rule_set)[patterns]
    assert flagged[~outcomes].mean() < 0.13
    assert flagged[outcomes].mean() > 0.7


def test_progress_runs_from_nothing_to_finished():
    shares = []
    train(tally_of(PATTERNS[:600], OUTCOMES[:600]), progress=lambda share, step: shares.append(share))
    assert shares == sorted(set(shares))
    assert (shares[0], shares[-1]) == (0, 1)


ROWS = st.tuples(
    st.sampled_from([0, 1, 31, ALL_ITEMS]) | st.integers(0, ALL_ITEMS),
    st.sampled_from(Level),
    st.sampled_from([True, False, None]),
    st.sampled_from([0, 1, 3, 12, 25, 400, 1_000_000]),
)


@pytest.mark.filterwarnings("error")
@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(ROWS, min_size=3, max_size=15), st.sampled_from([0, 0.9, 1]))
def test_any_tally_gives_a_safe_set_and_a_discreet_report(tally_rows, least):
    assert_safe_and_discreet(train(Tally.from_rows(tally_rows), min_specificity=least))
