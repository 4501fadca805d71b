"""The default ranker: what reported pairs teach, corrected by pairs that were really tested."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from slgraph.algorithms.blocks import grid
from slgraph.algorithms.boosted_trees import BoostedTrees
from slgraph.algorithms.lethality.features import FeatureSet
from slgraph.algorithms.lethality.labels import Labels, ends_among
from slgraph.algorithms.lethality.reported_model import fit_reported
from slgraph.algorithms.lethality.tested_model import OTHER_SCORES, PARALOG_SCORES, REPORTED, Linear, fit_tested
from slgraph.algorithms.stored import Stored
from slgraph.core.arrays import Flags, Floats, Ints, batches, key_pairs, row_sizes
from slgraph.core.errors import MissingDataError
from slgraph.core.parallel import parallel_map

LEAST_REPORTED = 20
REFERENCE_GENES = 256
# Where only paralogs were tested, other pairs are put on their scale by these rough log-odds.
UNTESTED_BASE, UNTESTED_SLOPE = -6.0, 0.3


@dataclass(frozen=True)
class DefaultModel(Stored):
    """Without tested pairs, the trees alone. With them, one linear part for paralogs and one for the rest."""

    names: NDArray[Any]
    trees: BoostedTrees | None
    paralogs: Linear | None = None
    others: Linear | None = None
    # Per gene, how far it raises the score of any pair that it is in.
    popularity: Floats | None = None

    def __call__(self, values: Floats, a: Ints, b: Ints) -> Floats:
        return np.asarray(special.expit(self.log_odds(values, a, b)))

    def log_odds(self, values: Floats, a: Ints, b: Ints) -> Floats:
        columns = self._columns(values)
        if self.others is None:
            return columns[-1].astype(float)
        odds = self.others(columns)
        if self.popularity is not None:
            odds -= (self.popularity[a] + self.popularity[b]).ravel()
        if self.paralogs and (chosen := self.is_calibrated(values)).any():
            odds[chosen] = self.paralogs([column[chosen] for column in columns])
        return odds

    def is_calibrated(self, values: Floats) -> Flags:
        """The pairs whose score is a probability: paralogs, where tested paralogs were there to learn from."""
        if self.paralogs is None:
            return np.zeros(values.shape[1], bool)
        return np.asarray(values[self.names.tolist().index("paralog")] > 0)

    def contributions(self, values: Floats) -> Floats:
        """For one pair, how far each feature moves the log-odds from those of a usual pair."""
        from_trees = self.trees.contributions(values) if self.trees else np.zeros(len(values))
        part = self.paralogs if self.is_calibrated(values[:, None])[0] else self.others
        if part is None:
            return from_trees
        return np.asarray(part.weights[:-1] * (values - part.usual[:-1]) + part.weights[-1] * from_trees)

    def _columns(self, values: Floats) -> list[Floats]:
        return [*values, self.trees(values) if self.trees else np.zeros(values.shape[1], np.float32)]


def fit_default(features: FeatureSet, labels: Labels, genes: Ints, rng: np.random.Generator) -> DefaultModel:
    tested = labels.tested[ends_among(labels.tested["key"].to_numpy(), genes) == 2]
    keys, names = tested["key"].to_numpy(), [*features.names, REPORTED]
    # Databases report the screens' hits too. The trees must not have seen the pairs that weigh them.
    untested = labels.without_pairs(keys)
    enough = len(untested.positives_among(genes)) >= LEAST_REPORTED
    model = DefaultModel(np.array(features.names), fit_reported(features, untested, genes, rng) if enough else None)
    paralogs = others = None
    if len(keys):
        values = np.array(model._columns(features.with_labels(untested).values(*key_pairs(keys))))
        is_paralog = values[names.index("paralog")] > 0 if "paralog" in names else np.zeros(len(keys), bool)
        paralogs = fit_tested(values[:, is_paralog], names, PARALOG_SCORES, tested[is_paralog])
        others = fit_tested(values[:, ~is_paralog], names, OTHER_SCORES, tested[~is_paralog], by_size=True)
    if paralogs is None and others is None:
        if not enough:
            raise MissingDataError(
                f"A model needs at least {LEAST_REPORTED} experimentally reported SL pairs, or a screen of pairs: "
                "load some with the format biogrid, synlethdb, pairs or pair-screen."
            )
        return model
    others = others or Linear(UNTESTED_SLOPE * (np.array(names) == REPORTED), np.zeros(len(names)), UNTESTED_BASE)
    model = replace(model, others=others)
    return replace(model, paralogs=paralogs, popularity=_popularity(model, features.with_labels(labels), labels, rng))


def _popularity(model: DefaultModel, features: FeatureSet, labels: Labels, rng: np.random.Generator) -> Floats:
    """How well each gene scores with a sample of genes, drawn towards the well studied, less the mean of that."""
    genes = features.evidence.candidates
    chances = 0.1 + np.log1p(row_sizes(labels.network(features.evidence.size))[genes])
    references = np.sort(rng.choice(genes, min(REFERENCE_GENES, len(genes)), replace=False, p=chances / chances.sum()))
    chunks = [genes[chunk] for chunk in batches(len(genes), 1024)]
    highs = np.concatenate(
        list(parallel_map(_high_scores, (model, features, references), chunks, "Discounting hubs", brief=True))
    )
    popularity = np.zeros(features.evidence.size)
    popularity[genes] = highs - highs.mean()
    return popularity


def _high_scores(shared: tuple[DefaultModel, FeatureSet, Ints], genes: Ints) -> Floats:
    model, features, references = shared
    a, b = grid(references, genes)
    odds = model.log_odds(features.values(a, b), a, b).reshape(len(genes), -1)
    return np.asarray(np.quantile(odds, 0.8, axis=1))
