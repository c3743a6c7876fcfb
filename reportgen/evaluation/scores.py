"""Compute the curves and the table of thresholds, thinned to what a page shows."""

import math

from reportgen.copying import replace
from reportgen.evaluation import estimates
from reportgen.evaluation.frozen import late
from reportgen.evaluation.model import (
    ClassCurves,
    Evaluation,
    Metrics,
    ScoreResults,
    ThresholdRow,
    settings_of,
)
from reportgen.provenance import Threshold
from reportgen.stats import curves, decisions, risk_curves
from reportgen.stats.matrix import Matrix
from reportgen.stats.metrics.catalogue import bare_estimate
from reportgen.stats.metrics.discrimination import why_unranked
from reportgen.stats.metrics.of_counts import COUNT_METRICS_BY_ID
from reportgen.stats.ranking import Ranking, Scores
from reportgen.tally import Tally
from reportgen.unit_tally import LabelScores

MOST_CURVES = 20
# More digits would not move a drawn point, and would triple the size of the JSON.
_DRAWN_DIGITS = 5
THRESHOLD_RATES = ("recall", "specificity", "precision", "f1")


def score_results(tally: Tally, result: Evaluation) -> ScoreResults | None:
    if (scores := tally.scores) is None:
        return None
    ranking = tally.ranking
    spread = ranking or scores.confidence
    # Thresholds need a positive class whose scores can be ranked.
    rankable = None if ranking is None or why_unranked(ranking) else ranking
    calibrated = (rankable or scores.confidence) if scores.probabilities else None
    settings = settings_of(result.options)
    return ScoreResults(
        scores.probabilities,
        curves=late(lambda: class_curves(scores, result)),
        histogram=late(lambda: curves.histogram(spread, scores.probabilities) if spread else None),
        reliability=late(
            lambda: (
                estimates.reliability(
                    tally, calibrated, settings, by_quantile=calibrated is rankable
                )
                if calibrated
                else None
            )
        ),
        sweep=late(lambda: _sweep(rankable) if rankable else None),
        top_k=tuple(curves.top_k(scores).items()),
        thresholds=late(
            lambda: _threshold_table(rankable, tally, scores, result) if rankable else ()
        ),
        decision=late(lambda: _decision(rankable, tally) if rankable and calibrated else None),
    )


def class_curves(scores: Scores | LabelScores, result: Evaluation) -> dict[str, ClassCurves]:
    rankings = {result.labels[index]: ranking for index, ranking in scores.rankings.items()}
    return {
        label: ClassCurves(
            _rounded(curves.roc_curve(rankings[label])),
            _rounded(curves.precision_recall_curve(rankings[label])),
        )
        for label in result.by_average_precision[:MOST_CURVES]
    }


def _rounded(curve: curves.Curve) -> curves.Curve:
    return curves.Curve(curve.x.round(_DRAWN_DIGITS), curve.y.round(_DRAWN_DIGITS))


def _sweep(ranking: Ranking) -> curves.Sweep:
    sweep = curves.threshold_sweep(ranking)
    values = {name: each.round(_DRAWN_DIGITS) for name, each in sweep.values.items()}
    return replace(sweep, values=values)


def _decision(ranking: Ranking, tally: Tally) -> risk_curves.DecisionCurve:
    cut = tally.threshold
    return risk_curves.decision_curve(ranking, cut.value if cut and cut.rule != "default" else None)


def rounded_threshold(tally: Tally) -> Threshold | None:
    threshold = tally.threshold
    if threshold is None or not threshold.is_tuned or tally.ranking is None:
        return threshold
    rounded = curves.roundest_threshold(tally.ranking, threshold.value)
    # One that was chosen elsewhere must split the scores there the same way too.
    elsewhere = -math.inf if threshold.rounded is None else threshold.rounded
    return replace(threshold, rounded=max(rounded, elsewhere))


def cheapest(tally: Tally, costs: tuple[float, float]) -> float | None:
    if (in_use := tally.threshold) and in_use.rule == "cost" and in_use.is_tuned_here:
        return in_use.value
    threshold = curves.cheapest_threshold(tally.ranking, *costs) if tally.ranking else math.inf
    return threshold if math.isfinite(threshold) else None


def _threshold_table(
    ranking: Ranking, tally: Tally, scores: Scores, result: Evaluation
) -> tuple[ThresholdRow, ...]:
    """Work out the matrix at each threshold that someone might pick."""
    in_use, cost = result.threshold, result.cost
    add_even_odds = scores.probabilities and not (in_use and in_use.value == 0.5)
    candidates = {
        "in_use": in_use.value if in_use else None,
        "even_odds": 0.5 if add_even_odds else None,
        "cheapest": _or_above_all(cost.cheapest_threshold) if cost else None,
        "f1": curves.best_threshold(ranking, "f1"),
        "youden": curves.best_threshold(ranking, "youden"),
        "recall_95": curves.threshold_for_recall(ranking, 0.95),
        "specificity_95": curves.threshold_for_specificity(ranking, 0.95),
    }
    never_rounded = (math.inf, in_use.value) if in_use and in_use.rule == "given" else (math.inf,)
    purposes: dict[float, list[str]] = {}
    for purpose, threshold in candidates.items():
        if threshold is not None:
            if in_use and in_use.rounded is not None and threshold == in_use.value:
                threshold = in_use.rounded
            elif threshold not in never_rounded:
                threshold = curves.roundest_threshold(ranking, threshold)
            purposes.setdefault(threshold, []).append(purpose)
    return tuple(
        _threshold_row(ranking, tally, at, purposes[at], result) for at in sorted(purposes)
    )


def _or_above_all(threshold: float | None) -> float:
    return math.inf if threshold is None else threshold


def _threshold_row(
    ranking: Ranking, tally: Tally, threshold: float, purposes: list[str], result: Evaluation
) -> ThresholdRow:
    matrix, options = curves.matrix_at(ranking, threshold), result.options
    outcomes = matrix.outcomes_of(0)
    cost = options.costs and decisions.expected_cost(matrix, *options.costs, settings_of(options))
    return ThresholdRow(
        threshold if math.isfinite(threshold) else None,
        tuple(purposes),
        outcomes,
        {metric_id: bare_estimate(metric_id, outcomes).value for metric_id in THRESHOLD_RATES},
        cost.value if cost else None,
        _estimates(tally, threshold, matrix, "in_use" in purposes, result),
    )


def _estimates(
    tally: Tally, threshold: float, matrix: Matrix, is_in_use: bool, result: Evaluation
) -> Metrics | None:
    if is_in_use:
        return Metrics({metric_id: result.metrics[metric_id] for metric_id in THRESHOLD_RATES})
    rates = [COUNT_METRICS_BY_ID[metric_id] for metric_id in THRESHOLD_RATES]
    found = estimates.at_threshold(tally, threshold, matrix, rates, settings_of(result.options))
    return Metrics(found) if found else None
