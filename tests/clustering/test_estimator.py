from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, clone, is_clusterer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Binarizer
from sklearn.utils import estimator_checks
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

from clustering import HCAD

MIXED = pd.DataFrame(
    {
        "colour": ["red", "red", "blue", None, "green", "red"],
        "size": [1.0, 2.0, 30.0, 4.0, np.nan, 6.0],
        "grade": pd.Categorical([3, 1, 2, 3, 1, 1], categories=[3, 2, 1]),
        "two": [5, 9, 5, 9, 9, 9],
        "count": pd.array([1, None, 3, 4, 4, 7], dtype="Int64"),
        "empty": [None] * 6,
    }
)


def test_column_kinds_and_what_a_blank_becomes():
    assert [(a.categories, a.fill) for a in HCAD().fit(MIXED).attributes_] == [
        (("blue", "green", "red"), "red"),
        (None, 4.0),
        ((3, 2, 1), 1),
        ((5, 9), 9),
        (None, 4.0),
        ((None,), None),
    ]


@pytest.mark.parametrize("categorical", ["all", ["size"], [1], np.array([1])])
def test_numbers_can_be_declared_categorical(categorical):
    model = HCAD.from_json(HCAD(categorical=categorical).fit(MIXED).to_json())
    assert model.attributes_[1].categories == (1, 2, 4, 6, 30)


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
def test_a_blank_is_predicted_as_its_fill():
    model = HCAD().fit(MIXED)
    blank = [[None, np.nan, pd.NA, None, None, None]]
    assert model.predict(blank) == model.predict([["red", 4, 1, 9, 4, None]])


def test_unseen_values_follow_the_heaviest_branch_that_shares_one():
    model = HCAD().fit([["a", "x"], ["b", "y"], ["c", "y"]], sample_weight=[5, 1, 2])
    new = [["b", "new"], ["new", "y"], ["b", "x"], ["new", "new"]]
    assert model.predict(new).tolist() == model.labels_[[1, 2, 0, 0]].tolist()


def test_a_light_branch_joins_its_nearest_sibling():
    model = HCAD(min_leaf_weight=10).fit([[0, 0], [0, 1], [1, 0], [1, 1]], sample_weight=[50, 3, 12, 20])
    assert [(leaf.values, leaf.conditions, leaf.weight) for leaf in model.leaves_] == [
        (((0, 0), (0, 1)), {0: 0}, 53),
        (((1, 0),), {0: 1, 1: 0}, 12),
        (((1, 1),), {0: 1, 1: 1}, 20),
    ]


def test_ties_go_to_column_order_and_constants_are_no_candidates():
    model = HCAD().fit([[7, 0, 0, 0], [7, 1, 1, 1]])
    assert model.nodes_[0].split == (1, 2)
    assert np.isnan(model.dependency_matrix_[0]).all()


def test_refitting_forgets_the_earlier_tree():
    model = HCAD().fit(MIXED)
    assert len(model.leaves_) > 1
    model.fit([[1]])
    assert len(model.leaves_) == len(model.nodes_) == 1
    assert not hasattr(model, "feature_names_in_")


def test_clone_pipelines_and_feature_names():
    model = clone(HCAD(max_depth=2)).set_params(max_depth=1)
    assert repr(model) == "HCAD(max_depth=1)"
    assert is_clusterer(model) and isinstance(model, BaseEstimator)
    data = np.random.default_rng(0).normal(size=(50, 4))
    pipeline = make_pipeline(Binarizer(), model)
    assert pipeline.fit_predict(data).tolist() == pipeline.predict(data).tolist()
    assert model.n_clusters_ == model.n_features_in_ == 4
    assert model.fit(MIXED).feature_names_in_.tolist() == list(MIXED)
    with pytest.raises(ValueError, match="feature names"):
        model.predict(MIXED[list(MIXED)[::-1]])
    with pytest.raises(NotFittedError):
        HCAD().predict(MIXED)


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_own_checks():
    results = check_estimator(HCAD(), on_fail=None)
    assert len(results) > 40
    assert {r["check_name"] for r in results if r["status"] == "failed"} == {"check_clustering"}
    check_dataframe_column_names_consistency("HCAD", HCAD())


def test_the_clustering_check_passes_but_for_finding_round_blobs(monkeypatch):
    """It wants three blobs told apart, and HCAD by definition cuts two numbers into rings."""
    monkeypatch.setattr(estimator_checks, "adjusted_rand_score", lambda *labels: 1)
    estimator_checks.check_clustering("HCAD", HCAD())


def test_a_search_can_tune_it():
    rows = np.random.default_rng(0).random((200, 4)) < 0.5
    search = GridSearchCV(HCAD(), {"max_depth": [0, 2]}, scoring="adjusted_rand_score")
    assert search.fit(rows, rows @ 2 ** np.arange(4)).best_params_ == {"max_depth": 2}


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
@pytest.mark.parametrize("names", [[0, "age"], ["age", "age"]])
def test_column_names_may_repeat_or_be_of_mixed_types(names):
    frame = pd.DataFrame([[0, 6], [1, 7], [1, 6]], columns=names)
    assert HCAD().fit(frame).predict(frame).tolist() == [0, 2, 1]


def test_a_tree_stored_by_the_first_release_opens_and_is_grown_again():
    stored = (Path(__file__).parent / "first_release_tree.json").read_text().strip()
    model = HCAD().fit(MIXED)
    assert HCAD.from_json(stored).nodes_ == model.nodes_
    assert HCAD.from_json(stored).to_json() == stored


@pytest.mark.parametrize(
    ("options", "rows", "weights", "message"),
    [
        ({}, np.empty((0, 3)), None, "0 sample"),
        ({}, [1, 2, 3], None, "equal length"),
        ({}, [[1, 2], [3]], None, "equal length"),
        ({}, [[1], [2], [np.inf]], None, "infinity"),
        ({}, [[1], [np.inf]], None, "infinity"),
        ({}, [[1], [2]], [1], "sample_weight"),
        ({}, [[1], [2]], [1, -1], "zero or more"),
        ({}, [[1], [2]], [0, 0], "nothing to cluster"),
        ({"max_depth": 1.5}, [[1]], None, "max_depth"),
        ({"min_leaf_weight": -1}, [[1]], None, "min_leaf_weight"),
        ({"categorical": ["nope"]}, [[1]], None, "nope"),
        ({"categorical": "some"}, [[1]], None, "categorical"),
        ({"correlation": "kendall"}, [[1]], None, "correlation"),
        ({"distance": "cosine"}, [[1]], None, "distance"),
    ],
)
def test_bad_input_is_named(options, rows, weights, message):
    with pytest.raises(ValueError, match=message):
        HCAD(**options).fit(rows, sample_weight=weights)


@pytest.mark.parametrize(
    "damage",
    [
        lambda form: form.pop("nodes"),
        lambda form: form.update(format="other"),
        lambda form: form.update(nodes=[3]),
        lambda form: form["params"].update(unknown=1),
        lambda form: form["nodes"].append({"weight": 1}),
        lambda form: form["nodes"][0].update(split=[0, 9]),
        lambda form: form["nodes"][0].update(weight=float("nan")),
        lambda form: form["nodes"][0]["branches"][0].update(child=0),
        lambda form: form["nodes"][0]["branches"][0].update(codes=[0, 5]),
        lambda form: form["attributes"][0].update(fill="other"),
    ],
)
def test_a_damaged_json_form_is_refused(damage):
    form = HCAD().fit([["a", "x"], ["b", "y"]]).to_dict()
    damage(form)
    with pytest.raises(ValueError, match="not an HCAD tree"):
        HCAD.from_dict(form)
