"""Read the graph as it stands between two writes."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from slgraph.core.errors import SlgraphError
from slgraph.graph.connection import Graph
from slgraph.graph.entries import Catalogue, Entry
from slgraph.graph.turns import known_type, read_state, settled_turn

T = TypeVar("T")
# Property name to the value that stands for a missing one: collect() would skip a null.
Defaults = Mapping[str, Any]

SOURCE_LABELS = {
    "IS_A": "GOTerm", "PART_OF": "GOTerm", "BINDS": "Domain", "BAIT": "Purification", "PREY": "Purification",
    "TARGETS": "Drug", "DROPPED": "Dataset", "FITTED": "Run", "EXPLAINS": "Module", "SL_WITH": "Module",
}  # fmt: skip


def read(graph: Graph, pull: Callable[["View"], T]) -> T:
    """Run `pull` on whole results only: after any writer has finished, and again if one came between."""
    while True:
        turn = settled_turn(graph)
        try:
            result = pull(View(graph))
        except (SlgraphError, LookupError, ValueError):
            if _turn(graph) == turn:
                raise
        else:
            if _turn(graph) == turn:
                return result


def _turn(graph: Graph) -> int | None:
    state = read_state(graph)
    return state.turn if state else None


class View:
    """Each read names the datasets or runs that it may see, so a prediction never passes for a fact."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        found = graph.fetch("""
            MATCH (entry:Dataset|Run) WHERE entry:Slgraph AND entry.slgraph_load IS NOT NULL
            RETURN CASE WHEN entry:Run THEN 'Run' ELSE 'Dataset' END, properties(entry) ORDER BY entry.name
        """)
        self.catalogue = Catalogue([Entry(kind, properties) for kind, properties in found])

    def genes(self, organism: str, symbol: str | None = None) -> pd.DataFrame:
        """`id`, `symbol` and `kind` of every gene, or of those with one symbol."""
        where = "g.symbol = $symbol AND g.organism + '' = $organism" if symbol else "g.organism = $organism"
        query = f"""
            MATCH (g:Gene) WHERE {where} AND g:Slgraph
            RETURN collect(g.id) AS id, collect(g.symbol) AS symbol, collect(g.kind) AS kind
        """
        return pd.DataFrame(dict(self.graph.fetch(query, organism=organism, symbol=symbol)[0]), dtype="str")

    def listed(self, entries: Sequence[Entry], defaults: Defaults, *, label: str = "Gene") -> pd.DataFrame:
        """What datasets say of the nodes that they list: `id`, `name`, `origin` and the given properties."""
        collected = "".join(f", collect(coalesce(r[$keys[{i}]], $defaults[{i}]))" for i in range(len(defaults)))
        query = f"""
            MATCH (:Slgraph {{id: $entry}})<-[r:LISTED_IN]-(n:{label}) WHERE r.slgraph_load = $load
            RETURN collect(n.id), collect(n.name){collected}
        """
        columns: dict[str, list[Any]] = {name: [] for name in ("id", "name", *defaults, "origin")}
        for entry in entries:
            found = self.graph.fetch(
                query, entry=entry["id"], load=entry["slgraph_load"], keys=list(defaults),
                defaults=list(defaults.values()),
            )[0]  # fmt: skip
            for column, values in zip(columns.values(), [*found, [entry.name] * len(found[0])], strict=True):
                column.extend(values)
        return pd.DataFrame(columns).sort_values(["origin", "id"], ignore_index=True)

    def edges(
        self,
        kind: str,
        entries: Sequence[Entry],
        defaults: Defaults | None = None,
        *,
        around: Sequence[str] | None = None,
        outgoing: bool = False,
        only: str | None = None,
    ) -> pd.DataFrame:
        """`source`, `target`, `origin` and the given properties of these entries' relationships.

        With `around`, only those nodes' relationships, with the node as `source`: all, or the `outgoing`.
        With `only`, those on which that property is true. Rows come in no fixed order.
        """
        defaults = defaults or {}
        loads = {entry["slgraph_load"]: entry.name for entry in entries if kind in entry["types"]}
        values = ["b.id", *(f"coalesce(r[$keys[{i}]], $defaults[{i}])" for i in range(len(defaults)))]
        values += ["r.slgraph_load"] * (len(loads) > 1)
        organisms = {entry["organism"] for entry in entries}
        if around is not None:
            start, arrow = "(a:Slgraph) WHERE a.id IN $around", "->" if outgoing else "-"
        elif kind in SOURCE_LABELS or kind.endswith("ORTHOLOG_OF") or len(organisms) != 1:
            start, arrow = f"(a:{SOURCE_LABELS.get(kind, 'Gene')})", "->"
        else:
            start, arrow = "(a:Gene {organism: $organism})", "->"
        flagged = " AND r[$only]" if only else ""
        # A record per node: as fast as one huge record, without holding it all on the server's heap.
        query = f"""
            MATCH {start}
            CALL (a) {{
                MATCH (a)-[r:{known_type(kind)}]{arrow}(b) WHERE r.slgraph_load IN $loads{flagged}
                RETURN [{", ".join(f"collect({value})" for value in values)}] AS columns
            }}
            WITH a, columns WHERE size(columns[0]) > 0
            RETURN a.id, columns
        """
        parameters: dict[str, Any] = {"loads": list(loads), "keys": list(defaults), "defaults": list(defaults.values())}
        parameters |= {"only": only, "around": list(around or ()), "organism": min(organisms, default=None)}
        records = [tuple(record) for record in self.graph.fetch(query, **parameters)] if loads else []
        columns = [list(chain.from_iterable(found[i] for _, found in records)) for i in range(len(values))]
        counts = [len(found[0]) for _, found in records]
        sources = pd.array([source for source, _ in records], dtype="str")
        table = pd.DataFrame({"source": sources.repeat(counts), "target": pd.array(columns[0], dtype="str")})
        for (name, default), column in zip(defaults.items(), columns[1:], strict=False):
            table[name] = pd.Series(column, dtype=_dtype(default))
        origins = pd.Series(columns[-1]).map(loads) if len(loads) > 1 else next(iter(loads.values()), "")
        return table.assign(origin=origins)

    def whole_edges(self, kind: str, entry: Entry) -> pd.DataFrame:
        """`source_id`, `target_id` and every property of an entry's relationships of one type."""
        query = f"""
            MATCH (a:Slgraph)
            CALL (a) {{
                MATCH (a)-[r:{known_type(kind)}]->(b) WHERE r.slgraph_load = $load
                RETURN collect(r {{.*, source_id: a.id, target_id: b.id}}) AS rows
            }}
            WITH rows WHERE size(rows) > 0 RETURN rows
        """
        rows = [row for record in self.graph.fetch(query, load=entry["slgraph_load"]) for row in record[0]]
        table = pd.DataFrame(rows, columns=None if rows else ["source_id", "target_id"])
        return table.drop(columns="slgraph_load", errors="ignore")

    def nodes(self, ids: Sequence[str]) -> pd.DataFrame:
        query = """
            UNWIND $ids AS id MATCH (n:Slgraph {id: id})
            RETURN id, n.name, head([label IN labels(n) WHERE NOT label IN ['Slgraph', 'Module']]), n.organism
        """
        return pd.DataFrame(map(tuple, self.graph.fetch(query, ids=ids)), columns=["id", "name", "label", "organism"])

    def names(self, ids: Sequence[str]) -> dict[str, str]:
        query = "UNWIND $ids AS id MATCH (n:Slgraph {id: id}) RETURN collect(id), collect(n.name)"
        return dict(zip(*self.graph.fetch(query, ids=list(dict.fromkeys(ids)))[0], strict=True))


def _dtype(default: object) -> Any:
    return {str: "str", float: np.float64, int: np.int64, bool: bool}.get(type(default), object)
