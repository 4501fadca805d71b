"""Commands that fill and inspect the graph."""

from pathlib import Path
from typing import Annotated

import typer

import slgraph
from slgraph.cli.common import (
    FormatOptions,
    Graph,
    Organism,
    Seed,
    Table,
    connect,
    format_options,
    group,
    show,
    table_command,
    target,
)

app = group("")
Recipe = Annotated[str, typer.Argument(help="yeast, human, fly, worm, or a TOML file.")]
Data = Annotated[Path | None, typer.Option(help="The folder that the recipe's paths are relative to.")]
Refresh = Annotated[bool, typer.Option("--refresh", help="Download again what is cached.")]


@app.command()
def demo(seed: Seed = 0) -> None:
    """Run the main job on a small simulated data set."""
    result = slgraph.demo(home=target.home, seed=seed)
    for title, table in result.tables.items():
        typer.echo(f"\n{title}\n")
        show(table)
    typer.echo("\nWhat to try next:\n\n" + "".join(f"  {command}\n" for command in result.next_commands))


@app.command()
@table_command
def run(graph: Graph, recipe: Recipe, data: Data = None, refresh: Refresh = False, seed: Seed = 0) -> Table:
    """Load a recipe, then make every prediction that its data allows."""
    return slgraph.run(graph, recipe, data=data, refresh=refresh, seed=seed)


@app.command()
@table_command
def load(graph: Graph, recipe: Recipe, data: Data = None, refresh: Refresh = False) -> Table:
    """Load a recipe's files. Unchanged ones are skipped."""
    return slgraph.load(graph, recipe, data=data, refresh=refresh)


@app.command()
def recipe(name: Recipe) -> None:
    """Print a recipe, to save and edit."""
    typer.echo(slgraph.recipe(name), nl=False)


@app.command()
@table_command
def add(
    graph: Graph,
    format: Annotated[str, typer.Argument(help="Such as biogrid, gmt or pairs: `slgraph formats` lists them.")],
    file: Path,
    organism: Organism = None,
    name: Annotated[str | None, typer.Option(help="The dataset's name; by default the file's.")] = None,
    option: FormatOptions = None,
) -> Table:
    """Load one more file."""
    return slgraph.add(graph, format, file, organism=organism, name=name, options=format_options(option))


@app.command()
def formats() -> None:
    """List the formats that `add` and recipes take, with their options."""
    show(slgraph.formats())


@app.command()
@table_command
def status(
    graph: Graph,
    dropped: Annotated[str | None, typer.Option(metavar="DATASET", help="List a dataset's dropped rows.")] = None,
    analyses: Annotated[bool, typer.Option("--analyses", help="Give the analyses as the table.")] = False,
) -> Table:
    """Show the datasets and runs, and which analyses they support."""
    if dropped:
        return slgraph.dropped(graph, dropped)
    return slgraph.analyses(graph) if analyses else slgraph.status(graph)


@app.command()
def remove(name: str) -> None:
    """Remove a dataset, a screen or a run."""
    with connect() as graph:
        slgraph.remove(graph, name)


@app.command()
@table_command
def resolve(graph: Graph, file: Path, organism: Organism = None) -> Table:
    """Show which gene each name in a file stands for."""
    return slgraph.resolve(graph, file, organism=organism)
