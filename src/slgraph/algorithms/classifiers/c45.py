"""J48 and PART: C4.5's tree and the rule lists made from its partial trees, with WEKA's defaults."""

import math
from statistics import NormalDist

import numpy as np

from slgraph.algorithms.classifiers.base import BinaryClassifier
from slgraph.algorithms.classifiers.nodes import Node, partition, sort_once
from slgraph.algorithms.classifiers.scorers import LEAF, Trees
from slgraph.algorithms.compiled import kernel
from slgraph.core.arrays import Flags, Floats, Ints

# A simpler tree wins unless it is estimated to make this many more errors.
TOLERANCE = 0.1
DEEPEST = 300


class _C45(BinaryClassifier):
    def __init__(self, confidence: float = 0.25, min_leaf: int = 2) -> None:
        self.confidence, self.min_leaf = confidence, min_leaf


class J48(_C45):
    """A tree split by gain ratio, then pruned by estimated errors, with subtree raising."""

    def _fit(self, rows: Floats, positive: Flags) -> Trees:
        grower = _Grower(rows, positive, self.confidence, self.min_leaf)
        root, _ = grower.grow(grower.order)
        grower.prune(root, np.arange(len(rows)))
        return root.flatten()


class PART(_C45):
    """A list of rules. Each is the largest leaf of a partial tree on the rows that no earlier rule covers."""

    def _fit(self, rows: Floats, positive: Flags) -> Trees:
        grower = _Grower(rows, positive, self.confidence, self.min_leaf)
        order, table = grower.order, list[tuple[int, float, int, int, float]]()
        while order.shape[1]:
            conditions, leaf = _largest_leaf(grower.grow_partly(order)[0])
            covered, next_rule = np.ones(len(rows), bool), len(table) + len(conditions) + 1
            for feature, threshold, side in conditions:
                covered &= (grower.columns[feature] > threshold) == side
                onward = (next_rule, len(table) + 1) if side else (len(table) + 1, next_rule)
                table.append((feature, threshold, *onward, 0.0))
            table.append((0, 0.0, LEAF, LEAF, leaf.output))
            order = partition(order, covered)[1]
        return Trees.of(*zip(*table, strict=True))


class _Grower:
    def __init__(self, rows: Floats, positive: Flags, confidence: float, min_leaf: int) -> None:
        self.columns, self.order = sort_once(rows)
        self.positive, self.confidence, self.min_leaf = positive, confidence, min_leaf
        self._z = NormalDist().inv_cdf(1 - confidence)
        self._values = np.sort(self.columns, axis=1)
        counts = np.arange(len(rows) + 1)
        self._n_log_n = np.log2(np.maximum(counts, 1), dtype=float) * counts.astype(float)

    def grow(self, order: Ints, depth: int = 0) -> tuple[Node, float]:
        """A subtree and its training errors. One that reduces none is collapsed."""
        node, parts = self._split(order, depth)
        errors = node.rows * min(node.output, 1 - node.output)
        grown = [self.grow(part, depth + 1) for part in parts]
        if grown and (below := grown[0][1] + grown[1][1]) < errors - 1e-3:
            node.children, errors = (grown[0][0], grown[1][0]), below
        return node, errors

    def prune(self, node: Node, rows: Ints) -> float:
        """Prune the subtree that `rows` reach, and return its estimated errors."""
        node.rows = len(rows)
        node.output = self.positive[rows].mean() if len(rows) else node.output
        as_leaf = self.estimate(node.rows, node.output)
        if not node.children:
            return as_leaf
        as_tree = sum(self.prune(child, part) for child, part in self._route(node, rows))
        largest = max(node.children, key=lambda child: child.rows)
        as_branch = self._estimate_with(largest, rows)
        if as_leaf <= min(as_tree, as_branch) + TOLERANCE:
            node.children = ()
            return as_leaf
        if as_branch <= as_tree + TOLERANCE:
            node.feature, node.threshold, node.children = largest.feature, largest.threshold, largest.children
            return self.prune(node, rows)
        return as_tree

    def grow_partly(self, order: Ints, depth: int = 0) -> tuple[Node, bool]:
        """Expand the purer child first, and stop at one that stays a subtree. Say whether a leaf resulted."""
        node, parts = self._split(order, depth)
        if not parts:
            return node, True
        children = [Node(0, 0.0), Node(0, 0.0)]  # no rows: an unexpanded child never becomes a rule
        is_leaf = True
        for side in sorted((0, 1), key=lambda side: -abs(self.positive[parts[side][0]].mean() - 0.5)):
            if is_leaf:
                children[side], is_leaf = self.grow_partly(parts[side], depth + 1)
        as_tree = sum(self.estimate(child.rows, child.output) for child in children)
        if is_leaf and self.estimate(node.rows, node.output) <= as_tree + TOLERANCE:
            return node, True
        node.children = tuple(children)
        return node, False

    def estimate(self, n: int, share: float) -> float:
        """The upper confidence limit on the errors of a leaf with n rows, this share of them positive."""
        errors, z = round(n * min(share, 1 - share)), self._z
        if errors == 0:
            return float(n * (1 - self.confidence ** (1 / n))) if n else 0.0
        f = (errors + 0.5) / n
        return n * (f + z * z / (2 * n) + z * math.sqrt(f / n - f * f / n + z * z / (4 * n * n))) / (1 + z * z / n)

    def _estimate_with(self, node: Node, rows: Ints) -> float:
        if not node.children or not len(rows):
            return self.estimate(len(rows), np.count_nonzero(self.positive[rows]) / max(len(rows), 1))
        return sum(self._estimate_with(child, part) for child, part in self._route(node, rows))

    def _route(self, node: Node, rows: Ints) -> list[tuple[Node, Ints]]:
        right = self.columns[node.feature][rows] > node.threshold
        return [(node.children[0], rows[~right]), (node.children[1], rows[right])]

    def _split(self, order: Ints, depth: int) -> tuple[Node, tuple[Ints, ...]]:
        feature, midpoint, share = _best_split(self.columns, self.positive, order, self.min_leaf, self._n_log_n)
        node = Node(order.shape[1], share)
        if feature < 0 or depth == DEEPEST:
            return node, ()
        values = self._values[feature]
        node.feature, node.threshold = feature, values[values.searchsorted(np.float32(midpoint), "right") - 1]
        return node, partition(order, self.columns[feature] <= node.threshold)


def _largest_leaf(node: Node) -> tuple[list[tuple[int, float, int]], Node]:
    if not node.children:
        return [], node
    paths = [_largest_leaf(child) for child in node.children]
    side = int(paths[1][1].rows > paths[0][1].rows)
    return [(node.feature, node.threshold, side), *paths[side][0]], paths[side][1]


@kernel
def _best_split(
    columns: Floats, positive: Flags, order: Ints, min_leaf: int, n_log_n: Floats
) -> tuple[int, float, float]:
    """Among features of at least average gain, the one of best gain ratio; its cut; and the share of positives."""
    n, hits = order.shape[1], positive[order[0]].sum()
    if hits in (0, n) or n < 2 * min_leaf:
        return -1, 0.0, hits / n
    least = min(max(0.05 * n, min_leaf), max(25, min_leaf))
    before = n_log_n[n] - n_log_n[hits] - n_log_n[n - hits]
    gains, sizes = np.zeros(len(order)), np.zeros(len(order), np.int64)
    for f in range(len(order)):
        found, cuts, best = 0, 0, 0.0
        for size in range(1, n):
            found += positive[order[f, size - 1]]
            if least <= size <= n - least and columns[f, order[f, size - 1]] + 1e-5 < columns[f, order[f, size]]:
                cuts += 1
                after = n_log_n[size] - n_log_n[found] - n_log_n[size - found] + n_log_n[n - size]
                after -= n_log_n[hits - found] + n_log_n[n - size - hits + found]
                if before - after > best + 1e-6:
                    best, sizes[f] = before - after, size
        gains[f] = max((best - np.log2(max(cuts, 1))) / n, 0)
    chosen, best_ratio, average = -1, 0.0, gains.sum() / max((gains > 1e-9).sum(), 1)
    for f in range(len(order)):
        if gains[f] > 1e-9 and gains[f] >= average - 1e-3:
            ratio = gains[f] * n / (n_log_n[n] - n_log_n[sizes[f]] - n_log_n[n - sizes[f]])
            if ratio > best_ratio + 1e-9:
                chosen, best_ratio = f, ratio
    if chosen < 0:
        return -1, 0.0, hits / n
    below, above = (columns[chosen, order[chosen, sizes[chosen] - 1]], columns[chosen, order[chosen, sizes[chosen]]])
    middle = np.float32((np.float64(below) + above) / 2)
    return chosen, float(middle if middle < above else below), hits / n
