"""Rescore a screen, give each gene a verdict, and write the scores back."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse, stats

from slgraph.algorithms.screens import rescore
from slgraph.algorithms.screens.nephe import quick_scores
from slgraph.core.arrays import Flags, row_sizes
from slgraph.core.facts import Facts
from slgraph.core.progress import inform, note
from slgraph.graph import writer
from slgraph.graph.connection import Graph
from slgraph.workflows.context import Context, pull
from slgraph.workflows.networks import network_datasets, pull_network
from slgraph.workflows.screens.screen import OnNetwork, pull_on_network

# A gene's neighbours support it from this z-score up.
SUPPORTED = 2
# A recurring hit is non-specific if its hit neighbours are at least this alike across screens.
SAME_NEIGHBOURS = 0.5
SET_NETWORKS = ("complexes", "coessential")


@dataclass(frozen=True)
class Pulled:
    placed: OnNetwork
    networks: dict[str, sparse.csr_array]


def screen_rescore(graph: Graph, name: str, *, network: str | None = None, all_genes: bool = False) -> pd.DataFrame:
    """A row per screened gene, the best first. With `all_genes`, the network's other genes follow, unranked.

    The rank reads no other screen. Only the column `recurrence` does.
    """

    def read(context: Context) -> tuple[Pulled, list[Flags], dict[str, object]]:
        pulled = pull_networks(context, name, network)
        screen = pulled.placed.screen
        others = [entry for entry in context.about(screen.organism, "screens") if entry.name != name]
        calls = context.view.edges("SCREENED_IN", others, only="hit")
        reads = [f"screen:{name}", *(f"{screen.organism}:{subject}" for subject in pulled.networks)]
        provenance = context.catalogue.provenance(f"{name} rescored", reads, {"network": network})
        return pulled, [screen.genes.mask(own["source"]) for _, own in calls.groupby("origin")], provenance

    pulled, others, provenance = pull(graph, read)
    screen, table = pulled.placed.screen, rescored_table(pulled)
    times, alike = (
        part[table.index] for part in rescore.recurrence(next(iter(pulled.networks.values())), screen.hits, others)
    )
    kind = np.select(
        [alike >= SAME_NEIGHBOURS, alike >= 0],
        ["with the same neighbours (non-specific)", "with different neighbours"],
        "with no hit neighbour",
    )
    table.insert(
        len(table.columns) - 1,
        "recurrence",
        [f"hit in {n:.0f} more, {how}" if n else "" for n, how in zip(times, kind, strict=True)],
    )
    ranked = table[table["rank"].notna()]
    edges = (
        ranked[["score", "rank", "raw_rank", "verdict"]]
        .assign(source=ranked["gene_id"], target=f"screen:{name}")
        .sort_index()
    )
    writer.write(
        graph,
        "Run",
        f"{name} rescored",
        Facts(edges={"RESCORED_IN": edges}),
        provenance | {"organism": screen.organism},
    )
    return (table if all_genes else ranked).reset_index(drop=True)


def pull_networks(context: Context, name: str, network: str | None) -> Pulled:
    placed = pull_on_network(context, name, network)
    organism, genes = placed.screen.organism, placed.screen.genes
    networks = {network_datasets(context, organism, network)[0]: pull_network(context, organism, network)}
    for subject in SET_NETWORKS:
        if context.about(organism, subject):
            networks[subject] = rescore.shared_sets(genes.memberships(context.edges("MEMBER_OF", organism, subject))[0])
    return Pulled(placed, networks)


def rescored_table(pulled: Pulled) -> pd.DataFrame:
    """Indexed by gene position."""
    placed, screen = pulled.placed, pulled.placed.screen
    genes, hits = screen.genes, screen.hits
    combined = sparse.csr_array(sum(pulled.networks.values()))
    linked = row_sizes(combined) > 0
    ranks = screen.ranks
    if not screen.entry["has_library"]:
        ranks = stats.rankdata(
            np.where(screen.screened | linked, np.nan_to_num(ranks, nan=np.inf), np.nan), nan_policy="omit"
        )
    result = rescore.rescore(
        ranks, hits, pulled.networks, screen.evidence if np.isfinite(screen.evidence).any() else None
    )
    if any(result.weights.values()):
        inform("Network weights: " + ", ".join(f"{name} {weight:.2f}" for name, weight in result.weights.items()) + ".")
    else:
        note(
            "The top genes are no closer in the network than chance would have it, so the screen's own ranking stands."
        )
    rank = rescore.final_ranks(result.score, ranks)
    nephe = np.full(len(genes), np.nan)
    nephe[placed.positions] = quick_scores(placed.network, placed.hits, placed.screened)
    backed = (result.support >= SUPPORTED) & (combined @ hits.astype(float) > 0)
    promoted = (rank <= 2 * hits.sum()) & (rank < ranks)
    verdict = np.select(
        [~linked, np.isnan(ranks), hits & backed, hits, backed & promoted],
        ["not in the network", "not screened", "supported", "unsupported", "possibly missed"],
        "not a hit",
    )
    neighbours = rescore.responsible_neighbours(combined, result.signal)
    table = pd.DataFrame(
        {
            "gene": genes.symbols, "hit": hits, "score": result.score, "rank": rank, "raw_rank": ranks,
            "raw_score": screen.scores, "network_z": np.where(linked, result.support, np.nan), "nephe": nephe,
            "verdict": verdict, "neighbours": [", ".join(genes.symbols[own]) for own in neighbours],
            "gene_id": genes.ids,
        }
    )  # fmt: skip
    return table[np.isfinite(ranks) | linked].sort_values(["rank", "network_z"], ascending=[True, False], kind="stable")
