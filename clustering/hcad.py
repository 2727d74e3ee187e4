"""HCAD as a scikit-learn estimator."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from clustering.builder import fit_tree
from clustering.dataset import read_dataset
from clustering.json_form import read_tree, write_tree
from clustering.nodes import Node, list_nodes
from clustering.options import Options
from clustering.tree import Tree

_FORMAT = "hcad-tree/1"


class HCAD(ClusterMixin, BaseEstimator):
    """Hierarchical Clustering based on Attribute Dependency.

    Each node splits its rows on the two remaining attributes that are most correlated there.
    The leaves are the clusters. Labels play no part.

    max_depth: the most splits between the root and a leaf.
    min_leaf_weight: a lighter branch joins its nearest sibling. Without weights, it counts rows.
    categorical: "auto" takes category, text, boolean and two-valued columns as categorical.
        "all", or a list of column names or positions, adds to them.
    correlation: "spearman", or "pearson" as in the paper's worked example.
    distance: "mahalanobis", or "second_attribute" as in the paper's worked example.

    After `fit`: `labels_`, `n_clusters_`, `nodes_`, `leaves_`, `dependency_matrix_`, `attributes_`,
    `n_features_in_` and, for a DataFrame, `feature_names_in_`.
    """

    def __init__(
        self,
        *,
        max_depth: int | None = None,
        min_leaf_weight: float = 0,
        categorical: str | Sequence[int | str] = "auto",
        correlation: str = "spearman",
        distance: str = "mahalanobis",
    ) -> None:
        self.max_depth = max_depth
        self.min_leaf_weight = min_leaf_weight
        self.categorical = categorical
        self.correlation = correlation
        self.distance = distance

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Grow the tree. A weight counts as that many copies of its row; `y` is ignored."""
        options, dataset = Options(**self.get_params()), read_dataset(X)
        tree, self.labels_, self.dependency_matrix_ = fit_tree(dataset, options, sample_weight)
        self._adopt(tree, named=dataset.names is not None)
        return self

    def fit_predict(self, X: Any, y: Any = None, sample_weight: Any = None) -> np.ndarray:
        return self.fit(X, sample_weight=sample_weight).labels_

    def predict(self, X: Any) -> np.ndarray:
        """The cluster of each row. Values that a node never met follow its most similar branch."""
        check_is_fitted(self)
        dataset = read_dataset(X)
        # scikit-learn refuses column names that repeat or are only partly text, so those go unchecked.
        well_named = len(set(dataset.names or ())) == len(dataset.columns)
        validate_data(self, X if well_named else [dataset.columns], reset=False, skip_check_array=True)
        return self.tree_.predict(dataset.columns).take(dataset.position)

    @cached_property
    def nodes_(self) -> list[Node]:
        """Every node, the root first and each child after its parent."""
        check_is_fitted(self)
        return list_nodes(self.tree_)

    @cached_property
    def leaves_(self) -> list[Node]:
        """The leaves, in the order of their cluster numbers."""
        return [node for node in self.nodes_ if node.label is not None]

    def path(self, label: int) -> list[Node]:
        """The nodes on the way down to a cluster, without the root."""
        node, path = self.leaves_[label], []
        while node.parent is not None:
            path.append(node)
            node = self.nodes_[node.parent]
        return path[::-1]

    def to_dict(self) -> dict[str, Any]:
        """The fitted model as JSON values. It holds no `labels_`."""
        check_is_fitted(self)
        matrix = np.where(np.isnan(self.dependency_matrix_), np.array(None), self.dependency_matrix_)
        options = vars(Options(**self.get_params()))
        return {
            "format": _FORMAT,
            "params": {name: np.asarray(value, dtype=object).tolist() for name, value in options.items()},
            "named_columns": hasattr(self, "feature_names_in_"),
            "dependency_matrix": matrix.tolist(),
            **write_tree(self.tree_),
        }

    @classmethod
    def from_dict(cls, form: Any) -> Self:
        try:
            if form["format"] != _FORMAT:
                raise ValueError(f"its format is not {_FORMAT}")
            model = cls(**form["params"])
            options = Options(**model.get_params())
            model._adopt(read_tree(form, options.second_only), named=form["named_columns"])
            width = model.n_features_in_
            model.dependency_matrix_ = np.array(form["dependency_matrix"], dtype=float).reshape(width, width)
        except KeyError as error:
            raise ValueError(f"This is not an HCAD tree: {error} is missing.") from None
        except (TypeError, ValueError, OverflowError) as error:
            raise ValueError(f"This is not an HCAD tree: {str(error).rstrip('.')}.") from None
        return model

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), allow_nan=False, default=np.generic.item)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        return cls.from_dict(json.loads(text))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        return tags

    def _adopt(self, tree: Tree, named: bool) -> None:
        for stale in ("nodes_", "leaves_", "feature_names_in_"):
            self.__dict__.pop(stale, None)
        self.tree_ = tree
        self.attributes_ = tree.attributes
        self.n_features_in_ = len(tree.attributes)
        self.n_clusters_ = int(tree.labels.max()) + 1
        if named:
            self.feature_names_in_ = np.array([attribute.name for attribute in tree.attributes], dtype=object)
