"""Compute exact one-sided tests on counts, and Holm's correction for multiple tests.

The usual cases are summed here, since importing SciPy would add a fifth to a small report's time.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from reportgen.stats.arrays import Floats
from reportgen.stats.lazy_scipy import scipy_special

_MOST_DEVIATION_TO_SUM = 3000


def normal_tail(z: float) -> float:
    return math.erfc(z / math.sqrt(2)) / 2


def binomial_tail(hits: float, misses: float, chance: float) -> float:
    """Return the probability of at least this many hits. Counts need not be whole."""
    if hits <= 0 or chance >= 1:
        return 1.0
    trials = hits + misses
    deviation = math.sqrt(trials * chance * (1 - chance))
    mean, offset = trials * chance, hits % 1
    # The terms at fractional counts add up in the same way, unless they reach an end.
    is_inside = _reach(deviation) + 1 < min(mean, trials - mean)
    if ((offset or misses % 1) and not is_inside) or deviation > _MOST_DEVIATION_TO_SUM:
        return float(scipy_special().betainc(hits, misses + 1, chance))
    odds, rest = chance / (1 - chance), trials - offset
    return _summed_tail(
        math.floor(hits), (0, rest), mean, deviation, lambda k: (rest - k) / (k + offset + 1) * odds
    )


def fisher_tail(hits: int, misses: int, other_hits: int, other_misses: int) -> float:
    """Test whether the first group has the higher share of hits, by Fisher's exact test."""
    size, others, all_hits = hits + misses, other_hits + other_misses, hits + other_hits
    total = size + others
    if not (hits and other_misses):
        return 1.0
    mean = size * all_hits / total
    deviation = math.sqrt(mean * (total - all_hits) / total * others / (total - 1))
    if deviation > _MOST_DEVIATION_TO_SUM:
        return normal_tail((hits - 0.5 - mean) / deviation)
    return _summed_tail(
        hits,
        (max(0, all_hits - others), min(size, all_hits)),
        mean,
        deviation,
        lambda k: (all_hits - k) * (size - k) / ((k + 1) * (others - all_hits + k + 1)),
    )


def _reach(deviation: float) -> float:
    """Return how far from the mean a term becomes too small for a float."""
    return 40 * deviation + 300


def _summed_tail(
    observed: float,
    support: tuple[float, float],
    mean: float,
    deviation: float,
    next_over_this: Callable[[Floats], Floats],
) -> float:
    """Sum an upper tail from the ratios of successive terms, which need no factorials."""
    reach = _reach(deviation)
    first = max(support[0], math.floor(mean - reach))
    last = min(support[1], math.ceil(mean + reach))
    ratios = next_over_this(first + np.arange(last - first, dtype=np.float64))
    logs = np.concatenate([[0], np.cumsum(np.log(ratios))])
    terms = np.exp(logs - logs.max())
    return min(float(terms[max(int(observed - first), 0) :].sum() / terms.sum()), 1.0)


def holm(p_values: ArrayLike) -> Floats:
    """Adjust p-values so that the chance of any false alarm among them stays at the level used."""
    raw = np.asarray(p_values, np.float64)
    order = np.argsort(raw, kind="stable")
    adjusted = np.empty(len(raw))
    adjusted[order] = np.maximum.accumulate(raw[order] * np.arange(len(raw), 0, -1))
    return np.minimum(adjusted, 1)
