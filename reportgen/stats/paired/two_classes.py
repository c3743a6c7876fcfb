"""Compute paired intervals for the difference in any metric of two classes."""

import math
from functools import cache, cached_property
from typing import Protocol, TypeVar

import numpy as np

from reportgen.copying import replace
from reportgen.stats.arrays import Floats, divide, sums
from reportgen.stats.count_estimates import TwoClassMetric, evaluate, reason_for
from reportgen.stats.estimate import Estimate, with_interval
from reportgen.stats.intervals.methods import PAIRED_DRAWS, PAIRED_WALD
from reportgen.stats.matrix import Outcomes
from reportgen.stats.metrics.metric import RATIO
from reportgen.stats.paired.joint import Joint
from reportgen.stats.paired.normal import normal_difference
from reportgen.stats.settings import Settings

M = TypeVar("M", bound=TwoClassMetric, contravariant=True)
_Both = list[Outcomes[Floats]]
_DRAWS = 9_999
_SEED = 0
# Cells are numbered 4 × actual + 2 × baseline + model. The two broken ones come before the fixed.
_CHANGED = np.array([1, 6, 2, 5])
_UNCHANGED = np.array([0, 3, 4, 7])
_SLIVER = 1e-6


class Pair(Protocol[M]):
    def values(self, metric: M) -> list[Estimate]:
        """Return the baseline's and the model's values, without intervals."""

    def interval(self, metric: M, old: float, new: float) -> Estimate: ...


class TwoClassPair:
    """This draws each of the eight cells from a gamma law, and adds samples that were not seen.

    A third of the draws gain the changed sample that would raise the difference most, and a third
    the one that would lower it most. With no change seen, a 95% limit then lies 2.6 such samples
    away, and a change that is expected so often is missing from under 8% of test sets.
    """

    def __init__(self, joint: Joint, settings: Settings) -> None:
        baseline, model = joint.predictions
        cell = 4 * joint.actual + 2 * baseline + model
        count, squared_weight = (
            sums(cell, each, 8) for each in (joint.count, joint.squared_weights)
        )
        self._cells = count, squared_weight
        self._counts = [joint.matrix(each).outcomes_of(0) for each in (baseline, model)]
        self._settings = settings
        self._draws: dict[tuple[int, int, bool], _Both] = {}

    @cached_property
    def _weight(self) -> Floats:
        """Return the weight of a sample in each cell. An empty cell takes that of its class."""
        count, squared_weight = self._cells
        of_class, squares = (each.reshape(2, 4).sum(axis=1) for each in self._cells)
        usual = divide(squares, of_class, squares.sum() / of_class.sum())
        return np.where(count > 0, divide(squared_weight, count), usual.repeat(4))

    @cached_property
    def _seen(self) -> Floats:
        # Rounded, since a shape a hair off 1 would change every later draw.
        shapes = (self._cells[0] / self._weight).round(6)
        random = np.random.default_rng(_SEED)
        drawn = np.array([random.standard_gamma(shape, _DRAWS) for shape in shapes])
        # Clusters can leave a cell under one effective sample. It then falls no further than the
        # lower limit of one sample does, or a ratio's limits would run to dozens of digits.
        least = shapes * (shapes < 1) * self._settings.alpha / 2
        return np.asarray(np.maximum(drawn, least[:, None]))

    @cached_property
    def _with_one_more(self) -> _Both:
        """Return the outcomes as they are, and then with one more sample in each changed cell."""
        added = np.c_[np.zeros(8), np.diag(self._weight)[:, _CHANGED]]
        return _of_each_model(self._cells[0][:, None] + added)

    def _drawn_differences(self, metric: TwoClassMetric) -> Floats:
        moved = _difference(metric, self._with_one_more)
        effects = moved[1:] - moved[0]
        # Rounded, so that the scale of the weights breaks no tie.
        effects = divide(effects, np.abs(effects).max(), 0).round(6)
        lowering, raising = _CHANGED[effects.argsort(kind="stable")[[0, -1]]]
        # A ratio has a value only where its denominator was seen, which overstates that already.
        key = lowering, raising, metric.range != RATIO or not effects.any()
        if key not in self._draws:
            self._draws[key] = self._with_unseen(*key)
        return _difference(metric, self._draws[key])

    def _with_unseen(self, lowering: int, raising: int, in_unchanged: bool) -> _Both:
        (down, up), unchanged = _unseen()
        cells = self._seen.copy()
        cells[lowering] += down
        cells[raising] += up
        if in_unchanged:
            cells[_UNCHANGED] += unchanged
        cells *= self._weight[:, None]
        return _of_each_model(cells)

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
        drawn = self._drawn_differences(metric)
        drawn = np.sort(drawn[~np.isnan(drawn)])
        outside = math.ceil(len(drawn) * self._settings.alpha / 2) - 1
        low, high = drawn[outside], drawn[-1 - outside]
        estimate = with_interval(new - old, low, high, PAIRED_DRAWS, metric.difference_range)
        against = np.count_nonzero(drawn * (new - old) <= 0)
        return replace(estimate, p=min(2 * int(against) / len(drawn), 1.0))

    def _by_delta_method(self, metric: TwoClassMetric, value: float) -> Estimate:
        count, squared_weight = self._cells
        step = count * _SLIVER
        nudged = count[:, None] + np.hstack([np.diag(step), -np.diag(step)])
        more, less = _difference(metric, _of_each_model(nudged)).reshape(2, 8)
        error = math.sqrt(squared_weight @ divide(more - less, 2 * step, 0) ** 2)
        within = metric.difference_range
        return normal_difference(value, error, self._settings.z, PAIRED_WALD, within)


@cache
def _unseen() -> tuple[Floats, Floats]:
    """Return what each draw adds to two changed cells, and to the four where the models agree.

    A sample adds an exponential amount. The changed ones take even quantiles, so that chance does
    not move the limits. The others each come in half the draws, as for a mid-p limit.
    """
    third = _DRAWS // 3
    changed: Floats = np.kron(np.eye(2, 3), -np.log((np.arange(third) + 0.5) / third)).astype(float)
    random = np.random.default_rng(_SEED + 1)
    return changed, random.standard_gamma(random.integers(2, size=(4, _DRAWS)))


def _of_each_model(cells: Floats) -> _Both:
    """Sum many versions of the eight cells into the baseline's outcomes and the model's."""
    tables = cells.reshape(2, 2, 2, -1)
    return [Outcomes(*tables.sum(axis=other).reshape(4, -1)) for other in (2, 1)]


def _difference(metric: TwoClassMetric, both: _Both) -> Floats:
    before, after = (evaluate(metric, each) for each in both)
    return after - before
