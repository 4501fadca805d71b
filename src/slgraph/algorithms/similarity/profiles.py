"""Genes as unit vectors, whose inner products are correlations or cosines."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from slgraph.algorithms.blocks import Block, compact, dense_product, grid, product
from slgraph.core.arrays import Floats, Ints, batches, row_sizes
from slgraph.core.parallel import parallel_map

# More samples than this are reduced to their principal components, which keeps correlations nearly whole.
MOST_DIMENSIONS = 256


def correlation_profiles(matrices: Sequence[Floats]) -> Floats:
    """Rows whose inner product is Pearson's r over all samples, each matrix centred per gene by itself.

    A missing value counts as the gene's mean. A gene with no values correlates 0 with every other.
    """
    centred = []
    for matrix in matrices:
        present = np.isfinite(matrix)
        values = np.where(present, matrix, 0)
        means = values.sum(axis=1, keepdims=True) / np.maximum(present.sum(axis=1, keepdims=True), 1)
        centred.append(np.where(present, values - means, 0).astype(np.float32))
    rows = np.hstack(centred)
    norms = np.linalg.norm(rows, axis=1, keepdims=True)
    rows = np.divide(rows, norms, out=np.zeros_like(rows), where=norms > 1e-5)
    if rows.shape[1] > MOST_DIMENSIONS:
        rows = rows @ np.linalg.eigh((rows.T @ rows).astype(float))[1][:, -MOST_DIMENSIONS:].astype(np.float32)
    return np.asarray(rows, np.float32)


def tf_idf(memberships: sparse.csr_array) -> sparse.csr_array:
    """Unit rows in which a set counts the more, the fewer genes it has."""
    sizes = np.bincount(memberships.indices, minlength=memberships.shape[1])
    members = (row_sizes(memberships) > 0).sum()
    weights = np.log((1 + members) / (1 + sizes))
    return unit_rows(memberships @ sparse.diags_array(weights))


def unit_rows(matrix: sparse.sparray) -> sparse.csr_array:
    return scale_rows(matrix, np.sqrt(matrix.multiply(matrix).sum(axis=1)))


def scale_rows(matrix: sparse.sparray, totals: Floats) -> sparse.csr_array:
    """Each row divided by its total. Empty rows stay empty."""
    factors = np.divide(1, totals, out=np.zeros(len(totals)), where=totals > 0)
    return compact(sparse.diags_array(factors) @ matrix)


def nearest_neighbours(profiles: sparse.csr_array | Floats, genes: Ints, count: int = 20) -> sparse.csr_array:
    """Link each of `genes` to its most similar others, with weights that add up to 1."""
    genes = genes[abs(profiles).sum(axis=1)[genes] > 0]
    count, size = min(count, len(genes) - 1), profiles.shape[0]
    if count < 1:
        return sparse.csr_array((size, size), dtype=np.float32)
    shared = (dense_product(profiles) if isinstance(profiles, np.ndarray) else product(profiles), genes, count)
    found = list(parallel_map(_most_similar, shared, batches(len(genes), 128), "Finding similar genes", brief=True))
    columns, weights = (np.concatenate(parts).ravel() for parts in zip(*found, strict=True))
    links = sparse.csr_array((np.maximum(weights, 0) ** 2, (np.repeat(genes, count), columns)), shape=(size, size))
    links.eliminate_zeros()
    return scale_rows(links, links.sum(axis=1))


def _most_similar(shared: tuple[Block, Ints, int], chunk: slice) -> tuple[Ints, Floats]:
    cosine, genes, count = shared
    similar = np.ascontiguousarray(cosine(*grid(genes[chunk], genes)).T)
    np.fill_diagonal(similar[:, chunk], 0)
    # A faint slope breaks ties, which makes the choice repeatable and the selection much faster.
    slope = np.linspace(1e-6, 0, len(genes), dtype=np.float32)
    best = np.argpartition(-(similar + slope), count - 1, axis=1)[:, :count]
    return genes[best], np.take_along_axis(similar, best, axis=1)
