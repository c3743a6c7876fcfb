"""The table of classes."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from reportgen.documents.views.page import TABLE_NAME_LENGTH, Page
from reportgen.documents.views.shown import Shown
from reportgen.evaluation import numbers
from reportgen.evaluation.confusions import weakest_classes
from reportgen.evaluation.names import abridged, printable
from reportgen.evaluation.results import Evaluation
from reportgen.stats.metric import Metric

AVERAGES = ("macro", "weighted")
MOST_ROWS = 30
WEAKEST_ROWS = 20


class Row(NamedTuple):
    """A class, a slice or a model: its name, some plain figures, and metrics with intervals."""

    name: str
    figures: list[str]
    metrics: list[Shown]
    mark: str = ""


@dataclass(frozen=True)
class ClassesView:
    evaluation: Evaluation
    page: Page

    @property
    def metrics(self) -> list[Metric]:
        return [self.evaluation.metric(name) for name in ("recall", "precision", "f1")]

    @property
    def is_partial(self) -> bool:
        return len(self.evaluation.labels) > MOST_ROWS

    @property
    def rows(self) -> list[Row]:
        """Every class, or of many the weakest."""
        labels = self.evaluation.labels
        if self.is_partial:
            weakest = weakest_classes(self.evaluation.matrix)[:WEAKEST_ROWS]
            labels = tuple(labels[index] for index in weakest)
        if self.page.holds_everything:
            return self._rows(labels, map(printable, labels))
        return self._rows(labels, abridged(labels, TABLE_NAME_LENGTH))

    @property
    def all_rows(self) -> list[Row]:
        return self._rows(self.evaluation.labels, map(printable, self.evaluation.labels))

    @property
    def averages(self) -> list[Row]:
        evaluation = self.evaluation
        return [
            Row(
                f"{kind.title()} average",
                [numbers.amount(evaluation.matrix.total)],
                [Shown(each, evaluation.metrics[f"{kind}_{each.id}"]) for each in self.metrics],
            )
            for kind in AVERAGES
        ]

    @property
    def has_unanswered(self) -> bool:
        matrix = self.evaluation.matrix.scored
        return bool((matrix.predicted == matrix.size).any())

    def _rows(self, labels: Iterable[str], names: Iterable[str]) -> list[Row]:
        metrics = self.metrics
        results = (self.evaluation.classes[label] for label in labels)
        return [
            Row(
                name,
                [numbers.amount(result.support)],
                [Shown(metric, result.metrics[metric.id]) for metric in metrics],
            )
            for name, result in zip(names, results, strict=True)
        ]
