"""Compute paired intervals for the difference in any metric of two classes."""

import math
from functools import cached_property
from typing import Protocol, TypeVar

import numpy as np

from reportgen.copying import replace
from reportgen.stats.arrays import Floats, divide, sums
from reportgen.stats.count_estimates import TwoClassMetric, evaluate, reason_for
from reportgen.stats.estimate import Estimate, with_interval
from reportgen.stats.intervals.methods import PAIRED_DRAWS, PAIRED_WALD
from reportgen.stats.matrix import Outcomes
from reportgen.stats.paired.joint import Joint
from reportgen.stats.paired.normal import normal_difference
from reportgen.stats.settings import Settings

M = TypeVar("M", bound=TwoClassMetric, contravariant=True)
_DRAWS = 10_000
_SEED = 0
# The chance that a draw adds a sample to a cell: mid-p's half where the models agree, and where
# they differ the least that holds when every change goes one way.
_ONE_MORE = np.array([0.5, 0.4, 0.4, 0.5])[:, None]
_SLIVER = 1e-6


class Pair(Protocol[M]):
    def values(self, metric: M) -> list[Estimate]:
        """Return the baseline's and the model's values, without intervals."""

    def interval(self, metric: M, old: float, new: float) -> Estimate: ...


class TwoClassPair:
    """This draws each of the eight cells from the mid-p distribution of a Poisson count."""

    def __init__(self, joint: Joint, settings: Settings) -> None:
        baseline, model = joint.predictions
        cell = 4 * joint.actual + 2 * baseline + model
        count, squared_weight = (
            sums(cell, each, 8).reshape(2, 4) for each in (joint.count, joint.squared_weights)
        )
        self._cells = count, squared_weight
        self._counts = [joint.matrix(each).outcomes_of(0) for each in (baseline, model)]
        self._settings = settings

    @cached_property
    def _draws(self) -> list[Outcomes[Floats]]:
        count, squared_weight = self._cells
        # An empty cell takes the usual weight of its actual class.
        usual = divide(
            squared_weight.sum(axis=1), count.sum(axis=1), squared_weight.sum() / count.sum()
        )
        weight = np.where(count > 0, divide(squared_weight, count), usual[:, None])[..., None]
        random = np.random.default_rng(_SEED)
        # Rounded, since a shape a hair off 1 would change every later draw.
        shape = (count[..., None] / weight).round(6) + (random.random((2, 4, _DRAWS)) < _ONE_MORE)
        return _of_each_model(random.standard_gamma(shape) * weight)

    def values(self, metric: TwoClassMetric) -> list[Estimate]:
        def plain(counts: Outcomes[float]) -> Estimate:
            value = float(evaluate(metric, counts))
            if math.isnan(value):
                return Estimate(None, reason=reason_for(metric, counts))
            return Estimate(value)

        return [plain(counts) for counts in self._counts]

    def interval(self, metric: TwoClassMetric, old: float, new: float) -> Estimate:
        if self._settings.is_classic:
            return self._by_delta_method(metric, new - old)
        before, after = (evaluate(metric, draws) for draws in self._draws)
        drawn = after - before
        drawn = np.sort(drawn[~np.isnan(drawn)])
        outside = math.ceil(len(drawn) * self._settings.alpha / 2) - 1
        low, high = drawn[outside], drawn[-1 - outside]
        estimate = with_interval(new - old, low, high, PAIRED_DRAWS, metric.difference_range)
        against = np.count_nonzero(drawn * (new - old) <= 0)
        return replace(estimate, p=min(2 * int(against) / len(drawn), 1.0))

    def _by_delta_method(self, metric: TwoClassMetric, value: float) -> Estimate:
        count, squared_weight = (each.ravel() for each in self._cells)
        step = count * _SLIVER
        nudged = count[:, None] + np.hstack([np.diag(step), -np.diag(step)])
        before, after = (evaluate(metric, each) for each in _of_each_model(nudged))
        more, less = (after - before).reshape(2, 8)
        error = math.sqrt(squared_weight @ divide(more - less, 2 * step, 0) ** 2)
        within = metric.difference_range
        return normal_difference(value, error, self._settings.z, PAIRED_WALD, within)


def _of_each_model(cells: Floats) -> list[Outcomes[Floats]]:
    """Sum many versions of the eight cells into the baseline's outcomes and the model's."""
    tables = cells.reshape(2, 2, 2, -1)
    return [Outcomes(*tables.sum(axis=other).reshape(4, -1)) for other in (2, 1)]
