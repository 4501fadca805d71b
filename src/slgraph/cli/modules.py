"""Commands on causal modules."""

from typing import Annotated, Any, Literal

import typer
from typer.core import TyperGroup

import slgraph
from slgraph.cli.common import Graph, Network, Organism, Seed, Table, group, table_command


class _FindByDefault(TyperGroup):
    """Lets `modules HITS` stand for `modules find HITS`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        named = not args or args[0] in self.commands or args[0] == "--help"
        return super().parse_args(ctx, args if named else ["find", *args])


app = group(
    "Find the few modules that cause a phenotype. `modules HITS` is short for `modules find HITS`.", _FindByDefault
)
Hits = Annotated[str, typer.Argument(help="A gene list, a screen, a phenotype such as essential, or 'cancer genes'.")]
Background = Annotated[str | None, typer.Option(help="A gene list; by default the genes examined, or all.")]
Sets = Annotated[
    list[str] | None,
    typer.Option(help="A dataset, a GMT file, or complexes, pathways, go, go-function, go-component. May be repeated."),
]
Method = Annotated[
    Literal["bayes", "em"] | None,
    typer.Option(help="Average over penetrances, or fit them as the thesis does, which --prior implies."),
]
Prior = Annotated[float | None, typer.Option(help="A module's prior chance; by default fitted.")]
POther = Annotated[float | None, typer.Option(help="The chance of a hit from other causes; by default fitted.")]


@app.command()
@table_command
def find(
    graph: Graph, hits: Hits, organism: Organism = None, background: Background = None, sets: Sets = None,
    method: Method = None, prior: Prior = None, p_other: POther = None,
    local: Annotated[bool, typer.Option("--local", help="Judge each module as if there were no other.")] = False,
    continuous: Annotated[bool, typer.Option("--continuous", help="Use a screen's scores, not its calls.")] = False,
    table: Annotated[Literal["called", "enriched", "genes"], typer.Option(help="What to show.")] = "called",
    seed: Seed = 0,
) -> Table:  # fmt: skip
    """List the modules that explain the hits."""
    return slgraph.modules(
        graph, hits, organism=organism, background=background, sets=sets, method=method, local=local, prior=prior,
        p_other=p_other, continuous=continuous, table=table, seed=seed,
    )  # fmt: skip


@app.command()
@table_command
def evaluate(
    graph: Graph, hits: Hits = "essential", organism: Organism = None, background: Background = None, sets: Sets = None,
    method: Method = None, prior: Prior = None, p_other: POther = None, folds: int = 100, seed: Seed = 0,
) -> Table:  # fmt: skip
    """Cross-validate the prediction of held-out genes."""
    return slgraph.modules_evaluate(
        graph, hits, organism=organism, background=background, sets=sets, method=method, prior=prior, p_other=p_other,
        folds=folds, seed=seed,
    )  # fmt: skip


@app.command()
@table_command
def conservation(
    graph: Graph, hits: Hits = "essential", organism: Organism = "yeast",
    other: Annotated[str, typer.Option(help="The other organism.")] = "worm",
    lethal: Annotated[str, typer.Option(help="Its lethal genes: a phenotype, a screen or a list.")] = "essential",
    background: Background = None, sets: Sets = None, method: Method = None, prior: Prior = None,
    table: Annotated[Literal["classes", "cutoffs", "genes"], typer.Option(help="What to show.")] = "classes",
    seed: Seed = 0,
) -> Table:  # fmt: skip
    """Show how lethality carries over to another species, by gene and by module."""
    return slgraph.modules_conservation(
        graph, hits, organism=organism, other=other, lethal=lethal, background=background, sets=sets or "complexes",
        method=method, prior=prior, table=table, seed=seed,
    )  # fmt: skip


@app.command()
@table_command
def agreement(
    graph: Graph,
    hits: Hits,
    other: Hits,
    organism: Organism = None,
    background: Background = None,
    sets: Sets = None,
    seed: Seed = 0,
) -> Table:
    """Set the modules of two lists side by side."""
    return slgraph.modules_agreement(graph, hits, other, organism=organism, background=background, sets=sets, seed=seed)


@app.command()
@table_command
def pairs(graph: Graph, organism: Organism = None, sets: Sets = None) -> Table:
    """Find modules that are synthetic lethal with each other, or within themselves."""
    return slgraph.modules_pairs(graph, organism=organism, sets=sets or "complexes")


@app.command()
@table_command
def extend(
    graph: Graph, hits: Hits = "essential", organism: Organism = None, background: Background = None, sets: Sets = None,
    network: Network = None, top: Annotated[int, typer.Option(min=1, help="Genes per module.")] = 10, seed: Seed = 0,
) -> Table:  # fmt: skip
    """Suggest new members of the causal modules, from the network."""
    return slgraph.modules_extend(
        graph, hits, organism=organism, background=background, sets=sets, network=network, top=top, seed=seed
    )
