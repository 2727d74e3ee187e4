"""Read an array, a list of rows or a DataFrame as columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np

_FEW_ROWS = 16_384
# A yes/no row is then a number small enough to index an array with.
_MOST_BITS = 22
_MOST_PATTERNS = 1 << _MOST_BITS


@dataclass(frozen=True)
class Column:
    cells: np.ndarray
    # When given, the cells are positions in this list, and -1 is a blank.
    lookup: list[Any] | None = None
    # The list is in the categories' own order, which stands.
    is_category: bool = False

    def take(self, rows: np.ndarray) -> "Column":
        return Column(self.cells[rows], self.lookup, self.is_category)


@dataclass(frozen=True)
class Dataset:
    columns: list[Column]
    names: list[str] | None
    # For each row of the input, the row of `columns` that stands for it.
    position: np.ndarray

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    def columns_at(self, rows: np.ndarray) -> list[Column]:
        return [column.take(rows) for column in self.columns]

    def weights(self, sample_weight: Any) -> np.ndarray:
        """The total weight behind each row of `columns`."""
        if sample_weight is None:
            return np.bincount(self.position, minlength=len(self)).astype(float)
        given = np.asarray(sample_weight, dtype=float)
        if given.ndim == 0:
            given = np.full(self.position.shape, given)
        if given.shape != self.position.shape:
            raise ValueError(f"sample_weight has shape {given.shape}, but X has {len(self.position)} rows.")
        if not np.isfinite(given).all() or (given < 0).any():
            raise ValueError("Every sample_weight must be a finite number, zero or more.")
        if not given.any():
            raise ValueError("Every sample_weight is zero, so there is nothing to cluster.")
        return np.bincount(self.position, given, len(self))


def read_dataset(data: Any) -> Dataset:
    names = None
    if hasattr(data, "iloc") and data.ndim == 2:
        _check_shape(data.shape)
        columns = [_frame_column(series) for _, series in data.items()]
        if all(isinstance(name, str) for name in data.columns):
            names = list(data.columns)
        blocks = [column.cells[:, None] for column in columns]
    else:
        if hasattr(data, "toarray"):
            raise TypeError("Sparse input is not supported: pass X.toarray().")
        # NumPy would turn the numbers in a list of mixed rows into text.
        array = np.asarray(data, dtype=object if isinstance(data, list | tuple) else None)
        _check_shape(array.shape)
        columns = [_array_column(cells) for cells in array.T]
        blocks = [column.cells[:, None] for column in columns] if columns[0].lookup is not None else [array]
    size = len(blocks[0])
    patterns = _patterns(blocks) if size > _FEW_ROWS and len(columns) <= _MOST_BITS else None
    if patterns is None:
        return Dataset(columns, names, np.arange(size))
    examples, position = _distinct(patterns)
    return Dataset([column.take(examples) for column in columns], names, position)


def _patterns(blocks: list[np.ndarray]) -> np.ndarray | None:
    """Each row as a number with a digit for each column, or None if there are too many values for that."""
    patterns, span = np.zeros(len(blocks[0]), dtype=np.uint32), 1
    for block in blocks:
        if (found := _digits(block)) is None:
            return None
        (digits, base), width = found, block.shape[1]
        span *= base**width
        if span > _MOST_PATTERNS:
            return None
        patterns *= base**width
        patterns += np.einsum("rc,c->r", digits, base ** np.arange(width, dtype=np.uint32))
    return patterns


def _digits(block: np.ndarray) -> tuple[np.ndarray, int] | None:
    """The cells numbered by value, and how many values there are: at most three, as in yes, no and blank."""
    unnumbered = _differs(block, block.flat[0])
    digits = unnumbered.astype(np.uint8)
    for base in (2, 3):
        unnumbered &= _differs(block, block.flat[unnumbered.argmax()])
        if not unnumbered.any():
            return digits, base
        digits += unnumbered
    return None


def _differs(block: np.ndarray, value: Any) -> np.ndarray:
    return block != value if value == value else block == block  # NaN equals nothing, not even itself.


def _distinct(patterns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One row for each pattern, and each row's place among those. Sorting would be slower."""
    example = np.full(patterns.max() + 1, -1)
    example[patterns] = np.arange(len(patterns))
    present = example >= 0
    return example[present], (present.cumsum() - 1).take(patterns)


def _check_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        raise ValueError(f"Reshape your data: X needs rows of equal length, but its shape is {shape}.")
    if 0 in shape:
        lacking = "feature" if shape[0] else "sample"
        raise ValueError(f"X has 0 {lacking}(s) (shape={shape}) while a minimum of 1 is required.")


def _frame_column(series: Any) -> Column:
    if series.dtype.name == "category":
        return Column(series.array.codes, series.dtype.categories.tolist(), is_category=True)
    # Text that pandas keeps as Python's strings is numbered sooner as a plain array.
    if isinstance(series.dtype, np.dtype) or getattr(series.dtype, "storage", None) == "python":
        return _array_column(np.asarray(series))
    return _numbered(series.array)


def _array_column(cells: np.ndarray) -> Column:
    return _numbered(cells.astype(object, copy=False)) if cells.dtype.kind in "OT" else Column(cells)


def _numbered(cells: Any) -> Column:
    from pandas import factorize  # Training gives booleans, and need not wait for pandas to load.

    try:
        codes, values = factorize(cells)
    except TypeError as error:
        raise TypeError(f"Each cell of the argument must be a string or a number: {error}.") from None
    return Column(codes, values.tolist())
