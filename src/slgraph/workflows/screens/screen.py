"""Add a screen, and pull it with its network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from slgraph.core.arrays import Flags, Floats, Ints, row_sizes
from slgraph.core.errors import MissingDataError
from slgraph.core.genes import Genes
from slgraph.core.progress import inform, note
from slgraph.graph.connection import Graph
from slgraph.graph.entries import Entry
from slgraph.loaders.gene_lists import GeneList
from slgraph.workflows.context import Context, pull
from slgraph.workflows.gene_groups import pull_group
from slgraph.workflows.networks import pull_network
from slgraph.workflows.stored_results import screen_entry

Unscreened = Literal["unknown", "nonhit"]
ESSENTIAL_PHENOTYPES = ("phenotype essential", "phenotype common essential")


@dataclass(frozen=True)
class Screen:
    """Arrays have an entry per gene of the organism, NaN for one that was not screened."""

    entry: Entry
    genes: Genes
    hits: Flags
    scores: Floats
    ranks: Floats
    evidence: Floats

    @property
    def screened(self) -> Flags:
        return np.asarray(np.isfinite(self.ranks))

    @property
    def organism(self) -> str:
        return str(self.entry["organism"])


@dataclass(frozen=True)
class OnNetwork:
    """A screen cut down to the genes that have links. `positions` are theirs among all genes."""

    screen: Screen
    positions: Ints
    network: sparse.csr_array
    hits: Flags
    screened: Flags


def screen_add(
    graph: Graph, file: str | Path, *, name: str | None = None, organism: str | None = None,
    score: Sequence[str] = (), control: Sequence[str] = (), direction: Literal["low", "high", "both"] | None = None,
    cutoff: float | None = None, where: Mapping[str, str | list[str]] | None = None, gene: str | None = None,
    hit: str | None = None, background: str | Path | None = None, options: dict[str, Any] | None = None,
) -> pd.DataFrame:  # fmt: skip
    """Load a pipeline's output, a table of scores or ranks, or a bare list of hits.

    The score is the mean of the `score` columns less that of the `control` columns, and a hit is at or
    beyond `cutoff`. `options` are those that every format takes, such as `sheet`.
    """
    from slgraph.workflows.datasets import add

    given: dict[str, Any] = {
        "score": _listed(score),
        "control": _listed(control),
        "direction": direction,
        "cutoff": cutoff,
        "gene": gene,
    }
    given |= {"where": where, "hit": hit, "background": background and str(background)}
    species = pull(graph, lambda context: context.organism(organism).name)
    chosen = {key: value for key, value in given.items() if value or value == 0} | (options or {})
    added = add(graph, "screen", file, organism=species, name=name, options=chosen)

    def describe(context: Context) -> dict[str, Any]:
        screen = pull_screen(context, added["dataset"][0])
        essential = essential_genes(context, species)
        if not screen.hits.any():
            note(f"{screen.entry.name} has no hit: add it again with a wider --cutoff or another --direction.")
        elif (share := essential[screen.hits].mean()) > 0.5:
            note(
                f"{share:.0%} of the hits are common essentials: unless fitness is what you measured, subtract a "
                "--control."
            )
        return {"genes": screen.screened.sum(), "hits": screen.hits.sum(), "reading": screen.entry["reading"]}

    return added.rename(columns={"dataset": "screen"})[["screen", "outcome", "rows_dropped"]].assign(
        **pull(graph, describe)
    )


def pull_screen(context: Context, name: str) -> Screen:
    entry = screen_entry(context, name)
    genes = context.genes(entry["organism"])
    rows = context.view.edges(
        "SCREENED_IN", [entry], {"hit": False, "score": np.nan, "rank": np.nan, "evidence": np.nan}
    )
    numbers = rows.set_index("source")[["score", "rank", "evidence"]].reindex(genes.ids).to_numpy().T
    return Screen(entry, genes, genes.mask(rows["source"][rows["hit"]]), *numbers)


def pull_on_network(
    context: Context,
    name: str,
    network: str | None,
    unscreened: Unscreened = "unknown",
    without: GeneList | None = None,
) -> OnNetwork:
    """The genes in `without` stay in the network, as if they had not been screened."""
    screen = pull_screen(context, name)
    links = pull_network(context, screen.organism, network)
    positions = np.flatnonzero(row_sizes(links))
    if not screen.hits.any():
        raise MissingDataError(f"{name} has no hit: add it again with a wider --cutoff or another --direction.")
    if not screen.entry["has_library"]:
        note(
            f"{name} lists only hits, so every other gene counts as a non-hit. `screen add --background` gives the "
            "library."
        )
    screened = screen.screened | (unscreened == "nonhit" or not screen.entry["has_library"])
    if without is not None:
        screened &= ~pull_group(context, screen.organism, without).members
    hits = (screen.hits & screened)[positions]
    if not hits.any() or hits.sum() == screened[positions].sum():
        raise MissingDataError(
            f"No {'non-' if hits.any() else ''}hit of {name} is in the network: check its genes, or load a larger "
            "network."
        )
    inform(
        f"{name}: {hits.sum():,} of {screen.hits.sum():,} hits and {screened[positions].sum():,} genes in all are in "
        "the network."
    )
    return OnNetwork(screen, positions, sparse.csr_array(links[positions][:, positions]), hits, screened[positions])


def essential_genes(context: Context, organism: str) -> Flags:
    calls = context.view.edges("HAS_PHENOTYPE", context.about(organism, *ESSENTIAL_PHENOTYPES), {"value": False})
    return context.genes(organism).mask(calls["source"][calls["value"]])


def _listed(columns: Sequence[str]) -> list[str]:
    return [columns] if isinstance(columns, str) else list(columns)
