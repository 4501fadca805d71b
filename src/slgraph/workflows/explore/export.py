"""Save a dataset, a run or a query's subgraph."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from slgraph.core.errors import InputError
from slgraph.core.progress import inform
from slgraph.cypher.library import named_queries
from slgraph.graph.connection import Graph
from slgraph.graph.cypher_results import Answer
from slgraph.graph.entries import Entry
from slgraph.reports import tables
from slgraph.workflows.context import Context, pull
from slgraph.workflows.explore.query import ask

ENDS = ["source", "type", "target", "source_id", "target_id"]


def export(
    graph: Graph, what: str, out: str | Path | None = None, *, parameters: Mapping[str, Any] | None = None,
    format: str | None = None,
) -> pd.DataFrame:  # fmt: skip
    """A dataset's or run's relationships, a row each, or the rows of a named query or of Cypher.

    They are saved in `out`, as TSV, CSV, JSON or Parquet by its extension. A .graphml file gets the subgraph.
    """
    path = Path(out) if out else None
    as_graph = format == "graphml" or (path is not None and path.suffix.lower() == ".graphml")
    saved_as = tables.file_format(path, "graphml" if as_graph else format) if path else ""
    found = pull(graph, lambda context: _stored(context, what))
    if found:
        nodes, table = found
    else:
        answer = ask(graph, what, parameters or {})
        if as_graph:
            nodes, table = subgraph(answer)
        else:
            table = pd.DataFrame(answer.rows, columns=answer.columns).drop(columns="picture", errors="ignore")
    if path and as_graph:
        from slgraph.reports.graphml import save_graphml

        if nodes.empty:
            raise InputError("There are no nodes to save: return nodes or paths from the query, or save a table.")
        save_graphml(nodes, table, path)
        inform(f"Wrote {len(nodes):,} nodes and {len(table):,} relationships to {path}.")
    elif path:
        tables.save_table(table, path, saved_as)
        inform(f"Wrote {len(table):,} rows to {path}.")
    return table


def subgraph(answer: Answer) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Nodes with `id`, `name` and `label`, and relationships with the columns `ENDS`."""
    nodes = {key: {"id": key, "name": key} | node for key, node in answer.nodes.items()}
    edges = []
    for edge in answer.edges.values():
        a, b = (nodes[end] for end in edge["ends"])
        ends = dict(zip(ENDS, (a["name"], edge["type"], b["name"], a["id"], b["id"]), strict=True))
        edges.append(ends | {key: value for key, value in edge.items() if key not in ("ends", *ENDS)})
    return pd.DataFrame(nodes.values()), pd.DataFrame(edges) if edges else pd.DataFrame(columns=ENDS)


def _stored(context: Context, name: str) -> tuple[pd.DataFrame, pd.DataFrame] | None:
    entry = context.catalogue.named("Dataset", name) or context.catalogue.named("Run", name)
    if entry is None:
        if name not in named_queries() and not re.search(r"(?i)\b(return|call|show)\b|\.cypher$", name):
            raise InputError(f"'{name}' is no dataset, run or query: see `slgraph status` and `slgraph query`.")
        return None
    kinds = [kind for kind in entry["types"] if kind not in ("LISTED_IN", "DROPPED", "FITTED")] or ["LISTED_IN"]
    edges = pd.concat([_edges(context, entry, kind) for kind in kinds], ignore_index=True)
    nodes = context.view.nodes(pd.concat([edges["source_id"], edges["target_id"]]).unique().tolist())
    names = nodes.set_index("id")["name"]
    edges = edges.assign(source=edges["source_id"].map(names), target=edges["target_id"].map(names))
    return nodes, edges[[*ENDS, *edges.columns.difference(ENDS)]]


def _edges(context: Context, entry: Entry, kind: str) -> pd.DataFrame:
    rows = context.view.whole_edges(kind, entry)
    if "values" in rows:  # a matrix, with a column per sample
        matrix = context.matrix(entry, genes := context.genes(entry["organism"]))[genes.positions(rows["source_id"])]
        rows = pd.concat([rows.drop(columns="values"), pd.DataFrame(matrix, columns=entry["samples"])], axis=1)
    return rows.assign(type=kind).sort_values(["source_id", *(["rank"] if "rank" in rows else []), "target_id"])
