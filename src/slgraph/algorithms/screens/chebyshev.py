"""Functions of a sparse symmetric matrix, applied to a few columns at a time, without forming them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev
from scipy import sparse

from slgraph.algorithms.compiled import reordering_kernel
from slgraph.core.arrays import Floats, Ints


class MatrixFunctions:
    """f(M) for several f at once, where M = diag(`diagonal`) + `links` has its eigenvalues within ±1."""

    def __init__(self, links: sparse.csr_array, diagonal: Floats, functions: Sequence[Callable[[Any], Any]]) -> None:
        self._links, self._diagonal, degree = links, diagonal, 32
        while True:
            self._coefficients = np.array([chebyshev.chebinterpolate(function, degree) for function in functions])
            if np.abs(self._coefficients[:, -2:]).max() < 1e-13 or degree > 2000:
                break
            degree *= 2

    def apply(self, vectors: Floats) -> Floats:
        """Each function's product with the columns of `vectors`, as exact as their type allows."""
        results = np.zeros((len(self._coefficients), *vectors.shape), vectors.dtype)
        for coefficients, term in self._terms(vectors):
            for result, coefficient in zip(results, coefficients, strict=True):
                if coefficient:
                    _add_scaled(result.ravel(), term.ravel(), coefficient)
        return results

    def diagonals(self, genes: Ints, dtype: Any) -> Floats:
        own = (genes, np.arange(len(genes)))
        terms = [np.outer(c, term[own]) for c, term in self._terms(self.unit_vectors(genes, dtype))]
        return np.asarray(np.sum(terms, axis=0, dtype=float))

    def unit_vectors(self, genes: Ints, dtype: Any) -> Floats:
        vectors = np.zeros((len(self._diagonal), len(genes)), dtype)
        vectors[genes, np.arange(len(genes))] = 1
        return vectors

    def _terms(self, vectors: Floats) -> Iterator[tuple[Floats, Floats]]:
        kind = vectors.dtype
        needed = np.abs(self._coefficients) > (1e-8 if kind == np.float32 else 1e-13)
        coefficients = (self._coefficients * needed).astype(kind).T[: np.flatnonzero(needed.any(axis=0)).max() + 1]
        parts = (
            self._links.indptr,
            self._links.indices,
            (2 * self._links.data).astype(kind),
            (2 * self._diagonal).astype(kind),
        )
        before, term = np.zeros_like(vectors, order="C"), np.array(vectors, order="C")
        for degree, own in enumerate(coefficients):
            yield own, term
            _next_term(*parts, term, before)
            before, term = term, before if degree else before / kind.type(2)


@reordering_kernel
def _next_term(starts: Ints, columns: Ints, values: Floats, diagonal: Floats, term: Floats, before: Floats) -> None:
    """Overwrite `before` with (2M) `term` - `before`. Four links at a time keep the sums in registers."""
    width = term.shape[1]
    for row in range(len(diagonal)):
        out, own, weight = before[row], term[row], diagonal[row]
        for i in range(width):
            out[i] = weight * own[i] - out[i]
        p, end = starts[row], starts[row + 1]
        while p + 4 <= end:
            x0, x1, x2, x3 = (term[columns[p]], term[columns[p + 1]], term[columns[p + 2]], term[columns[p + 3]])
            w0, w1, w2, w3 = values[p], values[p + 1], values[p + 2], values[p + 3]
            for i in range(width):
                out[i] += w0 * x0[i] + w1 * x1[i] + w2 * x2[i] + w3 * x3[i]
            p += 4
        for q in range(p, end):
            x0, w0 = term[columns[q]], values[q]
            for i in range(width):
                out[i] += w0 * x0[i]


@reordering_kernel
def _add_scaled(total: Floats, term: Floats, factor: float) -> None:
    for i in range(len(total)):
        total[i] += factor * term[i]
