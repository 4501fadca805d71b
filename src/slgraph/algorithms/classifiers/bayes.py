"""The Bayesian network, Bayesian logistic regression and the RBF network, with WEKA's defaults."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import special
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import CategoricalNB

from slgraph.algorithms.classifiers.base import BinaryClassifier
from slgraph.algorithms.classifiers.scorers import BinnedOdds, Logistic, RadialBases
from slgraph.core.arrays import Flags, Floats, Ints


class BayesNet(BinaryClassifier):
    """With one parent allowed, the K2 search adds no edge: this is naive Bayes on discretised features."""

    def __init__(self, alpha: float = 0.5) -> None:
        self.alpha = alpha

    def _fit(self, rows: Floats, positive: Flags) -> BinnedOdds:
        self.cuts_ = tuple(mdl_cuts(column, positive) for column in rows.T)
        prior = np.bincount(positive) + self.alpha
        self.bayes_ = CategoricalNB(alpha=self.alpha, class_prior=prior / prior.sum()).fit(self._bins(rows), positive)
        log_odds = tuple(table[1] - table[0] for table in self.bayes_.feature_log_prob_)
        return BinnedOdds(self.cuts_, log_odds, float(np.log(prior[1] / prior[0])))

    def _probability(self, rows: Floats) -> Floats:
        return np.asarray(self.bayes_.predict_proba(self._bins(rows))[:, 1])

    def _bins(self, rows: Floats) -> Ints:
        return np.column_stack([cuts.searchsorted(column) for cuts, column in zip(self.cuts_, rows.T, strict=True)])


class BayesianLogisticRegression(BinaryClassifier):
    """A Gaussian prior whose variance comes from the rows' norms. WEKA's outputs only 0 or 1, as `hard` does."""

    def __init__(self, hard: bool = False) -> None:
        self.hard = hard

    def _fit(self, rows: Floats, positive: Flags) -> Logistic:
        padded = np.column_stack([np.ones(len(rows)), rows])
        variance = (rows.shape[1] + 2) / (padded**2).sum(axis=1).mean()
        fitted = LogisticRegression(C=variance / 2, fit_intercept=False, solver="newton-cholesky").fit(padded, positive)
        return Logistic(fitted.coef_[0, 1:], fitted.coef_[0, 0], self.hard)


class RBFNetwork(BinaryClassifier):
    """Logistic regression on the memberships of Gaussians, which k-means places within each class."""

    def __init__(self, clusters: int = 2, min_sd: float = 0.1, random_state: int | None = None) -> None:
        self.clusters, self.min_sd, self.random_state = clusters, min_sd, random_state

    def _fit(self, rows: Floats, positive: Flags) -> RadialBases:
        overall = rows.std(axis=0, dtype=float)
        least = self.min_sd * np.where(overall > 0, overall, 1)
        centres, widths, weights = [], [], []
        for members in (rows[~positive].astype(float), rows[positive].astype(float)):
            scaled = members / np.maximum(np.ptp(members, axis=0), 1e-12)
            count = len(np.unique(scaled[:1000], axis=0)[: self.clusters])
            assigned = KMeans(count, init="random", n_init=1, random_state=self.random_state).fit_predict(scaled)
            for cluster in (members[assigned == number] for number in np.unique(assigned)):
                own = cluster.std(axis=0)
                centres.append(cluster.mean(axis=0))
                widths.append(np.maximum(np.where(own > least, own, members.std(axis=0)), least))
                weights.append(len(members) * (len(cluster) + 1) / (len(members) + count))
        bases = RadialBases(np.array(centres), np.array(widths), np.log(weights))
        return replace(bases, output=logistic(bases.memberships(rows), positive, 1e8))


def logistic(rows: Floats, positive: Flags, inverse_penalty: float) -> Logistic:
    fitted = LogisticRegression(C=inverse_penalty, max_iter=1000).fit(rows, positive)
    return Logistic(fitted.coef_[0], fitted.intercept_[0])


def mdl_cuts(values: Floats, positive: Flags) -> Floats:
    """Split where class entropy falls most, for as long as the gain pays for the cut (Fayyad and Irani)."""
    order = np.argsort(values, kind="stable")
    values, found = values[order].astype(float), np.concatenate([[0], np.cumsum(positive[order])])
    cuts, pending = [], [(0, len(values))]
    while pending:
        start, end = pending.pop()
        places = start + 1 + np.flatnonzero(np.diff(values[start:end]) > 0)
        if not len(places):
            continue
        n, whole = end - start, entropy((found[end] - found[start]) / (end - start))
        left = entropy((found[places] - found[start]) / (places - start))
        right = entropy((found[end] - found[places]) / (end - places))
        gains = whole - ((places - start) * left + (end - places) * right) / n
        best = gains.argmax()
        # With two classes, k H is 2 H: a pure side has no entropy.
        if gains[best] > (np.log2(n - 1) + np.log2(7) - 2 * (whole - left[best] - right[best])) / n:
            cuts.append(values[places[best] - 1 : places[best] + 1].mean())
            pending += [(start, places[best]), (places[best], end)]
    return np.sort(np.array(cuts, float))


def entropy(share: Any) -> Any:
    return (special.entr(share) + special.entr(1 - share)) / np.log(2)
