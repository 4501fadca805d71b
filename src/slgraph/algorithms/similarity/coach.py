"""COACH: protein complexes as dense cores with attachments (Wu, Li, Kwoh and Ng 2009)."""

import numpy as np
from scipy import sparse

from slgraph.algorithms.blocks import compact
from slgraph.algorithms.compiled import kernel
from slgraph.core.arrays import Flags, Ints, incidence, row_sizes


def coach(
    network: sparse.csr_array, *, density: float = 0.7, affinity: float = 0.225, closeness: float = 0.5
) -> sparse.csr_array:
    """Predict complexes, as genes by complexes.

    Each gene's neighbourhood yields cores of at least `density`. Of two cores whose overlap
    |X ∩ Y|² / (|X| |Y|) reaches `affinity`, the one with the greater density times size stays. A core then
    gains every gene that is adjacent to more than `closeness` of it. Genes are visited in order, and ties
    go to the first: the result depends on both.
    """
    network = compact(network.astype(bool))
    connected = np.flatnonzero(row_sizes(network) > 1)
    stored = _Cores(network.shape[0], affinity)
    for gene in connected:
        members, local = _neighbourhood(network.indptr, network.indices, int(gene))
        for core, weight in zip(*_dense_cores(local, density), strict=True):
            stored.offer(members[core], weight)
    cores = _as_matrix(stored.cores, network.shape[0])
    links = sparse.coo_array(network @ cores)
    close = links.data > closeness * cores.sum(axis=0)[links.col]
    complexes = sparse.csc_array(cores + incidence(links.row[close], links.col[close], cores.shape))
    complexes.sort_indices()
    distinct = {members.tobytes(): members for members in np.split(complexes.indices, complexes.indptr[1:-1])}
    return _as_matrix([members for members in distinct.values() if len(members)], network.shape[0])


class _Cores:
    def __init__(self, size: int, affinity: float) -> None:
        self.affinity = affinity
        self.cores: list[Ints] = []
        self._weights: list[float] = []
        self._holders: list[list[int]] = [[] for _ in range(size)]
        self._sizes = np.zeros(0)

    def offer(self, core: Ints, weight: float) -> None:
        genes = core.tolist()
        shared = np.bincount(np.concatenate([self._holders[gene] for gene in genes]).astype(int), minlength=1)
        overlaps = shared**2 / (len(core) * self._sizes[: len(shared)]) if self.cores else np.zeros(1)
        place = int(overlaps.argmax())
        if overlaps[place] < self.affinity:
            place = len(self.cores)
            self.cores.append(core)
            self._weights.append(weight)
            self._sizes = np.append(self._sizes, 0)
        elif weight >= self._weights[place]:
            for gene in self.cores[place].tolist():
                self._holders[gene].remove(place)
        else:
            return
        self.cores[place], self._weights[place], self._sizes[place] = core, weight, len(core)
        for gene in genes:
            self._holders[gene].append(place)


def _as_matrix(sets: list[Ints], size: int) -> sparse.csr_array:
    columns = np.repeat(np.arange(len(sets)), [len(members) for members in sets])
    return incidence(np.concatenate([np.zeros(0, int), *sets]), columns, (size, len(sets)))


@kernel
def _neighbourhood(starts: Ints, neighbours: Ints, gene: int) -> tuple[Ints, Flags]:
    """The hubs among a gene and its neighbours, once those of degree 1 are gone, and their links."""
    slots = np.full(len(starts) - 1, -1)
    slots[gene] = 0
    for p in range(starts[gene], starts[gene + 1]):
        slots[neighbours[p]] = 0
    members = np.flatnonzero(slots == 0)
    for pruning in range(3):
        for i, member in enumerate(members):
            slots[member] = i
        local = np.zeros((len(members), len(members)), np.bool_)
        degrees = np.zeros(len(members), np.int64)
        for i, member in enumerate(members):
            for p in range(starts[member], starts[member + 1]):
                if slots[neighbours[p]] >= 0:
                    local[i, slots[neighbours[p]]] = True
                    degrees[i] += 1
        if pruning < 2:
            for member in members:
                slots[member] = -1
            members = members[degrees > 1 if pruning == 0 else degrees * len(members) >= degrees.sum()]
    return members, local


@kernel
def _degrees_within(local: Flags, inside: Flags) -> Ints:
    degrees = np.zeros(len(inside), np.int64)
    for i in np.flatnonzero(inside):
        _shift(degrees, local[i], 1)
    return degrees


@kernel
def _shift(degrees: Ints, links: Flags, by: int) -> None:
    for j in range(len(degrees)):
        degrees[j] += by * links[j]


@kernel
def _dense_cores(local: Flags, density: float) -> tuple[list[Flags], list[float]]:
    """Split the hubs until each part is dense, give each part the hubs that were set aside, and refine it."""
    size = len(local)
    cores, weights = [np.ones(size, np.bool_)][:0], [0.0][:0]
    pending = [(np.ones(size, np.bool_), np.zeros(size, np.bool_))][: size > 1]
    while pending:
        part, set_aside = pending.pop()
        degrees, count = _degrees_within(local, part), part.sum()
        links = degrees[part].sum()
        rest = part & (degrees * count < links)
        if count == 1 or links >= density * count * (count - 1) or not rest.any():
            core, weight = _refine(local, part | set_aside, density)
            if core.sum() > 1 and not (cores and (core == cores[-1]).all()):
                cores.append(core)
                weights.append(weight)
            continue
        hubs, at = set_aside | (part & ~rest), len(pending)
        for first in np.flatnonzero(rest):
            if rest[first]:
                pending.insert(at, (_take_component(local, rest, int(first)), hubs))
    return cores, weights


@kernel
def _take_component(local: Flags, rest: Flags, first: int) -> Flags:
    component, frontier = np.zeros(len(rest), np.bool_), [first]
    component[first], rest[first] = True, False
    while frontier:
        links = local[frontier.pop()]
        for j in range(len(rest)):
            if links[j] and rest[j]:
                component[j], rest[j] = True, False
                frontier.append(j)
    return component


@kernel
def _refine(local: Flags, core: Flags, density: float) -> tuple[Flags, float]:
    """Drop the least linked genes until the core is dense, then add the most linked while it stays so."""
    degrees, count = _degrees_within(local, core), core.sum()
    links = degrees[core].sum()
    while count > 1 and links < density * count * (count - 1):
        least = _extreme(degrees, core, True)
        core[least], links, count = False, links - 2 * degrees[least], count - 1
        _shift(degrees, local[least], -1)
    while count < len(core):
        most = _extreme(degrees, core, False)
        if links + 2 * degrees[most] < density * (count + 1) * count:
            break
        core[most], links, count = True, links + 2 * degrees[most], count + 1
        _shift(degrees, local[most], 1)
    return core, links / max(count - 1, 1)


@kernel
def _extreme(degrees: Ints, core: Flags, inside: bool) -> int:
    """The first gene of least degree inside the core, or of greatest degree outside it."""
    best = -1
    for j in range(len(core)):
        if core[j] == inside and (best < 0 or (degrees[j] < degrees[best] if inside else degrees[j] > degrees[best])):
            best = j
    return best
