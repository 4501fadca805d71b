import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slgraph.algorithms.blocks import grid
from slgraph.algorithms.lethality import splits
from slgraph.algorithms.lethality.default_model import fit_default
from slgraph.algorithms.lethality.evidence import Evidence
from slgraph.algorithms.lethality.features import FEATURES, METASL_GROUPS, FeatureSet, available
from slgraph.algorithms.lethality.known_pairs import LOSS
from slgraph.algorithms.lethality.labels import Labels, ends_among, random_pairs, weigh_reports
from slgraph.algorithms.lethality.scoring import score_pairs, top_partners
from slgraph.algorithms.lethality.transfer import transfer
from slgraph.algorithms.metrics import auroc
from slgraph.algorithms.similarity.profiles import correlation_profiles
from slgraph.core.arrays import adjacency, key_pairs, pair_keys
from slgraph.simulate.world import World

WORLD = World("yeast", 304)
GENES = np.arange(WORLD.size)
LABELS = Labels.of(pair_keys(*WORLD.lethal.query("reported")[["a", "b"]].to_numpy().T))


@pytest.fixture(scope="module")
def features():
    evidence = Evidence(GENES, WORLD.size, physical=adjacency(*WORLD.links("x").to_numpy().T, WORLD.size))
    evidence.expression = correlation_profiles([WORLD.expression(20)])
    return FeatureSet(evidence, available(evidence))


def test_metasl_has_seventeen_features():
    assert [sum(feature.group == group for feature in FEATURES) for group in METASL_GROUPS] == [11, 6]


def test_a_grid_and_a_list_and_either_order_agree(features):
    labelled, (a, b) = features.with_labels(LABELS), grid(GENES[:40], GENES[40:90])
    listed = [side.ravel() for side in np.broadcast_arrays(a, b)]
    np.testing.assert_array_equal(labelled.values(a, b), labelled.values(*listed))
    np.testing.assert_allclose(labelled.values(*listed), labelled.values(*listed[::-1]), atol=1e-5)


def test_the_kernels_count_walks_without_the_pairs_own_edge(features):
    a, b = key_pairs(LABELS.positives[:1])
    network = LABELS.network(WORLD.size).toarray()
    damping = np.diag(1 / (network.sum(axis=1) + LOSS))
    network[a, b] = network[b, a] = 0
    even = network @ damping @ network
    found = features.with_labels(LABELS).values(a, b, ["sl_even_kernel", "sl_odd_kernel", "sl_degree_min"])
    np.testing.assert_allclose(
        found.ravel(),
        [even[a, b][0], (even @ damping @ network)[a, b][0], network[[*a, *b]].sum(axis=1).min()],
        rtol=1e-4,
    )


def test_random_labels_cannot_be_predicted(features):
    rng = np.random.default_rng(0)
    noise = Labels.of(random_pairs(GENES, GENES, 1500, np.zeros(0, int), rng))
    fold = next(splits.pair_folds(noise, GENES, 2, 5, rng))
    model = fit_default(features, fold.train, fold.genes, rng)
    assert abs(auroc(score_pairs(model, features.with_labels(fold.train), fold.keys), fold.is_lethal) - 0.5) < 0.04


def test_each_genes_top_equals_sorting_all_its_scores(features):
    model, labelled = (fit_default(features, LABELS, GENES, np.random.default_rng(0)), features.with_labels(LABELS))
    found = top_partners(model, labelled, GENES, LABELS.positives, 7)
    for gene in (0, 127, 128, 303):
        others = np.delete(GENES, gene)
        scores = score_pairs(model, labelled, pair_keys(np.full(len(others), gene), others))
        assert (
            found.query("gene == @gene and rank <= 7")["partner"].tolist()
            == others[np.argsort(-scores, kind="stable")[:7]].tolist()
        )
        assert len(found.query("gene == @gene and not known")) == 7


@given(st.integers(0, 1000), st.sampled_from([None, 1, 2]))
def test_no_test_pair_stays_in_any_table_of_labels(seed, ends):
    rng, keys = np.random.default_rng(seed), pair_keys(*np.triu_indices(60, 1))
    others = pd.DataFrame({"key": keys, "year": 2000, "study": "s", "hit": False})
    labels = Labels(Labels.of(rng.choice(keys, 100)).reported, others, others)
    folds = (
        splits.gene_folds(labels, GENES[:60], 3, 2, rng, hidden_ends=(ends,))
        if ends
        else splits.pair_folds(labels, GENES[:60], 3, 2, rng)
    )
    for fold in folds:
        assert not any(
            table["key"].isin(fold.keys).any() for table in (fold.train.reported, fold.train.genetic, fold.train.tested)
        )
        assert np.array_equal(np.isin(fold.keys, labels.positives), fold.is_lethal)
        assert (ends_among(fold.keys, fold.genes) == 2 - (ends or 0)).all()
        assert (ends_among(fold.train.genetic["key"].to_numpy(), fold.genes) == 2).all()


def test_pairs_reported_in_bulk_count_for_little():
    keys = pair_keys(np.zeros(300, int), np.arange(1, 301))
    reports = pd.DataFrame(
        {"key": [*keys, keys[0]], "paper": ["screen"] * 300 + ["follow-up"], "year": [2009] * 300 + [2005]}
    )
    assert weigh_reports(reports)[["weight", "year"]].head(2).to_numpy().tolist() == [[1, 2005], [0.1, 2009]]


@given(st.integers(0, 1000))
def test_transfer_equals_trying_every_path(seed):
    rng = np.random.default_rng(seed)
    orthologs = pd.DataFrame(rng.integers(8, size=(12, 2)), columns=["human", "yeast"]).drop_duplicates()
    lethal = random_pairs(np.arange(8), np.arange(8), 6, np.zeros(0, int), rng)
    expected = {
        pair_keys(h1, h2)
        for (h1, y1), (h2, y2) in itertools.product(orthologs.to_numpy(), repeat=2)
        if h1 < 3 and h1 != h2 and pair_keys(y1, y2) in lethal
    }
    assert set(transfer(orthologs, pd.DataFrame({"key": lethal, "weight": 1.0}), np.arange(3))["key"]) == expected
