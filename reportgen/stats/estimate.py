"""A metric's result."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import SupportsFloat

METHODS: Mapping[str, str] = MappingProxyType(
    {
        "wilson": "Wilson score interval",
        "exact": "Clopper–Pearson exact interval",
        "bonferroni": "interval for the largest of several shares",
        "region": "range over a joint region for recall, specificity and prevalence",
        "jackknife": "jackknife beta interval",
        "delong": "DeLong interval",
        "delong_beta": "beta interval on DeLong's variance",
        "beta": "beta interval on the sampling variance",
        "bin_errors": "bound from the sampling error of each bin",
        "paired_exact": "paired interval that inverts the exact McNemar test",
        "paired_draws": "paired mid-p simulation",
        "paired_jackknife": "paired jackknife interval",
        "paired_delong": "paired DeLong interval",
        "paired_adjusted": "adjusted paired normal interval",
    }
)


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value and its interval, or None and the reason that the metric is undefined.

    Where a value has no sound interval, `low` and `high` are None and `no_interval` says why.
    """

    value: float | None
    low: float | None = None
    high: float | None = None
    method: str | None = None
    p: float | None = None
    reason: str | None = None
    no_interval: str | None = None


def with_interval(
    value: SupportsFloat,
    low: SupportsFloat,
    high: SupportsFloat,
    method: str,
    within: tuple[float, float],
) -> Estimate:
    """An estimate in plain floats, whose interval holds the value and stays within a range."""
    least, most = within
    value, low, high = min(max(float(value), least), most), float(low), float(high)
    if not (math.isfinite(low) and math.isfinite(high)):
        return Estimate(value, no_interval="too few samples to bound it")
    return Estimate(value, max(min(low, value), least), min(max(high, value), most), method)
