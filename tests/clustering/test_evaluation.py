import numpy as np
import pytest

from clustering.methods.catalogue import BASELINE, HCAD_BY_VALUE, methods_for
from clustering.methods.evaluation import compare
from clustering.methods.records import UNKNOWN, Records
from rules.comparison.checklists import Checklists, training_folds
from rules.training import Tally


def measures(records, method, **options):
    return next(compare(records, [method], **options)).measures


def test_folds_share_no_record_and_never_hold_out_an_unknown_class():
    random = np.random.default_rng(0)
    records = Records.tally(random.integers(2, size=(203, 3)), random.integers(UNKNOWN, 2, 203))
    folds = np.array(list(records.folds(5)))
    assert np.array_equal(folds.sum(axis=0)[:, :-1], records.class_counts)
    assert not folds[:, :, -1].any()
    assert np.ptp(folds.sum(axis=1), axis=0).max() <= 1


def test_memorising_noise_is_pure_but_no_better_than_chance_held_out():
    random = np.random.default_rng(0)
    found = measures(Records.tally(random.random((400, 3)), random.integers(2, size=400)), HCAD_BY_VALUE)
    assert found["purity"] == 1
    assert found["held_out_accuracy"] == pytest.approx(0.5, abs=0.07)


@pytest.mark.parametrize(
    ("balance", "accuracy", "recalls"), [(False, 0.95, [1, 0]), (True, 0.85, [800 / 950, 1])]
)
def test_both_accuracies_describe_one_classifier(balance, accuracy, recalls):
    records = Records(np.array([[0.0], [1]]), np.array([False]), np.array([[800, 0, 0], [150, 50, 0]]))
    found, guessing = compare(records, [HCAD_BY_VALUE, BASELINE], balance_classes=balance)
    assert found.recalls == pytest.approx(recalls)
    assert found.measures["held_out_accuracy"] == accuracy
    assert found.measures["held_out_balanced_accuracy"] == pytest.approx(np.mean(recalls))
    assert (guessing.recalls, guessing.measures["held_out_balanced_accuracy"]) == ([1, 0], 0.5)


def test_known_records_can_stand_for_unknown_ones():
    tally = Tally.from_rows(
        [(0, "no_concern", False, 10), (0, "no_concern", None, 890), (63, "review", True, 100)]
    )
    for weighted, accuracy in ((False, 100 / 110), (True, 0.9)):
        found = measures(Checklists.of(tally), BASELINE, folds=training_folds(tally, weighted=weighted))
        assert found["held_out_accuracy"] == pytest.approx(accuracy)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("rows", "classes"),
    [
        ([[1, 2]], None),
        ([[1, 1]] * 4, [0, 1, 0, 1]),
        ([[0, 1], [1, 0]], [0, 1]),
        ([[0, np.nan], [1, np.nan], [np.nan, np.nan], [2, np.nan]], [0, 1, UNKNOWN, 2]),
        ([[0, 5], [1, 7], [2, 9], [0, 1]], [0, 0, 0, UNKNOWN]),
    ],
)
def test_every_method_copes_with_next_to_no_data(rows, classes):
    records = Records.tally(np.array(rows), classes, nominal=[True, False])
    for result in compare(records, methods_for(records), clusters=3):
        assert 1 <= result.clusters <= len(records)
        assert all(value is None or np.isfinite(value) for value in result.measures.values())
