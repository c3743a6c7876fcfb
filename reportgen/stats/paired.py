"""A model against the baseline, on the same samples. A difference is model minus baseline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.stats.arrays import Bools, Floats, Ints, divide, sums
from reportgen.stats.catalogue import matrix_metrics_for, two_class_metrics_for
from reportgen.stats.estimate import Estimate, with_interval
from reportgen.stats.formula import CELLS, FN, FP, TN, TP, as_proportion, cells_in
from reportgen.stats.jackknife import Probe, added_samples, samples_in, variance_and_bias
from reportgen.stats.joint import Joint
from reportgen.stats.margins import Margins
from reportgen.stats.matrix import Outcomes
from reportgen.stats.matrix_metrics import MatrixMetric
from reportgen.stats.mcnemar import mcnemar_p, share_difference
from reportgen.stats.measure import measure_slices
from reportgen.stats.measure_counts import TwoClassMetric, evaluate
from reportgen.stats.metric import CountMetric
from reportgen.stats.paired_scores import score_differences
from reportgen.stats.proportion import Split
from reportgen.stats.settings import Settings
from reportgen.stats.significance import holm
from reportgen.stats.spread import Pull, Spread, adjusted_interval

__all__ = [
    "Changes",
    "changes",
    "differences",
    "score_differences",
    "worse_classes",
    "worse_slices",
]

# From a metric, the baseline's value and the model's, to their difference with its interval.
_Interval = Callable[[TwoClassMetric, float, float], Estimate]
_DRAWS = 20_000
_SEED = 0
_SAME_FOR_BOTH = ({TP, FN}, {TN, FP}, set(CELLS))


@dataclass(frozen=True)
class Changes:
    """The samples, or their summed weight, that only the model or only the baseline gets right."""

    fixed: float
    broken: float
    mcnemar_p: float


def changes(joint: Joint) -> Changes:
    fixed, broken = _fixed_and_broken(joint)
    effective = Split.where(fixed, broken, joint.count, joint.squares)
    p = mcnemar_p(float(effective.inside), float(effective.outside))
    return Changes(float(joint.count[fixed].sum()), float(joint.count[broken].sum()), p)


def worse_classes(joint: Joint, settings: Settings) -> list[int]:
    """The classes whose recall fell, after allowing for the number tested; the clearest first."""
    return _worse(_moves(joint, joint.actual, joint.size), settings)


def worse_slices(joints: Sequence[Joint], settings: Settings) -> list[int]:
    """The slices whose accuracy fell, after allowing for the number tested; the clearest first."""
    moves = [_moves(joint, np.zeros_like(joint.actual), 1) for joint in joints]
    return _worse(np.concatenate(moves, axis=1), settings) if moves else []


def _fixed_and_broken(joint: Joint) -> tuple[Bools, Bools]:
    before, after = joint.baseline == joint.actual, joint.model == joint.actual
    return after & ~before, before & ~after


def _moves(joint: Joint, group: Ints, groups: int) -> Floats:
    """The effective numbers fixed and broken in each group, as two rows."""
    totals = (
        sums(group, amounts * side, groups)
        for amounts in (joint.count, joint.squares)
        for side in _fixed_and_broken(joint)
    )
    return np.array(Split.of(*totals))


def _worse(moves: Floats, settings: Settings) -> list[int]:
    # Where nothing moved there is nothing to test, and no chance of a false alarm.
    tested = np.flatnonzero(moves.any(axis=0))
    raw = [mcnemar_p(fixed, broken) if broken > fixed else 1.0 for fixed, broken in moves.T[tested]]
    adjusted = holm(raw)
    order = np.argsort(raw, kind="stable")
    return [int(tested[index]) for index in order if adjusted[index] < settings.alpha]


def differences(joint: Joint, settings: Settings) -> dict[str, Estimate]:
    """For each metric of `measure_matrix`."""
    before, after = measure_slices([joint.matrix(each) for each in joint.predictions], settings)
    two = joint.size == 2
    metrics = two_class_metrics_for(settings) if two else matrix_metrics_for(settings)
    if not joint.count.any():
        return {metric.id: Estimate(None, reason="no samples") for metric in metrics}
    general = _by_draws(joint, settings) if two else _by_jackknife(joint, settings)

    def difference(metric: TwoClassMetric) -> Estimate:
        old, new = before[metric.id].value, after[metric.id].value
        if old is None:
            return Estimate(None, reason=f"for the baseline, {before[metric.id].reason}")
        if new is None:
            return Estimate(None, reason=f"for the model, {after[metric.id].reason}")
        if _ignores_predictions(metric):
            return Estimate(0.0, no_interval="it does not depend on the model")
        moves = _share_moves(metric, joint)
        if moves is None:
            return general(metric, old, new)
        low, high = share_difference(joint, *moves, settings.z)
        return with_interval(new - old, low, high, "paired_exact", metric.difference_range)

    return {metric.id: difference(metric) for metric in metrics}


def _ignores_predictions(metric: TwoClassMetric) -> bool:
    if isinstance(metric, MatrixMetric):
        return metric.share == "largest class"
    parts = as_proportion(metric.expression)
    return parts is not None and all(cells_in(part) in _SAME_FOR_BOTH for part in parts)


def _share_moves(metric: TwoClassMetric, joint: Joint) -> tuple[Bools, Bools, Bools] | None:
    """The cells gained, lost and counted, if the metric is a share of the same samples for both."""
    if isinstance(metric, MatrixMetric):
        fixed, broken = _fixed_and_broken(joint)
        everyone = np.ones_like(fixed)
        by_share = {"right": (fixed, broken, everyone), "wrong": (broken, fixed, everyone)}
        return by_share.get(metric.share or "")
    return _count_share_moves(metric, joint)


def _count_share_moves(metric: CountMetric, joint: Joint) -> tuple[Bools, Bools, Bools] | None:
    parts = as_proportion(metric.expression)
    if parts is None or cells_in(parts[1]) not in _SAME_FOR_BOTH:
        return None
    in_part, in_whole = (np.array([cell in cells_in(part) for cell in CELLS]) for part in parts)
    old, new = (2 * joint.actual + predicted for predicted in joint.predictions)
    return in_part[new] & ~in_part[old], in_part[old] & ~in_part[new], in_whole[old]


def _by_draws(joint: Joint, settings: Settings) -> _Interval:
    """Two classes: draw each of the eight cells from the mid-p law of a Poisson count."""
    baseline, model = joint.predictions
    cell = 4 * joint.actual + 2 * baseline + model
    count, square = (sums(cell, each, 8).reshape(2, 4) for each in (joint.count, joint.squares))
    # An empty cell takes the usual weight of its actual class.
    usual = divide(square.sum(axis=1), count.sum(axis=1), square.sum() / count.sum())
    weight = np.where(count > 0, divide(square, count), usual[:, None])[..., None]
    random = np.random.default_rng(_SEED)
    shape = (count[..., None] / weight).round(6) + random.integers(2, size=(2, 4, _DRAWS))
    draws = (random.standard_gamma(shape) * weight).reshape(2, 2, 2, _DRAWS)
    old_draws, new_draws = (Outcomes(*draws.sum(axis=other).reshape(4, -1)) for other in (2, 1))

    def interval(metric: TwoClassMetric, old: float, new: float) -> Estimate:
        drawn = evaluate(metric, new_draws) - evaluate(metric, old_draws)
        low, high = np.nanquantile(drawn, [settings.alpha / 2, 1 - settings.alpha / 2])
        return with_interval(new - old, low, high, "paired_draws", metric.difference_range)

    return interval


def _by_jackknife(joint: Joint, settings: Settings) -> _Interval:
    """More classes: leave each sample out of both matrices, and add one fixed and one broken."""
    cells = joint.count, joint.squares
    samples = samples_in(*cells)
    classes, mistaken, weight = added_samples(joint.size, joint.actual, *cells)

    def probes(predicted: Ints) -> tuple[Probe, Probe, Probe]:
        margins = Margins.of(joint.matrix(predicted))
        return (
            Probe.leaving_out(margins, joint.actual, predicted, *cells),
            Probe.adding(margins, classes, classes, weight),
            Probe.adding(margins, classes, mistaken, weight),
        )

    old_probes, new_probes = map(probes, joint.predictions)

    def interval(metric: TwoClassMetric, old: float, new: float) -> Estimate:
        assert isinstance(metric, MatrixMetric)
        old_out, old_right, old_wrong = (each.effects(metric.function, old) for each in old_probes)
        new_out, new_right, new_wrong = (each.effects(metric.function, new) for each in new_probes)
        variance, bias = variance_and_bias(new_out - old_out, samples)
        spread = Spread(
            variance, Pull.of(new_wrong - old_right), Pull.of(new_right - old_wrong), bias
        )
        return adjusted_interval(
            new - old, spread, settings.z, "paired_jackknife", metric.difference_range
        )

    return interval
