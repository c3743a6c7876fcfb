"""Find the slices that do worse than the rest, and the gaps between slices."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from reportgen.copying import replace
from reportgen.stats.arrays import Floats, divide
from reportgen.stats.clusters.cells import ClusterCells
from reportgen.stats.clusters.slices import against_rest
from reportgen.stats.count_estimates import positive_outcomes
from reportgen.stats.intervals.proportion import BinomialCounts
from reportgen.stats.matrix import Matrix
from reportgen.stats.metrics.formula import value_of
from reportgen.stats.metrics.margins import Margins
from reportgen.stats.metrics.of_counts import COUNT_METRICS_BY_ID
from reportgen.stats.metrics.of_matrix import MATRIX_METRICS
from reportgen.stats.settings import Settings
from reportgen.stats.significance import fisher_tail, holm
from reportgen.stats.slice_f1 import lower_than_rest
from reportgen.task import Task

AREA_IDS = ("roc_auc", "average_precision")
SCORE_IDS = (*AREA_IDS, "log_loss", "brier")
# Each class in each slice is ranked apart. Past this many, only a rule makes that worth the time.
MOST_RANKINGS = 2_000
_GAPS = ("recall", "false_positive_rate", "precision", "predicted_positive_rate")
_ACTUAL_CLASS = {"recall": 0, "specificity": 1}


class Shortfall(Struct, frozen=True):
    """A shortfall names a slice by its family and index. `p` is Holm-adjusted."""

    family: int
    index: int
    metric: str
    p: float


def worse_than_rest(
    families: Sequence[Sequence[Matrix]],
    task: Task,
    settings: Settings,
    cells: Sequence[Sequence[ClusterCells]] = (),
) -> list[Shortfall]:
    """Find the slices with more errors than the rest of their family, smallest p-value first."""
    tests = [
        test
        for index, family in enumerate(families)
        for test in _tests(index, family, task, settings, cells[index] if cells else ())
    ]
    return significant(tests, settings)


def significant(tests: Sequence[Shortfall], settings: Settings) -> list[Shortfall]:
    """Keep the tests that pass Holm's correction, smallest p-value first."""
    adjusted = holm([test.p for test in tests]).tolist()
    return [
        replace(test, p=p)
        for p, test in sorted(zip(adjusted, tests, strict=True), key=lambda pair: pair[1].p)
        if p < settings.alpha
    ]


def _tests(
    family: int,
    matrices: Sequence[Matrix],
    task: Task,
    settings: Settings,
    cells: Sequence[ClusterCells],
) -> Iterator[Shortfall]:
    if len(matrices) < 2:
        return
    for metric in ("accuracy", *(_ACTUAL_CLASS if task is Task.BINARY else ())):
        own = np.array([_errors(matrix, _ACTUAL_CLASS.get(metric)) for matrix in matrices])
        rest = np.zeros_like(own)
        rest[1:] += own[:-1].cumsum(axis=0)
        rest[:-1] += own[:0:-1].cumsum(axis=0)[::-1]
        if cells:
            effect = against_rest(cells, _ACTUAL_CLASS.get(metric), settings)[:, None]
            own[:, 2:] *= effect
            rest[:, 2:] *= effect
        effective = np.column_stack([*BinomialCounts.of(*own.T), *BinomialCounts.of(*rest.T)])
        for index, table in enumerate(effective.round(6).round().astype(np.int64).tolist()):
            if sum(table[:2]) and sum(table[2:]):
                yield Shortfall(family, index, metric, fisher_tail(*table))
    if task is not Task.BINARY:
        effects = against_rest(cells, None, settings) if cells else np.ones(len(matrices))
        for index, p in lower_than_rest(matrices, cells, effects):
            yield Shortfall(family, index, "macro_f1", p)


def _errors(matrix: Matrix, actual: int | None) -> list[float]:
    """Sum the wrong and right samples of one class or all, and then their squared weights."""
    counted = True if actual is None else matrix.actual == actual
    right = matrix.actual == matrix.predicted
    sides = counted & ~right, counted & right
    return [
        amounts[side].sum() for amounts in (matrix.count, matrix.squared_weights) for side in sides
    ]


def gaps(matrices: Sequence[Matrix], task: Task) -> dict[str, float]:
    """Subtract the lowest slice's value from the highest's, where at least two are defined."""
    return {
        id: float(np.nanmax(values) - np.nanmin(values))
        for id, values in _values(matrices, task).items()
        if np.count_nonzero(~np.isnan(values)) > 1
    }


def _values(matrices: Sequence[Matrix], task: Task) -> dict[str, Floats]:
    if task is not Task.BINARY:
        right = [_errors(matrix, None)[1] for matrix in matrices]
        macro_f1 = next(each for each in MATRIX_METRICS if each.id == "macro_f1").function
        return {
            "accuracy": divide(right, [matrix.total for matrix in matrices]),
            "macro_f1": np.array([macro_f1(Margins.of(matrix)) for matrix in matrices]),
        }
    outcomes, _ = positive_outcomes(matrices)
    return {id: value_of(COUNT_METRICS_BY_ID[id].expression, outcomes) for id in _GAPS}
