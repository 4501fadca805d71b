"""Commands for the local Neo4j server."""

from pathlib import Path
from typing import Annotated

import typer

import slgraph
from slgraph.cli.common import describe, group, target

app = group("Control the local Neo4j server.")


@app.command()
def start() -> None:
    """Start the server. Other commands do so when they need it."""
    describe(slgraph.db_start(target.uri, home=target.home))


@app.command()
def stop() -> None:
    """Stop the server. The graph stays on disk."""
    typer.echo("Neo4j stopped." if slgraph.db_stop(target.uri, home=target.home) else "Neo4j was already stopped.")


@app.command()
def status() -> None:
    """Say whether the server is up, and where."""
    describe(slgraph.db_status(target.uri, home=target.home))


@app.command()
def backup(
    file: Path, overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file.")] = False
) -> None:
    """Save the whole graph in one file."""
    slgraph.db_backup(file, target.uri, home=target.home, overwrite=overwrite)


@app.command()
def restore(
    file: Path, overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a graph that holds data.")] = False
) -> None:
    """Make a backup the local graph."""
    slgraph.db_restore(file, target.uri, home=target.home, overwrite=overwrite)
