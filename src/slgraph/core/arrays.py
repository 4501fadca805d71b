"""Array types and the few array helpers that several packages need."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Arrays = dict[str, NDArray[Any]]


def incidence(rows: Ints, columns: Ints, shape: tuple[int, int]) -> sparse.csr_array:
    """A 0/1 matrix in which a repeated cell counts once."""
    cells = (rows.astype(np.int32), columns.astype(np.int32))
    matrix = sparse.csr_array((np.ones(len(rows), np.float32), cells), shape=shape)
    matrix.data[:] = 1
    return matrix


def adjacency(a: Ints, b: Ints, size: int, weights: Floats | None = None) -> sparse.csr_array:
    """A symmetric matrix without self-loops. A repeated pair keeps its greatest weight."""
    distinct = a != b
    keys = pair_keys(a[distinct], b[distinct])
    values = np.ones(len(keys), np.float32) if weights is None else weights[distinct]
    order = np.argsort(keys)
    keys, starts = np.unique(keys[order], return_index=True)
    values = np.maximum.reduceat(values[order], starts) if len(keys) else values
    low, high = (side.astype(np.int32) for side in key_pairs(keys))
    upper = sparse.csr_array((values, (low, high)), shape=(size, size))
    return sparse.csr_array(upper + upper.T)


def pair_keys(a: Ints, b: Ints) -> Ints:
    """One integer per unordered pair, for set operations on pairs."""
    keys: Ints = np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b)
    return keys


def key_pairs(keys: Ints) -> tuple[Ints, Ints]:
    """The two positions behind each pair key, the smaller first."""
    return keys >> 32, keys & 0xFFFFFFFF


def row_sizes(matrix: sparse.csr_array) -> Ints:
    sizes: Ints = np.diff(matrix.indptr)
    return sizes


def row_members(matrix: sparse.csr_array, row: int) -> Ints:
    members: Ints = matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]
    return members


def batches(size: int, step: int) -> list[slice]:
    return [slice(start, min(start + step, size)) for start in range(0, size, step)]
