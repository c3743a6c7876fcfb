"""Compute thresholds and curves. A score at or above the threshold counts as positive.

Thresholds are exact. Curves are thinned for drawing, but every point on them is exact.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from reportgen.stats.arrays import Floats, divide
from reportgen.stats.intervals.proportion import limits
from reportgen.stats.matrix import Matrix, Outcomes
from reportgen.stats.metrics.calibration import bins
from reportgen.stats.metrics.formula import value_of
from reportgen.stats.metrics.of_counts import COUNT_METRICS_BY_ID
from reportgen.stats.metrics.of_scores import within_top
from reportgen.stats.ranking import Ranking, Scores
from reportgen.stats.risk_curves import drawn_range, quantile_cuts
from reportgen.stats.settings import Settings

_STEPS = 200
_HISTOGRAM_BINS = 20
_SWEPT = ("precision", "recall", "specificity", "f1")
_TOP = (1, 2, 3, 5, 10)
# Summed weights carry rounding error, which must not decide a tie or miss a target.
_TOLERANCE = 1e-12


@dataclass(frozen=True, eq=False)
class Curve:
    """A curve holds the points to draw, and has none where it is undefined."""

    x: Floats
    y: Floats


@dataclass(frozen=True, eq=False)
class Sweep:
    """A sweep holds metrics at rising thresholds. A metric is NaN if it needs a missing class."""

    threshold: Floats
    values: Mapping[str, Floats]


@dataclass(frozen=True, eq=False)
class Histogram:
    edges: Floats
    positives: Floats
    negatives: Floats


@dataclass(frozen=True, eq=False)
class Reliability:
    """Each non-empty bin has a mean score, and a share of positives with its interval."""

    mean_score: Floats
    observed: Floats
    low: Floats
    high: Floats
    count: Floats


def best_threshold(ranking: Ranking, rule: Literal["youden", "f1"]) -> float:
    """Find the threshold that maximises Youden's J or F1. The highest wins a tie."""
    positives, negatives = ranking.totals
    if rule == "youden":
        return _best(ranking, lambda tp, fp: tp / (positives or 1) - fp / (negatives or 1))
    return _best(ranking, lambda tp, fp: tp / (tp + fp + positives))


def cheapest_threshold(ranking: Ranking, cost_fp: float, cost_fn: float) -> float:
    """Find the highest threshold of least cost, or infinity if flagging nothing is cheapest."""
    positives, _ = ranking.totals
    cost_of_none = cost_fn * positives
    if not cost_of_none:
        return math.inf
    return _best(ranking, lambda tp, fp: (cost_fn * tp - cost_fp * fp) / cost_of_none, to_beat=0)


def _best(
    ranking: Ranking, merit_of: Callable[[Floats, Floats], Floats], to_beat: float = -math.inf
) -> float:
    threshold = math.inf
    for block, tp, fp in ranking.running():
        merit = merit_of(tp, fp)
        if merit.max() > to_beat + _TOLERANCE:
            to_beat = merit.max()
            threshold = float(block.score[np.argmax(merit >= to_beat - _TOLERANCE)])
    return threshold


def threshold_for_recall(ranking: Ranking, target: float) -> float:
    """Find the highest threshold that gives at least this recall."""
    needed = target * ranking.totals[0] * (1 - _TOLERANCE)
    index = np.searchsorted(ranking.positives.cumsum(), needed)
    return float(ranking.score[min(int(index), len(ranking.score) - 1)])


def threshold_for_specificity(ranking: Ranking, target: float) -> float | None:
    """Find the lowest threshold that gives at least this specificity, if any does."""
    _, negatives = ranking.totals
    allowed = (1 - target + _TOLERANCE) * negatives
    within = np.searchsorted(ranking.negatives.cumsum(), allowed, side="right")
    return float(ranking.score[within - 1]) if within and negatives else None


def roundest_threshold(ranking: Ranking, threshold: float) -> float:
    """Find the number with the fewest digits, from three, that splits the scores the same way."""
    place = ranking.count_from(threshold)
    below = float(ranking.score[place]) if place < len(ranking.score) else -math.inf
    for digits in range(3, 17):
        step = 10.0 ** (math.floor(math.log10(abs(threshold) or 1)) - digits + 1)
        for candidate in (threshold, threshold - step / 2):
            if below < (rounded := float(f"{candidate:.{digits}g}")) <= threshold:
                return rounded
    return threshold


def matrix_at(ranking: Ranking, threshold: float) -> Matrix:
    cut = ranking.count_from(threshold)
    above, below = ranking[:cut], ranking[cut:]
    squared_weight = ranking.squared_weights and (
        *above.total_squared_weights,
        *below.total_squared_weights,
    )
    return Matrix.of(2, [0, 1, 0, 1], [0, 0, 1, 1], (*above.totals, *below.totals), squared_weight)


def _thinned(ranking: Ranking) -> tuple[Floats, Outcomes[Floats]]:
    """Return falling thresholds and their outcomes, dropping points too close to draw."""
    coarse = ranking.coarse
    tp, fp = coarse.positives.cumsum(), coarse.negatives.cumsum()
    if not len(tp):
        return tp, Outcomes(tp, tp, fp, fp)
    kept = np.ones(len(tp), np.bool_)
    if len(tp) > _STEPS:
        along_axis = np.interp(coarse.score, coarse.score[[-1, 0]], [0, 1])
        drawn = np.stack([divide(tp, tp[-1], 0), divide(fp, fp[-1], 0), tp / (tp + fp), along_axis])
        moves = np.diff(np.floor(drawn * _STEPS)).any(axis=0)
        kept[1:-1] = moves[:-1] | moves[1:]
    return coarse.score[kept], Outcomes(tp[kept], tp[-1] - tp[kept], fp[kept], fp[-1] - fp[kept])


def roc_curve(ranking: Ranking) -> Curve:
    """Return false positive rate and recall from (0, 0) to (1, 1), to be joined by lines."""
    if not all(ranking.totals):
        return Curve(np.empty(0), np.empty(0))
    _, (tp, _, fp, _) = _thinned(ranking)
    return Curve(np.append(0, fp / fp[-1]), np.append(0, tp / tp[-1]))


def precision_recall_curve(ranking: Ranking) -> Curve:
    """Return recall and precision as steps: each precision extends back to the last recall."""
    if not ranking.totals[0]:
        return Curve(np.empty(0), np.empty(0))
    _, (tp, _, fp, _) = _thinned(ranking)
    precision = tp / (tp + fp)
    return Curve(np.append(0, tp / tp[-1]), np.append(precision[0], precision))


def threshold_sweep(ranking: Ranking) -> Sweep:
    thresholds, outcomes = _thinned(ranking)
    return Sweep(
        thresholds[::-1],
        {id: value_of(COUNT_METRICS_BY_ID[id].expression, outcomes)[::-1] for id in _SWEPT},
    )


def histogram(ranking: Ranking, probabilities: bool) -> Histogram:
    """Count scores in equal-width bins. A bin includes its lower edge, as a threshold does."""
    steps = np.arange(_HISTOGRAM_BINS + 1) / _HISTOGRAM_BINS
    low, high = ranking.score[-1], ranking.score[0]
    if probabilities:
        low, high = 0.0, drawn_range(high)
    if math.isclose(low, high):
        pad = max(0.5, abs(low) * 1e-6)
        low, high = low - pad, high + pad
    edges = low * (1 - steps) + high * steps
    cuts = [len(ranking.score), *map(ranking.count_from, edges[1:-1]), 0]
    totals = np.array([ranking[start:end].totals for end, start in pairwise(cuts)])
    return Histogram(edges, totals[:, 0], totals[:, 1])


def reliability(
    ranking: Ranking, settings: Settings | None = None, *, by_quantile: bool = False
) -> Reliability:
    """Compute the reliability diagram, by quantile or in the bins of the calibration error."""
    binned = bins(ranking, quantile_cuts(ranking) if by_quantile else None)
    low, high = limits(binned.positives, settings or Settings())
    return Reliability(binned.mean_score, binned.positives.share, low, high, binned.count)


def top_k(scores: Scores) -> dict[int, float]:
    """Compute top-k accuracy for a few k below the number of classes."""
    places = scores.true_place
    if places is None or not len(places.score):
        return {}
    return {k: float(within_top(places, k).share) for k in _TOP if k < len(scores.rankings)}


def binning_error(ranking: Ranking) -> float:
    """Bound the error in the AUC of binned scores, where pairs in one bin count as ties."""
    tied = sum(float(np.sum(block.positives * block.negatives)) for block in ranking.blocks())
    return tied / 2 / math.prod(ranking.totals) if tied else 0.0
