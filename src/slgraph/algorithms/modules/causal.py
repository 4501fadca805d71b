"""Fit the noisy-OR network (Wang, Sun and Chen 2008) to a list of hits, and predict unlabelled genes."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import optimize, sparse

from slgraph.algorithms.modules.enrichment import ALPHA, hypergeometric, representatives
from slgraph.algorithms.modules.noisy_or import Network, Parameters, Posterior
from slgraph.core.arrays import Flags, Floats, Ints, row_sizes

CALLED = 0.7
# With lower penetrances, many large and vague modules would share the posterior, and none be called.
PENETRANCES = np.array([0.3, 0.45, 0.6, 0.75, 0.88, 0.98])
ROUNDS, SWEEPS_PER_ROUND = 24, 16
QUICK_SWEEPS, MOST_SWEEPS = 512, 200_000
# Sampling also stops after this much work, which takes a few seconds. A sweep costs 1 per membership.
MOST_WORK, WORK_PER_MODULE = 4_800_000_000, 100
# Pretended modules per penetrance, which keep the fitted chances of the penetrances from collapsing.
USUAL_MODULES = 2
LEAST_P_OTHER = 1e-4
# "bayes" averages over each module's penetrance. "em" fits one value for it, as the thesis does.
Method = Literal["bayes", "em"]


@dataclass(frozen=True)
class Settings:
    """`prior` and `p_other` are fitted unless given. `local` judges each module as if there were no other."""

    method: Method = "bayes"
    prior: float | None = None
    p_other: float | None = None
    local: bool = False
    # A quick fit serves for predictions, which sum over many modules, but not for one module's posterior.
    quick: bool = False


@dataclass(frozen=True)
class Fit:
    """Arrays have an entry per module. One that failed the filter has a posterior of 0, and no `leader`."""

    p_value: Floats
    # The module that stands for this one and others nearly equal to it, or -1.
    leader: Ints
    posterior: Floats
    error: Floats
    penetrance: Floats
    prior: float
    p_other: float

    @property
    def leads(self) -> Flags:
        return np.asarray(self.leader == np.arange(len(self.leader)))

    def predict(self, modules: sparse.csr_array) -> Floats:
        """The chance that a module makes each gene a hit: the thesis's equation 2.3."""
        fails = np.log1p(-np.nan_to_num(self.posterior * self.penetrance) * self.leads)
        return np.asarray(-np.expm1(fails @ modules))


def fit(
    modules: sparse.csr_array, hits: Flags, settings: Settings, rng: np.random.Generator, ratios: Floats | None = None
) -> Fit:
    """`modules` has a column per background gene. `ratios` are likelihood ratios that replace the hard calls."""
    p_values = hypergeometric(modules, hits)
    enriched = np.flatnonzero(p_values < ALPHA)
    leader = np.full(len(p_values), -1)
    leader[enriched] = enriched[representatives(modules[enriched], p_values[enriched])]
    candidates, place = np.unique(leader[enriched], return_inverse=True)
    network = Network(modules[candidates], np.where(hits, np.inf, 0) if ratios is None else ratios)
    # The prior is over all modules, so that the filter's choice of the best is paid for.
    considered = (row_sizes(modules) > 0).sum() - len(enriched) + len(candidates)
    parameters = _estimate(network, _first_guess(modules[candidates], hits, settings), settings, considered, rng)
    if settings.local:
        found = Posterior(network.alone(parameters), np.zeros(len(candidates)), 0)
    else:
        sweeps = QUICK_SWEEPS if settings.quick else _affordable_sweeps(network)
        found = network.posterior(parameters, rng, most_sweeps=sweeps)
    on = found.states.sum(axis=1)
    penetrances = np.divide(
        (found.states * parameters.penetrances).sum(axis=1), on, out=np.full(len(on), np.nan), where=on > 0
    )
    posterior, error, penetrance = np.zeros(len(leader)), np.zeros(len(leader)), np.full(len(leader), np.nan)
    posterior[enriched], error[enriched], penetrance[enriched] = (
        np.minimum(on, 1)[place],
        found.error[place],
        penetrances[place],
    )
    return Fit(p_values, leader, posterior, error, penetrance, parameters.prior, parameters.p_other)


def likelihood_ratios(p_values: Floats) -> Floats:
    """From a mixture of uniform p-values and a beta(a, 1) share of true hits, fitted by maximum likelihood."""
    logs = np.log(np.clip(p_values, 1e-100, 1))

    def loss(parameters: Floats) -> float:
        share, a = parameters
        return float(-np.logaddexp(np.log1p(-share), np.log(share * a) + (a - 1) * logs).sum())

    # Above a = 0.3, "true" p-values would look so like uniform ones that every gene could be a hit.
    _, a = optimize.minimize(loss, [0.05, 0.15], bounds=[(1e-4, 0.9), (0.01, 0.3)]).x
    return np.asarray(np.minimum(a * np.exp((a - 1) * logs), 1e12))


def _affordable_sweeps(network: Network) -> int:
    work = network.modules.nnz + WORK_PER_MODULE * network.size
    return int(np.clip(MOST_WORK // max(work, 1), 8 * QUICK_SWEEPS, MOST_SWEEPS))


def _first_guess(candidates: sparse.csr_array, hits: Flags, settings: Settings) -> Parameters:
    outside = hits[np.bincount(candidates.indices, minlength=len(hits)) == 0]
    p_other = settings.p_other or max((outside.sum() + hits.mean()) / (len(outside) + 1), LEAST_P_OTHER)
    if settings.method == "em":
        shares = np.clip(candidates @ hits.astype(float) / row_sizes(candidates), 0.01, 0.99)
        return Parameters(shares[:, None], np.ones(1), settings.prior or 0.1, p_other)
    weights = np.full(len(PENETRANCES), 1 / len(PENETRANCES))
    return Parameters(np.tile(PENETRANCES, (candidates.shape[0], 1)), weights, settings.prior or 0.1, p_other)


def _estimate(
    network: Network, parameters: Parameters, settings: Settings, considered: int, rng: np.random.Generator
) -> Parameters:
    """EM with Gibbs sampling. Over the second half the statistics are averaged, so that the estimates settle."""
    state, sizes = np.full(network.size, -1), network.misses + row_sizes(network.modules)
    averages: list[Floats] = []
    chances = np.ones(network.size)
    for step in range(ROUNDS):
        if settings.local:
            states, p_other = network.alone(parameters), parameters.p_other
            theta = parameters.penetrances[:, 0]
            failing = (
                network.c[network.modules.indices] * (1 - p_other) * np.repeat(1 - theta, row_sizes(network.modules))
            )
            caused: Floats = (
                states[:, 0]
                * theta
                * np.bincount(
                    np.repeat(np.arange(network.size), row_sizes(network.modules)), 1 / (1 - failing), network.size
                )
            )
        else:
            sweeps, doubts = SWEEPS_PER_ROUND, None
            if step >= ROUNDS // 2 - 2 and not settings.quick:  # noise in the parameters would move every posterior
                sweeps *= int(np.clip(_affordable_sweeps(network) // 2500, 1, 16))
                doubts = chances * (1 - chances.clip(max=1)) + 1e-3
            seed = int(rng.integers(2**31))
            states, p_other, caused = network.sample(parameters, state, sweeps, seed, chances, doubts)
            chances = np.maximum(states.sum(axis=1), chances / 10)
        share = 1 / max(step - ROUNDS // 2 + 1, 1)
        new = [states, np.array(p_other), caused]
        averages = [old + share * (value - old) for old, value in zip(averages or new, new, strict=True)]
        states, on = averages[0], averages[0].sum(axis=1)
        parameters = replace(
            parameters,
            prior=settings.prior or min((on.sum() + 0.25) / (considered + 1), 0.5),
            p_other=settings.p_other or float(np.clip(averages[1], LEAST_P_OTHER, 0.99)),
            weights=(states.sum(axis=0) + USUAL_MODULES) / (on.sum() + USUAL_MODULES * states.shape[1]),
        )
        if settings.method == "em":
            fitted = np.divide(averages[2], sizes * on, out=parameters.penetrances[:, 0].copy(), where=on > 1e-12)
            parameters = replace(parameters, penetrances=np.clip(fitted, 1e-3, 0.999)[:, None])
    return parameters
