"""NePhe's four similarities between the genes of a network. None is ever formed whole, and all have a zero diagonal."""

from functools import partial
from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from scipy import sparse

from slgraph.algorithms.blocks import compact
from slgraph.algorithms.compiled import kernel
from slgraph.algorithms.screens.chebyshev import MatrixFunctions
from slgraph.core.arrays import Flags, Floats, Ints, batches, row_sizes
from slgraph.core.parallel import parallel_map

TILE = 64
# On a larger network, the pass over every column of the diffusion kernel is in single precision.
DOUBLE_PRECISION_GENES = 3000


class Similarity:
    """Results have a first axis with an entry per parameter."""

    name = ""
    parameters: tuple[float, ...] = (np.nan,)

    def __init__(self, network: sparse.csr_array) -> None:
        self.network = compact(network.astype(bool))
        self.size = network.shape[0]
        self.degrees = row_sizes(self.network).astype(float)

    def rows(self, genes: Ints) -> Floats:
        """The similarity of each of `genes` to every gene."""
        return np.concatenate(list(parallel_map(_exact_tile, self, _tiles(genes), self.name, brief=True)), axis=1)

    def apply(self, vectors: Floats, diagonal: Floats) -> Floats:
        """The product with the columns of `vectors`. `diagonal` is the one that `squares` gave."""
        return np.concatenate(
            list(parallel_map(_tile_product, (self, vectors), _tiles(np.arange(self.size)), self.name)), axis=1
        )

    def squares(self, among: Flags) -> tuple[Floats, Floats]:
        """Each gene's sum of squared similarities to the genes `among`, and the diagonal that was taken off those."""
        sums, diagonal = np.zeros((2, len(self.parameters), self.size))
        tiles = _tiles(np.flatnonzero(among))
        for genes, (squared, own) in zip(tiles, parallel_map(_tile_squares, self, tiles, self.name), strict=True):
            sums += squared
            diagonal[:, genes] = own
        return sums, diagonal

    def tile(self, genes: Ints, dtype: Any) -> Floats:
        """At most 64 rows, the diagonal still in them. `dtype` is the precision that suffices."""
        raise NotImplementedError


class DirectNeighbour(Similarity):
    name = "DN"

    def tile(self, genes: Ints, dtype: Any) -> Floats:
        return np.asarray(self.network[genes].astype(dtype).toarray()[None])

    def apply(self, vectors: Floats, diagonal: Floats) -> Floats:
        return np.asarray(self.network @ vectors)[None]

    def squares(self, among: Flags) -> tuple[Floats, Floats]:
        return (self.network @ among.astype(float))[None], np.zeros((1, self.size))


class ShortestPath(Similarity):
    """exp(-length of the shortest path)."""

    name = "SP"

    def tile(self, genes: Ints, dtype: Any) -> Floats:
        return _path_weights(self.network.indptr, self.network.indices, genes).T[None]


class AssociationTransform(Similarity):
    """Common neighbours, divided by the greater degree."""

    name = "AT"

    def tile(self, genes: Ints, dtype: Any) -> Floats:
        return _common_shares(self.network.indptr, self.network.indices, self.degrees, genes)[None]


class DiffusionKernel(Similarity):
    """expm(beta (A - D))."""

    name = "DK"

    def __init__(self, network: sparse.csr_array, betas: tuple[float, ...] = (0.01, 0.1)) -> None:
        super().__init__(network)
        self.parameters = betas
        # No eigenvalue of D - A exceeds a gene's degree plus its neighbours' mean degree.
        half = max((self.degrees + self.network @ self.degrees / np.maximum(self.degrees, 1)).max(), 1) / 2
        functions = [partial(_decay, rate=beta * half) for beta in betas]
        self._kernel = MatrixFunctions(self.network.astype(float) * (-1 / half), self.degrees / half - 1, functions)

    def tile(self, genes: Ints, dtype: Any) -> Floats:
        return self._kernel.apply(self._kernel.unit_vectors(genes, dtype)).transpose(0, 2, 1)

    def apply(self, vectors: Floats, diagonal: Floats) -> Floats:
        return self._kernel.apply(vectors.astype(float)) - diagonal[:, :, None] * vectors


SIMILARITIES = (DirectNeighbour, ShortestPath, AssociationTransform, DiffusionKernel)


def precision(size: int) -> Any:
    return np.float64 if size <= DOUBLE_PRECISION_GENES else np.float32


def _tiles(genes: Ints) -> list[Ints]:
    return [genes[chunk] for chunk in batches(len(genes), TILE)]


def _decay(x: Floats, rate: float) -> Floats:
    return np.asarray(np.exp(-rate * (x + 1)))


def _off_diagonal(similarity: Similarity, genes: Ints, dtype: Any) -> tuple[Floats, Floats]:
    rows, own = similarity.tile(genes, dtype), (slice(None), np.arange(len(genes)), genes)
    diagonal = rows[own]
    rows[own] = 0
    return rows, diagonal


def _exact_tile(similarity: Similarity, genes: Ints) -> Floats:
    return np.maximum(_off_diagonal(similarity, genes, np.float64)[0], 0, order="C")


def _tile_product(shared: tuple[Similarity, Floats], genes: Ints) -> Floats:
    return np.asarray(_off_diagonal(shared[0], genes, np.float64)[0][0].dot(shared[1])[None])


def _tile_squares(similarity: Similarity, genes: Ints) -> tuple[Floats, Floats]:
    rows, diagonal = _off_diagonal(similarity, genes, precision(similarity.size))
    return np.einsum("pij,pij->pj", rows, rows), diagonal


@kernel
def _path_weights(starts: Ints, neighbours: Ints, genes: Ints) -> Floats:
    """Breadth-first search from 64 genes at once, with a bit for each. The result has a column per gene."""
    size = len(starts) - 1
    out = np.zeros((size, len(genes)))
    frontier, everyone = np.zeros(size, np.uint64), np.uint64(0)
    for bit, gene in enumerate(genes):
        frontier[gene] = np.uint64(1) << np.uint64(bit)
        everyone |= frontier[gene]
    seen, length = frontier.copy(), 0
    while frontier.any():
        length += 1
        reached, weight = np.zeros(size, np.uint64), np.exp(-length)
        for gene in range(size):
            if seen[gene] != everyone:
                new = np.uint64(0)
                for p in range(starts[gene], starts[gene + 1]):
                    new |= frontier[np.uint32(neighbours[p])]
                new &= ~seen[gene]
                reached[gene] = new
                seen[gene] |= new
                while new:
                    out[gene, trailing_zeros(new)] = weight  # type: ignore[call-arg]
                    new &= new - np.uint64(1)
        frontier = reached
    return out


@kernel
def _common_shares(starts: Ints, neighbours: Ints, degrees: Floats, genes: Ints) -> Floats:
    out = np.zeros((len(genes), len(degrees)))
    for i, gene in enumerate(genes):
        row, own = out[i], max(degrees[gene], 1.0)
        for middle in neighbours[starts[gene] : starts[gene + 1]]:
            for p in range(starts[middle], starts[middle + 1]):
                row[np.uint32(neighbours[p])] += 1
        for j in range(len(row)):
            row[j] /= degrees[j] if degrees[j] > own else own
    return out
