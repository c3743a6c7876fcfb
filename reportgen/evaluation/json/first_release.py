"""Fill in what the results of release 0.1.0 lack. They alone have no `task`."""

from collections.abc import Mapping
from typing import Any

from reportgen.evaluation.confusion_matrix import ConfusionMatrix
from reportgen.evaluation.frozen import copied
from reportgen.evaluation.json.encode import Record
from reportgen.evaluation.model import ClassResult, Evaluation, Metrics, settings_of
from reportgen.stats.confusions import weakest_classes
from reportgen.stats.estimate import Estimate
from reportgen.stats.measure import measure_classes, measure_matrix
from reportgen.task import Task


def completed(record: Record) -> Record:
    source, metrics = record["source"], record["metrics"]
    total = sum(count for row in record["matrix"].values() for count in row.values())
    has_weights = "weight" in source["columns"] or total != record["rows"]["used"]
    return {
        **record,
        "task": Task.MULTICLASS if record["positive"] is None else Task.BINARY,
        "weighted": has_weights,
        "positive_guessed": any(
            "was taken as the positive class" in note for note in record["notes"]
        ),
        "scores": {"probabilities": "ece" in metrics}
        if "roc_auc" in metrics or "ece" in metrics
        else None,
        "requirements": _requirements(record),
        "messages": {
            "findings": _verbatim(record["findings"]),
            "notes": _verbatim(record["notes"]),
            "choices": _verbatim(source["choices"]),
        },
    }


def completed_comparison(record: Record) -> Record:
    options = record["models"][record["baseline"]]["source"]["options"]
    return {
        **record,
        "comparisons": {
            name: {**contrast, "messages": {"verdict": _verbatim([contrast["verdict"]])}}
            for name, contrast in record["comparisons"].items()
        },
        "requirements": _requirements(record),
        "options": options,
        "messages": {"choices": _verbatim(record["choices"])},
    }


def _verbatim(sentences: Any) -> list[Record]:
    return [{"code": "", "text": sentence} for sentence in sentences]


def _requirements(record: Record) -> list[Record]:
    return [{**each, "message": _verbatim([each["detail"]])[0]} for each in record["requirements"]]


def weakest_class(result: Evaluation) -> Evaluation:
    """Set the weakest class against the rest. Only the intervals that were stored are kept."""
    index, settings = weakest_classes(result.matrix)[0], settings_of(result.options)
    label, matrix = result.labels[index], result.matrix.against_rest(index)
    labels, own = (label, f"not {label}"), result.classes[label]
    rest = Metrics(_values_only(measure_classes(matrix, settings)[1]))
    return copied(
        result,
        Evaluation,
        task=Task.BINARY,
        labels=labels,
        matrix=ConfusionMatrix.named(matrix, labels),
        metrics=Metrics(
            _values_only(measure_matrix(matrix, Task.BINARY, settings)) | dict(own.metrics)
        ),
        classes={label: own, labels[1]: ClassResult(float(matrix.support[1]), rest)},
        all_classes=result.matrix,
        slices={},
        gaps={},
        requirements=(),
        findings=(),
        scores=None,
    )


def _values_only(estimates: Mapping[str, Estimate]) -> dict[str, Estimate]:
    return {
        key: each if each.value is None else Estimate(each.value, no_interval="it was not stored")
        for key, each in estimates.items()
    }
