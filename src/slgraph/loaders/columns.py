"""Find columns in a header, whatever their letter case and punctuation."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from slgraph.core.errors import InputError
from slgraph.core.progress import some

# A header's name, a position counted from 1, or the names that a column has had in different releases.
Column = str | int | tuple[str, ...]
Columns = Mapping[str, Column]


def plain(name: str) -> str:
    """R, Excel and the providers themselves all rewrite the punctuation in headers."""
    return re.sub(r"[\W_]+", "", name).lower()


def find_column(header: Sequence[str], column: Column) -> int | None:
    if isinstance(column, int):
        return column - 1 if 0 < column <= len(header) else None
    for name in (column,) if isinstance(column, str) else column:
        found = [i for i, cell in enumerate(header) if cell == name]
        found = found or [i for i, cell in enumerate(header) if plain(cell) == plain(name) != ""]
        if len(found) > 1:
            raise InputError(f"{len(found)} columns are called '{name}': rename one, or give its number.")
        if found:
            return found[0]
    return find_column(header, int(column)) if isinstance(column, str) and column.isdecimal() else None


def locate(path: Path, header: Sequence[str], required: Columns, optional: Columns) -> dict[str, int | None]:
    positions = {key: find_column(header, column) for key, column in {**required, **optional}.items()}
    for key, column in required.items():
        if positions[key] is None:
            name = column[0] if isinstance(column, tuple) else column
            has = some((cell[:40] for cell in header), 12)
            raise InputError(f"{path} has no column '{name}' (it has {has}): check the format and columns.")
    return positions
