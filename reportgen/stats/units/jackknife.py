"""Work out a metric's value, and how it changes when each draw is left out."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from reportgen.stats.arrays import Floats, Ints, divide, dot, sums
from reportgen.stats.clusters.design_effect import grouped
from reportgen.stats.matrix import Outcomes
from reportgen.stats.metrics.of_units import Terms, UnitMetric
from reportgen.stats.units.sample import Sample

_MOST_KINDS = 1 << 22


class DrawEffects(NamedTuple):
    """`each` is how much higher the value is for having each draw, and `draws` their real number.

    `whole` is how far one more draw could move the value, and `unseen` is that move reduced by the
    errors already seen. `unknown` is what terms that are undefined, and count as 0, could add.
    """

    value: float
    each: Floats
    draws: float
    whole: float
    unseen: float
    unknown: float = 0.0


class Kinds(NamedTuple):
    """Entries of one kind have the same class and outcomes, and so the same effect."""

    of_entry: Ints
    label: Ints
    outcomes: Floats


class UnitJackknife:
    """The jackknife costs one pass over the entries of the sparse table for each metric."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample

    def effects(self, metric: UnitMetric) -> DrawEffects | None:
        """Return None where the metric is undefined."""
        return self._over_classes(metric) if metric.average else self._over_units(metric)

    def _over_units(self, metric: UnitMetric) -> DrawEffects | None:
        sample = self.sample
        top, bottom = map(sample.per_draw, metric.function(sample.by_unit))
        if not (total := dot(sample.copies, bottom)):
            return None
        value = float(dot(sample.copies, top) / total)
        draws = sample.effective(bottom)
        errors = min(sample.effective(top), sample.effective(bottom - top))
        each = _ratio_effects(value, total, top, bottom)
        return DrawEffects(value, each, draws, 1 / (draws + 1), 1 / (draws + 1) / (errors + 1))

    def _over_classes(self, metric: UnitMetric) -> DrawEffects | None:
        sample, kinds, counts = self.sample, self._kinds, self.sample.outcomes

        def terms(outcomes: Outcomes[Any]) -> Terms:
            top, bottom = metric.function(outcomes)
            is_fixed = metric.average == "macro" and sample.averages_every_class
            return top, np.ones_like(bottom) if is_fixed else bottom

        top, bottom = terms(counts)
        if not (sample.copies.any() and (total := bottom.sum())):
            return None
        value = float(top.sum() / total)
        less_top, less_bottom = terms(self._left_out)
        lost = (top[kinds.label] - less_top, bottom[kinds.label] - less_bottom)
        each = _ratio_effects(value, total, *map(self._by_draw, lost))
        draws, errors = self._class_draws
        share = bottom / total
        whole = share / (draws + 1)
        unknown = np.where(counts.tp + counts.fn == 0, share, whole * (counts.tp + counts.fp == 0))
        # One draw may hold a rare class alone, or an even part of every class.
        size, wrong = self._overall_draws
        return DrawEffects(
            value,
            each,
            size,
            max(float(whole.max()), 1 / (size + 1)),
            max(float(np.max(whole / (errors + 1))), 1 / (size + 1) / (wrong + 1)),
            float(unknown.sum()),
        )

    @cached_property
    def _overall_draws(self) -> tuple[float, float]:
        """Count the effective draws that hold any class, and those that hold errors."""
        sample, (tp, fn, fp, _) = self.sample, self.sample.by_unit
        size, wrong = (sample.effective(sample.per_draw(each)) for each in (tp + fn + fp, fn + fp))
        return size, wrong

    def class_effects(self, function: Callable[[Outcomes[Any]], Floats]) -> tuple[Floats, Floats]:
        """Return a metric of each class, and the effect on it of each entry of the draws."""
        value, kinds = function(self.sample.outcomes), self._kinds
        return value, np.nan_to_num(value[kinds.label] - function(self._left_out))[kinds.of_entry]

    @cached_property
    def _class_draws(self) -> tuple[Floats, Floats]:
        """Count the effective draws that hold each class, and those that hold its errors."""
        tp, fn, fp = self.sample.draws.outcomes
        return self.sample.effective_by_class(tp + fn + fp), self.sample.effective_by_class(fn + fp)

    def _by_draw(self, of_kind: Floats) -> Floats:
        draws = self.sample.draws
        if not of_kind.any():
            return np.zeros(len(draws.totals))
        return sums(draws.unit, of_kind[self._kinds.of_entry], len(draws.totals))

    @cached_property
    def _left_out(self) -> Outcomes[Any]:
        whole = np.array(self.sample.outcomes[:3])[:, self._kinds.label]
        rest = whole - self._kinds.outcomes
        tp, fn, fp = rest * (rest > 1e-12 * whole)
        return Outcomes(tp, fn, fp, None)

    @cached_property
    def _kinds(self) -> Kinds:
        draws = self.sample.draws
        base = int(draws.outcomes.max(initial=0)) + 1
        if self.sample.weight is not None or draws.size * base**3 > _MOST_KINDS:
            return Kinds(np.arange(len(draws.label)), draws.label, draws.outcomes)
        tp, fn, fp = draws.outcomes
        key = ((tp * base + fn) * base + fp) * draws.size + draws.label
        keys, of_entry = grouped(key.astype(np.int64))
        *outcomes, label = np.unravel_index(keys, (base, base, base, draws.size))
        return Kinds(of_entry, label, np.array(outcomes, np.float64))


def _ratio_effects(value: float, total: float, top: Floats, bottom: Floats) -> Floats:
    rest = total - bottom
    return divide(top - value * bottom, rest * (rest > 1e-12 * total), 0)
