"""Commands on single-gene screens."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import slgraph
from slgraph.cli.common import (
    FormatOptions,
    Graph,
    Network,
    Organism,
    Seed,
    Table,
    format_options,
    group,
    key_values,
    table_command,
)

app = group("Find a screen's false hits and missed hits on the network.")
Name = Annotated[str, typer.Argument(help="The screen, as named in `screen add`.")]
Unscreened = Annotated[Literal["unknown", "nonhit"], typer.Option(help="What genes that were not screened count as.")]
Without = Annotated[str | None, typer.Option(help="Genes to leave out: a file, a screen or a phenotype.")]


@app.command()
@table_command
def add(
    graph: Graph,
    file: Annotated[
        Path, typer.Argument(help="MAGeCK, BAGEL or drugZ output, a table of scores or ranks, or a hit list.")
    ],
    name: Annotated[str | None, typer.Option(help="By default the file's.")] = None,
    organism: Organism = None,
    score: Annotated[
        list[str] | None, typer.Option(help="The score's column. Repeat it to average replicates.")
    ] = None,
    control: Annotated[list[str] | None, typer.Option(help="A column to subtract. May be repeated.")] = None,
    direction: Annotated[Literal["low", "high", "both"] | None, typer.Option(help="Where the hits lie.")] = None,
    cutoff: Annotated[float | None, typer.Option(help="A hit is at or beyond this.")] = None,
    where: Annotated[list[str] | None, typer.Option(help="COLUMN=VALUE: read only such rows.")] = None,
    gene: Annotated[str | None, typer.Option(help="The genes' column, if it is not found by itself.")] = None,
    hit: Annotated[str | None, typer.Option(help="A yes/no column of calls, instead of a cut-off.")] = None,
    background: Annotated[Path | None, typer.Option(help="The screened genes, for a bare hit list.")] = None,
    option: FormatOptions = None,
) -> Table:
    """Load a screen, and show how it was read."""
    return slgraph.screen_add(
        graph, file, name=name, organism=organism, score=score or (), control=control or (), direction=direction,
        cutoff=cutoff, where=key_values(where, "--where"), gene=gene, hit=hit, background=background,
        options=format_options(option),
    )  # fmt: skip


@app.command()
@table_command
def rescore(
    graph: Graph,
    name: Name,
    network: Network = None,
    all_genes: Annotated[bool, typer.Option("--all-genes", help="Add the genes that were not screened.")] = False,
) -> Table:
    """Rank genes by their own evidence and their neighbours', with a verdict for each."""
    return slgraph.screen_rescore(graph, name, network=network, all_genes=all_genes)


@app.command("test")
@table_command
def rank_test(
    graph: Graph,
    names: Annotated[list[str] | None, typer.Argument(help="By default every screen.")] = None,
    unscreened: Unscreened = "unknown",
    network: Network = None,
    without: Without = None,
) -> Table:
    """Run the rank test of the twelve NePhe scores and GeneRank."""
    return slgraph.screen_test(graph, *names or (), unscreened=unscreened, network=network, without=without)


@app.command()
@table_command
def nephe(graph: Graph, name: Name, unscreened: Unscreened = "unknown", network: Network = None) -> Table:
    """Give every gene in the network its twelve NePhe scores and GeneRank."""
    return slgraph.screen_nephe(graph, name, unscreened=unscreened, network=network)


@app.command()
@table_command
def connectivity(
    graph: Graph, name: Name, unscreened: Unscreened = "unknown", network: Network = None, without: Without = None,
    draws: Annotated[int, typer.Option(help="Randomisations of each kind.")] = 1000, seed: Seed = 0,
) -> Table:  # fmt: skip
    """Test whether the hits are more connected than chance."""
    return slgraph.screen_connectivity(
        graph, name, unscreened=unscreened, network=network, without=without, draws=draws, seed=seed
    )


@app.command()
@table_command
def robustness(
    graph: Graph, name: Name, unscreened: Unscreened = "unknown", network: Network = None,
    viability: Annotated[str | None, typer.Option(help="Viability genes; by default the essential ones.")] = None,
    repeats: Annotated[int, typer.Option(min=1)] = 10, seed: Seed = 0,
) -> Table:  # fmt: skip
    """Show how NePhe scores change when hits are added or removed."""
    return slgraph.screen_robustness(
        graph, name, unscreened=unscreened, network=network, viability=viability, repeats=repeats, seed=seed
    )


@app.command()
@table_command
def subnetwork(
    graph: Graph,
    name: Name,
    non_hits: Annotated[int, typer.Option(min=0, help="How many of the best non-hits to add.")] = 50,
    min_score: Annotated[float, typer.Option(help="The least score of a confident link.")] = 0.9,
    network: Network = None,
    seed: Seed = 0,
) -> Table:
    """Group the hits and the best non-hits into named modules."""
    return slgraph.screen_subnetwork(graph, name, non_hits=non_hits, min_score=min_score, network=network, seed=seed)


@app.command()
@table_command
def compare(
    graph: Graph,
    name: Name,
    other: Annotated[str, typer.Option("--with", help="A screen, a gene set, a gene list or a table.")],
    column: Annotated[str | None, typer.Option(help="The table's column of validation results.")] = None,
    positive: Annotated[str | None, typer.Option(help="The value in it that means validated.")] = None,
    matches: Annotated[str | None, typer.Option(help="A reagent table's column of 19-mer matches.")] = None,
    repeats: Annotated[str | None, typer.Option(help="A reagent table's column of CAN repeats.")] = None,
    term: Annotated[str | None, typer.Option(help="A table's column of mutant phenotype terms.")] = None,
    pathway: Annotated[str | None, typer.Option(help="The genes whose phenotypes to compare with.")] = None,
    network: Network = None,
) -> Table:
    """Hold the rankings against other evidence."""
    return slgraph.screen_compare(
        graph, name, other, column=column, positive=positive, matches=matches, repeats=repeats, term=term,
        pathway=pathway, network=network,
    )  # fmt: skip
