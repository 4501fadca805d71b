"""Boosted trees that tell reported lethal pairs from random ones."""

from collections.abc import Iterator

import numpy as np

from slgraph.algorithms.boosted_trees import MOST_LEAVES, BoostedTrees
from slgraph.algorithms.lethality.features import BY_NAME, FeatureSet
from slgraph.algorithms.lethality.labels import Labels, random_pairs
from slgraph.algorithms.lethality.splits import Fold, gene_folds, pair_folds
from slgraph.core.arrays import Floats, Ints, key_pairs
from slgraph.core.parallel import cores, parallel_map

RANDOM_PER_REPORTED = 4
MOST_POSITIVES = 60_000
# How much the pairs of a hidden gene count, against pairs that are hidden alone.
HIDDEN_GENE_WEIGHT = 0.3
TREES = 300
PARAMETERS = {
    "objective": "binary", "num_leaves": MOST_LEAVES, "learning_rate": 0.05, "feature_fraction": 0.25,
    "lambda_l2": 20, "max_bin": 63, "use_missing": False, "deterministic": True,
    "force_col_wise": True, "verbosity": -1,
}  # fmt: skip


def fit_reported(features: FeatureSet, labels: Labels, genes: Ints, rng: np.random.Generator) -> BoostedTrees:
    """Fit on pairs among `genes`."""
    import lightgbm

    folds = list(_inner_folds(features, labels, genes, rng))
    tables = parallel_map(_examples, features, folds, "Computing training features", brief=True)
    values, is_lethal, weights = (np.concatenate(parts) for parts in zip(*tables, strict=True))
    data = lightgbm.Dataset(values, is_lethal, weight=weights)
    own = {
        "num_threads": cores(),
        "seed": int(rng.integers(2**31)),
        "min_data_in_leaf": int(np.clip(len(values) // 500, 5, 100)),
    }
    return BoostedTrees.from_lightgbm(lightgbm.train(PARAMETERS | own, data, TREES))


def _inner_folds(
    features: FeatureSet, labels: Labels, genes: Ints, rng: np.random.Generator
) -> Iterator[tuple[Fold, Floats]]:
    """A training pair must look like a new one, so its features come from labels that leave it out.

    Folds that hide whole genes teach the model what to do for a gene with no known partner.
    """
    weights = labels.reported.set_index("key")["weight"]
    positives = labels.positives_among(genes)
    if any(BY_NAME[name].group == "labels" for name in features.names):
        folds = [
            *pair_folds(labels, genes, 10, RANDOM_PER_REPORTED, rng),
            *gene_folds(labels, genes, 5, RANDOM_PER_REPORTED // 2, rng, hidden_ends=(1, 2)),
        ]
    else:
        negatives = random_pairs(genes, genes, RANDOM_PER_REPORTED * len(positives), positives, rng)
        folds = [Fold.of("all", labels, genes, positives, negatives)]
    share = min(1, MOST_POSITIVES / len(positives))
    for fold in folds:
        fold = fold.subset(rng.random(len(fold.keys)) < share)
        scale = HIDDEN_GENE_WEIGHT if len(fold.genes) < len(genes) else 1
        yield fold, scale * weights.reindex(fold.keys, fill_value=1).to_numpy()


def _examples(features: FeatureSet, weighted: tuple[Fold, Floats]) -> tuple[Floats, Floats, Floats]:
    fold, weights = weighted
    return (features.with_labels(fold.train).values(*key_pairs(fold.keys)).T, fold.is_lethal.astype(float), weights)
