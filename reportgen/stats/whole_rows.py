"""Keep enough whole rows of a table of scores to show how the classes' errors go together."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from reportgen.stats.arrays import Floats, Ints, divide, run_starts, sums

_MOST_SCORES = 200_000
_FEWEST_ROWS = 1000


class WholeRows(NamedTuple):
    """Each row has a score for every class, and the squared weight of all that it stands for."""

    table: Floats
    actual: Ints
    squared_weight: Floats


def whole_rows(table: Floats, actual: Ints, squared_weight: ArrayLike | None) -> WholeRows:
    """Keep all the rows of a small table, and of a large one about as many from each class.

    The rows are picked at even steps along an order that their contents give. So shuffling the
    table changes nothing, nor does folding identical rows into a count.
    """
    rows, classes = table.shape
    weight = np.ones(rows) if squared_weight is None else np.asarray(squared_weight, np.float64)
    most = max(_MOST_SCORES // classes, _FEWEST_ROWS)
    if rows <= most:
        return WholeRows(table, actual, weight)
    # The own class's score says most about a row's effect. The rest tells unlike rows apart.
    marks = 1e-3 * np.sin(np.arange(1, classes + 1)) / classes
    key = table[np.arange(rows), actual] + np.einsum("ij,j->i", table, marks) + marks[actual] / 3
    order = np.argsort(key)
    starts = run_starts(key[order])
    distinct, merged = order[starts], np.add.reduceat(weight[order], starts)
    if len(distinct) > most:
        of_class = sums(actual, weight, classes)[actual[distinct]]
        running = divide(merged, of_class, 0).cumsum()
        # An irrational start keeps the steps off the edges between rows, where rounding decides.
        picked = np.searchsorted(running, (np.arange(most) + 0.5**0.5) * running[-1] / most)
        distinct, merged = distinct[picked], of_class[picked] * running[-1] / most
    return WholeRows(table[distinct], actual[distinct], merged)
