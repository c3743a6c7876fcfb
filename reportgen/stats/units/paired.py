"""Compare two models on the same units. Every difference is the model minus the baseline."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from reportgen.stats.arrays import Floats, Ints, Numbers, divide, dot, sums
from reportgen.stats.clusters.design_effect import grouped
from reportgen.stats.estimate import Estimate, Estimates, OnDemand
from reportgen.stats.intervals.methods import PAIRED_JACKKNIFE
from reportgen.stats.matrix import Outcomes
from reportgen.stats.metrics.catalogue import bare_estimate, class_metrics_for, unit_metrics_for
from reportgen.stats.metrics.formula import value_of
from reportgen.stats.metrics.metric import SIGNED
from reportgen.stats.paired.many_classes import paired_errors
from reportgen.stats.paired.mcnemar import share_difference
from reportgen.stats.paired.normal import normal_difference
from reportgen.stats.settings import Settings
from reportgen.stats.units.jackknife import UnitJackknife
from reportgen.stats.units.measure import why_no_interval, widening
from reportgen.stats.units.sample import Sample
from reportgen.task import Task

_OF_CLASSES = ("recall", "precision", "f1", "jaccard")


class UnitChanges(NamedTuple):
    """These sum the units that only one model has right, with no FN and no FP."""

    fixed: float
    broken: float


def changes(old: Sample, new: Sample) -> UnitChanges:
    was, now, count = old.is_right, new.is_right, new.count * (new.units.totals > 0)
    kinds = now & ~was, was & ~now
    return UnitChanges(*(float(count[kind].sum()) for kind in kinds))


def differences(old: Sample, new: Sample, settings: Settings) -> Estimates:
    """Estimate the difference in each overall metric when it is first read."""
    metrics = {metric.id: metric for metric in unit_metrics_for(settings, new.task)}
    jackknives = UnitJackknife(old), UnitJackknife(new)

    def estimate(id: str) -> Estimate:
        before, after = (each.effects(metrics[id]) for each in jackknives)
        if before is None or after is None:
            return Estimate(None, reason=metrics[id].undefined)
        if metrics[id].is_share and new.cluster is None:
            was, now = old.is_right, new.is_right
            moves = now & ~was, was & ~now, np.ones_like(now)
            return share_difference(new.count, new.squared_weight, moves, settings)
        change, each = after.value - before.value, after.each - before.each
        whole, draws = max(before.whole, after.whole), min(before.draws, after.draws)
        return overall_difference(new, change, each, whole, draws, settings)

    return OnDemand(metrics, estimate)


def overall_difference(
    sample: Sample,
    change: float,
    each: Floats,
    whole: float,
    draws: float,
    settings: Settings,
    hidden: tuple[float, float] = (0, 0),
) -> Estimate:
    """Build an interval from each draw's effect. `whole` and `draws` are as in DrawEffects.

    `hidden` is a variance and a bias that the effects do not show.
    """
    if why := why_no_interval(sample):
        return Estimate(change, no_interval=why)
    group, factor = np.zeros(len(each), np.int64), _on_squares(draws, settings)
    errors = _errors(group, each, sample.copies, np.array([whole]), factor)
    error = np.sqrt(errors[:, 0] ** 2 + hidden[0])
    bias = hidden[1] - dot(sample.copies, each)
    return normal_difference(change, error, settings.z, PAIRED_JACKKNIFE, SIGNED, bias)


def class_differences(old: Sample, new: Sample, settings: Settings) -> list[Estimates]:
    """Estimate the differences in each class's recall, precision, F1 and Jaccard index."""
    wanted = class_metrics_for(settings, Task.ENTITIES)
    metrics = {metric.id: metric for metric in wanted if metric.id in _OF_CLASSES}
    size, jackknives, why = (
        new.units.size,
        (UnitJackknife(old), UnitJackknife(new)),
        why_no_interval(new),
    )
    keys = [each.draws.unit.astype(np.int64) * size + each.draws.label for each in (old, new)]
    entries, entry_of = grouped(np.concatenate(keys))
    draw, label = np.divmod(entries, size)

    @cache
    def column(id: str) -> tuple[Floats, Floats]:
        function: Callable[..., Floats] = partial(value_of, metrics[id].expression)
        (before, lost), (after, gained) = (each.class_effects(function) for each in jackknives)
        each = sums(entry_of, np.concatenate([-lost, gained]), len(entries))
        draws = np.minimum(_draws_under(id, old), _draws_under(id, new))
        factor = _on_squares(draws, settings)
        return after - before, _errors(label, each, new.copies[draw], 1 / (draws + 1), factor)

    def estimate(index: int, id: str) -> Estimate:
        change, errors = column(id)
        if np.isnan(change[index]):
            counts = (Outcomes(*(row[index] for row in each.outcomes)) for each in (old, new))
            first, second = (bare_estimate(metrics[id], each).reason for each in counts)
            return Estimate(None, reason=first or second)
        if why:
            return Estimate(float(change[index]), no_interval=why)
        value = float(change[index])
        return normal_difference(value, errors[:, index], settings.z, PAIRED_JACKKNIFE, SIGNED)

    return [OnDemand(metrics, partial(estimate, index)) for index in range(size)]


def _draws_under(id: str, sample: Sample) -> Floats:
    """Count the effective draws in the denominator of each class's metric."""
    tp, fn, fp = sample.draws.outcomes
    return sample.effective_by_class(tp + fn * (id != "precision") + fp * (id != "recall"))


def _on_squares(draws: Numbers, settings: Settings) -> Floats:
    """Return the factor on summed squared effects: the jackknife's (n − 1) / n, and Student's."""
    return widening(draws, settings) * (1 - 1 / np.maximum(draws, 2))


def _errors(group: Ints, each: Floats, copies: Floats, whole: Floats, factor: Floats) -> Floats:
    """Return the standard errors for the lower and the upper limit of each group's difference.

    `factor` scales the variance alone, since a change that was not seen is already
    allowed for in full.
    """
    size, squares = len(whole), each**2 * (copies > 0)
    variance, third, fourth = (
        sums(group, copies * squares * by, size) for by in (1, each, squares)
    )
    # Few changed draws cannot show how large a change may be. Many give its usual size.
    changed = divide(variance**2, fourth, 0)
    step = np.maximum(whole / (1 + changed), np.sqrt(divide(fourth, variance, 0)))
    return paired_errors(variance * factor, third * factor, step)
