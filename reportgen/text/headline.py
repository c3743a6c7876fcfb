"""Choose the few metrics that stand for a model, and say what was evaluated."""

from reportgen.evaluation.model import Evaluation
from reportgen.task import Task
from reportgen.text import numbers
from reportgen.text.labels import abridged, class_named, named
from reportgen.text.language import tr
from reportgen.text.notes import THRESHOLD_RULES

_MOST_TILES = 6
_OF_RISK = ("roc_auc", "average_precision", "brier", "calibration_slope")
_HEADLINES = {
    Task.BINARY: ("accuracy", "recall", "specificity", "precision", "f1", "roc_auc"),
    Task.MULTICLASS: (
        *("accuracy", "balanced_accuracy", "macro_f1"),
        *("mcc", "quadratic_kappa", "roc_auc"),
    ),
    Task.MULTILABEL: (
        *("micro_f1", "macro_f1", "samples_f1", "subset_accuracy", "hamming_loss"),
        *("roc_auc", "average_precision"),
    ),
    Task.ENTITIES: ("micro_f1", "micro_precision", "micro_recall", "macro_f1"),
    Task.MASKS: ("macro_jaccard", "macro_f1", "accuracy"),
}


def headline_ids(result: Evaluation) -> list[str]:
    ids = [metric_id for metric_id in _HEADLINES[result.task] if metric_id in result.metrics]
    # Samples F1 gives way to the score metrics, and misleads where many rows have no label.
    if "samples_f1" in ids and (
        len(ids) > _MOST_TILES or any(note.code == "empty_rows_score_zero" for note in result.notes)
    ):
        ids.remove("samples_f1")
    return ids


def is_risk_score(result: Evaluation) -> bool:
    """Tell whether two classes were predicted from scores alone, at the default threshold."""
    cut = result.threshold
    return result.is_binary and bool(result.scores and cut and cut.rule == "default")


def tile_ids(result: Evaluation) -> list[str]:
    """List the metrics that open a page. A risk score leads with ranking and calibration."""
    leading = [name for name in _OF_RISK if name in result.metrics] if is_risk_score(result) else []
    return [*leading, "recall", "specificity"] if leading else headline_ids(result)


def subject(result: Evaluation, noun: str = "prediction") -> str:
    """Say how much was evaluated, and which class is positive."""
    task = result.whole_task
    size = numbers.count_with_noun(result.rows.used, task.unit if task.has_units else noun)
    if result.weighted:
        size += ", weighted,"
    if result.part_of:
        return f"{size.rstrip(',')}, for {class_named(abridged(result.labels)[0])} alone."
    if task is Task.MULTILABEL:
        return f"{size} with {numbers.count_with_noun(len(result.labels), 'label')}."
    if task is Task.ENTITIES:
        total = sum(each.support for each in result.classes.values())
        entities = numbers.count_with_noun(round(total), "entity", "entities")
        return f"{size} with {entities} of {numbers.count_with_noun(len(result.labels), 'type')}."
    if not result.is_binary:
        classes = numbers.count_with_noun(len(result.labels), "class", "classes")
        return f"{size} with {classes}." if task is Task.MASKS else f"{size} in {classes}."
    if result.labels == ("positive", "negative"):
        return f"{size} in two classes."
    positive, negative = map(named, abridged(result.labels))
    return f"{size} in two classes. Positive is {positive}; negative is {negative}."


def threshold_in_use(result: Evaluation) -> str:
    every = [result.threshold] if result.threshold else list(result.thresholds.values())
    if not every:
        return ""
    cuts = [each.value if each.rounded is None else each.rounded for each in every]
    threshold = max(every, key=lambda each: each.is_tuned)
    cut = tr("Threshold {value}", value=numbers.score(cuts[0]))
    if min(cuts) < max(cuts):
        low, high = (numbers.significant(end(cuts)) for end in (min, max))
        cut = tr("A threshold per label, from {low} to {high}", low=low, high=high)
    source = threshold.tuned_on
    where = ""
    if source:
        where = tr(" on {file}", file=named(source.name)) if source.sha256 else tr(" on other data")
    if threshold.rule in THRESHOLD_RULES:
        best = tr(THRESHOLD_RULES[threshold.rule])
        return tr("{cut}, chosen{where} for the best {metric}.", cut=cut, where=where, metric=best)
    if threshold.rule == "cost":
        return tr("{cut}, chosen{where} for the lowest cost.", cut=cut, where=where)
    if threshold.is_tuned:
        rule = named(threshold.rule)
        return tr("{cut}, chosen{where} to meet {rule}.", cut=cut, where=where, rule=rule)
    return tr("{cut}.", cut=cut)
