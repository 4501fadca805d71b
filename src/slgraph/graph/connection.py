"""The connection to Neo4j, and its failures in plain words."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions

from slgraph.core.errors import DatabaseError
from slgraph.core.folders import home_folder, remote_uri
from slgraph.graph.server import USERNAME, LocalServer

T = TypeVar("T")
Transaction = neo4j.ManagedTransaction


class Graph:
    """An open connection. `server` is None unless slgraph runs the server itself."""

    def __init__(self, uri: str, auth: tuple[str, str] | None, database: str | None, server: LocalServer | None):
        self.uri, self.database, self.server = uri, database, server
        self.username = auth[0] if auth else USERNAME
        with self.explaining_errors():
            self.driver = neo4j.GraphDatabase.driver(
                uri,
                auth=auth,
                connection_timeout=10,
                max_transaction_retry_time=15,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
            try:
                self.driver.verify_connectivity()
            except BaseException:
                self.driver.close()
                raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.driver.close()

    def fetch(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        """Run one query in a read transaction."""
        return self.transact(lambda tx: list(tx.run(query, parameters)), write=False)

    def transact(self, work: Callable[[Transaction], T], *, write: bool, timeout: float | None = None) -> T:
        """Run `work` in a transaction, again if a passing fault rolled it back."""
        with self.session(write=write) as session:
            run = session.execute_write if write else session.execute_read
            return run(neo4j.unit_of_work(timeout=timeout)(work))

    @contextmanager
    def session(self, *, write: bool) -> Iterator[neo4j.Session]:
        # The bookmarks let a read on any member of a cluster see this connection's earlier writes.
        bookmarks = self.driver.execute_query_bookmark_manager
        mode = neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS
        with (
            self.explaining_errors(),
            self.driver.session(
                database=self.database, bookmark_manager=bookmarks, fetch_size=10_000, default_access_mode=mode
            ) as session,
        ):
            yield session

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except (exceptions.Neo4jError, exceptions.DriverError) as error:
            raise DatabaseError(self._explain(error)) from error

    def _explain(self, error: Exception) -> str:
        code = getattr(error, "code", None) or ""
        if isinstance(error, exceptions.ConfigurationError):
            return f"'{self.uri}' is not a Neo4j address: write it like bolt://localhost:7687."
        if isinstance(error, exceptions.AuthError) or code.endswith("AuthenticationRateLimit"):
            cure = "check NEO4J_USERNAME and NEO4J_PASSWORD"
            if self.server:
                cure = f"run `slgraph db stop` and delete {self.server.password_file} to have a new one made"
            return f"Neo4j at {self.uri} refused the password: {cure}."
        if self.server and not isinstance(error, exceptions.ClientError) and self.server.disk_is_full():
            return f"The disk that holds {self.server.home} is full: free some space, and run the command again."
        if isinstance(error, exceptions.ServiceUnavailable | exceptions.SessionExpired):
            cure = "run the command again" if self.server else "check NEO4J_URI and that the server is running"
            if "+s" in self.uri:
                cure += ", with a certificate that this machine trusts (SSL_CERT_FILE names another authority)"
            return f"Neo4j at {self.uri} cannot be reached: {cure}."
        if code.endswith("DatabaseNotFound"):
            return f"Neo4j at {self.uri} has no database '{self.database}': check NEO4J_DATABASE."
        if code.endswith("Statement.AccessMode"):
            return "This query would change the graph: add --write if it is meant to."
        return f"Neo4j refused the request: {getattr(error, 'message', None) or error}"


def connect(
    uri: str | None = None,
    *,
    home: str | Path | None = None,
    username: str | None = None,
    password: str | None = None,
    database: str | None = None,
) -> Graph:
    """Open the graph at `uri`, or the local graph in `home`, whose server is started if need be.

    Given neither, NEO4J_URI decides, and then SLGRAPH_HOME. The other arguments default to
    NEO4J_USERNAME, NEO4J_PASSWORD and NEO4J_DATABASE.
    """
    uri = remote_uri(uri, home)
    if not uri:
        return _connect_locally(LocalServer(home_folder(home)))
    _check_address(uri)
    username = username or os.environ.get("NEO4J_USERNAME") or USERNAME
    password = password or os.environ.get("NEO4J_PASSWORD")
    database = database or os.environ.get("NEO4J_DATABASE") or None
    return Graph(uri, (username, password) if password else None, database, None)


def _connect_locally(server: LocalServer, *, retry: bool = True) -> Graph:
    """After a full disk, Neo4j keeps running but refuses every transaction until it is restarted."""
    process = server.start()
    graph = Graph(server.uri, (USERNAME, server.password), "neo4j", server)
    try:
        with graph.session(write=False) as session:
            session.run("RETURN 1").consume()
    except DatabaseError:
        graph.close()
        if not retry:
            raise
        server.abandon(process)
        return _connect_locally(server, retry=False)
    return graph


def _check_address(uri: str) -> None:
    # The address is left out of these messages, as it may hold a password.
    if "@" in uri:
        raise DatabaseError("The Neo4j address must not hold a login: use NEO4J_USERNAME and NEO4J_PASSWORD.")
    try:
        _ = urlsplit(uri).port
    except ValueError as error:
        raise DatabaseError("The Neo4j address is malformed: write it like bolt://localhost:7687.") from error
