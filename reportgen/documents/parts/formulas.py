"""Write an expression as a line of text or as stacked fractions, with names or with counts.

Fractions are spans, not MathML, which WeasyPrint prints as run-together text.
"""

import math
from collections.abc import Callable

from markupsafe import Markup

from reportgen.stats.matrix import Outcomes
from reportgen.stats.metrics.formula import (
    Cell,
    Constant,
    Expression,
    Operation,
    Root,
    Term,
    value_of,
)
from reportgen.text import numbers
from reportgen.text.language import local_number, tr

Leaf = Callable[[Cell | Term], str]
_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "/"}
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2}


def by_name(leaf: Cell | Term) -> str:
    return tr(leaf.name)


def by_count(outcomes: Outcomes[float], write: Callable[[float], str] = numbers.amount) -> Leaf:
    def put_in(leaf: Cell | Term) -> str:
        number = float(value_of(leaf, outcomes))
        if isinstance(leaf, Cell):
            return write(number)
        if isinstance(leaf.meaning, Constant):
            return local_number(f"{number:g}")
        return tr(numbers.UNDEFINED) if math.isnan(number) else numbers.significant(number)

    return put_in


def as_text(expression: Expression, leaf: Leaf = by_name) -> str:
    return _write(expression, leaf, stacked=False)


def as_html(expression: Expression, leaf: Leaf = by_name) -> Markup:
    # Only names from the catalogue and numbers are joined here; "<" comes from rounding bounds.
    stacked = Markup(_write(expression, lambda part: str(Markup.escape(leaf(part))), stacked=True))
    return Markup('<span role="math" aria-label="{}">{}</span>').format(
        as_text(expression, leaf), stacked
    )


def lines(expression: Expression, leaf: Leaf) -> list[str]:
    """Return the lines of the stacked form, for measuring it."""
    match expression:
        case Operation("/", above, below):
            return [as_text(above, leaf), as_text(below, leaf)]
    return [as_text(expression, leaf)]


def _write(expression: Expression, leaf: Leaf, *, stacked: bool, within: int = 0) -> str:
    def write(part: Expression, binding: int = 0) -> str:
        return _write(part, leaf, stacked=stacked, within=binding)

    match expression:
        case Cell() | Term():
            return str(leaf(expression))
        case Constant(number):
            return local_number(f"{number:g}")
        case Root(inner):
            if stacked:
                return f'√<span class="root">{write(inner)}</span>'
            return f"√{write(inner, 3)}"
        case Operation("/", above, below) if stacked:
            halves = f"<span>{write(above)}</span><span>{write(below)}</span>"
            return f'<span class="fraction">{halves}</span>'
        case Operation(operator, left, right):
            binding = _BINDING[operator]
            first, second = write(left, binding), write(right, binding + (operator in "-/"))
            side_by_side = operator == "*" and second.startswith("(") and first.endswith(")")
            text = first + second if side_by_side else f"{first} {_SIGNS[operator]} {second}"
            return f"({text})" if binding < within else text
    raise TypeError(expression)
