"""Reactome's NCBI2Reactome, UniProt2Reactome and Ensembl2Reactome mappings."""

from slgraph.loaders.load import Load
from slgraph.loaders.relations import add_members
from slgraph.loaders.streams import Dialect


def read(load: Load) -> None:
    for rows in load.stream({"gene": 1, "set": 2, "name": 4, "evidence": 5, "species": 6}, Dialect(width=5)):
        # The species comes last, also in rows that lack the evidence code.
        rows["species"] = rows["species"].mask(rows["species"] == "", rows["evidence"])
        rows = load.own_species(rows, "species")
        # The Ensembl file repeats each gene's pathways for its transcripts and proteins.
        rows = load.keep(rows, ~rows["gene"].str.match(r"ENS[A-Z]*[TP]\d|FB(tr|pp)"), "not on genes", "gene")
        add_members(load, load.genes(rows, "source", "gene", proteins=True), "pathways", "Reactome")
