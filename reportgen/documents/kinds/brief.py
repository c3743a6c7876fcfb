"""The brief holds the verdict, headline, rules and findings alone, for a pull request."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property
from typing import NamedTuple

from reportgen.documents.kinds.comparison import ComparisonReport
from reportgen.documents.kinds.report import Report
from reportgen.documents.section import Document
from reportgen.evaluation.model import Comparison, Evaluation, Metrics
from reportgen.stats.estimate import Estimate
from reportgen.stats.metrics.metric import Metric
from reportgen.text import headline, numbers, results
from reportgen.text.labels import CLOSE, OPEN, abridged, named
from reportgen.text.sentences import say
from reportgen.text.short_names import ShortNames

_LONGEST_LINE, _LONGEST_NAME = 320, 60
# This many lines of one kind come before any of the next, so that no kind crowds out the rest.
_FIRST_FEW = 6


class Kind(IntEnum):
    """The kinds of line, from the most important down."""

    ANSWER = auto()
    FAILED = auto()
    SUBJECT = auto()
    ROW = auto()
    ALARM = auto()
    NOTE = auto()
    SUPPORT = auto()
    PASSED = auto()
    REMARK = auto()


# A kind's later lines rank this much lower. Further failed rules thus follow the first notes.
_DEMOTION = Kind.NOTE - Kind.FAILED + 0.5


class Line(NamedTuple):
    kind: Kind
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Brief(Document[Evaluation | Comparison]):
    """A brief shows its `kept` most important lines, or all of them."""

    section_types = ()
    kept: int | None = None

    @property
    def title(self) -> str:
        whole = ComparisonReport if isinstance(self.result, Comparison) else Report
        return abridged([self.page.options.title or whole.default_title], _LONGEST_NAME)[0]

    @property
    def subtitle(self) -> str:
        return self.shown("SUBJECT")[0][0]

    @property
    def footer(self) -> str:
        return self.title

    @cached_property
    def _table(self) -> list[tuple[str, ...]]:
        result = self.result
        if isinstance(result, Evaluation):
            if not (old := result.baseline):
                return _estimates_table(result, self.level)
            names = named(abridged([old.name])[0]), "Now"
            return _changes_table(result, old.metrics, old.differences, names, self.level)
        short = dict(zip(result.models, map(named, abridged(result.models)), strict=True))
        if len(result.models) > 2:
            metric = result.models[result.baseline].metric(result.ranked_by)
            return [
                ("Model", metric.name, f"{self.level} interval"),
                *(
                    (short[name], *_estimated(metric, result.models[name].metrics[metric.id]))
                    for name in result.ranking
                ),
            ]
        ((name, contrast),) = result.comparisons.items()
        before, names = result.models[result.baseline], (short[result.baseline], short[name])
        return _changes_table(
            result.models[name], before.metrics, contrast.differences, names, self.level
        )

    @property
    def headings(self) -> tuple[str, ...]:
        return self._table[0]

    @cached_property
    def lines(self) -> list[Line]:
        """Return every line, from the most important down."""
        result = self.result
        by_kind = _of_comparison(result) if isinstance(result, Comparison) else _of_model(result)
        groups = {kind: [Line(kind, (_cut(each),)) for each in texts] for kind, texts in by_kind}
        groups[Kind.ROW] = [Line(Kind.ROW, row) for row in self._table[1:]]
        rules = list(_rules(result))
        for kind in (Kind.FAILED, Kind.PASSED):
            groups[kind] = [Line(kind, (_cut(text),)) for own, text in rules if own is kind]
        ranked = [
            (kind if place < _FIRST_FEW else kind + _DEMOTION, line)
            for kind, lines in groups.items()
            for place, line in enumerate(lines)
        ]
        return [line for _, line in sorted(ranked, key=lambda pair: pair[0])]

    def shown(self, *kinds: str) -> list[tuple[str, ...]]:
        kept = self.lines[: self.kept]
        return [line.cells for kind in kinds for line in kept if line.kind is Kind[kind]]

    @property
    def rules(self) -> str:
        """Count the rules. This is never left out."""
        every = self.result.requirements
        total = numbers.count_with_noun(len(every), "rule")
        if failed := sum(not each.passed for each in every):
            return f"{failed:,} of {total} failed"
        return f"{total} passed" if every else ""

    @property
    def left_out(self) -> str:
        dropped = [] if self.kept is None else [line.kind for line in self.lines[self.kept :]]
        nouns = {Kind.FAILED: "failed rule", Kind.PASSED: "passed rule", Kind.ALARM: "warning"}
        counts = {noun: dropped.count(kind) for kind, noun in nouns.items()}
        counts["other line"] = len(dropped) - sum(counts.values())
        return ", ".join(numbers.count_with_noun(n, noun) for noun, n in counts.items() if n)


LinesByKind = Iterator[tuple[Kind, Iterable[str]]]


def _of_model(result: Evaluation) -> LinesByKind:
    verdict, alarms = results.against_baseline(result), results.alarms(result)
    yield Kind.ANSWER, verdict[:1]
    yield Kind.SUPPORT, verdict[1:]
    yield Kind.SUBJECT, [f"{headline.subject(result)} {headline.threshold_in_use(result)}"]
    yield Kind.ALARM, alarms
    yield Kind.NOTE, [*results.baseline_notes(result), *results.notes(result)]
    remarks = (each for each in results.findings(result) if each not in alarms)
    yield Kind.REMARK, [*remarks, *results.consequences(result)]


def _of_comparison(result: Comparison) -> LinesByKind:
    verdict = results.overall_verdict(result)
    yield Kind.ANSWER, verdict[:1]
    yield Kind.SUPPORT, verdict[1:]
    subject = headline.subject(result.models[result.baseline], "sample")
    yield Kind.SUBJECT, [f"{len(result.models):,} models on the same {subject}"]
    yield Kind.ALARM, results.of_models(result, results.alarms)
    yield Kind.NOTE, results.of_models(result, results.notes)
    yield Kind.REMARK, results.of_models(result, results.consequences)


def _rules(result: Evaluation | Comparison) -> Iterator[tuple[Kind, str]]:
    every, names = result.requirements, ShortNames(result)
    texts = list(dict.fromkeys(text for each in every for text in (each.rule, each.model) if text))
    short = dict(zip(texts, map(named, abridged(texts, _LONGEST_NAME)), strict=True))
    for each in every:
        model = f" for {short[each.model]}" if each.model else ""
        kind = Kind.PASSED if each.passed else Kind.FAILED
        yield kind, f"{short[each.rule]}{model}: {say(each.message, names)}"


def _cut(text: str) -> str:
    """Cut a long line at a space, since half a number would be a wrong one."""
    if len(text) <= _LONGEST_LINE:
        return text
    start = text[:_LONGEST_LINE].rsplit(" ", 1)[0]
    return f"{start} …{CLOSE * (start.count(OPEN) > start.count(CLOSE))}"


def _estimated(metric: Metric, estimate: Estimate) -> tuple[str, str]:
    value, interval = numbers.estimated(metric, estimate)
    return value, interval or numbers.remark(estimate)


def _estimates_table(result: Evaluation, level: str) -> list[tuple[str, ...]]:
    metrics = map(result.metric, headline.headline_ids(result))
    rows = ((each.name, *_estimated(each, result.metrics[each.id])) for each in metrics)
    return [("Metric", "Value", f"{level} interval"), *rows]


def _changes_table(
    result: Evaluation, before: Metrics, differences: Metrics, names: tuple[str, str], level: str
) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = [("Metric", *names, "Change", f"{level} interval")]
    for metric in map(result.metric, headline.headline_ids(result)):
        values = (
            numbers.value(metric, each[metric.id].value) if metric.id in each else ""
            for each in (before, result.metrics)
        )
        found = differences.get(metric.id, Estimate(None))
        change, low, high = (
            "" if each is None else numbers.difference(metric, each)
            for each in (found.value, found.low, found.high)
        )
        rows.append((metric.name, *values, change, low and high and f"{low} to {high}"))
    return rows
