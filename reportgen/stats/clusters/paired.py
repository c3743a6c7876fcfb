"""Compare two models whose samples come in clusters."""

import math
from statistics import NormalDist

import numpy as np

from reportgen.copying import replace
from reportgen.stats.arrays import Floats, divide, sums
from reportgen.stats.clusters.cells import ClusterJoint, ClusterScores
from reportgen.stats.clusters.design_effect import deflated, marked, without_interval
from reportgen.stats.clusters.of_counts import cell_influence
from reportgen.stats.clusters.of_scores import influence
from reportgen.stats.clusters.units import Units
from reportgen.stats.estimate import Estimate, with_interval
from reportgen.stats.intervals.methods import DESIGN_EFFECT, OBUCHOWSKI
from reportgen.stats.metrics.catalogue import CATALOGUE, matrix_metrics_for, two_class_metrics_for
from reportgen.stats.metrics.metric import RATIO
from reportgen.stats.metrics.of_matrix import MatrixMetric
from reportgen.stats.paired import differences as independent
from reportgen.stats.paired.joint import Joint, PairedScores
from reportgen.stats.paired.scores import defined_differences
from reportgen.stats.paired.scores import score_differences as of_independent_scores
from reportgen.stats.ranking import Scores
from reportgen.stats.settings import Settings
from reportgen.stats.significance import normal_tail
from reportgen.task import Task

_FIXED_BROKEN_SAME = np.array([[1.0, 1, 1, 0]])


def differences(
    joint: Joint, cells: ClusterJoint, task: Task, settings: Settings
) -> dict[str, Estimate]:
    """Estimate model minus baseline for each metric of the matrix."""
    old, new = joint.matrix(joint.baseline), joint.matrix(joint.model)
    results = {}
    for metric in (two_class_metrics_for if task is Task.BINARY else matrix_metrics_for)(settings):
        moves = np.zeros(len(cells.count))
        if not (isinstance(metric, MatrixMetric) and metric.share == "largest class"):
            moves += cell_influence(metric, new, cells.actual, cells.model)
            moves -= cell_influence(metric, old, cells.actual, cells.baseline)
        spread = cells.design.spread(moves)
        if metric.range == RATIO:
            # A ratio hangs on the few clusters in its denominator, however many there are in all.
            spread = spread.with_freedom(cells.design.freedom(moves))
        table = deflated(joint, float(spread.design_effect(settings)))
        found = independent.differences(table, task, replace(settings, only=metric.id))
        results[metric.id] = marked(found[metric.id], cells.design.is_single)
    return results


def for_mcnemar(joint: Joint, cells: ClusterJoint, settings: Settings, *, by_class: bool) -> Joint:
    """Deflate a joint table for the test of each class's recall, or else of the accuracy."""
    design, size = cells.design, joint.size if by_class else 1
    group = cells.actual.astype(np.int64) * by_class
    old, new = cells.baseline == cells.actual, cells.model == cells.actual
    move = np.where(old == new, 2, old)
    totals = sums(design.cluster, design.count, 0)
    moments = Units.of(size, design.cluster, group, move, design.count, totals).moments
    squares = sums(move * size + group, design.squared_weight, 4 * size).reshape(4, size)
    spread = moments.spread(
        lambda each: divide(each[0] - each[1], sum(each[:3])), squares, _FIXED_BROKEN_SAME
    )
    return deflated(joint, spread.design_effect(settings)[joint.actual * by_class])


def score_differences(
    pairs: PairedScores,
    old: tuple[Scores | None, ClusterScores | None],
    new: tuple[Scores | None, ClusterScores | None],
    settings: Settings,
) -> dict[str, Estimate]:
    """Estimate each difference in a metric of scores on its own effective sample size."""

    def of_model(id: str, scores: Scores | None, rows: ClusterScores | None) -> Floats | None:
        return influence(id, scores, rows) if scores and rows else None

    def difference(id: str, rows: ClusterScores | None) -> Estimate | None:
        alone = replace(settings, only=id)
        before, after = of_model(id, *old), of_model(id, *new)
        if rows is None or before is None or after is None:
            plain = of_independent_scores(pairs, alone).get(id)
            return plain and without_interval(plain)
        spread = rows.design.spread(after - before)
        effect = float(spread.design_effect(settings))
        fewer = replace(pairs, count=pairs.counts, squared_weight=pairs.squared_weights * effect)
        if (estimate := of_independent_scores(fewer, alone).get(id)) is None:
            return None
        wide = _stretched(id, estimate, spread.widening(settings) / math.sqrt(effect), settings)
        return marked(wide, rows.design.is_single, OBUCHOWSKI if id == "roc_auc" else DESIGN_EFFECT)

    wanted = (id for id in defined_differences(pairs) if settings.only in (None, id))
    return {id: found for id in wanted if (found := difference(id, new[1]))}


def _stretched(id: str, estimate: Estimate, factor: float, settings: Settings) -> Estimate:
    """Widen a normal interval, and keep its p-value in step."""
    value, low, high, p = estimate.value, estimate.low, estimate.high, estimate.p
    if value is None or low is None or high is None:
        return without_interval(estimate)
    ends = (value + factor * (end - value) for end in (low, high))
    wide = with_interval(value, next(ends), next(ends), DESIGN_EFFECT, _range(id))
    if p is not None:
        # Where p is too small for a float, the interval still gives the distance from 0.
        margin = high - value if value < 0 else value - low
        far = settings.z * abs(value) / margin if margin else math.inf
        p = 2 * normal_tail((-NormalDist().inv_cdf(p / 2) if p / 2 else far) / factor)
    return replace(wide, p=p)


def _range(id: str) -> tuple[float, float]:
    return CATALOGUE[id].difference_range
