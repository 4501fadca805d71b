"""STRING's links, and the two tables that tie its protein ids to genes."""

import pandas as pd

from slgraph.loaders.columns import Columns
from slgraph.loaders.load import Load
from slgraph.loaders.streams import Dialect

CHANNELS: Columns = {
    "neighborhood": "neighborhood", "fusion": "fusion", "cooccurrence": "cooccurence",
    "coexpression": "coexpression", "experiments": ("experiments", "experimental"), "database": "database",
    "textmining": "textmining",
}  # fmt: skip
PROTEIN_ID = ("string_protein_id", "protein_external_id")
GENE_ID_SOURCES = r"Ensembl_gene|.*(?:HGNC_hgnc_id|entrez_id|GeneID|FlyBase_gene_id|WormBase_gene|SGD)"


def read_links(load: Load, *, min_score: int = 400, physical: bool | None = None) -> None:
    """Scores become fractions. `physical` defaults to whether the file's name says so."""
    physical = "physical" in load.path.name if physical is None else physical
    columns = {"a": "protein1", "b": "protein2", "score": "combined_score"}
    for rows in load.stream(columns, Dialect(separator=" "), CHANNELS):
        rows = load.keep(rows, load.numbers(rows["score"]) >= min_score, f"scored below {min_score}", "a")
        rows = load.pairs(_own_proteins(load, _own_proteins(load, rows, "a"), "b"), ["a"], ["b"])
        scores = {name: load.numbers(rows[name]) / 1000 for name in ("score", *CHANNELS) if (rows[name] != "").any()}
        # Most channels of a link are zero, which is left unsaid.
        edges = rows[["source", "target"]].assign(**scores).replace(0.0, float("nan"))
        load.add(*(("physical", "INTERACTS_WITH") if physical else ("functional", "ASSOCIATED_WITH")), edges, *scores)


def read_info(load: Load) -> None:
    for rows in load.stream({"ids": PROTEIN_ID, "gene": "preferred_name"}, Dialect(ragged=True)):
        load.describe("names", load.genes(_own_proteins(load, rows, "ids"), "source", "ids", "gene"), "ids")


def read_aliases(load: Load) -> None:
    """Only gene ids are trusted: the other aliases include PDB codes and free text."""
    for rows in load.stream({"ids": PROTEIN_ID, "gene": "alias", "from": "source"}, Dialect()):
        rows = load.keep(rows, rows["from"].str.fullmatch(GENE_ID_SOURCES), "that are not gene ids", "from")
        load.describe("names", load.genes(_own_proteins(load, rows, "ids"), "source", "gene"), "ids")


def _own_proteins(load: Load, rows: pd.DataFrame, column: str) -> pd.DataFrame:
    taxa, proteins = (rows[column].str.replace(part, "", regex=True) for part in (r"\..*", r"^\d+\."))
    return load.own_species(rows.assign(taxon=taxa, **{column: proteins}), "taxon")
