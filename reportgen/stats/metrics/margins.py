"""Compute the sums over classes that multiclass metrics are made of.

A metric written in these terms needs no classes-by-classes array, and can be evaluated for a change
to every cell at once, which is what the jackknife needs.
"""

from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import Literal, NamedTuple, Protocol, Self

import numpy as np
from msgspec import Struct

from reportgen.stats.arrays import Floats, Ints, divide
from reportgen.stats.matrix import Matrix, Outcomes

Side = Literal["actual", "predicted"]
_TOLERANCE = 1e-13


class ClassCounts(NamedTuple):
    """TN is left out, because a change to any cell would change it for every class."""

    tp: Floats
    fn: Floats
    fp: Floats


ClassTerm = Callable[[ClassCounts], Floats]


class Distance(NamedTuple):
    """The distance between two classes is the gap between their grades, to a power.

    With power 0 every error has distance 1. Without `grades`, neighbours are one step apart.
    """

    power: int = 0
    grades: tuple[float, ...] | None = None

    def _grade(self, index: Ints) -> Floats:
        if self.grades is None:
            return index.astype(np.float64)
        return np.take(self.grades, index, mode="clip")

    def between(self, first: Ints, second: Ints) -> Floats:
        if not self.power:
            return np.asarray(first != second, np.float64)
        return np.abs(self._grade(first) - self._grade(second)) ** self.power

    def to_all(self, amounts: Floats) -> Floats:
        """Sum each class's distance to the amounts in every class, along the first axis."""
        gaps = np.abs(np.diff(self._grade(np.arange(len(amounts)))))
        gaps = gaps.reshape(-1, *[1] * (amounts.ndim - 1))
        return self._to_earlier(amounts, gaps) + self._to_earlier(amounts[::-1], gaps[::-1])[::-1]

    def _to_earlier(self, amounts: Floats, gaps: Floats) -> Floats:
        summed = amounts[:-1].cumsum(axis=0)
        if self.power:
            crossing = gaps * summed
            summed = crossing.cumsum(axis=0)
            if self.power == 2:
                summed = (gaps * (2 * summed - crossing)).cumsum(axis=0)
        return np.concatenate([np.zeros_like(amounts[:1]), summed])


NOMINAL = Distance()


class Sums(Protocol):
    @property
    def size(self) -> int: ...

    @property
    def total(self) -> Floats: ...

    def over_classes(self, term: ClassTerm) -> Floats: ...

    def false_positive_rates(self) -> Floats:
        """Sum the classes' false positive rates. One with no actual negatives counts as 1."""

    def distance(self, apart: Distance) -> Floats:
        """Sum the distance between each sample's actual and predicted class."""

    def chance_distance(self, first: Side, second: Side, apart: Distance) -> Floats:
        """Sum the distance between the `first` and `second` label of all pairs of samples."""


class Margins(Struct, frozen=True, eq=False, dict=True):
    """Margins hold a matrix's sums. The first axis of `counts` has the classes, then no answer."""

    size: int
    counts: ClassCounts
    distance_of: Callable[[Distance], Floats]

    @classmethod
    def of(cls, matrix: Matrix) -> Self:
        cells = matrix.scored
        tp, fn, fp, _ = cells.outcomes
        unanswered = cells.count[cells.predicted == cells.size].sum()
        counts = ClassCounts(np.append(tp, 0), np.append(fn, 0), np.append(fp, unanswered))

        @cache
        def distance_of(apart: Distance) -> Floats:
            return np.asarray(np.sum(cells.count * apart.between(cells.actual, cells.predicted)))

        return cls(matrix.size, counts, distance_of)

    @classmethod
    def of_two_classes(cls, outcomes: Outcomes[Floats]) -> Self:
        """Compute the margins of many binary matrices at once. The two are one step apart."""
        tp, fn, fp, tn = outcomes
        counts = ClassCounts(np.stack([tp, tn]), np.stack([fn, fp]), np.stack([fp, fn]))
        return cls(2, counts, lambda _: fn + fp)

    @cached_property
    def sides(self) -> Mapping[Side, Floats]:
        tp, fn, fp = self.counts
        return {"actual": tp + fn, "predicted": tp + fp}

    @cached_property
    def total(self) -> Floats:
        return np.asarray(self.sides["actual"].sum(axis=0))

    def over_classes(self, term: ClassTerm) -> Floats:
        return np.asarray(term(self.counts)[: self.size].sum(axis=0))

    @property
    def negatives(self) -> Floats:
        """Return each class's actual negatives."""
        return self.total - self.sides["actual"][: self.size]

    def false_positive_rates(self) -> Floats:
        return np.asarray(divide(self.counts.fp[: self.size], self.negatives, 1).sum(axis=0))

    def distance(self, apart: Distance) -> Floats:
        return self.distance_of(apart)

    def chance_distance(self, first: Side, second: Side, apart: Distance) -> Floats:
        return np.asarray((self.sides[first] * self.distance_to(second, apart)).sum(axis=0))

    @cached_property
    def _distances_to(self) -> dict[tuple[Side, Distance], Floats]:
        return {}

    def distance_to(self, side: Side, apart: Distance) -> Floats:
        """Sum the distance from each class to that label of every sample."""
        if (side, apart) not in self._distances_to:
            self._distances_to[side, apart] = apart.to_all(self.sides[side])
        return self._distances_to[side, apart]


class PerturbedMargins(Struct, frozen=True, eq=False, dict=True):
    """These are the margins after adding `step` to one cell, for each of many cells in turn."""

    base: Margins
    actual: Ints
    predicted: Ints
    step: Floats

    @property
    def size(self) -> int:
        return self.base.size

    @property
    def total(self) -> Floats:
        return self.base.total + self.step

    @cached_property
    def _touched(self) -> tuple[ClassCounts, ClassCounts]:
        """Return the new counts of each cell's actual class, and of its predicted class."""
        tp, fn, fp = self.base.counts
        row, column = self.actual, self.predicted
        wrong = self.step * (row != column)
        return (
            ClassCounts(tp[row] + (self.step - wrong), fn[row] + wrong, fp[row]),
            ClassCounts(tp[column], fn[column], fp[column] + wrong),
        )

    def over_classes(self, term: ClassTerm) -> Floats:
        before = term(self.base.counts)
        row, column = self._touched
        in_row = term(row) - before[self.actual]
        in_column = (term(column) - before[self.predicted]) * (self.predicted < self.base.size)
        return np.asarray(before[: self.base.size].sum() + in_row + in_column)

    def false_positive_rates(self) -> Floats:
        """A step changes every class's negatives, so all but the largest move by their slopes.

        That is close, because each of them has at least half of all samples as its negatives.
        """
        row, column, step = self.actual, self.predicted, self.step
        fp, negatives = self.base.counts.fp[: self.size], self.base.negatives
        largest = negatives.argmin()
        wrong = step * (row != column)
        own = divide(
            fp[largest] + wrong * (column == largest),
            negatives[largest] + step * (row != largest),
            1,
        )
        per_negative = divide(np.arange(self.size) != largest, negatives, 0)
        slopes = fp * per_negative**2
        added = wrong * np.append(per_negative, 0)[column]
        others = np.sum(fp * per_negative) - step * (slopes.sum() - slopes[row])
        return np.asarray(own.clip(0, 1) + others + divide(added, 1 + added, 0))

    def distance(self, apart: Distance) -> Floats:
        return self.base.distance(apart) + self.step * apart.between(self.actual, self.predicted)

    def chance_distance(self, first: Side, second: Side, apart: Distance) -> Floats:
        label = {"actual": self.actual, "predicted": self.predicted}
        before = self.base.chance_distance(first, second, apart)
        after = before + self.step * (
            self.base.distance_to(second, apart)[label[first]]
            + self.base.distance_to(first, apart)[label[second]]
            + self.step * apart.between(label[first], label[second])
        )
        return np.where(after > before * _TOLERANCE, after, 0)
