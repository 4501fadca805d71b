"""A small logistic model of which tested pairs turn out to be hits. Larger ones did worse on new screens."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import optimize, special

from slgraph.algorithms.lethality.splits import LEAST_HITS
from slgraph.algorithms.metrics import auroc
from slgraph.algorithms.stored import Stored
from slgraph.core.arrays import Flags, Floats, Ints

# The name under which the reported-pair model's log-odds enter.
REPORTED = "reported"
# Each score is the sum of its features.
PARALOG_SCORES = (
    ("identity",),
    ("expressed_max", "expressed_min"),
    ("dependency_max", "spread_max", "spread_min"),
    ("context_max", "context_min"),
)
# Only what is particular to a pair: a gene's own numbers would put the same few genes on every list.
OTHER_SCORES = (
    ("annotations_cosine", "physical_cosine", "pathways_cosine", "coessential_cosine"),
    ("co_expression", "co_essentiality"),
    ("conserved",),
    (REPORTED,),
)
PENALTIES = (500, 100, 2500)
# Weights shrink towards this, not towards zero: each score is built so that more means more likely.
PRIOR_WEIGHT = 0.1


@dataclass(frozen=True)
class Linear(Stored):
    """Log-odds of a hit: `base` for a pair with the `usual` values, plus weighted departures from them."""

    weights: Floats
    usual: Floats
    base: float

    def __call__(self, columns: Sequence[Floats]) -> Floats:
        terms = (np.float32(self.weights[i]) * columns[i] for i in np.flatnonzero(self.weights).tolist())
        return sum(terms, np.full(len(columns[0]), self.base - self.weights @ self.usual))


def fit_tested(
    values: Floats,
    names: Sequence[str],
    scores: Sequence[Sequence[str]],
    tested: pd.DataFrame,
    *,
    by_size: bool = False,
) -> Linear | None:
    """`values` has a row per name and a column per row of `tested`. None if there are too few hits.

    Each study has its own intercept. The model's is the median of those or, `by_size`, their mean over pairs: outside
    paralogs, a small library is picked by hand and hits far more often than an unpicked pair would.
    """
    counts = tested.groupby("study")["hit"].transform
    usable = (np.minimum(counts("sum"), counts("size") - counts("sum")) >= LEAST_HITS).to_numpy()
    sums = np.array([np.isin(names, score) for score in scores], float)
    if not usable.any() or not (spreads := (sums @ values[:, usable]).std(axis=1)).any():
        return None
    usual = values[:, usable].mean(axis=1, dtype=float)
    sums = sums[spreads > 0] / spreads[spreads > 0, None]
    x = (values[:, usable].T - usual) @ sums.T
    hits, keys = tested["hit"].to_numpy(bool)[usable], tested["key"].to_numpy()[usable]
    studies = pd.factorize(tested["study"][usable], sort=True)[0]
    weights, _ = _logistic(x, hits, studies, _choose_penalty(x, hits, studies, keys))
    weights = weights if weights.any() else np.full(len(weights), PRIOR_WEIGHT)
    # Shrinkage flattens the odds. One free slope restores their scale and leaves the ranking as it is.
    slope, intercepts = _logistic((x @ weights)[:, None], hits, studies, 1e-3, least=0.5)
    base = intercepts[studies].mean() if by_size else np.median(intercepts)
    return Linear(slope[0] * weights @ sums, usual, float(base))


def _choose_penalty(x: Floats, hits: Flags, studies: Ints, keys: Ints) -> float:
    """By leaving each training study out in turn."""
    quality: Mapping[float, list[float]] = {penalty: [] for penalty in PENALTIES}
    for study in np.unique(studies):
        test = studies == study
        train = ~np.isin(keys, keys[test])
        for penalty in PENALTIES if hits[train].any() else ():
            weights, _ = _logistic(x[train], hits[train], studies[train], penalty)
            quality[penalty].append(auroc(x[test] @ weights, hits[test]))
    return max(PENALTIES, key=lambda penalty: sum(quality[penalty]))


def _logistic(x: Floats, hits: Flags, studies: Ints, penalty: float, least: float = 0) -> tuple[Floats, Floats]:
    """Ridge weights of at least `least`, and an intercept per study."""
    width, groups = x.shape[1], studies.max() + 1

    def loss(parameters: Floats) -> tuple[float, Floats]:
        weights, intercepts = parameters[:width], parameters[width:]
        margins, departure = x @ weights + intercepts[studies], weights - PRIOR_WEIGHT
        residuals = special.expit(margins) - hits
        value = np.logaddexp(0, margins).sum() - margins[hits].sum() + penalty / 2 * departure @ departure
        return value, np.concatenate([residuals @ x + penalty * departure, np.bincount(studies, residuals, groups)])

    start = np.concatenate([np.full(width, max(PRIOR_WEIGHT, least)), np.full(groups, -3.0)])
    bounds = [(least, None)] * width + [(None, None)] * groups
    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return found[:width], found[width:]
