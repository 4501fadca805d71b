"""Stream a provider's table, whose layout is known, in chunks of text columns."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter
from pathlib import Path

import pandas as pd

from slgraph.core.errors import InputError
from slgraph.core.limits import LINE_CHARACTERS
from slgraph.loaders.columns import Columns, find_column, locate

CHUNK_ROWS = 200_000
HEADER_WITHIN = 100
Records = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Dialect:
    separator: str = "\t"
    # Off for most providers, whose files hold quotes as ordinary text.
    quoted: bool = False
    comments: tuple[str, ...] = ("#",)
    empty: str = ""
    # The fields that a row of a file without a header must have. Zero where there is a header.
    width: int = 0
    # Whether a row may leave out its last empty fields.
    ragged: bool = False


def records(path: Path, lines: Iterable[str], separator: str = "\t", quoted: bool = False) -> Records:
    """The line number and the fields of each record that is not blank."""
    if not quoted:
        for number, line in enumerate(lines, 1):
            if not line.isspace():
                yield number, line.rstrip("\n").split(separator)
        return
    csv.field_size_limit(LINE_CHARACTERS)
    reader = csv.reader(lines, delimiter=separator, strict=False)
    start = 1
    try:
        for fields in reader:
            if any(fields):
                yield start, fields
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {start}: {error}; look for a stray quote.") from error


def stream_rows(
    path: Path, lines: Iterable[str], required: Columns, optional: Columns, dialect: Dialect
) -> Iterator[pd.DataFrame]:
    """Tables of the wanted columns, indexed by line number. An absent optional column is empty."""
    source = records(path, lines, dialect.separator, dialect.quoted)
    if dialect.width:
        positions: dict[str, int | None] = {key: int(str(n)) - 1 for key, n in {**required, **optional}.items()}
        least = dialect.width
    else:
        header = _header(path, source, required)
        positions = locate(path, header, required, optional)
        least = 1 if dialect.ragged else len(header)
    present = {key: position for key, position in positions.items() if position is not None}
    pick, reach = itemgetter(*present.values()), max(present.values()) + 1
    while True:
        numbers, picked = [], []
        for number, fields in source:
            if fields[0].startswith(dialect.comments):
                continue
            if len(fields) < least:
                raise InputError(
                    f"{path}, line {number}: {len(fields)} fields where the format has {least}; "
                    "check the format, and that the file is whole."
                )
            numbers.append(number)
            picked.append(pick(fields if len(fields) >= reach else fields + [""] * reach))
            if len(numbers) == CHUNK_ROWS:
                break
        if not numbers:
            return
        rows = pd.DataFrame(picked, columns=list(present), index=numbers, dtype="str")
        for key in present:
            stripped = rows[key].str.strip()
            rows[key] = stripped.mask(stripped == dialect.empty, "")
        yield rows.assign(**dict.fromkeys(positions.keys() - present.keys(), ""))


def _header(path: Path, source: Records, required: Columns) -> list[str]:
    """The first record with every required name. Failing that the likeliest, for the error to quote."""
    seen = []
    for _, fields in islice(source, HEADER_WITHIN):
        if all(find_column(fields, column) is not None for column in required.values()):
            return fields
        seen.append(fields)
    if not seen:
        raise InputError(f"{path} is empty: fetch or save it again.")
    return max(seen, key=len)
