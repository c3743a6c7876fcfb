"""Find which cells are in a metric's numerator, and which totals are in its denominator."""

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from reportgen.figures.palette import tone_of
from reportgen.stats.metrics.catalogue import CATALOGUE
from reportgen.stats.metrics.formula import (
    CELLS,
    FN,
    FP,
    TN,
    TP,
    Cell,
    Expression,
    Operation,
    Root,
    cells_in,
    parts,
)
from reportgen.stats.metrics.metric import CountMetric, Metric

_TOTALS = [frozenset(pair) for pair in ((TP, FN), (FP, TN), (TP, FP), (FN, TN))]


class Highlight(NamedTuple):
    """Holds the numerator's cells, and the tone of each rectangle of denominator cells."""

    numerator: frozenset[Cell]
    frames: Mapping[frozenset[Cell], str]


@lru_cache
def highlight_of(metric: CountMetric) -> Highlight:
    numerator: frozenset[Cell] = frozenset()
    frames = {}
    for ratio in parts(metric.expression):
        if _is_ratio(ratio) and sum(map(_is_ratio, parts(ratio))) == 1:
            assert isinstance(ratio, Operation)
            numerator |= cells_in(ratio.left)
            for total in _totals(ratio.right):
                frames.update(dict.fromkeys(_rectangles(total), tone_of(total)))
    return Highlight(numerator, frames)


def tone_of_metric(metric: Metric) -> str:
    return _tone_of_entry(metric.id)


def tone_of_result(metric: Metric) -> str:
    """Return a metric's tone outside the lessons, where red would be read as a bad value."""
    tone = tone_of_metric(metric)
    return "slate" if tone == "red" else tone


@cache
def _tone_of_entry(metric_id: str) -> str:
    metric = CATALOGUE[metric_id]
    tones = set(highlight_of(metric).frames.values()) if isinstance(metric, CountMetric) else set()
    return tones.pop() if len(tones) == 1 else "slate"


def _is_ratio(part: Expression) -> bool:
    return isinstance(part, Operation) and part.operator == "/" and bool(cells_in(part.right))


def _totals(denominator: Expression) -> Iterator[frozenset[Cell]]:
    """Yield the sums of cells that a denominator multiplies together."""
    multiplies_cells = any(
        isinstance(part, Operation)
        and part.operator == "*"
        and cells_in(part.left)
        and cells_in(part.right)
        for part in parts(denominator)
    )
    match denominator:
        case Root(inner):
            yield from _totals(inner)
        case Operation(_, left, right) if multiplies_cells:
            yield from _totals(left)
            yield from _totals(right)
        case _:
            yield cells_in(denominator)


def _rectangles(cells: frozenset[Cell]) -> list[frozenset[Cell]]:
    """Split cells into rectangles. Three cells make an L, which gives its row and its column."""
    if len(cells) in (1, len(CELLS)):
        return [cells]
    return [total for total in _TOTALS if total <= cells] or [
        frozenset({cell}) for cell in CELLS if cell in cells
    ]
