"""The one reader for tables as people save them: any separator, encoding or workbook, titles and all."""

import io
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import charset_normalizer
import clevercsv
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slgraph.core.errors import InputError
from slgraph.core.limits import TABLE_BYTES
from slgraph.core.progress import note, some
from slgraph.loaders.columns import Column, Columns, find_column, locate
from slgraph.loaders.files import open_bytes
from slgraph.loaders.streams import HEADER_WITHIN, Records, records
from slgraph.loaders.workbooks import WORKBOOK_SUFFIXES, check_cells, workbook_records

ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le"]
SAMPLE_LINES = 60
# A row takes as much memory as this many cells.
CELLS_PER_LINE = 5


@dataclass(frozen=True)
class Table:
    """Stripped text cells, with each row's line number. Without a header, columns are named 1, 2, ..."""

    path: Path
    header: list[str]
    cells: NDArray[Any]
    lines: NDArray[Any]

    def column(self, position: int) -> pd.Series:
        return pd.Series(self.cells[:, position], index=self.lines, dtype="str")

    def select(self, required: Columns, optional: Columns | None = None) -> pd.DataFrame:
        positions = locate(self.path, self.header, required, optional or {})
        columns = {key: "" if at is None else self.column(at).array for key, at in positions.items()}
        return pd.DataFrame(columns, index=self.lines, dtype="str")

    def position(self, column: Column) -> int:
        return int(str(locate(self.path, self.header, {"": column}, {})[""]))

    def take(self, rows: Any) -> "Table":
        return Table(self.path, self.header, self.cells[rows], self.lines[rows])

    def headed_at(self, row: int) -> "Table":
        """The rows below `row`, which is the header, less repeats of it."""
        below = Table(self.path, list(self.cells[row]), self.cells[row + 1 :], self.lines[row + 1 :])
        return below.take(~(below.cells == self.cells[row]).all(axis=1))

    def first_full_row(self) -> int:
        """The first row as wide as the table. Narrower rows above it are titles or comments."""
        filled = (self.cells[: 2 * HEADER_WITHIN] != "").sum(axis=1)
        usual = Counter(filled.tolist()).most_common(1)[0][0]
        for row, count in enumerate(filled):
            # A header may leave one cell empty, above the row names.
            if count >= usual or (count == usual - 1 and self.cells[row, 0] == ""):
                return row
        return 0

    def with_header(self, wanted: Iterable[Column] = ()) -> "Table":
        """Headed at the first row that has all the wanted names, or else at the first full row."""
        names = [name for name in wanted if not str(name).isdecimal()]
        for row in range(min(len(self.cells), HEADER_WITHIN) if names else 0):
            if all(find_column(list(self.cells[row]), name) is not None for name in names):
                return self.headed_at(row)
        return self.headed_at(self.first_full_row())


def read_table(path: Path, *, member: str | None = None, sheet: str | None = None) -> Table:
    """Every row that is not blank. The header, if any, is still among them."""
    is_workbook = path.suffix.lower() in WORKBOOK_SUFFIXES
    found = workbook_records(path, sheet) if is_workbook else _text_records(path, member)
    rows = {line: texts for line, fields in found if any(texts := [field.strip() for field in fields])}
    if not rows:
        raise InputError(f"{path} is empty: check the file.")
    width = max(map(len, rows.values()))
    check_cells(path, width * len(rows))
    cells = np.full((len(rows), width), "", dtype=object)
    for row, fields in zip(cells, rows.values(), strict=True):
        row[: len(fields)] = fields
    # R's write.table leaves the row names' column out of the header altogether.
    widths = [len(fields) for fields in rows.values()]
    if len(widths) > 2 and widths[0] == width - 1 > 1 and min(widths[1:]) == width and cells[1:, -1].any():
        cells[0] = np.roll(cells[0], 1)
    used = np.flatnonzero((cells != "").any(axis=0))
    cells = cells[:, used[0] : used[-1] + 1]
    return Table(path, [str(n + 1) for n in range(cells.shape[1])], cells, np.array(list(rows)))


def read_text(path: Path, member: str | None = None) -> str:
    with open_bytes(path, member) as stream:
        data = stream.read(TABLE_BYTES + 1)
    if len(data) > TABLE_BYTES:
        raise InputError(f"{path} unpacks to over {TABLE_BYTES >> 20} MB, the limit for a table: cut it down.")
    readings = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=100)
    # A table is no prose, so the library's ranking by language would take some UTF-8 for cp1252.
    decoded = min(readings, key=lambda own: ("\0" in str(own), ENCODINGS.index(own.encoding)), default=None)
    if decoded is None or "\0" in (text := str(decoded)):
        raise InputError(f"{path} is neither text nor a workbook: save it as CSV, TSV or .xlsx.")
    return text.removeprefix("\ufeff")


def _text_records(path: Path, member: str | None) -> Records:
    text = read_text(path, member)
    # As Python objects, lines and cells take many times the room of the text, so they are counted first.
    check_cells(path, max(map(text.count, "\t;,")) + CELLS_PER_LINE * max(map(text.count, "\n\r")))
    lines = io.StringIO(text, newline=None).readlines()
    if lines and lines[0].strip('"').startswith("sep="):  # Excel's hint, which the sample gives too
        lines[0] = "\n"
    sample = [line[:5000].rstrip("\n") for line in lines[:1000] if line.strip() and line[0] not in "#!"]
    sample = sample[:SAMPLE_LINES]
    # A separator is on most lines. That keeps DUR1,2 whole in a list, and a title from deciding.
    common = [mark for mark in "\t;,| " if sum(mark in line.strip(" ") for line in sample) > len(sample) / 2]
    common = [mark for mark in common if mark not in "| "] or common[:1]
    if len(common) > 1 and "\t" not in common:
        dialect = clevercsv.Detector().detect("\n".join(sample), delimiters=common)
        common = [dialect.delimiter] if dialect and dialect.delimiter else common
    separator = common[0] if common else "\t"
    if separator == " ":
        lines = [" ".join(line.split()) + "\n" for line in lines]
    for line, fields in records(path, lines, separator, quoted=True):
        if sum(field.count("\n") for field in fields) > HEADER_WITHIN or fields[-1].endswith("\n"):
            raise InputError(f"{path}, line {line}: a quote opens here and swallows the next rows; remove it.")
        yield line, fields


def note_skipped(table: Table, rows: int) -> None:
    if rows:
        titles = some((repr(" ".join(filter(None, row))[:40]) for row in table.cells[:rows]), 3)
        note(f"{table.path.name}: {titles} read as a title, not as genes.")
