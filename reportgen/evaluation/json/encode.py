"""Turn results into the plain data of the JSON output.

Each field of the model is stored under its own name. Only what schema version 1 lays out in another
way is named here.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct, field, to_builtins

from reportgen.evaluation.confusion_matrix import ConfusionMatrix, whole_if_exact
from reportgen.evaluation.json import SCHEMA_VERSION
from reportgen.evaluation.model import (
    Baseline,
    ClassOutcomes,
    ClassResult,
    Comparison,
    Contrast,
    Evaluation,
    Metrics,
    Requirement,
)
from reportgen.message import Message
from reportgen.options import LOOK, SPECS, Options
from reportgen.provenance import EntityErrors, Source, Threshold
from reportgen.stats.estimate import Estimate

Record = dict[str, Any]
Say = Callable[[Message], str]
# The words are in `text`, which this package may not import.
WriterFor = Callable[[Evaluation | Comparison], Say]

_ESTIMATE_FIELDS = [part.name for part in fields(Estimate)]
_LEFT_OUT_IF_NONE = {
    Evaluation: (
        *("cost", "at_prevalence", "scores", "all_classes", "weakest_class"),
        *("part_of", "entity_errors", "baseline"),
    ),
    Requirement: ("model",),
    Source: ("actual_file",),
    Threshold: ("rounded", "tuned_on"),
}


def to_record(result: Evaluation | Comparison, writer_for: WriterFor) -> Record:
    """Return the record, in which equal estimates may be one object."""
    record: Record = _Encoder(writer_for, writer_for(result)).plain(result)
    return record


def to_unshared_record(result: Evaluation | Comparison, writer_for: WriterFor) -> Record:
    """Return a record in which a change to one part changes no other."""
    record: Record = to_builtins(
        to_record(result, writer_for), enc_hook=lambda scalar: scalar.item()
    )
    return record


class _Encoder(Struct, frozen=True):
    writer_for: WriterFor
    say: Say
    # By the id of each part of `Metrics` met so far: the part, which keeps its id, and its record.
    seen: dict[int, tuple[object, Record]] = field(default_factory=dict)

    def plain(self, value: Any) -> Any:
        match value:
            case str() | int() | None:
                return value
            case float():
                return _finite(value)
            case Metrics():
                return self._metrics(value)
            case Mapping():
                return {key: self.plain(each) for key, each in value.items()}
            case tuple() | list():
                return [self.plain(each) for each in value]
            case ClassOutcomes() | EntityErrors():
                counts = vars(value).items()
                return {name: whole_if_exact(count) for name, count in counts if count is not None}
            case np.ndarray():
                return np.where(np.isfinite(value), value, np.array(None)).tolist()
            case _:
                return self._object(value)

    def _metrics(self, metrics: Metrics) -> Record:
        """Encode only once the estimates that thousands of classes may share."""
        record: Record = {}
        for part in metrics.parts:
            if id(part) not in self.seen:
                self.seen[id(part)] = part, {name: _estimate(each) for name, each in part.items()}
            # An earlier part comes first, and prevails.
            record = record | self.seen[id(part)][1] | record
        return record

    def _object(self, value: Any) -> Record:
        match value:
            case ClassResult():
                support = whole_if_exact(value.support)
                own = {"outcomes": self.plain(value.outcomes)} if value.outcomes else {}
                return {"support": support, **own, "metrics": self.plain(value.metrics)}
            case Estimate():
                return _estimate(value)
            case ConfusionMatrix():
                return value.to_dict()
            case Options():
                return _options(value)
            case Evaluation():
                return _Encoder(self.writer_for, self.writer_for(value))._evaluation(value)
            case Comparison():
                return self._comparison(value)
        return self._with_sentences(value)

    def _with_sentences(self, value: Any) -> Record:
        record = self._fields(value)
        match value:
            case Message():
                record["text"] = self.say(value)
            case Requirement():
                record["detail"] = record["message"]["text"]
            case Baseline():
                record["messages"] = _take_messages(record, "verdict", "notes")
                record["verdict"] = record["verdict"][0]
            case Contrast():
                record["messages"] = {"verdict": (said := record["verdict"])}
                record["verdict"] = said[0]["text"]
                record |= {name: whole_if_exact(record[name]) for name in ("fixed", "broken")}
        return record

    def _fields(self, value: Any, *without: str) -> Record:
        assert is_dataclass(value), f"{type(value)} has no JSON form."
        kind = next((kind for kind in _LEFT_OUT_IF_NONE if isinstance(value, kind)), None)
        optional = _LEFT_OUT_IF_NONE[kind] if kind else ()
        # The classes that Python callers get add fields that are not results.
        names = [part.name for part in fields(value) if part.metadata.get("stored", True)]
        parts = {name: getattr(value, name) for name in names if name not in without}
        return {
            name: self.plain(part)
            for name, part in parts.items()
            if part is not None or name not in optional
        }

    def _evaluation(self, result: Evaluation, *, is_nested: bool = False) -> Record:
        record = self._fields(result, "all_classes", "weakest_class")
        messages = _take_messages(record, "findings", "notes", "choices")
        record["task"] = result.task.value
        record["source"] |= {name: record.pop(name) for name in ("choices", "options", "version")}
        if result.all_classes and not is_nested:
            every = result.all_classes
            record["all_classes"] = {"labels": list(every.labels), "matrix": every.to_dict()}
        if result.weakest_class:
            record["weakest_class"] = self._evaluation(result.weakest_class, is_nested=True)
        head = {name: record.pop(name) for name in ("task", "rows", "labels")}
        head["positive"] = result.positive
        return {"schema_version": SCHEMA_VERSION, **head, **record, "messages": messages}

    def _comparison(self, result: Comparison) -> Record:
        record = self._fields(result)
        messages = _take_messages(record, "choices")
        head = {"schema_version": SCHEMA_VERSION, "task": result.task.value}
        return {**head, **record, "messages": messages}


def _take_messages(record: Record, *names: str) -> Record:
    """Leave only the sentences under these keys, and return the whole messages."""
    messages = {name: record[name] for name in names}
    record |= {name: [each["text"] for each in messages[name]] for name in names}
    return messages


def _finite(number: float) -> float:
    """Refuse NaN and infinity, which would be written as null and read as undefined."""
    if not math.isfinite(number):
        raise ValueError(f"{number} has no JSON form")
    return number


def _estimate(estimate: Estimate) -> Record:
    record: Record = {"value": None}
    for name in _ESTIMATE_FIELDS:
        if (part := getattr(estimate, name)) is not None:
            record[name] = _finite(part) if isinstance(part, float) else part
    return record


def _options(options: Options) -> Record:
    """Keep those that bear on the numbers. A file is named without its folder."""
    record = {}
    for name, value in options.changed().items():
        if SPECS[name].group != LOOK:
            shown = list(value) if isinstance(value, tuple) else value
            record[name] = shown.name if isinstance(shown, Path) else shown
    return record
