"""LightGBM's fitted trees as arrays, scored several times as fast as by its own `predict`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from slgraph.algorithms.compiled import kernel
from slgraph.algorithms.stored import Stored
from slgraph.core.arrays import Floats, Ints

MOST_LEAVES = 32
TILE = 512


@dataclass(frozen=True)
class BoostedTrees(Stored):
    """Trees of at most 32 leaves, numbered from the left, with a bit each.

    Every split is tested, without branching. One that sends a row right clears the bits of the leaves on
    its left, and the lowest bit that survives is the row's leaf.
    """

    features: Ints
    thresholds: Floats
    masks: Ints
    leaves: Floats
    # The mean output below each split, on its left and its right and in all, for `contributions`.
    means: Floats
    spans: Ints

    @classmethod
    def from_lightgbm(cls, booster: Any) -> "BoostedTrees":
        roots = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
        shape = (len(roots), MOST_LEAVES)
        trees = cls(
            np.zeros(shape, np.int32), np.full(shape, np.inf, np.float32), np.zeros(shape, np.uint32),
            np.zeros(shape, np.float32), np.zeros((*shape, 3), np.float32), np.zeros(shape, np.uint32),
        )  # fmt: skip
        for index, root in enumerate(roots):
            trees._fill(index, root, 0)
        return trees

    def __call__(self, values: Floats) -> Floats:
        """The log-odds for each column of `values`, which has a row per feature."""
        return _score(self.features, self.thresholds, self.masks, self.leaves, np.ascontiguousarray(values))

    def contributions(self, values: Floats) -> Floats:
        """For one pair, how far each feature moved the log-odds along the paths that it took."""
        right = values[self.features] > self.thresholds
        alive = np.bitwise_and.reduce(np.where(right, self.masks, np.uint32(0xFFFFFFFF)), axis=1)
        on_path = (self.spans & (alive & (~alive + np.uint32(1)))[:, None]) > 0
        moves = np.where(right, self.means[..., 1], self.means[..., 0]) - self.means[..., 2]
        return np.bincount(self.features[on_path], moves[on_path], len(values)).astype(float)

    def _fill(self, tree: int, node: dict[str, Any], first: int) -> tuple[int, float]:
        """Store a subtree whose leftmost leaf is `first`. Return the next free leaf and its mean output."""
        if "leaf_value" in node:
            self.leaves[tree, first] = node["leaf_value"]
            return first + 1, node["leaf_value"]
        middle, left = self._fill(tree, node["left_child"], first)
        end, right = self._fill(tree, node["right_child"], middle)
        split = (tree, middle - 1)
        self.features[split], self.thresholds[split] = (node["split_feature"], at_most(np.array(node["threshold"])))
        self.masks[split] = 0xFFFFFFFF ^ ((1 << middle) - (1 << first))
        self.spans[split], self.means[split] = ((1 << end) - (1 << first), (left, right, node["internal_value"]))
        return end, node["internal_value"]


def at_most(thresholds: Floats) -> Floats:
    """The greatest float32 that is not above each threshold, so that float32 rows split exactly as before."""
    rounded = thresholds.astype(np.float32)
    return np.where(rounded > thresholds, np.nextafter(rounded, np.float32(-np.inf)), rounded)


@kernel
def _score(features: Ints, thresholds: Floats, masks: Ints, leaves: Floats, values: Floats) -> Floats:
    everything = np.uint32(0xFFFFFFFF)
    out = np.zeros(values.shape[1] + TILE, np.float32)
    tile, alive = np.zeros((len(values), TILE), np.float32), np.empty(TILE, np.uint32)
    for start in range(0, values.shape[1], TILE):
        for f in range(len(values)):
            source, target = values[f, start : start + TILE], tile[f]
            for i in range(len(source)):
                target[i] = source[i]
        sums = out[start : start + TILE]
        for tree in range(len(features)):
            alive[:] = everything
            # Four splits at a time, to load and store the bits less often.
            for s in range(0, MOST_LEAVES, 4):
                x0, x1 = tile[features[tree, s]], tile[features[tree, s + 1]]
                x2, x3 = tile[features[tree, s + 2]], tile[features[tree, s + 3]]
                t0, t1, t2, t3 = (
                    thresholds[tree, s],
                    thresholds[tree, s + 1],
                    thresholds[tree, s + 2],
                    thresholds[tree, s + 3],
                )
                m0, m1, m2, m3 = masks[tree, s], masks[tree, s + 1], masks[tree, s + 2], masks[tree, s + 3]
                for i in range(TILE):
                    alive[i] &= (
                        (m0 if x0[i] > t0 else everything)
                        & (m1 if x1[i] > t1 else everything)
                        & (m2 if x2[i] > t2 else everything)
                        & (m3 if x3[i] > t3 else everything)
                    )
            outputs = leaves[tree]
            for i in range(TILE):
                sums[i] += outputs[trailing_zeros(alive[i])]  # type: ignore[call-arg]
    return out[: values.shape[1]]
