"""SynLethDB's SL and non-SL pairs, in the layouts of versions 1, 2 and 3."""

import numpy as np
import pandas as pd

from slgraph.loaders.columns import Columns, find_column
from slgraph.loaders.load import Load
from slgraph.loaders.relations import EXPERIMENTAL, PREDICTED, TEXT_MINING

GENES = {
    "id_a": ("gene_a.identifier", "n1.identifier", "x:START_ID"),
    "id_b": ("gene_b.identifier", "n2.identifier", "y:END_ID"),
    "name_a": ("gene_a.name", "n1.name", "x_name"),
    "name_b": ("gene_b.name", "n2.name", "y_name"),
}
EVIDENCE: Columns = {
    "sources": ("SL.source", "NonSL.source", "r.source", "rel_source"),
    "papers": ("SL.pubmed_id", "NonSL.pubmed_id", "r.pubmed_id", "pubmed_id"),
    "cell_lines": ("SL.cell_line", "NonSL.cell_line", "r.cell_line", "cell_line"),
    "relation": "relation",
}


def read(load: Load, *, non_sl: bool | None = None) -> None:
    """`non_sl` defaults to what the header, the rows or the file's name say."""
    table = load.table(GENES.values())
    rows = load.pairs(table.select(GENES, EVIDENCE), ["id_a", "name_a"], ["id_b", "name_b"])
    lists = {name: _items(rows[name]) for name in ("sources", "papers", "cell_lines")}
    lists["papers"] = lists["papers"].map(_pubmed_ids).astype("str")
    rows = rows.assign(**lists, evidence=lists["sources"].map(_evidence_kinds).astype("str"), hit=False)
    if non_sl is None:
        named_so = "nonsl" in load.path.name.lower().replace(".", "").replace("_", "")
        non_sl = named_so or find_column(table.header, "NonSL.source") is not None
    denied = np.asarray(rows["relation"].str.lower().str.startswith("non")) | non_sl
    load.add("sl", "SYNTHETIC_LETHAL", rows[~denied], "evidence", "sources", "papers", "cell_lines")
    misses = rows[denied]
    tested = load.keep(misses, misses["evidence"].str.contains(EXPERIMENTAL), "that were never tested", "sources")
    load.add("tested", "TESTED_WITH", tested, "hit", "papers", "cell_lines")


def _items(cells: pd.Series) -> pd.Series:
    return cells.str.replace(r"[;/](?=\d{5})|;", "|", regex=True).str.replace(r"\b(null|NA)\b", "", regex=True)


def _pubmed_ids(papers: str) -> str:
    """Some cells hold cell lines, or ids that a spreadsheet ran together. Only real ids are kept."""
    return "|".join(
        f"PMID:{paper}" for paper in map(str.strip, papers.split("|")) if paper.isdecimal() and len(paper) < 10
    )


def _evidence_kinds(sources: str) -> str:
    """Decipher and DAISY infer pairs from other data. An unnamed source is not taken for an experiment."""
    kinds = []
    for source in sources.lower().split("|"):
        inferred = not source or any(word in source for word in ("comput", "predict", "daisy", "decipher"))
        kinds.append(TEXT_MINING if "text" in source else PREDICTED if inferred else EXPERIMENTAL)
    return "|".join(kinds)
