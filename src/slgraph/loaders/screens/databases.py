"""Screens as BioGRID ORCS and GenomeRNAi publish them, with their authors' own calls."""

import numpy as np
import pandas as pd

from slgraph.core.errors import InputError
from slgraph.core.progress import some
from slgraph.loaders.load import Load
from slgraph.loaders.screens.calls import add_screen, strength
from slgraph.loaders.screens.pipelines import Direction
from slgraph.loaders.streams import Dialect

NOT_HITS = ("", "none", "nd", "np", "no phenotype", "inconclusive")


def read_orcs(load: Load, *, score: int = 1, direction: Direction | None = None) -> None:
    """One screen's file. `score` is which of its five scores to keep."""
    columns = {
        "id": "IDENTIFIER_ID", "id_type": "IDENTIFIER_TYPE", "symbol": "OFFICIAL_SYMBOL", "taxon": "ORGANISM_ID",
        "score": f"SCORE.{score}", "hit": "HIT",
    }  # fmt: skip
    parts = [load.own_species(rows, "taxon") for rows in load.stream(columns, Dialect(empty="-"))]
    if parts:
        rows = pd.concat(parts)
        rows = rows.assign(id=rows["id"].where(rows["id_type"] == "ENTREZ_GENE", ""), hit=rows["hit"] == "YES")
        _add_called(load, load.genes(rows, "source", "id", "symbol"), "BioGRID ORCS", direction)


def read_genomernai(load: Load, *, screen: str | None = None, direction: Direction | None = None) -> None:
    """`screen` is the stable id of one screen, such as GR00001-A-0."""
    columns = {"screen": 1, "entrez": 2, "id": 3, "symbol": 4, "score": 6, "phenotype": 7}
    parts, screens = [], dict[str, None]()
    for rows in load.stream(columns, Dialect(comments=("#", "//"), width=5)):
        screens |= dict.fromkeys(rows["screen"].unique())
        parts.append(load.keep(rows, rows["screen"] == (screen or next(iter(screens))), "of another screen", "screen"))
    if screen not in screens and (screen or len(screens) != 1):
        raise InputError(f"{load.path} holds the screens {some(screens)}: name one with the option screen.")
    rows = pd.concat(parts)
    # Scores are free text here, such as "np" or "> 2".
    numeric = pd.to_numeric(rows["score"], errors="coerce").notna()
    rows = rows.assign(score=rows["score"].where(numeric, ""), hit=~rows["phenotype"].str.lower().isin(NOT_HITS))
    _add_called(load, load.genes(rows, "source", "id", "entrez", "symbol"), "GenomeRNAi", direction)


def _add_called(load: Load, rows: pd.DataFrame, source: str, direction: Direction | None) -> None:
    """A gene is a hit if any of its rows is. The hits' side of the scores shows the direction."""
    rows = rows.assign(score=load.numbers(rows["score"]))
    genes = rows.groupby("source", as_index=False).agg({"score": "mean", "hit": "max"})
    above = (genes["score"][genes["hit"]].dropna() > genes["score"][~genes["hit"]].median()).mean()
    direction = direction or ("high" if above > 0.8 else "low" if above < 0.2 else "both")
    within_call = strength(genes["score"], direction).rank(pct=True).fillna(0.5)
    genes = genes.assign(strength=np.where(genes["hit"], 2, 0) + within_call)
    reading = f"{source}, the authors' own calls, direction {direction}"
    add_screen(load, genes, reading, has_library=not genes["hit"].all())
