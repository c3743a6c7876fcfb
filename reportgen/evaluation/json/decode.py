"""Turn the JSON of any release back into results, or say why that cannot be done."""

from typing import Any, TypeVar, get_origin

import msgspec
import numpy as np

from reportgen.errors import InputError, OptionError
from reportgen.evaluation import leaderboard
from reportgen.evaluation.confusion_matrix import ConfusionMatrix
from reportgen.evaluation.frozen import copied
from reportgen.evaluation.json import SCHEMA_VERSION, checks, first_release
from reportgen.evaluation.json.encode import Record
from reportgen.evaluation.model import POOLED_LABELS, Comparison, Evaluation, Metrics, matrix_labels
from reportgen.options import LOOK, SPECS, Options
from reportgen.stats.estimate import Estimate
from reportgen.stats.matrix import NO_ANSWER
from reportgen.stats.metrics.catalogue import CATALOGUE
from reportgen.task import Task
from reportgen.version import __version__

T = TypeVar("T")


def from_record(record: Any, name: str) -> Evaluation | Comparison:
    """Read results. `name` is what a refusal calls them."""
    if not isinstance(record, dict) or "schema_version" not in record:
        raise InputError(f"{name!r} does not hold reportgen's results: it has no schema_version.")
    version, task = record["schema_version"], record.get("task", Task.BINARY)
    is_new_task = isinstance(task, str) and task not in set(Task)
    if isinstance(version, int) and (version > SCHEMA_VERSION or is_new_task):
        raise InputError(
            f"{name!r} holds results from a later release (schema version {version}), which "
            f"reportgen {__version__} cannot read. Upgrade reportgen."
        )
    try:
        checks.require(version == SCHEMA_VERSION, f"the schema_version is {version!r:.20}")
        return _comparison(record) if "models" in record else _evaluation(record)
    except KeyError as error:
        raise damaged(name, f"{error.args[0]!r:.60} is missing") from None
    except (ValueError, TypeError, AttributeError, OptionError) as error:
        raise damaged(name, str(error)) from None


def damaged(name: str, cause: str) -> InputError:
    return InputError(
        f"The results in {name!r} are damaged: {ascii(cause.rstrip('.'))[1:-1][:200]}. "
        "Write them again from the predictions."
    )


def _evaluation(record: Record, all_classes: ConfusionMatrix | None = None) -> Evaluation:
    if "task" not in record:
        record = first_release.completed(record)
    labels = _convert(record["labels"], tuple[str, ...])
    source = _convert(record["source"], dict[str, Any])
    if every := record.get("all_classes"):
        all_classes = _matrix(every["matrix"], _convert(every["labels"], tuple[str, ...]))
    task = _convert(record["task"], Task)
    # With units, a matrix may hold one class or no counts.
    is_full = not (task.has_units or record.get("part_of"))
    matrix = _matrix(record["matrix"], matrix_labels(task, labels), is_full=is_full)
    in_slices = POOLED_LABELS if task.has_units else labels
    weakest = record.get("weakest_class")
    parts = {
        **record,
        **record["messages"],
        "matrix": matrix,
        "slices": {
            column: {
                name: {**part, "matrix": _matrix(part["matrix"], in_slices, is_full=is_full)}
                for name, part in by.items()
            }
            for column, by in _convert(record["slices"], dict[str, dict[str, Record]]).items()
        },
        "options": _options(source["options"]),
        "version": source["version"],
        "all_classes": all_classes,
        "baseline": (baseline := record.get("baseline")) and {**baseline, **baseline["messages"]},
        "weakest_class": weakest
        and _evaluation(weakest, matrix if task.has_one_class_each else None),
    }
    result = _convert(parts, Evaluation)
    checks.check_evaluation(result)
    if result.is_binary or result.weakest_class:
        return result
    return copied(result, Evaluation, weakest_class=first_release.weakest_class(result))


def _comparison(record: Record) -> Comparison:
    if "task" not in record:
        record = first_release.completed_comparison(record)
    stored = _convert(record["models"], dict[str, Record])
    parts = {
        **record,
        **record["messages"],
        "models": {name: _evaluation(model) for name, model in stored.items()},
        "comparisons": {
            name: {**contrast, **contrast["messages"]}
            for name, contrast in _convert(record["comparisons"], dict[str, Record]).items()
        },
        "options": _options(record["options"]),
    }
    result = _convert(parts, Comparison)
    if not result.ranking:
        metric_id = leaderboard.default_metric(result.models)
        ranking = leaderboard.ranking(result.models, metric_id)
        result = copied(result, Comparison, ranking=ranking, ranked_by=metric_id)
    checks.check_comparison(result)
    return result


def _matrix(cells: Any, labels: tuple[str, ...], *, is_full: bool = True) -> ConfusionMatrix:
    table = _convert(cells, dict[str, dict[str, float]])
    known = set(labels)
    checks.require(
        len(known) == len(labels) >= (2 if is_full else 1) and NO_ANSWER not in known,
        "the labels are not distinct",
    )
    named = {*table, *(label for row in table.values() for label in row if label != NO_ANSWER)}
    checks.require(named <= known, "a matrix names a class that is not among the labels")
    counts = np.array([count for row in table.values() for count in row.values()])
    are_counts = (counts.any() or not is_full) and (np.isfinite(counts) & (counts >= 0)).all()
    checks.require(bool(are_counts), "a matrix does not hold counts")
    return ConfusionMatrix.from_dict(table, labels)


def _options(stored: Any) -> Options:
    """Read the options that this release knows. Stored results never name a file to open."""
    given = _convert(stored, dict[str, Any])
    known = {name: given[name] for name in given if name in SPECS and SPECS[name].group != LOOK}
    return Options().updated(known)


def _convert(value: Any, kind: type[T]) -> T:
    return msgspec.convert(value, kind, dec_hook=_decode_other)


def _decode_other(kind: Any, value: Any) -> Any:
    if kind is Metrics:
        # A later release may have metrics that this one cannot name.
        estimates = msgspec.convert(value, dict[str, Estimate])
        return Metrics({key: each for key, each in estimates.items() if key in CATALOGUE})
    if (get_origin(kind) or kind) is np.ndarray:
        return np.array(msgspec.convert(value, list[float | None]), np.float64)
    raise NotImplementedError
