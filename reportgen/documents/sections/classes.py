"""Show each class's recall, precision and F1."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, partial

from reportgen.copying import replace
from reportgen.documents.parts.metric import MetricRow, MetricView
from reportgen.documents.parts.records import class_records
from reportgen.documents.parts.units import weakest_labels
from reportgen.documents.section import NamedTables, Section
from reportgen.evaluation.model import Evaluation
from reportgen.stats.confusions import main_swaps, mix_ups, weakest_classes
from reportgen.stats.matrix import NO_ANSWER
from reportgen.stats.metrics.metric import Metric
from reportgen.task import Task
from reportgen.text import numbers
from reportgen.text.labels import abridged
from reportgen.text.nouns import nouns_of

AVERAGES = {"macro": "Macro average", "weighted": "Weighted average"}
_UNIT_AVERAGES = {"micro": "Micro average", **AVERAGES}
MOST_ROWS = 30
WEAKEST_ROWS = 20
_MOST_IN_OWN_ORDER = 10
_CONFUSED_NAME_LENGTH = 28


class Classes(Section[Evaluation]):
    name = "classes"
    heading = "By class"

    @property
    def short_heading(self) -> str:
        return f"By {nouns_of(self.result.task).kind}"

    def named_tables(self) -> NamedTables:
        return {"classes": partial(class_records, self.result, {})}

    @property
    def count(self) -> int:
        return len(self.result.labels)

    @property
    def metrics(self) -> list[Metric]:
        fbeta = ["fbeta"] if self.result.options.beta is not None else []
        ids = ["recall", "precision", "f1", *fbeta]
        if self.result.task is Task.MASKS:
            ids = ["jaccard", "f1", *(fbeta or ["recall", "precision"])]
        return list(map(self.result.metric, ids))

    @property
    def holds_ranking(self) -> bool:
        """Tell whether the table takes in the ranking metrics, which a screen has room for."""
        is_ranked = all("roc_auc" in each.metrics for each in self.result.classes.values())
        options = self.page.options
        is_whole = not options.only and not {"classes", "scores"} & set(options.without)
        return self.page.holds_everything and self.is_long and is_ranked and is_whole

    @cached_property
    def columns(self) -> list[Metric]:
        ranking = ["roc_auc", "average_precision"] if self.holds_ranking else []
        return [*self.metrics, *map(self.result.metric, ranking)]

    @cached_property
    def has_thresholds(self) -> bool:
        return len({each.value for each in self.result.thresholds.values()}) > 1

    @property
    def average_names(self) -> dict[str, str]:
        """Name the kinds of average that the results have, for at least one column."""
        kinds = _UNIT_AVERAGES if self.result.task.has_units else AVERAGES
        measured, columns = set(self.result.metrics), self.metrics
        return {
            kind: heading
            for kind, heading in kinds.items()
            if any(f"{kind}_{metric.id}" in measured for metric in columns)
        }

    @property
    def is_long(self) -> bool:
        return self.count > _MOST_IN_OWN_ORDER

    @property
    def is_weakest_first(self) -> bool:
        return self.is_long or self.result.task.has_units

    @cached_property
    def _ordered(self) -> list[str]:
        result = self.result
        if result.task.has_units:
            return weakest_labels(result)
        weakest = weakest_classes(result.matrix) if self.is_long else []
        return list(dict.fromkeys([*(result.labels[index] for index in weakest), *result.labels]))

    @property
    def is_partial(self) -> bool:
        """Tell whether paper leaves classes out."""
        return self.count > MOST_ROWS

    @property
    def printed(self) -> int:
        return WEAKEST_ROWS if self.is_partial else self.count

    @cached_property
    def rows(self) -> list[MetricRow]:
        """Return every class, or on paper the weakest where there are many."""
        labels = self._ordered[: None if self.page.holds_everything else self.printed]
        return self._rows(labels, self.page.in_table(labels))

    def _confusions(self, labels: list[str]) -> dict[str, list[tuple[str, str]]]:
        """List what each of these classes is most often taken for, and how often."""
        if not self.is_long:
            return {}
        result, wanted = self.result, set(labels)
        names = [*result.labels, "(missed)" if result.task is Task.ENTITIES else NO_ANSWER]
        main = main_swaps(result.matrix, 3 if self.page.holds_everything else 2)
        cells = [each for each in mix_ups(main, len(main.count)) if names[each.actual] in wanted]
        others = sorted({each.predicted for each in cells})
        short = abridged((names[index] for index in others), _CONFUSED_NAME_LENGTH)
        name_of, found = dict(zip(others, short, strict=True)), defaultdict(list)
        for actual, predicted, count in cells:
            found[names[actual]].append((name_of[predicted], self._write(count)))
        return found

    @property
    def averages(self) -> list[MetricRow]:
        measured = self.result.metrics
        return [
            MetricRow(
                heading,
                [self._write(self._total), *[""] * self.has_thresholds],
                [
                    MetricView(metric, measured[name])
                    if (name := f"{kind}_{metric.id}") in measured
                    else None
                    for metric in self.columns
                ],
            )
            for kind, heading in self.average_names.items()
        ]

    @cached_property
    def _write(self) -> Callable[[float], str]:
        supports = (each.support for each in self.result.classes.values())
        return numbers.writer([self._total, *supports], 10)

    @cached_property
    def _total(self) -> float:
        result = self.result
        if result.task.has_units:
            return sum(each.support for each in result.classes.values())
        return result.matrix.total

    def _threshold(self, label: str) -> str:
        if (cut := self.result.thresholds.get(label)) is None:
            return "–"
        return numbers.score(cut.value if cut.rounded is None else cut.rounded)

    def _rows(self, labels: list[str], names: list[str]) -> list[MetricRow]:
        metrics, confusions = self.columns, self._confusions(labels)
        rows: list[MetricRow] = []
        for label, name in zip(labels, names, strict=True):
            result = self.result.classes[label]
            shown = [MetricView(metric, result.metrics[metric.id]) for metric in metrics]
            if self.result.positive not in (None, label):
                # The negative class's recall is the specificity, so it is not violet.
                shown[0] = replace(shown[0], tone_override="slate")
            cut = [self._threshold(label)] if self.has_thresholds else []
            figures, on_paper = [self._write(result.support), *cut], len(rows) < self.printed
            rows.append(MetricRow(name, figures, shown, "", confusions.get(label, ()), on_paper))
        return rows
