"""Estimate every metric that applies to a matrix or to scores, with its interval."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

from reportgen.copying import replace
from reportgen.stats.arrays import effective_size
from reportgen.stats.count_estimates import CountMetricTable, positive_outcomes
from reportgen.stats.estimate import Estimate, clamped, with_interval
from reportgen.stats.intervals.class_means import bounded_means
from reportgen.stats.intervals.from_variance import beta_interval, normal_interval
from reportgen.stats.intervals.jackknife import Jackknife, plain_value
from reportgen.stats.intervals.kappa import NO_ERROR, kappa_error
from reportgen.stats.intervals.methods import BONFERRONI, FLEISS, JACKKNIFE
from reportgen.stats.intervals.proportion import BinomialCounts, mid_p_lower, proportion
from reportgen.stats.matrix import Matrix
from reportgen.stats.metrics.catalogue import (
    count_metrics_for,
    matrix_metrics_for,
    two_class_metrics_for,
)
from reportgen.stats.metrics.discrimination import average_precision, roc_auc
from reportgen.stats.metrics.margins import Margins
from reportgen.stats.metrics.metric import FunctionMetric
from reportgen.stats.metrics.of_matrix import MatrixMetric
from reportgen.stats.metrics.of_scores import SCORE_METRICS
from reportgen.stats.ranking import Scores
from reportgen.stats.settings import Settings
from reportgen.stats.significance import binomial_tail
from reportgen.stats.threads import in_threads
from reportgen.task import Task

_SAMPLES_PER_CLASS = 10


def measure_matrix(matrix: Matrix, task: Task, settings: Settings) -> dict[str, Estimate]:
    """Estimate the overall metrics, and in a binary task those of the positive class."""
    return measure_slices([matrix], task, settings)[0]


def measure_slices(
    matrices: Sequence[Matrix], task: Task, settings: Settings
) -> list[dict[str, Estimate]]:
    """Apply `measure_matrix` to many matrices that have the same classes."""
    if task is not Task.BINARY:
        return [_many_classes(matrix, settings) for matrix in matrices]
    metrics = two_class_metrics_for(settings)
    shares = {each.id: each for each in metrics if isinstance(each, MatrixMetric) and each.share}
    others = [metric for metric in metrics if metric.id not in shares]
    rows = CountMetricTable(others, *positive_outcomes(matrices), settings).rows()

    def measure(matrix: Matrix, row: Mapping[str, Estimate]) -> dict[str, Estimate]:
        accuracy = _right_and_wrong(matrix)
        return {
            id: _share(shares[id], matrix, accuracy, settings) if id in shares else row[id]
            for id in (metric.id for metric in metrics)
        } | {"balanced_accuracy": over_actual_classes(row)}

    return [measure(matrix.scored, row) for matrix, row in zip(matrices, rows, strict=True)]


def over_actual_classes(row: Mapping[str, Estimate]) -> Estimate:
    """Return balanced accuracy, which with one actual class is that class's recall."""
    estimates = [row[id] for id in ("balanced_accuracy", "recall", "specificity")]
    return next((each for each in estimates if each.value is not None), estimates[0])


def measure_classes(matrix: Matrix, settings: Settings) -> Sequence[Mapping[str, Estimate]]:
    """Estimate every count metric for each class against the rest."""
    metrics = count_metrics_for(settings)
    return CountMetricTable(
        metrics, matrix.outcomes, matrix.outcome_squared_weights, settings
    ).rows()


def measure_scores(scores: Scores, settings: Settings) -> dict[str, Estimate]:
    """Estimate the metrics that these scores allow."""
    return of_each_score_metric(lambda metric: metric.function(scores, settings), scores, settings)


def of_each_score_metric(
    estimate: Callable[[FunctionMetric], Estimate | None], scores: Scores, settings: Settings
) -> dict[str, Estimate]:
    """Estimate the wanted metrics of scores, and leave out those that do not apply."""
    wanted = [metric for metric in SCORE_METRICS if settings.only in (None, metric.id)]
    length = sum(len(ranking.score) for ranking in scores.rankings.values())
    found = in_threads((partial(estimate, metric) for metric in wanted), length)
    return {metric.id: each for metric, each in zip(wanted, found, strict=True) if each is not None}


def measure_class_scores(scores: Scores, settings: Settings) -> dict[int, dict[str, Estimate]]:
    return {
        index: {
            "roc_auc": roc_auc(ranking, settings),
            "average_precision": average_precision(ranking, settings),
        }
        for index, ranking in scores.rankings.items()
    }


def is_rough(matrix: Matrix) -> bool:
    """Say whether there are fewer samples than the intervals have been tested on."""
    effective = effective_size(matrix.total, matrix.squared_weights.sum())
    return bool(round(effective, 6) < _SAMPLES_PER_CLASS * matrix.size)


def _many_classes(matrix: Matrix, settings: Settings) -> dict[str, Estimate]:
    metrics = matrix_metrics_for(settings)
    if not matrix.total:
        return {metric.id: Estimate(None, reason="no samples") for metric in metrics}
    margins = Margins.of(matrix)
    cells = matrix.actual, matrix.predicted
    leave_out = cache(lambda: Jackknife(matrix.size, *cells, matrix.count, matrix.squared_weights))
    accuracy = _right_and_wrong(matrix)

    def measure(metric: MatrixMetric) -> Estimate:
        if metric.share:
            return _share(metric, matrix, accuracy, settings)
        plain = plain_value(metric, margins)
        if plain.value is None:
            return plain
        if not settings.needs_limits:
            return Estimate(clamped(plain.value, metric.range))
        if settings.is_classic and metric.distance:
            error = float(kappa_error(margins, *cells, matrix.squared_weights, metric.distance))
            if error > NO_ERROR:
                return normal_interval(plain.value, error, settings.z, FLEISS, metric.range)
        jackknife = leave_out()
        sampling_error = jackknife.sampling_error(jackknife.effects(metric, plain.value))
        return beta_interval(plain.value, sampling_error, settings.z, JACKKNIFE, metric.range)

    estimates = {metric.id: measure(metric) for metric in metrics}
    return (
        bounded_means(matrix, metrics, estimates, settings) if settings.needs_limits else estimates
    )


def _right_and_wrong(matrix: Matrix) -> BinomialCounts:
    right = matrix.actual == matrix.predicted
    return BinomialCounts.where(right, ~right, matrix.count, matrix.squared_weights)


def _share(
    metric: MatrixMetric, matrix: Matrix, accuracy: BinomialCounts, settings: Settings
) -> Estimate:
    if metric.share != "largest class" or not matrix.total:
        return proportion(accuracy.opposite if metric.share == "wrong" else accuracy, settings)
    margins = Margins.of(matrix)
    value = float(metric.function(margins))
    if not settings.needs_limits:
        return Estimate(clamped(value, metric.range))
    in_largest = matrix.actual == margins.sides["actual"].argmax()
    largest = BinomialCounts.where(in_largest, ~in_largest, matrix.count, matrix.squared_weights)
    # The largest of many shares is partly luck, which only the lower limit must allow for.
    low = mid_p_lower(largest, Settings(1 - settings.alpha / matrix.size).z)
    high = 1 - mid_p_lower(largest.opposite, settings.z)
    estimate = with_interval(
        value, max(float(low), 1 / matrix.size), high, BONFERRONI, metric.range
    )
    return replace(
        estimate, p=binomial_tail(float(accuracy.successes), float(accuracy.failures), value)
    )
