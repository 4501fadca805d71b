"""Costanzo's synthetic genetic array tables, in the pair-wise layout of 2016."""

import numpy as np

from slgraph.loaders.columns import Columns
from slgraph.loaders.load import Load
from slgraph.loaders.streams import Dialect

COLUMNS: Columns = {
    "query": "Query Strain ID", "query_allele": "Query allele name", "array": "Array Strain ID",
    "array_allele": "Array allele name", "p_value": "P-value",
    "score": ("Genetic interaction score (ε)", "Genetic interaction score"),
}  # fmt: skip


def read(load: Load, *, negative: float = -0.12, positive: float = 0.16, max_p: float = 0.05) -> None:
    """Interactions past the stringent cut-offs, each with the alleles that showed it."""
    for rows in load.stream(COLUMNS, Dialect()):
        rows = rows.assign(score=load.numbers(rows["score"]), p_value=load.numbers(rows["p_value"]))
        strong = ((rows["score"] < negative) | (rows["score"] > positive)) & (rows["p_value"] < max_p)
        rows = load.keep(rows, strong, "with no significant interaction", "query")
        alleles = rows["query_allele"] + " x " + rows["array_allele"]
        rows = load.keep(rows.assign(alleles=alleles), ~alleles.str.contains("supp"), "with a suppressor", "alleles")
        orfs = {side: rows[side].str.replace("_.*", "", regex=True) for side in ("query", "array")}
        rows = load.pairs(rows.assign(**orfs), ["query"], ["array"])
        rows = rows.assign(system=np.where(rows["score"] < 0, "Negative Genetic", "Positive Genetic"))
        load.add("genetic", "GENETIC_INTERACTION", rows, "system", "score", "p_value", "alleles")
