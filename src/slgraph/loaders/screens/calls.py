"""From a screen's measurements to one score, rank and call per gene."""

import numpy as np
import pandas as pd

from slgraph.core.progress import inform
from slgraph.loaders.load import Load


def add_screen(load: Load, genes: pd.DataFrame, reading: str, *, has_library: bool = True) -> None:
    """`genes` has a row per gene with `source`, `score`, `hit` and `strength`, which is higher for stronger.

    It may have `evidence`: minus the logarithm of a p-value of the screen's own.
    """
    screen = f"screen:{load.name}"
    genes = genes.assign(target=screen, rank=genes["strength"].rank(ascending=False))
    load.declare("Screen", pd.Series([screen]), name=load.name, organism=load.organism.name)
    load.tag(screen)
    load.details |= {"reading": reading, "has_library": has_library}
    inform(f"{load.name}: {reading}; {genes['hit'].sum():,} hits among {len(genes):,} genes.")
    load.add("screens", "SCREENED_IN", genes, "score", "rank", "hit", *{"evidence"}.intersection(genes))


def strength(scores: pd.Series, direction: str) -> pd.Series:
    return {"low": np.negative, "high": np.positive, "both": np.abs}[direction](scores)


def per_gene(load: Load, rows: pd.DataFrame, show: str) -> pd.DataFrame:
    """The mean over a gene's reagents of every column of numbers."""
    rows = load.best_named(rows, show)
    return rows.drop(columns="tier").groupby("source", as_index=False).mean(numeric_only=True)
