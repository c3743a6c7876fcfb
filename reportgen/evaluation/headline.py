"""The few metrics that stand for a model, and what was evaluated."""

import math

from reportgen.evaluation import numbers
from reportgen.evaluation.names import abridged, named
from reportgen.evaluation.results import Evaluation
from reportgen.stats.ranking import Ranking

THRESHOLD_RULES = {"youden": "Youden's J", "f1": "F1"}
_TWO_CLASSES = ("accuracy", "recall", "specificity", "precision", "f1", "roc_auc")
_MANY_CLASSES = ("accuracy", "balanced_accuracy", "macro_f1", "mcc", "quadratic_kappa", "roc_auc")


def headline_ids(evaluation: Evaluation) -> list[str]:
    wanted = _MANY_CLASSES if evaluation.positive is None else _TWO_CLASSES
    return [metric_id for metric_id in wanted if metric_id in evaluation.metrics]


def subject(evaluation: Evaluation, noun: str = "prediction") -> str:
    """How much was evaluated, and the positive class and threshold."""
    size = numbers.counted(evaluation.rows.used, noun)
    if evaluation.matrix.is_weighted:
        size += ", weighted,"
    if evaluation.positive is None:
        return f"{size} in {numbers.counted(len(evaluation.labels), 'class', 'classes')}."
    if evaluation.labels == ("positive", "negative"):
        return f"{size} in two classes."
    positive, negative = map(named, abridged(evaluation.labels))
    return f"{size} in two classes. Positive is {positive}; negative is {negative}."


def threshold_in_use(evaluation: Evaluation) -> str:
    threshold = evaluation.tally.threshold
    if threshold is None:
        return ""
    if threshold.rule in THRESHOLD_RULES and evaluation.ranking:
        cut = numbers.score(roundest_cut(evaluation.ranking, threshold.value))
        return f"Threshold {cut}, chosen for the best {THRESHOLD_RULES[threshold.rule]}."
    return f"Threshold {numbers.score(threshold.value)}."


def roundest_cut(ranking: Ranking, threshold: float) -> float:
    """The number with the fewest digits, from three, that splits these scores the same way."""
    rising = ranking.score[::-1]
    place = int(rising.searchsorted(threshold))
    below = float(rising[place - 1]) if place else -math.inf
    for digits in range(3, 17):
        step = 10.0 ** (math.floor(math.log10(abs(threshold) or 1)) - digits + 1)
        for candidate in (threshold, threshold - step / 2):
            if below < (rounded := float(f"{candidate:.{digits}g}")) <= threshold:
                return rounded
    return threshold
