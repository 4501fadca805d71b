"""P-values that hold for heavy-tailed gene effects, from alterations that are shuffled within lineages.

The rarer an alteration, the more one outlier can move its t. So shuffled t statistics are pooled over all
targets and over the alterations of one class, which have as many altered lines to a factor of two.
"""

import numpy as np

from slgraph.algorithms.compiled import kernel
from slgraph.core.arrays import Flags, Floats, Ints

# Negative t statistics are counted in this many bins of this width.
BINS, WIDTH = 10_000, 0.01
CLASSES = 24
# Beyond the most extreme shuffled values, the tail follows a power law that is fitted to this many.
TAIL = 100


def classes(altered: Flags) -> Ints:
    counts = altered.sum(axis=1)
    return np.asarray(np.log2(np.maximum(np.minimum(counts, altered.shape[1] - counts) / 2.5, 1)).astype(np.int64))


def shuffles(lineages: Ints, covariates: Floats, count: int, rng: np.random.Generator) -> Ints:
    """Orders of the lines. Those that stand out on a covariate, as unstable ones do, swap only with their like."""
    extreme = (np.abs(covariates - covariates.mean(axis=0)) > 2 * covariates.std(axis=0)).any(axis=1)
    strata = 2 * lineages + extreme
    orders = np.empty((count, len(strata)), np.int64)
    orders[:, np.argsort(strata, kind="stable")] = np.argsort(strata + rng.random(orders.shape), axis=1)
    return orders


@kernel
def count_into(counts: Ints, t: Floats, of_class: Ints) -> None:
    """Add to each class's histogram of -t. Positive statistics go into its first bin."""
    for row in range(len(t)):
        own = counts[of_class[row]]
        for value in t[row]:
            if value == value:
                own[int(min(max(-value / WIDTH, 0), BINS - 1))] += 1


def p_values(counts: Ints, t: Floats) -> Floats:
    """The share of one class's shuffled statistics that are at most `t`, or 0 where `t` is positive."""
    beyond, sizes = counts[::-1].cumsum()[::-1], np.maximum(-t, WIDTH)
    if beyond[0] < 10 * TAIL:
        return np.where(t < 0, (beyond[np.minimum(sizes / WIDTH, BINS - 1).astype(int)] + 1) / (beyond[0] + 1), 0)
    start = max(np.flatnonzero(beyond >= TAIL)[-1], 1)
    power = beyond[start] / (counts[start:] @ np.log((np.arange(start, BINS) + 0.5) / start))  # Hill's estimator
    inside = beyond[np.minimum(sizes / WIDTH, start).astype(int)] / beyond[0]
    return np.where(t < 0, inside * np.maximum(sizes / (start * WIDTH), 1) ** -power, 0)
