"""Find the best threshold that meets a target, such as a recall of 95%."""

import math
import operator

import numpy as np
from msgspec import Struct

from reportgen.stats.arrays import Bools, Floats
from reportgen.stats.matrix import Outcomes
from reportgen.stats.metrics.formula import value_of
from reportgen.stats.metrics.metric import CountMetric
from reportgen.stats.ranking import Ranking

# A target limits one kind of error, and the best threshold then makes the fewest of the other.
LIMIT_MISSES = (
    *("recall", "false_negative_rate", "npv"),
    *("false_omission_rate", "negative_likelihood_ratio"),
)
LIMIT_ALARMS = (
    *("specificity", "false_positive_rate", "precision"),
    *("false_discovery_rate", "positive_likelihood_ratio"),
)
_HOLDS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
# Summed weights carry rounding error, which must not miss a target.
_DIGITS = 12


class Target(Struct, frozen=True):
    metric: CountMetric
    operator: str
    limit: float

    def values(self, ranking: Ranking, tp: Floats, fp: Floats) -> Floats:
        positives, negatives = ranking.totals
        outcomes = Outcomes(tp, _rest(positives, tp), fp, _rest(negatives, fp))
        values = value_of(self.metric.expression, outcomes).round(_DIGITS)
        if self.metric.id == "positive_likelihood_ratio":
            values[fp == 0] = math.inf
        return values

    def is_met(self, values: Floats) -> Bools:
        return np.asarray(_HOLDS[self.operator](values, round(self.limit, _DIGITS)))


def _rest(total: float, part: Floats) -> Floats:
    rest = total - part
    return np.where(rest > total * 10.0**-_DIGITS, rest, 0)


def threshold_for(ranking: Ranking, target: Target) -> float | None:
    """Find the threshold, if any meets the target. A tie goes to the fewest errors in all."""
    best, threshold = (-math.inf, -math.inf), None
    for block, tp, fp in ranking.running():
        met = np.flatnonzero(target.is_met(target.values(ranking, tp, fp)))
        if len(met):
            first, second = (-fp, tp) if target.metric.id in LIMIT_MISSES else (tp, -fp)
            tied = met[first[met] == first[met].max()]
            at = tied[second[tied].argmax()]
            if (merit := (first[at], second[at])) > best:
                best, threshold = merit, float(block.score[at])
    return threshold


def nearest_value(ranking: Ranking, target: Target) -> float:
    """Return the best value of the target's metric at any threshold, or NaN if it has none."""
    pick = np.fmax if target.metric.better == "higher" else np.fmin
    of_blocks = [pick.reduce(target.values(ranking, tp, fp)) for _, tp, fp in ranking.running()]
    return float(pick.reduce(of_blocks))
