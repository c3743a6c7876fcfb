"""Reduce scores to what their metrics and curves need, with one sort per column.

Throughout, `count` is each row's count times its weight, and `squared_weight` is its count times
its squared weight. Plain rows have neither, and unweighted rows have only `count`.
"""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from reportgen.copying import replace
from reportgen.stats.arrays import Bools, Floats, Ints, positions, run_starts
from reportgen.stats.threads import in_threads
from reportgen.stats.whole_rows import WholeRows, whole_rows

T = TypeVar("T")
_BLOCK = 2**15
_COARSE_STEPS = 2**13
_FULLY_RANKED_CLASSES = 30


@dataclass(frozen=True, eq=False)
class Ranking:
    """A ranking counts the positives and negatives at each distinct score, from high to low.

    With weights, the counts are summed weights, and `squared_weights` holds the summed squared
    weights of the positives and of the negatives.
    """

    score: Floats
    positives: Floats
    negatives: Floats
    squared_weights: tuple[Floats, Floats] | None = None
    _kept: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def kept(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute only once something that depends on the scores and counts alone."""
        if key not in self._kept:
            self._kept[key] = compute()
        return cast(T, self._kept[key])

    def deflated(self, effect: float) -> "Ranking":
        """Return the same counts, worth as many samples as this design effect leaves."""
        positives, negatives = self.side_squared_weights
        scaled = replace(self, squared_weights=(positives * effect, negatives * effect))
        scaled._kept.update(self._kept)
        return scaled

    @property
    def sides(self) -> tuple[Floats, Floats]:
        return self.positives, self.negatives

    @property
    def side_squared_weights(self) -> tuple[Floats, Floats]:
        return self.squared_weights or self.sides

    @cached_property
    def totals(self) -> tuple[float, float]:
        """Return the total of the positives and of the negatives."""
        return float(self.positives.sum()), float(self.negatives.sum())

    @cached_property
    def total_squared_weights(self) -> tuple[float, float]:
        if self.squared_weights is None:
            return self.totals
        return float(self.squared_weights[0].sum()), float(self.squared_weights[1].sum())

    def __getitem__(self, part: slice) -> "Ranking":
        squared_weights = self.squared_weights and (
            self.squared_weights[0][part],
            self.squared_weights[1][part],
        )
        return Ranking(
            self.score[part], self.positives[part], self.negatives[part], squared_weights
        )

    def between(self, start: int, end: int) -> "Ranking":
        """Return the same part each time, so that its `coarse` is merged only once."""
        if end - start == len(self.score):
            return self
        return self._parts.setdefault((start, end), self[start:end])

    @cached_property
    def _parts(self) -> dict[tuple[int, int], "Ranking"]:
        return {}

    def blocks(self) -> Iterator["Ranking"]:
        """Yield consecutive blocks, so that millions of scores need no long temporary arrays."""
        return (self[start : start + _BLOCK] for start in range(0, len(self.score), _BLOCK))

    def running(self) -> Iterator[tuple["Ranking", Floats, Floats]]:
        """Yield each block, with the TP and FP that each of its scores gives as the threshold."""
        tp = fp = np.zeros(1)
        for block in self.blocks():
            tp, fp = block.positives.cumsum() + tp[-1], block.negatives.cumsum() + fp[-1]
            yield block, tp, fp

    def count_from(self, threshold: float) -> int:
        """Count the distinct scores that are at least the threshold."""
        return len(self.score) - bisect_left(self.score[::-1], threshold)

    def places(self, score: Floats) -> Ints:
        """Return the index of each score's group. A merged group has the lowest of its scores."""
        return positions(-self.score, -score).clip(max=len(self.score) - 1)

    def merged(self, ends: Ints) -> "Ranking":
        """Merge neighbours into groups that end at these indices, each taking its lowest score."""
        starts = np.concatenate([[0], ends[:-1] + 1])

        def merge(sides: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
            return np.add.reduceat(sides[0], starts), np.add.reduceat(sides[1], starts)

        return Ranking(
            self.score[ends],
            *merge(self.sides),
            self.squared_weights and merge(self.squared_weights),
        )

    @cached_property
    def coarse(self) -> "Ranking":
        """Merge scores into some thousands of groups for variances, finest in the tails."""
        if len(self.score) <= 4 * _COARSE_STEPS:
            return self
        return self.merged(self.kept("coarse ends", self._coarse_ends))

    def _coarse_ends(self) -> Ints:
        shares = 1 / (1 + np.exp(np.linspace(18, -18, _COARSE_STEPS)))
        marks = np.concatenate(
            [np.searchsorted(side.cumsum(), shares * side.sum()) for side in self.sides]
        )
        # Each mark is a group of its own, so that a score with many ties is merged with no other.
        last = len(self.score) - 1
        is_end = np.zeros(last + 1, np.bool_)
        is_end[np.concatenate([marks - 1, marks, [last]]).clip(0, last)] = True
        return np.flatnonzero(is_end)


class Scores(Struct, frozen=True, eq=False):
    """This holds a model's scores as rankings.

    `rankings` holds each class against the rest: with two classes only the positive one, and none
    where only the confidence in the predicted class is known. `confidence` ranks that confidence
    with correct predictions as the positives, for more than two classes.

    Two things need a whole row of scores, and are ranked with every sample as a positive:
    `true_place`, the place of the actual class from 1, and the row's `squared_error`. `rows`
    holds some whole rows, for the variance of a mean over the classes.

    `threshold` is the cut that made the predictions, if one did.
    """

    rankings: Mapping[int, Ranking]
    probabilities: bool
    confidence: Ranking | None = None
    bin_width: float | None = None
    true_place: Ranking | None = None
    squared_error: Ranking | None = None
    threshold: float | None = None
    rows: WholeRows | None = None


def rank(
    score: ArrayLike,
    is_positive: ArrayLike,
    count: ArrayLike | None = None,
    squared_weight: ArrayLike | None = None,
) -> Ranking:
    """Rank finite scores. Rows that count for nothing are left out."""
    scores, positive = np.asarray(score, np.float64), np.asarray(is_positive, np.bool_)
    if count is None:
        return _rank_plain_rows(scores, positive)
    counts = np.asarray(count, np.float64)
    order = np.argsort(scores)
    if not counts.all():
        order = order[counts[order] > 0]
    scores, positive = scores[order], positive[order]
    starts = run_starts(scores)
    scores = scores[starts]

    def by_class(amounts: ArrayLike) -> tuple[Floats, Floats]:
        ordered = np.asarray(amounts, np.float64)[order]
        positives = np.add.reduceat(ordered * positive, starts)
        ordered[positive] = 0
        return positives[::-1], np.add.reduceat(ordered, starts)[::-1]

    return Ranking(
        scores[::-1],
        *by_class(counts),
        None if squared_weight is None else by_class(squared_weight),
    )


def _rank_plain_rows(score: Floats, is_positive: Bools) -> Ranking:
    # Sorting values is several times as fast as argsort, so the positives are looked up afterwards.
    (distinct, negatives), (positive_scores, positive_counts) = in_threads(
        [lambda: _distinct(score), lambda: _distinct(score.compress(is_positive))], len(score)
    )
    positives = np.zeros(len(distinct))
    positives[np.searchsorted(distinct, positive_scores)] = positive_counts
    negatives -= positives
    return Ranking(distinct[::-1], positives[::-1], negatives[::-1])


def _distinct(values: Floats) -> tuple[Floats, Floats]:
    """Return the distinct values and their counts, in half the memory of np.unique."""
    ordered = np.sort(values)
    starts = run_starts(ordered)
    if len(starts) < len(ordered):
        ordered = ordered[starts]
    counts = np.empty(len(starts))
    np.subtract(starts[1:], starts[:-1], out=counts[:-1])
    counts[-1:] = len(values) - starts[-1:]
    return ordered, counts


def two_class_scores(
    score: ArrayLike,
    is_positive: ArrayLike,
    *,
    probabilities: bool,
    count: ArrayLike | None = None,
    squared_weight: ArrayLike | None = None,
    bin_width: float | None = None,
) -> Scores:
    """Rank the scores of the positive class."""
    return Scores(
        {0: rank(score, is_positive, count, squared_weight)}, probabilities, bin_width=bin_width
    )


def many_class_scores(
    table: ArrayLike,
    actual: ArrayLike,
    *,
    probabilities: bool,
    count: ArrayLike | None = None,
    squared_weight: ArrayLike | None = None,
    only: Sequence[int] | None = None,
) -> Scores:
    """Rank a table with a row per sample and a column per class. `actual` holds indices.

    With `only`, the other classes get no ranking of their own.
    """
    scores, classes = np.asarray(table, np.float64), np.asarray(actual, np.int64)
    own = scores[np.arange(len(scores)), classes]
    rankings = {}
    for index in only or range(scores.shape[1]):
        column = np.ascontiguousarray(scores[:, index])
        ranking = rank(column, classes == index, count, squared_weight)
        rankings[index] = compact(ranking) if scores.shape[1] > _FULLY_RANKED_CLASSES else ranking
    everyone = np.ones(len(scores), np.bool_)
    squared_error = None
    if probabilities:
        squared_error = rank(squared_errors(scores, own), everyone, count, squared_weight)
    return Scores(
        rankings,
        probabilities,
        confidence=rank(
            scores.max(axis=1), scores.argmax(axis=1) == classes, count, squared_weight
        ),
        true_place=rank(true_places(scores, classes), everyone, count, squared_weight),
        squared_error=squared_error,
        rows=whole_rows(scores, classes, count if squared_weight is None else squared_weight),
    )


def of_actual_class(score: Floats, actual: Ints | Bools) -> Floats:
    """Return the probability of each row's actual class. With one column, `actual` is a flag."""
    if score.ndim == 2:
        return score[np.arange(len(score)), actual].astype(np.float64)
    return np.where(actual, score, 1 - score.astype(np.float64))


def squared_errors(table: Floats, own: Floats) -> Floats:
    """Return each row's Brier score, given the probability of its actual class."""
    squares = np.einsum("ij,ij->i", table, table, dtype=np.float64)
    return np.asarray(np.maximum(squares - own**2, 0) + (1 - own) ** 2)


def true_places(table: Floats, actual: Ints) -> Floats:
    """Return the place of each row's actual class among its scores, from 1."""
    own = table[np.arange(len(table)), actual]
    place = np.ones(len(table))
    for index in range(table.shape[1]):
        column = np.ascontiguousarray(table[:, index])
        # Of tied classes the later comes first, as in scikit-learn's top_k_accuracy_score.
        place += (column > own) | ((column == own) & (index > actual))
    return place


def compact(ranking: Ranking) -> Ranking:
    """Merge each run of negatives, which changes neither curve nor any metric.

    Rankings then take memory by the row, not by the row and class. One class's histogram and
    reliability cannot be drawn from the result.
    """
    has_positives = ranking.positives > 0
    ends = np.flatnonzero(has_positives | np.append(has_positives[1:], True))
    return ranking.merged(ends) if len(ends) else ranking


def confidence_scores(
    confidence: ArrayLike,
    correct: ArrayLike,
    *,
    count: ArrayLike | None = None,
    squared_weight: ArrayLike | None = None,
) -> Scores:
    """Rank the confidence in the predicted class, where a multiclass model gives no more."""
    ranking = rank(confidence, correct, count, squared_weight)
    probabilities = bool(np.all((ranking.score >= 0) & (ranking.score <= 1)))
    return Scores({}, probabilities, confidence=ranking)
