import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse, stats
from sklearn.metrics import roc_auc_score

from slgraph.algorithms.modules import causal, enrichment, links, noisy_or, validation
from slgraph.algorithms.modules.noisy_or import Network, Parameters
from slgraph.core.arrays import adjacency, incidence


def sets(groups, genes):
    rows = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    return incidence(rows, np.concatenate([list(group) for group in groups]), (len(groups), genes))


def posterior(modules, ratios, parameters):
    return Network(modules, ratios).posterior(parameters, np.random.default_rng(0), error=0.002).states.sum(axis=1)


@pytest.mark.parametrize("enumerated", [noisy_or.MOST_ENUMERATED, 1])
def test_the_thesiss_example(monkeypatch, enumerated):
    monkeypatch.setattr(noisy_or, "MOST_ENUMERATED", enumerated)
    parameters = Parameters(np.array([[0.9], [0.6], [0.8]]), np.ones(1), 0.5, 0.1)
    found = posterior(sets([(0, 1), (1, 2, 3), (3, 4)], 5), np.array([np.inf, np.inf, 0, np.inf, 0]), parameters)
    np.testing.assert_allclose(found, [0.955317, 0.584174, 0.389642], atol=0.01 if enumerated == 1 else 1e-6)


@settings(max_examples=15)
@given(seed=st.integers(0, 1000), soft=st.booleans(), choices=st.integers(1, 2), enumerated=st.sampled_from([1, 10**7]))
def test_posteriors_equal_summing_over_every_state(seed, soft, choices, enumerated):
    rng = np.random.default_rng(seed)
    members, hits = rng.random((6, 12)) < 0.35, rng.random(12) < 0.6
    theta, weights = rng.uniform(0.2, 0.95, (6, choices)), rng.dirichlet(np.ones(choices))
    if_hit, if_not = (rng.lognormal(0, 2, 12), np.ones(12)) if soft else (hits * 1.0, ~hits * 1.0)
    states = np.array(list(itertools.product(range(choices + 1), repeat=6)))
    active = np.column_stack([np.zeros(6), theta])[np.arange(6), states]
    miss = 0.85 * (1 - active[:, :, None] * members).prod(axis=1)
    joint = np.array([0.7, *(0.3 * weights)])[states].prod(axis=1) * ((1 - miss) * if_hit + miss * if_not).prod(axis=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(noisy_or, "MOST_ENUMERATED", enumerated)
        patch.setattr(noisy_or, "FADING_HITS", 1)
        found = posterior(
            sparse.csr_array(members * 1.0),
            if_hit if soft else np.where(hits, np.inf, 0),
            Parameters(theta, weights, 0.3, 0.15),
        )
    np.testing.assert_allclose(found, joint @ (states > 0) / joint.sum(), atol=0.01)


def test_chains_cross_between_one_large_module_and_its_many_parts():
    members = sets([range(120), *(range(start, start + 20) for start in range(0, 120, 20))], 120)
    hits = np.where(np.arange(120) % 20 < 13, np.inf, 0)
    network, parameters = Network(members, hits), Parameters(np.array([[0.5], *[[0.63]] * 6]), np.ones(1), 0.3, 0.02)
    exact = network.posterior(parameters, np.random.default_rng(0)).states
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(noisy_or, "MOST_ENUMERATED", 1)
        sampled = network.posterior(parameters, np.random.default_rng(0)).states
    assert 0.1 < exact[0] < 0.9
    np.testing.assert_allclose(sampled, exact, atol=0.04)


def planted():
    """Module 0 is causal, 1 is its twin, 2 merely overlaps it, and the rest are random."""
    rng = np.random.default_rng(0)
    groups = [range(20), range(20), range(12, 28), *(rng.choice(np.arange(30, 1000), 10) for _ in range(150))]
    hits = rng.random(1000) < 0.03
    hits[:30] = (np.arange(30) >= 4) & (np.arange(30) < 20)
    return sets(groups, 1000), hits


@pytest.mark.parametrize("method", ["bayes", "em"])
def test_twins_are_grouped_and_an_overlapping_module_is_explained_away(method):
    modules, hits = planted()
    fit, local = (
        causal.fit(modules, hits, causal.Settings(method, local=alone), np.random.default_rng(0))
        for alone in (False, True)
    )
    assert (fit.posterior[:3] >= 0.7).tolist() == [True, True, False]
    assert fit.leader[:3].tolist() == [0, 0, 2]
    assert (fit.penetrance[0], fit.p_other) == pytest.approx((0.8, hits[30:].mean()), abs=0.03)
    assert local.posterior[2] > 0.9


def test_random_lists_call_nothing():
    modules, rng = planted()[0], np.random.default_rng(0)
    calls = [
        causal.fit(modules, rng.random(1000) < share, causal.Settings(), rng).posterior.max() >= 0.7
        for share in [0.01, 0.05, 0.2] * 20
    ]
    assert sum(calls) <= 3


def test_cross_validation_sees_no_held_out_label():
    rng = np.random.default_rng(0)
    modules = sets([rng.choice(600, 4) for _ in range(500)], 600)
    table = validation.cross_validate(modules, rng.random(600) < 0.3, causal.Settings("em", prior=0.5), 5, 0)
    assert (table["auc"] - 0.5).abs().max() < 0.08


@given(st.lists(st.tuples(st.integers(0, 6), st.booleans()), max_size=40))
def test_partial_auc_equals_scikit_learn(rows):
    scores, positive = (np.array(column) for column in zip(*rows, (2, True), (3, False), strict=True))
    whole, part = validation.areas(scores * 1.0, positive)
    assert (whole, 0.5 * (1 + (part - 0.02) / 0.18)) == pytest.approx(
        (roc_auc_score(positive, scores), roc_auc_score(positive, scores, max_fpr=0.2))
    )


def test_enrichment_tests():
    modules, hits = sets([range(5), range(10), range(8, 30)], 100), np.arange(100) < 5
    plain = enrichment.hypergeometric(modules, hits)
    assert plain[1] == pytest.approx(stats.fisher_exact([[5, 5], [0, 90]], alternative="greater").pvalue)
    np.testing.assert_allclose(enrichment.conditional_hypergeometric(modules, hits), [plain[0], 1, 1])
    np.testing.assert_allclose(enrichment.false_discovery_rates(plain), stats.false_discovery_control(plain))


def test_module_pairs_are_not_fooled_by_a_hub():
    between = np.array(list(itertools.product(range(5), range(5, 10))))
    around_hub = np.column_stack([np.full(189, 10), np.arange(11, 200)])
    modules = sets([range(start, start + 5) for start in range(0, 200, 5)], 200)
    found = links.linked_modules(modules, adjacency(*np.vstack([between, around_hub]).T, 200))
    assert found.query("fdr < 0.05")[["a", "b", "links"]].to_numpy().tolist() == [[0, 1, 25]]
