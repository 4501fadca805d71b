"""MetaSL (Wu et al. 2014): ten classifiers on 17 features, trained on lethal pairs and as many random ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slgraph.algorithms.classifiers.scorers import Committee
from slgraph.algorithms.lethality.features import FeatureSet
from slgraph.algorithms.lethality.labels import Labels, random_pairs
from slgraph.algorithms.metrics import auroc
from slgraph.algorithms.stored import Stored
from slgraph.core.arrays import Flags, Floats, Ints, batches, key_pairs

# Past this many pairs the RBF machine would take hours to fit, so a sample is drawn.
MOST_POSITIVES = 10_000
# The L1 penalty per training pair.
SHRINKAGE = 0.002


@dataclass(frozen=True)
class Scaling(Stored):
    """Each feature from 0 to 1 over the training pairs, after a logarithm that tames the counts."""

    lowest: Floats
    span: Floats

    @classmethod
    def fitted(cls, values: Floats) -> "Scaling":
        tamed = _tamed(values)
        return cls(tamed.min(axis=1), np.maximum(np.ptp(tamed, axis=1), np.float32(1e-6)))

    def __call__(self, values: Floats) -> Floats:
        """A row per pair, from a row per feature."""
        return np.ascontiguousarray(np.clip((_tamed(values).T - self.lowest) / self.span, 0, 1), np.float32)


@dataclass(frozen=True)
class MetaSLModel(Stored):
    names: NDArray[Any]
    scaling: Scaling
    committee: Committee

    def __call__(self, values: Floats, a: Ints, b: Ints) -> Floats:
        parts = [self.committee(self.scaling(values[:, chunk])) for chunk in batches(values.shape[1], 16_384)]
        return np.concatenate([np.zeros(0), *parts])


def balanced_examples(
    features: FeatureSet, labels: Labels, genes: Ints, rng: np.random.Generator
) -> tuple[Floats, Flags]:
    positives = rng.permutation(labels.positives_among(genes))[:MOST_POSITIVES]
    keys = np.concatenate([positives, random_pairs(genes, genes, len(positives), labels.positives, rng)])
    return features.values(*key_pairs(keys)), np.arange(len(keys)) < len(positives)


def fit_metasl(features: FeatureSet, labels: Labels, genes: Ints, rng: np.random.Generator) -> MetaSLModel:
    from slgraph.algorithms.classifiers.ensembles import MetaSL

    values, lethal = balanced_examples(features, labels, genes, rng)
    scaling = Scaling.fitted(values)
    ensemble = MetaSL(random_state=int(rng.integers(2**31))).fit(scaling(values), lethal)
    return MetaSLModel(np.array(features.names), scaling, ensemble.scorer_)  # type: ignore[arg-type]


def members_on_test(
    names: list[str], train: Floats, lethal: Flags, test: Floats, seed: int
) -> tuple[MetaSLModel, dict[str, Floats], pd.DataFrame]:
    """The model; each member's and both ensembles' probabilities on `test`; the members' training AUCs and weights."""
    from slgraph.algorithms.classifiers.ensembles import MetaSL, ten_classifiers

    scaling = Scaling.fitted(train)
    ensemble = MetaSL(random_state=seed).fit(scaling(train), lethal)
    committee: Committee = ensemble.scorer_  # type: ignore[assignment]
    own = np.array([member(scaling(test)) for member in committee.members])
    scores = {"metasl": committee.combine(own), "mnmc": Committee((), None).combine(own)}
    training = pd.DataFrame(
        {"training_auroc": ensemble.aucs_, "weight": committee.weights}, index=list(ten_classifiers())
    )
    return (
        MetaSLModel(np.array(names), scaling, committee),
        scores | dict(zip(training.index, own, strict=True)),
        training,
    )


def importance(values: Floats, lethal: Flags, seed: int) -> pd.DataFrame:
    """Per feature: linear SVM and LASSO coefficients, gain ratio, and the AUROC of the feature alone."""
    from scipy import stats
    from sklearn.linear_model import LogisticRegression

    from slgraph.algorithms.classifiers.bayes import entropy, mdl_cuts
    from slgraph.algorithms.classifiers.svm import LinearSVM

    rows = Scaling.fitted(values)(values)
    lasso = LogisticRegression(
        C=1 / (SHRINKAGE * len(rows)), l1_ratio=1, solver="saga", max_iter=5000, random_state=seed
    )
    ratios = []
    for column in rows.T:
        bins = mdl_cuts(column, lethal).searchsorted(column)
        sizes = np.bincount(bins)
        gain = entropy(lethal.mean()) - sizes @ entropy(np.bincount(bins, lethal) / sizes) / len(bins)
        ratios.append(gain / stats.entropy(sizes, base=2) if len(sizes) > 1 else 0.0)
    table = pd.DataFrame(
        {
            "svm": LinearSVM(seed).fit(rows, lethal).coef_,
            "lasso": lasso.fit(rows, lethal).coef_[0],
            "gain_ratio": ratios,
        }
    )
    ranks = table.abs().rank(ascending=False, method="min").astype(int).add_suffix("_rank")
    return pd.concat([table, ranks], axis=1).assign(auroc_alone=[auroc(column, lethal) for column in rows.T])


def _tamed(values: Floats) -> Floats:
    return np.copysign(np.log1p(np.abs(values)), values)
