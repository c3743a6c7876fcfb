"""Set one label, type or class against the rest, as the two-class problem that lessons use."""

from collections.abc import Mapping

import numpy as np

from reportgen.copying import replace
from reportgen.evaluation.evaluate import evaluate
from reportgen.evaluation.frozen import copied, late
from reportgen.evaluation.model import ClassResult, Evaluation, Metrics
from reportgen.provenance import Clusters
from reportgen.stats.arrays import sums
from reportgen.stats.clusters.cells import ClusterCells
from reportgen.stats.estimate import Estimate
from reportgen.stats.matrix import Matrix
from reportgen.stats.ranking import Scores
from reportgen.tally import Clustered, Tally
from reportgen.task import Task
from reportgen.unit_tally import UnitTally


def against_rest(tally: UnitTally, whole: Evaluation, index: int) -> Evaluation:
    """Keep the class's own estimates, so that one number never has two intervals."""
    label = tally.labels[index]
    own = whole.classes[label]
    result = evaluate(_two_classes(tally, whole, index), replace(whole.options, require=()))

    def metrics() -> Metrics:
        others: Mapping[str, Estimate] = result.metrics if whole.has_true_negatives else {}
        return Metrics({**others, **own.metrics})

    def classes() -> dict[str, ClassResult]:
        rest = result.labels[1]
        other = result.classes[rest]
        kept = other if whole.has_true_negatives else ClassResult(other.support, Metrics())
        return {label: ClassResult(own.support, own.metrics), rest: kept}

    return copied(
        result,
        Evaluation,
        part_of=tally.task,
        weighted=whole.weighted,
        clusters=whole.clusters,
        metrics=late(metrics),
        classes=late(classes),
        findings=(),
        notes=late(lambda: whole.notes),
        all_classes=whole.matrix if tally.task.has_one_class_each else None,
    )


def _two_classes(tally: UnitTally, whole: Evaluation, index: int) -> Tally:
    label, cells = tally.labels[index], _cells(tally, index)
    clustered = None
    if tally.cluster or tally.task is not Task.MULTILABEL:
        clustered = Clustered(whole.clusters or Clusters(tally.task.unit, tally.rows.used), cells)
    scores = None
    if tally.scores and index in tally.scores.rankings:
        scores = Scores({0: tally.scores.rankings[index]}, False, bin_width=tally.scores.bin_width)
    return Tally(
        Task.BINARY,
        (label, f"not {label}"),
        Matrix.of(2, cells.actual, cells.predicted, cells.count, cells.squared_weight),
        tally.rows,
        tally.source,
        scores=scores,
        threshold=tally.thresholds.get(label),
        choices=tally.choices,
        clustered=clustered,
    )


def _cells(tally: UnitTally, index: int) -> ClusterCells:
    units, size = tally.units, len(tally.units.totals)
    own = units.label == index
    counts = np.array([sums(units.unit[own], each[own], size) for each in units.outcomes])
    tn = (units.totals - counts.sum(axis=0)) * (tally.task is not Task.ENTITIES)
    table = np.vstack([counts, tn]) * (1 if tally.repeats is None else tally.repeats)
    cell, unit = table.nonzero()
    count, weight = table[cell, unit], None if tally.weight is None else tally.weight[unit]
    return ClusterCells(
        2,
        tally.cluster.codes[unit] if tally.cluster else unit,
        cell // 2,
        cell % 2,
        count if weight is None else count * weight,
        None if weight is None else count * weight**2,
    )
