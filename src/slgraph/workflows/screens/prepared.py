"""A network with what the thesis's scores need of it, which is slow to compute and so is kept on disk."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from slgraph.algorithms.screens import nephe
from slgraph.algorithms.screens.similarities import SIMILARITIES, Similarity
from slgraph.core.arrays import Flags, Floats
from slgraph.workflows.cache import cached


def content(network: sparse.csr_array) -> str:
    return hashlib.sha256(network.indptr.tobytes() + network.indices.tobytes()).hexdigest()


class PreparedNetwork:
    def __init__(self, network: sparse.csr_array) -> None:
        self._content, self.generank = content(network), nephe.GeneRank(network)
        self._similarities = [kind(network) for kind in SIMILARITIES]
        self._whole = cached("nephe", self._content, lambda: list(map(nephe.Totals.of_network, self._similarities)))

    @cached_property
    def _diagonals(self) -> Floats:
        return cached("generank", self._content, self.generank.diagonals)

    def with_generank(self) -> Self:
        """Ready for `best_methods` too, so that no task has to prepare it."""
        _ = self._diagonals
        return self

    def rank_tests(self, hits: Flags, screened: Flags) -> pd.DataFrame:
        """The twelve NePhe scores' rank tests, for every beta."""
        return pd.concat([nephe.rank_test(*pair, hits, screened) for pair in self._among(screened)], ignore_index=True)

    def best_methods(self, hits: Flags, screened: Flags) -> pd.DataFrame:
        """All thirteen methods' rank tests, each at its best beta or damping."""
        tests = [self.rank_tests(hits, screened), self.generank.rank_test(self._diagonals, hits, screened)]
        return nephe.best_parameters(pd.concat(tests, ignore_index=True))

    def scores(self, hit_sets: Sequence[Flags], screened: Flags, parameters: pd.Series) -> dict[str, Floats]:
        """Each NePhe method's scores, with a row per set of hits."""
        scores = {}
        for similarity, totals in self._among(screened):
            to_hits = np.maximum(similarity.apply(np.array(hit_sets, float).T, totals.diagonal), 0)
            by_parameter = [
                np.array([nephe.formulas(u, sums, hits, screened) for u, hits in zip(own.T, hit_sets, strict=True)])
                for own, sums in zip(to_hits, totals.sums, strict=True)
            ]
            for formula in range(3):
                method = f"{similarity.name}{formula + 1}"
                nearest = np.argmin(np.abs(np.array(similarity.parameters) - parameters[method]))
                scores[method] = by_parameter[nearest][:, formula]
        return scores

    def _among(self, screened: Flags) -> list[tuple[Similarity, nephe.Totals]]:
        def compute() -> list[nephe.Totals]:
            return [whole.of_library(own, screened) for own, whole in zip(self._similarities, self._whole, strict=True)]

        totals = cached("nephe-library", (self._content, screened.tobytes()), compute)
        return list(zip(self._similarities, totals, strict=True))
