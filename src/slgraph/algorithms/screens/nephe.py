"""NePhe scores and their exact rank test (Wang, Tu and Sun 2009), and GeneRank beside them.

With u a gene's similarity to the hits and t its similarity to all screened genes, formula 1 is u, formula 2
is u / t, and formula 3 is the least-squares fit of the hit labels to u and t.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from slgraph.algorithms.blocks import compact
from slgraph.algorithms.compiled import reordering_kernel
from slgraph.algorithms.screens.chebyshev import MatrixFunctions
from slgraph.algorithms.screens.similarities import TILE, AssociationTransform, Similarity, precision
from slgraph.core.arrays import Flags, Floats, Ints, batches, row_sizes
from slgraph.core.parallel import parallel_map

DAMPINGS = tuple(np.arange(1, 10) / 10)
# Scores this close, relative to their size, are tied: only rounding tells them apart.
TIE = 1e-9


@dataclass(frozen=True)
class Totals:
    """What a similarity needs to know of a library, whatever its hits. Each has a row per parameter."""

    diagonal: Floats
    sums: Floats
    squares: Floats

    @classmethod
    def of_network(cls, similarity: Similarity) -> "Totals":
        """Every gene counts as screened. This is the slow part, and is needed once per network."""
        squares, diagonal = similarity.squares(np.ones(similarity.size, bool))
        return cls(diagonal, similarity.apply(np.ones((similarity.size, 1)), diagonal)[..., 0], squares)

    def of_library(self, similarity: Similarity, screened: Flags) -> "Totals":
        if screened.all():
            return self
        squares = (
            similarity.squares(screened)[0]
            if screened.mean() < 0.5
            else self.squares - similarity.squares(~screened)[0]
        )
        return Totals(self.diagonal, similarity.apply(screened[:, None].astype(float), self.diagonal)[..., 0], squares)


def formulas(to_hits: Floats, to_screened: Floats, hits: Flags, screened: Flags) -> Floats:
    """The three scores of every gene, as rows."""
    u, t = to_hits, np.maximum(to_screened, to_hits)
    x = np.column_stack([u, t])[screened]
    slopes = np.linalg.lstsq(x - x.mean(axis=0), hits[screened] - hits[screened].mean(), rcond=1e-7)[0]
    return np.array([u, np.divide(u, t, out=np.zeros(len(u)), where=u > 0), slopes[0] * u + slopes[1] * t])


def quick_scores(network: sparse.csr_array, hits: Flags, screened: Flags) -> Floats:
    """Formula 3 of the association transform: of the best methods, the one that needs nothing computed ahead."""
    similarity = AssociationTransform(network)
    u, t = similarity.apply(np.column_stack([hits, screened]).astype(float), np.zeros((1, len(hits))))[0].T
    return np.asarray(formulas(u, t, hits, screened)[2])


def rank_test(similarity: Similarity, totals: Totals, hits: Flags, screened: Flags) -> pd.DataFrame:
    """Relabel each screened gene in turn, rescore, and rank it among the genes with its new label.

    `fn_rank` is the mean relative rank of hits hidden among the non-hits, best near 1. `fp_rank` is that of
    non-hits planted among the hits, best near 0. Relabelling gene i moves u by its row of similarities and
    the regression by a few sums, so only the hits' rows are ever needed.
    """
    hit_rows, y = similarity.rows(np.flatnonzero(hits)), hits[screened]
    to_hits = hit_rows.sum(axis=1)
    to_screened = np.maximum(totals.sums, to_hits)
    products = similarity.apply((np.vstack([to_hits, to_screened]) * screened).T, totals.diagonal)
    results = []
    for p, parameter in enumerate(similarity.parameters):
        u, t = to_hits[p, screened], to_screened[p, screened]
        with_u, with_t = products[p, screened, p], products[p, screened, p + len(to_hits)]
        slopes = _refitted(u, t, y, with_u, with_t, totals.squares[p, screened])
        rows = hit_rows[p] if screened.all() else np.ascontiguousarray(hit_rows[p][:, screened])
        ones, zeros = np.ones(len(u)), np.zeros(len(u))
        shares = np.divide(1, t, out=zeros.copy(), where=t > 0)
        for formula, (scale, a, b) in enumerate([(ones, ones, zeros), (shares, ones, zeros), (ones, *slopes)], 1):
            results.append(
                (f"{similarity.name}{formula}", parameter, *_mean_ranks(rows, ones, zeros, u, t, scale, a, b, y))
            )
    return pd.DataFrame(results, columns=["method", "parameter", "fn_rank", "fp_rank"])


class GeneRank:
    """r = (1 - d) (I - d A D⁻¹)⁻¹ y (Morrison et al. 2005). Unlike in NePhe, a gene's own label counts."""

    def __init__(self, network: sparse.csr_array, dampings: tuple[float, ...] = DAMPINGS) -> None:
        self.dampings, self.size = dampings, network.shape[0]
        self._roots = np.sqrt(np.maximum(row_sizes(network), 1))
        scaling = sparse.diags_array(1 / self._roots)
        links = sparse.csr_array(scaling @ compact(network.astype(bool)).astype(float) @ scaling)
        self._walk = MatrixFunctions(links, np.zeros(self.size), [partial(_resolvent, damping=d) for d in dampings])

    def scores(self, hits: Flags) -> Floats:
        """A row per damping."""
        return np.asarray(self._walk.apply((hits / self._roots)[:, None])[..., 0] * self._roots)

    def diagonals(self) -> Floats:
        tiles = [np.arange(self.size)[chunk] for chunk in batches(self.size, TILE)]
        return np.hstack(list(parallel_map(_own_scores, self, tiles, "GR")))

    def rank_test(self, diagonals: Floats, hits: Flags, screened: Flags) -> pd.DataFrame:
        genes, roots, y = np.flatnonzero(hits), self._roots[screened], hits[screened]
        tiles = parallel_map(
            _symmetric_rows, (self, screened), [genes[chunk] for chunk in batches(len(genes), TILE)], "GR", brief=True
        )
        rows = np.concatenate(list(tiles), axis=1)
        ones, zeros, results = np.ones(len(y)), np.zeros(len(y)), []
        for damping, own_rows, diagonal in zip(self.dampings, rows, diagonals[:, screened], strict=True):
            own_rows = own_rows.astype(float)
            diagonal[y] = own_rows[np.arange(len(genes)), np.flatnonzero(y)]
            # In the symmetric form, gene i passes rows[i, j] / root(i) to j, whose score is scaled by root(j).
            ranks = _mean_ranks(
                own_rows, 1 / roots, diagonal / roots, (1 / roots[y]) @ own_rows, zeros, roots, ones, zeros, y
            )
            results.append(("GR", damping, *ranks))
        return pd.DataFrame(results, columns=["method", "parameter", "fn_rank", "fp_rank"])


def best_parameters(results: pd.DataFrame) -> pd.DataFrame:
    """Each method's row with the beta or damping that separates best."""
    best = (results["fn_rank"] - results["fp_rank"]).groupby(results["method"], sort=False).idxmax()
    return results.loc[best].reset_index(drop=True)


def _resolvent(x: Floats, damping: float) -> Floats:
    return (1 - damping) / (1 - damping * x)


def _own_scores(rank: GeneRank, genes: Ints) -> Floats:
    return rank._walk.diagonals(genes, precision(rank.size))


def _symmetric_rows(shared: tuple[GeneRank, Flags], genes: Ints) -> Floats:
    rank, screened = shared
    return rank._walk.apply(rank._walk.unit_vectors(genes, precision(rank.size)))[:, screened].transpose(0, 2, 1)


def _refitted(u: Floats, t: Floats, y: Flags, with_u: Floats, with_t: Floats, squares: Floats) -> tuple[Floats, Floats]:
    """The slopes of u and of t after relabelling each gene. `with_u` is the similarity times u, and so on."""
    n, step = len(y), np.where(y, -1.0, 1.0)
    sum_u, sum_y, sum_t = u.sum() + step * t, y.sum() + step, t.sum()
    uu = u @ u + 2 * step * with_u + squares - sum_u**2 / n
    ut = u @ t + step * with_t - sum_u * sum_t / n
    tt = t @ t - sum_t**2 / n
    uy = u[y].sum() + 2 * step * u - sum_u * sum_y / n
    ty = t[y].sum() + step * t - sum_t * sum_y / n
    determinant, trace = uu * tt - ut**2, uu + tt
    regular = determinant > 1e-12 * trace**2
    # Where u and t are collinear or constant, the shortest solution is taken, as by least squares.
    divisor = np.where(regular, determinant, np.where(trace > 1e-12 * (t @ t), trace**2, np.inf))
    return np.where(regular, tt * uy - ut * ty, uu * uy + ut * ty) / divisor, np.where(
        regular, uu * ty - ut * uy, ut * uy + tt * ty
    ) / divisor


@reordering_kernel
def _mean_ranks(
    rows: Floats, passes: Floats, own: Floats, u: Floats, t: Floats, scale: Floats, a: Floats, b: Floats, y: Flags
) -> tuple[float, float]:
    """With gene i relabelled, gene j scores a[i] scale[j] (u[j] ± passes[i] rows[i, j]) + b[i] t[j].

    `rows` has the hits' rows, and `own` the diagonal. Ties take the middle rank.
    """
    size, hits, others = len(y), np.flatnonzero(y), (~y).astype(np.float64)
    relabelled = a * scale * (u + np.where(y, -own, own)) + b * t
    slack = TIE * (np.abs(a * scale) * (u + own) + np.abs(b * t)) + 1e-13 * np.abs(a * scale)
    lower, upper = relabelled - slack, relabelled + slack
    hidden, planted = 0.0, 0.0
    for k, h in enumerate(hits):
        row, slope, other_slope, passed, low, high = rows[k], a[h], b[h], passes[h], lower[h], upper[h]
        own_u, own_t, own_scale = u[h], t[h], scale[h]
        for j in range(size):
            score = slope * scale[j] * (u[j] - passed * row[j]) + other_slope * t[j]
            hidden += others[j] * ((0.5 if score < low else 0.0) + (0.5 if score <= high else 0.0))
            score = a[j] * own_scale * (own_u + passes[j] * row[j]) + b[j] * own_t
            planted += others[j] * ((0.5 if score < lower[j] else 0.0) + (0.5 if score <= upper[j] else 0.0))
    count = size - len(hits)
    return (hidden / len(hits) + 1) / (count + 1), (planted / count + 1) / (len(hits) + 1)
