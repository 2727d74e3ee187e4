"""Run methods on the same records and the same folds, and measure each."""

import time
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from clustering.measures import AGAINST_CLASSES, Separation, separation
from clustering.methods.gower import Gower
from clustering.methods.interface import Clustering, Method
from clustering.methods.limit import AtLimit, chances_of_a_flag, held_to_limit
from clustering.methods.records import Records

FOLDS = 5
SEPARATION_SAMPLE = 1_500
MEASURES = (*AGAINST_CLASSES, "held_out_accuracy", "held_out_balanced_accuracy", *asdict(Separation()))


@dataclass(frozen=True)
class Result:
    method: str
    uses_classes: bool
    # To fit once and give every row its cluster.
    seconds: float
    clusters: int
    # By the names in MEASURES. None where there are no classes, or the measure is undefined.
    measures: dict[str, float | None]
    # The share of each class that was placed rightly when held out.
    recalls: list[float]
    note: str
    at_limit: AtLimit | None = None


class Fold(NamedTuple):
    """Rows to fit on and rows to test. The classes say how many records of each a row stands for."""

    training: Records
    training_classes: np.ndarray
    tested: np.ndarray
    tested_classes: np.ndarray


def plain_folds(records: Records) -> list[Fold]:
    """Every record of known class counts once."""
    folds = []
    for counts in records.folds(FOLDS):
        training, tested = records.with_counts(records.counts - counts), records.with_counts(counts)
        folds.append(Fold(training, training.class_counts, tested.values, tested.class_counts))
    return folds


def compare(
    records: Records,
    methods: Iterable[Method],
    clusters: int | None = None,
    folds: Sequence[Fold] | None = None,
    balance_classes: bool = False,
    false_flag_limit: float | None = None,
) -> Iterator[Result]:
    """A result for each method, as it finishes.

    `clusters` defaults to the number of classes, or 2. `balance_classes` is for when one is rare.
    `false_flag_limit`, for two classes, is the share of the first that may be taken for the second.
    """
    has_classes = records.classes_present > 1
    folds = folds or (plain_folds(records) if has_classes else [])
    wanted = clusters or max(records.classes_present, 2)
    sample = np.arange(len(records)).repeat(records.sample(SEPARATION_SAMPLE).sum(axis=1))
    distances = Gower.fit(records)(records.values[sample], records.values[sample])
    np.fill_diagonal(distances, 0)
    for method in methods:
        measures: dict[str, float | None] = dict.fromkeys(MEASURES)
        recalls: list[float] = []
        at_limit = None
        # One thread makes the times comparable, and leaves a shared server its other cores.
        with threadpool_limits(1), warnings.catch_warnings():
            # Finding fewer clusters than were asked for shows in the result.
            warnings.simplefilter("ignore", ConvergenceWarning)
            if has_classes:
                tested = [_test(fold, method, wanted) for fold in folds]
                truth = np.concatenate([fold.tested_classes for fold in folds])
                guesses = np.concatenate([each.guesses(balance_classes) for each in tested])
                accuracy, recalls = _held_out(guesses, truth)
                if false_flag_limit is not None:
                    chances = np.concatenate([each.chances(false_flag_limit) for each in tested])
                    at_limit = held_to_limit(chances, truth, false_flag_limit)
                measures["held_out_accuracy"] = accuracy
                measures["held_out_balanced_accuracy"] = float(np.mean(recalls))
            started = time.perf_counter()
            fitted = method.fit(records, wanted)
            labels = _training_labels(fitted, records)
            seconds = time.perf_counter() - started
            if has_classes:
                measures |= _against_classes(records, labels)
            measures |= asdict(separation(distances, labels[sample]))
        found = len(np.unique(labels))
        yield Result(
            method.name, method.uses_classes, seconds, found, measures, recalls, fitted.note, at_limit
        )


class _Tested(NamedTuple):
    """A fold's tested rows in their clusters. A classifier has no `votes`: its clusters are the classes."""

    clusters: np.ndarray
    votes: np.ndarray | None  # the training rows, as [cluster, class]

    def guesses(self, balance_classes: bool) -> np.ndarray:
        """A cluster takes the most common class of its training rows.

        That would never find a rare class, so with `balance_classes` it takes instead the class that has the
        largest share of its own rows there.
        """
        if self.votes is None:
            return self.clusters
        overall = self.votes.sum(axis=0)
        votes = self.votes / overall.clip(min=1) if balance_classes else self.votes
        # Ties, and clusters with no known class, go to the most common class.
        return (votes + 1e-9 * (overall == overall.max())).argmax(axis=1)[self.clusters]

    def chances(self, limit: float) -> np.ndarray:
        return self.clusters if self.votes is None else chances_of_a_flag(self.votes, limit)[self.clusters]


def _test(fold: Fold, method: Method, clusters: int) -> _Tested:
    fitted = method.fit(fold.training, clusters)
    found = fitted.assign(fold.tested)
    if fitted.gives_classes:
        return _Tested(found, None)
    labels = _training_labels(fitted, fold.training)
    votes = np.zeros((max(labels.max(), found.max()) + 1, fold.training_classes.shape[1]))
    np.add.at(votes, labels, fold.training_classes)
    return _Tested(found, votes)


def _held_out(guesses: np.ndarray, truth: np.ndarray) -> tuple[float, list[float]]:
    """Accuracy, and the recall of each class that is present, from one guess for each tested row."""
    right = (truth * (guesses[:, None] == np.arange(truth.shape[1]))).sum(axis=0)
    present = truth.any(axis=0)
    return float(right.sum() / truth.sum()), (right[present] / truth.sum(axis=0)[present]).tolist()


def _training_labels(fitted: Clustering, records: Records) -> np.ndarray:
    return fitted.assign(records.values) if fitted.labels is None else fitted.labels


def _against_classes(records: Records, labels: np.ndarray) -> dict[str, float]:
    classes, rows = np.nonzero(records.class_counts.T)
    times = records.class_counts[rows, classes]
    known = classes.repeat(times), labels[rows].repeat(times)
    return {name: float(measure(*known)) for name, measure in AGAINST_CLASSES.items()}
