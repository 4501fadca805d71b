"""Constraints, indexes and the format version of a stored graph."""

import re

from neo4j.exceptions import ClientError

from slgraph.core.errors import DatabaseError
from slgraph.graph.connection import Graph

FORMAT_VERSION = 1
OLDEST_SERVER = (5, 26)
STATE = "(state:SlgraphState {id: 'slgraph'})"

# Only nodes with slgraph's own labels are constrained, so a database can be shared with other data.
STATEMENTS = (
    "CREATE CONSTRAINT slgraph_state IF NOT EXISTS FOR (n:SlgraphState) REQUIRE n.id IS UNIQUE",
    "CREATE CONSTRAINT slgraph_id IF NOT EXISTS FOR (n:Slgraph) REQUIRE n.id IS UNIQUE",
    "CREATE INDEX slgraph_gene_symbol IF NOT EXISTS FOR (n:Gene) ON (n.symbol)",
    "CREATE INDEX slgraph_gene_id IF NOT EXISTS FOR (n:Gene) ON (n.id)",
    "CREATE INDEX slgraph_gene_organism IF NOT EXISTS FOR (n:Gene) ON (n.organism)",
    "CREATE INDEX slgraph_name IF NOT EXISTS FOR (n:Slgraph) ON (n.name)",
)


def create_schema(graph: Graph) -> None:
    """Prepare an empty database. Safe to repeat, and to run from several commands at once."""
    with graph.explaining_errors():
        agent = graph.driver.get_server_info().agent
    version = re.search(r"(\d+)\.(\d+)", agent)
    if version and (int(version[1]), int(version[2])) < OLDEST_SERVER:
        raise DatabaseError(f"{agent} is too old: slgraph needs Neo4j 5.26 or later.")
    for statement in STATEMENTS:
        _declare(graph, statement)
    graph.fetch("CALL db.awaitIndexes(600)")
    create_state = f"""
        MERGE {STATE} ON CREATE SET state.format = $format, state.turn = 0, state.until = 0, state.garbage = []
    """
    graph.transact(lambda tx: tx.run(create_state, format=FORMAT_VERSION).consume(), write=True)


def check_format(stored: int) -> None:
    if stored > FORMAT_VERSION:
        raise DatabaseError(
            f"This graph has format {stored}, and this slgraph reads up to {FORMAT_VERSION}: upgrade slgraph."
        )


def _declare(graph: Graph, statement: str) -> None:
    try:
        graph.transact(lambda tx: tx.run(statement).consume(), write=True)
    except DatabaseError as error:
        # IF NOT EXISTS does not cover a rule that another command creates at the same moment.
        if not (isinstance(error.__cause__, ClientError) and "AlreadyExists" in (error.__cause__.code or "")):
            raise
