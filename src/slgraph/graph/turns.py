"""Writers take turns, and whoever holds the turn clears away what is no longer part of any result.

One node holds `turn`, `until` and `garbage`. A turn is a lease: it lapses at `until` unless renewed, so
a killed or frozen writer blocks nobody for long. Its number marks every relationship written during it.
`garbage` lists the marks, as "number:TYPE", of loads that are unfinished or replaced.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

from neo4j.exceptions import IncompleteCommit

from slgraph.core.errors import DatabaseError
from slgraph.core.facts import COMPUTED_TYPES, LOADED_TYPES
from slgraph.core.progress import step
from slgraph.graph.connection import Graph, Transaction
from slgraph.graph.schema import STATE, check_format, create_schema

T = TypeVar("T")
LEASE_MILLISECONDS = 5_000
TRANSACTION_SECONDS = 120
POLL_SECONDS = 0.1
DELETE_BATCH = 50_000
NOW = "datetime.realtime().epochMillis"
# Writing to the node takes its lock, so what is read after it cannot change until the commit.
LOCK = f"MATCH {STATE} SET state.locked = true REMOVE state.locked WITH state"


class TurnLostError(DatabaseError):
    """The lease lapsed and another writer took over."""


@dataclass(frozen=True)
class State:
    turn: int
    held: bool
    garbage: list[str]


def read_state(graph: Graph) -> State | None:
    """None for a database that slgraph has never written to."""
    found = graph.fetch(f"MATCH {STATE} RETURN state.format, state.turn, state.until > {NOW}, state.garbage")
    if not found:
        return None
    stored_format, turn, held, garbage = found[0]
    check_format(stored_format)
    return State(turn, held, garbage)


@dataclass(frozen=True)
class Turn:
    graph: Graph
    number: int

    def commit(self, work: Callable[[Transaction], T]) -> T:
        """Run `work` in one transaction, provided that the turn is still ours."""

        def guarded(tx: Transaction) -> T:
            if tx.run(f"{LOCK} RETURN state.turn").value() != [self.number]:
                raise TurnLostError("Another command took over while this one was paused: run it again.")
            result = work(tx)
            tx.run(f"MATCH {STATE} SET state.until = {NOW} + $lease", lease=LEASE_MILLISECONDS).consume()
            return result

        try:
            return self.graph.transact(guarded, write=True, timeout=TRANSACTION_SECONDS)
        except DatabaseError as error:
            # The batch may or may not be there, so it cannot be sent again. A new turn sweeps the load and starts over.
            if isinstance(error.__cause__, IncompleteCommit):
                raise TurnLostError("The connection broke during a commit: run the command again.") from error
            raise

    def sweep(self) -> None:
        """Delete the garbage loads, then slgraph's own nodes that nothing refers to any more."""
        state = read_state(self.graph)
        if not state or not state.garbage:
            return
        for mark in state.garbage:
            load, kind = mark.split(":")
            self._delete_all(f"MATCH (:Slgraph)-[x:{known_type(kind)} {{slgraph_load: $load}}]->()", int(load))
        self._delete_all("MATCH (x:Slgraph) WHERE NOT EXISTS { (x)--() } AND x.slgraph_load IS NULL")
        self.commit(lambda tx: tx.run(f"MATCH {STATE} SET state.garbage = []").consume())

    def _delete_all(self, match: str, load: int = 0) -> None:
        query = f"{match} WITH x LIMIT {DELETE_BATCH} DELETE x RETURN count(*)"
        while self.commit(lambda tx: tx.run(query, load=load).value()[0]) == DELETE_BATCH:
            pass


@contextmanager
def take_turn(graph: Graph) -> Iterator[Turn]:
    """Wait for the turn, and sweep up after the last holder."""
    if read_state(graph) is None:
        create_schema(graph)
    claim = f"""
        {LOCK} WHERE state.until <= {NOW}
        SET state.turn = state.turn + 1, state.until = {NOW} + {LEASE_MILLISECONDS} RETURN state.turn
    """
    while not (claimed := graph.transact(lambda tx: tx.run(claim).value(), write=True)):
        wait_for_writer(graph)
    turn = Turn(graph, claimed[0])
    release = f"{LOCK} WHERE state.turn = $turn SET state.until = 0"
    try:
        turn.sweep()
        yield turn
    except DatabaseError:
        raise  # the server may be gone, and the lease lapses by itself
    except BaseException:
        with suppress(DatabaseError):
            graph.transact(lambda tx: tx.run(release, turn=turn.number).consume(), write=True)
        raise
    graph.transact(lambda tx: tx.run(release, turn=turn.number).consume(), write=True)


def wait_for_writer(graph: Graph) -> None:
    with step("Waiting for another command to finish writing"):
        while (state := read_state(graph)) and state.held:
            time.sleep(POLL_SECONDS)


def settled_turn(graph: Graph) -> int | None:
    """Wait until the graph holds only whole results, and return the turn that left it so."""
    while state := read_state(graph):
        if state.held:
            wait_for_writer(graph)
        elif state.garbage:
            with suppress(TurnLostError), take_turn(graph):
                pass
        else:
            return state.turn
    return None


def known_type(kind: str) -> str:
    """Relationship types are spliced into Cypher, so only listed ones pass."""
    if kind not in LOADED_TYPES + COMPUTED_TYPES:
        raise ValueError(f"unknown relationship type {kind!r}")
    return kind
