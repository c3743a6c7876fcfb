"""Find how far two models' score metrics differ, and what each row adds to the difference."""

import math
from collections.abc import Callable, Iterator
from typing import Self

import numpy as np
from msgspec import Struct

from reportgen.stats.arrays import Bools, Floats, Ints, effective_size, positions, sums
from reportgen.stats.metrics.calibration import row_brier, sample_log_loss, unseen_log_loss
from reportgen.stats.metrics.discrimination import (
    AreaUnderCurve,
    Influence,
    auc_area,
    auc_influence,
    precision_area,
    precision_influence,
    samples,
)
from reportgen.stats.paired.joint import PairedScores
from reportgen.stats.ranking import Ranking, true_places

# Each limit allows for this share of one bad sample. Scores differ on nearly every row, so their
# variance needs less help than that of labels, but average precision hangs on a few at the top.
_UNSEEN_SHARE = {"roc_auc": 0.15, "average_precision": 1.5, "log_loss": 0.15, "brier": 0.2}
_AREAS = {
    "roc_auc": (auc_area, auc_influence),
    "average_precision": (precision_area, precision_influence),
}


class Gap(Struct, eq=False):
    """A gap is the model's metric minus the baseline's.

    `influence` is its change per unit of weight added to each row. `unseen` is the variance that
    a bad sample would add, for the lower limit and the upper. `bias` is how much too high the
    gap tends to be. `rarer` counts the samples of the rarest class that was ranked, and
    `out_of_order` how many samples' worth the worse model has in the wrong order.
    """

    value: float
    influence: Floats
    unseen: Floats
    bias: float = 0.0
    rarer: float = math.inf
    out_of_order: float = 0.0


def gaps(rows: PairedScores, only: str | None = None) -> dict[str, Gap]:
    """Return the gap in each metric that these scores define. No row may have zero weight.

    With `only`, the work that this metric does not need is left out.
    """
    areas = [id for id in _AREAS if only in (None, id)]
    losses = _loss_gaps(rows) if only not in _AREAS and rows.are_probabilities else {}
    return (_area_gaps(rows, areas) if areas else {}) | losses


def within_top_five(rows: PairedScores) -> tuple[Bools, Bools] | None:
    """Mark the rows whose class the baseline, and the model, put in the top five of more."""
    if not rows.has_many_classes or rows.baseline.shape[1] <= 5 or not len(rows.actual):
        return None
    actual = rows.actual.astype(np.int64)
    return true_places(rows.baseline, actual) <= 5, true_places(rows.model, actual) <= 5


class _RankedRows(Struct, frozen=True, eq=False):
    """This holds a ranking and each row's index in it. Negatives are indexed after positives."""

    ranking: Ranking
    place: Ints

    @classmethod
    def of(cls, score: Floats, is_positive: Bools, rows: PairedScores) -> Self:
        """Rank the positives, with the negatives between two of them as one group."""
        falling = np.negative(score, dtype=np.float64)
        marks = np.append(np.unique(falling[is_positive]), np.inf)
        above = positions(marks, falling)
        group = 2 * above + (marks[above] == falling)
        used = np.bincount(group) > 0
        size = int(used.sum())
        place = (used.cumsum() - 1)[group] + size * ~is_positive

        def by_side(amounts: Floats) -> tuple[Floats, Floats]:
            positives, negatives = sums(place, amounts, 2 * size).reshape(2, -1)
            return positives, negatives

        squared_weights = None if rows.squared_weight is None else by_side(rows.squared_weight)
        order = np.arange(size, 0, -1, dtype=np.float64)
        return cls(Ranking(order, *by_side(rows.counts), squared_weights), place)

    def per_row(self, influence_of: Callable[[Ranking], Influence]) -> Floats:
        return np.concatenate(influence_of(self.ranking))[self.place]


def _ranked_classes(rows: PairedScores) -> Iterator[tuple[_RankedRows, _RankedRows]]:
    """Rank each class that has both sides, one at a time so that memory stays that of a column."""
    for is_positive, baseline, model in rows.columns():
        if is_positive.any() and not is_positive.all():
            yield (
                _RankedRows.of(baseline, is_positive, rows),
                _RankedRows.of(model, is_positive, rows),
            )


def _area_gaps(rows: PairedScores, ids: list[str]) -> dict[str, Gap]:
    found = {id: Gap(0.0, np.zeros(len(rows.actual)), np.zeros(2)) for id in ids}
    lone = {id: np.zeros(2) for id in ids}
    classes = 0
    for old, new in _ranked_classes(rows):
        classes += 1
        rarer = min(samples(old.ranking))
        for id in ids:
            area_of, influence_of = _AREAS[id]
            gap, before, after = found[id], area_of(old.ranking), area_of(new.ranking)
            gap.value += after.value - before.value
            gap.bias += after.bias - before.bias
            gap.influence += new.per_row(influence_of) - old.per_row(influence_of)
            gap.rarer = min(gap.rarer, rarer)
            gap.out_of_order += rarer * max(map(_nearer_end, (before, after)))
            unseen = np.array([after.down.mean_square, before.down.mean_square])
            # A class of one sample shows no variance, so each has a bad sample of its own.
            lone[id] += unseen * before.single_sample
            gap.unseen = np.maximum(gap.unseen, unseen)
    for id, gap in found.items() if classes else ():
        gap.value, gap.bias = gap.value / classes, gap.bias / classes
        gap.influence /= classes
        gap.unseen = (_UNSEEN_SHARE[id] * gap.unseen + lone[id]) / classes**2
    return found if classes else {}


def _nearer_end(area: AreaUnderCurve) -> float:
    return min(area.value, 1 - area.value)


def _loss_gaps(rows: PairedScores) -> dict[str, Gap]:
    total = rows.counts.sum()
    size = effective_size(total, rows.squared_weights.sum())

    def gap(id: str, old: Floats, new: Floats, worst: float) -> Gap:
        value = float(np.sum(rows.counts * (new - old)) / total)
        unseen = _UNSEEN_SHARE[id] * (worst / (size + 1)) ** 2
        return Gap(value, (new - old - value) / total, np.full(2, unseen))

    old, new = (rows.of_actual_class(each) for each in (rows.baseline, rows.model))
    log_loss = gap("log_loss", sample_log_loss(old), sample_log_loss(new), unseen_log_loss(size))
    worst = 2 if rows.has_many_classes else 1
    brier = gap("brier", row_brier(rows.baseline, old), row_brier(rows.model, new), worst)
    return {"log_loss": log_loss, "brier": brier}
