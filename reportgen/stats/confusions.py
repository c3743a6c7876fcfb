"""Find a matrix's weakest classes, commonest errors and groups of confused classes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.stats.arrays import Ints
from reportgen.stats.matrix import Matrix


class MixUp(NamedTuple):
    actual: int
    predicted: int
    samples: float


def error_total(matrix: Matrix) -> float:
    return float(matrix.outcomes.fn.sum())


def majority_class(matrix: Matrix) -> int:
    return int(np.argmax(matrix.support))


def mix_ups(matrix: Matrix, most: int) -> list[MixUp]:
    wrong = np.flatnonzero(matrix.actual != matrix.predicted)
    if 0 < most < len(wrong):  # Only these need sorting.
        wrong = wrong[matrix.count[wrong] >= np.partition(matrix.count[wrong], -most)[-most]]
    largest = wrong[np.argsort(-matrix.count[wrong], kind="stable")[:most]]
    cells = (each[largest].tolist() for each in (matrix.actual, matrix.predicted, matrix.count))
    return list(map(MixUp, *cells))


def weakest_classes(matrix: Matrix) -> list[int]:
    """Order the actual classes by rising recall, and ties by falling number of errors."""
    tp, fn, fp, _ = matrix.outcomes
    present = np.flatnonzero(tp + fn > 0)
    recall = tp[present] / (tp + fn)[present]
    return [int(index) for index in present[np.lexsort((-(fn + fp)[present], recall))]]


def confused_order(matrix: Matrix) -> Ints:
    """Order the classes so that the pairs confused most often are neighbours."""
    chain_of = {index: [index] for index in range(matrix.size)}
    for first, second in _pairs_by_errors(matrix):
        longer, shorter = chain_of[first], chain_of[second]
        if longer is shorter:
            continue
        if len(longer) < len(shorter):
            longer, shorter, first, second = shorter, longer, second, first
        # Join at the ends that are nearest to the two classes. A class far inside a long chain is
        # far from both, so looking a little way in is enough and keeps this linear.
        if second in shorter[len(shorter) // 2 :]:
            shorter.reverse()
        if first in longer[: min(len(longer) // 2, 50)]:
            longer[:0] = shorter[::-1]
        else:
            longer.extend(shorter)
        chain_of.update(dict.fromkeys(shorter, longer))
    chains = {id(chain): chain for chain in chain_of.values()}.values()
    return np.array([index for chain in chains for index in chain], np.int64)


def most_confused(matrix: Matrix, most: int) -> list[int]:
    """Pick the most confused classes, and put each next to the one it is confused with."""
    chosen: list[int] = []
    for first, second in _pairs_by_errors(matrix):
        new = [index for index in (first, second) if index not in chosen]
        if len(chosen) + len(new) > most:
            break
        partner = second if new == [first] else first
        place = chosen.index(partner) + 1 if len(new) == 1 else len(chosen)
        chosen[place:place] = new
    return chosen


def changed_cells(before: Matrix, after: Matrix) -> Matrix:
    """Return the absolute change in each cell."""
    cells = np.append(before.actual, after.actual), np.append(before.predicted, after.predicted)
    _, first, cell_of = np.unique(np.stack(cells), axis=1, return_index=True, return_inverse=True)
    change = np.bincount(cell_of.ravel(), np.append(-before.count, after.count))
    return Matrix.of(before.size, cells[0][first], cells[1][first], abs(change))


def _pairs_by_errors(matrix: Matrix) -> list[tuple[int, int]]:
    wrong = (matrix.actual != matrix.predicted) & (matrix.predicted < matrix.size)
    ends = matrix.actual[wrong], matrix.predicted[wrong]
    pairs = Matrix.of(matrix.size, np.minimum(*ends), np.maximum(*ends), matrix.count[wrong])
    # A few links per class settle the order; the rest would only cost time.
    return [(pair.actual, pair.predicted) for pair in mix_ups(pairs, 5 * matrix.size)]


def around(
    matrix: Matrix, labels: Sequence[str], index: int, most: int
) -> tuple[Matrix, list[str]]:
    """Reduce the matrix to `most` classes: this one, those confused with it, and the rest."""
    if matrix.size <= most:
        return matrix, list(labels)
    other = np.where(matrix.actual == index, matrix.predicted, matrix.actual)
    touching = (matrix.actual == index) != (matrix.predicted == index)
    errors = np.bincount(other, matrix.count * touching, matrix.size + 1)[:-1]
    rivals = np.argsort(-errors, kind="stable")[: min(most - 2, np.count_nonzero(errors))]
    kept = [index, *rivals.tolist()]
    place = np.append(np.full(matrix.size, len(kept)), len(kept) + 1)
    place[kept] = range(len(kept))
    merged = Matrix.of(len(kept) + 1, place[matrix.actual], place[matrix.predicted], matrix.count)
    return merged, [*(labels[each] for each in kept), f"({matrix.size - len(kept):,} others)"]


def main_swaps(matrix: Matrix, most: int) -> Matrix:
    """Keep the diagonal, and in each row the `most` largest other cells."""
    order = np.lexsort((-matrix.count, matrix.actual != matrix.predicted, matrix.actual))
    row, is_right = matrix.actual[order], (matrix.actual == matrix.predicted)[order]
    start = np.searchsorted(row, row)
    kept = np.sort(order[np.arange(len(row)) - start < most + is_right[start]])
    return Matrix(matrix.size, matrix.actual[kept], matrix.predicted[kept], matrix.count[kept])
