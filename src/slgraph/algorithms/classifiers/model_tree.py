"""Classification via regression: an M5 model tree fitted to the class as 0 or 1."""

import numpy as np

from slgraph.algorithms.classifiers.base import BinaryClassifier
from slgraph.algorithms.classifiers.nodes import Node, partition, sort_once
from slgraph.algorithms.classifiers.scorers import Trees
from slgraph.algorithms.compiled import kernel
from slgraph.core.arrays import Flags, Floats, Ints

SMOOTHING = 15
RIDGE = 1e-8


class ClassificationViaRegression(BinaryClassifier):
    """Each node holds a linear model of the features that are tested below it. One tree serves both classes."""

    def __init__(self, min_rows: int = 4) -> None:
        self.min_rows = min_rows

    def _fit(self, rows: Floats, positive: Flags) -> Trees:
        columns, order = sort_once(rows)
        table = np.column_stack([np.ones(len(rows)), rows, positive])
        least_variance = 0.05**2 * positive.var()

        def grow(order: Ints) -> tuple[Node, Floats, Flags, float, int]:
            """The pruned subtree, its rows' cross-products, features tested, squared error and parameters."""
            n, tested = order.shape[1], np.zeros(len(columns), bool)
            feature, threshold = _best_split(columns, positive, order, self.min_rows, least_variance)
            grown = [grow(part) for part in partition(order, columns[feature] <= threshold)] if feature >= 0 else []
            if grown:
                products, tested = grown[0][1] + grown[1][1], grown[0][2] | grown[1][2]
                tested[feature] = True
            else:
                products = table[order[0]].T @ table[order[0]]
            model, error = _regress(products, tested)
            node, parameters = (Node(n, model, max(feature, 0), threshold), 1 + int(np.count_nonzero(model[1:])))
            if grown:
                below, their_parameters = grown[0][3] + grown[1][3], grown[0][4] + grown[1][4] + 1
                if _adjusted(error, n, parameters) > max(_adjusted(below, n, their_parameters), 1e-5):
                    node.children, error, parameters = (grown[0][0], grown[1][0]), below, their_parameters
            return node, products, tested, error, parameters

        root = grow(order)[0]
        _smooth(root, np.zeros(len(columns) + 1), 1)
        return root.flatten()


def _adjusted(squared_error: float, n: int, parameters: int) -> float:
    factor = (n + 2 * parameters) / (n - parameters) if n > parameters else 10
    return float(factor * (squared_error / n) ** 0.5)


def _smooth(node: Node, from_above: Floats, share: float) -> None:
    """Blending a leaf's prediction with its ancestors' is linear, so it folds into the leaf's model."""
    for child in node.children:
        own = child.rows / (child.rows + SMOOTHING)
        _smooth(child, from_above + share * (1 - own) * node.output, share * own)
    node.output = from_above + share * node.output


@kernel
def _best_split(
    columns: Floats, positive: Flags, order: Ints, min_rows: int, least_variance: float
) -> tuple[int, float]:
    """The cut, in the middle three fifths of the rows, that most reduces the fifth root of the variance."""
    n, hits = order.shape[1], positive[order[0]].sum()
    variance = hits / n * (1 - hits / n)
    feature, threshold, least = -1, 0.0, np.inf
    if n < min_rows or variance <= least_variance:
        return feature, threshold
    margin = max(n // 5, 1)
    for f in range(len(order)):
        found = 0
        for size in range(1, n - margin + 1):
            found += positive[order[f, size - 1]]
            below, above = columns[f, order[f, size - 1]], columns[f, order[f, size]]
            if size >= margin and above - below > 1e-6:
                left, right = found / size, (hits - found) / (n - size)
                spread = size * (left * (1 - left)) ** 0.2 + (n - size) * (right * (1 - right)) ** 0.2
                if spread < least:
                    middle = np.float32((np.float64(below) + above) / 2)
                    feature, threshold, least = f, float(middle if middle < above else below), spread
    return feature, threshold


@kernel
def _regress(products: Floats, tested: Flags) -> tuple[Floats, float]:
    """Least squares from the cross-products of [1, x, y]. The weakest term goes while Akaike's score improves."""
    last, n = len(products) - 1, products[0, 0]
    swept = products.copy()
    _sweep(swept, 0, 1)
    spreads, used = np.diag(swept).copy(), np.zeros(last, np.bool_)
    for f in range(1, last):
        if tested[f - 1] and swept[f, f] > RIDGE + 1e-6 * spreads[f]:
            _sweep(swept, f, 1)
            used[f] = True
    full_error, freedom = max(swept[last, last], 1e-12), n - used.sum() - 1
    while used.any():
        weakest = np.argmin(np.where(used, np.abs(swept[:last, last]) * np.sqrt(np.abs(spreads[:last])), np.inf))
        if swept[weakest, last] ** 2 / -swept[weakest, weakest] / full_error * freedom >= 2:
            break
        _sweep(swept, int(weakest), -1)
        used[weakest] = False
    used[0] = True
    return np.where(used, swept[:last, last], 0.0), max(swept[last, last], 0.0)


@kernel
def _sweep(matrix: Floats, k: int, direction: int) -> None:
    """The sweep operator: add term k to a regression in place, or with direction -1 take it out."""
    pivot, column = matrix[k, k], matrix[k].copy()
    for i in range(len(matrix)):
        for j in range(len(matrix)):
            matrix[i, j] -= column[i] * column[j] / pivot
    for i in range(len(matrix)):
        matrix[i, k] = matrix[k, i] = direction * column[i] / pivot
    matrix[k, k] = -1 / pivot
