"""Hold a model's units with their repeats, weights and clusters."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from reportgen.copying import replace
from reportgen.stats.arrays import Bools, Floats, Ints, divide, dot, sums
from reportgen.stats.clusters.design_effect import grouped
from reportgen.stats.clusters.units import Units
from reportgen.stats.matrix import Outcomes
from reportgen.task import Task


class Sample(Struct, frozen=True, eq=False, dict=True):
    """`units`, `repeats` and `weight` are as in a UnitTally, and `cluster` has a code per unit.

    A draw is what is independent: a cluster, or else each repeat of a unit. In a selection, `rows`
    gives each unit's position in the whole.
    """

    task: Task
    units: Units
    repeats: Floats | None = None
    weight: Floats | None = None
    cluster: Ints | None = None
    rows: Ints | None = None

    def select(self, kept: Bools) -> "Sample":
        return self._part(np.flatnonzero(kept), np.flatnonzero(kept[self.units.unit]))

    def split(self, codes: Ints, parts: int) -> list["Sample"]:
        """Select the units of each code from 0 to `parts` - 1, in one pass."""

        def members(of: Ints) -> list[Ints]:
            order = np.argsort(of, kind="stable")
            return np.split(order, np.searchsorted(of[order], np.arange(parts + 1)))[1:-1]

        return list(map(self._part, members(codes), members(codes[self.units.unit])))

    def _part(self, rows: Ints, entries: Ints) -> "Sample":
        whole = self.units
        unit, outcomes = np.searchsorted(rows, whole.unit[entries]), whole.outcomes[:, entries]
        return Sample(
            self.task,
            Units(whole.size, unit, whole.label[entries], outcomes, whole.totals[rows]),
            None if self.repeats is None else self.repeats[rows],
            None if self.weight is None else self.weight[rows],
            None if self.cluster is None else self.cluster[rows],
            rows if self.rows is None else self.rows[rows],
        )

    @property
    def averages_every_class(self) -> bool:
        """Tell whether a class that never occurs counts in macro averages, as in scikit-learn."""
        return self.task is Task.MULTILABEL and self.rows is None

    @cached_property
    def count(self) -> Floats:
        """Return each unit's repeats times its weight."""
        count = np.ones(len(self.units.totals)) if self.repeats is None else self.repeats
        return count if self.weight is None else count * self.weight

    @cached_property
    def squared_weight(self) -> Floats:
        return self.count if self.weight is None else self.count * self.weight

    @cached_property
    def outcomes(self) -> Outcomes[Floats]:
        """Sum each class's outcomes. For entities, TN is a filler that must not be shown."""
        return self._summed(self.count)

    @cached_property
    def outcome_squared_weights(self) -> Outcomes[Floats]:
        return self.outcomes if self.weight is None else self._summed(self.squared_weight)

    def _summed(self, amount: Floats) -> Outcomes[Floats]:
        units, total = self.units, dot(amount, self.units.totals)
        each = amount[units.unit]
        tp, fn, fp = (sums(units.label, row * each, units.size) for row in units.outcomes)
        tn = total - tp - fn - fp
        return Outcomes(tp, fn, fp, tn * (tn > 1e-12 * total))

    @cached_property
    def by_unit(self) -> Outcomes[Floats]:
        """Sum the outcomes of one sample of each unit over the classes."""
        units = self.units
        tp, fn, fp = (sums(units.unit, row, len(units.totals)) for row in units.outcomes)
        return Outcomes(tp, fn, fp, units.size * units.totals - tp - fn - fp)

    @cached_property
    def is_right(self) -> Bools:
        return np.asarray(self.by_unit.fn + self.by_unit.fp == 0)

    @cached_property
    def draw_of(self) -> Ints:
        if self.cluster is None:
            return np.arange(len(self.count))
        return grouped(self.cluster.astype(np.int64))[1]

    def per_draw(self, amounts: Floats) -> Floats:
        """Turn an amount for one sample of each unit into a weighted one for each draw."""
        if self.cluster is not None:
            return sums(self.draw_of, amounts * self.count, 0)
        return amounts if self.weight is None else amounts * self.weight

    @cached_property
    def copies(self) -> Floats:
        """Return how many times each draw was made, which is 0 where it holds nothing."""
        counted = 1.0 * (self.per_draw(self.units.totals * (self.count > 0)) > 0)
        if self.cluster is not None or self.repeats is None:
            return np.asarray(counted)
        return np.asarray(counted * self.repeats)

    @cached_property
    def draws(self) -> Units:
        """Return the weighted outcomes of each draw."""
        units, totals = self.units, self.per_draw(self.units.totals)
        if self.cluster is None:
            if self.weight is None:
                return units
            return replace(units, outcomes=units.outcomes * self.weight[units.unit], totals=totals)
        entries, entry_of = grouped(self.draw_of[units.unit] * units.size + units.label)
        amounts = units.outcomes * self.count[units.unit]
        outcomes = np.array([sums(entry_of, row, len(entries)) for row in amounts])
        return Units(units.size, entries // units.size, entries % units.size, outcomes, totals)

    def effective(self, amounts: Floats) -> float:
        """Return Kish's number of draws that these amounts, one for each draw, rest on."""
        return float(divide(dot(self.copies, amounts) ** 2, dot(self.copies, amounts, amounts), 0))

    def effective_by_class(self, amounts: Floats) -> Floats:
        """Return that number for each class, from an amount for each entry of `draws`."""
        draws = self.draws
        total = amounts * self.copies[draws.unit]
        squares = sums(draws.label, total * amounts, draws.size)
        return divide(sums(draws.label, total, draws.size) ** 2, squares, 0)
