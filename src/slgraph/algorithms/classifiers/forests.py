"""The random forest, and bagging of reduced-error trees."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn import ensemble
from sklearn.tree import DecisionTreeClassifier

from slgraph.algorithms.classifiers.base import BinaryClassifier
from slgraph.algorithms.classifiers.scorers import LEAF, Trees
from slgraph.core.arrays import Flags, Floats


class RandomForest(BinaryClassifier):
    """Entropy trees that each try floor(log2 d) + 1 of the d features at a split."""

    def __init__(self, n_estimators: int = 100, random_state: int | None = None) -> None:
        self.n_estimators, self.random_state = n_estimators, random_state

    def _fit(self, rows: Floats, positive: Flags) -> Trees:
        self.forest_ = ensemble.RandomForestClassifier(
            self.n_estimators, criterion="entropy", max_features=rows.shape[1].bit_length(),
            random_state=self.random_state,
        ).fit(rows, positive)  # fmt: skip
        grown = [member.tree_ for member in self.forest_.estimators_]
        return Trees.averaged([_arrays(tree, tree.value[:, 0, 1], tree.children_left == LEAF) for tree in grown])

    def _probability(self, rows: Floats) -> Floats:
        return np.asarray(self.forest_.predict_proba(rows)[:, 1])


class Bagging(BinaryClassifier):
    """The mean of reduced-error trees (WEKA's REPTree), each on a bootstrap sample."""

    def __init__(self, n_estimators: int = 10, random_state: int | None = None) -> None:
        self.n_estimators, self.random_state = n_estimators, random_state

    def _fit(self, rows: Floats, positive: Flags) -> Trees:
        rng = np.random.default_rng(self.random_state)
        samples = rng.integers(len(rows), size=(self.n_estimators, len(rows)))
        return Trees.averaged([_reduced_error_tree(rows[sample], positive[sample], rng) for sample in samples])


def _reduced_error_tree(rows: Floats, positive: Flags, rng: np.random.Generator) -> Trees:
    """Grow on a stratified two thirds. A subtree stays only if it makes fewer errors on the other third."""
    held = np.zeros(len(rows), bool)
    held[np.argsort(positive, kind="stable")[2::3]] = True
    grown = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=int(rng.integers(2**31)))
    tree = grown.fit(rows[~held], positive[~held]).tree_
    paths = grown.decision_path(rows).T
    growing, pruning = (
        paths @ np.column_stack([part & ~positive, part & positive]).astype(float) for part in (~held, held)
    )
    errors = np.where(growing[:, 1] > growing[:, 0], pruning[:, 0], pruning[:, 1]).tolist()
    left, right = tree.children_left.tolist(), tree.children_right.tolist()
    is_leaf = tree.children_left == LEAF
    for node in np.flatnonzero(~is_leaf)[::-1].tolist():  # children come after their parents
        below = errors[left[node]] + errors[right[node]]
        is_leaf[node], errors[node] = errors[node] <= below, min(errors[node], below)
    counts = growing + pruning
    return _arrays(tree, counts[:, 1] / counts.sum(axis=1), is_leaf)


def _arrays(tree: Any, outputs: Floats, is_leaf: Flags) -> Trees:
    arrays = Trees.of(tree.feature, tree.threshold, tree.children_left, tree.children_right, outputs)
    return replace(arrays, children=np.where(is_leaf[:, None], np.int32(LEAF), arrays.children))
