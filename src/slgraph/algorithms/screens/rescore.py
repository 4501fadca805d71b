"""Rank a screen's genes by their own evidence plus a network prior whose weight the screen itself decides."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse, special, stats

from slgraph.core.arrays import Flags, Floats

# The shares of a screen whose ranks carry evidence, that the prior is fitted to, and that keep their places.
INFORMATIVE, FITTED, PINNED = 1 / 18, 1 / 90, 1 / 900
# The likelihood-ratio statistic below which the network is ignored.
LEAST_STATISTIC = 16
PRIOR_WEIGHT = 2


@dataclass(frozen=True)
class Rescored:
    """Arrays have an entry per gene. `score` is NaN for a gene that was not screened."""

    score: Floats
    prior: Floats
    # The best z-score of the gene's neighbours in any network.
    support: Floats
    signal: Floats
    weights: dict[str, float]
    statistic: float


def shared_sets(memberships: sparse.csr_array) -> sparse.csr_array:
    """A network in which each set that two genes share adds 1 / (its size - 1)."""
    sizes = memberships.sum(axis=0)
    links = sparse.csr_array(memberships @ sparse.diags_array(1 / np.maximum(sizes - 1, 1)) @ memberships.T)
    links.setdiag(0)
    links.eliminate_zeros()
    return links


def rescore(
    ranks: Floats, hits: Flags, networks: Mapping[str, sparse.csr_array], evidence: Floats | None = None
) -> Rescored:
    """`ranks` is 1 for the strongest gene and NaN for one not screened. `evidence` is minus a log p-value.

    Each network gives a gene the z-score of its neighbours' signal, which is 0 on average whatever its
    degree. A logistic regression of the screen's top genes on those scores weighs the networks.
    """
    screened = np.isfinite(ranks)
    count = screened.sum()
    only_calls = len(np.unique(ranks[screened])) <= 2
    signal = hits.astype(float) if only_calls else np.clip(np.log(max(count * INFORMATIVE, 50) / ranks), 0, 4)
    signal = np.where(screened, (signal - signal[screened].mean()) / (signal[screened].std() or 1), 0)
    z = np.column_stack([_neighbour_scores(network, signal, screened) for network in networks.values()])
    x = 2 * np.arcsinh(z / 2)
    top = hits if only_calls else ranks <= max(count * FITTED, 25)
    slopes, statistic = _fit(x[screened], top[screened])
    slopes = slopes * (statistic >= LEAST_STATISTIC)
    prior = PRIOR_WEIGHT * x @ slopes
    score = (-np.log(ranks) if evidence is None else evidence) + prior
    # The strongest hits need no neighbours to be believed.
    pinned = ranks <= max(round(count * PINNED), 3)
    if slopes.any() and pinned.any() and not pinned[screened].all():
        score[pinned] = np.nanmax(score[~pinned]) + np.log((ranks[pinned].max() + 1) / ranks[pinned])
    return Rescored(score, prior, z.max(axis=1), signal, dict(zip(networks, slopes.tolist(), strict=True)), statistic)


def responsible_neighbours(network: sparse.csr_array, signal: Floats, count: int = 3) -> list[list[int]]:
    """For each gene, the neighbours that add most to its support."""
    pulls = sparse.coo_array(network @ sparse.diags_array(np.maximum(signal, 0)))
    strong = pulls.data > 0
    rows, columns = pulls.row[strong], pulls.col[strong]
    order = np.lexsort((columns, -pulls.data[strong], rows))
    return [
        part[:count].tolist() for part in np.split(columns[order], rows[order].searchsorted(np.arange(1, len(signal))))
    ]


def recurrence(network: sparse.csr_array, hits: Flags, others: list[Flags]) -> tuple[Floats, Floats]:
    """In how many other screens each hit recurs, and how alike its hit neighbours are there (mean Jaccard)."""
    links = network.astype(bool).astype(np.float32)
    times, overlaps, compared = np.zeros((3, len(hits)))
    for other in others:
        shared, either = links @ (hits & other).astype(float), links @ (hits | other).astype(float)
        times += hits & other
        compared += hits & other & (either > 0)
        overlaps += (hits & other) * shared / np.maximum(either, 1)
    return times, np.divide(overlaps, compared, out=np.full(len(hits), np.nan), where=compared > 0)


def final_ranks(score: Floats, ranks: Floats) -> Floats:
    """Ranks by score. Equal scores keep the screen's order, and stay tied only if they were tied in it."""
    order = stats.rankdata(-score, "dense", nan_policy="omit") * (np.nanmax(ranks) + 1) + ranks
    return np.asarray(stats.rankdata(order, nan_policy="omit"))


def _neighbour_scores(network: sparse.csr_array, signal: Floats, screened: Flags) -> Floats:
    norms = np.sqrt(network.multiply(network) @ screened.astype(float))
    return np.asarray(np.divide(network @ signal, norms, out=np.zeros(len(signal)), where=norms > 0))


def _fit(x: Floats, top: Flags) -> tuple[Floats, float]:
    """Slopes of at least 0, and the likelihood-ratio statistic against none."""
    if top.all() or not top.any():
        return np.zeros(x.shape[1]), 0.0

    def loss(parameters: Floats) -> tuple[float, Floats]:
        margins = parameters[0] + x @ parameters[1:]
        residuals = special.expit(margins) - top
        return np.logaddexp(0, margins).sum() - margins[top].sum(), np.concatenate([[residuals.sum()], residuals @ x])

    start = np.concatenate([[special.logit(top.mean())], np.zeros(x.shape[1])])
    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", bounds=[(None, None)] + [(0, 5)] * x.shape[1])
    return found.x[1:], float(2 * (loss(start)[0] - found.fun))
