"""The HCAD tree of a tally, and its paths in terms of checklist items."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from clustering.builder import fit_tree
from clustering.dataset import Column, read_dataset
from clustering.nodes import Node, list_nodes
from clustering.options import Options
from clustering.tree import Tree
from rules.items import KEYS, pattern_of
from rules.learning.patterns import ANSWERS, Flags

DEPTH = 4
LEAST_LEAF = 20

Path = tuple[tuple[str, bool], ...]


@dataclass(frozen=True, eq=False)
class ChecklistTree:
    stored: Tree
    nodes: list[Node]
    dependencies: np.ndarray

    @classmethod
    def grow(cls, children: np.ndarray) -> Self:
        """Outcomes play no part, so every checklist helps."""
        seen = np.flatnonzero(children)
        fit = fit_tree(read_dataset(ANSWERS[seen]), Options(DEPTH, LEAST_LEAF), children[seen])
        return cls(fit.tree, list_nodes(fit.tree), fit.dependency_matrix)

    @cached_property
    def paths(self) -> list[Path]:
        """For each node, the answers that all its children share, from the root down."""
        paths: list[Path] = []
        for node in self.nodes:
            steps = tuple((KEYS[column], bool(answer)) for column, answer in node.conditions.items())
            paths.append(steps if node.parent is None else paths[node.parent] + steps)
        return paths

    @cached_property
    def paths_by_yes_answers(self) -> dict[int, Path]:
        """The paths without their no answers, which no rule uses. The root's is empty: it is for everyone."""
        paths: dict[int, Path] = {}
        for path in sorted(self.paths, key=len):
            yes_steps = tuple(step for step in path if step[1])
            paths.setdefault(pattern_of(key for key, _ in yes_steps), yes_steps)
        return paths

    def members(self) -> list[Flags]:
        """For each node, the patterns that reach it."""
        labels = self.stored.predict([Column(answers) for answers in ANSWERS.T])
        members: list[Flags] = [np.zeros(len(labels), dtype=bool) for _ in self.nodes]
        for node in reversed(self.nodes):
            if node.label is not None:
                members[node.id] = labels == node.label
            if node.parent is not None:
                members[node.parent] |= members[node.id]
        return members
