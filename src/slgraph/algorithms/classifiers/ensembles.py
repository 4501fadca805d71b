"""The two ways in which MetaSL's paper combines its classifiers."""

from collections.abc import Sequence

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import StratifiedKFold

from slgraph.algorithms.classifiers.base import BinaryClassifier
from slgraph.algorithms.classifiers.bayes import BayesianLogisticRegression, BayesNet, RBFNetwork
from slgraph.algorithms.classifiers.c45 import J48, PART
from slgraph.algorithms.classifiers.forests import Bagging, RandomForest
from slgraph.algorithms.classifiers.model_tree import ClassificationViaRegression
from slgraph.algorithms.classifiers.scorers import Committee
from slgraph.algorithms.classifiers.svm import RBFSVM, LinearSVM
from slgraph.algorithms.metrics import auroc
from slgraph.core.arrays import Flags, Floats, Ints
from slgraph.core.parallel import parallel_map

FOLDS = 5


def ten_classifiers(seed: int | None = None) -> dict[str, BinaryClassifier]:
    """The first eight are WEKA's."""
    return {
        "random_forest": RandomForest(random_state=seed),
        "j48": J48(),
        "bayesian_logistic_regression": BayesianLogisticRegression(),
        "bayesian_network": BayesNet(),
        "part": PART(),
        "rbf_network": RBFNetwork(random_state=seed),
        "bagging": Bagging(random_state=seed),
        "classification_via_regression": ClassificationViaRegression(),
        "linear_svm": LinearSVM(seed),
        "rbf_svm": RBFSVM(),
    }


class MNMC(BinaryClassifier):
    """The product of the members' probabilities, less the product of their complements."""

    def __init__(self, members: Sequence[BinaryClassifier] | None = None, random_state: int | None = None) -> None:
        self.members, self.random_state = members, random_state

    def _fit(self, rows: Floats, positive: Flags) -> Committee:
        self._fit_members(rows, positive, [])
        return Committee(tuple(member.scorer_ for member in self.members_), None)

    def _fit_members(self, rows: Floats, positive: Flags, folds: list[tuple[Ints, Ints]]) -> Floats:
        """Fit each member on all rows, and return its AUC in each fold."""
        members = self.members or list(ten_classifiers(self.random_state).values())
        everything = (np.arange(len(rows)), np.zeros(0, int))
        jobs = [(member, *fold) for fold in [everything, *folds] for member in members]
        results = list(parallel_map(_fit_one, (rows, positive), jobs, "Fitting the classifiers"))
        self.members_: list[BinaryClassifier] = results[: len(members)]  # type: ignore[assignment]
        return np.reshape(results[len(members) :], (len(folds), len(members)))

    def _probability(self, rows: Floats) -> Floats:
        return self.scorer_.combine(np.array([m.predict_proba(rows)[:, 1] for m in self.members_]))  # type: ignore[attr-defined, no-any-return]


class MetaSL(MNMC):
    """A weighted mean. Weights are the members' cross-validated AUCs, scaled from 0 for the worst to 1."""

    def _fit(self, rows: Floats, positive: Flags) -> Committee:
        splitter = StratifiedKFold(FOLDS, shuffle=True, random_state=self.random_state)
        self.aucs_ = self._fit_members(rows, positive, list(splitter.split(rows, positive))).mean(axis=0)
        return Committee(tuple(member.scorer_ for member in self.members_), scaled_weights(self.aucs_))


def scaled_weights(aucs: Floats) -> Floats:
    return (aucs - aucs.min()) / np.ptp(aucs) if np.ptp(aucs) else np.ones(len(aucs))


def _fit_one(data: tuple[Floats, Flags], job: tuple[BinaryClassifier, Ints, Ints]) -> BinaryClassifier | float:
    (rows, positive), (member, train, test) = data, job
    fitted: BinaryClassifier = clone(member).fit(rows[train], positive[train])
    return auroc(fitted.scorer_(rows[test]), positive[test]) if len(test) else fitted
