"""Turn a variance into a confidence interval.

A sample variance is 0 on a perfect score, and too small when a rare error happens to be absent. So
each limit also allows for a pseudo-observation: one more sample in its direction.
"""

from typing import NamedTuple, Self

import numpy as np
from msgspec import Struct

from reportgen.stats.estimate import Estimate, with_interval
from reportgen.stats.intervals.methods import IntervalMethod
from reportgen.stats.intervals.proportion import BinomialCounts, mid_p_lower


class PseudoObservation(NamedTuple):
    """One imagined extra sample changes a metric by this mean and this mean square."""

    mean: float
    mean_square: float

    @classmethod
    def of(cls, change: float) -> Self:
        return cls(float(change), float(change) ** 2)

    def weighted(self, weight: float) -> Self:
        """Count the imagined sample as this share of one."""
        return type(self)(self.mean * weight, self.mean_square * weight)


class SamplingError(Struct, frozen=True):
    """A sampling error describes how an estimate varies from one test set to another.

    `down` and `up` are the pseudo-observations for the two limits. `bias` is how much too high the
    estimate tends to be, which moves only the limit on that side. `least_bias` is the part that is
    sure enough to lower the upper limit too. `unknown` is how much the estimate's undefined terms,
    counted as 0, could add.
    """

    variance: float
    down: PseudoObservation
    up: PseudoObservation
    bias: float = 0.0
    unknown: float = 0.0
    least_bias: float = 0.0


def beta_interval(
    value: float,
    sampling_error: SamplingError,
    z: float,
    method: IntervalMethod,
    within: tuple[float, float],
) -> Estimate:
    """Treat a bounded metric as a proportion of as many samples as would give it this variance."""
    least, most = within
    width = most - least

    def reach(room: float, behind: float, bias: float, pseudo: PseudoObservation) -> float:
        """Return the distance from the limit to the end of the range, which is `room` away."""
        bias = min(max(bias, 0), room)
        room, behind, step = room - bias, behind + bias, abs(pseudo.mean)
        variance = sampling_error.variance + pseudo.mean_square
        if room <= 0 or variance == 0:
            return max(room, 0)
        size = max(room - step, room / 2) * (behind + step) / variance
        binomial = BinomialCounts(
            np.asarray(size * room / width), np.asarray(size * behind / width)
        )
        return width * float(mid_p_lower(binomial, z))

    below, above = max(value - least, 0), max(most - value, 0)
    low = least + reach(below, above, sampling_error.bias, sampling_error.down)
    shift = min(sampling_error.least_bias, below)
    below, above = below - shift, above + shift
    high = most - reach(
        above, below, max(-sampling_error.bias, sampling_error.unknown), sampling_error.up
    )
    return with_interval(value, low, high, method, within)


def normal_interval(
    value: float, error: float, z: float, method: IntervalMethod, within: tuple[float, float]
) -> Estimate:
    """Build the Wald interval, which reaches `z` standard errors to each side."""
    return with_interval(value, value - z * error, value + z * error, method, within)
