"""Gene lists and pair lists that a command is given, as opposed to datasets that it stores."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from slgraph.core.errors import InputError
from slgraph.core.names import Match, Resolver
from slgraph.core.progress import note, some
from slgraph.core.wrong_organism import refuse_wrong_organism
from slgraph.loaders.columns import find_column
from slgraph.loaders.gene_columns import gene_columns, split_header
from slgraph.loaders.load import Known
from slgraph.loaders.tables import Table, read_table
from slgraph.loaders.values import parse_flags

# A file, or the names themselves.
GeneList = str | Path | Sequence[str]
PairList: TypeAlias = str | Path | pd.DataFrame | Sequence[tuple[str, str]]
LABEL_COLUMNS = ("label", "hit", "sl", "is_sl", "y")


def read_names(genes: GeneList, known: Known, organism: str, *, least: float = 0.5) -> pd.DataFrame:
    """A row per row of the list: `input` as written, `gene_id` (empty if unresolved) and `status`.

    The list is refused if it looks like another organism's, or less than the share `least` is known.
    """
    resolver = known.resolver(organism)
    if isinstance(genes, str | Path):
        table = split_header(read_table(Path(genes)), resolver)
    else:
        table = _in_memory(pd.DataFrame({"gene": list(genes)}))
    rows = _resolve_columns(table, gene_columns(table, resolver, 1)[0], resolver)
    _judge(describe(genes), rows, known, organism, least)
    return rows


def read_gene_ids(genes: GeneList, known: Known, organism: str) -> list[str]:
    """The distinct genes of a list, in its order. Names that do not resolve are reported."""
    rows = read_names(genes, known, organism)
    report_unresolved(rows, describe(genes))
    found = list(dict.fromkeys(rows["gene_id"][rows["gene_id"] != ""]))
    if not found:
        raise InputError(f"There are no {organism} genes in {describe(genes)}: check it.")
    return found


def read_gene_table(file: Path, columns: Sequence[str], known: Known, organism: str) -> pd.DataFrame:
    """The named columns, indexed by line number, with each row's gene in `source`. Unresolved rows are reported."""
    resolver, table = known.resolver(organism), read_table(file).with_header(columns)
    values = table.select({name: name for name in columns})
    rows = _resolve_columns(
        table, gene_columns(table, resolver, 1, [table.position(name) for name in columns])[0], resolver
    )
    _judge(file.name, rows, known, organism, 0.5)
    report_unresolved(rows, file.name)
    return values.assign(source=rows["gene_id"].array)[(rows["gene_id"] != "").to_numpy()]


def read_pairs(pairs: PairList, known: Known, organism: str) -> pd.DataFrame:
    """A row per row of the list: `input`, `gene_id` and `status`, each with _a and _b, and any `label`."""
    resolver = known.resolver(organism)
    if isinstance(pairs, str | Path):
        grid = read_table(Path(pairs))
        table = grid if grid.cells.shape[0] == 1 and grid.cells.shape[1] > 2 else split_header(grid, resolver)
    else:
        table = _in_memory(pd.DataFrame(pairs))
    if table.cells.shape[1] < 2 or not len(table.cells):
        raise InputError(f"There are no pairs in {describe(pairs)}: it needs rows with two columns of genes.")
    label = find_column(table.header, LABEL_COLUMNS)
    sides = gene_columns(table, resolver, 2, [] if label is None else [label])
    a, b = (_resolve_columns(table, columns, resolver) for columns in sides)
    both = pd.concat([a, b])
    _judge(describe(pairs), both, known, organism, 0.5)
    report_unresolved(both, describe(pairs))
    rows = pd.concat([a.add_suffix("_a"), b.add_suffix("_b")], axis=1)
    return rows if label is None else rows.assign(label=parse_flags(table.path, table.column(label)))


def _resolve_columns(table: Table, columns: list[int], resolver: Resolver) -> pd.DataFrame:
    names = table.cells[:, columns]
    matches = resolver.match_all(names.ravel())
    best: list[Match] = [next((matches[n] for n in row if matches[n].gene), matches[row[0]]) for row in names]
    return pd.DataFrame(
        {
            "input": names[:, 0],
            "gene_id": [match.gene for match in best],
            "status": [match.status for match in best],
            "candidates": [resolver.describe(m.candidates) if not m.gene else "" for m in best],
        },
        dtype="str",
    )


def report_unresolved(rows: pd.DataFrame, where: str) -> None:
    for status, names in rows[rows["gene_id"] == ""].groupby("status")["input"]:
        note(f"In {where}, {len(names):,} names are {status} and left out: {some(names.unique(), 10)}.")
    if len(dates := rows["input"][rows["status"] == "restored from a date"]):
        note(f"In {where}, gene names that a spreadsheet made dates were read back: {some(dates.unique())}.")


def describe(given: object) -> str:
    return Path(given).name if isinstance(given, str | Path) else "the list"


def _judge(file: str, rows: pd.DataFrame, known: Known, organism: str, least: float) -> None:
    resolver = known.resolver(organism)
    matches = resolver.match_all(rows["input"])
    matches |= {name: Match("id", (gene,)) for name, gene in rows[["input", "gene_id"]].to_numpy() if gene}
    others = (known.resolver(other) for other in known.organisms if other != organism)
    refuse_wrong_organism(file, matches, resolver, others, least=least)


def _in_memory(frame: pd.DataFrame) -> Table:
    cells = frame.astype("str").fillna("").to_numpy(dtype=object)
    return Table(Path("the list"), [str(name) for name in frame.columns], cells, frame.reset_index().index + 1)
