"""HGNC's complete set, or a custom download."""

import numpy as np

from slgraph.core.genes import PROTEIN_CODING
from slgraph.loaders.columns import Columns
from slgraph.loaders.genes import add_genes
from slgraph.loaders.load import Load
from slgraph.loaders.merging import joined

OPTIONAL: Columns = {
    "description": ("name", "Approved name"),
    "status": "status",
    "aliases": ("alias_symbol", "Alias symbols"),
    "previous": ("prev_symbol", "Previous symbols"),
    "entrez": ("entrez_id", "NCBI Gene ID", "NCBI Gene ID(supplied by NCBI)"),
    "ensembl": ("ensembl_gene_id", "Ensembl ID(supplied by Ensembl)"),
    "proteins": ("uniprot_ids", "UniProt ID(supplied by UniProt)"),
    "locus_type": "locus_type",
    "cytoband": ("location", "Chromosome"),
}


def read(load: Load) -> None:
    rows = load.rows({"id": "hgnc_id", "symbol": ("symbol", "Approved symbol")}, OPTIONAL)
    rows = load.keep(rows, ~rows["status"].str.contains("Withdrawn"), "withdrawn by HGNC", "symbol")
    lists = {column: rows[column].str.replace(", ", "|") for column in ("aliases", "previous", "proteins")}
    coding = rows["locus_type"].isin(["gene with protein product", ""])
    add_genes(
        load,
        rows.assign(
            **lists,
            ids=joined(rows["entrez"], rows["ensembl"]),
            kind=np.where(coding, PROTEIN_CODING, rows["locus_type"]),
            chromosome=rows["cytoband"].str.extract(r"^(\d+|X|Y)")[0],
        ),
    )
