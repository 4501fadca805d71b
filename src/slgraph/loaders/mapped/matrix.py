"""A table of numbers with genes along one side."""

from typing import Literal

import numpy as np
import pandas as pd

from slgraph.core.errors import InputError
from slgraph.loaders.load import Load
from slgraph.loaders.mapped.options import Name, Names, listed
from slgraph.loaders.matrices import Measure, add_matrix


def read(
    load: Load, *, measure: Measure, genes_in: Literal["rows", "columns"] = "rows", names: Name = 1,
    ignore: Names | None = None,
) -> None:  # fmt: skip
    """The column `names` holds the genes, or the samples if the genes are in columns."""
    table = load.table([names, *listed(ignore)])
    skipped = {table.position(name) for name in (names, *listed(ignore))}
    data = [position for position in range(len(table.header)) if position not in skipped]
    if not data:
        raise InputError(f"{load.path} has no columns of numbers: check the file.")
    cells = pd.Series(table.cells[:, data].ravel(), index=np.repeat(table.lines, len(data)), dtype="str")
    values = load.numbers(cells).reshape(len(table.cells), len(data))
    down, across = table.column(table.position(names)), [table.header[position] for position in data]
    if genes_in == "rows":
        add_matrix(load, down, across, values, measure)
    else:
        load.ledger.rows += len(across) - len(down)
        add_matrix(load, pd.Series(across, index=[1] * len(across), dtype="str"), down.tolist(), values.T, measure)
