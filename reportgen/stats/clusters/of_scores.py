"""Estimate the metrics of scores whose samples come in clusters.

A metric needs an entry in `_INFLUENCES` to get an interval.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

import numpy as np

from reportgen.copying import replace
from reportgen.stats.arrays import Bools, Floats, divide, sums
from reportgen.stats.clusters.cells import ClusterScores
from reportgen.stats.clusters.design_effect import marked, without_interval
from reportgen.stats.clusters.units import BY_ACTUAL, Units
from reportgen.stats.curves import Reliability
from reportgen.stats.estimate import Estimate
from reportgen.stats.intervals.methods import DELONG, DESIGN_EFFECT, KORN_GRAUBARD, OBUCHOWSKI
from reportgen.stats.intervals.proportion import BinomialCounts, limits
from reportgen.stats.measure import of_each_score_metric
from reportgen.stats.metrics import calibration, discrimination, risk
from reportgen.stats.metrics.metric import FunctionMetric
from reportgen.stats.ranking import Ranking, Scores, of_actual_class, true_places
from reportgen.stats.settings import Settings

_METHODS = {"roc_auc": OBUCHOWSKI, "top_5_accuracy": KORN_GRAUBARD}
_OF_ONE_CLASS = ("roc_auc", "average_precision")


def measure_scores(
    scores: Scores, rows: ClusterScores | None, settings: Settings
) -> dict[str, Estimate]:
    """Estimate the metrics that these scores allow."""

    def measure(metric: FunctionMetric) -> Estimate | None:
        if (plain := metric.function(scores, settings)) is None:
            return None
        moves = None if rows is None or plain.value is None else influence(metric.id, scores, rows)
        if rows is None or moves is None:
            return without_interval(plain)
        spread = rows.design.spread(moves)
        effect = float(spread.effect_on_limits(settings))
        deflated = _deflated(scores, effect)
        estimate = metric.function(deflated, settings)
        assert estimate is not None
        if estimate.method == DELONG.id:
            # The estimate is as skewed as its few clusters make it, whatever its effective size.
            discount = round(max(float(spread.ceiling) / effect, 1), 4)
            estimate = discrimination.roc_auc(deflated.rankings[0], settings, discount)
        return marked(estimate, rows.design.is_single, _METHODS.get(metric.id, DESIGN_EFFECT))

    return of_each_score_metric(measure, scores, settings)


def measure_class_scores(
    scores: Scores, rows: ClusterScores | None, settings: Settings
) -> dict[int, dict[str, Estimate]]:
    def of_class(index: int) -> dict[str, Estimate]:
        own = Scores({0: scores.rankings[index]}, False), rows and rows.against_rest(index)
        return {id: measure_scores(*own, replace(settings, only=id))[id] for id in _OF_ONE_CLASS}

    return {index: of_class(index) for index in scores.rankings}


def reliability(
    plain: Reliability, ranking: Ranking, rows: ClusterScores, settings: Settings
) -> Reliability:
    """Give each bin of a reliability diagram the interval of a clustered proportion."""
    score, is_positive = _calibrated(rows)
    design, size = rows.design, len(plain.count)
    amounts = (ranking.positives + ranking.negatives)[::-1]
    lowest = np.searchsorted(amounts.cumsum() - amounts / 2, plain.count.cumsum()[:-1])
    bin_of = np.searchsorted(ranking.score[::-1].take(lowest, mode="clip"), score, "right")
    side = 1 - is_positive.astype(np.int64)
    totals = sums(design.cluster, design.count, 0)
    moments = Units.of(size, design.cluster, bin_of, side, design.count, totals).moments
    squares = sums(side * size + bin_of, design.squared_weight, 4 * size).reshape(4, size)
    spread = moments.spread(lambda each: divide(each.tp, each.tp + each.fn), squares, BY_ACTUAL[:1])
    counts = BinomialCounts.of(
        *moments.counts[:2], *squares[:2] * spread.effect_on_limits(settings)
    )
    low, high = limits(counts, settings)
    return replace(plain, low=low, high=high)


def influence(id: str, scores: Scores, rows: ClusterScores) -> Floats | None:
    """Return how far each record moves a metric, up to a constant, or None if that is not known."""
    return _INFLUENCES[id](scores, rows) if id in _INFLUENCES else None


def _deflated(scores: Scores, effect: float) -> Scores:
    scaled = partial(Ranking.deflated, effect=effect)
    return replace(
        scores,
        rankings={index: scaled(ranking) for index, ranking in scores.rankings.items()},
        confidence=scores.confidence and scaled(scores.confidence),
        true_place=scores.true_place and scaled(scores.true_place),
        squared_error=scores.squared_error and scaled(scores.squared_error),
    )


def _columns(scores: Scores, rows: ClusterScores) -> Iterator[tuple[Ranking, Floats, Bools]]:
    for index, ranking in scores.rankings.items():
        score = rows.score if rows.score.ndim == 1 else rows.score[:, index]
        yield ranking, np.asarray(score, np.float64), rows.actual == index


def _of_area(
    at_each_score: Callable[[Ranking], discrimination.Influence],
    scores: Scores,
    rows: ClusterScores,
) -> Floats:
    total = np.zeros(len(rows.actual))
    for ranking, score, is_positive in _columns(scores, rows):
        if not discrimination.why_unranked(ranking):
            coarse = ranking.coarse
            place = rows.places_in(coarse, score) + len(coarse.score) * ~is_positive
            total += np.concatenate(at_each_score(coarse))[place]
    return total


def _of_actual(rows: ClusterScores) -> Floats:
    """Return the probability that each record gives to its actual class."""
    return of_actual_class(rows.score, rows.actual == 0 if rows.score.ndim == 1 else rows.actual)


def _calibrated(rows: ClusterScores) -> tuple[Floats, Bools]:
    """Return the positive class's probability or the confidence, and whether it came true."""
    if rows.score.ndim == 1:
        return np.asarray(rows.score, np.float64), rows.actual == 0
    return rows.score.max(axis=1).astype(np.float64), rows.score.argmax(axis=1) == rows.actual


def _of_brier(_: Scores, rows: ClusterScores) -> Floats:
    return calibration.row_brier(rows.score, _of_actual(rows))


def _of_ece(_: Scores, rows: ClusterScores) -> Floats:
    score, is_positive = _calibrated(rows)
    bin_of = np.ceil(score * calibration.BINS).clip(1).astype(np.int64)
    gap = is_positive - score
    return np.asarray(gap * np.sign(sums(bin_of, gap * rows.design.count, 0))[bin_of])


def _of_top_5(_: Scores, rows: ClusterScores) -> Floats:
    return np.asarray(true_places(rows.score, rows.actual) <= 5, np.float64)


def _of_risk(function: Callable[..., Floats], scores: Scores, rows: ClusterScores) -> Floats:
    return function(scores.rankings[0], *_calibrated(rows))


def _of_net_benefit(scores: Scores, rows: ClusterScores) -> Floats:
    assert scores.threshold is not None
    return risk.net_benefit_influence(scores.rankings[0], scores.threshold, *_calibrated(rows))


_INFLUENCES: Mapping[str, Callable[[Scores, ClusterScores], Floats]] = {
    "roc_auc": partial(_of_area, discrimination.auc_influence),
    "average_precision": partial(_of_area, discrimination.precision_influence),
    "log_loss": lambda _, rows: calibration.sample_log_loss(_of_actual(rows)),
    "brier": _of_brier,
    "ece": _of_ece,
    "top_5_accuracy": _of_top_5,
    "observed_expected": partial(_of_risk, risk.observed_expected_influence),
    "calibration_intercept": partial(_of_risk, partial(risk.coefficient_influence, slope=False)),
    "calibration_slope": partial(_of_risk, partial(risk.coefficient_influence, slope=True)),
    "net_benefit": _of_net_benefit,
}
