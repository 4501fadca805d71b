"""Cross-validation of module models, and their conservation in another species."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse, stats

from slgraph.algorithms.modules import causal
from slgraph.core.arrays import Flags, Floats, Ints
from slgraph.core.parallel import parallel_map

PARTIAL_RATE = 0.2
CLASSES = {
    (True, True): "lethal gene in a lethal module", (True, False): "lethal gene in no lethal module",
    (False, True): "non-lethal gene in a lethal module", (False, False): "non-lethal gene in no lethal module",
}  # fmt: skip


def areas(scores: Floats, positive: Flags) -> tuple[float, float]:
    """The area under the ROC curve, and its part up to a false-positive rate of 0.2, which is at most 0.2."""
    levels = np.unique(-scores, return_inverse=True)[1]
    true, false = (
        np.concatenate([[0], np.cumsum(np.bincount(levels, part))]) / part.sum() for part in (positive, ~positive)
    )
    cut = false.searchsorted(PARTIAL_RATE, "right")
    end = np.interp(PARTIAL_RATE, false[cut - 1 : cut + 1], true[cut - 1 : cut + 1])
    return float(np.trapezoid(true, false)), float(np.trapezoid([*true[:cut], end], [*false[:cut], PARTIAL_RATE]))


def fold_genes(modules: sparse.csr_array, folds: int, rng: np.random.Generator) -> list[Ints]:
    """Only a gene in some module can be predicted."""
    genes = rng.permutation(np.unique(modules.indices))
    return np.array_split(genes, min(folds, len(genes)))


def cross_validate(
    modules: sparse.csr_array, hits: Flags, settings: causal.Settings, folds: int, seed: int
) -> pd.DataFrame:
    """Predict held-out genes. The filter and every parameter are fitted inside each fold."""
    rng = np.random.default_rng(seed)
    parts = fold_genes(modules, folds, rng)
    jobs = [(part, int(rng.integers(2**31))) for part in parts]
    scores = pd.concat(parallel_map(_predict_fold, (modules, hits, settings), jobs, "Cross-validating"))
    rows = [(name, *areas(scores[name].to_numpy(), hits[scores.index])) for name in scores]
    table = pd.DataFrame([*rows, ("chance", 0.5, PARTIAL_RATE**2 / 2)], columns=["scorer", "auc", "partial_auc"])
    return table.assign(
        gain_over_local=table["partial_auc"] / table["partial_auc"][1] - 1,
        genes=len(scores),
        hits=hits[scores.index].sum(),
    )


def conservation(lethal: Flags, in_lethal_module: Flags, ortholog_lethal: Floats) -> pd.DataFrame:
    """The four classes of genes, each with the share whose ortholog is lethal. NaN marks a gene without one.

    `p_value` is that of the chi-square test between the two classes with the same lethality of their own.
    """
    rows = []
    for (own, inside), name in CLASSES.items():
        members = ortholog_lethal[(lethal == own) & (in_lethal_module == inside) & np.isfinite(ortholog_lethal)]
        rows.append((name, len(members), int(members.sum()), members.mean() if len(members) else np.nan))
    table = pd.DataFrame(rows, columns=["class", "genes", "lethal_orthologs", "ortholog_lethal_ratio"])
    counts = np.column_stack([table["lethal_orthologs"], table["genes"] - table["lethal_orthologs"]]).reshape(2, 2, 2)
    p_values = [
        stats.chi2_contingency(c).pvalue if c.sum(axis=0).all() and c.sum(axis=1).all() else np.nan for c in counts
    ]
    return table.assign(p_value=np.repeat(p_values, 2))


def _predict_fold(shared: tuple[sparse.csr_array, Flags, causal.Settings], job: tuple[Ints, int]) -> pd.DataFrame:
    (modules, hits, settings), (test, seed) = shared, job
    train = np.setdiff1d(np.arange(len(hits)), test)
    known, unknown, rng = modules[:, train], modules[:, test], np.random.default_rng(seed)
    network = causal.fit(known, hits[train], replace(settings, quick=True), rng)
    local = causal.fit(known, hits[train], replace(settings, local=True), rng)
    surprise = sparse.diags_array(-np.log(np.maximum(network.p_value, 1e-300))) @ unknown
    scores = {
        "network": network.predict(unknown),
        "local": local.predict(unknown),
        "hypergeometric": surprise.max(axis=0).toarray(),
    }
    return pd.DataFrame(scores, index=test)
