"""The fitted tree as flat arrays, and the way down it."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from clustering.attributes import UNSEEN, Attribute
from clustering.dataset import Column
from clustering.dependency import NONE
from clustering.distance import band_of, squared_distance


@dataclass(frozen=True)
class Cells:
    """The combinations of values met at each split. A band, or a lone attribute's value, is held twice."""

    node: np.ndarray
    first: np.ndarray
    second: np.ndarray
    weight: np.ndarray

    @classmethod
    def joined(cls, parts: list["Cells"]) -> "Cells":
        nothing = cls(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0))
        return cls(
            *(np.concatenate([getattr(part, f.name) for part in (nothing, *parts)]) for f in fields(cls))
        )

    def take(self, which: np.ndarray) -> "Cells":
        return Cells(self.node[which], self.first[which], self.second[which], self.weight[which])

    def nearest(self, node: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """The cell of that node with both values; else the heaviest with one of them; else the heaviest."""
        span = int(max(self.first.max(), self.second.max(), first.max(), second.max())) + 2
        order = self._heaviest_first

        def find(mine: np.ndarray, wanted: np.ndarray) -> np.ndarray:
            keys, rank = np.unique(mine[order], return_index=True)
            at = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
            return np.where(keys[at] == wanted, rank[at], len(order))

        mine, wanted = self.node * span + self.first, node * span + first
        rank = find(mine * span + self.second, wanted * span + second)
        lost = np.flatnonzero(rank == len(order))
        if len(lost):
            node = node[lost]
            by_second = find(self.node * span + self.second, node * span + second[lost])
            partly = np.minimum(find(mine, wanted[lost]), by_second)
            rank[lost] = np.where(partly < len(order), partly, find(self.node, node))
        return order[rank]

    @cached_property
    def _heaviest_first(self) -> np.ndarray:
        return np.lexsort((self.second, self.first, -self.weight))


@dataclass(frozen=True)
class Tree:
    """Node 0 is the root, and a child always comes after its parent."""

    attributes: list[Attribute]
    weight: np.ndarray
    pairs: np.ndarray  # node x 2 attributes: the same one twice if it splits alone, NONE at a leaf
    ellipses: np.ndarray  # 5 x node, for the nodes that split by distance
    cells: Cells
    child: np.ndarray  # the node that each cell leads to
    second_only: bool  # distances are measured on the pair's second attribute alone

    @cached_property
    def labels(self) -> np.ndarray:
        """Each leaf's cluster number, and NONE for other nodes."""
        is_leaf = self.pairs[:, 0] == NONE
        return np.where(is_leaf, is_leaf.cumsum() - 1, NONE)

    @cached_property
    def by_distance(self) -> np.ndarray:
        numeric = np.array([attribute.categories is None for attribute in self.attributes])
        return numeric[self.pairs].any(axis=1) & (self.labels == NONE)

    def predict(self, columns: list[Column]) -> np.ndarray:
        values = np.array([a.read(column) for a, column in zip(self.attributes, columns, strict=True)])
        return self.labels[self._descend(values)]

    def _descend(self, values: np.ndarray) -> np.ndarray:
        """The leaf that each row reaches. `values` is attribute x row, as `Attribute.read` gives them."""
        # A new category has no place on a scale, so in a distance it counts as a blank.
        stand_in = np.array([a.categories.index(a.fill) if a.categories else UNSEEN for a in self.attributes])
        reached = np.zeros(values.shape[1], dtype=np.intp)
        rows = np.arange(len(reached))
        while len(rows := rows[self.labels[reached[rows]] == NONE]):
            node = reached[rows]
            pair = self.pairs[node].T
            cell = values[pair, rows]
            measured = self.by_distance[node]
            if measured.any():
                x, y = np.where(cell == UNSEEN, stand_in[pair], cell)[:, measured]
                ellipses = self.ellipses[:, node[measured]]
                cell[:, measured] = band_of(squared_distance(y if self.second_only else x, y, ellipses))
            reached[rows] = self.child[self.cells.nearest(node, *cell.astype(np.intp))]
        return reached
