"""Get estimates from a tally, allowing for its clusters if it has any.

Evaluation asks here for every interval and test, so that none takes clustered rows as independent.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING

from reportgen.copying import replace
from reportgen.stats import curves, measure
from reportgen.stats.clusters.cells import ClusterScores
from reportgen.stats.count_estimates import CountMetricTable, positive_outcomes
from reportgen.stats.estimate import Estimate, Estimates, OnDemand
from reportgen.stats.lazy_module import LazyModule
from reportgen.stats.matrix import Matrix
from reportgen.stats.metrics.metric import CountMetric
from reportgen.stats.paired.joint import Joint, PairedScores
from reportgen.stats.ranking import Ranking, Scores
from reportgen.stats.settings import Settings
from reportgen.tally import Pairing, Slice, Tally
from reportgen.task import Task

if TYPE_CHECKING:
    from reportgen.stats.clusters import of_counts, of_scores, paired
    from reportgen.stats.paired import differences as independent
    from reportgen.stats.paired import scores as independent_scores
else:
    of_counts = LazyModule("reportgen.stats.clusters.of_counts")
    of_scores = LazyModule("reportgen.stats.clusters.of_scores")
    paired = LazyModule("reportgen.stats.clusters.paired")
    independent = LazyModule("reportgen.stats.paired.differences")
    independent_scores = LazyModule("reportgen.stats.paired.scores")


def of_matrix(tally: Tally, settings: Settings) -> Estimates:
    if not tally.clustered:
        return measure.measure_matrix(tally.matrix, tally.task, settings)
    cells = tally.clustered.cells
    return of_counts.measure_slices([tally.matrix], [cells], tally.task, settings)[0]


def of_slices(tally: Tally, column: str, settings: Settings) -> Sequence[Estimates]:
    by = tally.slices[column]
    matrices = [part.matrix for part in by.values()]
    if not tally.clustered:
        return measure.measure_slices(matrices, tally.task, settings)
    cells = [tally.clustered.slices[column][name] for name in by]
    return of_counts.measure_slices(matrices, cells, tally.task, settings)


def of_classes(
    tally: Tally, settings: Settings, within: tuple[str, str] | None = None
) -> Sequence[Estimates]:
    """Estimate each class's count metrics, overall or within one (column, value) slice."""
    matrix = tally.slices[within[0]][within[1]].matrix if within else tally.matrix
    if not (clustered := tally.clustered):
        return measure.measure_classes(matrix, settings)
    cells = clustered.slices[within[0]][within[1]] if within else clustered.cells
    return of_counts.measure_classes(matrix, cells, settings)


def of_all_scores(tally: Tally, settings: Settings) -> Estimates:
    if not tally.scores:
        return {}
    if not tally.clustered:
        return measure.measure_scores(tally.scores, settings)
    return of_scores.measure_scores(tally.scores, tally.clustered.scores, settings)


def of_slice_scores(part: Slice, ids: Sequence[str], settings: Settings) -> Estimates:
    """Estimate each of these metrics of a slice's scores when it is first read."""
    if part.rank is None:
        return {}
    rank = cache(part.rank)

    def estimate(id: str) -> Estimate:
        (scores, rows), only = rank(), replace(settings, only=id)
        if rows is None:
            return measure.measure_scores(scores, only)[id]
        return of_scores.measure_scores(scores, rows, only)[id]

    return OnDemand(ids, estimate)


def of_class_scores(tally: Tally, settings: Settings) -> Mapping[int, Estimates]:
    if not tally.scores:
        return {}
    if not tally.clustered:
        return measure.measure_class_scores(tally.scores, settings)
    return of_scores.measure_class_scores(tally.scores, tally.clustered.scores, settings)


def at_threshold(
    tally: Tally,
    threshold: float,
    matrix: Matrix,
    metrics: Sequence[CountMetric],
    settings: Settings,
) -> Estimates | None:
    """Estimate these metrics of the matrix that another threshold gives."""
    if not tally.clustered:
        return CountMetricTable(metrics, *positive_outcomes([matrix]), settings).rows()[0]
    if not (rows := tally.clustered.scores):
        return None
    return of_counts.measure_positives(metrics, [matrix], [rows.cells_at(threshold)], settings)[0]


def reliability(
    tally: Tally, ranking: Ranking, settings: Settings, *, by_quantile: bool
) -> curves.Reliability | None:
    plain = curves.reliability(ranking, settings, by_quantile=by_quantile)
    if not tally.clustered:
        return plain
    rows = tally.clustered.scores
    return of_scores.reliability(plain, ranking, rows, settings) if rows else None


def differences(pairing: Pairing, task: Task, settings: Settings) -> Estimates:
    if not pairing.clustered:
        return independent.differences(pairing.joint, task, settings)
    return paired.differences(pairing.joint, pairing.clustered.joint, task, settings)


def class_differences(pairing: Pairing, index: int, settings: Settings) -> Estimates:
    joint = pairing.joint.against_rest(index)
    if not pairing.clustered:
        return independent.differences(joint, Task.BINARY, settings)
    cells = pairing.clustered.joint.against_rest(index)
    return paired.differences(joint, cells, Task.BINARY, settings)


def score_differences(
    pairs: PairedScores, old: Tally, new: Tally, settings: Settings, index: int | None = None
) -> dict[str, Estimate]:
    """Compare two models' scores. With an `index`, take that class against the rest."""

    def scores(tally: Tally) -> tuple[Scores | None, ClusterScores | None]:
        rows = tally.clustered.scores if tally.clustered else None
        if index is None or not (tally.scores and rows):
            return tally.scores, rows
        return Scores({0: tally.scores.rankings[index]}, False), rows.against_rest(index)

    pairs = pairs if index is None else pairs.against_rest(index)
    if not new.clustered:
        return independent_scores.score_differences(pairs, settings)
    return paired.score_differences(pairs, scores(old), scores(new), settings)


def for_mcnemar(pairing: Pairing, settings: Settings, *, by_class: bool) -> Joint:
    """Return the table for testing each class's recall, or else the accuracy."""
    if not pairing.clustered:
        return pairing.joint
    return paired.for_mcnemar(pairing.joint, pairing.clustered.joint, settings, by_class=by_class)
