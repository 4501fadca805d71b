"""A table of cell lines, with the names that matrices may use for them."""

import pandas as pd

from slgraph.loaders.load import Load
from slgraph.loaders.mapped.genes import check_property_names
from slgraph.loaders.mapped.options import Name, Names, numbered
from slgraph.loaders.merging import joined


def read(
    load: Load, *, id: Name, name_column: Name | None = None, aliases: Names | None = None,
    lineage: Name | None = None, msi: Name | None = None, values: dict[str, Name] | None = None,
    labels: dict[str, Name] | None = None,
) -> None:  # fmt: skip
    """`msi` is a microsatellite instability score. `values` and `labels` are further features of the lines."""
    numbers, texts, others = (
        {"msi": msi, **(values or {})},
        {"lineage": lineage, **(labels or {})},
        numbered("alias", aliases),
    )
    check_property_names([*numbers, *texts])
    rows = load.rows({"id": id, "name": name_column, **others, **numbers, **texts})
    rows = rows.assign(
        **{key: load.numbers(rows[key]) for key in numbers},
        aliases=joined(rows["name"], *(rows[column] for column in others)),
    )
    add_cell_lines(load, rows, *(key for key, column in (numbers | texts).items() if column is not None))


def add_cell_lines(load: Load, rows: pd.DataFrame, *features: str) -> None:
    rows = load.keep(rows, rows["id"] != "", "with no id", "name")
    rows = rows.assign(source="line:" + rows["id"], aliases=joined(rows["id"], rows["name"], rows["aliases"]))
    load.declare("CellLine", rows["source"], name=rows["name"])
    load.details["properties"] = sorted(features)
    load.describe("cell-lines", rows, "aliases", *features)
