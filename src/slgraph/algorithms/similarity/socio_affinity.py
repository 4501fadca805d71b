"""The socio-affinity index of proteins in affinity purifications."""

import numpy as np
from scipy import sparse

from slgraph.core.arrays import Floats, row_sizes


def socio_affinity(baits: sparse.csr_array, preys: sparse.csr_array) -> sparse.csr_array:
    """The log-odds that two proteins purify together (Gavin et al. 2006), from purifications by genes.

    SA(i, j) = spoke(i, j) + spoke(j, i) + matrix(i, j), where f is a protein's share of all prey
    occurrences and a term with a count of zero adds nothing:

        spoke(i, j)  = ln( times i retrieves j / (preys that i retrieves in all * f_j) )
        matrix(i, j) = ln( times both are preys / (f_i * f_j * pairs of preys in all purifications) )

    `preys` must not list a purification's own bait.
    """
    sizes = row_sizes(preys).astype(float)
    shares = preys.sum(axis=0).astype(float) / max(preys.nnz, 1)
    spoke = _log_odds(baits.T @ preys, baits.T @ sizes, shares)
    matrix = _log_odds(preys.T @ preys, shares * (sizes * (sizes - 1) / 2).sum(), shares)
    return sparse.csr_array(spoke + spoke.T + matrix)


def _log_odds(counts: sparse.sparray, row_factors: Floats, column_factors: Floats) -> sparse.csr_array:
    cells = sparse.coo_array(counts)
    distinct = cells.row != cells.col
    rows, columns = cells.row[distinct], cells.col[distinct]
    odds = cells.data[distinct] / (row_factors[rows] * column_factors[columns])
    return sparse.csr_array((np.log(odds), (rows, columns)), shape=cells.shape)
