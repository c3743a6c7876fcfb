"""The spread of a whole-matrix metric, from leaving out one sample at a time.

Samples in the same cell have the same effect, so the cost depends on the non-zero cells alone.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from reportgen.stats.arrays import Floats, Ints
from reportgen.stats.margins import Changed, Margins, Sums
from reportgen.stats.spread import Pull

Function = Callable[[Sums], Floats]
# One sample in billions is lost in rounding, so a larger step is taken and scaled back.
_SMALLEST_STEP = 1e-7


@dataclass(frozen=True, eq=False)
class Probe:
    """A change of one sample to each of some cells."""

    changed: Changed
    scale: Floats

    @classmethod
    def leaving_out(
        cls, margins: Margins, actual: Ints, predicted: Ints, count: Floats, square: Floats
    ) -> Self:
        weight = count / samples_in(count, square)
        step = np.maximum(weight, count * _SMALLEST_STEP)
        return cls(Changed(margins, actual, predicted, -step), weight / step)

    @classmethod
    def adding(cls, margins: Margins, actual: Ints, predicted: Ints, weight: Floats) -> Self:
        step = np.maximum(weight, margins.sides["actual"][actual] * _SMALLEST_STEP)
        return cls(Changed(margins, actual, predicted, step), weight / step)

    def effects(self, function: Function, value: float) -> Floats:
        # A metric that the change leaves undefined falls to 0, which is chance for kappa and MCC.
        return (np.nan_to_num(function(self.changed)) - value) * self.scale

    def pull(self, function: Function, value: float) -> Pull:
        return Pull.of(self.effects(function, value))


def samples_in(count: Floats, square: Floats) -> Floats:
    """The effective samples in each cell; exactly 1 for a lone sample, so that none is left."""
    samples = count / square * count
    return np.where(samples < 1 + 1e-9, 1, samples)


def variance_and_bias(effects: Floats, samples: Floats) -> tuple[float, float]:
    return float(np.sum(samples * effects**2)), float(np.sum(samples * effects))


def added_samples(
    size: int, actual: Ints, count: Floats, square: Floats
) -> tuple[Ints, Ints, Floats]:
    """For each actual class: its index, a class to mistake it for, and its samples' usual weight.

    The mistake is the class halfway round, so that with ordered classes it is not a near miss.
    """
    support = np.bincount(actual, count, size)
    classes = np.flatnonzero(support)
    mistaken = np.roll(classes, len(classes) // 2) if len(classes) > 1 else (classes + 1) % size
    return classes, mistaken, np.bincount(actual, square, size)[classes] / support[classes]
