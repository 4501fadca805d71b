"""Biomarkers other than a gene's alteration: a feature of the lines, or the user's own groups."""

from pathlib import Path

import numpy as np
import pandas as pd

from slgraph.core.errors import InputError
from slgraph.core.progress import note, some
from slgraph.loaders.tables import read_table
from slgraph.loaders.values import looks_numeric, parse_numbers
from slgraph.workflows.panel.lines import CellLines

# The usual cut-off of MSIsensor2's score, which DepMap reports.
UNSTABLE = 20
YES, NO = {"1", "yes", "y", "true"}, {"0", "no", "n", "false"}


def from_feature(lines: CellLines, feature: str, cutoff: float | None) -> pd.DataFrame:
    """Lines by biomarkers: 1, 0 or NaN. `feature` is a name, or NAME=VALUE."""
    name, _, value = feature.partition("=")
    columns = {column.lower(): column for column in lines.features}
    if name.lower() not in columns:
        cure = f"choose from {', '.join(columns.values())}" if columns else "load some with the format cell-lines"
        raise InputError(f"The cell lines have no feature '{name}': {cure}.")
    values = lines.features[columns[name.lower()]].dropna()
    if cutoff is None and name.lower() == "msi" and values.nunique() > 2:
        cutoff = UNSTABLE
    groups = _groups(values, cutoff)
    if value and not (wanted := groups.columns.str.lower() == feature.lower()).any():
        raise InputError(f"No cell line has {feature}: choose from {some(groups.columns, 30)}.")
    return groups.loc[:, wanted] if value else groups


def from_file(lines: CellLines, file: Path, cutoff: float | None) -> pd.DataFrame:
    """From a list of the altered lines, or from a table of lines with a group or a number each."""
    table = read_table(file)
    found = np.array([lines.ids(column) for column in table.cells.T[:10]]) != ""
    if not found.any():
        raise InputError(f"{file} names no loaded cell line: check it.")
    column = int(found.sum(axis=1).argmax())
    first, others = int(found[column].argmax()), [i for i in range(table.cells.shape[1]) if i != column]
    if len(others) > 1:
        raise InputError(f"{file} has {len(others) + 1} columns: keep the cell lines and one column of groups.")
    if len(unknown := table.cells[~found[column], column][1 if first else 0 :]):
        note(f"In {file.name}, {len(unknown):,} rows name no single cell line, and are left out: {some(unknown)}.")
    table = table.take(found[column])
    ids = pd.Index(lines.ids(table.cells[:, column]))
    if not others:
        return pd.DataFrame({file.stem: pd.Index(lines.names).isin(ids) * 1.0}, index=list(lines.names))
    cells = table.column(others[0])
    numeric = looks_numeric(cells.tolist())
    values = pd.Series(parse_numbers(file, cells) if numeric else cells.str.lower().array, ids, name=file.stem)
    values = values.replace(["", "na"], None).dropna()
    if (twice := values.groupby(level=0).nunique() > 1).any():
        raise InputError(f"{file} puts {some(map(lines.names.get, twice.index[twice]))} in several groups: keep one.")
    return _groups(values.groupby(level=0).first(), cutoff)


def _groups(values: pd.Series, cutoff: float | None) -> pd.DataFrame:
    """Numbers are split at `cutoff` or their median. Each value of a text is held against the others."""
    if values.dtype.kind in "fiu":
        cutoff = (values.median() if values.nunique() > 2 else values.max()) if cutoff is None else cutoff
        return pd.DataFrame({f"{values.name}>={cutoff:g}": (values >= cutoff) * 1.0})
    if set(values.str.lower()) <= YES | NO:
        return pd.DataFrame({values.name: values.str.lower().isin(YES) * 1.0})
    return pd.get_dummies(values, prefix=str(values.name), prefix_sep="=", dtype=float)
