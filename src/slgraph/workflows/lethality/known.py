"""What is already known of pairs, in words, so that a known pair is never taken for a discovery."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from slgraph.core.progress import some
from slgraph.workflows.context import Context

NOVEL = "novel"
COLUMNS = ["source", "target", "known", "papers", "supported", "hits", "lines"]


def known_pairs(context: Context, organism: str, around: list[str] | None = None) -> pd.DataFrame:
    """A row per reported or tested pair, or per such partner (`target`) of the genes `around`.

    `supported` is 2 for an experiment, 1 for a mention or another's prediction, and 0 for misses only.
    The pair was a hit in `hits` of the `lines` that it was tested in.
    """
    reports = context.edges(
        "SYNTHETIC_LETHAL", organism, "sl", around, evidence=["experimental"], sources=[], papers=[]
    )
    tests = context.edges("TESTED_WITH", organism, "tested", around, hit=False, cell_lines=[""], hit_lines=[])
    said: dict[tuple[str, str], _Record] = {}
    for source, target, evidence, sources, papers in _rows(reports, "evidence", "sources", "papers"):
        record = said.setdefault((source, target), _Record())
        record.evidence.update(evidence)
        record.sources.update(sources)
        record.papers.update(papers)
    for source, target, hit, lines, hit_lines, origin in _rows(tests, "hit", "cell_lines", "hit_lines", "origin"):
        record = said.setdefault((source, target), _Record())
        tested = {line.upper() or origin for line in lines}
        record.lines |= tested
        record.hits |= {line.upper() for line in hit_lines} or (tested if hit else set())
    rows = [
        (*pair, r.words(), some(sorted(r.papers), 3), r.support(), len(r.hits), len(r.lines))
        for pair, r in said.items()
    ]
    return pd.DataFrame(rows, columns=COLUMNS).astype(
        dict.fromkeys(COLUMNS[:4], "str") | dict.fromkeys(COLUMNS[4:], np.int64)
    )


class _Record:
    __slots__ = ("evidence", "hits", "lines", "papers", "sources")

    def __init__(self) -> None:
        self.evidence, self.sources, self.papers, self.lines, self.hits = (set[str]() for _ in range(5))

    def words(self) -> str:
        parts = []
        if "experimental" in self.evidence:
            papers = [f"{len(self.papers)} paper{'s' * (len(self.papers) > 1)}"] if self.papers else []
            how = ", ".join([*sorted(self.sources), *papers])
            parts.append(f"reported ({how})" if how else "reported")
        elif self.evidence:
            parts.append("only mentioned in text" if "text mining" in self.evidence else "only predicted by others")
        if self.lines:
            parts.append(f"hit in {len(self.hits)} of {len(self.lines)} lines")
        return "; ".join(parts)

    def support(self) -> int:
        return 2 if self.hits or "experimental" in self.evidence else int(bool(self.evidence))


def _rows(edges: pd.DataFrame, *columns: str) -> Iterable[tuple]:  # type: ignore[type-arg]
    return zip(*(edges[column].tolist() for column in ("source", "target", *columns)), strict=True)
