"""Fitted classifiers as arrays. Scoring with them needs no scikit-learn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from slgraph.algorithms.boosted_trees import at_most
from slgraph.algorithms.compiled import kernel, reordering_kernel
from slgraph.algorithms.stored import Stored
from slgraph.core.arrays import Floats, Ints, batches

LEAF = -1


@dataclass(frozen=True)
class Trees(Stored):
    """The mean output of decision trees or rule lists. A row goes left if it is at most the threshold.

    `children` has the left and right node of each, or LEAF. `outputs` has a number per node, or for a
    model tree the intercept and the slopes of a linear model.
    """

    roots: Ints
    features: Ints
    thresholds: Floats
    children: Ints
    outputs: Floats

    @classmethod
    def of(cls, features: Any, thresholds: Any, left: Any, right: Any, outputs: Any) -> "Trees":
        return cls(
            np.zeros(1, np.int32), np.maximum(features, 0).astype(np.int32), at_most(np.asarray(thresholds, float)),
            np.column_stack([left, right]).astype(np.int32), np.asarray(outputs, float).reshape(len(left), -1),
        )  # fmt: skip

    @classmethod
    def averaged(cls, trees: Sequence["Trees"]) -> "Trees":
        starts = np.cumsum([0, *(len(tree.features) for tree in trees[:-1])]).astype(np.int32)
        children = [np.where(t.children == LEAF, LEAF, t.children + s) for t, s in zip(trees, starts, strict=True)]
        features, thresholds, outputs = (
            np.concatenate([getattr(tree, part) for tree in trees]) for part in ("features", "thresholds", "outputs")
        )
        return cls(starts, features, thresholds, np.concatenate(children), outputs)

    def __call__(self, rows: Floats) -> Floats:
        return np.clip(_walk(self.roots, self.features, self.thresholds, self.children, self.outputs, rows), 0, 1)


@dataclass(frozen=True)
class Logistic(Stored):
    slopes: Floats
    intercept: float
    hard: bool = False

    def __call__(self, rows: Floats) -> Floats:
        margins = rows @ self.slopes + self.intercept
        return np.asarray(margins > 0 if self.hard else special.expit(margins), float)


@dataclass(frozen=True)
class BinnedOdds(Stored):
    """Naive Bayes on discretised features: each feature's bin adds its log-odds."""

    cuts: tuple[Floats, ...]
    log_odds: tuple[Floats, ...]
    prior: float

    def __call__(self, rows: Floats) -> Floats:
        parts = zip(rows.T, self.cuts, self.log_odds, strict=True)
        return np.asarray(special.expit(self.prior + sum(odds[cuts.searchsorted(x)] for x, cuts, odds in parts)))


@dataclass(frozen=True)
class RadialBases(Stored):
    centres: Floats
    widths: Floats
    log_weights: Floats
    output: Logistic | None = None

    def memberships(self, rows: Floats) -> Floats:
        x, precisions = rows.astype(float), self.widths**-2
        distances = (
            x**2 @ precisions.T - 2 * x @ (self.centres * precisions).T + (self.centres**2 * precisions).sum(axis=1)
        )
        return np.asarray(special.softmax(self.log_weights - np.log(self.widths).sum(axis=1) - distances / 2, axis=1))

    def __call__(self, rows: Floats) -> Floats:
        return self.output(self.memberships(rows))  # type: ignore[misc]


@dataclass(frozen=True)
class GaussianKernel(Stored):
    """An RBF machine: one matrix product gives every distance, and a compiled loop the exponentials."""

    vectors: Floats
    weights: Floats
    gamma: float
    output: Logistic | None

    def __call__(self, rows: Floats) -> Floats:
        return self.output(self.sums(rows))  # type: ignore[misc]

    def sums(self, rows: Floats) -> Floats:
        x = rows.astype(float)
        left = np.column_stack([x, np.ones(len(x)), (x**2).sum(axis=1)])
        right = self.gamma * np.vstack([-2 * self.vectors.T, (self.vectors**2).sum(axis=1), np.ones(len(self.vectors))])
        sums = [_kernel_sums(left[chunk] @ right, self.weights) for chunk in batches(len(x), 32)]
        return np.concatenate([np.zeros(0), *sums])[:, None]


@dataclass(frozen=True)
class Committee(Stored):
    """MetaSL's weighted mean of its members or, without weights, MNMC's product rule mapped to 0 to 1."""

    members: tuple[Any, ...]
    weights: Floats | None

    def __call__(self, rows: Floats) -> Floats:
        return self.combine(np.array([member(rows) for member in self.members]))

    def combine(self, probabilities: Floats) -> Floats:
        if self.weights is None:
            return np.asarray((1 + probabilities.prod(axis=0) - (1 - probabilities).prod(axis=0)) / 2)
        return np.asarray(self.weights @ probabilities / self.weights.sum())


@kernel
def _walk(roots: Ints, features: Ints, thresholds: Floats, children: Ints, outputs: Floats, rows: Floats) -> Floats:
    """Many rows descend a tree together, so that no step waits for the one before it."""
    out, tile = np.zeros(len(rows)), 1024
    nodes, moving = np.empty(tile, np.uint32), np.empty(tile, np.uint32)
    for start in range(0, len(rows), tile):
        x, sums = rows[start : start + tile], out[start : start + tile]
        for root in roots:
            for i in range(len(x)):
                nodes[i], moving[i] = root, i
            count = len(x) if children[root, 0] != LEAF else 0
            while count:
                still = np.uint32(0)
                for m in range(count):
                    row = moving[m]
                    node = nodes[row]
                    node = np.uint32(children[node, np.uint32(x[row, np.uint32(features[node])] > thresholds[node])])
                    nodes[row], moving[still] = node, row
                    still = np.uint32(still + (children[node, 0] != LEAF))
                count = int(still)
            for i in range(len(x)):
                sums[i] += outputs[nodes[i], 0]
                for f in range(1, outputs.shape[1]):
                    sums[i] += outputs[nodes[i], f] * x[i, f - 1]
    return out / len(roots)


@reordering_kernel
def _kernel_sums(distances: Floats, weights: Floats) -> Floats:
    """Sums of weights times exp(-distance), to 1e-13 each: a short series for exp(-d/32), squared five times."""
    out = np.zeros(len(distances))
    for i in range(len(distances)):
        row, total = distances[i], 0.0
        for j in range(len(weights)):
            z = (row[j] if row[j] < 36 else 36.0) * (-1 / 32)
            tail = 1 / 720 + z * (1 / 5040 + z * (1 / 40320 + z * (1 / 362880 + z * (1 / 3628800))))
            e = 1 + z * (1 + z * (1 / 2 + z * (1 / 6 + z * (1 / 24 + z * (1 / 120 + z * tail)))))
            for _ in range(5):
                e *= e
            total += weights[j] * e
        out[i] = total
    return out
