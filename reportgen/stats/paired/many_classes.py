"""Compute paired intervals for the difference in any metric of three or more classes."""

import numpy as np

from reportgen.stats.arrays import Floats, Ints, Numbers, divide, sums
from reportgen.stats.estimate import Estimate
from reportgen.stats.intervals.jackknife import (
    SMALLEST_STEP,
    added_errors,
    plain_value,
    usual_weights,
)
from reportgen.stats.intervals.methods import PAIRED_JACKKNIFE, PAIRED_WALD
from reportgen.stats.matrix import Matrix
from reportgen.stats.metrics.margins import Margins, PerturbedMargins
from reportgen.stats.metrics.of_matrix import MatrixMetric
from reportgen.stats.paired.joint import Joint
from reportgen.stats.paired.normal import normal_difference
from reportgen.stats.settings import Settings

# A sample is not quite left out, so that no class drops out of an average with it.
_NEARLY_ALL = 0.999
# A kind of change that is expected this often is still missing from 7% of test sets.
_UNSEEN_SAMPLES = 2.6
# With these, the limits for a count of changed samples follow the mid-p Poisson limits.
_UNSEEN_AS_FLOOR = 1 / 1.96
_UNSEEN_IN_VARIANCE = 0.6 / _UNSEEN_SAMPLES**2
_SKEW = 0.36


class ManyClassPair:
    """This jackknife leaves each sample out of both matrices at once.

    For the classic interval it leaves out a sliver of the sample, which is the delta method.
    """

    def __init__(self, joint: Joint, settings: Settings) -> None:
        self._settings = settings
        actual, count, squared_weight = joint.actual, joint.count, joint.squared_weights
        weight = divide(squared_weight, count, 0)
        self._samples = divide(count, weight, 0)
        lone = np.flatnonzero(self._samples < 1 + 1e-9)
        support = sums(actual, count, joint.size)
        usual = usual_weights(joint.size, actual, count, squared_weight)
        classes, mistaken = added_errors(np.flatnonzero(support), usual)
        added = usual[classes] * _UNSEEN_SAMPLES

        share = 1e-4 if settings.is_classic else _NEARLY_ALL
        out = np.maximum(np.minimum(weight, count) * share, count * SMALLEST_STEP)
        put_in = np.maximum(added, support[classes] * SMALLEST_STEP)
        rows = [actual, actual[lone], classes, classes]
        step = np.concatenate([-out, -count[lone], put_in, put_in])
        self._scale = np.concatenate([weight, count[lone], added, added]) / step
        self._lone, self._cuts = lone, np.cumsum([len(row) for row in rows[:-1]])

        def perturbed(predicted: Ints) -> PerturbedMargins:
            margins = Margins.of(Matrix.of(joint.size, actual, predicted, count))
            columns = np.concatenate([predicted, predicted[lone], classes, mistaken])
            return PerturbedMargins(margins, np.concatenate(rows), columns, step)

        self._models = [perturbed(predicted) for predicted in joint.predictions]

    def values(self, metric: MatrixMetric) -> list[Estimate]:
        return [plain_value(metric, each.base) for each in self._models]

    def _effects(self, metric: MatrixMetric, model: int, value: float) -> list[Floats]:
        """Return what each cell's sample adds, a lone one in full, and unseen hits and errors."""
        # A metric that the change leaves undefined falls to 0, which is chance for kappa and MCC.
        changed = np.nan_to_num(metric.function(self._models[model]))
        return np.split((changed - value) * self._scale, self._cuts)

    def interval(self, metric: MatrixMetric, old: float, new: float) -> Estimate:
        old_each, old_lone, old_right, old_wrong = self._effects(metric, 0, old)
        new_each, new_lone, new_right, new_wrong = self._effects(metric, 1, new)
        effect, z, within = new_each - old_each, self._settings.z, metric.difference_range
        variance = float(self._samples @ effect**2)
        if self._settings.is_classic:
            return normal_difference(new - old, variance**0.5, z, PAIRED_WALD, within)
        moves = np.concatenate([new_wrong - old_right, new_right - old_wrong])
        step = np.abs([moves.min(), moves.max()]) / _UNSEEN_SAMPLES
        error = paired_errors(variance, self._samples @ effect**3, step[:, None])[:, 0]
        # Where one sample brings a class into one model's average, the interval spans that jump.
        jump = float(np.sum(new_lone - old_lone - (self._samples * effect)[self._lone]))
        return normal_difference(new - old, error, z, PAIRED_JACKKNIFE, within, jump)


def paired_errors(variance: Numbers, cubes: Numbers, step: Floats) -> Floats:
    """Return a row of standard errors for the lower limits, and one for the upper.

    `cubes` sums the samples' cubed effects, and `step` is the effect of a change that was not seen.
    """
    unseen = _UNSEEN_SAMPLES * step
    skew = _SKEW * divide(cubes, variance, 0) * np.array([[-1], [1]])
    error = np.sqrt(variance + _UNSEEN_IN_VARIANCE * unseen**2) + skew
    return np.asarray(np.maximum(error, _UNSEEN_AS_FLOOR * unseen))
