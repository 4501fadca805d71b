"""Test whether lines with an alteration depend more on a gene, for all alterations and genes at once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from slgraph.algorithms.panel.calibration import expected_rates, lower_tails
from slgraph.algorithms.panel.regression import Adjusted, adjust, regress
from slgraph.core.arrays import Flags, Floats, Ints, batches
from slgraph.core.parallel import parallel_map

SIGNIFICANT = 0.05
LEAST_LINES = 5
# Pairs above this t count as tests in the FDR, but get a row only among their alteration's best.
PROMISING = -3
TILE_TARGETS = 256


@dataclass(frozen=True)
class _Group:
    """The alterations that are known in the same lines."""

    alterations: Ints
    lines: Ints
    altered: Flags
    rates: Floats
    lineages: Ints
    covariates: Floats


@dataclass(frozen=True)
class _Panel:
    effects: Floats
    groups: list[_Group]
    least_lines: int

    def fit(self, group: _Group, tile: slice) -> tuple[Adjusted, Floats, Floats, Floats]:
        """As `regress`, with an infinite t for a pair that is not tested."""
        adjusted = adjust(np.ascontiguousarray(self.effects[tile][:, group.lines].T), group.lineages, group.covariates)
        slopes, t, counts = regress(adjusted, group.altered)
        t[~np.isfinite(t) | (np.minimum(counts, adjusted.measured.sum(axis=0) - counts) < self.least_lines)] = np.inf
        return adjusted, slopes, t, counts


def dependencies(
    effects: Floats, altered: Floats, lineages: Ints | None = None, covariates: Floats | None = None, *,
    top: int | None = None, least_lines: int = LEAST_LINES,
) -> pd.DataFrame:  # fmt: skip
    """A row for each alteration's `top` targets (by default all) and for every significant pair.

    `effects` is targets by lines, `altered` is alterations by lines (1, 0 or NaN), and `covariates` is lines
    by covariates. A pair needs `least_lines` altered and as many unaltered lines with a measurement.
    `effect`, `t` and the 95% interval are those of least squares. `p_value` is one-sided, and the greater of
    the textbook one and the calibrated one. `attrs["tests"]` is the number of pairs that `fdr` allows for.
    """
    size = effects.shape[1]
    groups = _groups(
        altered,
        np.zeros(size, int) if lineages is None else lineages,
        np.zeros((size, 0)) if covariates is None else covariates,
    )
    tiles = [(group, tile) for group in range(len(groups)) for tile in batches(len(effects), TILE_TARGETS)]
    panel, best, tests = _Panel(effects, groups, least_lines), np.full((len(altered), top or 1), np.inf), 0
    # A first pass finds how low each alteration's best reach, so that only those need calibrating.
    for (group, _), (lowest, count) in zip(tiles, parallel_map(_lowest, (panel, top), tiles, "Testing"), strict=True):
        own, tests = groups[group].alterations, tests + count
        best[own] = np.sort(np.hstack([best[own], lowest]))[:, : best.shape[1]]
    cuts = np.maximum(best[:, -1], PROMISING)
    rows = pd.concat(parallel_map(_rows, (panel, cuts), tiles, "Calibrating")).sort_values(["p_value", "t"])
    adjusted = rows["p_value"].to_numpy() * tests / np.arange(1, len(rows) + 1)
    rows["fdr"] = np.minimum(np.minimum.accumulate(adjusted[::-1])[::-1], 1)
    rows = rows.sort_values(["alteration", "t", "target"])
    rows["rank"] = rows.groupby("alteration").cumcount() + 1
    rows = rows[(rows["rank"] <= (top or len(effects))) | (rows["fdr"] <= SIGNIFICANT)].reset_index(drop=True)
    margin = special.stdtrit(rows.pop("freedom"), 0.975) * rows["effect"] / rows["t"]
    rows = rows.assign(effect_low=rows["effect"] - margin, effect_high=rows["effect"] + margin)
    rows.attrs["tests"] = tests
    return rows


def _groups(altered: Floats, lineages: Ints, covariates: Floats) -> list[_Group]:
    known = np.isfinite(altered) & np.isfinite(covariates).all(axis=1)
    patterns, groups = pd.factorize(pd.Series([row.tobytes() for row in known]))[0], []
    for pattern in np.unique(patterns):
        members = np.flatnonzero(patterns == pattern)
        lines = np.flatnonzero(known[members[0]])
        lines = lines[np.argsort(lineages[lines], kind="stable")]
        flags, terms = np.ascontiguousarray(altered[members][:, lines] > 0), (lineages[lines], covariates[lines])
        groups.append(_Group(members, lines, flags, np.ascontiguousarray(expected_rates(flags, *terms)), *terms))
    return groups


def _lowest(shared: tuple[_Panel, int | None], job: tuple[int, slice]) -> tuple[Floats, int]:
    panel, top = shared
    t = panel.fit(panel.groups[job[0]], job[1])[2]
    return np.sort(t)[:, : top or 0], int(np.isfinite(t).sum())


def _rows(shared: tuple[_Panel, Floats], job: tuple[int, slice]) -> pd.DataFrame:
    panel, cuts = shared
    group, tile = panel.groups[job[0]], job[1]
    adjusted, slopes, t, counts = panel.fit(group, tile)
    kept = np.nonzero(np.isfinite(t) & (t <= cuts[group.alterations, None]))
    freedom, lines = adjusted.freedom[kept[1]], adjusted.measured.sum(axis=0)[kept[1]]
    calibrated = lower_tails(adjusted, group.altered, group.rates, kept[0].copy(), kept[1].copy())
    columns = {
        "alteration": group.alterations[kept[0]], "target": kept[1] + tile.start, "effect": slopes[kept], "t": t[kept],
        "p_value": np.fmax(special.stdtr(freedom, t[kept]), calibrated), "freedom": freedom,
        "n_altered": counts[kept].astype(int), "n_unaltered": (lines - counts[kept]).astype(int),
    }  # fmt: skip
    return pd.DataFrame(columns)
