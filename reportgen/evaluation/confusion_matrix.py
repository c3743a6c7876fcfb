"""The confusion matrix of a result, which knows its classes' names."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from reportgen.shortening import cut_apart
from reportgen.stats.arrays import Floats
from reportgen.stats.matrix import NO_ANSWER, Matrix

_MOST_PRINTED = 12
_LONGEST_PRINTED_NAME = 16


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ConfusionMatrix(Matrix):
    """Rows are the actual classes and columns the predicted ones, both in the order of `labels`.

    It prints as a table, and `numpy.asarray` gives what scikit-learn's `confusion_matrix` does.
    """

    labels: tuple[str, ...]

    @classmethod
    def named(cls, matrix: Matrix, labels: tuple[str, ...]) -> Self:
        return cls(matrix.size, matrix.actual, matrix.predicted, matrix.count, labels=labels)

    @classmethod
    def from_dict(cls, cells: Mapping[str, Mapping[str, float]], labels: tuple[str, ...]) -> Self:
        index = {label: at for at, label in enumerate((*labels, NO_ANSWER))}
        actual = [index[label] for label, row in cells.items() for _ in row]
        predicted = [index[label] for row in cells.values() for label in row]
        counts = [count for row in cells.values() for count in row.values()]
        return cls.named(Matrix.of(len(labels), actual, predicted, counts), labels)

    def to_dict(self) -> dict[str, dict[str, float]]:
        """Return the counts by actual and then predicted class, without the zeros."""
        names = (*self.labels, NO_ANSWER)
        table: dict[str, dict[str, float]] = {}
        cells = self.actual.tolist(), self.predicted.tolist(), self.count.tolist()
        for actual, predicted, count in zip(*cells, strict=True):
            table.setdefault(names[actual], {})[names[predicted]] = whole_if_exact(count)
        return table

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        """Return the dense counts. Samples with no answer add a last column."""
        dense = self._corner(self.size)
        return dense.astype(dtype or (np.float64 if (self.count % 1).any() else np.int64))

    def __getitem__(self, at: Any) -> Any:
        return np.asarray(self)[at]

    def __repr__(self) -> str:
        shown = min(self.size, _MOST_PRINTED)
        whole = [label if label.isprintable() else repr(label) for label in self.labels[:shown]]
        names = cut_apart(whole, lambda name: len(name) <= _LONGEST_PRINTED_NAME)
        lines = [["actual \\ predicted", *names, *[NO_ANSWER] * (self.unanswered > 0)]]
        for name, counts in zip(names, self._corner(shown).tolist(), strict=True):
            lines.append([name, *(f"{whole_if_exact(round(count, 4)):,}" for count in counts)])
        first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
        table = "\n".join(
            "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in lines
        )
        return table + f"\n(the first {shown} of {self.size:,} classes)" * (shown < self.size)

    def _corner(self, classes: int) -> Floats:
        dense = np.zeros((classes, classes + (self.unanswered > 0)))
        unanswered = self.predicted == self.size
        kept = (self.actual < classes) & ((self.predicted < classes) | unanswered)
        dense[self.actual[kept], self.predicted[kept].clip(max=classes)] = self.count[kept]
        return dense


def whole_if_exact(count: float) -> float:
    """Return a count of samples as an int. A sum of weights stays a float."""
    return int(count) if float(count).is_integer() else count
