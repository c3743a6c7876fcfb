"""Hold a metric's value together with its confidence interval."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import SupportsFloat

from reportgen.stats.intervals.methods import IntervalMethod


@dataclass(frozen=True, slots=True)
class Estimate:
    """An estimate holds a value and its interval, or None and the reason it is undefined.

    Where a value has no sound interval, `low` and `high` are None and `no_interval` says why. An
    infinite ratio has no `value` and no `high`, but keeps its `low`.
    """

    value: float | None
    low: float | None = None
    high: float | None = None
    method: str | None = None
    p: float | None = None
    reason: str | None = None
    no_interval: str | None = None

    @property
    def is_infinite(self) -> bool:
        return self.value is None and self.low is not None


Estimates = Mapping[str, Estimate]


class OnDemand(Estimates):
    """This estimates a metric when it is read, since each needs a pass of its own."""

    def __init__(self, ids: Iterable[str], estimate: Callable[[str], Estimate]) -> None:
        # A function gives way to its result, so that what it holds is freed after the last.
        self._found: dict[str, Estimate | Callable[[str], Estimate]] = dict.fromkeys(ids, estimate)

    def __getitem__(self, id: str) -> Estimate:
        if callable(found := self._found[id]):
            found = self._found[id] = found(id)
        return found

    def __contains__(self, id: object) -> bool:
        return id in self._found

    def __iter__(self) -> Iterator[str]:
        return iter(self._found)

    def __len__(self) -> int:
        return len(self._found)


def clamped(value: SupportsFloat, within: tuple[float, float]) -> float:
    """Bring back a value that rounding has pushed out of its range."""
    return min(max(float(value), within[0]), within[1])


def with_interval(
    value: SupportsFloat,
    low: SupportsFloat,
    high: SupportsFloat,
    method: IntervalMethod,
    within: tuple[float, float],
) -> Estimate:
    """Build an estimate whose interval contains the value and stays within the range."""
    least, most = within
    value, low, high = clamped(value, within), float(low), float(high)
    if not (math.isfinite(low) and math.isfinite(high)):
        return Estimate(value, no_interval="too few samples to bound it")
    return Estimate(value, max(min(low, value), least), min(max(high, value), most), method.id)
