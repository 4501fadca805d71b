"""Tables with a row per gene: the genes themselves, a list, a phenotype, or values."""

import re

import numpy as np
import pandas as pd

from slgraph.core.errors import InputError
from slgraph.core.genes import PROTEIN_CODING
from slgraph.loaders.genes import add_genes
from slgraph.loaders.load import Load
from slgraph.loaders.mapped.options import Name, Names, gene_rows, numbered
from slgraph.loaders.merging import LIST_PROPERTIES, joined
from slgraph.loaders.relations import add_members, add_phenotype

RESERVED = {"source", "target", "tier", "dataset", "slgraph_load", "id", "name", "origin", *LIST_PROPERTIES}


def read_genes(load: Load, *, id: Name, symbol: Name, ids: Names | None = None, aliases: Names | None = None) -> None:
    """A gene table. Every gene in it is taken to code for a protein."""
    lists = {"ids": numbered("id", ids), "aliases": numbered("alias", aliases)}
    rows = load.rows({"id": id, "symbol": symbol, **lists["ids"], **lists["aliases"]})
    names = {key: joined(*(rows[column] for column in columns)) for key, columns in lists.items() if columns}
    curies = rows["id"].where(rows["id"].str.contains(":"), f"{load.organism.id_prefix}:" + rows["id"])
    add_genes(load, rows.assign(**names, id=curies, kind=PROTEIN_CODING))


def read_list(load: Load, *, gene: Names | None = None) -> None:
    """A plain list, which becomes one gene set with the dataset's name."""
    add_members(load, gene_rows(load, gene, {}).assign(set="genes", name=load.name), "sets")


def read_phenotype(
    load: Load, *, phenotype: str, gene: Names | None = None, value: Name | None = None,
    yes: list[str] | None = None, no: list[str] | None = None, tested: bool = False,
) -> None:  # fmt: skip
    """Genes with a phenotype, or a yes/no column. With `tested`, the genes that were examined for it."""
    rows = gene_rows(load, gene, {"value": value})
    if value is None:
        values = np.full(len(rows), float(not tested))
    elif yes:
        values = np.select(
            [rows["value"].isin(yes), rows["value"].isin(no) if no else rows["value"] != ""], [1, 0], np.nan
        )
    else:
        values = load.flags(rows["value"])
    rows = load.keep(rows.assign(has=values == 1), ~np.isnan(values), "with no clear call", "value")
    add_phenotype(load, rows.assign(value=rows["has"]), phenotype)


def read_values(
    load: Load, *, gene: Names | None = None, values: dict[str, Name] | None = None,
    labels: dict[str, Name] | None = None,
) -> None:  # fmt: skip
    """Numbers (`values`) and text (`labels`) per gene, each as property name to column."""
    values, labels = values or {}, labels or {}
    check_property_names([*values, *labels])
    if not values and not labels:
        raise InputError("The format gene-values needs the option values, such as values.loeuf=LOEUF.")
    rows = load.one_per_gene(gene_rows(load, gene, {**values, **labels}), "gene0")
    rows = rows.assign(**{name: pd.Series(load.numbers(rows[name]), index=rows.index) for name in values})
    load.details["properties"] = sorted([*values, *labels])
    load.describe("values", rows, *values, *labels)


def check_property_names(names: list[str]) -> None:
    for name in names:
        if name in RESERVED or not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII):
            raise InputError(f"'{name}' cannot name a value: choose another word of letters, digits and _.")
