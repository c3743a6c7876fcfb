"""Expand a sparse confusion matrix, or a part of it, into the arrays that a figure shows."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from msgspec import Struct

from reportgen.copying import replace
from reportgen.stats.arrays import Bools, Floats
from reportgen.stats.matrix import NO_ANSWER, Matrix
from reportgen.text.language import marked, tr

# What "no entity" is called on each axis.
_NO_ENTITY = {"actual": marked("(spurious)"), "predicted": marked("(missed)")}


class Axis(Struct, frozen=True):
    """Holds the classes along one side. `total` and `correct` count the whole matrix."""

    kind: str
    names: Sequence[str]
    total: Floats
    correct: Floats
    is_class: Bools


class DenseMatrix(Struct, frozen=True):
    rows: Axis
    columns: Axis
    count: Floats
    share: Floats
    is_correct: Bools

    @classmethod
    def of(
        cls,
        matrix: Matrix,
        labels: Sequence[str],
        rows: str,
        normalize: str = "actual",
        classes: Sequence[int] | None = None,
        unanswered: bool = False,
    ) -> Self:
        """Expand the matrix. `unanswered` keeps the no-answer column even where it is empty."""
        matrix = matrix.scored
        actual = np.array(range(matrix.size) if classes is None else classes, np.int64)
        unanswered = unanswered or matrix.unanswered > 0
        predicted = np.append(actual, matrix.size) if unanswered else actual
        place = np.full(matrix.size + 1, -1)
        place[predicted] = range(len(predicted))
        shown = (place[matrix.actual] >= 0) & (place[matrix.predicted] >= 0)
        count = np.zeros((len(actual), len(predicted)))
        count[place[matrix.actual[shown]], place[matrix.predicted[shown]]] = matrix.count[shown]

        names, correct = [*labels, tr(NO_ANSWER)], np.append(matrix.outcomes.tp, 0)
        down, across = (
            Axis(
                kind,
                [names[index] for index in chosen],
                np.bincount(cells, matrix.count, matrix.size + 1).astype(np.float64)[chosen],
                correct[chosen],
                chosen < matrix.size,
            )
            for kind, chosen, cells in (
                ("actual", actual, matrix.actual),
                ("predicted", predicted, matrix.predicted),
            )
        )
        whole: dict[str, Floats | float] = {
            "actual": down.total[:, None],
            "predicted": across.total,
            "all": matrix.total,
        }
        share = np.divide(count, whole[normalize], out=np.zeros_like(count), where=count > 0)
        is_correct = actual[:, None] == predicted
        if rows == "actual":
            return cls(down, across, count, share, is_correct)
        return cls(across, down, count.T, share.T, is_correct.T)

    def with_entity_margins(self, *, renamed: bool = True) -> Self:
        """Take the last row and column, which stand for no entity, as missed and spurious."""
        rows, columns = (
            replace(
                axis,
                names=[*axis.names[:-1], tr(_NO_ENTITY[axis.kind])] if renamed else axis.names,
                is_class=np.append(axis.is_class[:-1], False),
            )
            for axis in (self.rows, self.columns)
        )
        return replace(self, rows=rows, columns=columns)

    @property
    def exists(self) -> Bools:
        """Mark the cells that can hold a count. The corner between two margins cannot."""
        return self.rows.is_class[:, None] | self.columns.is_class
