"""Combinatorial screens: every tested pair, the misses too."""

import numpy as np
import pandas as pd

from slgraph.core.errors import InputError
from slgraph.core.progress import inform
from slgraph.loaders.load import Load
from slgraph.loaders.mapped.options import Name, Names, gene_table, listed, numbered, select
from slgraph.loaders.merging import ordered_ends
from slgraph.loaders.tables import Table
from slgraph.loaders.values import looks_numeric

# A column such as A375_D14 or HAP1.T18 is one time point of a cell line.
TIME_POINT = r"[._ ][DT]\d+$"
PAIR_SEPARATOR = r"_+|[;|:+]"


def read(
    load: Load, *, gene_a: Names | None = None, gene_b: Names | None = None, pair: Name | None = None,
    scores: Names | None = None, cutoff: float | None = None, hit: Name | None = None,
    cell_line: str | None = None, cell_line_column: Name | None = None, study: str | None = None,
) -> None:  # fmt: skip
    """A pair is a hit in a line where its score is at or below `cutoff`, or where `hit` says so.

    Genes stand in two columns, or in one (`pair`) as A_B. Each column of `scores` is a cell line, unless
    `cell_line` or `cell_line_column` names the line. Datasets with one `study` count as one screen.
    """
    if (cutoff is None) == (hit is None):
        raise InputError("A pair screen needs either the option cutoff, such as cutoff=-3, or a hit column.")
    others = [*listed(scores), hit, cell_line_column]
    if pair is None:
        table, (a, b) = gene_table(load, [gene_a, gene_b], others)
    else:
        table, a, b = load.table([pair, *others]), [pair], [pair]
    measured = listed(scores) or ([] if hit else _numeric_columns(table, [*a, *b, *listed(cell_line_column)]))
    first, second, values = numbered("a", a), numbered("b", b), numbered("score", measured)
    rows = select(table, {**first, **second, **values, "hit": hit, "line": cell_line_column})
    if pair is not None:
        halves = rows["a0"].str.split(PAIR_SEPARATOR, regex=True)
        rows = rows.assign(a0=halves.str[0].astype("str"), b0=halves.str[-1].astype("str"), pair=rows["a0"])
        rows = load.keep(rows, halves.str.len() == 2, "not written as A_B", "pair")
    rows = load.pairs(rows, list(first), list(second))

    numbers = np.column_stack([load.numbers(rows[key]) for key in values] or [np.full(len(rows), np.nan)])
    hits = np.where(np.isnan(numbers), np.nan, numbers <= cutoff) if cutoff is not None else None
    if hits is None:
        hits = np.broadcast_to(load.flags(rows["hit"])[:, None], numbers.shape)
    load.keep(rows, ~np.isnan(hits).all(axis=1), "with no result", "a0")
    headers = pd.Series([table.header[table.position(name)] for name in measured] or [""], dtype="str")
    named_by_header = hit is None and (len(measured) > 1 or scores is None)
    column_lines = headers.str.replace(TIME_POINT, "", regex=True) if named_by_header else [""] * len(headers)
    results = pd.concat(
        rows[["source", "target"]].assign(
            line=rows["line"] if cell_line_column else cell_line or line, score=numbers[:, i], hit=hits[:, i]
        )
        for i, line in enumerate(column_lines)
    )
    load.details["study"] = study or load.name
    tested = _per_pair(results.dropna(subset="hit"))
    inform(f"{load.name}: {tested['hit'].sum():,} of {len(tested):,} pairs are hits.")
    load.add("tested", "TESTED_WITH", tested, "hit", "score", "cell_lines", "hit_lines", "line_scores")


def _numeric_columns(table: Table, genes: list[Name]) -> list[Name]:
    taken = {table.position(name) for name in genes}
    found = [i for i in range(len(table.header)) if i not in taken and looks_numeric(list(table.cells[:200, i]))]
    if not found:
        raise InputError(f"{table.path} has no column of scores: name one with the option scores.")
    return [i + 1 for i in found]


def _per_pair(results: pd.DataFrame) -> pd.DataFrame:
    """One row per pair. In each line its strongest score counts."""
    by_line = ordered_ends(results).groupby(["source", "target", "line"]).agg({"score": "min", "hit": "max"})
    by_line = by_line.reset_index().astype({"hit": bool})
    pairs = by_line.groupby(["source", "target"], as_index=False).agg({"score": "min", "hit": "max"})
    starts = np.flatnonzero(~by_line.duplicated(["source", "target"]))[1:]
    if (by_line["line"] == "").all():
        return pairs.assign(cell_lines="", hit_lines=None, line_scores=None)
    lines, scores, hits = (np.split(by_line[key].to_numpy(), starts) for key in ("line", "score", "hit"))
    return pairs.assign(
        cell_lines=[own.tolist() for own in lines],
        hit_lines=[own[hit].tolist() for own, hit in zip(lines, hits, strict=True)],
        line_scores=None if by_line["score"].isna().all() else [own.tolist() for own in scores],
    )
