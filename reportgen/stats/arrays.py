"""Define the array types and helpers that the statistics share."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Numbers = Floats | float
_BLOCK = 1 << 16


def sums(group: Ints, amounts: ArrayLike, groups: int) -> Floats:
    totals = np.bincount(group, np.asarray(amounts, np.float64), groups)
    return totals.astype(np.float64, copy=False)


def counts(codes: NDArray[np.integer[Any]], groups: int) -> Ints:
    """Count each code. `np.bincount` alone would copy millions of small codes into large ones."""
    total, step = np.zeros(groups, np.int64), max(_BLOCK, groups)
    for start in range(0, len(codes), step):
        total += np.bincount(codes[start : start + step], minlength=groups)
    return total


def positions(ordered: Floats, values: Floats) -> Ints:
    """Return what `np.searchsorted` does. Searching in order takes half the time."""
    found = np.empty(len(values), np.int64)
    for start in range(0, len(values), _BLOCK):
        block = values[start : start + _BLOCK]
        order = block.argsort()
        found[start + order] = np.searchsorted(ordered, block[order])
    return found


def dot(*factors: Floats) -> float:
    """Sum the products, with no array in between."""
    return float(np.einsum(",".join("i" * len(factors)), *factors))


def divide(top: ArrayLike, bottom: ArrayLike, otherwise: float = np.nan) -> Floats:
    """Divide, and return `otherwise` where the denominator is 0."""
    quotient = np.empty(np.broadcast(top, bottom).shape)
    quotient.fill(otherwise)
    np.divide(top, bottom, out=quotient, where=np.not_equal(bottom, 0))
    return quotient


def run_starts(ordered: Floats) -> Ints:
    """Return where each run of equal values starts."""
    is_first = np.ones(len(ordered), np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
    return np.flatnonzero(is_first)


def effective_size(weight: float, squared_weight: float) -> float:
    """Return Kish's effective sample size, from summed weights and summed squared weights."""
    return weight**2 / squared_weight if weight else 0.0
