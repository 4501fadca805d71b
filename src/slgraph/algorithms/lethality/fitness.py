"""How much a cell needs each gene, and the genes around it, as percentiles among the candidates."""

import numpy as np
from scipy import sparse, stats

from slgraph.algorithms.lethality.evidence import Evidence
from slgraph.core.arrays import Floats

EXPRESSION = "expression_mean|expression_min"
EFFECT = "crispr_mean|rnai_mean"
SPREAD = "crispr_sd|rnai_sd"
ESSENTIALITY = "crispr_mean|essential"


def percentiles(evidence: Evidence, name: str) -> Floats:
    return _ranked(evidence, evidence.values[name])


def expressed(evidence: Evidence) -> Floats:
    return _mean_percentile(evidence, EXPRESSION)


def dependency(evidence: Evidence) -> Floats:
    return 1 - _mean_percentile(evidence, EFFECT)


def spread(evidence: Evidence) -> Floats:
    return _mean_percentile(evidence, SPREAD)


def context(evidence: Evidence) -> Floats:
    """How essential the other genes are that share a gene's terms, pathways, domains and interactors."""
    values = evidence.values
    need = np.clip(-values["crispr_mean"], 0, 1) if "crispr_mean" in values else values["essential"]
    known = np.isfinite(need)
    need, usual = np.where(known, need, 0), need[known].mean()
    averages = [_mean_of_others(rows, need, known, usual) for rows in evidence.profiles.values()]
    nearby = [near for source, near in evidence.neighbours.items() if source not in ("domains", "expression")]
    averages += [(near @ need + 1e-3 * usual) / (near @ known + 1e-3) for near in nearby]
    return _ranked(evidence, np.mean([_ranked(evidence, a) for a in averages or [np.zeros(len(need))]], axis=0))


def _mean_of_others(profiles: sparse.csr_array, need: Floats, known: Floats, usual: float) -> Floats:
    """Over a gene's sets, the mean need of each set's other members. Small sets weigh more."""
    cells = sparse.coo_array(profiles)
    members = profiles.astype(bool).T
    totals, counts = (
        (members @ need)[cells.col] - need[cells.row],
        (members @ known.astype(float))[cells.col] - known[cells.row],
    )
    weights = cells.data**2 * counts / (counts + 1)
    sums = np.bincount(cells.row, weights * (totals + usual) / (counts + 1), len(need))
    shares = np.bincount(cells.row, weights, len(need))
    return np.asarray(np.divide(sums, shares, out=np.full(len(need), np.nan), where=shares > 0))


def _mean_percentile(evidence: Evidence, names: str) -> Floats:
    mean: Floats = np.mean([percentiles(evidence, n) for n in names.split("|") if n in evidence.values], axis=0)
    return mean


def _ranked(evidence: Evidence, values: Floats) -> Floats:
    """An unknown value counts as the median."""
    ranks = stats.rankdata(values[evidence.candidates], nan_policy="omit")
    known = np.isfinite(ranks)
    if not known.any():
        return np.full(len(values), 0.5)
    levels, first = np.unique(values[evidence.candidates][known], return_index=True)
    return np.where(np.isfinite(values), np.interp(values, levels, ranks[known][first] / (known.sum() + 1)), 0.5)
