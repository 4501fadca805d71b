"""P-values that hold for heavy-tailed gene effects.

The null distribution is that of the statistic when the alteration is dealt to lines at random, within
lineages and at the rate that the covariates predict. A saddlepoint approximation gives its far tail,
which would take millions of permutations to count.
"""

import math

import numpy as np
from scipy import special

from slgraph.algorithms.compiled import kernel
from slgraph.algorithms.panel.regression import Adjusted, adjust
from slgraph.core.arrays import Flags, Floats, Ints


def expected_rates(altered: Flags, lineages: Ints, covariates: Floats) -> Floats:
    """Each line's chance of each alteration, from its lineage and covariates."""
    fitted = altered - adjust(np.ascontiguousarray(altered.T, float), lineages, covariates).residuals.T
    return np.asarray(np.clip(fitted, 0, 1))


def lower_tails(adjusted: Adjusted, altered: Flags, rates: Floats, alterations: Ints, targets: Ints) -> Floats:
    """For each listed pair, the chance that the altered lines' residuals sum to as little as they do."""
    # Dealing a fixed number to each lineage spreads the sum more than independent draws, by n / (n - 1).
    widening = np.sqrt(1 / np.maximum(1 - adjusted.shares, 0.5))[adjusted.lineages]
    residuals, widened = (np.ascontiguousarray(own.T) for own in (adjusted.residuals, adjusted.residuals * widening))
    return np.asarray(special.ndtr(_normal_scores(residuals, widened, altered, rates, alterations, targets)))


@kernel
def _normal_scores(
    residuals: Floats, widened: Floats, altered: Flags, rates: Floats, alterations: Ints, targets: Ints
) -> Floats:
    """Barndorff-Nielsen's formula for a sum of residuals, each drawn with its line's chance."""
    out = np.zeros(len(targets))
    for pair in range(len(targets)):
        values, chances = widened[targets[pair]], rates[alterations[pair]]
        observed = ((altered[alterations[pair]] - chances) * residuals[targets[pair]]).sum()
        spread = math.sqrt((values**2 * chances * (1 - chances)).sum())
        if not observed < -spread:  # near the middle the normal curve is good enough, and the formula unstable
            out[pair] = observed / spread if spread > 0 else 0
            continue
        # Newton's method for the tilt whose mean is the observed sum, kept within a bracket.
        low, high, tilt = -100 / np.abs(values).max(), 0.0, 0.0
        cumulant, mean, variance = 0.0, 0.0, spread**2
        for _ in range(60):
            proposed = tilt - (mean - observed) / variance
            tilt = proposed if low < proposed < high else (low + high) / 2
            cumulant, mean, variance = _cumulants(values, chances, tilt)
            if abs(mean - observed) < 0.01 * math.sqrt(variance):
                break
            low, high = (low, tilt) if mean > observed else (tilt, high)
        w = -math.sqrt(2 * max(tilt * observed - cumulant, 1e-12))
        out[pair] = w + math.log(tilt * math.sqrt(max(variance, 1e-6 * spread**2)) / w) / w
    return out


@kernel
def _cumulants(values: Floats, chances: Floats, tilt: float) -> tuple[float, float, float]:
    """The centred cumulant generating function, and its first two derivatives."""
    cumulant, product, mean, variance = 0.0, 1.0, 0.0, 0.0
    for line in range(len(values)):
        value, chance = values[line], chances[line]
        if 0 < chance < 1:
            weight = chance * math.exp(tilt * value)
            total = 1 - chance + weight
            tilted = weight / total
            mean += value * (tilted - chance)
            variance += value * value * tilted * (1 - tilted)
            cumulant -= tilt * value * chance
            product *= total
            if not 1e-100 < product < 1e100:  # one logarithm serves many lines
                cumulant, product = cumulant + math.log(product), 1.0
    return cumulant + math.log(product), mean, variance
