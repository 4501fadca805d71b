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
    totals: Floats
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
    return Adjusted(codes, residuals, measured, bases, shares, counts.sum(axis=0), squares, freedom)


def regress(adjusted: Adjusted, altered: Flags, least_lines: int = 1) -> Floats:
    """Slopes, t statistics and numbers of measured altered lines, each as alterations by targets.

    `altered` is alterations by lines. A pair has NaN if it cannot be fitted, or has too few lines on a side.
    """
    rows, lines = np.nonzero(altered)
    starts = np.searchsorted(rows, np.arange(len(altered) + 1))
    return _regress(
        starts, lines.copy(), adjusted.lineages, adjusted.residuals, adjusted.measured, adjusted.bases, adjusted.shares,
        adjusted.squares, adjusted.freedom, adjusted.totals, least_lines,
    )  # fmt: skip


@kernel
def _regress(
    starts: Ints, lines: Ints, lineages: Ints, residuals: Floats, measured: Floats, bases: Floats, shares: Floats,
    squares: Floats, freedom: Floats, totals: Floats, least_lines: int,
) -> Floats:  # fmt: skip
    """Only altered lines are visited, which are few."""
    width = residuals.shape[1]
    out = np.zeros((3, len(starts) - 1, width))
    in_lineage, projections = np.zeros(width), np.zeros((len(bases), width))
    for alteration in range(len(starts) - 1):
        products, own, counts = out[0, alteration], out[1, alteration], out[2, alteration]
        projections[:] = 0
        for p in range(starts[alteration], starts[alteration + 1]):
            line = lines[p]
            _add(products, residuals[line])
            _add(in_lineage, measured[line])
            for k in range(len(bases)):
                _add(projections[k], bases[k, line])
            if p + 1 == starts[alteration + 1] or lineages[lines[p + 1]] != lineages[line]:
                share = shares[lineages[line]]
                for t in range(width):
                    counts[t] += in_lineage[t]
                    own[t] += in_lineage[t] * (1 - in_lineage[t] * share[t])
                    in_lineage[t] = 0
        for k in range(len(bases)):
            for t in range(width):
                own[t] -= projections[k, t] ** 2
        for t in range(width):
            usable = (own[t] > COLLINEAR * counts[t]) & (freedom[t] > 0) & (squares[t] > 0)
            usable &= min(counts[t], totals[t] - counts[t]) >= least_lines
            slope = products[t] / own[t] if usable else np.nan
            variance = max(squares[t] - slope * products[t], COLLINEAR**2 * squares[t]) / freedom[t]
            products[t], own[t] = slope, slope * np.sqrt(own[t] / variance)
    return out


@kernel
def _add(sums: Floats, values: Floats) -> None:
    for i in range(len(sums)):
        sums[i] += values[i]
