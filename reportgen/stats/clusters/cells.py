"""Hold counts and scores by cluster.

Clusters are numbered from 0, in the same way in every table of one input. Numbers may be left out.
Classes are coded as in Matrix, and `count` and `squared_weight` mean what they do there.
"""

from functools import cached_property
from threading import Lock

import numpy as np
from msgspec import Struct

from reportgen.copying import replace
from reportgen.stats.arrays import Floats, Ints, sums
from reportgen.stats.clusters.design_effect import Design, grouped
from reportgen.stats.clusters.units import Units
from reportgen.stats.matrix import as_scored
from reportgen.stats.ranking import Ranking

# Metrics are estimated in threads, and one must not drop the places that another is about to read.
_PLACING = Lock()


class ClusterCells(Struct, frozen=True, eq=False, dict=True):
    """This holds the non-zero cells of every cluster's matrix, in any order. Cells may repeat."""

    size: int
    cluster: Ints
    actual: Ints
    predicted: Ints
    count: Floats
    squared_weight: Floats | None = None

    @cached_property
    def units(self) -> Units:
        _, unit = grouped(self.cluster.astype(np.int64))
        predicted = as_scored(self.size, self.actual, self.predicted)
        wrong = self.actual != predicted
        called = wrong & (predicted < self.size)
        return Units.of(
            self.size,
            np.append(unit, unit[called]),
            np.append(self.actual, predicted[called]),
            np.append(wrong, np.full(called.sum(), 2)),
            np.append(self.count, self.count[called]),
            np.bincount(unit, self.count).astype(np.float64),
        )

    @cached_property
    def design(self) -> Design:
        return Design(self.cluster, self.actual, self.count, self.squared_weight)

    def against_rest(self, index: int) -> "ClusterCells":
        actual, predicted = _merged(self.size, index, self.actual, self.predicted)
        return replace(self, size=2, actual=actual, predicted=predicted)


class ClusterJoint(Struct, frozen=True, eq=False, dict=True):
    """This holds the non-zero cells of every cluster's Joint, in any order. Cells may repeat."""

    size: int
    cluster: Ints
    actual: Ints
    baseline: Ints
    model: Ints
    count: Floats
    squared_weight: Floats | None = None

    @cached_property
    def design(self) -> Design:
        return Design(self.cluster, self.actual, self.count, self.squared_weight)

    def against_rest(self, index: int) -> "ClusterJoint":
        actual, baseline, model = _merged(self.size, index, self.actual, self.baseline, self.model)
        return replace(self, size=2, actual=actual, baseline=baseline, model=model)


class ClusterScores(Struct, frozen=True, eq=False, dict=True):
    """This holds each record's cluster beside the very scores that were ranked.

    `score` has a column per class, and `actual` is then the class. Or it is one column, of the
    positive class or of the confidence: `actual` is then 0 for a positive or a correct prediction,
    and 1 otherwise. Plain rows have no `count`. Models that are compared have the same records, in
    the same order.
    """

    cluster: Ints
    actual: Ints
    score: Floats
    count: Floats | None = None
    squared_weight: Floats | None = None

    @cached_property
    def design(self) -> Design:
        return Design(self.cluster, self.actual, self.count, self.squared_weight)

    @cached_property
    def _places(self) -> dict[Ranking, Ints]:
        return {}

    def places_in(self, ranking: Ranking, score: Floats) -> Ints:
        """Return each record's group in a ranking. Those of one column are kept for reuse."""
        with _PLACING:
            if ranking not in self._places:
                self._places.clear()
                self._places[ranking] = ranking.places(score)
            return self._places[ranking]

    @cached_property
    def _first_cell(self) -> Ints:
        return 4 * self.design.cluster + 2 * self.actual

    def cells_at(self, threshold: float) -> ClusterCells:
        """Count the cells that a threshold on the positive class's scores gives."""
        key = self._first_cell + (self.score < np.float64(threshold))
        count = np.bincount(key, self.count).astype(np.float64)
        filled = np.flatnonzero(count)
        weights = self.squared_weight
        squares = None if weights is None else sums(key, weights, 0)[filled]
        return ClusterCells(2, filled >> 2, filled >> 1 & 1, filled & 1, count[filled], squares)

    def against_rest(self, index: int) -> "ClusterScores":
        """Keep one class's column, of scores that have one for each class."""
        (actual,) = _merged(self.score.shape[1], index, self.actual)
        return replace(self, actual=actual, score=self.score[:, index])


def _merged(size: int, index: int, actual: Ints, *predicted: Ints) -> list[Ints]:
    """Code one class as 0, and the others as 1."""
    labels = actual, *(as_scored(size, actual, each) for each in predicted)
    return [(each != index).astype(np.int64) for each in labels]
