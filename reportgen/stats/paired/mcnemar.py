"""Estimate the change in a proportion, with the McNemar test that agrees with its interval."""

import numpy as np

from reportgen.copying import replace
from reportgen.stats.arrays import Bools, Floats
from reportgen.stats.estimate import Estimate, with_interval
from reportgen.stats.intervals.methods import PAIRED_EXACT, PAIRED_WALD, TANGO
from reportgen.stats.intervals.proportion import BinomialCounts, exact_lower, mid_p_lower
from reportgen.stats.intervals.region import directions, shifted_shares
from reportgen.stats.metrics.metric import SIGNED
from reportgen.stats.paired.normal import normal_difference
from reportgen.stats.paired.tango import PairedCounts, tango
from reportgen.stats.settings import Settings
from reportgen.stats.significance import binomial_tail

# These mark what was gained, what was lost, and all that the proportion counts.
Moves = tuple[Bools, Bools, Bools]
_STEPS_PER_RIGHT_ANGLE = 16


def mcnemar_p(gained: float, lost: float) -> float:
    """Return the two-sided p-value, from the effective numbers of discordant samples."""
    return min(2 * binomial_tail(max(gained, lost), min(gained, lost), 0.5), 1.0)


def share_difference(
    count: Floats, squared_weight: Floats, moves: Moves, settings: Settings
) -> Estimate:
    """Estimate the change in a proportion, from cells or rows."""
    gained, lost, size = weights = [count[cells].sum() for cells in moves]
    value = float((gained - lost) / size)
    if settings.interval == "exact":
        return _exact(value, count, squared_weight, moves, settings.z)
    squares = [squared_weight[cells].sum() for cells in moves]
    if settings.is_classic:
        up, down, everyone = squares
        spread = up + down - 2 * value * (up - down) + value**2 * everyone
        return normal_difference(
            value, max(spread, 0) ** 0.5 / size, settings.z, PAIRED_WALD, SIGNED
        )
    _, low, high, p = tango(*PairedCounts.of(weights, squares), settings.z)
    return replace(with_interval(value, low, high, TANGO, SIGNED), p=float(p))


def _exact(value: float, count: Floats, squared_weight: Floats, moves: Moves, z: float) -> Estimate:
    """Build the interval that agrees with the exact test.

    The change is the share of samples that moved, times the balance of the moves. Its range is
    taken over a joint region for those two, with exact limits for the balance. So it leaves
    out 0 just when the balance differs from even, which is McNemar's test.
    """
    lengths, (first, second) = directions(2, _STEPS_PER_RIGHT_ANGLE)
    gained, lost, counted = moves
    changed = gained | lost
    how_many = BinomialCounts.where(changed, counted & ~changed, count, squared_weight)
    which_way = BinomialCounts.where(gained, lost, count, squared_weight)
    share, _ = shifted_shares(how_many, z * lengths, first, mid_p_lower)
    up, down = shifted_shares(which_way, z * lengths, second, exact_lower)
    change = share * (up - down)
    estimate = with_interval(value, np.min(change), np.max(change), PAIRED_EXACT, SIGNED)
    return replace(estimate, p=mcnemar_p(*map(float, which_way)))
