"""Test whether lines with an alteration depend more on a gene, for all alterations and genes at once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from slgraph.algorithms.panel import calibration
from slgraph.algorithms.panel.regression import adjust, regress
from slgraph.core.arrays import Flags, Floats, Ints, batches
from slgraph.core.parallel import parallel_map

SIGNIFICANT = 0.05
LEAST_LINES = 5
# Pairs above this t count as tests in the FDR, but get a row only among their alteration's best.
PROMISING = -2.5
TILE_TARGETS = 128
# Shuffles are as many as give this many statistics, within the bounds.
SHUFFLED_PAIRS, LEAST_SHUFFLES, MOST_SHUFFLES = 30_000_000, 4, 500
_COUNTS = ("alteration", "target", "class", "n_altered", "n_unaltered")


@dataclass(frozen=True)
class _Group:
    """The alterations that are known in the same lines."""

    alterations: Ints
    lines: Ints
    altered: Flags
    lineages: Ints
    covariates: Floats
    # Every alteration under every shuffle, and its class.
    shuffled: Flags
    classes: Ints


def dependencies(
    effects: Floats, altered: Floats, lineages: Ints | None = None, covariates: Floats | None = None, *,
    top: int | None = None, least_lines: int = LEAST_LINES, seed: int = 0,
) -> pd.DataFrame:  # fmt: skip
    """A row for each alteration's `top` targets (by default all) and for every significant pair.

    `effects` is targets by lines, `altered` is alterations by lines (1, 0 or NaN), and `covariates` is lines
    by covariates. A pair needs `least_lines` altered and as many unaltered lines with a measurement.
    `effect`, `t` and the 95% interval are those of least squares. `p_value` is one-sided, and the greater of
    the textbook one and the shuffled one. `attrs["tests"]` is the number of pairs that `fdr` allows for.
    """
    size, top = effects.shape[1], top or len(effects)
    shuffles = int(np.clip(SHUFFLED_PAIRS // (len(effects) * len(altered)), LEAST_SHUFFLES, MOST_SHUFFLES))
    terms = (
        np.zeros(size, int) if lineages is None else lineages,
        np.zeros((size, 0)) if covariates is None else covariates,
    )
    groups = _groups(altered, *terms, shuffles, np.random.default_rng(seed))
    tiles = [(group, tile) for group in range(len(groups)) for tile in batches(len(effects), TILE_TARGETS)]
    parts, null, tests = [], np.zeros((calibration.CLASSES, calibration.BINS), np.int64), 0
    for part, counts, tested in parallel_map(_test, (effects, groups, top, least_lines), tiles, "Testing pairs"):
        parts.append(part)
        null, tests = null + counts, tests + tested
    if not tests:
        return pd.DataFrame()
    rows = pd.DataFrame(np.hstack(parts).T, columns=[*_COUNTS, "effect", "t", "freedom"])
    rows = rows.astype(dict.fromkeys(_COUNTS, int)).sort_values(["alteration", "t", "target"])
    rows["rank"] = rows.groupby("alteration").cumcount() + 1
    rows = rows[(rows["rank"] <= top) | (rows["t"] <= PROMISING)]
    shuffled = rows.groupby("class")["t"].transform(lambda t: calibration.p_values(null[t.name], t.to_numpy()))
    rows = rows.assign(p_value=np.maximum(special.stdtr(rows["freedom"], rows["t"]), shuffled))
    ascending = rows["p_value"].sort_values()
    rows["fdr"] = (ascending * tests / np.arange(1, len(rows) + 1))[::-1].cummin().clip(upper=1)
    rows = rows[(rows["rank"] <= top) | (rows["fdr"] <= SIGNIFICANT)].drop(columns="class").reset_index(drop=True)
    freedoms, which = np.unique(rows.pop("freedom"), return_inverse=True)
    margin = special.stdtrit(freedoms, 0.975)[which] * rows["effect"] / rows["t"]
    rows = rows.assign(effect_low=rows["effect"] - margin, effect_high=rows["effect"] + margin)
    rows.attrs["tests"] = tests
    return rows


def _groups(
    altered: Floats, lineages: Ints, covariates: Floats, shuffles: int, rng: np.random.Generator
) -> list[_Group]:
    known = np.isfinite(altered) & np.isfinite(covariates).all(axis=1)
    patterns, groups = pd.factorize(pd.Series([row.tobytes() for row in known]))[0], []
    for pattern in np.unique(patterns[known.any(axis=1)]):
        members = np.flatnonzero(patterns == pattern)
        lines = np.flatnonzero(known[members[0]])
        lines = lines[np.argsort(lineages[lines], kind="stable")]
        flags, terms = altered[members][:, lines] > 0, (lineages[lines], covariates[lines])
        shuffled = flags[:, calibration.shuffles(*terms, shuffles, rng)].reshape(-1, len(lines))
        groups.append(_Group(members, lines, flags, *terms, shuffled, calibration.classes(shuffled)))
    return groups


def _test(shared: tuple[Floats, list[_Group], int, int], job: tuple[int, slice]) -> tuple[Floats, Ints, int]:
    """The columns of the pairs that may get a row, the shuffled statistics' histograms, and the number of tests."""
    effects, groups, top, least_lines = shared
    group, tile = groups[job[0]], job[1]
    adjusted = adjust(np.ascontiguousarray(effects[tile][:, group.lines].T), group.lineages, group.covariates)
    null = np.zeros((calibration.CLASSES, calibration.BINS), np.int64)
    for chunk in batches(len(group.shuffled), 256):
        calibration.count_into(null, regress(adjusted, group.shuffled[chunk], least_lines)[1], group.classes[chunk])
    slopes, t, counts = regress(adjusted, group.altered, least_lines)
    cuts = np.nan_to_num(np.sort(t)[:, min(top, t.shape[1]) - 1], nan=np.inf)
    rows, targets = kept = np.nonzero(t <= np.maximum(cuts, PROMISING)[:, None])
    columns = [
        group.alterations[rows], targets + tile.start, calibration.classes(group.altered)[rows], counts[kept],
        adjusted.totals[targets] - counts[kept], slopes[kept], t[kept], adjusted.freedom[targets],
    ]  # fmt: skip
    return np.array(columns), null, int(np.isfinite(t).sum())
