"""Show the results in each slice of each `--by` column."""

from collections.abc import Mapping
from functools import cached_property, partial
from typing import NamedTuple

from msgspec import Struct

from reportgen.documents.page import TABLE_NAME_LENGTH, WIDTH, Page
from reportgen.documents.parts.matrix_table import MatrixTable, matrix_table
from reportgen.documents.parts.metric import MetricRow, MetricView
from reportgen.documents.parts.records import slice_records
from reportgen.documents.section import NamedFigures, NamedTables, Section
from reportgen.evaluation.model import Evaluation, SliceResult
from reportgen.figures import dots, heatmaps
from reportgen.figures.cell_roles import tone_of_result
from reportgen.figures.dense_matrix import DenseMatrix
from reportgen.figures.drawing import Drawing
from reportgen.figures.grid import Space
from reportgen.stats.metrics.metric import Metric
from reportgen.task import Task
from reportgen.text import headline, numbers
from reportgen.text.labels import abridged, joined, metric_in_sentence, named, printable

SMALL_SLICE = 30
MOST_SHOWN = 25
_MOST_SMALL_MATRICES, _MOST_SMALL_MATRIX_CLASSES = 12, 6


class Gap(NamedTuple):
    name: str
    tone: str
    size: str
    lowest: str
    highest: str


class SliceColumn(Struct, frozen=True, dict=True):
    evaluation: Evaluation
    page: Page
    column: str
    number: int

    @property
    def parts(self) -> Mapping[str, SliceResult]:
        return self.evaluation.slices[self.column]

    @cached_property
    def _names(self) -> dict[str, str]:
        return dict(zip(self.parts, abridged(self.parts, TABLE_NAME_LENGTH), strict=True))

    @property
    def heading(self) -> str:
        return printable(self.column)

    @property
    def are_segments(self) -> bool:
        codes = {finding.code for finding in self.evaluation.findings}
        return self.column == "auto" and "segments_selected" in codes

    @property
    def is_binary(self) -> bool:
        return self.evaluation.is_binary

    @cached_property
    def metrics(self) -> list[Metric]:
        measured = list(next(iter(self.parts.values())).metrics)
        if self.evaluation.task.has_units:
            ids = [name for name in headline.headline_ids(self.evaluation) if name in measured][:3]
        elif self.is_binary:
            ids = ["accuracy", "recall", "specificity", "precision"]
        else:
            ids = ["accuracy", "balanced_accuracy", "macro_f1"]
        return list(map(self.evaluation.metric, ids + ["roc_auc"] * ("roc_auc" in measured)))

    @cached_property
    def _weakest_first(self) -> list[str]:
        """Order the slices: those that a test shows to be worse, then the weakest."""

        def concern(name: str) -> tuple[bool, float]:
            part = self.parts[name]
            return not part.worse_in, part.metrics[self.metrics[0].id].high or 1

        return sorted(self.parts, key=concern)

    @cached_property
    def shown(self) -> list[str]:
        chosen = set(self._weakest_first[:MOST_SHOWN])
        return [name for name in self.parts if name in chosen]

    @property
    def is_partial(self) -> bool:
        return len(self.shown) < len(self.parts)

    def _is_small(self, name: str) -> bool:
        return self.parts[name].rows.used < SMALL_SLICE

    @property
    def small_below(self) -> int | None:
        return SMALL_SLICE if any(map(self._is_small, self.parts)) else None

    def figure(self) -> Drawing:
        panels = [
            dots.Panel(
                metric,
                self.evaluation.metrics[metric.id].value,
                [self.parts[name].metrics[metric.id] for name in self.shown],
            )
            for metric in self.metrics
        ]
        small = [self._is_small(name) for name in self.shown]
        return dots.dot_plot(f"slices-{self.number}", self.shown, small, panels, WIDTH)

    @property
    def rows(self) -> list[MetricRow]:
        metrics = self.metrics
        listed = self.shown
        if self.page.holds_everything and self.is_partial:
            is_trend = self.column in self.evaluation.trends
            listed = list(self.parts) if is_trend else self._weakest_first
        return [self._row(name, metrics)._replace(on_paper=name in self.shown) for name in listed]

    def _in_words(self, metric_id: str) -> str:
        return metric_in_sentence(self.evaluation.metric(metric_id).name)

    def _row(self, name: str, metrics: list[Metric]) -> MetricRow:
        part = self.parts[name]
        outcomes = part.matrix.outcomes_of(0) if self.is_binary else ()
        sizes = part.rows.used, *outcomes
        worse = joined(map(self._in_words, part.worse_in))
        return MetricRow(
            printable(name) if self.page.holds_everything else self._names[name],
            list(map(numbers.writer(sizes, 7), sizes)),
            [MetricView(metric, part.metrics[metric.id]) for metric in metrics],
            "; ".join(
                filter(None, [worse and f"worse {worse}", "few samples" * self._is_small(name)])
            ),
        )

    @property
    def gaps(self) -> list[Gap]:
        gaps = []
        for metric_id, gap in self.evaluation.gaps[self.column].items():
            metric = self.evaluation.metric(metric_id)
            found = {name: part.metrics[metric_id].value for name, part in self.parts.items()}
            values = {name: value for name, value in found.items() if value is not None}
            if gap:
                lowest, highest = (
                    f"{numbers.value(metric, values[name])} ({named(self._names[name])})"
                    for name in (end(values, key=values.__getitem__) for end in (min, max))
                )
                size = numbers.difference(metric, gap).lstrip("+")
                gaps.append(Gap(metric.name, tone_of_result(metric), size, lowest, highest))
        return gaps

    @property
    def small_matrices(self) -> list[tuple[str, Drawing]]:
        labels, options = self.evaluation.labels, self.page.options
        if (
            self.evaluation.task is not Task.MULTICLASS
            or len(labels) > _MOST_SMALL_MATRIX_CLASSES
            or len(self.parts) > _MOST_SMALL_MATRICES
        ):
            return []
        return [
            (
                self._names[name],
                heatmaps.heatmap(
                    f"slices-{self.number}-matrix-{place}",
                    DenseMatrix.of(part.matrix, labels, options.rows, options.normalize),
                    Space(WIDTH / 4 - 8, 130, (24, 15)),
                    margins=False,
                ),
            )
            for place, (name, part) in enumerate(self.parts.items(), 1)
        ]

    @property
    def tables(self) -> list[tuple[str, MatrixTable]]:
        labels = self.evaluation.labels
        return [
            (self._names[name], matrix_table(part.matrix, labels, self.page.options.rows))
            for name, part in self.parts.items()
        ]


class Slices(Section[Evaluation]):
    name = "slices"
    heading = "Slices"

    @property
    def has_content(self) -> bool:
        return bool(self.result.slices)

    def named_figures(self) -> NamedFigures:
        figures = {f"slices[{each.column}]": each.figure for each in self.columns}
        return {"slices": self.columns[0].figure, **figures}

    def named_tables(self) -> NamedTables:
        return {"slices": partial(slice_records, self.result, {})}

    @cached_property
    def columns(self) -> list[SliceColumn]:
        return [
            SliceColumn(self.result, self.page, column, number)
            for number, column in enumerate(self.result.slices, 1)
        ]
