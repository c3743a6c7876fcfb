"""Define the types of the entries in the metric catalogue."""

import math
from collections.abc import Callable
from typing import Any, Literal

from msgspec import Struct

from reportgen.stats.metrics.formula import Expression

Better = Literal["higher", "lower", "neither"]
SHARE = (0.0, 1.0)
SIGNED = (-1.0, 1.0)
RATIO = (0.0, math.inf)


class Metric(Struct, frozen=True, kw_only=True):
    """Every metric has these fields. `definition` may use {positive} and {negative}."""

    id: str
    name: str
    definition: str
    synonyms: tuple[str, ...] = ()
    range: tuple[float, float] = SHARE
    better: Better = "higher"
    percent: bool = True

    @property
    def difference_range(self) -> tuple[float, float]:
        least, most = self.range
        return least - most, most - least


class CountMetric(Metric, frozen=True, kw_only=True):
    """A count metric is a formula in one class's TP, FN, FP and TN."""

    expression: Expression


class FunctionMetric(Metric, frozen=True, kw_only=True):
    """A function computes this metric from the matrix or scores. `formula` is plain text."""

    formula: str
    function: Callable[..., Any]
