"""Estimate ROC AUC and average precision, for one class, and average them over several."""

import math
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from reportgen.stats.arrays import Bools, Floats, divide, effective_size
from reportgen.stats.estimate import Estimate
from reportgen.stats.intervals.from_variance import (
    PseudoObservation,
    SamplingError,
    beta_interval,
    normal_interval,
)
from reportgen.stats.intervals.methods import BETA, DELONG, DELONG_BETA, IntervalMethod
from reportgen.stats.metrics.metric import SHARE
from reportgen.stats.ranking import Ranking
from reportgen.stats.settings import Settings

# DeLong's interval is symmetric. It holds where the rarer class has this many samples, and this
# many samples' worth both in and out of order.
_DELONG_SAMPLES = 30
_DELONG_EITHER_WAY = 7


class Influence(NamedTuple):
    """An influence is a metric's change per unit of weight added to a class at each score."""

    positive: Floats
    negative: Floats


class AreaUnderCurve(Struct, frozen=True):
    """An area has a value, and one variance due to the positives and one to the negatives."""

    value: float
    variances: tuple[float, float]
    down: PseudoObservation
    up: PseudoObservation
    single_sample: bool
    bias: float = 0.0


def samples(ranking: Ranking) -> tuple[float, float]:
    """Return the effective numbers of positives and negatives. Both must be present."""
    positives, negatives = map(effective_size, ranking.totals, ranking.total_squared_weights)
    return round(positives, 9), round(negatives, 9)


def why_unranked(ranking: Ranking) -> str | None:
    positives, negatives = ranking.totals
    if not positives:
        return "no actual positives"
    return None if negatives else "no actual negatives"


def auc_influence(ranking: Ranking) -> Influence:
    """Return DeLong's placement values, centred and scaled so their squares sum to the variance."""
    positives, negatives = ranking.totals
    beats = 1 - (ranking.negatives.cumsum() - ranking.negatives / 2) / negatives
    beaten = (ranking.positives.cumsum() - ranking.positives / 2) / positives
    auc = np.sum(beats * ranking.positives) / positives
    unbiased = [math.sqrt(size / max(size - 1, 1)) for size in samples(ranking)]
    return Influence(
        (beats - auc) / positives * unbiased[0], (beaten - auc) / negatives * unbiased[1]
    )


def auc_area(ranking: Ranking) -> AreaUnderCurve:
    in_order = sum(
        float(np.sum(block.negatives * (tp - block.positives / 2)))
        for block, tp, _ in ranking.running()
    )
    value = in_order / math.prod(ranking.totals)
    # The added sample is of the rarer class, and lands anywhere on its side of the usual place.
    rarer = min(samples(ranking))
    down, up = (
        PseudoObservation(most / 2, most**2 / 3)
        for most in np.array([-value, 1 - value]) / (rarer + 1)
    )
    return AreaUnderCurve(
        value, _variances(ranking.coarse, auc_influence(ranking.coarse)), down, up, rarer < 2
    )


def precision_influence(ranking: Ranking) -> Influence:
    positives, _ = ranking.totals
    tp = ranking.positives.cumsum()
    called = tp + ranking.negatives.cumsum()
    precision = tp / called
    value = np.sum(precision * ranking.positives) / positives

    def from_here_down(amounts: Floats) -> Floats:
        return np.cumsum((amounts * ranking.positives / called)[::-1])[::-1]

    return Influence(
        (precision - value + from_here_down(1 - precision)) / positives,
        -from_here_down(precision) / positives,
    )


def precision_area(ranking: Ranking) -> AreaUnderCurve:
    positives, _ = ranking.totals
    value = sum(
        float(np.sum(block.positives * tp / (tp + fp))) for block, tp, fp in ranking.running()
    )
    value /= positives
    size = samples(ranking)[0]
    coarse = ranking.coarse
    variances = _variances(coarse, precision_influence(coarse))
    down, up = (
        PseudoObservation.of(-value / (size + 1)),
        PseudoObservation.of((1 - value) / (size + 1)),
    )
    return AreaUnderCurve(value, variances, down, up, size < 2, _precision_bias(coarse))


def _precision_bias(ranking: Ranking) -> float:
    """Estimate the bias that comes from each positive counting in its own precision."""
    tp = ranking.positives.cumsum()
    called = tp + ranking.negatives.cumsum()
    own = np.minimum(
        divide(ranking.side_squared_weights[0], ranking.positives, 0), ranking.positives
    )
    others = called - own
    without = divide(tp - own, others, 0)
    if others[0] <= 1e-9 * called[0]:
        # A lone positive at the top has no others, so the next score stands in for them.
        without[0] = ranking.positives[1] / (ranking.positives[1] + ranking.negatives[1])
    return float(np.sum(ranking.positives * (tp / called - without)) / tp[-1])


def _variances(ranking: Ranking, influence: Influence) -> tuple[float, float]:
    positives, negatives = ranking.side_squared_weights
    return (
        float(np.sum(positives * influence.positive**2)),
        float(np.sum(negatives * influence.negative**2)),
    )


def _delong_holds(rarer: float, area: AreaUnderCurve) -> bool:
    either_way = rarer * min(area.value, 1 - area.value)
    return rarer >= _DELONG_SAMPLES and either_way >= _DELONG_EITHER_WAY and any(area.variances)


def roc_auc(ranking: Ranking, settings: Settings, discount: float = 1) -> Estimate:
    """Estimate one class's AUC. In the choice of method, `discount` samples count as one."""
    if reason := why_unranked(ranking):
        return Estimate(None, reason=reason)
    area = auc_area(ranking)
    is_asked = settings.is_classic and any(area.variances) and not area.single_sample
    if not (is_asked or _delong_holds(min(samples(ranking)) / discount, area)):
        return mean_area([area], DELONG_BETA, settings, sum(area.variances))
    return normal_interval(area.value, math.sqrt(sum(area.variances)), settings.z, DELONG, SHARE)


def average_precision(ranking: Ranking, settings: Settings) -> Estimate:
    if reason := why_unranked(ranking):
        return Estimate(None, reason=reason)
    area = precision_area(ranking)
    return mean_area([area], BETA, settings, sum(area.variances))


def summed_influence(
    columns: Iterable[tuple[Ranking, Floats, Bools]], influence_of: Callable[[Ranking], Influence]
) -> tuple[Floats, Floats]:
    """Sum over the classes how far each row moves their areas, and the moves' squares.

    A column has a class's ranking, and the rows' scores for it and whether they are of it.
    """
    total = squares = np.zeros(())
    for ranking, score, is_positive in columns:
        coarse = ranking.coarse
        place = coarse.places(score) + len(coarse.score) * ~is_positive
        moves = np.concatenate(influence_of(coarse))[place]
        total, squares = total + moves, squares + moves**2
    return total, squares


def mean_area(
    areas: list[AreaUnderCurve],
    method: IntervalMethod,
    settings: Settings,
    variance: float,
    least_bias: float = 0.0,
) -> Estimate:
    """Average the areas, given the mean's variance."""
    count = len(areas)
    if count > 1:
        variance += lone_variance(areas)

    def strongest(candidates: Iterable[PseudoObservation]) -> PseudoObservation:
        pseudo = max(candidates, key=lambda pseudo: pseudo.mean_square)
        return PseudoObservation(pseudo.mean / count, pseudo.mean_square / count**2)

    sampling_error = SamplingError(
        variance,
        strongest(area.down for area in areas),
        strongest(area.up for area in areas),
        sum(area.bias for area in areas) / count,
        least_bias=least_bias,
    )
    value = sum(area.value for area in areas) / count
    return beta_interval(value, sampling_error, settings.z, method, SHARE)


def lone_variance(areas: Collection[AreaUnderCurve]) -> float:
    """Return what second samples could do to a mean, as a class of one sample shows no variance."""
    lone = (area for area in areas if area.single_sample)
    return sum(area.down.mean_square + area.up.mean_square for area in lone) / len(areas) ** 2
