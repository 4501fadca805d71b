"""Commands that lead from candidates to an experiment, and back."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import slgraph
from slgraph.cli.common import Graph, Organism, Seed, Table, group, table_command

app = group("")


@app.command()
@table_command
def panel(
    graph: Graph,
    organism: Organism = None,
    gene: Annotated[str | None, typer.Option(help="Only this gene's alterations.")] = None,
    alteration: Annotated[Literal["loss", "gain"] | None, typer.Option(help="Only this kind.")] = None,
    feature: Annotated[str | None, typer.Option(help="A feature of the lines, such as msi or lineage=skin.")] = None,
    groups: Annotated[Path | None, typer.Option(help="A list of lines, or a table of lines and groups.")] = None,
    cutoff: Annotated[float | None, typer.Option(help="Where to split a numeric feature or group.")] = None,
    lineage: Annotated[str | None, typer.Option(help="Only lines of this lineage.")] = None,
    covariate: Annotated[
        list[str] | None, typer.Option(help="A feature, or none; by default lineage and msi. May be repeated.")
    ] = None,
    effects: Annotated[str | None, typer.Option(help="The dataset of gene effects; by default the largest.")] = None,
    least_lines: Annotated[int, typer.Option(help="How many altered and unaltered lines a test needs.")] = 5,
    all_genes: Annotated[bool, typer.Option("--all-genes", help="Never keep to cancer genes.")] = False,
    top: Annotated[int | None, typer.Option(help="Targets per alteration, besides the significant ones.")] = None,
    seed: Seed = 0,
) -> Table:
    """Test whether cell lines with a gene altered depend more on another gene."""
    return slgraph.sl_panel(
        graph, organism=organism, gene=gene, alteration=alteration, feature=feature, groups=groups, cutoff=cutoff,
        lineage=lineage, covariates=covariate, effects=effects, least_lines=least_lines, all_genes=all_genes, top=top,
        seed=seed,
    )  # fmt: skip


@app.command()
@table_command
def design(
    graph: Graph,
    genes: Annotated[str, typer.Argument(help="A gene list, or names joined by commas. Each pair holds one of them.")],
    pairs: Annotated[int, typer.Option(help="How many pairs to pick, besides the controls.")],
    organism: Organism = None,
    cell_line: Annotated[str | None, typer.Option(help="Both genes must be expressed and dispensable in it.")] = None,
    candidates: Annotated[Path | None, typer.Option(help="Pick among these pairs only.")] = None,
    cap: Annotated[int | None, typer.Option(help="The most pairs that one gene may be in.")] = None,
    controls: Annotated[int | None, typer.Option(help="How many of each kind; by default 5%, at least 5.")] = None,
    keep_lethal: Annotated[bool, typer.Option("--keep-lethal", help="Admit genes that are lethal alone.")] = False,
    hide: Annotated[Path | None, typer.Option(help="Pairs to treat as never tested or reported.")] = None,
    name: Annotated[str | None, typer.Option(help="The name to store the design under.")] = None,
    seed: Seed = 0,
) -> Table:
    """Pick the pairs for a combinatorial screen, with controls, and freeze their scores."""
    return slgraph.sl_design(
        graph, genes, pairs=pairs, organism=organism, cell_line=cell_line, candidates=candidates, cap=cap,
        controls=controls, keep_lethal=keep_lethal, hide=hide, name=name, seed=seed,
    )  # fmt: skip


@app.command()
@table_command
def validate(
    graph: Graph,
    design: Annotated[str | None, typer.Argument(help="By default the latest.")] = None,
    screen: Annotated[list[str] | None, typer.Option(help="By default those loaded since. May be repeated.")] = None,
    table: Annotated[Literal["summary", "pairs"], typer.Option(help="What to show.")] = "summary",
) -> Table:
    """Hold a design's frozen scores against the finished screen."""
    return slgraph.sl_validate(graph, design, screens=screen or (), table=table)
