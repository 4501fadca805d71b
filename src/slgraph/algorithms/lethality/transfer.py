"""Carry lethal pairs from yeast to human genes through orthologs."""

import numpy as np
import pandas as pd
from scipy import sparse, stats

from slgraph.core.arrays import Ints, key_pairs, pair_keys, row_sizes

# Pretended pairs that pull a small set's enrichment towards 1.
PRIOR_PAIRS = 5


def specificity(orthologs: pd.DataFrame) -> pd.Series:
    """1 for a one-to-one ortholog, and the less the more others either gene has. Needs `human` and `yeast`."""
    counts = [orthologs.groupby(side)[side].transform("size") for side in ("human", "yeast")]
    return orthologs.get("similarity", 1.0) / np.sqrt(counts[0] * counts[1])


def transfer(orthologs: pd.DataFrame, yeast_pairs: pd.DataFrame, cancer_genes: Ints) -> pd.DataFrame:
    """Each human pair with a cancer gene whose orthologs are a pair in `yeast_pairs` (`key`, `weight`).

    A row has the pair's most specific path, `gene` to `yeast_gene` to `yeast_partner` to `partner`, whose
    `specificity` is the product of the two orthologs' and the pair's weight.
    """
    links = orthologs[["human", "yeast"]].assign(specificity=specificity(orthologs))
    a, b = key_pairs(yeast_pairs["key"].to_numpy())
    lethal = pd.DataFrame({"yeast_gene": np.concatenate([a, b]), "yeast_partner": np.concatenate([b, a])})
    lethal["weight"] = np.tile(yeast_pairs["weight"], 2)
    paths = links[links["human"].isin(cancer_genes)].rename(columns={"human": "gene", "yeast": "yeast_gene"})
    # Only the best way to each yeast partner is extended, which keeps large families from exploding.
    paths = _best(paths.merge(lethal), ["gene", "yeast_partner"])
    paths = paths.merge(links.rename(columns={"human": "partner", "yeast": "yeast_partner", "specificity": "weight"}))
    paths = paths[paths["gene"] != paths["partner"]]
    return _best(paths.assign(key=pair_keys(paths["gene"].to_numpy(), paths["partner"].to_numpy())), ["key"])


def enrichment(pairs: pd.DataFrame, reported: sparse.csr_array, pool: Ints) -> dict[str, float]:
    """How many of the pairs are reported, against pairs of the same cancer genes with degree-matched partners.

    A partner's stand-ins are the genes of `pool` with as many reported partners, to a factor of √2.
    """
    genes, partners = pairs["gene"].to_numpy(), pairs["partner"].to_numpy()
    classes = np.ceil(2 * np.log2(row_sizes(reported) + 1)).astype(int)
    stand_ins = np.zeros((len(classes), classes.max() + 1))
    stand_ins[pool, classes[pool]] = 1
    rates = (reported @ stand_ins) / np.maximum(stand_ins.sum(axis=0), 1)
    expected = float(rates[genes, classes[partners]].sum())
    observed = int(np.isin(pairs["key"], pair_keys(*reported.nonzero())).sum())
    return {
        "reported": observed,
        "expected": expected,
        "enrichment": (observed + PRIOR_PAIRS) / (expected + PRIOR_PAIRS),
        "p_value": float(stats.poisson.sf(observed - 1, expected)),
    }


def _best(paths: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    paths = paths.assign(specificity=paths["specificity"] * paths["weight"]).drop(columns="weight")
    order = paths.sort_values(
        ["specificity", "yeast_gene", "yeast_partner", "gene"], ascending=[False, True, True, True]
    )
    return order.drop_duplicates(by)
