"""Choosing how to split nodes. A full tree has about as many nodes as rows, so many are split at once."""

from dataclasses import dataclass

import numpy as np

from clustering.attributes import Encoded
from clustering.dependency import NONE, choose_pairs
from clustering.distance import band_of, fit_ellipses, squared_distance
from clustering.options import Options
from clustering.tree import Cells


@dataclass(frozen=True)
class OpenNodes:
    """Nodes that may yet be split."""

    ids: np.ndarray
    available: np.ndarray  # node x attribute: those not used on the way here
    rows: np.ndarray  # the first node's rows, then the second's, and so on
    sizes: np.ndarray

    def __len__(self) -> int:
        return len(self.ids)

    def where(self, keep: np.ndarray) -> "OpenNodes":
        rows = self.rows[keep.repeat(self.sizes)]
        return OpenNodes(self.ids[keep], self.available[keep], rows, self.sizes[keep])


@dataclass(frozen=True)
class Splits:
    """Rows fall into cells, and cells into branches. `cells.node` and `origin` are places in `nodes`."""

    nodes: OpenNodes
    pairs: np.ndarray
    ellipses: np.ndarray
    cells: Cells
    origin: np.ndarray  # the node that each branch leaves
    branch_of_cell: np.ndarray
    branch_of_row: np.ndarray

    def branches(self, ids: np.ndarray) -> OpenNodes:
        """The branches as open nodes with these ids, and without the pair that was used."""
        available = self.nodes.available.copy()
        np.put_along_axis(available, self.pairs, False, axis=1)
        rows = self.nodes.rows[np.argsort(self.branch_of_row, kind="stable")]
        return OpenNodes(ids, available[self.origin], rows, np.bincount(self.branch_of_row))


class Splitter:
    def __init__(self, data: Encoded, options: Options) -> None:
        self._data, self._options = data, options
        self._is_numeric = np.array([attribute.categories is None for attribute in data.attributes])

    def split(self, nodes: OpenNodes) -> Splits | None:
        """The splits of those nodes in which an available attribute varies, if there are any."""
        if not nodes:
            return None
        pairs = choose_pairs(self._data, nodes.rows, nodes.sizes, nodes.available, self._options.correlation)
        varies = pairs[:, 0] != NONE
        if not varies.any():
            return None
        nodes, pairs = nodes.where(varies), pairs[varies]
        node_of_row = np.arange(len(nodes)).repeat(nodes.sizes)
        values, ellipses = self._values_split_on(nodes.rows, node_of_row, pairs)
        cells, cell_of_row = _tally(node_of_row, values, self._data.weights[nodes.rows])
        heads, branch = _join_light_cells(cells, self._options.min_leaf_weight)
        return Splits(nodes, pairs, ellipses, cells, cells.node[heads], branch, branch[cell_of_row])

    def _values_split_on(
        self, rows: np.ndarray, node_of_row: np.ndarray, pairs: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each row's two categories, or its distance band twice; and each node's ellipse."""
        attributes = pairs[node_of_row].T
        categories = self._data.codes[attributes, rows].astype(np.intp)
        by_distance = self._is_numeric[pairs].any(axis=1)
        if not by_distance.any():
            return categories, np.zeros((5, len(pairs)))
        y = self._data.values(attributes[1], rows)
        x = y if self._options.second_only else self._data.values(attributes[0], rows)
        ellipses = fit_ellipses(x, y, self._data.weights[rows], node_of_row)
        bands = band_of(squared_distance(x, y, ellipses.take(node_of_row, axis=1)))
        return np.where(by_distance[node_of_row], bands, categories), ellipses


def _tally(node_of_row: np.ndarray, values: np.ndarray, weights: np.ndarray) -> tuple[Cells, np.ndarray]:
    """The cells that hold a row, and each row's cell."""
    first, second = values
    shape = (int(node_of_row[-1]) + 1, int(first.max()) + 1, int(second.max()) + 1)
    keys, cell_of_row = np.unique(
        np.ravel_multi_index((node_of_row, first, second), shape), return_inverse=True
    )
    node, first, second = np.unravel_index(keys, shape)
    return Cells(node, first, second, np.bincount(cell_of_row, weights)), cell_of_row


def _join_light_cells(cells: Cells, min_leaf_weight: float) -> tuple[np.ndarray, np.ndarray]:
    """The cells that head a branch, and each cell's branch. A cell that is too light joins the nearest."""
    is_head = cells.weight >= min_leaf_weight
    if is_head.all():
        everything = np.arange(len(is_head))
        return everything, everything
    headless = np.flatnonzero(np.bincount(cells.node, is_head) == 0)
    is_head[np.searchsorted(cells.node, headless)] = True
    heads = np.flatnonzero(is_head)
    return heads, cells.take(heads).nearest(cells.node, cells.first, cells.second)
