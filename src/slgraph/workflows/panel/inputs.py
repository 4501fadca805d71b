"""Pull a panel: gene effects, biomarkers and covariates, on the same lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

import numpy as np
import pandas as pd

from slgraph.core.arrays import Floats, Ints
from slgraph.core.errors import InputError, MissingDataError
from slgraph.core.genes import Genes
from slgraph.core.progress import inform, note, some
from slgraph.graph.entries import Entry
from slgraph.workflows.context import Context
from slgraph.workflows.panel import groupings
from slgraph.workflows.panel.alterations import CALLS, LOSS, pull_states
from slgraph.workflows.panel.lines import MEASURES, CellLines

SUBJECTS = (*MEASURES, "cell-lines", "values", "drivers", "genes", "names")
DEFAULT_COVARIATES = ("lineage", "msi")
# Past this many alterations, only cancer genes' are tested unless the user asks for all.
MOST_ALTERATIONS = 2000


@dataclass(frozen=True)
class Question:
    gene: str | None = None
    alteration: str | None = None
    feature: str | None = None
    groups: Path | None = None
    cutoff: float | None = None
    lineage: str | None = None
    covariates: Sequence[str] | None = None
    effects: str | None = None
    least_lines: int = 5
    all_genes: bool = False
    seed: int = 0


@dataclass(frozen=True)
class Panel:
    """Matrices have a column per line. `biomarkers` has `altered`, `alteration` and `gene` (-1 for none)."""

    genes: Genes
    dataset: str
    terms: list[str]
    line_names: pd.Index
    lineages: Ints
    covariates: Floats
    targets: Ints
    effects: Floats
    biomarkers: pd.DataFrame
    altered: Floats
    # Every gene's losses, to find those that go together.
    losses: Floats | None


def pull_panel(context: Context, organism: str, question: Question) -> Panel:
    genes, lines = context.genes(organism), CellLines(context, organism)
    by_group = (
        groupings.from_feature(lines, question.feature, question.cutoff) if question.feature
        else groupings.from_file(lines, question.groups, question.cutoff) if question.groups else None
    )  # fmt: skip
    sources = context.about(organism, *CALLS, "copy-number")
    if by_group is None and not sources:
        raise MissingDataError(f"No {organism} alterations are loaded: add mutations or copy number (format depmap).")
    described = set(by_group.index if by_group is not None else lines.ids(s for e in sources for s in e["samples"]))
    entry = _effects_entry(context, organism, question.effects, lines, described)
    ids = pd.Index(sorted(set(lines.ids(entry["samples"])) & described - {""}))
    terms = _terms(lines, ids, question)
    ids, effects = terms.index, lines.matrix(entry, terms.index)
    targets = np.flatnonzero(np.isfinite(effects).any(axis=1))
    inform(f"{entry.name}: {len(targets):,} genes in {len(ids):,} lines. Covariates: {some(terms) or 'none'}.")

    if by_group is not None:
        biomarkers = pd.DataFrame({"altered": by_group.columns, "alteration": "group", "gene": -1})
        altered, losses = by_group.reindex(ids).to_numpy().T, None
    else:
        states = pull_states(context, organism, lines, ids)
        (biomarkers, altered), losses = _gene_alterations(context, organism, states, question), states[LOSS]
    enough = _enough_lines(biomarkers, altered, question)
    names = terms.columns.tolist()
    lineages = pd.factorize(terms.pop("lineage"))[0] if "lineage" in terms else np.zeros(len(ids), int)
    covariates = pd.get_dummies(terms, drop_first=True).to_numpy(float) if len(terms.columns) else terms.to_numpy(float)
    return Panel(
        genes, entry.name, names, ids.map(lines.names), lineages, covariates, targets, effects[targets],
        biomarkers[enough].reset_index(drop=True), altered[enough], losses,
    )  # fmt: skip


def _effects_entry(context: Context, organism: str, name: str | None, lines: CellLines, described: set[str]) -> Entry:
    """The named dataset, or the one with the most measurements in the described lines. Scales differ, so one."""
    entries = context.about(organism, "gene-effect")
    if not entries:
        raise MissingDataError(f"No {organism} gene effects are loaded: add DepMap's (format depmap), or a matrix.")
    if not (chosen := [entry for entry in entries if name in (None, entry.name)]):
        raise InputError(f"No gene effects are called '{name}': choose from {some(e.name for e in entries)}.")
    return max(chosen, key=lambda e: len(described.intersection(lines.ids(e["samples"]))) * e["rows_kept"])


def _terms(lines: CellLines, ids: pd.Index, question: Question) -> pd.DataFrame:
    """The lines to test, with their covariates."""
    features = lines.features.reindex(ids)
    if question.lineage:
        lineages = features.get("lineage", pd.Series(index=ids)).astype("str").str.lower()
        if not (chosen := lineages == question.lineage.lower()).any():
            names = sorted(lineages.dropna().unique())
            near = get_close_matches(question.lineage.lower(), names, 5, 0.5) or names
            raise InputError(f"No line of this panel has the lineage '{question.lineage}': try {some(near, 30)}.")
        features = features[chosen]
    if question.covariates is None:
        wanted = [name for name in DEFAULT_COVARIATES if name in features and features[name].notna().any()]
        if lacking := [name for name in DEFAULT_COVARIATES if name not in wanted]:
            note(f"The lines' {' and '.join(lacking)} could confound this test: load them with the format cell-lines.")
    elif unknown := set(wanted := [name for name in question.covariates if name != "none"]) - set(features):
        raise InputError(
            f"The cell lines have no feature {some(unknown)}: choose from {some(['none', *features], 20)}."
        )
    biomarker = (question.feature or "").partition("=")[0].lower()
    terms = features[[name for name in dict.fromkeys(wanted) if name.lower() != biomarker]]
    if (incomplete := terms.isna().any(axis="columns")).any():
        lacking = terms.columns[terms.isna().any()].tolist()
        note(f"{incomplete.sum():,} of {len(terms):,} lines are left out, as their {' or '.join(lacking)} is unknown.")
    if incomplete.all():
        raise MissingDataError("No cell line has gene effects, biomarkers and covariates: check that the names agree.")
    return terms[~incomplete]


def _gene_alterations(
    context: Context, organism: str, states: dict[str, Floats], question: Question
) -> tuple[pd.DataFrame, Floats]:
    genes, kinds = context.genes(organism), [question.alteration] if question.alteration else list(states)
    if question.gene:
        own = genes.mask([context.gene(question.gene, organism)[1]])
        rows = {kind: own & np.isfinite(states[kind]).any(axis=1) for kind in kinds}
        if not any(chosen.any() for chosen in rows.values()):
            raise MissingDataError(f"No loaded matrix says which lines have {' or '.join(kinds)} of {question.gene}.")
    else:
        rows = {kind: (states[kind] == 1).sum(axis=1) >= question.least_lines for kind in kinds}
        count = sum(chosen.sum() for chosen in rows.values())
        if count > MOST_ALTERATIONS and not question.all_genes and context.about(organism, "drivers"):
            drivers = genes.mask(context.edges("DRIVER_OF", organism, "drivers")["source"])
            rows = {kind: chosen & drivers for kind, chosen in rows.items()}
            note(f"Of {count:,} alterations, those of cancer genes are tested: --all-genes or --gene tests others.")
    biomarkers = pd.concat(
        pd.DataFrame({"altered": genes.symbols[chosen], "alteration": kind, "gene": np.flatnonzero(chosen)})
        for kind, chosen in rows.items()
    )
    return biomarkers, np.vstack([states[kind][chosen] for kind, chosen in rows.items()])


def _enough_lines(biomarkers: pd.DataFrame, altered: Floats, question: Question) -> np.ndarray:
    counts = np.array([(altered == value).sum(axis=1) for value in (1, 0)])
    enough = np.asarray(counts.min(axis=0) >= question.least_lines)
    too_few = [
        f"{row.altered} ({row.alteration}: {yes} lines with, {no} without)"
        for row, (yes, no) in zip(biomarkers[~enough].itertuples(), counts.T[~enough], strict=True)
    ]
    if not enough.any():
        raise MissingDataError(
            f"Too few lines to test {some(too_few) or 'any alteration'}: each side needs {question.least_lines}."
        )
    if too_few:
        note(f"Too few lines to test {some(too_few)}.")
    return enough
