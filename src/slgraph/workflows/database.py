"""Start, stop, inspect, back up and restore the local server."""

from pathlib import Path

from slgraph.core.errors import InputError
from slgraph.core.folders import home_folder, remote_uri
from slgraph.core.progress import inform
from slgraph.graph.server import USERNAME, LocalServer


def db_start(uri: str | None = None, *, home: str | Path | None = None) -> dict[str, str]:
    """Start the local server, unless it runs already, and describe it."""
    local_server(uri, home, "start it where it runs").start()
    return db_status(home=home_folder(home))


def db_stop(uri: str | None = None, *, home: str | Path | None = None) -> bool:
    """Stop the local server, and say whether it was running."""
    return local_server(uri, home, "stop it where it runs").stop()


def db_status(uri: str | None = None, *, home: str | Path | None = None) -> dict[str, str]:
    """Whether the server is up, and how to reach it. A stopped local server is left stopped."""
    if remote := remote_uri(uri, home):
        from slgraph.graph.connection import connect

        with connect(remote) as graph:
            return {"state": "running", "uri": graph.uri, "server": graph.driver.get_server_info().agent}
    server = LocalServer(home_folder(home))
    process = server.process()
    if process is None:
        return {"state": "stopped", "home": str(server.home)}
    return {
        "state": "running",
        "home": str(server.home),
        "uri": server.uri,
        "browser": server.browser_url,
        "username": USERNAME,
        "password file": str(server.password_file),
        "process": str(process.pid),
    }


def db_backup(
    file: str | Path, uri: str | None = None, *, home: str | Path | None = None, overwrite: bool = False
) -> None:
    """Save the whole local graph in one file. The server stops for a few seconds."""
    from slgraph.graph import backups, view
    from slgraph.graph.connection import connect

    server, target = local_server(uri, home, "use `neo4j-admin database dump` there, or Aura's snapshots"), Path(file)
    if not server.data.exists():
        raise InputError(f"There is no graph in {server.home} to back up: check --home.")
    if not target.parent.is_dir() or target.is_dir():
        raise InputError(f"{target} cannot be written: name a file in a folder that exists.")
    if target.exists() and not overwrite:
        raise InputError(f"{target} exists already: name another file, or add --overwrite.")
    was_running = server.process() is not None
    with connect(home=server.home) as graph:  # recovers from a crash, and lets a writer finish
        view.read(graph, lambda _: None)
    try:
        backups.dump(server, target.resolve())
    finally:
        if was_running:
            server.start()
    inform(f"Saved the graph in {target} ({target.stat().st_size / 1e6:,.1f} MB).")


def db_restore(
    file: str | Path, uri: str | None = None, *, home: str | Path | None = None, overwrite: bool = False
) -> None:
    """Make a backup the local graph. One that holds anything is replaced only with `overwrite`."""
    from slgraph.graph import backups, turns
    from slgraph.graph.connection import connect

    server = local_server(uri, home, "use `neo4j-admin database load` there, or Aura's console")
    if not Path(file).is_file():
        raise InputError(f"{file} is missing: check the path.")
    if server.data.exists() and not overwrite:
        with connect(home=server.home) as graph:
            if graph.fetch("MATCH (n) WHERE NOT n:SlgraphState RETURN 1 LIMIT 1"):
                raise InputError(f"The graph in {server.home} holds data: give another --home, or add --overwrite.")

    def check(trial: LocalServer) -> None:
        with connect(home=trial.home) as graph:
            turns.read_state(graph)  # refuses a newer format

    backups.load(server, Path(file), check)
    server.start()
    inform(f"Restored {file} into {server.home}.")


def local_server(uri: str | None, home: str | Path | None, instead: str) -> LocalServer:
    if remote_uri(uri, home):
        raise InputError(f"NEO4J_URI or --uri names a server that slgraph does not run: {instead}, or give --home.")
    return LocalServer(home_folder(home))
