"""Lay out a matrix as an HTML table, for readers who cannot use its figure."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from reportgen.documents.page import TABLE_NAME_LENGTH
from reportgen.figures.dense_matrix import DenseMatrix
from reportgen.figures.grid import OTHER_AXIS
from reportgen.stats.arrays import Ints
from reportgen.stats.matrix import NO_ANSWER, Matrix
from reportgen.text import numbers
from reportgen.text.labels import abridged

MOST_WITH_COUNTS = 24
# Past this many cells, a class lists its correct and its largest ones, and the sum of the rest.
_MOST_LISTED = 200_000


class MatrixTable(NamedTuple):
    """Each class has a count under each of `names` or, without names, its non-zero cells.

    Those are pairs of a name and a count.
    """

    rows: str
    columns: str
    names: list[str] | None
    lines: Sequence[tuple[str, Sequence[str] | Sequence[tuple[str, str]]]]


def in_full(table: DenseMatrix, write: Callable[[float], str] = numbers.amount) -> MatrixTable:
    down, across = (abridged(axis.names, TABLE_NAME_LENGTH) for axis in (table.rows, table.columns))
    counts = [
        [write(count) if exists else "–" for count, exists in zip(*line, strict=True)]
        for line in zip(table.count.tolist(), table.exists.tolist(), strict=True)
    ]
    return MatrixTable(
        table.rows.kind, table.columns.kind, across, list(zip(down, counts, strict=True))
    )


def matrix_table(matrix: Matrix, labels: Sequence[str], rows: str) -> MatrixTable:
    if matrix.size <= MOST_WITH_COUNTS:
        return in_full(DenseMatrix.of(matrix, labels, rows))
    down, across = (matrix.actual, matrix.predicted)[:: 1 if rows == "actual" else -1]
    used = np.union1d(down, across)
    names = np.empty(matrix.size + 1, object)
    full = (NO_ANSWER if index == matrix.size else labels[index] for index in used.tolist())
    names[used] = abridged(full, TABLE_NAME_LENGTH)
    order = np.lexsort((-matrix.count, down))
    filled, starts = np.unique(down[order], return_index=True)
    most = len(order) if len(order) <= _MOST_LISTED else _MOST_LISTED // len(filled)
    amount = cache(numbers.amount)

    def listed(index: int, cells: Ints) -> list[tuple[str, str]]:
        rest = cells[:0]
        if len(cells) > most + 2:
            is_kept = (np.arange(len(cells)) < most) | (across[cells] == index)
            cells, rest = cells[is_kept], cells[~is_kept]
        counts = map(amount, matrix.count[cells].tolist())
        found = list(zip(names[across[cells]].tolist(), counts, strict=True))
        if len(rest):
            found.append((f"({len(rest):,} others)", amount(matrix.count[rest].sum())))
        return found

    each = zip(filled.tolist(), np.split(order, starts)[1:], strict=True)
    lines = [(names[index], listed(index, cells)) for index, cells in each]
    return MatrixTable(rows, OTHER_AXIS[rows], None, lines)
