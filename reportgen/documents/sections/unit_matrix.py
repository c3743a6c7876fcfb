"""Show the matrix of entity types or of pixels, and beside it what the errors are."""

from functools import cached_property
from typing import ClassVar, NamedTuple

from reportgen.copying import replace
from reportgen.documents.page import WIDTH
from reportgen.documents.parts import units
from reportgen.documents.parts.matrix_table import MatrixTable, in_full, matrix_table
from reportgen.documents.section import NamedTables, Records
from reportgen.documents.sections.matrix import MOST_BESIDE_ERRORS, NARROW, MatrixSection
from reportgen.figures.dense_matrix import DenseMatrix
from reportgen.figures.drawing import Drawing
from reportgen.figures.grid import Space
from reportgen.task import Task
from reportgen.text import numbers
from reportgen.text.language import marked, tr

_ENTITY_OUTCOMES = {
    "correct": (marked("Correct"), marked("exact span and type")),
    "wrong_type": (marked("Wrong type"), marked("exact span")),
    "wrong_boundary": (marked("Wrong boundary"), marked("right type, spans overlap")),
    "both": (marked("Both wrong"), marked("other type, spans overlap")),
    "missed": (marked("Missed"), marked("no prediction touches it")),
    "spurious": (marked("Spurious"), marked("touches no actual entity")),
}


class EntityOutcome(NamedTuple):
    name: str
    meaning: str
    entities: str


class UnitMatrix(MatrixSection):
    name = "unit_matrix"
    topic = "matrix"
    anchor = "matrix"
    tasks: ClassVar[tuple[Task, ...]] = (Task.ENTITIES, Task.MASKS)
    most_classes: ClassVar[int] = 20

    @property
    def short_heading(self) -> str:
        return tr("Matrix of types") if self.result.task is Task.ENTITIES else "Pixel matrix"

    def named_tables(self) -> NamedTables:
        own = {"entity_errors": self._entity_records} if self.result.entity_errors else {}
        return {**super().named_tables(), **own}

    @cached_property
    def classes(self) -> list[int] | None:
        most = min(self.most_classes, 16) if self.size > self.most_classes else self.size
        return units.most_confused(self.result.matrix, self.size, most)

    @cached_property
    def _dense(self) -> DenseMatrix:
        return units.unit_table(self.result, self.page.options, self.classes)

    @property
    def is_wide(self) -> bool:
        return len(self._dense.rows.names) > MOST_BESIDE_ERRORS

    @property
    def figure(self) -> Drawing:
        space = Space(WIDTH, 320, (30, 18)) if self.is_wide else Space(NARROW, 260, (66, 44))
        return units.unit_figure("confusion-matrix", self.result.task, self._dense, space)

    @property
    def table(self) -> MatrixTable:
        if self.result.task is Task.MASKS and not self.classes:
            return in_full(replace(self._dense, count=self._dense.share), numbers.percent)
        if not self.classes:
            return in_full(self._dense)
        matrix = self.result.matrix
        return matrix_table(matrix, matrix.labels, self.page.options.rows)

    @property
    def entity_outcomes(self) -> list[EntityOutcome]:
        return [
            EntityOutcome(tr(name), tr(meaning), numbers.amount(each["count"]))
            for each in self._entity_records()
            for name, meaning in [_ENTITY_OUTCOMES[each["outcome"]]]
        ]

    @property
    def token_accuracy(self) -> str:
        share = self.result.token_accuracy
        return "" if share is None else numbers.percent(share)

    def _entity_records(self) -> Records:
        errors = self.result.entity_errors
        names = _ENTITY_OUTCOMES if errors else {}
        return [{"outcome": name, "count": getattr(errors, name)} for name in names]


class SheetMatrix(UnitMatrix):
    """The cheatsheet for entities has room for a small matrix of types."""

    tasks = (Task.ENTITIES,)
    most_classes = MOST_BESIDE_ERRORS - 1
