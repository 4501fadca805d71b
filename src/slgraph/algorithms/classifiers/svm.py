"""Support vector machines with SVM-light's defaults: C is 1/r², for a mean distance r from the origin."""

import numpy as np
from sklearn.svm import SVC, LinearSVC

from slgraph.algorithms.classifiers.base import BinaryClassifier
from slgraph.algorithms.classifiers.bayes import logistic
from slgraph.algorithms.classifiers.scorers import GaussianKernel, Logistic
from slgraph.core.arrays import Flags, Floats

# Margins become probabilities by a logistic fit. So small a C leaves the training margins unflattering.
PLATT_INVERSE_PENALTY = 1e4


class LinearSVM(BinaryClassifier):
    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    def _fit(self, rows: Floats, positive: Flags) -> Logistic:
        radius = np.linalg.norm(rows, axis=1).mean() or 1
        # Centred, the rows need almost no intercept, so it does not matter that liblinear penalises it.
        centre = rows.mean(axis=0, dtype=float)
        machine = LinearSVC(
            C=float(radius**-2), loss="hinge", tol=1e-2, max_iter=100_000, random_state=self.random_state
        )
        self.coef_ = machine.fit(rows - centre, positive).coef_[0]
        platt = logistic((rows @ self.coef_)[:, None], positive, PLATT_INVERSE_PENALTY)
        return Logistic(self.coef_ * platt.slopes[0], platt.intercept)


class RBFSVM(BinaryClassifier):
    def __init__(self, gamma: float = 1.0) -> None:
        self.gamma = gamma

    def _fit(self, rows: Floats, positive: Flags) -> GaussianKernel:
        radius = np.sqrt(2 - 2 * np.exp(-self.gamma * (rows.astype(float) ** 2).sum(axis=1))).mean() or 1
        self.machine_ = machine = SVC(C=radius**-2, gamma=self.gamma, cache_size=500).fit(rows, positive)
        raw = GaussianKernel(machine.support_vectors_, machine.dual_coef_[0], self.gamma, None)
        self.platt_ = logistic(raw.sums(rows), positive, PLATT_INVERSE_PENALTY)
        return GaussianKernel(raw.vectors, raw.weights, self.gamma, self.platt_)

    def _probability(self, rows: Floats) -> Floats:
        return self.platt_((self.machine_.decision_function(rows) - self.machine_.intercept_)[:, None])
