"""Work out the six main metrics, for a model card or a task with units."""

from functools import cached_property
from typing import ClassVar

from reportgen.documents.parts.worked_example import WorkedExample
from reportgen.documents.parts.worked_metric import WorkedMetric
from reportgen.documents.section import UNIT_TASKS, Section
from reportgen.evaluation.model import Evaluation
from reportgen.task import Task

_METRIC_IDS = ("recall", "specificity", "precision", "accuracy", "npv", "f1")
# One class's accuracy against the rest would be taken for the model's, so it has no card.
_OF_ONE_CLASS = ("recall", "precision", "f1", "false_negative_rate", "specificity", "npv")
_FOR_MASKS = ("jaccard", "f1", "recall", "precision", "specificity", "npv")


class MainMetrics(Section[Evaluation]):
    name = "main_metrics"
    topic = "definitions"
    heading = "How the metrics are worked out"
    tasks: ClassVar[tuple[Task, ...]] = (Task.BINARY, Task.MULTICLASS)

    @cached_property
    def example(self) -> WorkedExample:
        return WorkedExample(self.result, self.page)

    @property
    def cards(self) -> list[WorkedMetric]:
        if not self.result.has_true_negatives:
            return self.example.cards
        of_class = _FOR_MASKS if self.result.task is Task.MASKS else _OF_ONE_CLASS
        ids = _METRIC_IDS if self.result.is_binary else of_class
        return list(map(self.example.worked, ids))


class UnitMetrics(MainMetrics):
    """A task with units works the metrics out on one class, after its results."""

    short_heading = "Worked example"
    name = "worked"
    template = "sections/main_metrics.html"
    tasks = UNIT_TASKS


class WorkedMetrics(MainMetrics):
    """A report ends with the cards. On paper they share one page with the other lessons."""

    short_heading = "Worked example"
    name = "worked"
    tasks = tuple(Task)

    @property
    def cards(self) -> list[WorkedMetric]:
        if self.page.format == "pdf":
            return super().cards[: 3 if self.example.regions else 6]
        return self.example.cards if self.result.is_binary else super().cards
