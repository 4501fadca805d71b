"""How well scores rank positives above negatives."""

import numpy as np
import pandas as pd

from slgraph.core.arrays import Flags, Floats, Ints


def ranking_quality(
    scores: Floats, positive: Flags, *, resamples: int = 0, rng: np.random.Generator | None = None
) -> Floats:
    """Rows of AUROC and average precision: first as observed, then for each bootstrap resample.

    Negatives matter only by where they fall among the positives, so they are resampled as counts.
    """
    levels, positives = np.unique(scores[positive], return_counts=True)
    others = scores[~positive]
    places = np.searchsorted(levels, others, "left") + np.searchsorted(levels, others, "right")
    negatives = np.bincount(places, minlength=2 * len(levels) + 1)
    rng = rng or np.random.default_rng(0)
    hits, misses = (
        np.vstack([counts, rng.multinomial(counts.sum(), counts / counts.sum(), resamples)])
        for counts in (positives, negatives)
    )
    below, tied = misses.cumsum(axis=1)[:, :-1:2], misses[:, 1::2]
    auroc = (hits * (below + tied / 2)).sum(axis=1) / (positives.sum() * negatives.sum())
    found = hits[:, ::-1].cumsum(axis=1)[:, ::-1]
    precision = found / np.maximum(found + negatives.sum() - below, 1)
    return np.column_stack([auroc, (hits * precision).sum(axis=1) / positives.sum()])


def auroc(scores: Floats, positive: Flags) -> float:
    return float(ranking_quality(scores, positive)[0, 0])


def top_per_gene(a: Ints, b: Ints, scores: Floats, positive: Flags, rng: np.random.Generator, top: int = 10) -> Floats:
    """Precision and NDCG in each gene's `top` test pairs, averaged over the genes with a positive one."""
    genes, scores, positive = np.concatenate([a, b]), np.tile(scores, 2), np.tile(positive, 2)
    wanted = np.flatnonzero(np.isin(genes, genes[positive]))
    wanted = rng.permutation(wanted)  # so that no tie is broken by the order of the rows
    order = wanted[np.lexsort((-scores[wanted], genes[wanted]))]
    rows = pd.DataFrame({"gene": genes[order], "hit": positive[order]})
    places = rows.groupby("gene").cumcount().to_numpy()
    discounts = 1 / np.log2(np.arange(top) + 2)
    shown = places < top
    rows = rows.assign(shown=shown, found=rows["hit"] & shown, gain=rows["hit"] * shown * discounts[places * shown])
    sums = rows.groupby("gene").sum()
    ideal = discounts.cumsum()[np.minimum(sums["hit"], top) - 1]
    return np.array([(sums["found"] / sums["shown"]).mean(), (sums["gain"] / ideal).mean()])
