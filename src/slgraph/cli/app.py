"""All the commands, put together."""

from pathlib import Path
from typing import Annotated

import typer

import slgraph
from slgraph.cli import bench, data, db, explore, modules, screen, sl
from slgraph.cli.common import group, target

app = group("A Neo4j knowledge graph for choosing experiments. Start with `slgraph demo`.")
app.add_typer(data.app)
app.add_typer(sl.top_level)
app.add_typer(explore.app)
sl.app.add_typer(bench.app)
app.add_typer(sl.app, name="sl")
app.add_typer(screen.app, name="screen")
app.add_typer(modules.app, name="modules")
app.add_typer(db.app, name="db")


@app.callback()
def locate(
    context: typer.Context,
    home: Annotated[Path | None, typer.Option(help="The local graph's folder, or set SLGRAPH_HOME.")] = None,
    uri: Annotated[str | None, typer.Option(help="Another Neo4j server, or set NEO4J_URI.")] = None,
    scheduler: Annotated[str | None, typer.Option(help="A Dask scheduler's address, for the heavy work.")] = None,
) -> None:
    target.home, target.uri = home, uri
    if scheduler:
        context.with_resource(slgraph.cluster(scheduler))
