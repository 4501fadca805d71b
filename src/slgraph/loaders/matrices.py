"""Store a genes-by-samples matrix as one float32 byte array per gene, which is ten times as fast as lists."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from slgraph.core.arrays import Floats
from slgraph.loaders.load import Load

Measure = Literal[
    "expression", "line-expression", "gene-effect", "damaging-mutations", "hotspot-mutations", "copy-number",
    "losses", "gains", "alterations",
]  # fmt: skip


def add_matrix(load: Load, genes: pd.Series, samples: Sequence[str], values: Floats, measure: Measure) -> None:
    """`genes` names the rows of `values`, and is indexed by the line on which each name stands."""
    rows = pd.DataFrame({"gene": genes, "row": np.arange(len(genes))})
    rows = load.one_per_gene(load.genes(rows, "source", "gene"), "gene")
    packed = [row.tobytes() for row in values[rows["row"]].astype("<f4")]
    load.details["samples"] = list(samples)
    load.describe(measure, rows.assign(values=pd.Series(packed, index=rows.index, dtype=object)), "values")
