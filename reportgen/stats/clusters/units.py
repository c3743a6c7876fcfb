"""Hold each class's TP, FN and FP in each independent unit, and linearise metrics of their sums.

A unit is anything that is sampled whole, such as a cluster. The table is sparse: a unit has no
entry for a class in which all its samples are true negatives.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from itertools import combinations_with_replacement, permutations
from typing import NamedTuple, Self

import numpy as np
from msgspec import Struct

from reportgen.stats.arrays import Floats, Ints, divide, sums
from reportgen.stats.clusters.design_effect import ClusterVariance, grouped
from reportgen.stats.matrix import Outcomes

OfOutcomes = Callable[[Outcomes[Floats]], Floats]
STEP = 1e-4
_ROUNDING = 1e-14
# Rows pick the outcomes of the actual positives and of the actual negatives.
BY_ACTUAL = np.array([[1.0, 1, 0, 0], [0, 0, 1, 1]])


def slope(above: Floats, below: Floats, amount: Floats) -> Floats:
    """Return the slope from a metric's values with `amount` raised and lowered by STEP of it."""
    change = above - below
    return divide(np.where(np.abs(change) < _ROUNDING, 0, change), 2 * STEP * amount, 0)


def gradient(function: OfOutcomes, counts: Floats) -> Floats:
    """Return a function's slope in each outcome. Both arrays have the four outcomes first."""
    moves = STEP * np.eye(4).reshape(4, 4, *[1] * (counts.ndim - 1))
    above, below = (function(Outcomes(*counts[:, None] * (1 + way * moves))) for way in (1, -1))
    return slope(above, below, counts)


class Moments(NamedTuple):
    """These sum four amounts over units, and the products of each two and of each three.

    The last axis has the classes, or other groups.
    """

    counts: Floats
    products: Floats
    triples: Floats

    @classmethod
    def of(
        cls,
        size: int,
        unit: Ints,
        label: Ints,
        amounts: Floats,
        usual: Floats,
        repeats: Floats | None = None,
    ) -> Self:
        """Take the `amounts` of each entry, and each unit's `usual` last ones where it has none.

        A unit stands for `repeats` independent ones.
        """
        first = len(amounts) - len(usual)
        # Summing runs of one label is several times faster than a bincount for each product.
        by_label = np.argsort(label.astype(np.min_scalar_type(size)), kind="stable")
        unit, amounts = unit[by_label], amounts.take(by_label, axis=1)
        entries = np.bincount(label, minlength=size)
        present = np.flatnonzero(entries)
        starts = (entries.cumsum() - entries)[present]

        copies = None if repeats is None else repeats[unit]

        def per_label(values: Floats) -> Floats:
            values = values if copies is None else values * copies
            return sums(present, np.add.reduceat(values, starts), size)

        found = [np.zeros((4,) * order + (size,)) for order in (1, 2, 3)]
        used = [at for at in range(4) if at >= first or amounts[at].any()]
        for order, summed in enumerate(found, 1):
            for picked in combinations_with_replacement(used, order):
                total = per_label(reduce(np.multiply, (amounts[at] for at in picked)))
                if picked[0] >= first:
                    absent = np.prod(usual[np.subtract(picked, first)], axis=0)
                    whole = absent.sum() if repeats is None else absent @ repeats
                    rest = whole - per_label(absent[unit])
                    # Weights leave rounding error, which must not pass for a sample.
                    total += rest * (rest > 1e-12 * whole)
                for place in permutations(picked):
                    summed[place] = total
        return cls(*found)

    @classmethod
    def joined(cls, parts: Sequence["Moments"]) -> Self:
        return cls(*(np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)))

    def squares(self, weights: Floats) -> Floats:
        """Sum over units the square of a weighted sum of their outcomes."""
        return np.asarray(np.einsum("ic,ijc,jc->c", weights, self.products, weights))

    def sizes(self, weights: Floats) -> tuple[Floats, Floats]:
        """Return the two effective numbers of clusters, where a unit's size is a weighted sum."""
        total, squares = (weights * self.counts).sum(axis=0), self.squares(weights)
        cubes = np.einsum("ic,jc,kc,ijkc->c", weights, weights, weights, self.triples)
        return divide(total**2, squares, 1), divide(total * squares, cubes, 1)

    def spread(
        self, function: OfOutcomes, squared_weights: Floats, groups: Floats
    ) -> ClusterVariance:
        """Linearise a metric of each class. A row of `groups` marks outcomes of like samples."""
        slopes = gradient(function, self.counts)
        slopes = np.where(np.isfinite(slopes).all(axis=0), slopes, 0)
        slopes -= divide((slopes * self.counts).sum(axis=0), self.counts.sum(axis=0), 0)
        own = squared_weights * slopes**2
        independent = own.sum(axis=0)
        usual = divide(groups @ own, groups @ squared_weights, 0)
        usual = groups.T @ np.where(independent > 0, usual, 1)
        fourth = divide(own**2 * squared_weights, self.counts**2, 0).sum(axis=0)
        return ClusterVariance(
            self.squares(slopes),
            independent,
            divide(self.squares(np.sqrt(usual)), (usual * squared_weights).sum(axis=0), 1),
            *self.sizes(usual),
            divide(independent**2, fourth, 0),
        )


class Units(Struct, frozen=True, eq=False, dict=True):
    """`outcomes` has rows for TP, FN and FP, and a column for each entry of `unit` and `label`.

    `totals` holds each unit's samples, from which TN follows.
    """

    size: int
    unit: Ints
    label: Ints
    outcomes: Floats
    totals: Floats

    @classmethod
    def of(
        cls, size: int, unit: Ints, label: Ints, outcome: Ints, amount: Floats, totals: Floats
    ) -> Self:
        """Add up amounts in any order. An `outcome` is 0 for TP, 1 for FN and 2 for FP."""
        entries, entry_of = grouped(unit.astype(np.int64) * size + label)
        table = sums(entry_of + len(entries) * outcome.astype(np.int64), amount, 3 * len(entries))
        return cls(size, entries // size, entries % size, table.reshape(3, -1), totals)

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.totals))

    @property
    def with_class(self) -> Ints:
        """Count the units in which each class is actual."""
        return np.bincount(self.label[self.outcomes[:2].any(axis=0)], minlength=self.size)

    def of_first_class(self) -> "Units":
        own = self.label == 0
        return Units(1, self.unit[own], self.label[own], self.outcomes[:, own], self.totals)

    @cached_property
    def moments(self) -> Moments:
        return self.repeated_moments(None)

    def repeated_moments(self, repeats: Floats | None) -> Moments:
        totals = self.totals[self.unit]
        tn = totals - self.outcomes.sum(axis=0)
        amounts = np.vstack([self.outcomes, tn * (tn > 1e-12 * totals)])
        return Moments.of(self.size, self.unit, self.label, amounts, self.totals[None], repeats)

    def influence(self, slopes: Floats) -> Floats:
        """Return how far each unit moves a metric with these slopes in every class's outcomes.

        The squares add up to its variance. For a paired difference, subtract two models' first.
        """
        beyond_tn = (slopes[:3] - slopes[3])[:, self.label] * self.outcomes
        own = sums(self.unit, beyond_tn.sum(axis=0), len(self.totals))
        return np.asarray(own + self.totals * slopes[3].sum())
