"""Posteriors of the noisy-OR network for given parameters, by enumeration or by Gibbs sampling.

A module is off, or on with one of a few penetrances. A gene is a hit unless every cause fails:
P(no hit) = (1 - p_other) times the product of (1 - penetrance) over its modules that are on.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special
from scipy.sparse import csgraph

from slgraph.algorithms.blocks import compact
from slgraph.algorithms.modules.gibbs import Moves, run_chain
from slgraph.core.arrays import Floats, Ints, row_sizes
from slgraph.core.parallel import parallel_map

CHAINS = 4
SWAP_PARTNERS = 4
MOST_ENUMERATED = 300_000
# A module with fewer hits than this switches often enough without fading.
FADING_HITS = 20


@dataclass(frozen=True)
class Parameters:
    """`penetrances` has a row per module. `weights` are the prior chances of its columns, given that it is on."""

    penetrances: Floats
    weights: Floats
    prior: float
    p_other: float


@dataclass(frozen=True)
class Posterior:
    """`states` has the chance of each module being on with each penetrance."""

    states: Floats
    error: Floats
    sweeps: int


class Network:
    """Modules by genes, with each gene's likelihood ratio of being a hit: infinite or 0 for a sure call."""

    def __init__(self, modules: sparse.csr_array, ratios: Floats) -> None:
        # A sure non-hit only multiplies in (1 - penetrance), so it ties no modules together.
        open_genes = (ratios > 0) & (np.bincount(modules.indices, minlength=len(ratios)) > 0)
        self.modules = compact(modules[:, open_genes])
        self.misses = (row_sizes(modules) - row_sizes(self.modules)).astype(float)
        # A gene's likelihood is 1 - c P(no hit).
        self.c = 1 - 1 / ratios[open_genes]
        self.c_outside = 1 - 1 / ratios[~open_genes & (ratios > 0)]
        self.genes, self.size = len(ratios), modules.shape[0]
        shared = sparse.csr_array(self.modules @ self.modules.T)
        self.components = csgraph.connected_components(shared, directed=False)[1] if self.size else np.zeros(0, int)
        self._swaps, self._overlaps = _swap_pairs(shared), _overlaps(shared)

    def alone(self, parameters: Parameters) -> Floats:
        """The local model: each module as if there were no other."""
        theta, c = parameters.penetrances, self.c[self.modules.indices] * (1 - parameters.p_other)
        gains = np.log1p(np.repeat(theta, row_sizes(self.modules), axis=0) * (c / (1 - c))[:, None])
        owners = sparse.csr_array((np.ones(len(c)), np.arange(len(c)), self.modules.indptr), shape=(self.size, len(c)))
        odds = np.column_stack([np.zeros(self.size), self._log_priors(parameters) + owners @ gains])
        return np.asarray(special.softmax(odds, axis=1)[:, 1:])

    def sample(
        self, parameters: Parameters, state: Ints, sweeps: int, seed: int, chances: Floats, doubts: Floats | None = None
    ) -> tuple[Floats, float, Floats]:
        """Advance one chain in place. Return mean `states`, the share of genes hit by other causes, and hits caused.

        `chances` are rough posteriors: an unlikely module is visited less often, and one with NaN never.
        A large module fades in or out as often as its `doubts` are great. `sweeps` must be a multiple of 16.
        """
        moves = Moves(
            np.flatnonzero(np.isfinite(chances)), np.select([chances < 0.002, chances < 0.02], [16, 4], 1),
            self._swaps[np.isfinite(chances[self._swaps[:, 0]])], *self._fades(chances, doubts),
        )  # fmt: skip
        states, others, caused = run_chain(
            self.modules.indptr, self.modules.indices, self.c, self.misses, parameters.penetrances.copy(),
            self._log_priors(parameters), parameters.p_other, state, moves, sweeps, seed,
        )  # fmt: skip
        outside = (parameters.p_other / (1 - (1 - parameters.p_other) * self.c_outside)).sum()
        return states, (others + outside) / self.genes, caused

    def posterior(
        self, parameters: Parameters, rng: np.random.Generator, *, error: float = 0.012, most_sweeps: int = 200_000
    ) -> Posterior:
        """Small components exactly. The rest by chains from different starts, until each standard error is small."""
        states, sampled = np.zeros(parameters.penetrances.shape), []
        counts = np.bincount(self.components)
        states[counts[self.components] == 1] = self.alone(parameters)[counts[self.components] == 1]
        for component in np.flatnonzero(counts > 1):
            members = np.flatnonzero(self.components == component)
            cost = len(members) * np.log(parameters.penetrances.shape[1] + 1) + np.log(
                len(np.unique(self.modules[members].indices))
            )
            if cost < np.log(MOST_ENUMERATED):
                states[members] = self._enumerate(members, parameters)
            else:
                sampled.append(members)
        errors, among, sweeps = np.zeros(self.size), np.concatenate([np.zeros(0, int), *sampled]), 0
        chains = [np.where(rng.random(self.size) < share, 0, -1) for share in np.linspace(0, 0.3, CHAINS)]
        blocks: list[Floats] = []
        length, chances = (
            min(128, most_sweeps // (2 * CHAINS)),
            np.where(np.isin(np.arange(self.size), among), self.alone(parameters).sum(axis=1), np.nan),
        )
        while len(among) and sweeps < most_sweeps:
            jobs = [(chain, length, int(rng.integers(2**31))) for chain in chains]
            shared = (self, parameters, chances, errors**2 + 1e-7)
            advanced = list(parallel_map(_advance, shared, jobs, "Sampling", brief=True))
            chains = [chain for chain, _ in advanced]
            blocks.append(np.array([means for _, means in advanced]))
            # The first block is the burn-in, and shows which modules are worth the visits.
            seen = blocks[-1].sum(axis=2).max(axis=0)[among]
            chances[among] = seen if len(blocks) == 1 else np.maximum(0.9 * chances[among], seen)
            sweeps += CHAINS * length
            if len(blocks) > 1:
                states[among], errors[among] = (part[among] for part in _pooled(np.array(blocks[1:])))
                if len(blocks) > 4 and (errors * (states.sum(axis=1) > 0.3)).max() < error:
                    break
        return Posterior(states, errors, sweeps)

    def _fades(self, chances: Floats, doubts: Floats | None) -> tuple[Floats, Ints, Ints]:
        """A module's rivals are the likely ones that overlap it, and those whose hits are mostly its own."""
        module, rival, inside = self._overlaps
        large = (row_sizes(self.modules) >= FADING_HITS) & np.isfinite(chances)
        fading = np.where(large, 0.0 if doubts is None else doubts, 0)
        chosen = chances[rival] > np.where(inside > 0.5, 1e-4, 0.02)
        return fading / (fading.sum() or 1), module[chosen].searchsorted(np.arange(self.size + 1)), rival[chosen]

    def _log_priors(self, parameters: Parameters) -> Floats:
        log_odds = special.logit(parameters.prior) + np.log(parameters.weights)
        return np.asarray(log_odds + self.misses[:, None] * np.log1p(-parameters.penetrances))

    def _enumerate(self, members: Ints, parameters: Parameters) -> Floats:
        own = self.modules[members]
        genes, choices = np.unique(own.indices), parameters.penetrances.shape[1] + 1
        settings = np.indices((choices,) * len(members)).reshape(len(members), -1).T
        priors, fails = (
            np.column_stack([np.zeros(len(members)), table[members]])[np.arange(len(members)), settings]
            for table in (self._log_priors(parameters), np.log1p(-parameters.penetrances))
        )
        no_hit = (1 - parameters.p_other) * np.exp(fails @ own[:, genes].toarray())
        chances = special.softmax(priors.sum(axis=1) + np.log1p(-self.c[genes] * no_hit).sum(axis=1))
        return np.array([np.bincount(column, chances, choices)[1:] for column in settings.T])


def _pooled(blocks: Floats) -> tuple[Floats, Floats]:
    """From blocks by chains by modules by penetrances. The error is the worse of between chains and between blocks."""
    on = blocks.sum(axis=3)
    between_chains = on.mean(axis=0).std(axis=0, ddof=1) / np.sqrt(on.shape[1])
    between_blocks = on.std(axis=(0, 1), ddof=1) / np.sqrt(on.shape[0] * on.shape[1])
    return blocks.mean(axis=(0, 1)), np.maximum(between_chains, between_blocks)


def _advance(shared: tuple[Network, Parameters, Floats, Floats], job: tuple[Ints, int, int]) -> tuple[Ints, Floats]:
    (network, parameters, chances, doubts), (state, sweeps, seed) = shared, job
    state = state.copy()
    return state, network.sample(parameters, state, sweeps, seed, chances, doubts)[0]


def _swap_pairs(shared: sparse.csr_array) -> Ints:
    """Each module with the few that share most of its hits."""
    cells, own = sparse.coo_array(shared), shared.diagonal()
    overlap = np.where(cells.row == cells.col, 0, cells.data / (own[cells.row] + own[cells.col] - cells.data))
    order = np.lexsort((cells.col, -overlap, cells.row))
    place = np.arange(len(order)) - cells.row[order].searchsorted(cells.row[order])
    chosen = order[(place < SWAP_PARTNERS) & (overlap[order] > 0.2)]
    return np.unique(np.sort(np.column_stack([cells.row[chosen], cells.col[chosen]]), axis=1), axis=0).astype(np.int64)


def _overlaps(shared: sparse.csr_array) -> tuple[Ints, Ints, Floats]:
    """Each large module, the others that it overlaps markedly, and the share of their hits that it holds."""
    cells, hits = sparse.coo_array(shared), shared.diagonal()
    inside = cells.data / hits[cells.col]
    kept = (hits[cells.row] >= FADING_HITS) & (cells.row != cells.col) & (inside > 0.15)
    return cells.row[kept], cells.col[kept].astype(np.int64), inside[kept]
