"""Register every metric, and look metrics up by name or task."""

import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType

from reportgen.copying import replace
from reportgen.stats.estimate import Estimate
from reportgen.stats.matrix import Outcomes
from reportgen.stats.metrics.formula import TN, cells_in, value_of, why_undefined
from reportgen.stats.metrics.metric import CountMetric, Metric
from reportgen.stats.metrics.of_counts import COUNT_METRICS, COUNT_METRICS_BY_ID, fbeta
from reportgen.stats.metrics.of_matrix import MATRIX_METRICS, MatrixMetric
from reportgen.stats.metrics.of_scores import SCORE_METRICS
from reportgen.stats.metrics.of_units import MASK_NAMES, OWN_METRICS, UNIT_METRICS, UnitMetric
from reportgen.stats.settings import Settings
from reportgen.task import Task

_FOR_MANY_CLASSES = {metric.id: metric for metric in MATRIX_METRICS}
_FOR_UNITS = {(task, each.id): each for task, metrics in UNIT_METRICS.items() for each in metrics}

# A metric that has both a two-class and a general form is listed in its two-class form.
CATALOGUE: Mapping[str, Metric] = MappingProxyType(
    {
        metric.id: metric
        for metric in (
            *COUNT_METRICS,
            *(metric for metric in MATRIX_METRICS if metric.id not in COUNT_METRICS_BY_ID),
            *SCORE_METRICS,
            *OWN_METRICS,
        )
    }
)

# Where each sample has one label, every micro average is the accuracy.
MICRO_AVERAGES = ("micro_precision", "micro_recall", "micro_f1")


def _key(name: str) -> str:
    signed = re.sub(r"[-−–]$", "minus", name.strip().casefold()).replace("+", "plus")
    return re.sub(r"[\W_]", "", signed)


_IDS = {
    _key(name): metric.id
    for metric in (*CATALOGUE.values(), *_FOR_UNITS.values())
    for name in (metric.id, metric.name, *metric.synonyms)
} | {_key("Dice"): "f1"}


def resolve(name: str, task: Task = Task.BINARY) -> str | None:
    """Find the id for an id, name or synonym, ignoring case, spaces and punctuation."""
    id = _IDS.get(_key(name))
    return "accuracy" if id in MICRO_AVERAGES and (task, id) not in _FOR_UNITS else id


def metric_for(id: str, settings: Settings, task: Task = Task.BINARY) -> Metric:
    """Return the metric for these settings: F-beta for this beta, the formula for this task."""
    if id == "fbeta" and settings.beta is not None:
        return fbeta(settings.beta)
    if (task, id) in _FOR_UNITS:
        return _FOR_UNITS[task, id]
    if task is Task.MASKS and id in MASK_NAMES:
        return replace(CATALOGUE[id], name=MASK_NAMES[id])
    if task is not Task.BINARY and id in _FOR_MANY_CLASSES:
        return _FOR_MANY_CLASSES[id].graded(settings.grades)
    return CATALOGUE[id]


def count_metrics_for(settings: Settings) -> list[CountMetric]:
    wanted = [metric for metric in COUNT_METRICS if settings.only in (None, metric.id)]
    if settings.beta is None:
        return [metric for metric in wanted if metric.id != "fbeta"]
    return [fbeta(settings.beta) if metric.id == "fbeta" else metric for metric in wanted]


def class_metrics_for(settings: Settings, task: Task) -> list[CountMetric]:
    """Return the metrics of each class. Entities have no TN."""
    metrics = count_metrics_for(settings)
    if task is Task.ENTITIES:
        return [metric for metric in metrics if TN not in cells_in(metric.expression)]
    return metrics


def unit_metrics_for(settings: Settings, task: Task) -> list[UnitMetric]:
    return [metric for metric in UNIT_METRICS[task] if settings.only in (None, metric.id)]


def matrix_metrics_for(settings: Settings) -> list[MatrixMetric]:
    return [
        metric.graded(settings.grades)
        for metric in MATRIX_METRICS
        if (settings.ordinal or not metric.ordinal) and settings.only in (None, metric.id)
    ]


def two_class_metrics_for(settings: Settings) -> list[CountMetric | MatrixMetric]:
    ungraded = matrix_metrics_for(replace(settings, grades=None))
    general = (metric for metric in ungraded if metric.id not in COUNT_METRICS_BY_ID)
    return [*count_metrics_for(settings), *general]


def metrics_for(settings: Settings, task: Task) -> Sequence[Metric]:
    """Return the overall metrics that a task has without scores."""
    if task.has_units:
        return unit_metrics_for(settings, task)
    return (two_class_metrics_for if task is Task.BINARY else matrix_metrics_for)(settings)


def bare_estimate(metric: CountMetric | str, counts: Outcomes[float]) -> Estimate:
    """Work a count metric's formula on these counts, with no interval."""
    entry = CATALOGUE[metric] if isinstance(metric, str) else metric
    assert isinstance(entry, CountMetric)
    reason = why_undefined(entry.expression, counts)
    return Estimate(None if reason else float(value_of(entry.expression, counts)), reason=reason)
