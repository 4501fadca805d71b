import itertools

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import linalg, sparse, stats
from scipy.sparse import csgraph

from slgraph.algorithms.screens import comparison, nephe
from slgraph.algorithms.screens.connectivity import connectivity
from slgraph.algorithms.screens.rescore import recurrence, rescore
from slgraph.algorithms.screens.similarities import SIMILARITIES
from slgraph.core.arrays import adjacency
from slgraph.simulate.world import World


def example(seed, share_screened):
    """A graph with hubs, a separate pair and a triangle."""
    graph = nx.disjoint_union_all([nx.barabasi_albert_graph(66, 2, seed), nx.path_graph(2), nx.cycle_graph(3)])
    rng = np.random.default_rng(seed)
    screened = rng.random(71) < share_screened
    hits = np.isin(np.arange(71), rng.choice(np.flatnonzero(screened), 7, replace=False))
    return nx.to_scipy_sparse_array(graph), hits, screened


def dense_similarity(name, links, beta):
    degrees = links.sum(axis=1)
    matrix = {
        "DN": lambda: links,
        "SP": lambda: np.exp(-csgraph.shortest_path(links)),
        "AT": lambda: links @ links / np.maximum.outer(degrees, degrees),
        "DK": lambda: linalg.expm(beta * (links - np.diag(degrees))),
    }[name]()
    return matrix - np.diag(np.diag(matrix))


def brute_scores(matrix, hits, screened):
    u, v = matrix @ hits, matrix @ (screened & ~hits)
    _, a, b = np.linalg.lstsq(np.column_stack([np.ones(len(u)), u, v])[screened], hits[screened] * 1.0)[0]
    return np.array([u, np.divide(u, u + v, out=np.zeros(len(u)), where=u > 0), a * u + b * v])


def brute_ranks(score, hits, screened):
    """One refit per gene."""
    ranks = {True: [], False: []}
    for gene in np.flatnonzero(screened):
        relabelled = hits ^ (np.arange(len(hits)) == gene)
        peers = screened & (relabelled == relabelled[gene])
        scores = score(relabelled).round(12)
        ranks[bool(hits[gene])].append(stats.rankdata(scores[:, peers], axis=1)[:, peers[:gene].sum()] / peers.sum())
    return np.column_stack([np.mean(ranks[True], axis=0), np.mean(ranks[False], axis=0)])


@pytest.mark.parametrize("kind", SIMILARITIES)
@settings(max_examples=6)
@given(seed=st.integers(0, 1000), share=st.sampled_from([1, 0.8, 0.4]))
def test_scores_and_rank_test_equal_brute_force(kind, seed, share):
    network, hits, screened = example(seed, share)
    similarity = kind(network)
    totals = nephe.Totals.of_network(similarity).of_library(similarity, screened)
    tests = nephe.rank_test(similarity, totals, hits, screened)[["fn_rank", "fp_rank"]].to_numpy().reshape(-1, 3, 2)
    to_hits = similarity.apply(hits[:, None] * 1.0, totals.diagonal)[..., 0]
    for p, beta in enumerate(similarity.parameters):
        matrix = dense_similarity(kind.name, network.toarray() * 1.0, beta)
        np.testing.assert_allclose(
            nephe.formulas(to_hits[p], totals.sums[p], hits, screened), brute_scores(matrix, hits, screened), atol=1e-7
        )
        np.testing.assert_allclose(
            tests[p],
            brute_ranks(lambda y, m=matrix: brute_scores(m, y, screened), hits, screened),
            atol=2e-3 if kind.name == "DK" else 1e-12,
        )


def test_generank_equals_a_dense_solve_and_pagerank():
    network, hits, screened = example(1, 0.8)
    rank, links = nephe.GeneRank(network), network.toarray()
    walks = np.array([(1 - d) * np.linalg.inv(np.eye(71) - d * links / links.sum(axis=0)) for d in rank.dampings])
    np.testing.assert_allclose(rank.scores(hits), walks @ hits, atol=1e-10)
    pagerank = nx.pagerank(nx.from_scipy_sparse_array(network), 0.5, dict(enumerate(hits * 1.0)), tol=1e-12)
    np.testing.assert_allclose(rank.scores(hits)[4] / hits.sum(), list(pagerank.values()), atol=1e-8)
    found = rank.rank_test(rank.diagonals(), hits, screened)[["fn_rank", "fp_rank"]]
    np.testing.assert_allclose(found, brute_ranks(lambda y: walks @ y, hits, screened), atol=1e-3)


def test_rewiring_is_uniform_over_the_graphs_with_those_degrees():
    graph = nx.Graph([(0, 1), (0, 2), (0, 3), (1, 2), (3, 4), (4, 5)])
    degrees, hits = [degree for _, degree in graph.degree], np.arange(6) < 3
    alike = [
        edges
        for edges in itertools.combinations(itertools.combinations(range(6), 2), 6)
        if np.bincount(np.ravel(edges), minlength=6).tolist() == degrees
    ]
    table = connectivity(nx.to_scipy_sparse_array(graph), hits, np.ones(6, bool), draws=4000).set_index(
        ["null", "measure"]
    )
    assert table.loc["rewired", "observed"].tolist() == [3, 3, 0]
    assert table["expected"]["rewired", "edges"] == pytest.approx(
        np.mean([sum(b < 3 for _, b in edges) for edges in alike]), abs=0.04
    )
    assert table["expected"]["random genes", "edges"] == pytest.approx(6 * 3 / 15, abs=0.05)


WORLD = World("human", 4000)
NETWORK = {"links": adjacency(*WORLD.links("x").to_numpy().T, WORLD.size)}


def test_rescoring_finds_missed_hits_and_keeps_a_lone_strong_one():
    causal = tuple(range(10, 22))
    scores = WORLD.screen(causal) + 1.2 * WORLD.genes["module"].isin(causal).to_numpy()
    scores[0] = -20
    ranks = stats.rankdata(scores)
    new = stats.rankdata(-rescore(ranks, ranks <= 100, NETWORK).score)
    truth = WORLD.genes["module"].isin(causal).to_numpy()
    assert truth[new <= 100].sum() > truth[ranks <= 100].sum() + 10
    assert new[0] == 1


def test_an_uninformative_network_changes_nothing():
    shuffled = (np.random.default_rng(seed).permutation(WORLD.size) + 1.0 for seed in range(20))
    assert (
        sum(np.array_equal(stats.rankdata(-rescore(ranks, ranks <= 100, NETWORK).score), ranks) for ranks in shuffled)
        >= 19
    )


def test_recurrence_tells_the_same_neighbours_from_different_ones():
    star = adjacency(np.zeros(4, int), np.arange(1, 5), 5)
    own, same, different = (np.isin(np.arange(5), genes) for genes in ([0, 1, 2], [0, 1, 2], [0, 3, 4]))
    assert [recurrence(star, own, [other])[1][0] for other in (same, different)] == [1, 0]


def test_comparisons():
    outcome = np.array([1, 1, 0, 1, 0, 0, 0, 0, 0, 0.0])
    table = comparison.by_interval(-np.arange(10.0), outcome)
    assert table["rate"].tolist() == [1, 0.5, 0, 0, 0]
    assert (table["auroc"][0], table["fisher_p"][0]) == pytest.approx((20 / 21, 3 / 45))
    profiles = sparse.csr_array(np.array([[1, 1, 0], [1, 0, 0], [0, 0, 1], [0, 0, 0.0]]))
    np.testing.assert_allclose(
        comparison.phenotype_similarity(profiles, np.array([True, False, True, False])),
        [0, 0.5**0.5 / 2, 0, np.nan],
        atol=1e-6,
    )
