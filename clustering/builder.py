"""Building the tree, a level at a time. It needs no scikit-learn, which is slow to load."""

import math
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import ThreadpoolController

from clustering.attributes import Encoded, encode
from clustering.dataset import Dataset
from clustering.dependency import NONE, dependency_matrix
from clustering.options import Options
from clustering.splitter import OpenNodes, Splits, Splitter
from clustering.tree import Cells, Tree

_thread_pools = cache(ThreadpoolController)


class Fit(NamedTuple):
    tree: Tree
    labels: np.ndarray  # for each row of the input
    dependency_matrix: np.ndarray


def fit_tree(dataset: Dataset, options: Options, sample_weight: ArrayLike | None = None) -> Fit:
    """A row that weighs nothing is labelled, but shapes nothing."""
    weights = dataset.weights(sample_weight)
    names = dataset.names or [f"x{index}" for index in range(len(dataset.columns))]
    counted = weights > 0
    columns = dataset.columns if counted.all() else dataset.columns_at(counted)
    data = encode(columns, names, weights[counted], options.categorical_columns(names))
    # The products are many and small. On a busy machine BLAS threads made them ten times as slow.
    with _thread_pools().limit(limits=1, user_api="blas"):
        tree, leaf_of_row = _Builder(data, options).build()
        dependencies = dependency_matrix(data, options.correlation)
    labels = np.empty(len(dataset), dtype=np.intp)
    labels[counted] = tree.labels[leaf_of_row][data.position]
    if not counted.all():
        labels[~counted] = tree.predict(dataset.columns_at(~counted))
    return Fit(tree, labels.take(dataset.position), dependencies)


class _Builder:
    """Decides which nodes go to the splitter, and numbers and records what comes back."""

    def __init__(self, data: Encoded, options: Options) -> None:
        self._data, self._options = data, options
        # Every split has two children or more, which bounds the number of nodes.
        self._nodes = np.zeros(
            2 * len(data.weights),
            [("weight", float), ("depth", int), ("pair", int, 2), ("ellipse", float, 5)],
        )
        self._nodes["pair"] = NONE
        self._nodes["weight"][0], self._node_count = data.weights.sum(), 1
        self._cells: list[Cells] = []
        self._children: list[np.ndarray] = []

    def build(self) -> tuple[Tree, np.ndarray]:
        """The tree, and the leaf of each distinct row."""
        width, size = self._data.codes.shape
        splitter, node_of_row = Splitter(self._data, self._options), np.zeros(size, dtype=np.intp)
        nodes = OpenNodes(np.array([0]), np.ones((1, width), dtype=bool), np.arange(size), np.array([size]))
        while splits := splitter.split(self._within_limits(nodes)):
            nodes = splits.branches(self._record(splits))
            node_of_row[nodes.rows] = nodes.ids.repeat(nodes.sizes)
        return self._stored_tree(), node_of_row

    def _within_limits(self, nodes: OpenNodes) -> OpenNodes:
        max_depth = math.inf if self._options.max_depth is None else self._options.max_depth
        shallow = self._nodes["depth"][nodes.ids] < max_depth
        heavy = self._nodes["weight"][nodes.ids] >= 2 * self._options.min_leaf_weight
        return nodes.where((nodes.sizes > 1) & shallow & heavy)

    def _record(self, splits: Splits) -> np.ndarray:
        """The id of each branch. A pair that separates nothing leaves one branch, which is its node again."""
        ids, separated = splits.nodes.ids, np.bincount(splits.origin) > 1
        self._nodes["pair"][ids[separated]] = splits.pairs[separated]
        self._nodes["ellipse"][ids] = splits.ellipses.T

        parents, is_new = ids[splits.origin], separated[splits.origin]
        branches = np.where(is_new, self._node_count + is_new.cumsum() - 1, parents)
        self._node_count += int(is_new.sum())
        self._nodes["depth"][branches] = self._nodes["depth"][parents] + is_new
        self._nodes["weight"][branches] = np.bincount(splits.branch_of_cell, splits.cells.weight)

        kept = separated[splits.cells.node]
        self._cells.append(replace(splits.cells, node=ids[splits.cells.node]).take(kept))
        self._children.append(branches[splits.branch_of_cell[kept]])
        return branches

    def _stored_tree(self) -> Tree:
        nodes = self._nodes[: self._node_count]
        return Tree(
            self._data.attributes,
            weight=nodes["weight"].copy(),
            pairs=nodes["pair"].copy(),
            ellipses=nodes["ellipse"].T.copy(),
            cells=Cells.joined(self._cells),
            child=np.concatenate([np.zeros(0, dtype=np.intp), *self._children]),
            second_only=self._options.second_only,
        )
