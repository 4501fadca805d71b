"""Are a screen's hits more connected than chance would make them?"""

import numpy as np
import pandas as pd
from scipy import sparse, special

from slgraph.algorithms.blocks import compact
from slgraph.algorithms.compiled import kernel
from slgraph.core.arrays import Flags, Floats, Ints, row_sizes
from slgraph.core.parallel import parallel_map

MEASURES = ("edges", "largest component", "isolated hits")
CHAINS = 4
# Swaps tried per edge before the first sample, and per edge end of a hit between samples.
BURN_IN, THINNING = 10, 5


def connectivity(
    network: sparse.csr_array, hits: Flags, screened: Flags, *, draws: int = 1000, seed: int = 0
) -> pd.DataFrame:
    """Each measure against random sets of screened genes, and against rewirings that keep every degree."""
    network = compact(network)
    links = sparse.coo_array(sparse.triu(network))
    ends = np.concatenate([links.row, links.col]).astype(np.int32)
    # Each end of an edge is a stub. Sorted by gene, they line up with the matrix's own rows.
    order = np.argsort(ends, kind="stable")
    mates = np.argsort(order)[(order + len(links.row)) % len(ends)].astype(np.int32)
    stubs = (np.concatenate([[0], np.cumsum(row_sizes(network))]), ends[order], mates)
    genes, rng = np.flatnonzero(hits), np.random.default_rng(seed)
    observed, pool = _measure(*stubs, genes), np.flatnonzero(screened)
    random_sets = np.array([_measure(*stubs, rng.choice(pool, len(genes), replace=False)) for _ in range(draws)])
    chains = [(len(part), int(rng.integers(2**31))) for part in np.array_split(np.arange(draws), CHAINS)]
    rewired = np.vstack(list(parallel_map(_chain, (stubs, genes), chains, "Rewiring")))
    return pd.concat(
        [_compare(observed, null, name) for name, null in (("random genes", random_sets), ("rewired", rewired))],
        ignore_index=True,
    )


def _compare(observed: Ints, null: Ints, name: str) -> pd.DataFrame:
    towards = np.array([1, 1, -1])  # connected hits leave fewer isolated
    means, spreads = null.mean(axis=0), null.std(axis=0, ddof=1)
    z = np.divide(observed - means, spreads, out=np.full(3, np.nan), where=spreads > 0)
    as_extreme = (null * towards >= observed * towards).sum(axis=0)
    return pd.DataFrame(
        {
            "measure": MEASURES, "null": name, "observed": observed, "expected": means, "sd": spreads, "z": z,
            "p_normal": special.ndtr(-z * towards), "p_empirical": (as_extreme + 1) / (len(null) + 1),
        }
    )  # fmt: skip


def _chain(shared: tuple[tuple[Ints, Ints, Ints], Ints], job: tuple[int, int]) -> Ints:
    (starts, owners, mates), genes = shared
    (draws, seed), mates = job, mates.copy()
    rng, size = np.random.default_rng(seed), len(starts) - 1
    present = np.zeros(size * size // 8 + 1, np.uint8)
    cells = owners.astype(np.int64) * size + owners[mates]
    np.bitwise_or.at(present, cells >> 3, (1 << (cells & 7)).astype(np.uint8))

    def swap(stubs: Ints, times: int) -> None:
        _swap(owners, mates, present, size, stubs, rng.random(len(stubs) * times))

    everywhere, at_hits = np.arange(len(owners)), np.flatnonzero(np.isin(owners, genes))
    for _ in range(BURN_IN // 2):
        swap(everywhere, 1)
    # Only a swap at a hit changes the hits' subnetwork. Each such step leaves the uniform distribution
    # over networks as it is, since a gene's stubs stay its own.
    samples = np.zeros((draws, 3), int)
    for sample in samples:
        swap(at_hits, THINNING)
        sample[:] = _measure(starts, owners, mates, genes)
    return samples


@kernel
def _swap(owners: Ints, mates: Ints, present: Ints, size: int, stubs: Ints, chances: Floats) -> None:
    """Join each stub in turn to a random other, and their mates to each other, unless a loop or a repeat results."""
    for trial in range(len(chances)):
        p, q = stubs[trial % len(stubs)], int(chances[trial] * len(owners))
        p_mate, q_mate = mates[p], mates[q]
        a, b, c, d = (np.int64(owners[p]), np.int64(owners[p_mate]), np.int64(owners[q]), np.int64(owners[q_mate]))
        if a == c or b == d or _has(present, int(a * size + c)) or _has(present, int(b * size + d)):
            continue
        for one, other in ((a, b), (c, d), (a, c), (b, d)):
            for cell in (one * size + other, other * size + one):
                present[cell >> 3] ^= 1 << (cell & 7)
        mates[p], mates[q], mates[p_mate], mates[q_mate] = q, p, q_mate, p_mate


@kernel
def _has(present: Ints, cell: int) -> bool:
    return bool(present[cell >> 3] >> (cell & 7) & 1)


@kernel
def _measure(starts: Ints, owners: Ints, mates: Ints, genes: Ints) -> Ints:
    state = np.zeros(len(starts) - 1, np.int8)
    state[genes] = 1
    links, largest, isolated = 0, 0, 0
    for first in genes:
        if state[first] == 1:
            state[first], component = 2, [first]
            done = 0
            while done < len(component):
                for stub in range(starts[component[done]], starts[component[done] + 1]):
                    other = np.int64(owners[mates[stub]])
                    links += state[other] > 0
                    if state[other] == 1:
                        state[other] = 2
                        component.append(other)
                done += 1
            largest, isolated = max(largest, done), isolated + (done == 1)
    return np.array([links // 2, largest, isolated])
