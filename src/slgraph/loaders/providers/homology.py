"""Orthologs and paralogs: the Alliance of Genome Resources, and Ensembl's BioMart and Compara."""

import re

import numpy as np
import pandas as pd

from slgraph.core.errors import InputError
from slgraph.core.organisms import Organism
from slgraph.loaders.load import Load
from slgraph.loaders.relations import add_orthologs
from slgraph.loaders.streams import Dialect


def read_alliance(load: Load, *, other: str, best_only: bool = True) -> None:
    """Orthologs in `other`. With `best_only`, those that are the best match in at least one direction."""
    columns = {
        "a": "Gene1ID", "b": "Gene2ID", "species_a": "Gene1SpeciesTaxonID", "species_b": "Gene2SpeciesTaxonID",
        "best": "IsBestScore", "best_reversed": "IsBestRevScore",
    }  # fmt: skip
    for rows in load.stream(columns, Dialect()):
        taxa = {side: rows[side].str.removeprefix("NCBITaxon:") for side in ("species_a", "species_b")}
        rows = _between(load, rows.assign(**taxa, identity=np.nan), load.known.resolver(other).organism)
        best = rows["best"].str.startswith("Yes") | rows["best_reversed"].str.startswith("Yes")
        rows = load.keep(rows, best | (not best_only), "that are neither gene's best match", "a")
        add_orthologs(load, rows, ["a"], ["b"], other)


def read_compara(load: Load, *, other: str | None = None) -> None:
    """Orthologs in `other` or, without it, paralogs. Of the two identities the smaller is kept."""
    columns = {
        "a": "gene_stable_id", "b": "homology_gene_stable_id", "species_a": "species",
        "species_b": "homology_species", "identity_a": "identity", "identity_b": "homology_identity",
    }  # fmt: skip
    for rows in load.stream(columns, Dialect(empty="NULL")):
        rows = _between(load, rows, load.known.resolver(other).organism if other else load.organism)
        _add_homologs(load, rows, ["identity_a", "identity_b"], other)


def read_biomart(load: Load, *, other: str | None = None) -> None:
    """One kind of homolog per export: orthologs in `other` or, without it, paralogs."""
    table = load.table(["Gene stable ID"])
    table = table.take(table.cells[:, 0] != "[success]")
    load.ledger.rows = len(table.cells) + load.ledger.dropped.total()
    partners = [name for name in table.header if re.search(r"(?i). gene stable ID$", name)]
    if len(partners) != 1:
        raise InputError(f"{load.path} must have one homolog's 'gene stable ID' column: export it again.")
    if (other is None) != ("paralog" in partners[0].lower()):
        cure = "leave out the option other" if other else "name their organism with the option other"
        raise InputError(f"{load.path} has the column '{partners[0]}': {cure}.")
    identities = {f"identity{i}": i + 1 for i, name in enumerate(table.header) if "%id" in name}
    rows = table.select({"a": "Gene stable ID", "b": partners[0], **identities})
    _add_homologs(load, load.keep(rows, rows["b"] != "", "with no homolog", "a"), list(identities), other)


def _add_homologs(load: Load, rows: pd.DataFrame, identities: list[str], other: str | None) -> None:
    percentages = [load.numbers(rows[column]) for column in identities] or [np.full(len(rows), np.nan)]
    rows = rows.assign(identity=np.fmin.reduce(percentages) / 100)
    if other:
        add_orthologs(load, rows, ["a"], ["b"], other)
    else:
        load.add("paralogs", "PARALOG_OF", load.pairs(rows, ["a"], ["b"]), "identity")


def _between(load: Load, rows: pd.DataFrame, other: Organism) -> pd.DataFrame:
    """The rows that join the two organisms, turned so that `a` is the load's."""

    def belongs(column: str, organism: Organism) -> pd.Series:
        return rows[column].isin([*organism.taxa, organism.species.lower().replace(" ", "_")])

    forward = belongs("species_a", load.organism) & belongs("species_b", other)
    backward = belongs("species_b", load.organism) & belongs("species_a", other)
    turned = rows.assign(a=rows["a"].where(forward, rows["b"]), b=rows["b"].where(forward, rows["a"]))
    return load.keep(turned, forward | backward, "of another species", "a")
