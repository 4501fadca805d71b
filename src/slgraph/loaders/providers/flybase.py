"""FlyBase's fbgn_annotation_ID table."""

import numpy as np

from slgraph.core.genes import PROTEIN_CODING
from slgraph.loaders.genes import add_genes
from slgraph.loaders.load import Load
from slgraph.loaders.merging import joined
from slgraph.loaders.streams import Dialect

COLUMNS = {
    "symbol": "gene_symbol", "species": "organism_abbreviation", "fbgn": "primary_FBgn#",
    "old_fbgns": "secondary_FBgn#(s)", "ids": "annotation_ID", "old_ids": "secondary_annotation_ID(s)",
}  # fmt: skip


def read_ids(load: Load) -> None:
    for rows in load.stream(COLUMNS, Dialect(ragged=True)):
        rows = load.keep(rows, rows["species"] == "Dmel", "of another species", "species")
        genes = rows.assign(
            id="FB:" + rows["fbgn"],
            # A retired id can have been split over several genes, so it ranks below the current ones.
            previous=joined(rows["old_fbgns"], rows["old_ids"]).str.replace(",", "|"),
            kind=np.where(rows["ids"].str.startswith("CG"), PROTEIN_CODING, "non-coding"),
        )
        add_genes(load, genes)
