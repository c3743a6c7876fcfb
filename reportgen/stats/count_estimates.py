"""Estimate metrics of TP, FN, FP and TN, for many classes or slices at once."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from reportgen.stats.arrays import Floats, Ints
from reportgen.stats.estimate import Estimate, with_interval
from reportgen.stats.intervals.methods import REGION, IntervalMethod
from reportgen.stats.intervals.published import PublishedIntervals
from reportgen.stats.intervals.region import extremes, region
from reportgen.stats.matrix import Matrix, Outcomes
from reportgen.stats.metrics.formula import Operation, value_of, why_undefined
from reportgen.stats.metrics.margins import Margins
from reportgen.stats.metrics.metric import CountMetric
from reportgen.stats.metrics.of_matrix import MatrixMetric
from reportgen.stats.settings import Settings

TwoClassMetric = CountMetric | MatrixMetric
# Few enough that their regions stay in the processor's cache.
_ROWS_AT_ONCE = 32
_READ_SINGLY = 8


def evaluate(metric: TwoClassMetric, outcomes: Outcomes[Any]) -> Floats:
    if isinstance(metric, CountMetric):
        return value_of(metric.expression, outcomes)
    return np.asarray(metric.function(Margins.of_two_classes(outcomes)))


def reason_for(metric: TwoClassMetric, outcomes: Outcomes[float]) -> str | None:
    """Say why a metric that came out as NaN is undefined."""
    if isinstance(metric, CountMetric):
        return why_undefined(metric.expression, outcomes)
    return metric.undefined if any(outcomes) else "no samples"


def positive_outcomes(matrices: Sequence[Matrix]) -> tuple[Outcomes[Floats], Outcomes[Floats]]:
    """Return the positive class's outcomes in each matrix, and their squared weights."""
    rows = [
        [cell[0] for cell in (*each.outcomes, *each.outcome_squared_weights)] for each in matrices
    ]
    return _halves(np.reshape(rows, (-1, 8)))


def _halves(rows: Floats) -> tuple[Outcomes[Floats], Outcomes[Floats]]:
    return Outcomes(*rows.T[:4]), Outcomes(*rows.T[4:])


class CountMetricTable:
    """The table estimates each metric for each row of outcomes, when it is first read."""

    def __init__(
        self,
        metrics: Sequence[TwoClassMetric],
        counts: Outcomes[Floats],
        squared_weights: Outcomes[Floats],
        settings: Settings,
    ) -> None:
        self.metrics = {metric.id: metric for metric in metrics}
        self._settings = settings
        # Among thousands of small classes, most share their counts with another.
        self._distinct, self._row_of = np.unique(
            np.column_stack([*counts, *squared_weights]), axis=0, return_inverse=True
        )
        self._columns: dict[str, _Column] = {}
        self._reasons: dict[tuple[str, bytes], str | None] = {}
        self._estimates: dict[tuple[str, int], Estimate] = {}

    def rows(self) -> list["CountMetricRow"]:
        """Return each row's estimates. Rows with equal counts share one object."""
        distinct = [CountMetricRow(self, row) for row in range(len(self._distinct))]
        return [distinct[row] for row in self._row_of.ravel().tolist()]

    def numbers(self, id: str) -> Floats:
        """Return each row's value and limits, with a value of NaN where it is undefined."""
        return self._column(id).numbers[self._row_of.ravel()]

    def estimate(self, id: str, row: int) -> Estimate:
        if (found := self._estimates.get((id, row))) is None:
            found = self._estimates[id, row] = self._estimate(id, row)
        return found

    def _estimate(self, id: str, row: int) -> Estimate:
        metric, column = self.metrics[id], self._column(id)
        value, low, high = column.numbers[row].tolist()
        method = column.methods[column.chosen[row]]
        if not math.isnan(value):
            return with_interval(value, low, high, method, metric.range)
        counts = self._distinct[row, :4]
        reason = self._reason(metric, counts)
        if math.isfinite(low) and _is_infinite(metric, Outcomes(*counts)):
            return Estimate(None, low, method=method.id, reason=reason)
        return Estimate(None, reason=reason)

    def _reason(self, metric: TwoClassMetric, counts: Floats) -> str | None:
        key = metric.id, (counts == 0).tobytes()
        if key not in self._reasons:
            self._reasons[key] = reason_for(metric, Outcomes(*counts))
        return self._reasons[key]

    def _column(self, id: str) -> "_Column":
        if id not in self._columns:
            # A page reads a few metrics of each class. JSON reads all, and they can share regions.
            rest = self.metrics.keys() - self._columns if len(self._columns) >= _READ_SINGLY else ()
            self._columns |= self._estimated({each: self.metrics[each] for each in (id, *rest)})
        return self._columns[id]

    def _estimated(self, metrics: Mapping[str, TwoClassMetric]) -> dict[str, "_Column"]:
        if not self._settings.needs_limits:
            counts, _ = _halves(self._distinct)
            return {id: _unbounded(evaluate(each, counts)) for id, each in metrics.items()}
        published = PublishedIntervals(*_halves(self._distinct), self._settings)
        columns = {id: _start_column(metric, published) for id, metric in metrics.items()}
        pending = {id: column.chosen == 0 for id, column in columns.items()}
        rows = np.flatnonzero(np.any(list(pending.values()), axis=0))
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            block = rows[start : start + _ROWS_AT_ONCE]
            surface = region(*_halves(self._distinct[block]), self._settings.z)
            for id, column in columns.items():
                if (wanted := pending[id][block]).any():
                    # A cell with a sliver of one sample's weight can shrink to 1e-310. A ratio
                    # over it is then infinite, which is the right limit.
                    with np.errstate(over="ignore"):
                        values = evaluate(self.metrics[id], surface)
                    found = np.column_stack(extremes(values))
                    column.numbers[block[wanted], 1:] = found[wanted]
        return columns


class _Column(NamedTuple):
    """A column holds a metric's value and limits per row, and which of `methods` gave them."""

    numbers: Floats
    methods: list[IntervalMethod]
    chosen: Ints


def _unbounded(value: Floats) -> _Column:
    numbers = np.full((len(value), 3), np.nan)
    numbers[:, 0] = value
    return _Column(numbers, [REGION], np.zeros(len(value), np.int64))


def _start_column(metric: TwoClassMetric, published: PublishedIntervals) -> _Column:
    """Compute a metric's values, and its limits where a published method applies."""
    value = evaluate(metric, published.counts)
    column = _unbounded(value)
    for method, low, high, applies in published.candidates(metric, value):
        taken = (column.chosen == 0) & applies & ~np.isnan(low + high)
        column.numbers[taken, 1], column.numbers[taken, 2] = low[taken], high[taken]
        column.chosen[taken] = len(column.methods)
        column.methods.append(method)
    return column


def _is_infinite(metric: TwoClassMetric, counts: Outcomes[float]) -> bool:
    """Say whether an undefined ratio divides a positive number by 0."""
    if not (isinstance(metric, CountMetric) and isinstance(metric.expression, Operation)):
        return False
    top, bottom = (
        value_of(side, counts) for side in (metric.expression.left, metric.expression.right)
    )
    return metric.expression.operator == "/" and bool(top > 0 and bottom == 0)


class CountMetricRow(Mapping[str, Estimate]):
    __slots__ = ("_row", "_table")

    def __init__(self, table: CountMetricTable, row: int) -> None:
        self._table, self._row = table, row

    def __getitem__(self, id: str) -> Estimate:
        return self._table.estimate(id, self._row)

    def __iter__(self) -> Iterator[str]:
        return iter(self._table.metrics)

    def __len__(self) -> int:
        return len(self._table.metrics)
