"""Build a normal interval for a difference, with the p-value that agrees with it."""

import numpy as np

from reportgen.copying import replace
from reportgen.stats.arrays import Numbers
from reportgen.stats.estimate import Estimate, with_interval
from reportgen.stats.intervals.methods import IntervalMethod
from reportgen.stats.significance import normal_tail


def normal_difference(
    value: float,
    error: Numbers,
    z: float,
    method: IntervalMethod,
    within: tuple[float, float],
    bias: float = 0.0,
) -> Estimate:
    """Reach `z` standard errors to each side, and further by the bias on the side it points to.

    `error` is one standard error, or one for the lower limit and one for the upper.
    """
    down, up = np.broadcast_to(error, 2).tolist()
    least, most = sorted([value, value - bias])
    estimate = with_interval(value, least - z * down, most + z * up, method, within)
    clear, towards_zero = max(least, -most, 0), down if value > 0 else up
    p = 2 * normal_tail(clear / towards_zero) if towards_zero else float(not clear)
    return replace(estimate, p=p)
