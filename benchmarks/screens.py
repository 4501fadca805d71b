"""Rescoring against independent screens, and the thesis's analyses against dense and library versions."""

from itertools import permutations

import igraph
import numpy as np
import pandas as pd
from scipy import sparse, stats

import slgraph
from benchmarks.common import DATA, HOME, Result, at_least, at_most, faster, real_graph, timed
from benchmarks.processes import command, measured
from slgraph.algorithms.screens import nephe, rescore
from slgraph.algorithms.screens.connectivity import connectivity
from slgraph.algorithms.screens.similarities import SIMILARITIES
from slgraph.core.arrays import adjacency, row_sizes
from slgraph.workflows.context import pull
from slgraph.workflows.screens.rescore import pull_networks
from slgraph.workflows.screens.screen import pull_on_network

FLY = {
    "boutros": ("boutros2004_viability_kc_gene_z", {"score": ["z"], "direction": "high", "cutoff": 3}),
    "czech": (
        "czech2013_pirna_germline_rnai",
        {"score": ["HeTA", "TAHRE", "blood", "burdock"], "direction": "low", "cutoff": -1.5},
    ),
}
DEGREE_WEIGHTS = (0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.5)


def _rescored(name, file, **options):
    slgraph.screen_add(real_graph(), DATA / "screens" / file, name=name, organism="human", **options)
    return slgraph.screen_rescore(real_graph(), name).set_index("gene_id")


def _found(ranks, wanted):
    return len(wanted.intersection(ranks.sort_index().nsmallest(200).index))


def independent_screens():
    file = "generamen_sarscov2_ranks.tsv.gz"
    names = pd.read_csv(DATA / "screens" / file, sep="\t")["screen"].unique()
    tables = {name: _rescored(name, file, score=["rank"], where={"screen": name}) for name in names}
    pulled = pull(real_graph(), lambda context: pull_networks(context, names[0], None))
    degrees = pd.Series(np.log1p(row_sizes(pulled.networks["functional"])), pulled.placed.screen.genes.ids)
    counts = []
    for name, table in tables.items():
        others = [own for other, own in tables.items() if other.split("-")[0] != name.split("-")[0]]
        wanted = {gene for own in others for gene in own["raw_rank"].nsmallest(100).index}
        by_degree = [np.log(table["raw_rank"]) - weight * degrees[table.index] for weight in DEGREE_WEIGHTS]
        counts.append([_found(ranks, wanted) for ranks in (table["rank"], table["raw_rank"], *by_degree)])
    ours, raw, *by_degree = np.mean(counts, axis=0)
    what = "Other studies' top-100 genes in the top 200, mean of 13 SARS-CoV-2 screens"
    yield at_least(what, ours, f"raw ranking {raw:.1f}", 1.25 * raw)
    yield at_least("The same", ours, f"best degree prior {max(by_degree):.1f}", 1.1 * max(by_degree))

    brass = _rescored("brass", "brass2008_hiv_sirna_scores.csv.gz", score=["PercInfected.Zscore"], direction="low")
    hits = pd.read_csv(DATA / "screens/hiv_sirna_five_screens_hits.tab.gz", sep="\t")
    entrez = hits["#entrez"][hits["sources"].str.contains("konig|zhou|yeung")].str[1:]
    wanted = set(slgraph.resolve(real_graph(), entrez.tolist(), organism="human")["gene_id"])
    yield at_least(
        "Konig's, Zhou's and Yeung's hits in Brass's top 200",
        _found(brass["rank"], wanted),
        f"raw ranking {_found(brass['raw_rank'], wanted)}",
        40,
    )

    for direction in ("low", "high"):
        donors = [
            _rescored(
                f"schmidt {donor} {direction}",
                f"schmidt2022_ifng_{donor}.mageck_rra.gene_summary.txt.gz",
                direction=direction,
            )
            for donor in ("d1", "d2")
        ]
        ours, raw = (
            np.mean([_found(a[column], set(b["raw_rank"].nsmallest(100).index)) for a, b in permutations(donors)])
            for column in ("rank", "raw_rank")
        )
        yield at_least(
            f"The other donor's top 100 in Schmidt's top 200, {direction} tail", ours, f"raw ranking {raw:g}", raw
        )

    rng, unchanged = np.random.default_rng(0), []
    for table in [*tables.values()] * 20:
        ranks = table["raw_rank"].set_axis(rng.permutation(table.index)).reindex(degrees.index).to_numpy()
        unchanged.append(not any(rescore.rescore(ranks, ranks <= 200, pulled.networks).weights.values()))
    yield at_least(f"Share of {len(unchanged)} shuffled screens that stay unchanged", np.mean(unchanged), "", 0.95)


def _fly(name, unscreened="nonhit"):
    file, options = FLY[name]
    slgraph.screen_add(real_graph(), DATA / "fly" / f"{file}.tsv.gz", name=name, organism="fly", **options)
    return pull(real_graph(), lambda context: pull_on_network(context, name, None, unscreened))


def _rank_tests(similarities, totals, hits, screened):
    return [
        nephe.rank_test(own, whole.of_library(own, screened), hits, screened)
        for own, whole in zip(similarities, totals, strict=True)
    ]


def _first_rank_tests(network, hits, screened):
    similarities = [kind(network) for kind in SIMILARITIES]
    totals = [nephe.Totals.of_network(own) for own in similarities]
    _rank_tests(similarities, totals, hits, screened)
    return similarities, totals


def rank_test_speed():
    first, later = _fly("boutros"), _fly("czech")
    _first_rank_tests(
        first.network[:3000][:, :3000] + sparse.eye_array(3000, k=1) + sparse.eye_array(3000, k=-1),
        first.hits[:3000],
        first.screened[:3000],
    )
    ours, prepared = timed(_first_rank_tests, first.network, first.hits, first.screened)
    again = timed(_rank_tests, *prepared, later.hits, later.screened)[0]

    def dense_kernel():
        values, vectors = np.linalg.eigh(sparse.csgraph.laplacian(first.network.astype(bool).astype(float)).toarray())
        return (vectors * np.exp(-0.01 * values)) @ vectors.T

    dense = timed(dense_kernel)[0]
    yield faster(
        "Twelve scores and rank tests on the fly network, the first screen", ours, "the dense kernel alone", dense, 6
    )
    yield faster("A later screen", again, "the dense kernel alone", dense, 50)
    yield at_most("Peak memory of `screen test`", command(HOME, "screen", "test", "czech")[1], "", 1.5, "GB")


def rank_test():
    for name, expected in (("boutros", (0.734, 0.269)), ("czech", (0.797, 0.207))):
        _fly(name)
        row = slgraph.screen_test(real_graph(), name, unscreened="nonhit").set_index("method").loc["DK1"]
        beside = f"a dense version {expected[0]} / {expected[1]}; chance 0.5"
        met = np.allclose(row[["fn_rank", "fp_rank"]].tolist(), expected, atol=0.01)
        yield Result(
            f"Rank test of DK1 on {name}: false negatives / positives",
            f"{row.fn_rank:.3f} / {row.fp_rank:.3f}",
            beside,
            "within 0.01",
            met,
        )


def connectivity_speed():
    """igraph is timed on 10 rewirings, each of one try per edge, and scaled to 1,000."""
    placed = _fly("czech")
    connectivity(placed.network, placed.hits, placed.screened, draws=10)
    ours = timed(connectivity, placed.network, placed.hits, placed.screened)[0]
    graph = igraph.Graph(edges=np.column_stack(sparse.triu(placed.network).nonzero()))
    theirs = timed(lambda: [graph.rewire(graph.ecount()) for _ in range(10)])[0] * 100
    yield faster("Connectivity with 2,000 randomisations", ours, "igraph's 1,000 rewirings", theirs, 5)


def large_network():
    for what, rank_tests in (("Rescoring", False), ("The first rank test", True)):
        took, peak = measured("-c", f"from benchmarks.screens import on_large_network; on_large_network({rank_tests})")
        yield at_most(f"{what} on 20,000 genes and 5 million edges (simulated)", peak, f"in {took:.0f} s", 8, "GB")


def on_large_network(rank_tests):
    rng, size = np.random.default_rng(0), 20_000
    weights = rng.pareto(2, size) + 0.3
    network = adjacency(*rng.choice(size, (2, 5_300_000), p=weights / weights.sum()), size)
    ranks = stats.rankdata(rng.random(size))
    (_first_rank_tests if rank_tests else nephe.quick_scores)(network, ranks <= 200, ranks > 0)
    rescore.rescore(ranks, ranks <= 200, {"functional": network})


MEASURES = [independent_screens, rank_test, rank_test_speed, connectivity_speed, large_network]
