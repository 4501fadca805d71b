"""The sampler of the noisy-OR network: Gibbs updates, swaps of overlapping modules, and fades of large ones."""

from typing import NamedTuple

import numpy as np

from slgraph.algorithms.compiled import kernel, reordering_kernel
from slgraph.core.arrays import Floats, Ints

FADE_STEPS = 12
SWEEPS_PER_FADE = 4


class Moves(NamedTuple):
    """What a chain may do. Module j is updated every `periods[j]` sweeps, a power of two."""

    among: Ints
    periods: Ints
    swaps: Ints
    # Each module's chance of being the one to fade, and in compressed rows the modules that then make way.
    fading: Floats
    rival_starts: Ints
    rivals: Ints


@kernel
def run_chain(
    starts: Ints, genes: Ints, c: Floats, misses: Floats, theta: Floats, log_priors: Floats, p_other: float,
    state: Ints, moves: Moves, sweeps: int, seed: int,
) -> tuple[Floats, float, Floats]:  # fmt: skip
    """`state` is each module's penetrance column, or -1 for off. Conditional chances are averaged, not draws."""
    np.random.seed(seed)
    states, caused, others = np.zeros(theta.shape), np.zeros(len(theta)), 0.0
    odds, rival = np.empty(theta.shape[1]), np.empty(theta.shape[1])
    # `failing` is c times the chance that every cause of the gene fails, and `gains` is its odds.
    failing, gains = np.empty(len(c)), np.empty(len(c))
    periods, swaps = moves.periods, moves.swaps
    for sweep in range(sweeps):
        for g in range(len(c)):  # afresh, so that rounding cannot build up
            failing[g] = c[g] * (1 - p_other)
            gains[g] = failing[g] / (1 - failing[g])
        for j in moves.among:
            if state[j] >= 0:
                _scale(failing, gains, genes[starts[j] : starts[j + 1]], 1 - theta[j, state[j]])
        if sweep % SWEEPS_PER_FADE == 0 and moves.fading.any():
            j = _draw(moves.fading)
            making_way = moves.rivals[moves.rival_starts[j] : moves.rival_starts[j + 1]]
            _fade(j, making_way, starts, genes, misses[j], theta, log_priors, state, failing, gains)
        for j in moves.among:
            if (sweep + 1) & (periods[j] - 1):
                continue
            own = genes[starts[j] : starts[j + 1]]
            on = _lift(j, own, theta, log_priors, state, failing, gains, odds)
            for k in range(len(odds)):
                states[j, k] += periods[j] * on * odds[k]
            if len(odds) == 1:
                for g in own:
                    caused[j] += periods[j] * on * theta[j, 0] / (1 - failing[g] * (1 - theta[j, 0]))
            _place(j, own, on, theta, state, failing, gains, odds)
        for s in range(sweep & 1, len(swaps), 2):
            # Where exactly one of two overlapping modules is on, choose again which.
            j, other = (swaps[s, 0], swaps[s, 1]) if state[swaps[s, 0]] >= 0 else (swaps[s, 1], swaps[s, 0])
            if state[j] >= 0 > state[other]:
                own, theirs = genes[starts[j] : starts[j + 1]], genes[starts[other] : starts[other + 1]]
                _scale(failing, gains, own, 1 / (1 - theta[j, state[j]]))
                lead = _weigh(gains, theirs, theta[other], log_priors[other], rival)
                lead -= _weigh(gains, own, theta[j], log_priors[j], odds)
                if np.random.random() < 1 / (1 + np.exp(-lead)):
                    state[j], state[other], j, own = -1, _draw(rival), other, theirs
                else:
                    state[j] = _draw(odds)
                _scale(failing, gains, own, 1 - theta[j, state[j]])
        for g in range(len(c)):
            others += p_other * (1 + gains[g])
    return states / sweeps, others / sweeps, caused / sweeps


@kernel
def _fade(
    j: int, rivals: Ints, starts: Ints, genes: Ints, misses: float, theta: Floats, log_priors: Floats, state: Ints,
    failing: Floats, gains: Floats,
) -> None:  # fmt: skip
    """Switch module j in small steps of penetrance, between which its rivals adapt, and accept or refuse the whole.

    One large module and several small ones can explain the same hits, and single updates seldom cross between them.
    """
    own, odds = genes[starts[j] : starts[j + 1]], np.empty(theta.shape[1])
    new_state, new_failing, new_gains, rising = state.copy(), failing.copy(), gains.copy(), state[j] < 0
    # A column is proposed by how well it suits the module's share of hits, which no move changes.
    suits = np.exp(-30 * (theta[j] - len(own) / (len(own) + misses) + 0.05) ** 2)
    column = _draw(suits / suits.sum()) if rising else state[j]
    entry = log_priors[j, column] - np.log(suits[column] / suits.sum())
    gain, order = entry if rising else -entry, np.random.permutation(rivals)
    factor = (1 - theta[j, column]) ** ((1 if rising else -1) / FADE_STEPS)
    for step in range(FADE_STEPS):
        # A random order is as likely as its reverse, so the way back is the mirror of this one.
        for other in order if step else order[:0]:
            theirs = genes[starts[other] : starts[other + 1]]
            on = _lift(other, theirs, theta, log_priors, new_state, new_failing, new_gains, odds)
            _place(other, theirs, on, theta, new_state, new_failing, new_gains, odds)
        for g in own:
            gain += np.log1p((1 - factor) * new_gains[g])
        _scale(new_failing, new_gains, own, factor)
    if np.log(np.random.random()) < gain:
        new_state[j] = column if rising else -1
        for k in range(len(state)):
            state[k] = new_state[k]
        for g in range(len(gains)):
            failing[g], gains[g] = new_failing[g], new_gains[g]


@kernel
def _lift(
    j: int, own: Ints, theta: Floats, log_priors: Floats, state: Ints, failing: Floats, gains: Floats, odds: Floats
) -> float:
    """Take module j out, and return its chance of being on, given the others."""
    if state[j] >= 0:
        _scale(failing, gains, own, 1 / (1 - theta[j, state[j]]))
    return float(1 / (1 + np.exp(-_weigh(gains, own, theta[j], log_priors[j], odds))))


@kernel
def _place(
    j: int, own: Ints, on: float, theta: Floats, state: Ints, failing: Floats, gains: Floats, odds: Floats
) -> None:
    state[j] = _draw(odds) if np.random.random() < on else -1
    if state[j] >= 0:
        _scale(failing, gains, own, 1 - theta[j, state[j]])


@kernel
def _scale(failing: Floats, gains: Floats, genes: Ints, factor: float) -> None:
    for g in genes:
        failing[g] *= factor
        gains[g] = failing[g] / (1 - failing[g])


@reordering_kernel
def _weigh(gains: Floats, genes: Ints, theta: Floats, log_priors: Floats, odds: Floats) -> float:
    """The log-odds of a module being on, given the others. `odds` receives the shares of its penetrances."""
    best = -1e300
    for k in range(len(theta)):
        total, penetrance = log_priors[k], theta[k]
        for start in range(0, len(genes), 48):  # short enough for a product to stay in range
            product = 1.0
            for p in range(start, min(start + 48, len(genes))):
                product *= 1 + penetrance * gains[np.uint32(genes[p])]
            total += np.log(product)
        odds[k], best = total, max(best, total)
    total = 0.0
    for k in range(len(theta)):
        odds[k] = np.exp(odds[k] - best) if odds[k] > best - 25 else 0.0
        total += odds[k]
    for k in range(len(theta)):
        odds[k] /= total
    return float(best + np.log(total))


@kernel
def _draw(chances: Floats) -> int:
    left = np.random.random()
    for k in range(len(chances)):
        left -= chances[k]
        if left < 0:
            return k
    return int(np.argmax(chances))
