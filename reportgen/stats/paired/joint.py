"""Hold two models' results on the same samples."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from msgspec import Struct

from reportgen.stats.arrays import Bools, Floats, Ints
from reportgen.stats.matrix import Matrix, as_scored
from reportgen.stats.ranking import of_actual_class


class Joint(Struct, frozen=True, eq=False):
    """A joint table counts samples by actual class and both predictions, coded as in Matrix."""

    size: int
    actual: Ints
    baseline: Ints
    model: Ints
    count: Floats
    squared_weight: Floats | None = None

    @property
    def predictions(self) -> tuple[Ints, Ints]:
        """Return the baseline's and the model's predictions, as metrics count them."""
        return (
            as_scored(self.size, self.actual, self.baseline),
            as_scored(self.size, self.actual, self.model),
        )

    @property
    def squared_weights(self) -> Floats:
        return self.count if self.squared_weight is None else self.squared_weight

    def matrix(self, predicted: Ints) -> Matrix:
        return Matrix.of(self.size, self.actual, predicted, self.count, self.squared_weight)

    def against_rest(self, index: int) -> "Joint":
        """Merge the other classes. Both predictions share an axis, so Matrix adds the cells."""
        baseline, model = (predicted != index for predicted in self.predictions)
        cells = Matrix.of(
            4, self.actual != index, 2 * baseline + model, self.count, self.squared_weight
        )
        return Joint(
            2, cells.actual, *divmod(cells.predicted, 2), cells.count, cells.squared_weight
        )


class PairedScores(Struct, frozen=True, eq=False, dict=True):
    """Each row has its actual class and both models' scores. Plain rows have no `count`.

    The scores have a column per class. Or they are one column, of the positive class, and
    `actual` then says whether the row is positive.
    """

    actual: Ints | Bools
    baseline: Floats
    model: Floats
    count: Floats | None = None
    squared_weight: Floats | None = None

    @property
    def is_positive(self) -> Bools:
        return self.actual.astype(np.bool_, copy=False)

    @property
    def has_many_classes(self) -> bool:
        return self.baseline.ndim == 2

    @property
    def are_probabilities(self) -> bool:
        both = self.baseline, self.model
        return all(each.size and each.min() >= 0 and each.max() <= 1 for each in both)

    @cached_property
    def counts(self) -> Floats:
        return np.ones(len(self.actual)) if self.count is None else self.count

    @property
    def squared_weights(self) -> Floats:
        return self.counts if self.squared_weight is None else self.squared_weight

    def columns(self) -> Iterator[tuple[Bools, Floats, Floats]]:
        """Yield which rows are in each scored class, and both models' scores for it."""
        if not self.has_many_classes:
            yield self.is_positive, self.baseline, self.model
            return
        for index in range(self.baseline.shape[1]):
            yield self.actual == index, self.baseline[:, index], self.model[:, index]

    def against_rest(self, index: int) -> "PairedScores":
        """Keep one of many classes' scores."""
        columns = self.baseline[:, index], self.model[:, index]
        return PairedScores(self.actual == index, *columns, self.count, self.squared_weight)

    def of_actual_class(self, score: Floats) -> Floats:
        """Return the probability that one model gives to each row's actual class."""
        return of_actual_class(score, self.actual if self.has_many_classes else self.is_positive)

    def without_zero_weights(self) -> "PairedScores":
        if self.count is None or self.count.all():
            return self
        kept = self.count > 0
        return PairedScores(
            self.actual[kept],
            self.baseline[kept],
            self.model[kept],
            self.count[kept],
            None if self.squared_weight is None else self.squared_weight[kept],
        )
