"""Find the genes in a user's table when no column is named."""

import re
from collections.abc import Sequence

import numpy as np

from slgraph.core.errors import InputError
from slgraph.core.names import Resolver
from slgraph.loaders.columns import plain
from slgraph.loaders.tables import Table, note_skipped
from slgraph.loaders.values import looks_numeric

SAMPLE_ROWS = 300
_WORD = (
    "genes?|symbols?|names?|ids?|identifiers?|orfs?|hits?|list|hgnc|hugo|entrez|ncbi|ensembl|uniprot|fbgn|"
    "locus|official|approved|systematic|standard|query|array|target|partner|protein|input|pair|human|yeast"
)
GENE_HEADER = re.compile(rf"(?:{_WORD})(?:{_WORD}|[ab12])*")


def split_header(grid: Table, resolver: Resolver, named: Sequence[str] = ()) -> Table:
    """Decide whether a table of genes has a header, and leave it and any title out of the rows."""
    if named:
        return grid.with_header(named)
    if len(grid.cells) == 1 and grid.cells.shape[1] > 2:  # genes typed on one line
        return Table(grid.path, ["1"], grid.cells.T, np.repeat(grid.lines, grid.cells.shape[1]))
    start = grid.first_full_row()
    for row in range(start, min(len(grid.cells), start + 10)):
        cells = [cell for cell in grid.cells[row] if cell]
        if any(GENE_HEADER.fullmatch(plain(cell)) for cell in cells) or _names_numbers(grid, row):
            return grid.headed_at(row)
        if {plain(cell) for cell in cells[:2]} in ({"a", "b"}, {"a1", "a2"}):
            return grid.headed_at(row)
        if any(resolver.match(cell).candidates for cell in cells):
            break
    # A narrow row that names a gene is data with missing cells. Others are titles.
    titles = 0
    while titles < len(grid.cells) and _is_title(grid, titles, start, resolver):
        titles += 1
    note_skipped(grid, titles)
    return grid.take(slice(titles, None))


def gene_columns(table: Table, resolver: Resolver, count: int, skip: Sequence[int] = ()) -> list[list[int]]:
    """For each of the `count` genes in a row, the columns that name it, the most reliable first."""
    width = table.cells.shape[1]
    if width == count or not len(table.cells):
        return [[min(position, width - 1)] for position in range(count)]
    sample = table.cells[:: max(1, len(table.cells) // SAMPLE_ROWS)]
    genes, preference = {}, {}
    for position in set(range(min(width, 50))) - set(skip):
        genes[position] = np.array([resolver.match(cell).gene for cell in sample[:, position]])
        numeric = looks_numeric(list(sample[:, position]))
        labelled = bool(GENE_HEADER.fullmatch(plain(table.header[position])))
        # Counts and ranks pass for Entrez ids, so numbers need a header that says what they are.
        share = (genes[position] != "").mean()
        plausible = labelled or len(set(genes[position])) > 3 or len(sample) < 20 or count > 1
        if share > (0.3 if not labelled else 0) and plausible and (labelled or not numeric or position < count):
            preference[position] = (numeric, share < 0.5, not labelled, position)
    groups: list[list[int]] = []
    for position in sorted(preference, key=lambda position: preference[position]):
        same = [g for g in groups if (genes[g[0]] == genes[position])[genes[position] != ""].mean() > 0.6]
        if same:
            same[0].append(position)
        else:
            groups.append([position])
    if len(groups) >= count:
        return sorted(groups[:count])
    texts = [position for position in sorted(genes) if not looks_numeric(list(sample[:, position]))]
    if len(texts) < count:
        what = "a column" if count == 1 else "two columns"
        raise InputError(f"{table.path} needs {what} of {resolver.organism.name} genes: check the file.")
    return [[position] for position in texts[:count]]


def _names_numbers(grid: Table, row: int) -> bool:
    """Whether this row has a word above a column of numbers."""
    below = grid.cells[row + 1 : row + 30]
    return grid.cells.shape[1] > 1 and any(
        len(cell) > 0
        and cell.lower() not in ("na", "nan", "-")
        and not looks_numeric([cell])
        and looks_numeric(list(below[:, position]))
        and (position > 0 or (grid.cells[row] != "").sum() > 1)
        for position, cell in enumerate(grid.cells[row][:50])
    )


def _is_title(grid: Table, row: int, start: int, resolver: Resolver) -> bool:
    cells = [cell for cell in grid.cells[row] if cell]
    if any(resolver.match(cell).candidates for cell in cells) and " " not in cells[0]:
        return False
    return row < start or cells[0].startswith("#") or (" " in cells[0] and not resolver.match(cells[0]).gene)
