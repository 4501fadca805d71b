"""FS-weight: similarity by shared interaction partners."""

import numpy as np
from scipy import sparse

from slgraph.algorithms.blocks import Block, product
from slgraph.core.arrays import Floats, Ints, row_sizes


def fs_weight(network: sparse.csr_array, *, min_degree: float | None = None) -> Block:
    """Score gene pairs by the overlap of their closed neighbourhoods N (Chua et al. 2006).

    With c genes in both, the score is 4c² / ((max(|N_a|, min_degree) + c) (max(|N_b|, min_degree) + c)).
    `min_degree` damps poorly studied genes, and defaults to the mean degree. A gene outside the network
    scores 0.
    """
    degrees = row_sizes(network)
    inside = degrees > 0
    if min_degree is None:
        min_degree = float(degrees.sum() / max(inside.sum(), 1))
    sizes = np.maximum(degrees + 1, min_degree).astype(np.float32)
    shared = product(network.astype(bool) + sparse.diags_array(inside, dtype=bool))

    def block(a: Ints, b: Ints) -> Floats:
        c = shared(a, b)
        score: Floats = 4 * c * c / ((sizes[a] + c) * (sizes[b] + c))
        return score

    return block
