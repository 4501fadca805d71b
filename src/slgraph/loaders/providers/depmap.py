"""DepMap's matrices, which have a row per cell line and a column per gene, and its table of lines."""

import numpy as np
import pandas as pd

from slgraph.core.errors import InputError
from slgraph.core.names import SYMBOL_WITH_ID
from slgraph.loaders.columns import find_column
from slgraph.loaders.load import Load
from slgraph.loaders.mapped.cell_lines import add_cell_lines
from slgraph.loaders.matrices import Measure, add_matrix
from slgraph.loaders.merging import joined
from slgraph.loaders.streams import records


def read_matrix(load: Load, *, measure: Measure) -> None:
    source = records(load.path, load.lines(), ",", quoted=True)
    _, header = next(source, (0, []))
    first = next((i for i, name in enumerate(header) if SYMBOL_WITH_ID.fullmatch(name)), 0)
    if not first:
        raise InputError(f"{load.path} has no columns named like 'A1BG (1)': use the format matrix for it.")
    model, is_default = (find_column(header[:first], name) for name in ("ModelID", "IsDefaultEntryForModel"))
    lines, values = [], []
    for number, fields in source:
        if len(fields) != len(header):
            raise InputError(f"{load.path}, line {number}: {len(fields)} fields of {len(header)}; fetch it again.")
        if is_default is None or fields[is_default] == "Yes":
            lines.append(fields[model or 0])
            cells = pd.Series(fields[first:], index=np.full(len(fields) - first, number), dtype="str")
            values.append(load.numbers(cells).astype(np.float32))
    genes = pd.Series(header[first:], index=np.ones(len(header) - first, int), dtype="str")
    load.ledger.rows += len(genes)
    if values:
        add_matrix(load, genes, lines, np.array(values).T, measure)


def read_models(load: Load) -> None:
    names = {"ccle": "CCLEName", "cosmic": "COSMICID", "sanger": "SangerModelID", "long": "CellLineName"}
    rows = load.rows(
        {"id": "ModelID", "name": "StrippedCellLineName", "lineage": "OncotreeLineage"},
        names | {"disease": "OncotreePrimaryDisease"},
    )
    add_cell_lines(load, rows.assign(aliases=joined(*(rows[name] for name in names))), "lineage", "disease")
