"""Estimate the metrics of a confusion matrix whose samples come in clusters."""

from collections.abc import Mapping, Sequence
from functools import cache, partial

import numpy as np

from reportgen.copying import replace
from reportgen.stats import measure
from reportgen.stats.arrays import Floats, Ints
from reportgen.stats.clusters.cells import ClusterCells
from reportgen.stats.clusters.design_effect import deflated, marked
from reportgen.stats.clusters.units import BY_ACTUAL, STEP, Moments, slope
from reportgen.stats.count_estimates import (
    CountMetricTable,
    TwoClassMetric,
    evaluate,
    positive_outcomes,
)
from reportgen.stats.estimate import Estimate, Estimates, OnDemand
from reportgen.stats.intervals.methods import DESIGN_EFFECT, KORN_GRAUBARD
from reportgen.stats.matrix import Matrix, Outcomes, as_scored
from reportgen.stats.metrics.catalogue import (
    count_metrics_for,
    matrix_metrics_for,
    two_class_metrics_for,
)
from reportgen.stats.metrics.formula import CELLS, as_proportion, cells_in
from reportgen.stats.metrics.margins import Margins, PerturbedMargins
from reportgen.stats.metrics.metric import CountMetric
from reportgen.stats.metrics.of_matrix import MatrixMetric
from reportgen.stats.settings import Settings
from reportgen.task import Task


def measure_slices(
    matrices: Sequence[Matrix], cells: Sequence[ClusterCells], task: Task, settings: Settings
) -> list[Estimates]:
    """Estimate the overall metrics of each matrix, given its cells by cluster."""
    pairs = list(zip(matrices, cells, strict=True))
    if task is not Task.BINARY:
        general = {metric.id: metric for metric in matrix_metrics_for(settings)}
        return [OnDemand(general, partial(_of_matrix, general, *pair, settings)) for pair in pairs]
    metrics = two_class_metrics_for(settings)
    shares = {each.id: each for each in metrics if isinstance(each, MatrixMetric) and each.share}
    rows = measure_positives(metrics, matrices, cells, settings)

    def estimate(index: int, id: str) -> Estimate:
        if id in shares:
            return _of_matrix(shares, matrices[index].scored, cells[index], settings, id)
        row = rows[index]
        return measure.over_actual_classes(row) if id == "balanced_accuracy" else row[id]

    return [OnDemand(row, partial(estimate, index)) for index, row in enumerate(rows)]


def measure_positives(
    metrics: Sequence[TwoClassMetric],
    matrices: Sequence[Matrix],
    cells: Sequence[ClusterCells],
    settings: Settings,
) -> list[Estimates]:
    """Estimate these metrics for the positive class of each matrix."""
    if not cells:
        return []
    moments = Moments.joined([each.units.of_first_class().moments for each in cells])
    is_single = [each.units.count < 2 for each in cells]
    return estimate_rows(metrics, *positive_outcomes(matrices), moments, is_single, settings)


def measure_classes(matrix: Matrix, cells: ClusterCells, settings: Settings) -> list[Estimates]:
    """Estimate every count metric for each class against the rest."""
    outcomes = matrix.outcomes, matrix.outcome_squared_weights
    is_single = [cells.units.count < 2] * matrix.size
    return estimate_rows(
        count_metrics_for(settings), *outcomes, cells.units.moments, is_single, settings
    )


def estimate_rows(
    metrics: Sequence[TwoClassMetric],
    counts: Outcomes[Floats],
    squared_weights: Outcomes[Floats],
    moments: Moments,
    is_single: Sequence[bool],
    settings: Settings,
) -> list[Estimates]:
    """Estimate each metric for each row of outcomes, on its own effective sample size."""
    by_id, squares = {metric.id: metric for metric in metrics}, np.array(squared_weights)

    @cache
    def column(id: str) -> Sequence[Estimates]:
        spread = moments.spread(partial(evaluate, by_id[id]), squares, _like_samples(by_id[id]))
        scaled = Outcomes(*squares * spread.effect_on_limits(settings))
        return CountMetricTable([by_id[id]], counts, scaled, settings).rows()

    def estimate(row: int, id: str) -> Estimate:
        return _marked(column(id)[row][id], is_single[row], settings)

    return [OnDemand(by_id, partial(estimate, row)) for row in range(len(is_single))]


def _like_samples(metric: TwoClassMetric) -> Floats:
    """Mark a proportion's denominator, or else each actual class."""
    parts = as_proportion(metric.expression) if isinstance(metric, CountMetric) else None
    return np.array([[cell in cells_in(parts[1]) for cell in CELLS]], float) if parts else BY_ACTUAL


def _marked(estimate: Estimate, is_single: bool, settings: Settings) -> Estimate:
    is_proportion = estimate.method == settings.proportion_method.id
    return marked(estimate, is_single, KORN_GRAUBARD if is_proportion else DESIGN_EFFECT)


def _of_matrix(
    metrics: Mapping[str, MatrixMetric],
    matrix: Matrix,
    cells: ClusterCells,
    settings: Settings,
    id: str,
) -> Estimate:
    def given(influence: Floats) -> Estimate:
        table = deflated(matrix, cells.design.spread(influence).effect_on_limits(settings))
        return measure.measure_matrix(table, Task.MULTICLASS, replace(settings, only=id))[id]

    if metrics[id].share == "largest class":
        # The interval is for the class's share, but the test is of the accuracy.
        p = given(1.0 * (cells.actual == cells.predicted)).p
        estimate = replace(given(1.0 * (cells.actual == matrix.support.argmax())), p=p)
    else:
        estimate = given(cell_influence(metrics[id], matrix, cells.actual, cells.predicted))
    return _marked(estimate, cells.design.is_single, settings)


def cell_influence(metric: TwoClassMetric, matrix: Matrix, actual: Ints, predicted: Ints) -> Floats:
    """Return a metric's slope in the count of each of these cells of the matrix."""
    matrix, width = matrix.scored, matrix.size + 1
    step = STEP * matrix.count

    def moved(way: int) -> Floats:
        if isinstance(metric, CountMetric):
            cell = np.arange(4)[:, None] == 2 * matrix.actual + matrix.predicted
            counts = np.array(matrix.outcomes_of(0))[:, None]
            return evaluate(metric, Outcomes(*counts + way * step * cell))
        margins = PerturbedMargins(Margins.of(matrix), matrix.actual, matrix.predicted, way * step)
        return np.asarray(metric.function(margins))

    slopes = slope(moved(1), moved(-1), matrix.count)
    wanted = actual.astype(np.int64) * width + as_scored(matrix.size, actual, predicted)
    # A cell of no weight is not in the matrix, and counts for nothing.
    return slopes.take(
        np.searchsorted(matrix.actual * width + matrix.predicted, wanted), mode="clip"
    )
