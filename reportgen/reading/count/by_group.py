"""Add up one model's records by cluster and by fold, and rank each slice's scores."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import TypeVar

import numpy as np
from msgspec import Struct

from reportgen.copying import replace
from reportgen.provenance import Clusters
from reportgen.reading import spelling
from reportgen.reading.count.matrix_cells import CellSums, sum_cells, sum_slices
from reportgen.reading.labels.class_order import ClassOrder
from reportgen.reading.records import Codes, Column, Records
from reportgen.reading.scores.class_scores import ClassScores
from reportgen.reading.scores.predictions import Predictions
from reportgen.reading.scores.score_meaning import SingleScore
from reportgen.stats import ranking
from reportgen.stats.arrays import Floats, Ints
from reportgen.stats.clusters.cells import ClusterCells, ClusterJoint, ClusterScores
from reportgen.stats.ranking import Scores
from reportgen.tally import Clustered, ClusteredPairing, Fold, Folds

T = TypeVar("T")
Ranker = Callable[[], tuple[Scores, ClusterScores | None]]


class ByGroup(Struct, frozen=True, eq=False, dict=True):
    """One model's predictions, beside the records that hold the clusters and folds."""

    records: Records
    order: ClassOrder
    actual: Codes
    predicted: Predictions
    read: SingleScore | ClassScores | None

    def clustered(self) -> Clustered | None:
        records, size = self.records, len(self.order.labels)
        if not records.clusters:
            return None

        def table(cells: CellSums) -> ClusterCells:
            cluster, actual, predicted = cells.axes
            return ClusterCells(
                size, cluster, actual, predicted, cells.amount, cells.squared_weight
            )

        (column,) = records.clusters
        axes = [self.actual, self.predicted.codes]
        cells, slices = _by_cluster(records, axes, [size, size + 1], table)
        count = int(np.count_nonzero(np.bincount(cells.cluster)))
        return Clustered(
            Clusters(column.name, count), cells, slices, self._with_clusters(slice(None))
        )

    def folds(self) -> Folds | None:
        records, size = self.records, len(self.order.labels)
        if not records.folds:
            return None
        (column,) = records.folds
        axes = [self.actual, self.predicted.codes]
        rows = _rows_of_each(column) if self._ranked else []
        parts = {
            column.values[at]: Fold(
                int(cells.samples.sum()), cells.matrix(size), self._rank(rows[at]) if rows else None
            )
            for at, cells in sum_slices(records, column, axes, [size, size + 1])
        }
        in_order = {name: parts[name] for name in spelling.natural_order(parts)}
        return Folds(column.name, in_order) if len(parts) > 1 else None

    def slice_rankers(self, by: Column) -> list[Ranker | None]:
        """Return a function for each slice that ranks its scores, so that they are sorted late."""
        whole = self.predicted.scores
        if not (whole and whole.rankings and self._ranked):
            return [None] * len(by.values)
        rows = cache(partial(_rows_of_each, by))

        def rank(at: int) -> tuple[Scores, ClusterScores | None]:
            return self._rank(rows()[at], every_class=False), self._with_clusters(rows()[at])

        return [partial(rank, at) for at in range(len(by.values))]

    def _with_clusters(self, rows: Ints | slice) -> ClusterScores | None:
        records = self.records
        if not (records.clusters and self._ranked):
            return None
        actual, score = self._ranked
        codes = records.clusters[0].codes[rows].astype(np.int64)
        return ClusterScores(codes, actual[rows], score[rows], *self._amounts(rows))

    def _amounts(self, rows: Ints | slice) -> tuple[Floats | None, Floats | None]:
        count, squared = self.records.amount, self.records.squared_weight
        return None if count is None else count[rows], None if squared is None else squared[rows]

    @cached_property
    def _ranked(self) -> tuple[Ints, Floats] | None:
        """Return each record's class and scores as they were ranked, if records have their own."""
        predicted, read, table = self.predicted, self.read, self.records.scores
        if predicted.scores is None or (table and table.by_class is not None):
            return None
        actual = self.actual.astype(np.int64)
        if predicted.score is not None:
            return actual, predicted.score
        assert isinstance(read, SingleScore)
        return (predicted.codes != actual).astype(np.int64), read.values

    def _rank(self, rows: Ints, *, every_class: bool = True) -> Scores:
        whole = self.predicted.scores
        assert whole is not None
        assert self._ranked is not None
        actual, score = (each[rows] for each in self._ranked)
        count, squared = self._amounts(rows)
        if score.ndim > 1:
            return ranking.many_class_scores(
                score,
                actual,
                probabilities=whole.probabilities,
                count=count,
                squared_weight=squared,
                # Two rankings at least, since a single one means a binary task.
                only=None if every_class else np.union1d(actual, [0, 1]).tolist(),
            )
        ranked = ranking.rank(score, actual == 0, count, squared)
        if whole.rankings:
            return replace(whole, rankings={0: ranked})
        return replace(whole, confidence=ranked)


def _rows_of_each(column: Column) -> list[Ints]:
    ends = np.bincount(column.codes).cumsum()
    return np.split(np.argsort(column.codes, kind="stable"), ends[:-1])


def clustered_pairing(
    records: Records, axes: Sequence[Codes], size: int
) -> ClusteredPairing | None:
    """Add up the actual class and two models' predictions by cluster."""

    def joint(cells: CellSums) -> ClusterJoint:
        cluster, actual, first, second = cells.axes
        return ClusterJoint(
            size, cluster, actual, first, second, cells.amount, cells.squared_weight
        )

    if not records.clusters:
        return None
    return ClusteredPairing(*_by_cluster(records, axes, [size, size + 1, size + 1], joint))


def _by_cluster(
    records: Records, axes: Sequence[Codes], shape: Sequence[int], build: Callable[[CellSums], T]
) -> tuple[T, dict[str, dict[str, T]]]:
    """Return the table of all records, and of each slice, with the cluster as the first axis."""
    (column,) = records.clusters
    axes, shape = [column.codes, *axes], [len(column.values), *shape]

    def table(cells: CellSums) -> T:
        return build(cells if cells.amount.all() else cells.part(cells.amount > 0, cells.axes))

    slices = {
        name: {by.values[at]: table(cells) for at, cells in sum_slices(records, by, axes, shape)}
        for name, by in records.by.items()
    }
    return table(sum_cells(records, axes, shape)), slices
