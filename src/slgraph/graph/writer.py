"""The one writer. A dataset or a run is wholly there or wholly absent, whenever the process dies."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from slgraph.core.errors import DatabaseError
from slgraph.core.facts import MODULE_LABELS, NODE_LABELS, Facts, dataset_id, run_id
from slgraph.core.progress import step
from slgraph.graph.connection import Graph, Transaction
from slgraph.graph.entries import EntryKind
from slgraph.graph.schema import STATE
from slgraph.graph.turns import Turn, TurnLostError, known_type, take_turn

BATCH_ROWS = 40_000
BATCH_BYTES = 24 << 20
Rows = list[dict[str, Any]]


def write(graph: Graph, kind: EntryKind, name: str, facts: Facts, properties: dict[str, Any]) -> None:
    """Store `facts` as the dataset or run called `name`, in place of an earlier one."""
    entry = dataset_id(name) if kind == "Dataset" else run_id(name)
    properties = facts.details | properties
    properties |= {
        "id": entry,
        "name": name,
        "topics": sorted(facts.topics),
        "fingerprint": facts.fingerprint(),
        "types": sorted(facts.edges),
        "relationships": sum(len(edges) for edges in facts.edges.values()),
        "slgraph_version": version("slgraph"),
        "written": datetime.now(UTC).isoformat(timespec="seconds"),
    }
    _in_turn(graph, partial(_replace, kind=kind, facts=facts, properties=properties))


def remove(graph: Graph, entry: str) -> None:
    """A removal is a write with no new load."""
    _in_turn(graph, lambda turn: turn.commit(lambda tx: _switch(tx, {"id": entry}, [])))


def _in_turn(graph: Graph, work: Callable[[Turn], None]) -> None:
    for _ in range(3):
        with suppress(TurnLostError), take_turn(graph) as turn:
            work(turn)
            turn.sweep()
            return
    raise DatabaseError("Other commands kept taking over this write: run it again when they have finished.")


def _replace(turn: Turn, *, kind: EntryKind, facts: Facts, properties: dict[str, Any]) -> None:
    same_content = """
        MATCH (entry:Slgraph {id: $properties.id, fingerprint: $properties.fingerprint})
        WITH entry, entry.slgraph_load AS load SET entry = $properties, entry.slgraph_load = load RETURN load
    """
    if turn.commit(lambda tx: tx.run(same_content, properties=properties).value()):
        return
    # LISTED_IN is always marked, so that nodes get swept even from a load without relationships.
    marks = [f"{turn.number}:{known_type(edge_type)}" for edge_type in {*facts.edges, "LISTED_IN"}]
    begin = f"MATCH {STATE} SET state.garbage = $marks MERGE (entry:Slgraph {{id: $id}}) SET entry:{kind}"
    turn.commit(lambda tx: tx.run(begin, marks=marks, id=properties["id"]).consume())

    renamed: Rows = []
    total = sum(len(table) for table in (facts.nodes | facts.edges).values())
    with step(f"Writing {properties['name']}", total) as advance:
        for label, nodes in facts.nodes.items():
            for batch in _batches(nodes):
                renamed += turn.commit(partial(_merge_nodes, label=label, nodes=batch))
                advance(len(batch))
        origin = {kind.lower(): properties["name"], "slgraph_load": turn.number}
        for edge_type, edges in facts.edges.items():
            for batch in _batches(edges):
                turn.commit(partial(_create_edges, edge_type=edge_type, edges=batch, origin=origin))
                advance(len(batch))
    turn.commit(lambda tx: _switch(tx, properties | {"slgraph_load": turn.number}, renamed))


def _switch(tx: Transaction, properties: dict[str, Any], renamed: Rows) -> None:
    """The one commit that makes the new load the entry's, and the old load garbage."""
    tx.run("UNWIND $rows AS row MATCH (n:Slgraph {id: row.id}) SET n += row", rows=renamed).consume()
    tx.run(
        f"""
        MATCH {STATE}, (entry:Slgraph {{id: $properties.id}})
        SET state.garbage = CASE WHEN entry.slgraph_load IS NULL THEN [] ELSE
            [type IN coalesce(entry.types, []) + 'LISTED_IN' | toString(entry.slgraph_load) + ':' + type] END
        SET entry = $properties
        """,
        properties=properties,
    ).consume()


def _merge_nodes(tx: Transaction, *, label: str, nodes: pd.DataFrame) -> Rows:
    """Create the missing nodes. Changes to existing ones are returned, to wait for the last commit."""
    if label not in NODE_LABELS:
        raise ValueError(f"unknown label {label!r}")
    columns = {column: _values(nodes[column]) for column in nodes.columns}
    rows = [
        {key: value for key, value in zip(columns, values, strict=True) if value is not None}
        for values in zip(*columns.values(), strict=True)
    ]
    query = f"""
        UNWIND $rows AS row
        MERGE (n:Slgraph {{id: row.id}})
        ON CREATE SET n:{label}{":Module" if label in MODULE_LABELS else ""}, n.name = row.id, n += row
        WITH n, row WHERE any(key IN keys(row) WHERE n[key] IS NULL OR n[key] <> row[key])
        RETURN collect(row)
    """
    changed: Rows = tx.run(query, rows=rows).value()[0]
    return changed


def _create_edges(tx: Transaction, *, edge_type: str, edges: pd.DataFrame, origin: dict[str, Any]) -> None:
    """Look each node up once, and name it by its position: twice as fast as matching both ends per row."""
    positions, ids = pd.factorize(pd.concat([edges["source"], edges["target"]]))
    columns = [column for column in edges.columns if column not in ("source", "target")]
    if not all(column.isidentifier() for column in columns):
        raise ValueError(f"unusable property names {columns}")
    properties = [f"`{key}`: $origin.{key}" for key in origin]
    properties += [f"`{column}`: $column{index}[i]" for index, column in enumerate(columns)]
    query = f"""
        CALL () {{ UNWIND $ids AS id MATCH (n:Slgraph {{id: id}}) RETURN collect(n) AS nodes }}
        WITH nodes WHERE size(nodes) = size($ids)
        UNWIND range(0, size($a) - 1) AS i
        WITH nodes[$a[i]] AS a, nodes[$b[i]] AS b, i
        CREATE (a)-[:{edge_type} {{{", ".join(properties)}}}]->(b)
    """
    parameters = {f"column{index}": _values(edges[column]) for index, column in enumerate(columns)}
    a, b = (side.tolist() for side in np.split(positions, 2))
    summary = tx.run(query, parameters, ids=ids.tolist(), a=a, b=b, origin=origin).consume()
    if summary.counters.relationships_created != len(edges):
        raise DatabaseError("Genes or terms were removed while this command ran: run it again.")


def _values(column: pd.Series) -> list[Any]:
    """Plain Python values, with None for what is missing."""
    values: list[Any] = pa.array(column, from_pandas=True).to_pylist()
    return values


def _batches(table: pd.DataFrame) -> list[pd.DataFrame]:
    row_bytes = table.head(100).memory_usage(deep=True, index=False).sum() / max(min(len(table), 100), 1)
    rows = int(np.clip(BATCH_BYTES // max(row_bytes, 1), 1, BATCH_ROWS))
    return [table.iloc[start : start + rows] for start in range(0, len(table), rows)]
