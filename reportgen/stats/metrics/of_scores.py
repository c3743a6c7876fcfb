"""Define the metrics of scores. A function returns None where its metric does not apply."""

from reportgen.stats.estimate import Estimate
from reportgen.stats.intervals.proportion import BinomialCounts, proportion
from reportgen.stats.metrics import calibration, discrimination, macro_areas, risk
from reportgen.stats.metrics.metric import RATIO, FunctionMetric
from reportgen.stats.ranking import Ranking, Scores
from reportgen.stats.settings import Settings

RISK_IDS = ("observed_expected", "calibration_intercept", "calibration_slope", "net_benefit")


def within_top(places: Ranking, k: int) -> BinomialCounts:
    inside = places.score <= k
    return BinomialCounts.where(inside, ~inside, places.positives, places.side_squared_weights[0])


def _roc_auc(scores: Scores, settings: Settings) -> Estimate | None:
    if len(scores.rankings) == 1:
        return discrimination.roc_auc(scores.rankings[0], settings)
    return macro_areas.roc_auc(scores, settings) if scores.rankings else None


def _average_precision(scores: Scores, settings: Settings) -> Estimate | None:
    if len(scores.rankings) == 1:
        return discrimination.average_precision(scores.rankings[0], settings)
    return macro_areas.average_precision(scores, settings) if scores.rankings else None


def _log_loss(scores: Scores, settings: Settings) -> Estimate | None:
    if not (scores.probabilities and scores.rankings):
        return None
    return calibration.log_loss(scores, settings)


def _brier(scores: Scores, settings: Settings) -> Estimate | None:
    if not (scores.probabilities and scores.rankings):
        return None
    return calibration.brier(scores, settings)


def _ece(scores: Scores, settings: Settings) -> Estimate | None:
    ranking = scores.rankings.get(0) if len(scores.rankings) == 1 else scores.confidence
    if not scores.probabilities or ranking is None:
        return None
    return calibration.calibration_error(ranking, settings)


def risks(scores: Scores) -> Ranking | None:
    """Return the positive class's probabilities, where there are two classes."""
    return scores.rankings.get(0) if scores.probabilities and len(scores.rankings) == 1 else None


def _observed_expected(scores: Scores, settings: Settings) -> Estimate | None:
    return risk.observed_expected(ranking, settings) if (ranking := risks(scores)) else None


def _intercept(scores: Scores, settings: Settings) -> Estimate | None:
    return risk.coefficient(ranking, settings, slope=False) if (ranking := risks(scores)) else None


def _slope(scores: Scores, settings: Settings) -> Estimate | None:
    return risk.coefficient(ranking, settings, slope=True) if (ranking := risks(scores)) else None


def _net_benefit(scores: Scores, settings: Settings) -> Estimate | None:
    if (ranking := risks(scores)) is None or scores.threshold is None:
        return None
    return risk.net_benefit(ranking, scores.threshold, settings)


def _top_5_accuracy(scores: Scores, settings: Settings) -> Estimate | None:
    if scores.true_place is None or len(scores.rankings) <= 5:
        return None
    return proportion(within_top(scores.true_place, 5), settings)


SCORE_METRICS = (
    FunctionMetric(
        id="roc_auc",
        name="ROC AUC",
        synonyms=("AUC", "AUROC", "c-statistic"),
        definition="How often a sample of a class scores above one outside it; 0.5 is chance.",
        percent=False,
        formula="(pairs in the right order + tied pairs / 2) / (positives × negatives)",
        function=_roc_auc,
    ),
    FunctionMetric(
        id="average_precision",
        name="Average precision",
        synonyms=("AP", "PR AUC", "AUPRC"),
        definition="The precision to expect over all levels of recall; chance is the prevalence.",
        percent=False,
        formula="Σ over thresholds (gain in recall × precision)",
        function=_average_precision,
    ),
    FunctionMetric(
        id="log_loss",
        name="Log loss",
        synonyms=("cross-entropy", "negative log-likelihood"),
        definition="How surprised the model is by the truth. A confident mistake costs the most.",
        range=RATIO,
        better="lower",
        percent=False,
        formula="mean of −ln(probability of the actual class)",
        function=_log_loss,
    ),
    FunctionMetric(
        id="brier",
        name="Brier score",
        definition="The mean squared gap between the predicted probability and what happened.",
        range=(0.0, 2.0),
        better="lower",
        percent=False,
        formula="mean of (probability − outcome)², summed over the classes if more than two",
        function=_brier,
    ),
    FunctionMetric(
        id="ece",
        name="Expected calibration error",
        synonyms=("ECE", "calibration error"),
        definition="How far the stated probabilities lie from how often they come true.",
        better="lower",
        percent=False,
        formula=f"Σ over {calibration.BINS} bins (share of samples × |observed − predicted|)",
        function=_ece,
    ),
    FunctionMetric(
        id="observed_expected",
        name="Observed / expected",
        synonyms=("O:E", "O:E ratio"),
        definition="How many positives there are for each one that the probabilities add up to.",
        range=RATIO,
        better="neither",
        percent=False,
        formula="positives / Σ probability",
        function=_observed_expected,
    ),
    FunctionMetric(
        id="calibration_intercept",
        name="Calibration intercept",
        synonyms=("calibration-in-the-large", "CITL"),
        definition="Above 0 the probabilities are too low on the whole, and below 0 too high.",
        range=risk.ANY_NUMBER,
        better="neither",
        percent=False,
        formula="a in the logistic fit: log odds = a + logit(probability)",
        function=_intercept,
    ),
    FunctionMetric(
        id="calibration_slope",
        name="Calibration slope",
        definition="Below 1 the probabilities are too extreme, and above 1 too cautious.",
        range=risk.ANY_NUMBER,
        better="neither",
        percent=False,
        formula="b in the logistic fit: log odds = a + b × logit(probability)",
        function=_slope,
    ),
    FunctionMetric(
        id="net_benefit",
        name="Net benefit",
        definition="True positives per sample, less false ones weighed by the threshold's odds.",
        range=risk.UP_TO_ONE,
        percent=False,
        formula="(TP − FP × threshold / (1 − threshold)) / samples",
        function=_net_benefit,
    ),
    FunctionMetric(
        id="top_5_accuracy",
        name="Top-5 accuracy",
        synonyms=("top-5",),
        definition="How often the actual class is among the five with the highest scores.",
        formula="samples with the actual class in the top five / samples",
        function=_top_5_accuracy,
    ),
)
