"""Start, stop and inspect the local server."""

from pathlib import Path

from slgraph.core.errors import InputError
from slgraph.core.folders import home_folder, remote_uri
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


def local_server(uri: str | None, home: str | Path | None, instead: str) -> LocalServer:
    if remote_uri(uri, home):
        raise InputError(f"NEO4J_URI or --uri names a server that slgraph does not run: {instead}, or give --home.")
    return LocalServer(home_folder(home))
