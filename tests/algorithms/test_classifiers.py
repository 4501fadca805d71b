import lightgbm
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.utils.estimator_checks import parametrize_with_checks

from slgraph.algorithms.boosted_trees import BoostedTrees
from slgraph.algorithms.classifiers.bayes import mdl_cuts
from slgraph.algorithms.classifiers.c45 import J48, PART
from slgraph.algorithms.classifiers.ensembles import MNMC, MetaSL, scaled_weights, ten_classifiers
from slgraph.algorithms.classifiers.model_tree import ClassificationViaRegression, _regress
from slgraph.algorithms.metrics import ranking_quality, top_per_gene
from slgraph.algorithms.stored import Stored

RNG = np.random.default_rng(0)
X = RNG.random((1500, 6)).astype(np.float32)
Y = X[:, 0] + X[:, 1] * (X[:, 2] > 0.5) + RNG.normal(0, 0.15, len(X)) > 0.8
ALL = ten_classifiers(0) | {"metasl": MetaSL(random_state=0), "mnmc": MNMC(random_state=0)}


@pytest.mark.parametrize("name", ALL)
def test_the_stored_scorer_equals_the_estimator(name):
    fitted = ALL[name].fit(X[:1000], Y[:1000])
    stock = fitted.predict_proba(X[1000:])[:, 1]
    np.testing.assert_allclose(Stored.from_bytes(fitted.scorer_.to_bytes())(X[1000:]), stock, atol=1e-9)
    assert metrics.roc_auc_score(Y[1000:], stock) > 0.8


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(list(ten_classifiers(0).values()))
def test_scikit_learns_conventions(estimator, check):
    check(estimator)


def test_weights_reproduce_the_papers_table():
    aucs = np.array([0.843, 0.775, 0.725, 0.851, 0.833, 0.792, 0.853, 0.846, 0.795, 0.849])
    np.testing.assert_allclose(
        scaled_weights(aucs), [0.922, 0.391, 0, 0.984, 0.844, 0.523, 1, 0.945, 0.546, 0.969], atol=1e-3
    )


@pytest.mark.parametrize("classifier", [J48(), PART()])
def test_pruning_leaves_the_one_real_split(classifier):
    noisy = (X[:, 3] > 0.5) ^ (np.arange(len(X)) % 50 == 0)
    tree = classifier.fit(X, noisy).scorer_
    assert (len(tree.features), tree.features[0]) == (3, 3)
    assert tree.thresholds[0] == X[X[:, 3] <= 0.5, 3].max()


def test_a_model_tree_is_linear_within_its_leaves():
    assert len(np.unique(ClassificationViaRegression().fit(X, Y).predict_proba(X)[:, 1])) > 200
    table = np.column_stack([np.ones(len(X)), X, 2 + 3 * X[:, 0] - X[:, 4] + RNG.normal(0, 0.1, len(X))])
    model, error = _regress(table.T @ table, np.ones(6, bool))
    expected, squared, *_ = np.linalg.lstsq(table[:, np.flatnonzero(model)], table[:, -1])
    assert {0, 1, 5} <= set(np.flatnonzero(model)) != set(range(7))
    np.testing.assert_allclose([*model[model != 0], error], [*expected, *squared])


def test_mdl_cuts_only_where_the_class_changes():
    values = np.arange(100.0)
    assert mdl_cuts(values, (values > 29) & (values < 70)).tolist() == [29.5, 69.5]
    assert not len(mdl_cuts(values, values % 2 == 0))


def test_boosted_trees_equal_lightgbm():
    booster = lightgbm.train(
        {"objective": "binary", "num_leaves": 32, "min_data_in_leaf": 3, "verbosity": -1}, lightgbm.Dataset(X, Y), 40
    )
    trees, margins = BoostedTrees.from_lightgbm(booster), booster.predict(X, raw_score=True)
    np.testing.assert_allclose(trees(X.T), margins, atol=1e-5)
    assert np.ptp([margins[i] - trees.contributions(X[i]).sum() for i in range(20)]) < 1e-4


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), max_size=40))
def test_metrics_equal_scikit_learn_with_ties(rows):
    scores, positive = (np.array(column) for column in zip(*rows, (2, True), (3, False), strict=True))
    expected = metrics.roc_auc_score(positive, scores), metrics.average_precision_score(positive, scores)
    np.testing.assert_allclose(ranking_quality(scores, positive, resamples=3)[0], expected)


def test_precision_and_ndcg_per_gene():
    scores, positive = np.array([0.9, 0.8, 0.1]), np.array([False, True, False])
    found = top_per_gene(np.zeros(3, int), np.arange(1, 4), scores, positive, RNG, top=2)
    np.testing.assert_allclose(found, [(0.5 + 1) / 2, (1 / np.log2(3) + 1) / 2])
