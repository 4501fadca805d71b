"""A tree while it is grown and pruned."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from slgraph.algorithms.classifiers.scorers import LEAF, Trees
from slgraph.algorithms.compiled import kernel
from slgraph.core.arrays import Flags, Floats, Ints


@dataclass
class Node:
    rows: int
    # The class share, or a linear model's intercept and slopes.
    output: Any
    feature: int = 0
    threshold: float = 0.0
    children: tuple["Node", ...] = ()

    def flatten(self) -> Trees:
        nodes, links = [self], []
        for node in nodes:
            links.append((len(nodes), len(nodes) + 1) if node.children else (LEAF, LEAF))
            nodes += node.children
        features, thresholds, outputs = zip(*((n.feature, n.threshold, n.output) for n in nodes), strict=True)
        left, right = np.array(links).T
        return Trees.of(features, thresholds, left, right, outputs)


def sort_once(rows: Floats) -> tuple[Floats, Ints]:
    """The features as rows, and for each the samples in its order. Splitting keeps that order."""
    columns = np.ascontiguousarray(rows.T)
    return columns, np.argsort(columns, axis=1, kind="stable")


@kernel
def partition(order: Ints, goes_left: Flags) -> tuple[Ints, Ints]:
    size = goes_left[order[0]].sum()
    left, right = (np.empty((len(order), size), np.int64), np.empty((len(order), order.shape[1] - size), np.int64))
    for f in range(len(order)):
        taken = 0
        for i in range(order.shape[1]):
            if goes_left[order[f, i]]:
                left[f, taken] = order[f, i]
                taken += 1
            else:
                right[f, i - taken] = order[f, i]
    return left, right
