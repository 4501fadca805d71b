"""Dump the local graph to a file, and put a dump in its place."""

import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from slgraph.core.errors import DatabaseError, InputError
from slgraph.graph.server import LocalServer

DUMP = "neo4j.dump"


def dump(server: LocalServer, file: Path) -> None:
    """Neo4j Community dumps only a stopped database, so other commands wait until this is done."""
    with server.locked(), TemporaryDirectory(dir=file.parent, prefix=".slgraph-") as folder:
        server.stop_while_locked()
        server.admin("database", "dump", "neo4j", f"--to-path={folder}")
        Path(folder, DUMP).chmod(0o600)
        Path(folder, DUMP).replace(file)


def load(server: LocalServer, file: Path, check: Callable[[LocalServer], None]) -> None:
    """The dump is unpacked beside the graph and given to `check`. Only then does it take the graph's place."""
    trial = LocalServer(server.home / "restoring")
    with server.locked():
        try:
            _clear(trial)
            with trial.locked():
                shutil.copyfile(file, trial.home / DUMP)
                try:
                    trial.admin("database", "load", "neo4j", f"--from-path={trial.home}")
                except DatabaseError as error:
                    raise InputError(f"{file} is not a whole backup: use one from `slgraph db backup`.") from error
            check(trial)
            trial.stop()
            trial.forget_users()
            server.stop_while_locked()
            server.adopt(trial.data)
        finally:
            _clear(trial)


def _clear(trial: LocalServer) -> None:
    trial.stop()
    shutil.rmtree(trial.home, ignore_errors=True)
