"""Write a result as text or Parquet."""

import json
from pathlib import Path

import pandas as pd

from slgraph.core.errors import InputError

SUFFIX_FORMATS = {".tsv": "tsv", ".txt": "tsv", ".tab": "tsv", ".csv": "csv", ".json": "json", ".parquet": "parquet"}
WIDEST_CELL = 70


def file_format(path: Path, format: str | None) -> str:
    """The format to save in. Checked before the work starts, so that none is wasted."""
    if not path.parent.is_dir() or path.is_dir():
        raise InputError(f"{path} cannot be written: name a file in a folder that exists.")
    if path.suffix.lower() == ".parquet":
        return "parquet"
    if not format and path.suffix and path.suffix.lower() not in SUFFIX_FORMATS:
        raise InputError(f"{path.name} has an unknown extension: use {', '.join(SUFFIX_FORMATS)}, or --format.")
    return format or SUFFIX_FORMATS.get(path.suffix.lower(), "tsv")


def save_table(table: pd.DataFrame, path: Path, format: str) -> None:
    if format == "parquet":
        table.apply(_one_type).to_parquet(path, index=False)
    else:
        path.write_text(as_text(table, format), encoding="utf-8", newline="")


def _one_type(column: pd.Series) -> pd.Series:
    """Cypher can mix types in a column, and Parquet cannot."""
    mixed = column.dtype == object and len({type(value) for value in column.dropna()}) > 1
    return column.map(lambda value: str(_flat(value)), na_action="ignore") if mixed else column


def as_text(table: pd.DataFrame, format: str, *, width: int | None = None) -> str:
    """`width` is that of the terminal, if the text is for one."""
    if format == "json":
        records = table.astype(object).where(table.notna(), None).to_dict("records")
        return json.dumps(records, ensure_ascii=False, default=str, indent=1) + "\n"
    if format == "table":
        return _aligned(table, width)
    safe = table.apply(_not_formulas) if len(table) else table
    safe = safe.set_axis(_not_formulas(pd.Series(table.columns, dtype="str")), axis="columns")
    return str(safe.to_csv(sep="\t" if format == "tsv" else ",", index=False, lineterminator="\n"))


def _not_formulas(column: pd.Series) -> pd.Series:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    if column.dtype.kind in "fiub":
        return column
    if column.dtype == object:
        column = column.map(_flat)
    texts = column if column.dtype == "str" else column.map(lambda value: value if isinstance(value, str) else "")
    return column.mask(texts.str.match(r"[=+@\t\r-]"), "'" + texts)


def _aligned(table: pd.DataFrame, width: int | None) -> str:
    cells = {str(name): [str(name), *map(cell_text, table[name])] for name in table.columns}
    # Columns that say nothing only crowd the eye. The other formats keep them.
    cells = {name: column for name, column in cells.items() if any(column[1:])} or cells
    right = {str(name) for name in table.columns if table[name].dtype.kind in "fiu"}
    widths = {name: max(map(len, column)) for name, column in cells.items()}
    if width:
        # On a screen, ids go first and then the longest texts are cut. The other formats keep everything.
        if sum(widths.values()) + 2 * len(widths) > width:
            widths = {name: min(size, WIDEST_CELL) for name, size in widths.items() if not name.endswith("_id")}
        while sum(widths.values()) + 2 * len(widths) > width and max(widths.values()) > 16:
            widths[max(widths, key=lambda name: widths[name])] -= 1
    columns = [[_fit(cell, size, name in right) for cell in cells[name]] for name, size in widths.items()]
    return "".join("  ".join(row).rstrip() + "\n" for row in zip(*columns, strict=True))


def cell_text(value: object) -> str:
    if value is None or value is pd.NA or value != value:
        return ""
    if isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.0f}"
    return "".join(character if character.isprintable() else " " for character in str(_flat(value)))


def _flat(value: object) -> object:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else value


def _fit(cell: str, size: int, right: bool) -> str:
    cut = cell if len(cell) <= size else cell[: size - 1] + "…"
    return cut.rjust(size) if right else cut.ljust(size)
