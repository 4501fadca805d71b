"""What an evaluation's report draws: curves, calibration and the importance of features."""

from typing import Any

import numpy as np
import pandas as pd

from slgraph.algorithms.lethality.features import FeatureSet
from slgraph.algorithms.lethality.scoring import Model
from slgraph.algorithms.lethality.splits import Fold
from slgraph.algorithms.metrics import auroc
from slgraph.core.arrays import Flags, Floats, key_pairs

STEPS = np.linspace(0, 1, 101)
SHUFFLED_PER_CLASS = 500
# Most scores are low, so the bins narrow towards the top.
BINS = (0, 0.5, 0.75, 0.9, 0.95, 0.98, 0.99, 0.995, 1)


class Diagnostics:
    def __init__(self, model: str) -> None:
        self._model = model
        self._curves: dict[str, list[Floats]] = {}
        self._scores: list[pd.DataFrame] = []
        self.drops: list[pd.Series] = []

    def add_scores(self, scorer: str, scores: Floats, lethal: Flags) -> None:
        if scorer in (self._model, "degree", "paralog_identity"):
            self._curves.setdefault(scorer, []).append(_curves(scores, lethal))
        if scorer == self._model:
            self._scores.append(pd.DataFrame({"score": scores, "observed": lethal}))

    def summary(self) -> dict[str, Any]:
        """Means over the folds. A ROC curve is given at the squares of `STEPS`, and precision at those recalls."""
        scores = pd.concat(self._scores, ignore_index=True)
        bins = scores.groupby(np.searchsorted(scores["score"].quantile(BINS[1:-1]), scores["score"]))
        return {
            "curves": {
                scorer: dict(zip(("roc", "precision"), np.mean(folds, axis=0).round(4).tolist(), strict=True))
                for scorer, folds in self._curves.items()
            },
            "calibration": bins.mean().assign(pairs=bins.size()).to_dict("list"),
            "importance": pd.DataFrame(self.drops).mean().round(5).to_dict(),
        }


def shuffled_features(model: Model, features: FeatureSet, fold: Fold) -> pd.Series:
    """How much AUROC the model loses when each feature is shuffled among a sample of the fold's pairs."""
    rng = np.random.default_rng(0)
    sides = (np.flatnonzero(side) for side in (fold.is_lethal, ~fold.is_lethal))
    chosen = np.concatenate([rng.permutation(side)[:SHUFFLED_PER_CLASS] for side in sides])
    (a, b), lethal, names = key_pairs(fold.keys[chosen]), fold.is_lethal[chosen], model.names.tolist()
    values, drops = features.values(a, b, names), {}
    whole = auroc(model(values, a, b), lethal)
    for row, name in enumerate(names):
        shuffled = values.copy()
        rng.shuffle(shuffled[row])
        drops[name] = whole - auroc(model(shuffled, a, b), lethal)
    return pd.Series(drops)


def _curves(scores: Floats, lethal: Flags) -> Floats:
    levels = np.unique(-scores, return_inverse=True)[1]
    found, false = (np.cumsum(np.bincount(levels, side)) for side in (lethal, ~lethal))
    recall = found / found[-1]
    roc = np.interp(STEPS**2, [0, *false / false[-1]], [0, *recall])
    return np.array([roc, (found / (found + false))[recall.searchsorted(STEPS)]])
