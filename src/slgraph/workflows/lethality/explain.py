"""Why a pair scores as it does, and everything that the graph knows of it."""

from collections.abc import Iterator
from typing import cast

import numpy as np
import pandas as pd

from slgraph.algorithms.lethality.default_model import DefaultModel
from slgraph.algorithms.lethality.features import BY_NAME, FeatureSet
from slgraph.core.arrays import Ints
from slgraph.core.errors import InputError, MissingDataError
from slgraph.core.progress import note, some
from slgraph.graph.connection import Graph
from slgraph.workflows.context import Context, pull
from slgraph.workflows.lethality.inputs import Inputs, ortholog_topic, pull_inputs
from slgraph.workflows.lethality.known import NOVEL, known_pairs
from slgraph.workflows.lethality.models import ModelRun

Row = tuple[str, str, float, str]
FEATURES_SHOWN = 8
SHARED = {
    "complexes": ("MEMBER_OF", "complexes"), "pathways": ("MEMBER_OF", "pathways"),
    "domains": ("HAS_DOMAIN", "domains"), "GO terms": ("ANNOTATED_TO", "annotations"),
    "interactors": ("INTERACTS_WITH", "physical"), "SL partners": ("SYNTHETIC_LETHAL", "sl"),
}  # fmt: skip


def explain(graph: Graph, gene_a: str, gene_b: str, *, organism: str | None = None) -> pd.DataFrame:
    """Rows of `kind`, `what`, `value` and `details`: the score and its causes, paths, papers and screens.

    A feature's `value` is how far it moves the log-odds from those of a usual pair.
    """

    species, gene = pull(graph, lambda context: context.gene(gene_a, organism))
    partner = pull(graph, lambda context: context.gene(gene_b, species)[1])
    if gene == partner:
        raise InputError(f"{gene_a} and {gene_b} are one gene: give two.")
    return explain_pairs(graph, species, gene, [partner])[0]


def explain_pairs(graph: Graph, organism: str, gene: str, partners: list[str]) -> list[pd.DataFrame]:
    def facts(context: Context) -> list[list[Row]]:
        parts = (_known, _panel, _paths, _from_yeast)
        return [[row for part in parts for row in part(context, organism, gene, other)] for other in partners]

    def model_inputs(context: Context) -> tuple[ModelRun, Inputs] | None:
        if not context.about(organism, "sl", "tested") or not partners:
            return None
        run = ModelRun(context, organism, "default", None, None)
        return run, pull_inputs(context, organism, all_evidence=run.all_evidence)

    tables = pull(graph, facts)
    try:
        if found := pull(graph, model_inputs):
            run, inputs = found
            positions = inputs.genes.positions([gene, *partners])
            model, features = run.obtain(graph, inputs, positions)
            for rows, other in zip(tables, positions[1:], strict=True):
                rows[:0] = _score(cast(DefaultModel, model), features, inputs, np.sort([positions[0], other]))
    except MissingDataError as error:
        note(f"The pair has no score. {error}")
    return [pd.DataFrame(rows, columns=["kind", "what", "value", "details"]) for rows in tables]


def _score(model: DefaultModel, features: FeatureSet, inputs: Inputs, pair: Ints) -> Iterator[Row]:
    a, b = pair[:, None]
    values = features.values(a, b)
    meaning = (
        "the chance of a hit in a screen of paralogs"
        if model.is_calibrated(values)[0]
        else "for ranking, not a probability"
    )
    yield "prediction", "score", float(model(values, a, b)[0]), meaning
    moves = model.contributions(values[:, 0])
    for index in np.argsort(-np.abs(moves))[: min(FEATURES_SHOWN, np.count_nonzero(moves))]:
        verdict = f"is {values[index, 0]:.3g}, which {'raises' if moves[index] > 0 else 'lowers'} the score"
        yield "feature", BY_NAME[features.names[index]].words, float(moves[index]), verdict
    if model.popularity is not None and not model.is_calibrated(values)[0]:
        yield (
            "feature",
            "hub discount",
            float(-model.popularity[a][0] - model.popularity[b][0]),
            "for how well these genes score with any gene",
        )
    for gene in np.concatenate([a, b]):
        if inputs.evidence.little_known[gene]:
            yield "caution", inputs.genes.symbols[gene], np.nan, "is little studied"
        if gene not in inputs.evidence.candidates:
            yield (
                "caution",
                inputs.genes.symbols[gene],
                np.nan,
                "is essential or not protein-coding, unlike the genes that the model learnt from",
            )


def _between(
    context: Context, kind: str, organism: str, subject: str, a: str, b: str, **defaults: object
) -> pd.DataFrame:
    edges = context.edges(kind, organism, subject, [a], **defaults)
    return edges[edges["target"] == b].sort_values("origin")


def _known(context: Context, organism: str, a: str, b: str) -> Iterator[Row]:
    known = known_pairs(context, organism, [a])
    yield "known", next(iter(known["known"][known["target"] == b]), NOVEL), np.nan, ""
    for row in _between(context, "SYNTHETIC_LETHAL", organism, "sl", a, b, evidence=[], papers=[]).itertuples():
        yield ("papers", row.origin, np.nan, f"{', '.join(row.evidence)}: {', '.join(row.papers) or 'no paper given'}")
    for row in _between(
        context, "GENETIC_INTERACTION", organism, "genetic", a, b, system="", score=np.nan, papers=[]
    ).itertuples():
        yield "genetic interaction", row.origin, row.score, ", ".join([row.system, *row.papers])
    tests = _between(
        context,
        "TESTED_WITH",
        organism,
        "tested",
        a,
        b,
        hit=False,
        score=np.nan,
        cell_lines=[],
        hit_lines=[],
        line_scores=[],
    )
    for row in tests.itertuples():
        scores = [f" {score:.2f}" for score in row.line_scores] or [""] * len(row.cell_lines)
        lines = [
            line + score + " (hit)" * (line in row.hit_lines)
            for line, score in zip(row.cell_lines, scores, strict=True)
        ]
        yield ("screen", row.origin, row.score, ("hit" if row.hit else "miss") + ": " * bool(lines) + ", ".join(lines))


def _panel(context: Context, organism: str, a: str, b: str) -> Iterator[Row]:
    properties = {"effect": 0.0, "fdr": 1.0, "alteration": "", "altered_lines": [], "unaltered_lines": []}
    properties |= {"lineage": "", "co_deleted": ""}
    edges = context.view.edges(
        "DEPENDS_ON_WHEN_ALTERED", context.about(organism, "panel"), properties, around=[a, b], outgoing=True
    )
    symbols = context.view.names([a, b])
    edges = edges[edges["target"].isin([a, b]) & (edges["source"] != edges["target"])].sort_values("fdr")
    for row in edges.drop_duplicates(["source", "alteration", "lineage"]).itertuples():
        what = (
            f"{row.lineage} lines with {row.alteration} of {symbols[row.source]} depend more on {symbols[row.target]}"
        )
        yield "panel", what.strip(), row.effect, f"FDR {row.fdr:.2g}"
        yield "panel", f"lines to test in, with {row.alteration}", np.nan, ", ".join(row.altered_lines)
        yield "panel", "lines to test in, unaltered", np.nan, ", ".join(row.unaltered_lines)
        if row.co_deleted:
            yield "caution", f"lost together with {symbols[row.source]}", np.nan, row.co_deleted


def _paths(context: Context, organism: str, a: str, b: str) -> Iterator[Row]:
    if len(paralogs := _between(context, "PARALOG_OF", organism, "paralogs", a, b, identity=np.nan)):
        yield "path", "paralogs, with this identity", paralogs["identity"].max(), some(paralogs["origin"])
    if len(physical := _between(context, "INTERACTS_WITH", organism, "physical", a, b)):
        yield "path", "physical interaction", np.nan, some(physical["origin"])
    for words, (kind, subject) in SHARED.items():
        edges = context.edges(kind, organism, subject, [a, b])
        if shared := set(edges["target"][edges["source"] == a]) & set(edges["target"][edges["source"] == b]):
            yield ("path", f"shared {words}", len(shared), some(sorted(context.view.names(sorted(shared)).values()), 6))


def _from_yeast(context: Context, organism: str, a: str, b: str) -> Iterator[Row]:
    orthologs = context.view.edges(
        "ORTHOLOG_OF", context.catalogue.about(ortholog_topic(organism, "yeast")), around=[a, b]
    )
    own, theirs = (sorted(set(orthologs["target"][orthologs["source"] == gene])) for gene in (a, b))
    known = known_pairs(context, "yeast", own)
    symbols = context.view.names([*own, *theirs])
    for row in known[known["target"].isin(theirs)].itertuples():
        yield ("yeast", f"{symbols[row.source]}-{symbols[row.target]}", np.nan, f"orthologs, {row.known}: {row.papers}")
    transfers = _between(context, "PREDICTED_SL", organism, "transfer", a, b, path="")
    for path in sorted(transfers["path"])[:1]:
        yield "yeast", "transferred", np.nan, path
