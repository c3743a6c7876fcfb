"""Show the confusion matrix at any size, and its most frequent errors."""

from functools import cached_property, partial
from typing import ClassVar, NamedTuple

from reportgen.documents.page import HALF_WIDTH, WIDTH
from reportgen.documents.parts.matrix_table import (
    MOST_WITH_COUNTS,
    MatrixTable,
    matrix_table,
)
from reportgen.documents.parts.records import matrix_records
from reportgen.documents.section import NamedFigures, NamedTables, Records, Section
from reportgen.evaluation.confusion_matrix import whole_if_exact
from reportgen.evaluation.model import Evaluation
from reportgen.figures import heatmaps, lettering, overview
from reportgen.figures.dense_matrix import DenseMatrix
from reportgen.figures.drawing import Drawing
from reportgen.figures.grid import Space
from reportgen.stats import confusions
from reportgen.stats.matrix import NO_ANSWER
from reportgen.task import Task
from reportgen.text import numbers

MOST_BESIDE_ERRORS = 10
NARROW = 326
_LEGEND = 16
# In points, so that rounding cannot push the section over the page's end again.
_SPARE = 2


class Confusion(NamedTuple):
    actual: str
    predicted: str
    samples: str
    share: str


class MatrixSection(Section[Evaluation]):
    name = "matrix"
    optional_tables = ("confusions", "entity_errors")
    heading = "Confusion matrix"
    tasks: ClassVar[tuple[Task, ...]] = (Task.BINARY, Task.MULTICLASS)

    def named_figures(self) -> NamedFigures:
        return {"matrix": lambda: self.figure}

    def named_tables(self) -> NamedTables:
        tables = {"matrix": partial(matrix_records, self.result.matrix, {})}
        if self.errors:
            tables["confusions"] = partial(_confusion_records, self.result)
        return tables

    @property
    def size(self) -> int:
        return len(self.result.labels)

    @property
    def has_counts(self) -> bool:
        return self.size <= MOST_WITH_COUNTS

    @property
    def is_wide(self) -> bool:
        return self.has_counts and self.size > MOST_BESIDE_ERRORS

    @property
    def figure(self) -> Drawing:
        """Draw the matrix at full size, less the height by which page 1 overran."""
        least, most = self._heights
        drawing = self._draw(most)
        if self.page.overflow:
            return self._draw(max(least, drawing.height - self.page.overflow - _SPARE))
        return drawing

    @property
    def half_figure(self) -> Drawing:
        """Draw two classes in half the page's width, to stand beside a curve."""
        result, options = self.result, self.page.options
        table = DenseMatrix.of(result.matrix, result.labels, options.rows, options.normalize)
        space = Space(HALF_WIDTH, 180, (66, 48))
        return heatmaps.heatmap("confusion-matrix", table, space, binary=True)

    @property
    def _heights(self) -> tuple[float, float]:
        """Return the least height at which the figure is legible, and its full height."""
        if not self.has_counts:
            return 240 + _LEGEND, NARROW + _LEGEND
        return (100 + 8 * self.size, 340) if self.is_wide else (200, 272)

    def _draw(self, height: float) -> Drawing:
        matrix, labels, options = self.result.matrix, self.result.labels, self.page.options
        if not self.has_counts:
            order = confusions.confused_order(matrix)
            return overview.overview(matrix, labels, order, options.rows, height - _LEGEND)
        space = Space(WIDTH, height, (30, 18)) if self.is_wide else Space(NARROW, height)
        table = DenseMatrix.of(matrix, labels, options.rows, options.normalize)
        return heatmaps.heatmap("confusion-matrix", table, space, binary=self.result.is_binary)

    @property
    def classes_per_square(self) -> int:
        return overview.classes_per_square(self.size)

    @property
    def unanswered(self) -> str:
        """Count the samples with no answer that a two-class matrix shows as the wrong class."""
        matrix = self.result.matrix
        hidden = matrix.unanswered and self.result.is_binary
        return numbers.amount(matrix.unanswered) if hidden else ""

    @property
    def table(self) -> MatrixTable:
        return matrix_table(self.result.matrix, self.result.labels, self.page.options.rows)

    @property
    def error_total(self) -> str:
        return numbers.amount(confusions.error_total(self.result.matrix))

    @cached_property
    def errors(self) -> list[Confusion]:
        matrix = self.result.matrix
        largest = confusions.mix_ups(matrix, 6 if self.is_wide else 9)
        names = [*matrix.labels, NO_ANSWER]
        involved = sorted({index for mix_up in largest for index in mix_up[:2]})
        # In ems: two lines of a narrow column, or one line of half the page.
        room, lines = (10, 1) if self.is_wide else (5.8, 2)
        fitted = lettering.fitted([names[index] for index in involved], room, 1, lines)
        short = dict(zip(involved, map(lettering.rejoined, fitted), strict=True))
        total = confusions.error_total(matrix)
        write = numbers.writer((mix_up.samples for mix_up in largest), 7)
        return [
            Confusion(
                short[actual], short[predicted], write(count), numbers.percent(count / total, 1)
            )
            for actual, predicted, count in largest
        ]


def _confusion_records(result: Evaluation) -> Records:
    matrix, names = result.matrix, [*result.matrix.labels, NO_ANSWER]
    total = confusions.error_total(matrix)
    return [
        {
            "actual": names[actual],
            "predicted": names[predicted],
            "count": whole_if_exact(count),
            "share": count / total,
        }
        for actual, predicted, count in confusions.mix_ups(matrix, len(matrix.count))
    ]
