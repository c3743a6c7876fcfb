"""Hold a sparse confusion matrix, and derive each class's TP, FN, FP and TN."""

from dataclasses import dataclass
from functools import cached_property
from typing import Generic, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from reportgen.stats.arrays import Floats, Ints, sums

T = TypeVar("T")
NO_ANSWER = "(no answer)"


class Outcomes(NamedTuple, Generic[T]):
    tp: T
    fn: T
    fp: T
    tn: T


@dataclass(frozen=True, eq=False)
class Matrix:
    """A matrix holds its non-zero cells, ordered by actual and then predicted class.

    Classes are numbered from 0, and of two the positive one is 0. A predicted class of `size` means
    no answer. `count` is a cell's samples, or with weights their summed weight. `squared_weight` is
    then their summed squared weight, which effective sample sizes need. Counts are floats, which
    are exact up to 2**53 and do not overflow when multiplied.
    """

    size: int
    actual: Ints
    predicted: Ints
    count: Floats
    squared_weight: Floats | None = None

    @classmethod
    def of(
        cls,
        size: int,
        actual: ArrayLike,
        predicted: ArrayLike,
        count: ArrayLike,
        squared_weight: ArrayLike | None = None,
    ) -> Self:
        """Build from cells in any order, adding up those that repeat."""
        key = np.asarray(actual, np.int64) * (size + 1) + np.asarray(predicted, np.int64)
        if (size + 1) ** 2 <= 2 * len(key):  # A sum for every cell is then quicker than a sort.
            cells, cell_of = np.arange((size + 1) ** 2), key
        else:
            cells, cell_of = np.unique(key, return_inverse=True)
        counts = sums(cell_of, count, len(cells))
        kept = counts > 0
        squared_weights = (
            None if squared_weight is None else sums(cell_of, squared_weight, len(cells))[kept]
        )
        rows, columns = np.divmod(cells[kept], size + 1)
        return cls(size, rows, columns, counts[kept], squared_weights)

    @classmethod
    def from_rows(cls, rows: ArrayLike) -> Self:
        """Build from a dense square table whose rows are the actual classes."""
        table = np.asarray(rows, np.float64)
        actual, predicted = np.nonzero(table)
        return cls.of(len(table), actual, predicted, table[actual, predicted])

    @cached_property
    def total(self) -> float:
        return float(self.count.sum())

    @property
    def is_weighted(self) -> bool:
        return self.squared_weight is not None

    @property
    def unanswered(self) -> float:
        return float(self.count[self.predicted == self.size].sum())

    @property
    def support(self) -> Floats:
        """Return the total of each actual class."""
        return self.outcomes.tp + self.outcomes.fn

    @property
    def squared_weights(self) -> Floats:
        return self.count if self.squared_weight is None else self.squared_weight

    @cached_property
    def scored(self) -> "Matrix":
        """Return the matrix that metrics use: with two classes, no answer is a wrong one."""
        predicted = as_scored(self.size, self.actual, self.predicted)
        if np.array_equal(predicted, self.predicted):
            return self
        return Matrix.of(2, self.actual, predicted, self.count, self.squared_weight)

    @cached_property
    def outcomes(self) -> Outcomes[Floats]:
        """Return TP, FN, FP and TN of every class against the rest."""
        cells = self.scored
        right = cells.actual == cells.predicted
        wrong = np.where(right, 0, cells.count)
        tp = sums(cells.actual[right], cells.count[right], self.size)
        fn = sums(cells.actual, wrong, self.size)
        fp = sums(cells.predicted, wrong, self.size + 1)[:-1]
        # Weights leave rounding error in the difference, which must not pass for a true negative.
        touched = np.bincount(
            np.concatenate([cells.actual, cells.predicted[~right]]), minlength=self.size + 1
        )[:-1]
        tn = np.where(touched == len(cells.count), 0, np.maximum(self.total - tp - fn - fp, 0))
        return Outcomes(tp, fn, fp, tn)

    @cached_property
    def outcome_squared_weights(self) -> Outcomes[Floats]:
        """Return the summed squared weights of each of the `outcomes`."""
        if self.squared_weight is None:
            return self.outcomes
        return Matrix(self.size, self.actual, self.predicted, self.squared_weight).outcomes

    def outcomes_of(self, index: int) -> Outcomes[float]:
        return Outcomes(*(float(counts[index]) for counts in self.outcomes))

    def against_rest(self, index: int) -> "Matrix":
        """Merge all other classes into one, keeping the outcomes that `outcomes_of` gives."""
        cells = self.scored
        return Matrix.of(
            2, cells.actual != index, cells.predicted != index, cells.count, cells.squared_weight
        )


def as_scored(size: int, actual: Ints, predicted: Ints) -> Ints:
    """With two classes, no answer counts as the wrong one."""
    return np.where(predicted == 2, 1 - actual, predicted) if size == 2 else predicted
