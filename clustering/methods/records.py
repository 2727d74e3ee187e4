"""The data that every method is given: distinct rows, each with how often it occurs in each class."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from clustering.attributes import typical_code
from clustering.dataset import read_dataset

UNKNOWN = -1


@dataclass(frozen=True)
class Records:
    # Row x column, with NaN for a blank. A nominal column holds codes, whose order means nothing.
    values: np.ndarray
    nominal: np.ndarray
    # Row x class, and then one more column for those whose class is unknown.
    counts: np.ndarray

    @classmethod
    def tally(
        cls,
        values: np.ndarray,
        classes: np.ndarray | None = None,
        nominal: Sequence[bool] | None = None,
    ) -> "Records":
        """Count repeated rows. `classes` are numbered from 0, or UNKNOWN. The order of rows is forgotten."""
        dataset = read_dataset(np.asarray(values, dtype=float))
        rows = np.column_stack([column.cells for column in dataset.columns])
        rows, position = np.unique(np.where(np.isnan(rows), np.inf, rows), axis=0, return_inverse=True)
        classes = np.full(len(values), UNKNOWN) if classes is None else np.asarray(classes, dtype=int)
        counts = np.zeros((len(rows), classes.max() + 2), dtype=np.int64)
        np.add.at(counts, (position.ravel()[dataset.position], classes), 1)
        kinds = np.zeros(rows.shape[1], dtype=bool) if nominal is None else np.array(nominal, dtype=bool)
        return cls(np.where(np.isinf(rows), np.nan, rows), kinds, counts)

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def weights(self) -> np.ndarray:
        return self.counts.sum(axis=1)

    @property
    def total(self) -> int:
        return int(self.weights.sum())

    @property
    def class_counts(self) -> np.ndarray:
        return self.counts[:, :-1]

    @property
    def classes_present(self) -> int:
        return int(self.class_counts.any(axis=0).sum())

    def with_counts(self, counts: np.ndarray) -> "Records":
        present = counts.any(axis=1)
        return replace(self, values=self.values[present], counts=counts[present])

    def sample(self, size: int) -> np.ndarray:
        """Counts for at most that many of the records, drawn the same way every time."""
        if self.total <= size:
            return self.counts
        drawn = np.random.default_rng(0).multivariate_hypergeometric(self.counts.ravel(), size)
        return drawn.reshape(self.counts.shape)

    def folds(self, count: int) -> Iterator[np.ndarray]:
        """Counts to hold out. Each record of known class is in one fold, and each class is dealt evenly."""
        cells = np.arange(self.counts.size).reshape(self.counts.shape)
        random = np.random.default_rng(0)
        by_class = zip(cells.T, self.class_counts.T, strict=False)
        pack = np.concatenate([random.permutation(cell.repeat(times)) for cell, times in by_class])
        for fold in range(min(count, len(pack))):
            yield np.bincount(pack[fold::count], minlength=cells.size).reshape(cells.shape)


class Points:
    """Rows as complete vectors: blanks filled as HCAD fills them, and nominal columns one-hot."""

    def __init__(self, records: Records) -> None:
        self._fills = np.zeros(records.values.shape[1])
        self._categories: dict[int, np.ndarray] = {}
        for index, column in enumerate(records.values.T):
            known = ~np.isnan(column)
            if not known.any():
                continue
            values, codes = np.unique(column[known], return_inverse=True)
            totals = np.bincount(codes, records.weights[known])
            self._fills[index] = values[typical_code(totals, categorical=records.nominal[index])]
            if records.nominal[index] and len(values) > 2:
                self._categories[index] = values

    def filled(self, values: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(values), self._fills, values)

    def __call__(self, values: np.ndarray) -> np.ndarray:
        filled = self.filled(values)
        one_hot = [filled[:, [index]] == categories for index, categories in self._categories.items()]
        return np.hstack([np.delete(filled, list(self._categories), axis=1), *one_hot])
