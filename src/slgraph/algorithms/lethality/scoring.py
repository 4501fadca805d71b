"""Score a list of pairs, or every pair of candidates in strips."""

from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from slgraph.algorithms.blocks import grid
from slgraph.algorithms.compiled import kernel
from slgraph.algorithms.lethality.features import FeatureSet
from slgraph.algorithms.lethality.labels import ends_among
from slgraph.core.arrays import Floats, Ints, adjacency, batches, key_pairs
from slgraph.core.parallel import parallel_map

STRIP_GENES = 128
TILE_GENES = 2048


class Model(Protocol):
    @property
    def names(self) -> NDArray[Any]: ...

    def __call__(self, values: Floats, a: Ints, b: Ints) -> Floats:
        """A score from 0 to 1 for each column of `values`, which belongs to a pair of `a` and `b`."""

    def to_bytes(self) -> bytes: ...


def score_pairs(model: Model, features: FeatureSet, keys: Ints) -> Floats:
    """A key has no order, so neither gene of a pair comes first."""
    order = np.argsort(keys)
    chunks = [keys[order[chunk]] for chunk in batches(len(keys), 50_000)]
    scores = np.empty(len(keys))
    scores[order] = np.concatenate(
        [np.zeros(0), *parallel_map(_score_listed, (model, features), chunks, "Scoring pairs", brief=len(chunks) < 40)]
    )
    return scores


def top_partners(model: Model, features: FeatureSet, genes: Ints, known: Ints, top: int) -> pd.DataFrame:
    """Score every pair of `genes`. Return each gene's `top` pairs that are not `known`, and those that are.

    The columns are `gene`, `partner`, `score`, `known`, and `rank` among the gene's rows. That rank is the
    one among all genes wherever it is at most `top`.
    """
    known = known[ends_among(known, genes) == 2]
    a, b = key_pairs(known)
    skipped = adjacency(genes.searchsorted(a), genes.searchsorted(b), len(genes))
    kept = min(top, len(genes) - 1)
    best, partners = np.full((len(genes), kept), -np.inf), np.zeros((len(genes), kept), np.int64)
    strips = batches(len(genes), STRIP_GENES)
    scored = parallel_map(_score_strip, (model, features, genes), strips, "Scoring every pair")
    for strip, scores in zip(strips, scored, strict=True):
        scores[skipped[strip.start :, strip].nonzero()] = -np.inf
        _keep_best(scores, strip.start, best, partners)
    novel = pd.DataFrame(
        {"gene": genes.repeat(kept), "partner": genes[partners.ravel()], "score": best.ravel(), "known": False}
    )
    both_ways = {"gene": np.concatenate([a, b]), "partner": np.concatenate([b, a])}
    listed = pd.DataFrame({**both_ways, "score": np.tile(score_pairs(model, features, known), 2), "known": True})
    rows = pd.concat([novel[np.isfinite(novel["score"])], listed])
    rows = rows.sort_values(["gene", "score", "partner"], ascending=[True, False, True], ignore_index=True)
    return rows.assign(rank=rows.groupby("gene").cumcount() + 1)


def _score_listed(shared: tuple[Model, FeatureSet], keys: Ints) -> Floats:
    (model, features), (a, b) = shared, key_pairs(keys)
    return model(features.values(a, b), a, b)


def _score_strip(shared: tuple[Model, FeatureSet, Ints], strip: slice) -> Floats:
    """The strip's genes, as columns, against themselves and every later gene."""
    model, features, genes = shared
    later = genes[strip.start :]
    grids = (grid(genes[strip], later[tile]) for tile in batches(len(later), TILE_GENES))
    return np.concatenate([model(features.values(a, b), a, b) for a, b in grids]).reshape(len(later), -1)


@kernel
def _keep_best(scores: Floats, start: int, best: Floats, partners: Ints) -> None:
    """Insert each pair into both genes' lists, which stay sorted. Of equal scores the earlier gene stays."""
    worst = best[:, -1].copy()
    for j in range(len(scores)):
        for i in range(min(j, scores.shape[1])):
            score = scores[j, i]
            for gene, partner in ((start + i, start + j), (start + j, start + i)):
                if score > worst[gene]:
                    place = best.shape[1] - 1
                    while place and best[gene, place - 1] < score:
                        best[gene, place], partners[gene, place] = (best[gene, place - 1], partners[gene, place - 1])
                        place -= 1
                    best[gene, place], partners[gene, place] = score, partner
                    worst[gene] = best[gene, -1]
