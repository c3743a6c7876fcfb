"""Hold the options that change what is measured."""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import NormalDist

from msgspec import Struct

from reportgen.stats.intervals.methods import EXACT, WILSON, IntervalMethod


class Settings(Struct, frozen=True):
    """`interval` is wilson or exact, for proportions, or classic for the textbook methods.

    `grades` places ordered classes on a scale, where they are not evenly spaced.
    """

    confidence: float = 0.95
    interval: str = "wilson"
    beta: float | None = None
    ordinal: bool = False
    grades: tuple[float, ...] | None = None
    # The one metric to estimate, where each needs a table of its own.
    only: str | None = None
    # The limits of a matrix's metrics cost far more than the values, and may go unread.
    needs_limits: bool = True

    @property
    def proportion_method(self) -> IntervalMethod:
        return WILSON if self.interval == "wilson" else EXACT

    @property
    def is_classic(self) -> bool:
        return self.interval == "classic"

    @property
    def alpha(self) -> float:
        return 1 - self.confidence

    @property
    def z(self) -> float:
        """Return the critical value of a two-sided normal interval."""
        return -NormalDist().inv_cdf(self.alpha / 2)


def grades_of(labels: Sequence[str]) -> tuple[float, ...] | None:
    """Place the labels on a scale from 0 to 1, if they are numbers that only rise or only fall."""
    try:
        numbers = [float(label) for label in labels]
    except ValueError:
        return None
    span = numbers[-1] - numbers[0] if numbers else 0
    if not span or not math.isfinite(span):
        return None
    grades = tuple((number - numbers[0]) / span for number in numbers)
    return grades if all(first < second for first, second in pairwise(grades)) else None
