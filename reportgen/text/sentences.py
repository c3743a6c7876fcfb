"""Put a message into words.

Each code has a whole sentence with named parameters, such as `{label:class}`. The word after the
colon says how the value is written. A pair of sentences is for a `count` of one, and of any other.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from string import Formatter
from typing import Any

from reportgen.errors import conditions, listing
from reportgen.evaluation.model import Comparison, Evaluation
from reportgen.message import MOST_NAMED_SLICES, Message
from reportgen.stats.estimate import Estimate
from reportgen.stats.metrics.catalogue import CATALOGUE, metric_for
from reportgen.stats.settings import Settings
from reportgen.task import Task
from reportgen.text import (
    baseline,
    findings,
    notes,
    numbers,
    reading,
    requirements,
    segments,
    unit_findings,
    verdicts,
)
from reportgen.text.labels import class_named, joined, metric_in_sentence, named, plain, printable
from reportgen.text.short_names import ShortNames

SENTENCES: Mapping[str, str | tuple[str, str]] = {
    **baseline.SENTENCES,
    **findings.SENTENCES,
    **segments.SENTENCES,
    **notes.SENTENCES,
    **reading.SENTENCES,
    **requirements.SENTENCES,
    **unit_findings.SENTENCES,
    **verdicts.SENTENCES,
}
_MOST_LISTED = 3
Parts = Sequence[Message | Mapping[str, Any]]
_WRITERS: Mapping[str, Callable[[Any], str]] = {
    "amount": numbers.amount,
    "samples": lambda count: numbers.count_with_noun(count, "sample"),
    "percent": numbers.percent,
    "rare_percent": numbers.rare_percent,
    "level": numbers.level,
    "p": numbers.p_value,
    "score": numbers.score,
    "significant": lambda n: numbers.UNDEFINED if n is None else numbers.significant(n),
    "rule": notes.THRESHOLD_RULES.__getitem__,
    "quoted": lambda text: printable(repr(text)),
    "listing": lambda texts: printable(listing(texts)),
    "conditions": lambda values: printable(conditions(values)),
}


def say(message: Message, names: ShortNames | None = None) -> str:
    """Write the sentence. `names` are those of the result that it is about."""
    names = names or ShortNames()
    if not message.text:
        return _Writer(message, names).sentence()
    # A stored message may be from a release with other codes or parameters.
    with suppress(LookupError, ValueError, TypeError, AttributeError, ArithmeticError):
        return _Writer(message, names).sentence()
    return printable(message.text)


def plain_writer(result: Evaluation | Comparison) -> Callable[[Message], str]:
    """Return a function that writes this result's sentences without the marks around names."""
    names = ShortNames(result)
    return lambda message: plain(say(message, names))


@dataclass
class _Writer(Formatter):
    """Writes one sentence. The method `_as_NAME` formats the parameters marked `:NAME`."""

    message: Message
    names: ShortNames

    def sentence(self) -> str:
        words, params = SENTENCES[self.message.code], self.message.params
        if isinstance(words, tuple):
            words = words[params["count"] != 1]
        return self.vformat(words, (), params)

    def format_field(self, value: Any, format_spec: str) -> str:
        if write := _WRITERS.get(format_spec) or getattr(self, f"_as_{format_spec}", None):
            return write(value)
        return printable(format(value, format_spec))

    def _as_name(self, name: str) -> str:
        return named(self.names.of_class_or_model(name))

    def _as_class(self, label: str) -> str:
        return class_named(self.names.of_class_or_model(label))

    def _as_slice(self, name: str) -> str:
        return named(self.names.of_slice(name))

    def _as_segment(self, name: str) -> str:
        return named(self.names.of_segment(name))

    def _as_names(self, names: Sequence[str]) -> str:
        return joined(map(self._as_name, names), _MOST_LISTED)

    def _as_classes(self, labels: Sequence[str]) -> str:
        return joined(map(self._as_class, labels), _MOST_LISTED)

    def _as_excerpt(self, names: Mapping[str, Any]) -> str:
        return printable(listing(names["first"], len(names["first"]), total=names["count"]))

    def _as_examples(self, labels: Mapping[str, Any]) -> str:
        """Write an excerpt in brackets after a space, or nothing if it is empty."""
        others = " and free text" * labels["free_text"]
        return f" ({self._as_excerpt(labels)}{others})" if labels["first"] else ""

    def _as_phrases(self, parts: Parts, most: int = _MOST_LISTED) -> str:
        messages = (each if isinstance(each, Message) else Message(**each) for each in parts)
        return joined((say(each, self.names) for each in messages), most)

    def _as_slice_phrases(self, parts: Parts) -> str:
        return self._as_phrases(parts, MOST_NAMED_SLICES)

    def _as_metric(self, metric_id: str) -> str:
        task = Task(self.message.params.get("task", Task.BINARY))
        return metric_in_sentence(metric_for(metric_id, Settings(), task).name)

    def _as_value(self, value: float | None) -> str:
        """Write a value of the message's `metric`."""
        return numbers.value(CATALOGUE[self.message.params["metric"]], value)

    def _as_change(self, change: float | None) -> str:
        return numbers.difference(CATALOGUE[self.message.params["metric"]], change)

    def _as_tested(self, value: float) -> str:
        """Write the value that a rule tested. A near miss gets every digit, to tell it apart."""
        params = self.message.params
        if value != params["limit"] and self._as_value(value) == self._as_value(params["limit"]):
            return f"{value:.12g}"
        return self._as_change(value) if params["is_change"] else self._as_value(value)

    def _as_share_estimate(self, stored: Estimate | Mapping[str, Any]) -> str:
        estimate = stored if isinstance(stored, Estimate) else Estimate(**stored)
        return numbers.with_interval(CATALOGUE["precision"], estimate)
