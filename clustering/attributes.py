"""What is known about each column: its kind, its values in order, and what a blank becomes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clustering.dataset import Column

UNSEEN = -1
_BLANK = -1
# A larger number overflows when it is squared.
_LARGEST = 1e150


@dataclass(frozen=True)
class Attribute:
    name: str
    # The values of a categorical attribute, in order. None for a numeric one.
    categories: tuple[Any, ...] | None
    # What a blank becomes: the most common category, or the median number.
    fill: Any

    def read(self, column: Column) -> np.ndarray:
        """A column as numbers, or as positions among the categories with UNSEEN for a new value."""
        values, codes = _factorise(column)
        if self.categories is None:
            return np.append(_numbers(self.name, values), self.fill)[codes]
        known = {value: code for code, value in enumerate(self.categories)}
        return np.array([known.get(value, UNSEEN) for value in [*values.tolist(), self.fill]], float)[codes]


@dataclass(frozen=True)
class Encoded:
    """The distinct rows, sorted, so that nothing downstream depends on the order they came in."""

    attributes: list[Attribute]
    codes: np.ndarray  # attribute x row: the place of each value among its attribute's values
    weights: np.ndarray
    position: np.ndarray  # for each row given, its distinct row
    numbers: np.ndarray  # attribute i's code c stands for numbers[offsets[i] + c]
    offsets: np.ndarray

    def values(self, attribute: np.ndarray, row: np.ndarray) -> np.ndarray:
        return self.numbers[self.offsets[attribute] + self.codes[attribute, row]]


def encode(columns: list[Column], names: list[str], weights: np.ndarray, categorical: set[int]) -> Encoded:
    """Learn the attributes from rows of positive weight. `categorical` adds to those found to be so."""
    attributes, coded, numbers = [], [], []
    for index, (name, column) in enumerate(zip(names, columns, strict=True)):
        values, codes = _factorise(column)
        if not len(values):
            values, codes = np.array([None]), np.zeros_like(codes)
        blank = codes == _BLANK
        totals = np.bincount(codes + 1, weights)[1:]
        if index in categorical or column.is_category or len(values) <= 2 or not _all_numbers(values):
            fill = typical_code(totals, categorical=True)
            categories = tuple(values.tolist())
            if np.inf in categories or -np.inf in categories:
                raise ValueError(f"Column {name} holds infinity.")
            attributes.append(Attribute(name, categories, categories[fill]))
            numbers.append(np.arange(len(values), dtype=float))
        else:
            fill = typical_code(totals, categorical=False)
            numbers.append(_numbers(name, values))
            attributes.append(Attribute(name, None, float(numbers[-1][fill])))
        codes[blank] = fill
        coded.append(codes.astype(np.min_scalar_type(len(values))))
    sizes = [len(values) for values in numbers]
    stacked = np.array(coded)
    position = _number_rows(stacked, sizes)
    totals = np.bincount(position, weights)
    example = np.empty(len(totals), dtype=np.intp)
    example[position] = np.arange(len(position))
    offsets = np.cumsum([0, *sizes])
    return Encoded(
        attributes, stacked.take(example, axis=1), totals, position, np.concatenate(numbers), offsets
    )


def typical_code(totals: np.ndarray, categorical: bool) -> int:
    """Given each value's weight, in order: the most common category, or the lower median."""
    return int(totals.argmax() if categorical else np.searchsorted(totals.cumsum(), totals.sum() / 2))


def _number_rows(codes: np.ndarray, sizes: list[int]) -> np.ndarray:
    """Each row's place among the distinct rows, in dictionary order."""
    key, span = np.zeros(codes.shape[1], dtype=np.int64), 1
    for column, size in zip(codes, sizes, strict=True):
        if span * size >= 1 << 63:
            distinct, key = np.unique(key, return_inverse=True)
            span = len(distinct)
            if span == len(key):
                return key
        key = key * size + column
        span *= size
    return np.unique(key, return_inverse=True)[1]


def _factorise(column: Column) -> tuple[np.ndarray, np.ndarray]:
    """The values present, in order, and each cell's place among them."""
    cells = column.cells
    if cells.dtype.kind == "c":
        raise ValueError("Complex data not supported.")
    if cells.dtype.kind in "mM":
        cells = np.where(np.isnat(cells), np.nan, cells.astype(f"{cells.dtype.kind}8[us]").astype(np.int64))
    values, codes = _unique(cells)
    if column.lookup is not None:
        present = [None if at == _BLANK else _plain(column.lookup[at]) for at in values.tolist()]
        distinct = [value for value in dict.fromkeys(present) if value is not None]
        if not column.is_category:
            text = sorted(value for value in distinct if isinstance(value, str))
            distinct = [*sorted(value for value in distinct if not isinstance(value, str)), *text]
        place = {value: code for code, value in enumerate(distinct)}
        return np.array(distinct, dtype=object), np.array([place.get(v, _BLANK) for v in present])[codes]
    if values.dtype.kind == "f" and np.isnan(values[-1]):
        codes[codes == len(values) - 1] = _BLANK
        values = values[:-1]
    return (values.astype(str) if values.dtype.kind == "S" else values), codes


def _unique(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if cells.dtype.kind in "biuf":
        cells = np.ascontiguousarray(cells)
        low, high = cells.min(), cells.max()
        is_high = cells == high
        if low < high and (is_high | (cells == low)).all():  # yes/no needs no sort
            return np.array([low, high]), is_high.astype(np.intp)
    return np.unique(cells, return_inverse=True)


def _plain(value: Any) -> Any:
    """A value that JSON can hold. None, NaN, NaT and pandas.NA all become None."""
    try:
        if value is None or value != value:
            return None
    except TypeError:  # pandas.NA is neither true nor false
        return None
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str | int | float):
        return value
    return float(value) if hasattr(value, "__float__") else str(value)


def _all_numbers(values: np.ndarray) -> bool:
    return values.dtype.kind in "biuf" or all(isinstance(value, int | float) for value in values)


def _numbers(name: str, values: np.ndarray) -> np.ndarray:
    if not _all_numbers(values):
        raise ValueError(f"Column {name} was numeric in training, but now holds text.")
    numbers = values.astype(float)
    if (np.abs(numbers) > _LARGEST).any():
        raise ValueError(f"Column {name} holds infinity or a number beyond {_LARGEST:g}.")
    return numbers
