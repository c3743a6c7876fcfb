"""Draw each class's IoU and Dice, which is the main figure for masks."""

from functools import cached_property

from reportgen.documents.page import HALF_WIDTH, WIDTH
from reportgen.documents.parts.units import weakest_labels
from reportgen.documents.section import NamedFigures, Section
from reportgen.documents.sections.classes import MOST_ROWS, WEAKEST_ROWS
from reportgen.evaluation.model import Evaluation
from reportgen.figures import dots
from reportgen.figures.drawing import Drawing
from reportgen.task import Task


class Overlap(Section[Evaluation]):
    name = "overlap"
    heading = "IoU by class"
    frame = "whole"
    tasks = (Task.MASKS,)

    def named_figures(self) -> NamedFigures:
        return {"iou": lambda: self.figure("jaccard", "f1")}

    @cached_property
    def shown(self) -> list[str]:
        labels = weakest_labels(self.result)
        return labels if len(labels) <= MOST_ROWS else labels[:WEAKEST_ROWS]

    def figure(self, *metric_ids: str, width: float = WIDTH) -> Drawing:
        result = self.result
        panels = [
            dots.Panel(
                result.metric(name),
                result.metrics[f"macro_{name}"].value,
                [result.classes[label].metrics[name] for label in self.shown],
            )
            for name in metric_ids
        ]
        hollow = [False] * len(self.shown)
        name = "-".join(["overlap", *metric_ids])
        return dots.dot_plot(name, self.shown, hollow, panels, width, is_main=True)

    @property
    def figures(self) -> list[Drawing]:
        """Draw the two metrics apart, so that a narrow screen can stack them."""
        return [self.figure(name, width=HALF_WIDTH) for name in ("jaccard", "f1")]
