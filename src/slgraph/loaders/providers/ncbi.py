"""NCBI's gene_info."""

from slgraph.loaders.genes import add_genes
from slgraph.loaders.load import Load
from slgraph.loaders.merging import joined
from slgraph.loaders.streams import Dialect

COLUMNS = {
    "taxon": "tax_id", "entrez": "GeneID", "symbol": "Symbol", "locus": "LocusTag", "aliases": "Synonyms",
    "xrefs": "dbXrefs", "kind": "type_of_gene", "description": "description", "chromosome": "chromosome",
    "cytoband": "map_location",
}  # fmt: skip
# Where each organism's own authority puts its id among the cross-references.
AUTHORITY_IDS = {"HGNC": r"HGNC:HGNC:(\d+)", "SGD": r"SGD:(S\d+)", "FB": r"(FBgn\d+)", "WB": r"(WBGene\d+)"}


def read_gene_info(load: Load) -> None:
    prefix = load.organism.id_prefix
    for rows in load.stream(COLUMNS, Dialect(empty="-")):
        rows = load.own_species(rows, "taxon")
        rows = load.keep(rows, rows["symbol"] != "NEWENTRY", "that are placeholders", "symbol")
        authority = rows["xrefs"].str.extract(AUTHORITY_IDS.get(prefix, rf"{prefix}:(\w+)(?:\||$)"))[0]
        ensembl = rows["xrefs"].str.findall(r"Ensembl:(\w+)").str.join("|").astype("str")
        locus = rows["locus"].str.replace(r"^(Dmel|CELE)_", "", regex=True)
        ids = (f"{prefix}:" + authority).fillna("NCBIGene:" + rows["entrez"])
        add_genes(load, rows.assign(id=ids, ids=joined(rows["entrez"], locus, ensembl)))
