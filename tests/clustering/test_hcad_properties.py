import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clustering import HCAD
from tests.clustering.naive_hcad import naive_clusters

quick = settings(max_examples=80, derandomize=True, deadline=None)
KINDS = (st.booleans(), st.sampled_from("abcd"), st.integers(-3, 6), st.integers(0, 400).map(lambda n: n / 8))
OPTIONS = st.fixed_dictionaries(
    {
        "max_depth": st.none() | st.integers(0, 3),
        "min_leaf_weight": st.sampled_from([0, 0, 2, 3, 5]),
        "correlation": st.sampled_from(["spearman", "pearson"]),
        "distance": st.sampled_from(["mahalanobis", "second_attribute"]),
    }
)


@st.composite
def tables(draw):
    kinds = draw(st.lists(st.sampled_from(KINDS), min_size=1, max_size=7))
    cells = [kind | st.none() if draw(st.integers(0, 3)) == 0 else kind for kind in kinds]
    size = draw(st.integers(1, 40))
    return draw(st.lists(st.tuples(*cells), min_size=size, max_size=size))


def clusters_of(labels):
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in set(labels)}


@quick
@given(tables(), OPTIONS)
def test_agrees_with_the_naive_algorithm(rows, options):
    assert clusters_of(HCAD(**options).fit_predict(rows)) == naive_clusters(rows, **options)


@pytest.mark.parametrize(
    ("rows", "columns", "values"), [(600, 9, 2), (14, 40, 2), (40, 20, 5), (500, 5, 300)]
)
def test_agrees_with_the_naive_algorithm_on_tall_and_wide_data(rows, columns, values):
    data = np.random.default_rng(rows).integers(values, size=(rows, columns))
    assert clusters_of(HCAD().fit_predict(data)) == naive_clusters(data.tolist())


@quick
@given(tables(), OPTIONS, st.randoms(use_true_random=False))
def test_a_weight_is_that_many_copies_in_any_order(rows, options, random):
    weights = [1, *(random.randint(0, 3) for _ in rows[1:])]
    copies = [row for row, weight in zip(rows, weights, strict=True) for _ in range(weight)]
    random.shuffle(copies)
    assert HCAD(**options).fit(rows, sample_weight=weights).to_json() == HCAD(**options).fit(copies).to_json()


@quick
@given(tables(), OPTIONS)
def test_training_rows_are_predicted_into_their_own_clusters_also_from_json(rows, options):
    model = HCAD(**options).fit(rows)
    restored = HCAD.from_json(model.to_json())
    assert model.predict(rows).tolist() == restored.predict(rows).tolist() == model.labels_.tolist()
    assert restored.nodes_ == model.nodes_
    assert restored.to_json() == model.to_json()


@quick
@given(tables(), OPTIONS)
def test_the_nodes_describe_the_clusters_and_keep_the_limits(rows, options):
    model = HCAD(**options).fit(rows)
    assert [leaf.weight for leaf in model.leaves_] == np.bincount(model.labels_).tolist()
    for row, label in zip(rows, model.labels_, strict=True):
        path = model.path(label)
        used = [attribute for node in path for attribute in node.attributes]
        assert len(used) == len(set(used))
        assert options["max_depth"] is None or len(path) <= options["max_depth"]
        for node in path:
            assert node.weight >= options["min_leaf_weight"]
            assert all(row[column] in (value, None) for column, value in node.conditions.items())


@pytest.mark.parametrize(
    "spell",
    [
        lambda yes: yes,
        lambda yes: yes.astype(np.int16),
        lambda yes: np.asfortranarray(yes, dtype=float),
        lambda yes: yes.repeat(2, axis=1)[:, ::2],
        lambda yes: np.where(yes, "yes", "no"),
        lambda yes: np.where(yes, b"yes", b"no"),
        lambda yes: np.where(yes, "yes", "no").astype(object),
        lambda yes: np.array(["no", "yes"], dtype=object)[yes.astype(int)],
        lambda yes: pd.DataFrame(np.where(yes, "yes", "no")),
        lambda yes: pd.DataFrame(yes).astype("category"),
        lambda yes: pd.DataFrame(yes).astype("boolean"),
    ],
)
def test_many_rows_in_any_form_give_the_tree_of_their_tally(spell):
    yes = np.random.default_rng(0).random((20_000, 13)) < 0.45
    patterns, position, counts = np.unique(yes @ 2 ** np.arange(13), return_inverse=True, return_counts=True)
    tallied = HCAD(max_depth=4).fit(patterns[:, None] >> np.arange(13) & 1, sample_weight=counts)
    model = HCAD(max_depth=4).fit(spell(yes))
    assert np.array_equal(model.labels_, tallied.labels_[position])
    assert np.array_equal(model.dependency_matrix_, tallied.dependency_matrix_)


@pytest.mark.parametrize("odd", [2, np.nan])
@pytest.mark.parametrize("row", [0, -1])
@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame])
def test_one_odd_cell_among_many_yes_no_rows_is_not_taken_for_yes_or_no(odd, row, form):
    rows = (np.random.default_rng(0).random((20_000, 3)) < 0.3).astype(float)
    rows[row, 1] = odd
    distinct, counts = np.unique(rows, axis=0, return_counts=True)
    assert HCAD().fit(form(rows)).nodes_ == HCAD().fit(distinct, sample_weight=counts).nodes_


@pytest.mark.parametrize(
    "spell",
    [
        lambda cells: np.array([np.nan, 0, 1])[cells],
        lambda cells: np.array([5, 0, 1])[cells],
        lambda cells: np.array([None, "no", "yes"])[cells],
        lambda cells: pd.DataFrame(np.array([None, "no", "yes"])[cells], dtype="string[python]"),
    ],
)
@pytest.mark.parametrize("width", [6, 15])
def test_many_rows_of_three_values_give_the_tree_of_their_tally(spell, width):
    distinct = np.unique(np.random.default_rng(0).integers(3, size=(300, width)), axis=0)
    position = np.r_[np.arange(len(distinct)), np.random.default_rng(1).integers(len(distinct), size=20_000)]
    tallied = HCAD(max_depth=4).fit(spell(distinct), sample_weight=np.bincount(position))
    model = HCAD(max_depth=4).fit(spell(distinct[position]))
    assert np.array_equal(model.labels_, tallied.labels_[position])
    assert len(set(model.labels_)) > 1
