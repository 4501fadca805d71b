"""Does a ranking agree with something else that is known of the genes?"""

import numpy as np
import pandas as pd
from scipy import sparse, stats

from slgraph.algorithms.similarity.profiles import unit_rows
from slgraph.core.arrays import Flags, Floats

INTERVALS = 5
MOST_MATCHES = 5


def by_interval(scores: Floats, outcome: Floats) -> pd.DataFrame:
    """The mean outcome in each fifth of the ranking, the best first, and one-sided tests of the whole.

    For a yes/no outcome, Wilcoxon's test asks whether positive genes score higher, and Fisher's whether the
    top fifth has more of them. For a quantity, Wilcoxon's asks whether it is higher in the top fifth.
    """
    fifth = np.minimum(((stats.rankdata(-scores) - 0.5) / len(scores) * INTERVALS).astype(int), INTERVALS - 1)
    table = (
        pd.DataFrame({"interval": fifth + 1, "outcome": outcome})
        .groupby("interval")["outcome"]
        .agg(genes="size", rate="mean")
    )
    is_binary, top = np.isin(outcome, (0, 1)).all(), fifth == fifth.min()
    values, group = (scores, outcome == 1) if is_binary else (outcome, top)
    testable = group.any() and not group.all() and np.ptp(values) > 0
    wilcoxon = stats.mannwhitneyu(values[group], values[~group], alternative="greater") if testable else None
    counts = [[(part & group).sum(), (part & ~group).sum()] for part in (top, ~top)]
    return table.reset_index().assign(
        overall_rate=outcome.mean(),
        auroc=wilcoxon.statistic / (group.sum() * (~group).sum()) if wilcoxon else np.nan,
        wilcoxon_p=wilcoxon.pvalue if wilcoxon else np.nan,
        fisher_p=stats.fisher_exact(counts, alternative="greater").pvalue if is_binary else np.nan,
    )


def likely_off_target(matches: Floats, repeats: Floats) -> Flags:
    """A reagent with more than five perfect 19-mer matches elsewhere, or with CAN repeats."""
    return (matches > MOST_MATCHES) | (repeats > 0)


def phenotype_similarity(phenotypes: sparse.csr_array, reference: Flags) -> Floats:
    """Each gene's mean cosine with the other reference genes, or NaN if it has no phenotype term."""
    profiles = unit_rows(phenotypes)
    described = np.diff(profiles.indptr) > 0
    members = (reference & described).astype(float)
    others = members.sum() - members
    sums = profiles @ (profiles.T @ members) - members
    return np.asarray(
        np.divide(np.maximum(sums, 0), others, out=np.full(len(members), np.nan), where=described & (others > 0))
    )
