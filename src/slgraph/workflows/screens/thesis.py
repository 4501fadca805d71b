"""The thesis's analyses of a screen: NePhe scores, the rank test, connectivity and robustness."""

import numpy as np
import pandas as pd
from scipy import stats

from slgraph.algorithms.screens import nephe
from slgraph.algorithms.screens.connectivity import connectivity
from slgraph.core.arrays import Flags
from slgraph.core.errors import InputError, MissingDataError
from slgraph.core.parallel import parallel_map
from slgraph.core.progress import inform
from slgraph.graph.connection import Graph
from slgraph.loaders.gene_lists import GeneList
from slgraph.workflows.context import Context, pull
from slgraph.workflows.gene_groups import pull_group
from slgraph.workflows.screens.prepared import PreparedNetwork, content
from slgraph.workflows.screens.screen import OnNetwork, Unscreened, essential_genes, pull_on_network

NOISE = (0.05, 0.1, 0.2)


def screen_test(
    graph: Graph,
    *names: str,
    unscreened: Unscreened = "unknown",
    network: str | None = None,
    without: GeneList | None = None,
) -> pd.DataFrame:
    """The rank test of all thirteen methods, for the named screens or for all. Chance is 0.5 on both ranks.

    For several screens, the grand means come first. `best` marks each screen's best method.
    """

    def read(context: Context) -> list[OnNetwork]:
        chosen = names or sorted(entry.name for entry in context.everywhere("screens"))
        if not chosen:
            raise MissingDataError("No screen is loaded: add one with `slgraph screen add`.")
        return [pull_on_network(context, name, network, unscreened, without) for name in chosen]

    screens = pull(graph, read)
    # What depends on a network alone is computed once, and sent along once.
    networks = {content(placed.network): placed.network for placed in screens}
    prepared = {key: PreparedNetwork(network).with_generank() for key, network in networks.items()}
    jobs = [(content(placed.network), placed.hits, placed.screened) for placed in screens]
    tested = parallel_map(_best_methods, prepared, jobs, "Screens")
    tables = [table.assign(screen=placed.screen.entry.name) for placed, table in zip(screens, tested, strict=True)]
    if len(tables) > 1:
        means = pd.concat(tables).groupby("method", sort=False)[["fn_rank", "fp_rank"]].mean()
        tables.insert(0, means.reset_index().assign(screen="grand mean"))
    marked = [table.assign(best=table.index == (table["fn_rank"] - table["fp_rank"]).idxmax()) for table in tables]
    return pd.concat(marked, ignore_index=True)[["method", "fn_rank", "fp_rank", "parameter", "best", "screen"]]


def screen_nephe(
    graph: Graph, name: str, *, unscreened: Unscreened = "unknown", network: str | None = None
) -> pd.DataFrame:
    """The twelve NePhe scores and GeneRank for every gene in the network, screened or not.

    Beta and the damping are those that do best in the rank test.
    """
    placed = pull(graph, lambda context: pull_on_network(context, name, network, unscreened))
    prepared = PreparedNetwork(placed.network)
    best = prepared.best_methods(placed.hits, placed.screened).set_index("method")["parameter"]
    scores = {method: values[0] for method, values in prepared.scores([placed.hits], placed.screened, best).items()}
    scores["GR"] = prepared.generank.scores(placed.hits)[prepared.generank.dampings.index(best["GR"])]
    genes = placed.screen.genes.columns("gene", placed.positions)
    table = pd.DataFrame(
        {"gene": genes["gene"], "hit": placed.hits, "screened": placed.screened, **scores, "gene_id": genes["gene_id"]}
    )
    return table.sort_values("DK3", ascending=False, ignore_index=True)


def screen_connectivity(
    graph: Graph, name: str, *, unscreened: Unscreened = "unknown", network: str | None = None,
    without: GeneList | None = None, draws: int = 1000, seed: int = 0,
) -> pd.DataFrame:  # fmt: skip
    """Edges, largest component and isolated hits, against random gene sets and against rewired networks."""
    if draws < 10:
        raise InputError("--draws must be at least 10.")
    placed = pull(graph, lambda context: pull_on_network(context, name, network, unscreened, without))
    return connectivity(placed.network, placed.hits, placed.screened, draws=draws, seed=seed)


def screen_robustness(
    graph: Graph, name: str, *, unscreened: Unscreened = "unknown", network: str | None = None,
    viability: GeneList | None = None, repeats: int = 10, seed: int = 0,
) -> pd.DataFrame:  # fmt: skip
    """Spearman's correlation of each NePhe score before and after hits are added or removed at random.

    Also after the hits among the `viability` genes are removed, by default the loaded essential genes.
    """

    def read(context: Context) -> tuple[OnNetwork, Flags]:
        placed = pull_on_network(context, name, network, unscreened)
        organism = placed.screen.organism
        general = (
            essential_genes(context, organism)
            if viability is None
            else pull_group(context, organism, viability).members
        )
        return placed, general[placed.positions]

    (placed, general), rng = pull(graph, read), np.random.default_rng(seed)
    hits, trials = placed.hits, []
    for change, pool in (("added", placed.screened & ~hits), ("removed", hits)):
        for share in NOISE:
            count = min(max(round(share * hits.sum()), 1), pool.sum() - 1)
            flips = (rng.choice(np.flatnonzero(pool), count, replace=False) for _ in range(repeats))
            trials += [(change, share, hits ^ np.isin(np.arange(len(hits)), flipped)) for flipped in flips]
    if (hits & general).any() and (hits & ~general).any():
        trials.append(("viability genes removed", float(general[hits].mean()), hits & ~general))
    else:
        inform("No test without viability genes: name some that overlap the hits with --viability.")
    prepared = PreparedNetwork(placed.network)
    best = nephe.best_parameters(prepared.rank_tests(hits, placed.screened)).set_index("method")["parameter"]
    rows = []
    for method, values in prepared.scores([hits, *(trial[2] for trial in trials)], placed.screened, best).items():
        ranks = stats.rankdata(values[:, placed.screened], axis=1)
        agreement = (
            pd.DataFrame(ranks[1:].T).corrwith(pd.Series(ranks[0]))
            if np.ptp(ranks, axis=1).all()
            else [np.nan] * len(trials)
        )
        rows += [(method, change, share, r) for (change, share, _), r in zip(trials, agreement, strict=True)]
    table = pd.DataFrame(rows, columns=["method", "change", "share", "spearman"])
    return table.groupby(["method", "change", "share"], sort=False, as_index=False)["spearman"].agg(
        spearman="mean", least="min"
    )


def _best_methods(prepared: dict[str, PreparedNetwork], job: tuple[str, Flags, Flags]) -> pd.DataFrame:
    return prepared[job[0]].best_methods(job[1], job[2])
