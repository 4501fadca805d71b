"""The Saccharomyces Genome Database's features, pathways and phenotypes. None has a header."""

import numpy as np
import pandas as pd

from slgraph.core.genes import PROTEIN_CODING
from slgraph.loaders.genes import add_genes
from slgraph.loaders.load import Load
from slgraph.loaders.merging import joined
from slgraph.loaders.relations import add_members, add_phenotype
from slgraph.loaders.streams import Dialect

FEATURES = {
    "sgd": 1, "type": 2, "qualifier": 3, "orf": 4, "symbol": 5, "aliases": 6, "previous": 8, "chromosome": 9,
    "start": 10, "description": 16,
}  # fmt: skip
GENE_TYPES = r"ORF|.*gene|blocked_reading_frame|not in systematic sequence of S288C|not physically mapped"


def read_features(load: Load) -> None:
    for rows in load.stream(FEATURES, Dialect(width=16)):
        rows = load.keep(rows, rows["type"].str.fullmatch(GENE_TYPES), "that are not genes", "type")
        kind = np.where(rows["qualifier"].str.contains("Dubious"), "dubious ORF", PROTEIN_CODING)
        genes = rows.assign(
            id="SGD:" + rows["sgd"],
            symbol=rows["symbol"].where(rows["symbol"] != "", rows["orf"]),
            ids=joined(rows["orf"]),
            kind=np.where(rows["type"] == "ORF", kind, rows["type"]),
            start=pd.array(load.numbers(rows["start"]), dtype="Int64"),
            description=rows["description"].str.replace(r";.*", "", regex=True),
        )
        add_genes(load, genes)


def read_pathways(load: Load) -> None:
    for rows in load.stream({"set": 1, "gene": 4}, Dialect(width=4)):
        add_members(load, load.genes(rows.assign(name=""), "source", "gene"), "pathways")


def read_phenotypes(load: Load, *, strain: str = "S288C") -> None:
    """Essential genes, from the systematic deletion set. Single studies disagree too often."""
    columns = {"orf": 1, "sgd": 4, "experiment": 6, "mutant": 7, "strain": 9, "phenotype": 10}
    for rows in load.stream(columns, Dialect(width=10)):
        rows = load.keep(rows, rows["phenotype"].isin(["viable", "inviable"]), "not on viability", "phenotype")
        systematic = (rows["mutant"] == "null") & rows["experiment"].str.startswith("systematic mutation set")
        rows = load.keep(rows, systematic, "not from a systematic deletion set", "experiment")
        rows = load.keep(rows, rows["strain"] == strain, "in another strain", "strain")
        rows = load.genes(rows, "source", "sgd", "orf")
        add_phenotype(load, rows.assign(value=rows["phenotype"] == "inviable"), "essential")
