"""Tables with a row per pair of genes."""

from typing import Literal

import numpy as np
import pandas as pd

from slgraph.core.errors import InputError
from slgraph.loaders.load import Load
from slgraph.loaders.mapped.options import Name, Names, gene_table, numbered, select
from slgraph.loaders.relations import add_orthologs, add_purifications, fractions, years

Relation = Literal["physical", "functional", "sl", "genetic", "paralogs", "purification-scores"]
TYPES = {
    "physical": "INTERACTS_WITH", "functional": "ASSOCIATED_WITH", "sl": "SYNTHETIC_LETHAL",
    "genetic": "GENETIC_INTERACTION", "paralogs": "PARALOG_OF", "purification-scores": "COPURIFIES_WITH",
}  # fmt: skip


def read_pairs(
    load: Load, *, relation: Relation, gene_a: Names | None = None, gene_b: Names | None = None,
    score: Name | None = None, scale: float = 1, identity: Name | None = None, paper: Name | None = None,
    year: Name | None = None, system: Name | None = None,
    evidence: Literal["experimental", "text mining", "predicted"] = "experimental",
) -> None:  # fmt: skip
    """`score` is divided by `scale`. Without a `system` column, a genetic pair's sign gives its system."""
    if relation == "purification-scores" and score is None:
        raise InputError("Purification scores need the option score, naming their column.")
    columns = {"score": score, "identity": identity, "papers": paper, "year": year, "system": system}
    rows = pair_rows(load, gene_a, gene_b, columns)
    scores = load.numbers(rows["score"]) / scale
    by_sign = np.select([scores < 0, scores > 0], ["Negative Genetic", "Positive Genetic"], "unspecified")
    rows = rows.assign(
        score=scores,
        identity=fractions(load, rows["identity"]),
        year=years(rows["papers"]) if year is None else pd.array(load.numbers(rows["year"]).round(), "Int64"),
        system=rows["system"].where(rows["system"] != "", by_sign),
        evidence=evidence,
    )
    extra = {"sl": ["evidence"], "genetic": ["system"]}.get(relation, [])
    load.add(relation, TYPES[relation], rows, "score", "identity", "papers", "year", *extra)


def read_orthologs(load: Load, *, other: str, gene: Names, other_gene: Names, identity: Name | None = None) -> None:
    own, theirs = numbered("own", gene), numbered("their", other_gene)
    rows = load.rows({**own, **theirs, "identity": identity})
    add_orthologs(load, rows.assign(identity=fractions(load, rows["identity"])), list(own), list(theirs), other)


def read_purifications(load: Load, *, bait: Name, prey: Name, purification: Name | None = None) -> None:
    """Without a `purification` column, each bait's rows are one purification."""
    rows = load.rows({"bait": bait, "prey": prey, "purification": purification or bait})
    add_purifications(load, load.genes(load.genes(rows, "source", "bait"), "target", "prey"))


def pair_rows(load: Load, a: Names | None, b: Names | None, columns: dict[str, Name | None]) -> pd.DataFrame:
    table, genes = gene_table(load, [a, b], list(columns.values()))
    first, second = numbered("a", genes[0]), numbered("b", genes[1])
    return load.pairs(select(table, {**first, **second, **columns}), list(first), list(second))
