"""Test a model on held-out pairs, always beside two baselines."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pandas as pd

from slgraph.algorithms.blocks import lookup
from slgraph.algorithms.lethality import metasl
from slgraph.algorithms.lethality.diagnostics import Diagnostics, shuffled_features
from slgraph.algorithms.lethality.evidence import Evidence
from slgraph.algorithms.lethality.features import BY_NAME, METASL_GROUPS, FeatureSet
from slgraph.algorithms.lethality.labels import Labels, random_pairs
from slgraph.algorithms.lethality.scoring import Model, score_pairs
from slgraph.algorithms.lethality.splits import Fold
from slgraph.algorithms.metrics import ranking_quality, top_per_gene
from slgraph.core.arrays import Floats, Ints, key_pairs, row_sizes
from slgraph.core.parallel import parallel_map

Fit = Callable[[FeatureSet, Labels, Ints, np.random.Generator], Model]
RESAMPLES = 200
# Features are weighed in no more folds than this.
SHUFFLED_FOLDS = 8


class Results:
    """Each scorer's measures in each fold, with their bootstrap resamples."""

    def __init__(self, model: str, rng: np.random.Generator) -> None:
        self.model, self._rng = model, rng
        self.diagnostics = Diagnostics(model)
        self._rows: list[dict[str, object]] = []

    def seed(self) -> int:
        return int(self._rng.integers(2**31))

    def add(
        self, fold: Fold, scores: dict[str, Floats], *, suffix: str = "", extra: pd.DataFrame | None = None
    ) -> None:
        lethal = fold.is_lethal
        for scorer, own in scores.items():
            self.diagnostics.add_scores(scorer + suffix, own, lethal)
            precision, ndcg = top_per_gene(*key_pairs(fold.keys), own, lethal, self._rng)
            row = {
                "scorer": scorer + suffix, "fold": fold.name, "prevalence": lethal.mean(), "precision_at_10": precision,
                "ndcg_at_10": ndcg, "positives": lethal.sum(), "negatives": (~lethal).sum(),
                "quality": ranking_quality(own, lethal, resamples=RESAMPLES, rng=self._rng),
            }  # fmt: skip
            if extra is not None:
                called = own > 0.5
                row |= {"accuracy": (called == lethal).mean()}
                row |= {"f_measure": 2 * (called & lethal).sum() / (called.sum() + lethal.sum())}
                row |= extra.loc[scorer].to_dict() if scorer in extra.index else {}
            self._rows.append(row)

    def add_screen(self, fold: Fold, scores: dict[str, Floats]) -> None:
        """A screen's paralog pairs and its other pairs are two tests, and each also gets rows of its own."""
        is_paralog = scores["paralog_identity"] > 0
        for kind, chosen in (("paralogs", is_paralog), ("other pairs", ~is_paralog)):
            if (part := fold.subset(chosen)).is_testable():
                for suffix in ("", f": {kind}", f": {kind} of {fold.name}"):
                    self.add(part, {name: own[chosen] for name, own in scores.items()}, suffix=suffix)

    def table(self) -> pd.DataFrame:
        """Means over the folds, with 95% intervals for this test set."""
        rows = pd.DataFrame(self._rows).sort_values(
            "scorer", key=lambda names: names.str.count(":| of "), kind="stable"
        )
        return pd.DataFrame([_summary(str(name), own) for name, own in rows.groupby("scorer", sort=False)])


def baselines(features: FeatureSet, fold: Fold) -> dict[str, Floats]:
    """The product of the genes' numbers of known partners, and the identity of paralogs."""
    evidence, (a, b) = features.evidence, key_pairs(fold.keys)
    degrees = row_sizes(fold.train.network(evidence.size)).astype(float)
    return {"degree": (degrees[a] + 1) * (degrees[b] + 1), "paralog_identity": paralog_identity(evidence, fold.keys)}


def paralog_identity(evidence: Evidence, keys: Ints) -> Floats:
    """0.01 for paralogs that lack an identity, and 0 for other pairs."""
    identity = np.zeros(len(keys))
    for matrix, scale in ((evidence.paralogs, 0.01), (evidence.identity, 1)):
        identity = np.maximum(identity, scale * lookup(matrix)(*key_pairs(keys))) if matrix.nnz else identity
    return identity


def run_folds(results: Results, fit: Fit, features: FeatureSet, folds: Sequence[Fold], by_kind: bool = False) -> None:
    """Fit and test in each fold. With `by_kind`, paralogs and other pairs are two tests."""
    jobs = [(fold, results.seed(), number < SHUFFLED_FOLDS) for number, fold in enumerate(folds)]
    for fold, (scores, drops) in zip(folds, parallel_map(_test_fold, (fit, features), jobs, "Folds"), strict=True):
        results.diagnostics.drops += drops
        (results.add_screen if by_kind else results.add)(fold, {results.model: scores} | baselines(features, fold))


def _test_fold(shared: tuple[Fit, FeatureSet], job: tuple[Fold, int, bool]) -> tuple[Floats, list[pd.Series]]:
    (fit, features), (fold, seed, weigh) = shared, job
    model, labelled = (
        fit(features, fold.train, fold.genes, np.random.default_rng(seed)),
        features.with_labels(fold.train),
    )
    return score_pairs(model, labelled, fold.keys), [shuffled_features(model, labelled, fold)] if weigh else []


def paper_rounds(labels: Labels, genes: Ints, repeats: int, rng: np.random.Generator) -> Iterator[tuple[Fold, Fold]]:
    """MetaSL's protocol: as many random pairs as lethal ones, two thirds to train and one third to test."""
    positives = rng.permutation(labels.positives_among(genes))[: metasl.MOST_POSITIVES]
    pairs = Fold.of("", labels, genes, positives, random_pairs(genes, genes, len(positives), labels.positives, rng))
    for repeat in range(1, repeats + 1):
        in_test = np.concatenate([rng.permutation(count) < count // 3 for count in np.bincount(~pairs.is_lethal)])
        keys = pairs.keys[in_test]
        yield (
            pairs.subset(~in_test),
            Fold(f"repeat {repeat}", labels.without_pairs(keys), genes, keys, pairs.is_lethal[in_test]),
        )


def run_members(
    results: Results, features: FeatureSet, rounds: Sequence[tuple[Fold, Fold]], subsets: Sequence[Sequence[str]]
) -> None:
    """Every member of MetaSL and both ensembles, in each round and on each subset of the feature groups."""
    jobs = [
        (*pair, groups, results.seed(), number < SHUFFLED_FOLDS and groups == METASL_GROUPS)
        for number, pair in enumerate(rounds)
        for groups in subsets
    ]
    for job, (scores, training, drops) in zip(jobs, parallel_map(_test_round, features, jobs, "Repeats"), strict=True):
        test, groups = job[1:3]
        results.diagnostics.drops += drops
        results.add(test, scores, suffix="" if groups == METASL_GROUPS else f": {groups[0]} features", extra=training)
        if groups == subsets[-1]:
            results.add(test, baselines(features, test))


def _test_round(
    features: FeatureSet, job: tuple[Fold, Fold, Sequence[str], int, bool]
) -> tuple[dict[str, Floats], pd.DataFrame, list[pd.Series]]:
    train, test, groups, seed, weigh = job
    names = [name for name in features.names if BY_NAME[name].group in groups]
    known, new = (features.values(*key_pairs(fold.keys), names) for fold in (train, test))
    model, scores, training = metasl.members_on_test(names, known, train.is_lethal, new, seed)
    return scores, training, [shuffled_features(model, features, test)] if weigh else []


def _summary(scorer: str, folds: pd.DataFrame) -> dict[str, object]:
    quality = np.mean(folds["quality"].tolist(), axis=0)
    low, high = np.quantile(quality[1:], [0.025, 0.975], axis=0)
    counts = folds[["positives", "negatives"]].sum()
    others = folds.drop(columns=["scorer", "fold", "quality", *counts.index]).mean()
    return {
        "scorer": scorer, "auroc": quality[0, 0], "average_precision": quality[0, 1], "auroc_low": low[0],
        "auroc_high": high[0], "average_precision_low": low[1], "average_precision_high": high[1], **others, **counts,
    }  # fmt: skip
