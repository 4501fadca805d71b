"""How a mapping names columns."""

import pandas as pd

from slgraph.loaders.columns import Column
from slgraph.loaders.gene_columns import gene_columns, split_header
from slgraph.loaders.load import Load
from slgraph.loaders.tables import Table

# A header's name, or a position counted from 1.
Name = str | int
# One column, or several that say the same thing, the most reliable first.
Names = Name | list[Name]


def listed(names: Names | None) -> list[Name]:
    return [] if names is None else names if isinstance(names, list) else [names]


def numbered(key: str, names: Names | None) -> dict[str, Column]:
    return {f"{key}{i}": name for i, name in enumerate(listed(names))}


def gene_table(load: Load, genes: list[Names | None], others: list[Name | None]) -> tuple[Table, list[list[Name]]]:
    """The table, and the columns of each gene in a row: as named, or else found by their content."""
    named = [name for name in (*others, *(name for gene in genes for name in listed(gene))) if name is not None]
    if all(gene is not None for gene in genes):
        return load.table(named), [listed(gene) for gene in genes]
    words = [name for name in (*named, *load.layout.where) if isinstance(name, str) and not name.isdecimal()]
    table = load.admit(split_header(load.grid(), load.resolver, words) if load.layout.header else load.grid())
    taken = [table.position(name) for name in (*named, *load.layout.where)]
    found = gene_columns(table, load.resolver, len(genes), taken)
    return table, [listed(gene) or [at + 1 for at in group] for gene, group in zip(genes, found, strict=True)]


def gene_rows(load: Load, gene: Names | None, columns: dict[str, Name | None], *, split: str = "") -> pd.DataFrame:
    """Rows with `source` resolved, `gene0` as written, and `columns`, of which those that are None are empty."""
    table, (genes,) = gene_table(load, [gene], list(columns.values()))
    names = numbered("gene", genes)
    rows = select(table, names | columns)
    return load.genes(load.split(rows, "gene0", split) if split else rows, "source", *names)


def select(table: Table, columns: dict[str, Column | None]) -> pd.DataFrame:
    given = {key: column for key, column in columns.items() if column is not None}
    return table.select(given).assign(**dict.fromkeys(columns.keys() - given.keys(), ""))
