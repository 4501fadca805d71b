"""Test a panel, and write the significant dependencies back."""

from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from slgraph.algorithms.panel.dependencies import LEAST_LINES, SIGNIFICANT, dependencies
from slgraph.core.errors import InputError, MissingDataError
from slgraph.core.facts import Facts
from slgraph.core.progress import inform
from slgraph.graph import writer
from slgraph.graph.connection import Graph
from slgraph.workflows.context import Context, pull
from slgraph.workflows.panel.alterations import GAIN, LOSS
from slgraph.workflows.panel.inputs import SUBJECTS, Panel, Question, pull_panel
from slgraph.workflows.panel.neighbours import Places, co_deleted
from slgraph.workflows.runs import outcome

TOP_OF_MANY = 10
LINES_NAMED = 4
COLUMNS = [
    "altered", "target", "effect", "fdr", "rank", "alteration", "relation", "effect_low", "effect_high", "t", "p_value",
    "n_altered", "n_unaltered", "co_deleted", "altered_id", "target_id",
]  # fmt: skip


class Answer(NamedTuple):
    organism: str
    panel: Panel
    table: pd.DataFrame
    facts: Facts


def sl_panel(
    graph: Graph, *, organism: str | None = None, gene: str | None = None,
    alteration: Literal["loss", "gain"] | None = None, feature: str | None = None, groups: str | Path | None = None,
    cutoff: float | None = None, lineage: str | None = None, covariates: Sequence[str] | None = None,
    effects: str | None = None, least_lines: int = LEAST_LINES, all_genes: bool = False, top: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:  # fmt: skip
    """Whether lines with `altered` depend more on `target`. A negative `effect` says that they do.

    The biomarker is each gene's loss and gain, one `gene`'s, a `feature` of the lines such as "msi", or the
    `groups` in a file. Rows are the significant pairs and each biomarker's `top`: by default every target for
    a chosen biomarker, and 10 otherwise. Genes' pairs with an FDR of at most 0.05 are written back.
    """
    if sum(given is not None for given in (gene or alteration, feature, groups)) > 1:
        raise InputError("Choose one kind of biomarker: --gene and --alteration, or --feature, or --groups.")
    if least_lines < 2 or (top is not None and top < 1):
        raise InputError("--least-lines must be at least 2, and --top at least 1.")
    question = Question(
        gene, alteration, feature, Path(groups) if groups else None, cutoff, lineage, covariates, effects, least_lines,
        all_genes, seed,
    )  # fmt: skip
    return answer(graph, organism, question, top or (None if gene or feature or groups else TOP_OF_MANY)).table


def update_panel(graph: Graph, organism: str) -> pd.DataFrame:
    """Test all alterations again, unless that is up to date."""
    name = f"{organism} panel"
    catalogue = pull(graph, lambda context: context.catalogue)
    if (earlier := catalogue.named("Run", name)) and not catalogue.is_stale(earlier):
        return outcome(name, None)
    return outcome(name, answer(graph, organism, Question(), TOP_OF_MANY).facts)


def answer(graph: Graph, organism: str | None, question: Question, top: int | None) -> Answer:
    def read(context: Context) -> tuple[Panel, Places, str, dict[str, Any]]:
        measured = [name for name in context.catalogue.organisms() if context.about(name, "gene-effect")]
        species = context.organism(organism or (measured[0] if len(measured) == 1 else None)).name
        panel, settings = pull_panel(context, species, question), asdict(question) | {"groups": None}
        settings["gene"] = question.gene and panel.biomarkers["altered"][0]
        # A narrower question has its own FDR, so it stands beside the whole panel's run and not in its place.
        chosen = [
            f"{key}={value}" for key, value in settings.items() if value != getattr(Question, key) and key != "seed"
        ]
        name = " ".join([species, "panel", *chosen])
        reads = [f"{species}:{subject}" for subject in SUBJECTS]
        provenance = context.catalogue.provenance(name, reads, settings | {"slgraph": version("slgraph")})
        return panel, Places(context, species), name, provenance | {"organism": species}

    panel, places, name, provenance = pull(graph, read)
    found = dependencies(
        panel.effects,
        panel.altered,
        panel.lineages,
        panel.covariates,
        top=top,
        least_lines=question.least_lines,
        seed=question.seed,
    )
    if found.empty:
        raise MissingDataError("The covariates explain the biomarker wholly: choose others with --covariate.")
    rows = _described(panel, places, found)
    inform(f"{(rows['fdr'] <= SIGNIFICANT).sum():,} of {found.attrs['tests']:,} pairs have an FDR of at most 0.05.")
    facts = Facts(edges={"DEPENDS_ON_WHEN_ALTERED": _edges(panel, rows, question)})
    facts.topics = {f"{provenance['organism']}:panel"}
    if not question.feature and not question.groups:
        writer.write(graph, "Run", name, facts, provenance)
    order = ["rank", "alteration"] if question.gene else ["fdr", "t"]
    return Answer(provenance["organism"], panel, rows.sort_values(order, ignore_index=True)[COLUMNS], facts)


def _described(panel: Panel, places: Places, found: pd.DataFrame) -> pd.DataFrame:
    which, targets = found["alteration"].to_numpy(), panel.targets[found["target"]]
    biomarkers = panel.biomarkers.assign(co_deleted=co_deleted(panel, places)).iloc[which].reset_index(drop=True)
    genes, kinds, nearby = biomarkers["gene"].to_numpy(), biomarkers["alteration"], np.zeros(len(found), bool)
    for gene in np.unique(genes[genes >= 0]):
        nearby[genes == gene] = places.near(gene)[targets[genes == gene]]
    effects, states = panel.effects[found["target"]], panel.altered[which]
    with_it, without = (np.nanmean(np.where(states == state, effects, np.nan), axis=1) for state in (1, 0))
    relations = {
        "depends on its own alteration": genes == targets,
        "not significant": found["fdr"] > SIGNIFICANT,
        # As when cells with working p53 grow faster without TP53BP1. The altered lines lose nothing.
        "unaltered lines gain from its loss": without > np.abs(with_it),
        "neighbour of the altered gene": nearby,
        "synthetic lethal": kinds == LOSS,
        "dosage lethal": kinds == GAIN,
    }
    relation = np.select(list(relations.values()), list(relations), "dependency")
    return found.assign(
        **biomarkers, **panel.genes.columns("target", targets), relation=relation, biomarker=which, row=found["target"],
        altered_id=np.where(genes >= 0, panel.genes.ids[genes], ""),
    )  # fmt: skip


def _edges(panel: Panel, rows: pd.DataFrame, question: Question) -> pd.DataFrame:
    rows = rows[rows["fdr"] <= SIGNIFICANT]
    lines = [_lines_to_test(panel, *pair) for pair in zip(rows["biomarker"], rows["row"], strict=True)]
    kept = ["effect", "effect_low", "effect_high", "fdr", "rank", "alteration", "relation", "n_altered", "co_deleted"]
    return rows[kept].assign(
        source=rows["altered_id"], target=rows["target_id"], panel=panel.dataset, lineage=question.lineage,
        altered_lines=[own for own, _ in lines], unaltered_lines=[others for _, others in lines],
    )  # fmt: skip


def _lines_to_test(panel: Panel, biomarker: int, target: int) -> tuple[list[str], list[str]]:
    """The altered lines that depend most on the target, and typical unaltered ones, from their lineages first."""
    states, effects = panel.altered[biomarker], panel.effects[target]
    altered, others = (np.flatnonzero((states == state) & np.isfinite(effects)) for state in (1, 0))
    altered = altered[np.argsort(effects[altered], kind="stable")[:LINES_NAMED]]
    unmatched = ~np.isin(panel.lineages[others], panel.lineages[altered])
    others = others[np.lexsort((np.abs(effects[others] - np.median(effects[others])), unmatched))[:LINES_NAMED]]
    return panel.line_names[altered].tolist(), panel.line_names[others].tolist()
