"""Hypergeometric tests, and the grouping of modules that are nearly the same."""

import numpy as np
from scipy import sparse, stats

from slgraph.core.arrays import Flags, Floats, Ints, row_members, row_sizes

ALPHA = 0.05
SAME = 0.9


def hypergeometric(modules: sparse.csr_array, hits: Flags) -> Floats:
    """The chance of at least as many hits in each module. `modules` has a column per background gene."""
    return upper_tail(modules @ hits.astype(np.int64), row_sizes(modules), hits.sum(), len(hits))


def upper_tail(found: Ints, sizes: Ints, hits: Ints | int, genes: Ints | int) -> Floats:
    # Many modules have the same counts, and SciPy's tail is slow.
    cases, which = np.unique(
        np.array(np.broadcast_arrays(found, genes, hits, sizes), np.int64), axis=1, return_inverse=True
    )
    return np.asarray(stats.hypergeom.sf(cases[0] - 1, *cases[1:]))[which]


def false_discovery_rates(p_values: Floats, tests: int | None = None) -> Floats:
    """Benjamini and Hochberg's. Any of the `tests` that are not in `p_values` count as 1."""
    order = np.argsort(p_values)[::-1]
    rates = np.empty(len(p_values))
    rates[order] = np.minimum.accumulate(p_values[order] * (tests or len(order)) / np.arange(len(order), 0, -1))
    return np.minimum(rates, 1)


def conditional_hypergeometric(modules: sparse.csr_array, hits: Flags) -> Floats:
    """Test the smallest modules first, and each without the genes of its significant proper subsets."""
    sizes, p_values = row_sizes(modules), hypergeometric(modules, hits)
    enriched = np.flatnonzero(p_values < ALPHA)
    shared = sparse.coo_array(modules @ modules[enriched].T)
    inner = enriched[shared.col]
    within = (shared.data == sizes[inner]) & (sizes[inner] < sizes[shared.row])
    subsets = sparse.csr_array((np.ones(within.sum()), (shared.row[within], inner[within])), shape=(len(sizes),) * 2)
    outer = np.flatnonzero(row_sizes(subsets))
    for size in np.unique(sizes[outer]):
        level = outer[sizes[outer] == size]
        removed = (subsets[level].multiply(p_values < ALPHA) @ modules).astype(bool).astype(np.int64)
        left = modules[level] @ hits.astype(np.int64) - removed @ hits.astype(np.int64)
        p_values[level] = upper_tail(left, size - removed.sum(axis=1), hits.sum(), len(hits))
    return p_values


def representatives(modules: sparse.csr_array, p_values: Floats) -> Ints:
    """For each module, the most enriched one that it nearly equals (Jaccard index of 0.9), which may be itself."""
    sizes, shared = row_sizes(modules), sparse.coo_array(modules @ modules.T)
    alike = shared.data >= SAME * (sizes[shared.row] + sizes[shared.col] - shared.data)
    twins = sparse.csr_array((alike[alike], (shared.row[alike], shared.col[alike])), shape=shared.shape)
    leaders = np.full(len(sizes), -1)
    for module in np.lexsort((sizes, p_values)):
        if leaders[module] < 0:
            members = row_members(twins, module)
            leaders[members[leaders[members] < 0]] = module
    return leaders
