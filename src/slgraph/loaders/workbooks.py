"""The rows of a spreadsheet's sheet, as text."""

import re
import zipfile
import zlib
from functools import partial
from pathlib import Path

import python_calamine

from slgraph.core.errors import InputError
from slgraph.core.limits import TABLE_BYTES, TABLE_CELLS
from slgraph.core.progress import some
from slgraph.loaders.files import require_file
from slgraph.loaders.streams import Records

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
FILLED_CELL = re.compile(rb'<c [^<>]*?r="([A-Z]{1,3})(\d{1,7})"[^<>]*(?<!/)>')


def workbook_records(path: Path, sheet: str | None) -> Records:
    require_file(path)
    try:
        _check_extent(path)
        with python_calamine.CalamineWorkbook.from_path(path) as workbook:
            read = partial(workbook.get_sheet_by_name, load_merged_cells=False)
            sheets = [name for name in workbook.sheet_names if read(name).height]
            if sheet is not None and sheet not in sheets:
                raise InputError(f"{path} has no sheet '{sheet}': choose one of {some(sheets)}.")
            if sheet is None and len(sheets) > 1:
                raise InputError(f"{path} has the sheets {some(sheets)}: name one with the option sheet.")
            rows = read(sheet or sheets[0]).to_python(False) if sheets else []
    except (python_calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{path} is not a readable workbook ({error}): save it again.") from error
    for line, row in enumerate(rows, 1):
        yield line, [str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell) for cell in row]


def check_cells(path: Path, cells: int) -> None:
    if cells > TABLE_CELLS:
        raise InputError(f"{path} spans over {TABLE_CELLS:,} cells: cut it down, or clear any stray cell far out.")


def _check_extent(path: Path) -> None:
    """Calamine lays out every cell up to the last filled one, so one stray value could take all memory."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as parts:
        if sum(part.file_size for part in parts.infolist()) > TABLE_BYTES:
            raise InputError(f"{path} unpacks to over {TABLE_BYTES >> 20} MB, the limit for a table: save it as CSV.")
        for name in parts.namelist():
            letters, rows = set[bytes](), 0
            for cell in FILLED_CELL.finditer(parts.read(name) if "worksheets/" in name else b""):
                letters.add(cell[1])
                rows = max(rows, int(cell[2]))
            check_cells(path, rows * max(map(_column_number, letters), default=0))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))
