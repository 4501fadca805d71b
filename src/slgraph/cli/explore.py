"""Commands that look around the graph."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import slgraph
from slgraph.cli.common import Format, Organism, Out, connect, deliver, describe, group, key_values

app = group("")
Parameters = Annotated[list[str] | None, typer.Option("--param", "-p", help="KEY=VALUE. May be repeated.")]


@app.command()
def query(
    cypher: Annotated[
        str | None, typer.Argument(help="A query's name, Cypher or a .cypher file. Left out, lists the names.")
    ] = None,
    param: Parameters = None,
    write: Annotated[bool, typer.Option("--write", help="Let the Cypher change the graph.")] = False,
    show: Annotated[bool, typer.Option("--show", help="Print a named query's Cypher instead of running it.")] = False,
    output_format: Format = None,
    out: Out = None,
) -> None:
    """Run a named query or your own Cypher, or list the named queries."""

    def run() -> Any:
        if cypher is None:
            return slgraph.queries()
        with connect() as graph:
            return slgraph.query(graph, cypher, _values(param, cypher), write=write)

    if show and cypher:
        typer.echo(slgraph.query_text(cypher), nl=False)
    else:
        deliver(run, output_format, out)


@app.command()
def browse(
    gene: Annotated[str | None, typer.Argument(help="Have this gene's partners ready in the editor.")] = None,
    organism: Organism = None,
    query: Annotated[str | None, typer.Option(help="Another named query, or Cypher.")] = None,
    param: Parameters = None,
    url: Annotated[str | None, typer.Option(help="Browser's address, for a server that slgraph does not run.")] = None,
    open: Annotated[bool, typer.Option(help="Open the address, or only print it.")] = True,
) -> None:
    """Open Neo4j Browser on the graph."""
    with connect() as graph:
        describe(
            slgraph.browse(
                graph, gene, organism=organism, query=query, parameters=_values(param, ""), url=url, open=open
            )
        )


@app.command()
def report(
    kind: Literal["gene", "screen", "panel", "modules", "evaluation"],
    name: Annotated[str, typer.Argument(help="The gene, screen, altered gene, hits, or evaluation or its organism.")],
    out: Annotated[Path, typer.Option(help="The HTML file to write.")],
    organism: Organism = None,
    plots: Annotated[Path | None, typer.Option(help="A folder to save each plot in, too.")] = None,
    plot_format: Literal["svg", "png"] = "svg",
) -> None:
    """Write a report with pictures, as one HTML file that works offline."""
    with connect() as graph:
        slgraph.report(graph, kind, name, out, organism=organism, plots=plots, plot_format=plot_format)


@app.command()
def export(
    what: Annotated[str, typer.Argument(help="A dataset, a run, a named query or Cypher.")],
    out: Annotated[Path, typer.Option(help="A .tsv, .csv, .json, .parquet or .graphml file.")],
    param: Parameters = None,
    output_format: Annotated[
        Literal["tsv", "csv", "json", "parquet", "graphml"] | None,
        typer.Option("--format", help="By default the file's."),
    ] = None,
) -> None:
    """Save a result or a subgraph, for a spreadsheet or for Cytoscape."""
    with connect() as graph:
        slgraph.export(graph, what, out, parameters=_values(param, what), format=output_format)


def _values(pairs: list[str] | None, cypher: str) -> dict[str, Any]:
    """In a user's own Cypher, a value that reads as JSON is a number or a list. A named query knows its types."""
    values: dict[str, Any] = {key: given[-1] for key, given in key_values(pairs, "--param").items()}
    for key in values if " " in cypher or cypher.endswith(".cypher") else ():
        with suppress(ValueError, RecursionError):
            values[key] = json.loads(values[key])
    return values
