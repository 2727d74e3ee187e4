"""What a tree is grown with. `HCAD` describes each option."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np


@dataclass(frozen=True)
class Options:
    max_depth: int | None = None
    min_leaf_weight: float = 0
    categorical: str | Sequence[int | str] = "auto"
    correlation: str = "spearman"
    distance: str = "mahalanobis"

    def __post_init__(self) -> None:
        depth, weight = self.max_depth, self.min_leaf_weight
        if depth is not None and not (isinstance(depth, Integral) and depth >= 0):
            raise ValueError(f"max_depth must be None or a whole number, zero or more, not {depth!r}.")
        if not (isinstance(weight, Real) and 0 <= weight < math.inf):
            raise ValueError(f"min_leaf_weight must be a number, zero or more, not {weight!r}.")
        listed = np.iterable(self.categorical) and not isinstance(self.categorical, str)
        if not listed and self.categorical not in ("auto", "all"):
            raise ValueError(f'categorical must be "auto", "all" or a list, not {self.categorical!r}.')
        if self.correlation not in ("spearman", "pearson"):
            raise ValueError(f'correlation must be "spearman" or "pearson", not {self.correlation!r}.')
        if self.distance not in ("mahalanobis", "second_attribute"):
            raise ValueError(f'distance must be "mahalanobis" or "second_attribute", not {self.distance!r}.')

    @property
    def second_only(self) -> bool:
        return self.distance == "second_attribute"

    def categorical_columns(self, names: list[str]) -> set[int]:
        if isinstance(self.categorical, str):
            return set(range(len(names))) if self.categorical == "all" else set()
        place: dict[int | str, int] = {key: i for i, name in enumerate(names) for key in (i, name)}
        for column in self.categorical:
            if isinstance(column, bool | np.bool_) or column not in place:
                raise ValueError(f"categorical lists {column!r}, which is no column's name or position.")
        return {place[column] for column in self.categorical}
