"""The confusion matrix at any size, and the errors in it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from reportgen.documents.views.page import TABLE_NAME_LENGTH, WIDTH, Page
from reportgen.evaluation import confusions, numbers
from reportgen.evaluation.names import abridged
from reportgen.evaluation.results import Evaluation
from reportgen.figures import heatmaps, lettering, overview
from reportgen.figures.drawing import Drawing
from reportgen.figures.grid import Space
from reportgen.figures.table import Table
from reportgen.reading.tally import NO_ANSWER
from reportgen.stats.matrix import Matrix

MOST_BESIDE_ERRORS = 10
MOST_WITH_COUNTS = 24
MOST_IN_PART = 16
MOST_IN_REGIONS = 10
NARROW = Space(326, 300)
_SHARE_OF = {
    "actual": "its actual class",
    "predicted": "its predicted class",
    "all": "all samples",
}


class Error(NamedTuple):
    actual: str
    predicted: str
    samples: str
    share: str


class Tabulated(NamedTuple):
    """A matrix for a table: a row per class, holding every column's count or else the non-zero."""

    rows: str
    columns: str
    names: list[str] | None
    lines: list[tuple[str, list[str] | list[tuple[str, str]]]]


def tabulated(matrix: Matrix, labels: list[str], rows: str) -> Tabulated:
    columns = "predicted" if rows == "actual" else "actual"
    if matrix.size <= MOST_WITH_COUNTS:
        table = Table.of(matrix, labels, rows)
        counts = [[numbers.amount(count) for count in line] for line in table.count.tolist()]
        return Tabulated(
            rows,
            columns,
            list(table.columns.names),
            list(zip(table.rows.names, counts, strict=True)),
        )
    names = [*labels, NO_ANSWER]
    down, across = (matrix.actual, matrix.predicted)[:: 1 if rows == "actual" else -1]
    order = (-matrix.count).argsort(kind="stable")
    cells = defaultdict(list)
    for row, column, count in zip(
        *(part[order].tolist() for part in (down, across, matrix.count)), strict=True
    ):
        cells[row].append((names[column], numbers.amount(count)))
    return Tabulated(rows, columns, None, [(names[row], cells[row]) for row in sorted(cells)])


@dataclass(frozen=True)
class MatrixView:
    evaluation: Evaluation
    page: Page

    @property
    def size(self) -> int:
        return len(self.evaluation.labels)

    @property
    def has_counts(self) -> bool:
        return self.size <= MOST_WITH_COUNTS

    @property
    def is_wide(self) -> bool:
        return self.has_counts and self.size > MOST_BESIDE_ERRORS

    def _table(self, classes: list[int] | None = None) -> Table:
        options, evaluation = self.page.options, self.evaluation
        return Table.of(
            evaluation.matrix, evaluation.labels, options.rows, options.normalize, classes
        )

    @property
    def figure(self) -> Drawing:
        if self.has_counts:
            space = Space(WIDTH, 330, (30, 18)) if self.is_wide else NARROW
            return heatmaps.heatmap("confusion-matrix", self._table(), space)
        matrix = self.evaluation.matrix
        order = confusions.confused_order(matrix)
        rows = self.page.options.rows
        return overview.overview(matrix, self.evaluation.labels, order, rows, NARROW.width)

    @property
    def classes_per_square(self) -> int:
        return overview.classes_per_square(self.size)

    @property
    def share_of(self) -> str:
        return _SHARE_OF[self.page.options.normalize]

    @property
    def unanswered(self) -> str:
        """The samples with no answer that a two-class matrix shows as the wrong class."""
        matrix = self.evaluation.matrix
        count = matrix.count[matrix.predicted == matrix.size].sum()
        return numbers.amount(count) if count and matrix.size == 2 else ""

    @property
    def table(self) -> Tabulated:
        labels = abridged(self.evaluation.labels, TABLE_NAME_LENGTH)
        return tabulated(self.evaluation.matrix, labels, self.page.options.rows)

    @property
    def error_total(self) -> str:
        return numbers.amount(confusions.error_total(self.evaluation.matrix))

    @cached_property
    def errors(self) -> list[Error]:
        matrix = self.evaluation.matrix
        largest = confusions.mix_ups(matrix, 6 if self.is_wide else 9)
        names = [*self.evaluation.labels, NO_ANSWER]
        involved = sorted({index for mix_up in largest for index in mix_up[:2]})
        # In ems: two lines of a narrow column, or one line of half the page.
        room, lines = (9.5, 1) if self.is_wide else (5.8, 2)
        fitted = lettering.fitted([names[index] for index in involved], room, 1, lines)
        short = dict(zip(involved, map(lettering.rejoined, fitted), strict=True))
        total = confusions.error_total(matrix)
        write = numbers.amount if total < 1e6 else numbers.compact
        return [
            Error(short[actual], short[predicted], write(count), numbers.percent(count / total, 1))
            for actual, predicted, count in largest
        ]

    @cached_property
    def most_confused(self) -> Drawing | None:
        classes = (
            []
            if self.has_counts
            else confusions.most_confused(self.evaluation.matrix, MOST_IN_PART)
        )
        if not classes:
            return None
        return heatmaps.heatmap("most-confused", self._table(classes), Space(WIDTH, 345, (30, 17)))

    @cached_property
    def regions(self) -> "Regions | None":
        """One class's outcomes on the full matrix: the positive class's, or the weakest one's."""
        problem = self.evaluation.weakest_against_rest()
        if not (full := problem.tally.all_classes):
            return None
        index = full.labels.index(problem.labels[0])
        matrix, labels = confusions.around(full.matrix, full.labels, index, MOST_IN_REGIONS)
        tp, fn, fp, tn = map(numbers.amount, problem.matrix.outcomes_of(0))
        alt = f"{abridged(problem.labels)[0]} against the rest: TP {tp}, FN {fn}, FP {fp}, TN {tn}."
        table = Table.of(matrix, labels, self.page.options.rows)
        place = labels.index(problem.labels[0])
        figure = heatmaps.regions(table, place, alt, Space(300, 215, (48, 30)))
        return Regions(figure, is_merged=matrix.size < full.matrix.size)


class Regions(NamedTuple):
    figure: Drawing
    is_merged: bool
