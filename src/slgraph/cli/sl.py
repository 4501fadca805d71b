"""Commands on synthetic lethality."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import slgraph
from slgraph.cli.common import Graph, Organism, Seed, Table, group, table_command

app = group("Predict, score and evaluate synthetic lethal (SL) pairs.")
top_level = group("")
Model = Annotated[Literal["default", "metasl"], typer.Option(help="slgraph's own ranker, or the paper's ensemble.")]
AllEvidence = Annotated[bool, typer.Option("--all-evidence", help="Learn from text-mined and predicted pairs too.")]


@top_level.command()
@table_command
def partners(
    graph: Graph,
    gene: str,
    organism: Organism = None,
    top: Annotated[
        int | None, typer.Option(help="By default the best 50, then every pair with experimental support.")
    ] = None,
    model: Annotated[Literal["default", "metasl", "transfer"] | None, typer.Option(help="Whose list to show.")] = None,
    novel: Annotated[bool, typer.Option("--novel", help="Only pairs that were never reported or tested.")] = False,
    paralogs: Annotated[bool | None, typer.Option(help="Only paralogs, or none.")] = None,
    druggable: Annotated[bool, typer.Option("--druggable", help="Only genes with a known inhibitor.")] = False,
    cancer_type: Annotated[str | None, typer.Option(help="Only drivers of this cancer type.")] = None,
    common_essentials: Annotated[bool, typer.Option(help="Keep genes that most cell lines need.")] = True,
) -> Table:
    """List a gene's candidate SL partners, with what is known of each pair."""
    return slgraph.partners(
        graph, gene, organism=organism, top=top, model=model, novel=novel, paralogs=paralogs, druggable=druggable,
        cancer_type=cancer_type, common_essentials=common_essentials,
    )  # fmt: skip


@top_level.command()
@table_command
def explain(graph: Graph, gene_a: str, gene_b: str, organism: Organism = None) -> Table:
    """Show why a pair scores as it does, with its paths, papers and screens."""
    return slgraph.explain(graph, gene_a, gene_b, organism=organism)


@app.command()
@table_command
def predict(
    graph: Graph,
    organism: Organism = None,
    model: Model = "default",
    top: Annotated[int, typer.Option(help="How many partners to store per gene.")] = 50,
    all_evidence: AllEvidence = False,
    seed: Seed = 0,
) -> Table:
    """Score every pair of genes, and store each gene's best partners."""
    return slgraph.sl_predict(graph, organism=organism, model=model, top=top, seed=seed, all_evidence=all_evidence)


@app.command()
@table_command
def score(
    graph: Graph,
    pairs: Annotated[Path, typer.Argument(help="A table with two columns of genes.")],
    organism: Organism = None,
    model: Model = "default",
    hide: Annotated[Path | None, typer.Option(help="Pairs to remove from all labels before fitting.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="By default the stored model's.")] = None,
) -> Table:
    """Score a list of pairs, in its order."""
    return slgraph.sl_score(graph, pairs, organism=organism, model=model, hide=hide, seed=seed)


@app.command()
@table_command
def evaluate(
    graph: Graph,
    organism: Organism = None,
    model: Model = "default",
    split: Annotated[str, typer.Option(help="pairs, one-gene, both-genes, year:YYYY, screens or paper.")] = "pairs",
    labels: Annotated[Path | None, typer.Option(help="Lethal pairs to use instead of the graph's.")] = None,
    test: Annotated[Path | None, typer.Option(help="Pairs to test on, instead of a split.")] = None,
    features: Annotated[
        Literal["all", "metasl", "groups"], typer.Option(help="All, MetaSL's 17, or also its two groups apart.")
    ] = "all",
    folds: int = 5,
    repeats: Annotated[int, typer.Option(help="For --split paper.")] = 50,
    all_evidence: AllEvidence = False,
    seed: Seed = 0,
) -> Table:
    """Measure a model on held-out pairs, beside two baselines."""
    return slgraph.sl_evaluate(
        graph, organism=organism, model=model, split=split, labels=labels, test=test, features=features,
        folds=folds, repeats=repeats, seed=seed, all_evidence=all_evidence,
    )  # fmt: skip


@app.command()
@table_command
def importance(graph: Graph, organism: Organism = None, seed: Seed = 0) -> Table:
    """Rank MetaSL's features by SVM and LASSO coefficient and by gain ratio."""
    return slgraph.sl_importance(graph, organism=organism, seed=seed)


@app.command()
@table_command
def transfer(
    graph: Graph,
    cancer_genes: Annotated[Path | None, typer.Option(help="A gene list; by default the loaded drivers.")] = None,
    cancer_type: Annotated[str | None, typer.Option(help="Only this type's drivers, such as BRCA.")] = None,
    threshold: Annotated[float, typer.Option(min=0, max=1, help="GO similarity of type 2 orthologs.")] = 0.6,
    top: Annotated[int, typer.Option(min=1, help="Pairs kept per gene, besides those by sequence.")] = 50,
    table: Annotated[Literal["pairs", "sets", "orthologs"], typer.Option(help="What to show.")] = "pairs",
) -> Table:
    """Carry yeast pairs over to human pairs that hold a cancer gene."""
    return slgraph.sl_transfer(
        graph, cancer_genes=cancer_genes, cancer_type=cancer_type, threshold=threshold, top=top, table=table
    )
