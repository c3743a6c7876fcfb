"""A metric's result."""

from dataclasses import dataclass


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
