"""Compare a model's labels with the baseline's. A difference is model minus baseline."""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec import Struct

from reportgen.stats.arrays import Bools
from reportgen.stats.count_estimates import TwoClassMetric
from reportgen.stats.estimate import Estimate, Estimates, OnDemand
from reportgen.stats.intervals.proportion import BinomialCounts
from reportgen.stats.metrics.catalogue import matrix_metrics_for, two_class_metrics_for
from reportgen.stats.metrics.formula import CELLS, as_proportion, cells_in, ignores_predictions
from reportgen.stats.metrics.metric import CountMetric
from reportgen.stats.metrics.of_matrix import MatrixMetric
from reportgen.stats.paired.joint import Joint
from reportgen.stats.paired.many_classes import ManyClassPair
from reportgen.stats.paired.mcnemar import mcnemar_p, share_difference
from reportgen.stats.paired.two_classes import M, Pair, TwoClassPair
from reportgen.stats.settings import Settings
from reportgen.task import Task


class Changes(Struct, frozen=True):
    """Only the model gets the `fixed` samples right, and only the baseline the `broken` ones."""

    fixed: float
    broken: float
    mcnemar_p: float


def changes(joint: Joint) -> Changes:
    fixed, broken = _fixed_and_broken(joint)
    effective = BinomialCounts.where(fixed, broken, joint.count, joint.squared_weights)
    p = mcnemar_p(float(effective.successes), float(effective.failures))
    return Changes(float(joint.count[fixed].sum()), float(joint.count[broken].sum()), p)


def _fixed_and_broken(joint: Joint) -> tuple[Bools, Bools]:
    before, after = joint.baseline == joint.actual, joint.model == joint.actual
    return after & ~before, before & ~after


def differences(joint: Joint, task: Task, settings: Settings) -> Estimates:
    """Estimate model minus baseline for each metric of `measure_matrix`, when it is first read."""
    if task is Task.BINARY:
        return _differences(two_class_metrics_for(settings), TwoClassPair, joint, settings)
    return _differences(matrix_metrics_for(settings), ManyClassPair, joint, settings)


def _differences(
    metrics: Sequence[M],
    pair_of: Callable[[Joint, Settings], Pair[M]],
    joint: Joint,
    settings: Settings,
) -> Estimates:
    if not joint.count.any():
        return {metric.id: Estimate(None, reason="no samples") for metric in metrics}
    pair = pair_of(joint, settings)
    by_id = {metric.id: metric for metric in metrics}

    def difference(id: str) -> Estimate:
        metric = by_id[id]
        before, after = pair.values(metric)
        old, new = before.value, after.value
        if old is None:
            return Estimate(None, reason=f"for the baseline, {before.reason}")
        if new is None:
            return Estimate(None, reason=f"for the model, {after.reason}")
        if _same_for_both(metric):
            return Estimate(0.0, no_interval="it does not depend on the model")
        discordant = _discordant_cells(metric, joint)
        if discordant is None:
            return pair.interval(metric, old, new)
        return share_difference(joint.count, joint.squared_weights, discordant, settings)

    return OnDemand(by_id, difference)


def _same_for_both(metric: TwoClassMetric) -> bool:
    if isinstance(metric, MatrixMetric):
        return metric.share == "largest class"
    parts = as_proportion(metric.expression)
    return parts is not None and all(map(ignores_predictions, parts))


def _discordant_cells(metric: TwoClassMetric, joint: Joint) -> tuple[Bools, Bools, Bools] | None:
    """Mark the cells gained, lost and counted, if both models share the metric's denominator."""
    if isinstance(metric, MatrixMetric):
        fixed, broken = _fixed_and_broken(joint)
        everyone = np.ones_like(fixed)
        by_share = {"right": (fixed, broken, everyone), "wrong": (broken, fixed, everyone)}
        return by_share.get(metric.share or "")
    return _discordant_count_cells(metric, joint)


def _discordant_count_cells(metric: CountMetric, joint: Joint) -> tuple[Bools, Bools, Bools] | None:
    parts = as_proportion(metric.expression)
    if parts is None or not ignores_predictions(parts[1]):
        return None
    in_part, in_whole = (np.array([cell in cells_in(part) for cell in CELLS]) for part in parts)
    old, new = (2 * joint.actual + predicted for predicted in joint.predictions)
    return in_part[new] & ~in_part[old], in_part[old] & ~in_part[new], in_whole[old]
