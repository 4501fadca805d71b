"""Features from the network of known lethal pairs. A pair's own edge is left out of each."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy import sparse

from slgraph.algorithms.blocks import Block, lookup, product
from slgraph.algorithms.lethality.evidence import Evidence
from slgraph.algorithms.lethality.labels import Labels
from slgraph.algorithms.similarity.profiles import scale_rows, tf_idf
from slgraph.core.arrays import Floats, Ints

# The rate at which a walk on the network is lost at each gene, gamma in Qi et al. 2008.
LOSS = 8


class KnownPairs:
    def __init__(self, evidence: Evidence, labels: Labels) -> None:
        self._evidence, self._labels = evidence, labels
        self._network = labels.network(evidence.size)
        self._own_edge = lookup(self._network)
        self._degrees = self._network.sum(axis=1).astype(np.float32)
        self._steps = scale_rows(self._network, self._degrees + LOSS)

    def degree(self, choose: Callable[[Floats], Block]) -> Block:
        chosen = choose(self._degrees)
        return lambda a, b: chosen(a, b) - self._own_edge(a, b)

    def even_kernel(self) -> Block:
        """Walks of two steps: the first term of Qi's even diffusion kernel, before scaling by the ends."""
        return product(self._network, self._steps.T)

    def odd_kernel(self) -> Block:
        """Walks of three steps: the first term of Qi's odd kernel that is not the pair's own edge."""
        two_steps = self._network @ self._steps
        returns, damping = two_steps.diagonal().astype(np.float32), 1 / (self._degrees + LOSS)
        walks = product(two_steps, self._steps.T)

        def block(a: Ints, b: Ints) -> Floats:
            edge = self._own_edge(a, b)
            over_edge = edge * (returns[a] * damping[a] + returns[b] * damping[b] - edge**2 * damping[a] * damping[b])
            return _without(walks(a, b), over_edge)

        return block

    def genetic_cosine(self) -> Block:
        return product(self._genetic_profiles)

    def genetic_paths(self) -> Block:
        return _both_ways(product(self._genetic_profiles, self._steps))

    def of_similar(self, source: str, *, newer: bool) -> Block:
        directed = lookup(self._evidence.neighbours[source] @ self._network)
        return lambda a, b: self._choose(a, b, directed(a, b), directed(b, a), newer)

    def of_gene(self, values: Floats | Ints, *, newer: bool) -> Block:
        own = values.astype(np.float32)
        return lambda a, b: self._choose(a, b, own[a], own[b], newer)

    def between_similar(self, source: str) -> Block:
        similar = self._evidence.neighbours[source]
        walks = product(similar @ self._network, similar)
        over_edge = lookup(similar.multiply(similar.T).multiply(self._network))
        return lambda a, b: _without(walks(a, b), over_edge(a, b))

    def degree_of_similar(self, source: str) -> Floats:
        degrees: Floats = self._evidence.neighbours[source] @ np.log1p(self._degrees)
        return degrees

    def _choose(self, a: Ints, b: Ints, of_a: Floats, of_b: Floats, newer: bool) -> Floats:
        """The value of the gene with fewer known partners, the `newer` one, or of the other."""
        return np.where((self._order[a] < self._order[b]) == newer, of_a, of_b)

    @cached_property
    def _order(self) -> Ints:
        return np.argsort(np.argsort(self._degrees, kind="stable"))

    @cached_property
    def _genetic_profiles(self) -> sparse.csr_array:
        return tf_idf(self._labels.genetic_network(self._evidence.size))


def _both_ways(directed: Block) -> Block:
    return lambda a, b: directed(a, b) + directed(b, a)


def _without(walks: Floats, over_edge: Floats) -> Floats:
    """What rounding leaves of a subtraction must not tell a known pair from others."""
    rest = walks - over_edge
    return np.where(rest > 1e-5 * over_edge, rest, np.float32(0))
