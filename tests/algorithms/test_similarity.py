import gzip
import itertools

import networkx as nx
import numpy as np
import pytest
from goatools.obo_parser import GODag
from goatools.semsim.termwise.wang import SsWang
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from slgraph.algorithms.blocks import dense_product, grid, product
from slgraph.algorithms.ontology import Ontology
from slgraph.algorithms.similarity.coach import coach
from slgraph.algorithms.similarity.fs_weight import fs_weight
from slgraph.algorithms.similarity.go import wang_similarity
from slgraph.algorithms.similarity.profiles import correlation_profiles
from slgraph.algorithms.similarity.socio_affinity import socio_affinity
from slgraph.core.arrays import adjacency, incidence

seeds = st.integers(0, 10**6)


def everything(block, size):
    """All pairs, after checking that the grid and the list agree."""
    genes = np.arange(size)
    table = block(*grid(genes, genes)).T
    np.testing.assert_allclose(block(genes.repeat(size), np.tile(genes, size)), table.ravel(), atol=1e-6)
    return table


@given(seeds)
def test_products(seed):
    left, right = (sparse.random_array((9, 14), density=0.3, rng=seed + i) for i in range(2))
    block, genes = product(left, right), np.arange(9)
    np.testing.assert_allclose(everything(block, 9), (left @ right.T).toarray(), atol=1e-6)
    np.testing.assert_allclose(block(*grid(genes, genes)[::-1]), (left @ right.T).toarray(), atol=1e-6)


def test_wang_on_the_papers_example():
    terms = [43231, 43229, 43227, 43226, 5575, 5623, 5622]

    def links(*pairs):
        return incidence(*np.array([[terms.index(term) for term in pair] for pair in pairs]).T, (7, 7))

    is_a = links((43231, 43229), (43231, 43227), (43229, 43226), (43227, 43226), (43226, 5575), (5623, 5575))
    ontology = Ontology(np.full(7, "c"), is_a, links((43229, 5622), (5622, 5623)))
    similarity = everything(wang_similarity(ontology, incidence(np.arange(2), np.arange(2), (3, 7)), "c"), 3)
    np.testing.assert_allclose(similarity, [[1, 0.772727, 0], [0.772727, 1, 0], [0, 0, 0]], atol=1e-6)


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_go_similarity_equals_goatools(data, tmp_path):
    (tmp_path / "go.obo").write_bytes(gzip.decompress((data / "ontology/go-basic_2021-12-15.obo.gz").read_bytes()))
    dag = GODag(str(tmp_path / "go.obo"), optional_attrs={"relationship"}, prt=None)
    terms = sorted({term.id for term in dag.values()})
    at = {term: i for i, term in enumerate(terms)}
    is_a, part_of = (
        incidence(*np.array([(at[t], at[parent.id]) for t in terms for parent in parents(dag[t])]).T, (len(at),) * 2)
        for parents in (lambda term: term.parents, lambda term: term.relationship.get("part_of", ()))
    )
    ontology, rng = (Ontology(np.array([dag[t].namespace for t in terms]), is_a, part_of), np.random.default_rng(0))
    for aspect in np.unique(ontology.aspects):
        genes = [rng.choice(np.flatnonzero(ontology.aspects == aspect), n, replace=False) for n in range(1, 9)]
        oracle = SsWang({terms[t] for own in genes for t in own}, dag, {"part_of"})
        annotations = incidence(np.repeat(np.arange(8), np.arange(1, 9)), np.concatenate(genes), (8, len(at)))
        ours = everything(wang_similarity(ontology, annotations, aspect), 8)
        for a, b in itertools.product(range(8), repeat=2):
            table = np.array([[oracle.get_sim(terms[s], terms[t]) for t in genes[b]] for s in genes[a]])
            assert ours[a, b] == pytest.approx((table.max(0).sum() + table.max(1).sum()) / sum(table.shape), abs=1e-6)


@given(seeds)
def test_fs_weight_equals_its_definition(seed):
    graph = nx.gnm_random_graph(12, 14, seed)
    mean = np.mean([degree for _, degree in graph.degree if degree])
    near = [{u, *graph[u]} if graph.degree[u] else set() for u in graph]

    def half(u, v):
        c = len(near[u] & near[v])
        return 2 * c / (len(near[u] - near[v]) + 2 * c + max(0, mean - len(near[u])))

    expected = [[half(u, v) * half(v, u) for v in graph] for u in graph]
    np.testing.assert_allclose(everything(fs_weight(nx.to_scipy_sparse_array(graph)), 12), expected, atol=1e-6)


def test_socio_affinity_by_hand():
    baits = incidence(np.arange(2), np.array([0, 1]), (2, 4))
    preys = incidence(np.array([0, 0, 1, 1]), np.array([1, 2, 0, 2]), (2, 4))
    scores = socio_affinity(baits, preys).toarray()
    assert scores[0, 1] == scores[1, 0] == pytest.approx(2 * np.log(1 / (2 * 0.25)))
    assert scores[0, 2] == pytest.approx(np.log(1 / (2 * 0.5)) + np.log(1 / (0.25 * 0.5 * 2)))
    assert not scores[3].any()


def test_profiles_give_pearsons_r():
    values = np.random.default_rng(0).normal(size=(6, 20))
    np.testing.assert_allclose(
        everything(dense_product(correlation_profiles([values])), 6), np.corrcoef(values), atol=1e-6
    )


def test_coach_finds_a_planted_core_and_its_attachment():
    edges = np.array([*itertools.combinations(range(5), 2), (5, 0), (5, 1), (5, 2), (6, 0), (6, 7)])
    assert coach(adjacency(*edges.T, 8)).T.toarray().tolist() == [[1, 1, 1, 1, 1, 1, 0, 0]]


def test_coach_on_dip_matches_its_authors(data):
    def rows(name):
        return [line.split() for line in gzip.decompress((data / "yeast" / name).read_bytes()).decode().splitlines()]

    names, ends = np.unique(rows("ppi_dip_17201.tsv.gz"), return_inverse=True)
    found = {frozenset(names[column > 0]) for column in coach(adjacency(*ends.T, len(names))).T.toarray()}
    assert abs(len(found) - 746) <= 20
    assert len(found & {frozenset(row[2:]) for row in rows("complexes_coach_predicted_from_dip.tsv.gz")}) >= 640
