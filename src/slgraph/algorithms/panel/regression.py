"""Least squares of every gene effect on every alteration, each pair on the lines where both are known.

The model is effect ~ lineage + covariates + alteration. With the effect's residual r on the other terms,
the slope is x·r / s, where s is the alteration's own residual sum of squares on that target's lines.
"""

from dataclasses import dataclass

import numpy as np

from slgraph.algorithms.compiled import kernel
from slgraph.core.arrays import Flags, Floats, Ints

# A residual sum of squares below this share of the whole means that other terms explain the column.
COLLINEAR = 1e-9


@dataclass(frozen=True)
class Adjusted:
    """Gene effects less what lineage and covariates explain. Lines are rows, in order of lineage."""

    lineages: Ints
    residuals: Floats
    measured: Floats
    # Per target, orthonormal covariates that are centred within each lineage: covariates by lines by targets.
    bases: Floats
    # One over each lineage's number of measured lines, or 0.
    shares: Floats
    squares: Floats
    # The degrees of freedom that are left once an alteration is fitted too.
    freedom: Floats


def adjust(effects: Floats, lineages: Ints, covariates: Floats) -> Adjusted:
    """`effects` is lines by targets, with NaN for unmeasured. `lineages` is sorted."""
    measured = np.isfinite(effects).astype(float)
    _, starts, codes = np.unique(lineages, return_index=True, return_inverse=True)
    counts = np.add.reduceat(measured, starts)
    shares = np.divide(1, counts, out=np.zeros(counts.shape), where=counts > 0)
    bases = np.zeros((covariates.shape[1], *effects.shape))

    def residual(values: Floats) -> tuple[Floats, Floats]:
        rest = values - (np.add.reduceat(values, starts) * shares)[codes] * measured
        for basis in bases:
            rest -= basis * (basis * rest).sum(axis=0)
        squares = (rest**2).sum(axis=0)
        return rest, np.where(squares > COLLINEAR * (values**2).sum(axis=0), squares, 0)

    freedom = counts.sum(axis=0) - (counts > 0).sum(axis=0) - 1
    for basis, covariate in zip(bases, covariates.T, strict=True):
        rest, squares = residual((covariate - covariate.mean())[:, None] * measured)
        np.divide(rest, np.sqrt(squares), out=basis, where=squares > 0)
        freedom -= squares > 0
    residuals, squares = residual(np.nan_to_num(effects).astype(float))
    return Adjusted(codes, residuals, measured, bases, shares, squares, freedom)


def regress(adjusted: Adjusted, altered: Flags) -> tuple[Floats, Floats, Floats]:
    """Slopes, t statistics and altered lines with a measurement, each as alterations by targets.

    `altered` is alterations by lines. A pair that cannot be fitted has NaN.
    """
    rows, lines = np.nonzero(altered)
    starts = np.searchsorted(rows, np.arange(len(altered) + 1))
    products, own, counts = _sums(
        starts, lines, adjusted.lineages, adjusted.residuals, adjusted.measured, adjusted.bases, adjusted.shares
    )
    with np.errstate(divide="ignore", invalid="ignore"):
        usable = (own > COLLINEAR * counts) & (adjusted.freedom > 0) & (adjusted.squares > 0)
        slopes = np.where(usable, products / own, np.nan)
        variances = np.maximum(adjusted.squares - slopes * products, 0) / adjusted.freedom
        return slopes, slopes * np.sqrt(own / variances), counts


@kernel
def _sums(
    starts: Ints, lines: Ints, lineages: Ints, residuals: Floats, measured: Floats, bases: Floats, shares: Floats
) -> Floats:
    """Only altered lines are visited, which are few."""
    width = residuals.shape[1]
    out = np.zeros((3, len(starts) - 1, width))
    in_lineage, projections = np.zeros(width), np.zeros((len(bases), width))
    for alteration in range(len(starts) - 1):
        products, own, counts = out[0, alteration], out[1, alteration], out[2, alteration]
        projections[:] = 0
        for p in range(starts[alteration], starts[alteration + 1]):
            line = lines[p]
            for t in range(width):
                products[t] += residuals[line, t]
                in_lineage[t] += measured[line, t]
            for k in range(len(bases)):
                for t in range(width):
                    projections[k, t] += bases[k, line, t]
            if p + 1 == starts[alteration + 1] or lineages[lines[p + 1]] != lineages[line]:
                for t in range(width):
                    counts[t] += in_lineage[t]
                    own[t] += in_lineage[t] * (1 - in_lineage[t] * shares[lineages[line], t])
                    in_lineage[t] = 0
        for k in range(len(bases)):
            for t in range(width):
                own[t] -= projections[k, t] ** 2
    return out
