"""Format a metric's estimate for tiles, cards and table cells."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from reportgen.evaluation.model import Evaluation
from reportgen.figures.cell_roles import tone_of_result
from reportgen.stats.estimate import Estimate
from reportgen.stats.matrix import Outcomes
from reportgen.stats.metrics.catalogue import bare_estimate
from reportgen.stats.metrics.formula import as_proportion, value_of
from reportgen.stats.metrics.metric import CountMetric, Metric
from reportgen.task import Task
from reportgen.text import numbers

_NARROWEST_BAR = 2.5
# An interval under this percentage of its metric's range would be drawn as a speck.
_SPECK = 25


class Bar(NamedTuple):
    """A bar places an interval on a track, in percent of the track's length."""

    left: float
    width: float


def bar(low: float | None, high: float | None, start: float, end: float) -> Bar | None:
    if low is None or high is None or not 0 < end - start < float("inf"):
        return None
    left, right = (100 * (bound - start) / (end - start) for bound in (low, high))
    width = max(right - left, _NARROWEST_BAR)
    return Bar(round(min(max((left + right - width) / 2, 0), 100 - width), 1), round(width, 1))


class MetricView(Struct, frozen=True, dict=True):
    metric: Metric
    estimate: Estimate
    counts: str = ""
    tone_override: str = ""

    @property
    def tone(self) -> str:
        return self.tone_override or tone_of_result(self.metric)

    @cached_property
    def _texts(self) -> tuple[str, str]:
        return numbers.estimated(self.metric, self.estimate)

    @property
    def value(self) -> str:
        return self._texts[0]

    @property
    def interval(self) -> str:
        return self._texts[1]

    @property
    def remark(self) -> str:
        return numbers.remark(self.estimate)

    @property
    def bar(self) -> Bar | None:
        span = bar(self.estimate.low, self.estimate.high, *self.metric.range)
        return span if span and span.width >= _SPECK else None


class MetricRow(NamedTuple):
    """A table's row shows a class, slice or model: its name, counts, and metrics with intervals."""

    name: str
    figures: list[str]
    metrics: Sequence[MetricView | None]
    mark: str = ""
    confusions: Sequence[tuple[str, str]] = ()
    on_paper: bool = True


def counts_of(result: Evaluation, index: int) -> Outcomes[float]:
    """Return one class's outcomes. TN is NaN where there is no such thing."""
    counts = result.outcomes_of(index)
    return Outcomes(counts.tp, counts.fn, counts.fp, math.nan if counts.tn is None else counts.tn)


def summed_counts(result: Evaluation) -> Outcomes[float]:
    every = (counts_of(result, index) for index in range(len(result.labels)))
    return Outcomes(*map(sum, zip(*every, strict=True)))


def _proportion(metric: Metric, outcomes: Outcomes[float]) -> str:
    """Write counts such as '46 of 50', for a metric that is a proportion."""
    proportion = isinstance(metric, CountMetric) and as_proportion(metric.expression)
    if not proportion:
        return ""
    return part_of(*(float(value_of(side, outcomes)) for side in proportion))


def part_of(part: float, whole: float) -> str:
    write = numbers.writer([part, whole], 9)
    return f"{write(part)} of {write(whole)}" if whole else ""


def _pooled(result: Evaluation, metric_id: str) -> str:
    """Write the counts of micro recall or precision, which are sums over the classes."""
    if metric_id not in ("micro_recall", "micro_precision"):
        return ""
    return _proportion(result.metric(metric_id.removeprefix("micro_")), summed_counts(result))


def overall(evaluation: Evaluation, metric_id: str) -> MetricView:
    metric, matrix = evaluation.metric(metric_id), evaluation.matrix
    parts = {"accuracy": matrix.outcomes.tp, "error_rate": matrix.outcomes.fn}
    if evaluation.is_binary:
        counts = _proportion(metric, matrix.outcomes_of(0))
    elif evaluation.task in (Task.MULTILABEL, Task.ENTITIES):
        counts = _pooled(evaluation, metric_id)
    else:
        counts = part_of(parts[metric_id].sum(), matrix.total) if metric_id in parts else ""
    return MetricView(metric, evaluation.metrics[metric_id], counts)


def rate(metric_id: str, counts: Outcomes[float]) -> float | None:
    """Look up a formula in the catalogue, and return its value on these counts."""
    return bare_estimate(metric_id, counts).value
