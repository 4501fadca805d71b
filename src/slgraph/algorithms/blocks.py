"""Functions of gene pairs, for a list of pairs or a whole grid of them.

A block takes two arrays of gene positions that broadcast together: two of one length for a list, or a
row and a column from `grid`. Most are inner products of the two genes' rows in some matrices.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from slgraph.algorithms.compiled import kernel
from slgraph.core.arrays import Floats, Ints, batches

Block = Callable[[Ints, Ints], Floats]


def grid(few: Ints, many: Ints) -> tuple[Ints, Ints]:
    """Every pair of one gene from each. The result of a block then has a row for each of `many`."""
    return few[None, :], many[:, None]


def product(left: sparse.sparray, right: sparse.sparray | None = None) -> Block:
    """The inner product of a's row in `left` with b's row in `right`, which should be the sparser."""
    first = compact(left)
    second = first if right is None else compact(right)

    def block(a: Ints, b: Ints) -> Floats:
        if a.ndim == b.ndim == 1:
            return _listed_products(*_parts(first), *_parts(second), first.shape[1], a, b, np.argsort(a))
        if a.shape[0] == 1:
            return _grid_products(*_parts(first), *_parts(second), first.shape[1], a.ravel(), b.ravel())
        return _grid_products(*_parts(second), *_parts(first), first.shape[1], b.ravel(), a.ravel())

    return lambda a, b: block(a.astype(np.int64, copy=False), b.astype(np.int64, copy=False))


def lookup(matrix: sparse.sparray) -> Block:
    return product(matrix, sparse.eye_array(matrix.shape[1]))


def dense_product(rows: Floats) -> Block:
    # Summed in float64, so that a pair's rounded value does not depend on the block that holds it.
    def block(a: Ints, b: Ints) -> Floats:
        if a.ndim == 2:
            return np.asarray(rows[b.ravel()].astype(float) @ rows[a.ravel()].astype(float).T, np.float32)
        parts = [np.einsum("ij,ij->i", rows[a[s]], rows[b[s]], dtype=float) for s in batches(len(a), 20_000)]
        return np.concatenate([np.zeros(0), *parts]).astype(np.float32)

    return block


def greater(values: Floats | Ints) -> Block:
    own = values.astype(np.float32)
    return lambda a, b: np.maximum(own[a], own[b])


def lesser(values: Floats | Ints) -> Block:
    own = values.astype(np.float32)
    return lambda a, b: np.minimum(own[a], own[b])


def compact(matrix: sparse.sparray) -> sparse.csr_array:
    """A copy in one layout, so that each kernel is compiled once, and no thread has to sort a shared matrix."""
    rows = sparse.csr_array(matrix, dtype=np.float32, copy=True)
    rows.sum_duplicates()
    rows.indices, rows.indptr = (rows.indices.astype(np.int32, copy=False), rows.indptr.astype(np.int32, copy=False))
    return rows


def _parts(matrix: sparse.csr_array) -> tuple[Ints, Ints, Floats]:
    return matrix.indptr, matrix.indices, matrix.data


@kernel
def _listed_products(
    starts_a: Ints, keys_a: Ints, values_a: Floats, starts_b: Ints, keys_b: Ints, values_b: Floats,
    width: int, a: Ints, b: Ints, order: Ints,
) -> Floats:  # fmt: skip
    out, row, spread = np.zeros(len(a), np.float32), np.zeros(width, np.float32), -1
    for pair in order:
        if a[pair] != spread:
            if spread >= 0:
                for p in range(starts_a[spread], starts_a[spread + 1]):
                    row[keys_a[p]] = 0
            spread = a[pair]
            for p in range(starts_a[spread], starts_a[spread + 1]):
                row[keys_a[p]] = values_a[p]
        for p in range(starts_b[b[pair]], starts_b[b[pair] + 1]):
            out[pair] += values_b[p] * row[keys_b[p]]
    return out


@kernel
def _grid_products(
    starts_a: Ints, keys_a: Ints, values_a: Floats, starts_b: Ints, keys_b: Ints, values_b: Floats,
    width: int, few: Ints, many: Ints,
) -> Floats:  # fmt: skip
    # Only the columns that the few genes use are spread out, which keeps them in the processor's cache.
    slots, used = np.full(width, -1, np.int32), 0
    for gene in few:
        for p in range(starts_a[gene], starts_a[gene + 1]):
            if slots[keys_a[p]] < 0:
                slots[keys_a[p]] = used
                used += 1
    spread = np.zeros((used, len(few)), np.float32)
    for i, gene in enumerate(few):
        for p in range(starts_a[gene], starts_a[gene + 1]):
            spread[slots[keys_a[p]], i] = values_a[p]
    out = np.zeros((len(many), len(few)), np.float32)
    for j, gene in enumerate(many):
        sums = out[j]
        for p in range(starts_b[gene], starts_b[gene + 1]):
            if slots[keys_b[p]] >= 0:
                value, column = values_b[p], spread[slots[keys_b[p]]]
                for i in range(len(few)):
                    sums[i] += value * column[i]
    return out
