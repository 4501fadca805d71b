"""What the classifiers share: scikit-learn's interface, around a scorer made of plain arrays."""

from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from slgraph.core.arrays import Flags, Floats


class Scorer(Protocol):
    def __call__(self, rows: Floats) -> Floats:
        """The probability of the second class for each float32 row."""


class BinaryClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`scorer_` gives the same numbers as `predict_proba`, fast, and can be stored."""

    def fit(self, X: Any, y: Any) -> Self:
        rows, labels = validate_data(self, X, y, dtype=np.float32, order="C")
        check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        if len(self.classes_) != 2:
            raise ValueError(f"Only binary classification is supported, and y has {len(self.classes_)} class(es).")
        self.scorer_ = self._fit(rows, labels == self.classes_[1])
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        second = self._probability(validate_data(self, X, dtype=np.float32, order="C", reset=False))
        return np.column_stack([1 - second, second])

    def predict(self, X: Any) -> NDArray[Any]:
        second = self.predict_proba(X)[:, 1] > 0.5
        return np.asarray(self.classes_[second.astype(int)])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _fit(self, rows: Floats, positive: Flags) -> Scorer:
        raise NotImplementedError

    def _probability(self, rows: Floats) -> Floats:
        """A classifier built on a library's estimator answers with that estimator's own prediction."""
        return self.scorer_(rows)
