"""Estimate a multiclass metric's variance and bias by leaving out one sample at a time.

Samples in the same cell have the same effect, so the cost depends on the non-zero cells alone.
"""

import math
from typing import NamedTuple

import numpy as np

from reportgen.stats.arrays import Floats, Ints, divide, sums
from reportgen.stats.estimate import Estimate
from reportgen.stats.intervals.from_variance import PseudoObservation, SamplingError
from reportgen.stats.intervals.proportion import UNEVEN
from reportgen.stats.matrix import Matrix
from reportgen.stats.metrics.margins import Margins, PerturbedMargins
from reportgen.stats.metrics.of_matrix import MatrixMetric

# One sample in billions is lost in rounding, so a larger step is taken and scaled back.
SMALLEST_STEP = 1e-7
_BLOCK = 1 << 16  # The arrays of so many cells stay in the processor's cache.


class Effects(NamedTuple):
    """These arrays say how much a metric changes when one sample is removed or added.

    `left_out` has an entry per cell. `right` and `wrong` have one per added correct or wrong
    sample. `completed` adds a correct sample to each class that is only actual or only predicted.
    """

    left_out: Floats
    right: Floats
    wrong: Floats
    completed: Floats


class Jackknife:
    """The jackknife takes cells that may repeat, so two models can leave out the same samples."""

    def __init__(
        self, size: int, actual: Ints, predicted: Ints, count: Floats, squared_weight: Floats
    ) -> None:
        self._margins = margins = Margins.of(Matrix.of(size, actual, predicted, count))
        support, called = margins.sides["actual"][:size], margins.sides["predicted"][:size]
        samples = count / squared_weight * count
        # Exactly 1 for a lone sample, so that leaving it out leaves no rounding error.
        self._samples = np.where(samples < 1 + 1e-9, 1, samples)
        # A design effect can leave a cell with part of a sample, whose variance counts in full.
        self._excess = self._samples / samples

        usual = usual_weights(size, actual, count, squared_weight)
        classes, mistaken = added_errors(np.flatnonzero(support), usual)
        one_sided = np.flatnonzero((support == 0) != (called == 0))

        rows = [actual, classes, classes, one_sided]
        columns = [predicted, classes, mistaken, one_sided]
        weight = np.concatenate([-count / self._samples, *(usual[row] for row in rows[1:])])
        beside = np.concatenate([count, *(support[row] for row in rows[1:])])
        step = np.copysign(np.maximum(np.abs(weight), beside * SMALLEST_STEP), weight)
        changes = np.concatenate(rows), np.concatenate(columns), step
        self._perturbed = [
            PerturbedMargins(margins, *(each[at : at + _BLOCK] for each in changes))
            for at in range(0, len(step), _BLOCK)
        ]
        self._scale = weight / step
        self._cuts = np.cumsum([len(row) for row in rows[:-1]])

    def value(self, metric: MatrixMetric) -> Estimate:
        return plain_value(metric, self._margins)

    def effects(self, metric: MatrixMetric, value: float) -> Effects:
        changed = np.concatenate([metric.function(block) for block in self._perturbed])
        # A metric that the change leaves undefined falls to 0, which is chance for kappa and MCC.
        effects = (np.where(np.isnan(changed), 0, changed) - value) * self._scale
        return Effects(*np.split(effects, self._cuts))

    def sampling_error(self, effects: Effects) -> SamplingError:
        down, up = sorted([_strongest(effects.wrong), _strongest(effects.right)])
        total = self._samples * effects.left_out
        variance = float(np.sum(total * effects.left_out * self._excess))
        return SamplingError(variance, down, up, float(total.sum()), float(effects.completed.sum()))


def plain_value(metric: MatrixMetric, margins: Margins) -> Estimate:
    """Return the metric's value without an interval."""
    if metric.ordinal and margins.sides["predicted"][-1]:
        return Estimate(None, reason="unanswered samples have no place in the order")
    value = float(metric.function(margins))
    return Estimate(None, reason=metric.undefined) if math.isnan(value) else Estimate(value)


def usual_weights(size: int, actual: Ints, count: Floats, squared_weight: Floats) -> Floats:
    """Return the weight of one sample of each class. An absent class takes that of all samples."""
    squares, support = (sums(actual, each, size) for each in (squared_weight, count))
    return divide(squares, support, squared_weight.sum() / count.sum())


def added_errors(classes: Ints, weight: Floats) -> tuple[Ints, Ints]:
    """Choose the actual and predicted classes of errors to add as pseudo-observations."""
    if len(classes) == 1:
        return classes, (classes + 1) % len(weight)
    # Far round, so that among ordered classes the error is not a near miss.
    mistaken = np.roll(classes, 2 * len(classes) // 3)
    # One heavy sample can outweigh all the correct predictions of a light class.
    heaviest = classes[weight[classes].argmax()]
    light = classes[weight[classes] * UNEVEN < weight[heaviest]]
    return np.append(classes, np.full(len(light), heaviest)), np.append(mistaken, light)


def _strongest(effects: Floats) -> PseudoObservation:
    """The added sample goes to the class where it matters most, usually the rarest."""
    return PseudoObservation.of(effects[np.abs(effects).argmax()])
