"""Work out one class against the rest: its metrics, four outcomes and figures."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from reportgen.documents.page import Page
from reportgen.documents.parts.matrix_table import MatrixTable, in_full
from reportgen.documents.parts.metric import counts_of
from reportgen.documents.parts.worked_metric import WorkedMetric, quoted, short_names
from reportgen.documents.section import Section
from reportgen.evaluation.model import Evaluation
from reportgen.figures import heatmaps, outcomes
from reportgen.figures.dense_matrix import DenseMatrix
from reportgen.figures.drawing import Drawing
from reportgen.figures.grid import Space
from reportgen.stats import confusions
from reportgen.stats.estimate import Estimate
from reportgen.stats.matrix import Outcomes
from reportgen.stats.metrics.catalogue import bare_estimate
from reportgen.stats.metrics.formula import CELLS, FN, FP, TN, TP, cells_in
from reportgen.stats.metrics.metric import CountMetric
from reportgen.stats.metrics.of_counts import COUNT_METRICS
from reportgen.text import numbers, titles
from reportgen.text.labels import named, printable
from reportgen.text.language import local_labels, local_metric, tr
from reportgen.text.short_names import ShortNames

CARD_IDS = (
    *("recall", "specificity", "precision"),
    *("false_negative_rate", "false_positive_rate", "npv"),
    *("accuracy", "error_rate", "f1"),
)
CARD_IDS_WITHOUT_TN = (
    *("recall", "precision", "f1"),
    *("false_negative_rate", "false_discovery_rate", "jaccard"),
)
MOST_IN_REGIONS = 10
# Widths in ems of the formulas' type.
_CARD_ROOM, _TABLE_ROOM = 8.4, 17.0


class Outcome(NamedTuple):
    cell: str
    name: str
    error_type: str | None
    actual: str
    predicted: str
    correct: bool
    samples: str


class Regions(NamedTuple):
    figure: Drawing
    table: MatrixTable
    is_merged: bool
    no_answer_is_fp: bool


class WorkedExample(Struct, frozen=True, dict=True):
    """The example is the positive class or, among many classes, the weakest one."""

    evaluation: Evaluation
    page: Page
    with_intervals: bool = True

    @property
    def problem(self) -> Evaluation:
        return self.evaluation.against_rest

    @property
    def labels(self) -> Sequence[str]:
        return local_labels(self.problem.labels)

    @cached_property
    def counts(self) -> Outcomes[float]:
        return counts_of(self.problem, 0)

    @property
    def catalogue(self) -> list[CountMetric]:
        """List the metrics that these counts can give."""
        has_tn = self.problem.has_true_negatives
        return [each for each in COUNT_METRICS if has_tn or TN not in cells_in(each.expression)]

    @property
    def _card_ids(self) -> tuple[str, ...]:
        return CARD_IDS if self.problem.has_true_negatives else CARD_IDS_WITHOUT_TN

    @cached_property
    def _positive(self) -> str:
        return printable(ShortNames(self.evaluation).of_class_or_model(self.problem.labels[0]))

    @property
    def choice(self) -> str:
        """Say which class of a task with units the example is worked on."""
        return titles.worked_on_one(self.evaluation, self._positive)

    @cached_property
    def names(self) -> list[str]:
        return short_names(self.labels)

    @property
    def quoted(self) -> list[str]:
        return [quoted(name) for name in self.names]

    @property
    def long_name(self) -> str:
        return named(self._positive)

    def worked(self, metric_id: str, room: float = _CARD_ROOM) -> WorkedMetric:
        metric = self.problem.metric(metric_id)
        if self.evaluation.task.has_units and metric_id in ("jaccard", "f1"):
            metric = self.evaluation.metric(metric_id)  # masks call these IoU and Dice
        assert isinstance(metric, CountMetric)
        local = local_metric(metric)
        return WorkedMetric(
            metric=local,
            english="" if local.name == metric.name else metric.name,
            estimate=self._estimate(metric),
            outcomes=self.counts,
            labels=self.labels,
            rows=self.page.options.rows,
            room=room,
        )

    def _estimate(self, metric: CountMetric) -> Estimate:
        if not self.with_intervals:
            measured = self.problem.metrics.get(metric.id) or bare_estimate(metric, self.counts)
            return Estimate(measured.value, reason=measured.reason)
        if self.problem is self.evaluation:
            return self.evaluation.metrics[metric.id]
        own = self.evaluation.classes[self.problem.labels[0]].metrics
        return own.get(metric.id) or bare_estimate(metric, self.counts)

    @property
    def cards(self) -> list[WorkedMetric]:
        return [self.worked(metric_id) for metric_id in self._card_ids]

    @property
    def others(self) -> list[WorkedMetric]:
        """List the metrics with no card. F-beta needs --beta, except on the cheatsheet."""
        has_beta = self.evaluation.options.beta is not None or not self.with_intervals
        return [
            self.worked(metric.id, _TABLE_ROOM)
            for metric in self.catalogue
            if metric.id not in self._card_ids and (has_beta or metric.id != "fbeta")
        ]

    @property
    def outcomes(self) -> list[Outcome]:
        """Return the four outcomes in the order that the matrix shows them."""
        order = CELLS if self.page.options.rows == "actual" else (TP, FP, FN, TN)
        return [
            Outcome(
                cell.name,
                tr(outcomes.NAMES[cell]),
                tr(outcomes.ERROR_TYPES[cell]) if cell in outcomes.ERROR_TYPES else None,
                self.names[cell not in (TP, FN)],
                self.names[cell not in (TP, FP)],
                cell in (TP, TN),
                numbers.amount(self.counts[CELLS.index(cell)]),
            )
            for cell in order
            if cell is not TN or self.problem.has_true_negatives
        ]

    @property
    def totals(self) -> tuple[str, str]:
        """Return P and N, the actual totals."""
        tp, fn, fp, tn = self.counts
        return numbers.amount(tp + fn), outcomes.written(tn + fp)

    @cached_property
    def _dense(self) -> DenseMatrix:
        table = DenseMatrix.of(self.problem.matrix, self.labels, self.page.options.rows)
        return (
            table if self.problem.has_true_negatives else table.with_entity_margins(renamed=False)
        )

    @property
    def table(self) -> MatrixTable:
        return in_full(self._dense)

    @property
    def rates_figure(self) -> Drawing:
        framed = [local_metric(each) for each in self.catalogue if each.id in CARD_IDS[:3]]
        return outcomes.rates(self._dense, self.counts, framed, Space(282, 205, (86, 68)))

    @cached_property
    def regions(self) -> Regions | None:
        """Mark the class's TP, FN, FP and TN on the full matrix, if there are more classes."""
        problem = self.evaluation.against_rest
        if self.evaluation.task.has_units or not (full := problem.all_classes):
            return None
        index = full.labels.index(problem.labels[0])
        matrix, labels = confusions.around(full, full.labels, index, MOST_IN_REGIONS)
        tp, fn, fp, tn = map(numbers.amount, problem.matrix.outcomes_of(0))
        alt = f"{self._positive} against the rest: TP {tp}, FN {fn}, FP {fp}, TN {tn}."
        table = DenseMatrix.of(matrix, labels, self.page.options.rows)
        place = labels.index(problem.labels[0])
        # With --positive there are two classes, where no answer counts as the wrong one.
        no_answer_is_fp = self.evaluation.is_binary and full.unanswered > 0
        figure = heatmaps.regions(
            table, place, alt, Space(326, 235, (62, 27)), no_answer_is_fp=no_answer_is_fp
        )
        return Regions(figure, in_full(table), matrix.size < full.size, no_answer_is_fp)


class Lesson(Section[Evaluation]):
    """A section that teaches has an example to work on, and shows no intervals."""

    @cached_property
    def example(self) -> WorkedExample:
        return WorkedExample(self.result, self.page, with_intervals=False)

    @property
    def majority_is_positive(self) -> bool:
        counts = self.example.counts
        return counts.tp + counts.fn > counts.fp + counts.tn
