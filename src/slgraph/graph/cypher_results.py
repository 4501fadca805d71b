"""Run Cypher as a user wrote it, and give the result as plain values and as a subgraph."""

from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import neo4j
from neo4j.graph import Node, Path, Relationship

from slgraph.core.errors import InputError
from slgraph.core.limits import QUERY_ROWS, QUERY_VALUES
from slgraph.graph.connection import Graph

# Bookkeeping, and matrices and models, which are bytes.
HIDDEN = ("slgraph_load", "values", "arrays")


@dataclass
class Answer:
    """`nodes` and `edges` are those anywhere in the rows, by Neo4j's element id."""

    columns: list[str]
    rows: list[list[Any]] = field(default_factory=list)
    nodes: dict[str, dict[str, Any]] = field(default_factory=dict)
    edges: dict[str, dict[str, Any]] = field(default_factory=dict)
    changes: dict[str, int] = field(default_factory=dict)
    _values: int = 0

    def plain(self, value: Any) -> Any:
        """A node stands as its name, a relationship as its type and a path as both. Each joins the subgraph."""
        self._values += 1
        if self._values > QUERY_VALUES:
            raise InputError(f"The query returns over {QUERY_VALUES:,} values: add a LIMIT, or use `slgraph export`.")
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, Node):
            labels = sorted(value.labels - {"Slgraph", "Module"})
            self.nodes[value.element_id] = {"label": ":".join(labels), **_properties(value)}
            return value.get("name", value.get("id", value.element_id))
        if isinstance(value, Relationship):
            ends = [node.element_id for node in value.nodes if node is not None]
            self.edges[value.element_id] = {**_properties(value), "ends": ends, "type": value.type}
            return value.type
        if isinstance(value, Path):
            names, kinds = self.plain(list(value.nodes)), self.plain(list(value.relationships))
            return str(names[0]) + "".join(f" -{kind}- {name}" for kind, name in zip(kinds, names[1:], strict=True))
        if isinstance(value, dict):
            return {key: self.plain(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.plain(item) for item in value]
        return f"{len(value):,} bytes" if isinstance(value, bytes) else str(value)


def run_cypher(graph: Graph, text: str, parameters: dict[str, Any], *, write: bool = False) -> Answer:
    """In a transaction of its own making, so that a query may commit in batches. A read session refuses writes."""
    with graph.session(write=write) as session:
        result = session.run(text, parameters)
        answer = Answer(list(result.keys()))
        answer.rows = [answer.plain(list(record)) for record in islice(result, QUERY_ROWS + 1)]
        if len(answer.rows) > QUERY_ROWS:
            raise InputError(f"The query returns over {QUERY_ROWS:,} rows: add a LIMIT, or use `slgraph export`.")
        counters = vars(result.consume().counters)
        answer.changes = {key: count for key, count in counters.items() if count and "contains" not in key}
    # A relationship that was returned alone does not bring its ends' properties along.
    if missing := {end for edge in answer.edges.values() for end in edge["ends"]} - answer.nodes.keys():
        answer.plain(graph.fetch("MATCH (n) WHERE elementId(n) IN $ids RETURN collect(n)", ids=list(missing))[0][0])
    return answer


def _properties(entity: neo4j.graph.Entity) -> dict[str, Any]:
    return {key: value for key, value in entity.items() if key not in HIDDEN}
