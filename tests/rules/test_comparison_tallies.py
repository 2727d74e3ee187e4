import json

import pytest

from benchmarks.simulated_schools import simulate, two_traits
from clustering.methods.records import Records
from rules.comparison.tallies import common_combinations, compare_on_tally
from rules.items import pattern_of
from rules.learning.patterns import ANSWERS
from rules.ruleset import Level
from rules.starter import STARTER
from rules.training import Tally, train


def school(size, unflagged_followed_up):
    patterns, outcomes = simulate(two_traits, 0, size)
    rows = []
    for number, (pattern, outcome) in enumerate(zip(patterns.tolist(), outcomes.tolist(), strict=True)):
        level = STARTER.score(pattern).level
        known = level is Level.REVIEW or number % 100 < 100 * unflagged_followed_up
        rows.append((pattern, level, outcome if known else None, 1))
    return Tally.from_rows(rows), outcomes


def combinations(*groups):
    patterns = [pattern_of(keys.split()) for keys, children in groups for _ in range(children)]
    return common_combinations(Records.tally(ANSWERS[patterns]))


def test_accuracy_speaks_for_the_whole_school_though_mostly_flagged_children_have_outcomes():
    tally, outcomes = school(1000, 0.15)
    report = json.loads(json.dumps(compare_on_tally(tally, 0.9), allow_nan=False))
    measures = {method["method"]: method["measures"] for method in report["methods"]}
    assert measures["one cluster"]["purity"] < 0.85
    assert measures["one cluster"]["held_out_accuracy"] == pytest.approx(1 - outcomes.mean(), abs=0.02)
    assert measures["HCAD's rules"]["held_out_balanced_accuracy"] > 0.75

    summary = train(tally).report["evaluation"]
    recalls = {method["method"]: method["recalls"] for method in report["methods"]}
    for name, column in (
        ("HCAD's rules", "new"),
        ("starter rules", "starter"),
        ("best plain count", "count"),
    ):
        expected = [summary[column][measure]["value"] for measure in ("specificity", "sensitivity")]
        assert recalls[name] == pytest.approx(expected, abs=1e-4)
    with_no_need = measures["one cluster"]["held_out_accuracy"]
    for name, (left_alone, found) in recalls.items():
        assert measures[name]["held_out_balanced_accuracy"] == pytest.approx((left_alone + found) / 2)
        accuracy = with_no_need * left_alone + (1 - with_no_need) * found
        assert measures[name]["held_out_accuracy"] == pytest.approx(accuracy)


@pytest.mark.parametrize(
    ("size", "followed", "lacking"), [(60, 1, "outcomes"), (500, 0, "unflagged outcomes")]
)
def test_no_figure_rests_on_too_few_outcomes(size, followed, lacking):
    report = compare_on_tally(school(size, followed)[0], 0.9)
    assert (report["lacking"], report["outcomes"]) == (lacking, None)
    assert {m["measures"][name] for m in report["methods"] for name in ("purity", "held_out_accuracy")} == {
        None
    }


@pytest.mark.parametrize("size", [0, 19])
def test_too_few_checklists_give_no_figure_at_all(size):
    report = compare_on_tally(Tally.from_rows([(3, Level.NO_CONCERN, None, size)]), 0.9)
    assert report.pop("lacking") == "checklists"
    assert not any(report.values())


def test_identical_answers_are_one_cluster():
    report = compare_on_tally(Tally.from_rows([(0, Level.NO_CONCERN, o, 25) for o in (True, False)]), 0.9)
    assert {method["clusters"] for method in report["methods"]} == {1}
    assert report["combinations"] == []


def test_combinations_are_maximal_and_counted_among_all_children():
    found = combinations(("", 100), ("listen loses talks blurts", 20), ("listen loses talks quiet", 12))
    assert found == [
        {"items": ["listen", "loses", "talks", "blurts"], "children": 20},
        {"items": ["listen", "loses", "quiet", "talks"], "children": 10},
    ]


def test_no_combination_singles_out_a_small_group():
    assert combinations(("", 100), ("listen loses talks", 9)) == []
    report = compare_on_tally(Tally.from_rows([(0, "no_concern", None, 2), (7, "watch", None, 101)]), 0.9)
    assert report["children"] == report["combinations"][0]["children"] == 100
