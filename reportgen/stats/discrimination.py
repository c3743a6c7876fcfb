"""ROC AUC and average precision: of one ranking, or averaged over several."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reportgen.stats.arrays import Floats, divide
from reportgen.stats.estimate import Estimate, with_interval
from reportgen.stats.metric import SHARE
from reportgen.stats.ranking import Ranking
from reportgen.stats.settings import Settings
from reportgen.stats.spread import Pull, Spread, beta_interval

# DeLong's interval is symmetric. It holds given this many samples in each class, and a variance
# like that of a proportion with this many on its rarer side.
_DELONG_SAMPLES = 30
_DELONG_RARER_SIDE = 15


class Influence(NamedTuple):
    """The change in a metric per unit of weight, for a positive and a negative at each score."""

    positive: Floats
    negative: Floats


@dataclass(frozen=True)
class Area:
    """The area under one ranking's curve, with the variance due to its positives and negatives."""

    value: float
    variances: tuple[float, float]
    down: Pull
    up: Pull
    bias: float = 0.0


def samples(ranking: Ranking) -> tuple[float, float]:
    """The effective numbers of positives and negatives, where there are both."""
    (positives, negatives), squares = ranking.totals, ranking.total_squares
    return round(positives**2 / squares[0], 9), round(negatives**2 / squares[1], 9)


def why_unranked(ranking: Ranking) -> str | None:
    positives, negatives = ranking.totals
    if not positives:
        return "no actual positives"
    return None if negatives else "no actual negatives"


def auc_influence(ranking: Ranking) -> Influence:
    """DeLong's placements, centred, and scaled so that their squares add up to his variance."""
    positives, negatives = ranking.totals
    beats = 1 - (ranking.negatives.cumsum() - ranking.negatives / 2) / negatives
    beaten = (ranking.positives.cumsum() - ranking.positives / 2) / positives
    auc = np.sum(beats * ranking.positives) / positives
    unbiased = [math.sqrt(size / max(size - 1, 1)) for size in samples(ranking)]
    return Influence(
        (beats - auc) / positives * unbiased[0], (beaten - auc) / negatives * unbiased[1]
    )


def auc_area(ranking: Ranking) -> Area:
    in_order = sum(
        float(np.sum(block.negatives * (tp - block.positives / 2)))
        for block, tp, _ in ranking.running()
    )
    value = in_order / math.prod(ranking.totals)
    # The added sample is of the rarer class, and lands anywhere on its side of the usual place.
    rarer = min(samples(ranking)) + 1
    down, up = (Pull(room / 2 / rarer, room**2 / 3 / rarer**2) for room in (-value, 1 - value))
    return Area(value, _variances(ranking.coarse, auc_influence(ranking.coarse)), down, up)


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


def precision_area(ranking: Ranking) -> Area:
    positives, _ = ranking.totals
    value = sum(
        float(np.sum(block.positives * tp / (tp + fp))) for block, tp, fp in ranking.running()
    )
    value /= positives
    size = samples(ranking)[0] + 1
    coarse = ranking.coarse
    variances = _variances(coarse, precision_influence(coarse))
    down, up = Pull.of(-value / size), Pull.of((1 - value) / size)
    return Area(value, variances, down, up, _precision_bias(coarse))


def _precision_bias(ranking: Ranking) -> float:
    """Each positive raises the precision at its own score: how much that adds to the average."""
    tp = ranking.positives.cumsum()
    called = tp + ranking.negatives.cumsum()
    own = np.minimum(divide(ranking.side_squares[0], ranking.positives, 0), ranking.positives)
    others = called - own
    without = divide(tp - own, others, 0)
    if others[0] <= 1e-9 * called[0]:
        # A lone positive at the top has no others, so the next score stands in for them.
        without[0] = ranking.positives[1] / (ranking.positives[1] + ranking.negatives[1])
    return float(np.sum(ranking.positives * (tp / called - without)) / tp[-1])


def _variances(ranking: Ranking, influence: Influence) -> tuple[float, float]:
    positives, negatives = ranking.side_squares
    return (
        float(np.sum(positives * influence.positive**2)),
        float(np.sum(negatives * influence.negative**2)),
    )


def delong_holds(ranking: Ranking, area: Area) -> bool:
    variance = sum(area.variances)
    if min(samples(ranking)) < _DELONG_SAMPLES or variance == 0:
        return False
    size = area.value * (1 - area.value) / variance
    return size * min(area.value, 1 - area.value) >= _DELONG_RARER_SIDE


def roc_auc(rankings: Iterable[Ranking], settings: Settings) -> Estimate:
    match list(rankings):
        case [ranking] if not why_unranked(ranking):
            area = auc_area(ranking)
            if not delong_holds(ranking, area):
                return _estimate([area], "delong_beta", settings)
            margin = settings.z * math.sqrt(sum(area.variances))
            return with_interval(
                area.value, area.value - margin, area.value + margin, "delong", SHARE
            )
        case several:
            return _macro(several, auc_area, "delong_beta", settings)


def average_precision(rankings: Iterable[Ranking], settings: Settings) -> Estimate:
    return _macro(list(rankings), precision_area, "beta", settings)


def _macro(
    rankings: list[Ranking], area_of: Callable[[Ranking], Area], method: str, settings: Settings
) -> Estimate:
    """The mean over the classes that have both positives and negatives."""
    areas = [area_of(ranking) for ranking in rankings if not why_unranked(ranking)]
    if areas:
        return _estimate(areas, method, settings)
    reason = why_unranked(rankings[0]) if len(rankings) == 1 else "only one actual class"
    return Estimate(None, reason=reason)


def _estimate(areas: list[Area], method: str, settings: Settings) -> Estimate:
    count = len(areas)
    positives, negatives = np.sum([area.variances for area in areas], axis=0) / count**2
    # One class's positive is another's negative. The rankings do not say which, so across classes
    # the two standard errors add, as they would at worst.
    variance = positives + negatives + (count > 1) * 2 * math.sqrt(positives * negatives)

    def in_any_class(pulls: list[Pull]) -> Pull:
        mean, square = np.mean(pulls, axis=0)
        return Pull(mean / count, square / count**2)

    spread = Spread(
        variance,
        in_any_class([area.down for area in areas]),
        in_any_class([area.up for area in areas]),
        sum(area.bias for area in areas) / count,
    )
    value = sum(area.value for area in areas) / count
    return beta_interval(value, spread, settings.z, method, SHARE)
