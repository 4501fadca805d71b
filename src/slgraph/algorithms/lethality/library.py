"""Choose the pairs of a combinatorial library."""

import numpy as np

from slgraph.algorithms.blocks import grid
from slgraph.algorithms.lethality.features import FeatureSet
from slgraph.algorithms.lethality.scoring import Model
from slgraph.core.arrays import Ints, batches, pair_keys
from slgraph.core.parallel import parallel_map

GRID_CELLS = 250_000


def shortlist(model: Model, features: FeatureSet, genes: Ints, partners: Ints, spent: Ints, depth: int) -> Ints:
    """The keys of each gene's `depth` best pairs with `partners`, apart from those that are `spent`."""
    chunks = [genes[chunk] for chunk in batches(len(genes), max(GRID_CELLS // max(len(partners), 1), 1))]
    shared = (model, features, partners, np.append(np.sort(spent), np.iinfo(np.int64).max), depth)
    found = parallel_map(_best, shared, chunks if len(partners) else [], "Scoring pairs")
    return np.unique(np.concatenate([np.zeros(0, np.int64), *found]))


def within_caps(a: Ints, b: Ints, caps: Ints, count: int) -> Ints:
    """Going down a ranked list of pairs, the places of the first `count` that keep each gene within its cap."""
    left, chosen = caps.tolist(), list[int]()
    for place, (one, other) in enumerate(zip(a.tolist(), b.tolist(), strict=True)):
        if len(chosen) == count:
            break
        if left[one] and left[other]:
            left[one], left[other] = left[one] - 1, left[other] - 1
            chosen.append(place)
    return np.array(chosen, int)


def _best(shared: tuple[Model, FeatureSet, Ints, Ints, int], genes: Ints) -> Ints:
    model, features, partners, spent, depth = shared
    a, b = grid(genes, partners)
    keys = pair_keys(a, b)
    usable = (a != b) & (spent[spent.searchsorted(keys)] != keys)
    scores = np.where(usable, model(features.values(a, b), a, b).reshape(keys.shape), -1)
    best = np.argsort(-scores, axis=0, kind="stable")[:depth]
    return np.asarray(np.take_along_axis(keys, best, 0)[np.take_along_axis(usable, best, 0)])
