"""Write metrics as small expressions over TP, FN, FP and TN.

One expression gives a metric its value, the reason it can be undefined, its printed formula and
the cells to highlight.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from msgspec import Struct

from reportgen.stats.arrays import Floats, divide
from reportgen.stats.matrix import Outcomes


class Expression:
    def __add__(self, other: "Operand") -> "Operation":
        return Operation("+", self, _expression(other))

    def __radd__(self, other: float) -> "Operation":
        return _expression(other) + self

    def __sub__(self, other: "Operand") -> "Operation":
        return Operation("-", self, _expression(other))

    def __rsub__(self, other: float) -> "Operation":
        return _expression(other) - self

    def __mul__(self, other: "Operand") -> "Operation":
        return Operation("*", self, _expression(other))

    def __rmul__(self, other: float) -> "Operation":
        return _expression(other) * self

    def __truediv__(self, other: "Operand") -> "Operation":
        return Operation("/", self, _expression(other))


Operand = Expression | float


class Cell(Expression, Struct, frozen=True):
    name: str


class Constant(Expression, Struct, frozen=True):
    value: float


class Term(Expression, Struct, frozen=True):
    """A term is an expression that formulas show by name, such as TPR."""

    name: str
    meaning: Expression


class Root(Expression, Struct, frozen=True):
    inner: Expression


class Operation(Expression, Struct, frozen=True):
    operator: str
    left: Expression
    right: Expression


TP, FN, FP, TN = CELLS = Cell("TP"), Cell("FN"), Cell("FP"), Cell("TN")

NOTHING_IN = {
    frozenset({TP, FN}): "no actual positives",
    frozenset({TN, FP}): "no actual negatives",
    frozenset({TP, FP}): "no positive predictions",
    frozenset({TN, FN}): "no negative predictions",
    frozenset({TP, FN, FP}): "no actual or predicted positives",
    frozenset({TN, FN, FP}): "no actual or predicted negatives",
    frozenset(CELLS): "no samples",
    frozenset({FP}): "no false positives",
    frozenset({FN}): "no false negatives",
    frozenset({TN}): "no true negatives",
}


def _expression(operand: Operand) -> Expression:
    return operand if isinstance(operand, Expression) else Constant(operand)


def value_of(expression: Expression, outcomes: Outcomes[Any]) -> Floats:
    """Evaluate on numbers or on arrays of them. NaN stands where a denominator is 0."""
    match expression:
        case Cell():
            return np.asarray(outcomes[CELLS.index(expression)], np.float64)
        case Constant(value):
            return np.asarray(value, np.float64)
        case Term(_, meaning):
            return value_of(meaning, outcomes)
        case Root(inner):
            return np.sqrt(value_of(inner, outcomes))
        case Operation(operator, left, right):
            first, second = value_of(left, outcomes), value_of(right, outcomes)
            if operator == "/":
                return divide(first, second)
            result: Floats = {"+": np.add, "-": np.subtract, "*": np.multiply}[operator](
                first, second
            )
            return result
    raise TypeError(expression)


def parts(expression: Expression) -> Iterator[Expression]:
    """Yield every part of an expression, innermost first."""
    match expression:
        case Term(_, inner) | Root(inner):
            yield from parts(inner)
        case Operation(_, left, right):
            yield from parts(left)
            yield from parts(right)
    yield expression


@lru_cache(maxsize=1024)
def cells_in(expression: Expression) -> frozenset[Cell]:
    return frozenset(part for part in parts(expression) if isinstance(part, Cell))


def why_undefined(expression: Expression, outcomes: Outcomes[float]) -> str | None:
    """Name the first denominator that is 0."""
    for part in parts(expression):
        match part:
            case Operation("/", _, denominator) if value_of(denominator, outcomes) == 0:
                return _why_zero(denominator, outcomes)
    return None


def _why_zero(expression: Expression, outcomes: Outcomes[float]) -> str:
    match expression:
        case Term(_, inner) | Root(inner) | Operation("/", inner, _):
            return _why_zero(inner, outcomes)
        case Operation("*", left, right):
            return _why_zero(left if value_of(left, outcomes) == 0 else right, outcomes)
    empty = frozenset(cell for cell in cells_in(expression) if value_of(cell, outcomes) == 0)
    return NOTHING_IN.get(empty, "a denominator of 0")


def _summed_cells(expression: Expression) -> list[Cell] | None:
    match expression:
        case Cell():
            return [expression]
        case Term(_, meaning):
            return _summed_cells(meaning)
        case Operation("+", left, right):
            first, second = _summed_cells(left), _summed_cells(right)
            return first + second if first and second else None
    return None


def ignores_predictions(cells: Expression) -> bool:
    """Say whether a sum of cells covers whole actual classes, so no model can change it."""
    return cells_in(cells) in ({TP, FN}, {TN, FP}, set(CELLS))


def as_proportion(expression: Expression) -> tuple[Expression, Expression] | None:
    """Return the numerator and denominator, if the expression is a plain proportion."""
    match expression:
        case Operation("/", part, whole):
            inside, around = _summed_cells(part), _summed_cells(whole)
            if inside and around and set(inside) < set(around):
                return part, whole
    return None
