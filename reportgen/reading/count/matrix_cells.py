"""Add up records by slice and class."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from msgspec import Struct

from reportgen.copying import replace
from reportgen.reading.records import Codes, Column, Records
from reportgen.stats.arrays import Floats, Ints, counts
from reportgen.stats.matrix import Matrix

_MOST_DENSE_CELLS = 1 << 20


class CellSums(Struct, frozen=True, eq=False):
    """The cells that hold samples: their position on each axis, and what they add up to."""

    axes: tuple[Ints, ...]
    samples: Floats
    amount: Floats
    squared_weight: Floats | None

    def part(self, at: slice | np.ndarray, axes: tuple[Ints, ...]) -> "CellSums":
        squared_weight = None if self.squared_weight is None else self.squared_weight[at]
        return CellSums(
            tuple(axis[at] for axis in axes), self.samples[at], self.amount[at], squared_weight
        )

    def matrix(self, size: int) -> Matrix:
        actual, predicted = self.axes
        return Matrix.of(size, actual, predicted, self.amount, self.squared_weight)


def sum_cells(records: Records, axes: Sequence[Codes], shape: Sequence[int]) -> CellSums:
    if math.prod(shape) >= 2**63:  # No one number could name each cell, so number those that occur.
        places, key = np.unique(np.stack(axes).astype(np.int64), axis=1, return_inverse=True)
        cells = sum_cells(records, [key.ravel()], [places.shape[1]])
        return replace(cells, axes=tuple(places[:, cells.axes[0]]))
    size = math.prod(shape)
    key = axes[0].astype(np.int8 if size < 128 else np.int64)
    for axis, length in zip(axes[1:], shape[1:], strict=True):
        key *= length
        key += axis
    keys = None
    if size > max(_MOST_DENSE_CELLS, 2 * len(key)):
        keys, key = np.unique(key, return_inverse=True)
        size = len(keys)
    repeats = records.samples
    samples = (counts(key, size) if repeats is None else np.bincount(key, repeats)).astype(float)
    filled = np.flatnonzero(samples)

    def summed(amounts: Floats | None) -> Floats | None:
        return None if amounts is None else np.bincount(key, amounts)[filled].astype(np.float64)

    weight = summed(records.weight)
    return CellSums(
        tuple(np.unravel_index(filled if keys is None else keys[filled], shape)),
        samples[filled],
        samples[filled] if weight is None else weight,
        summed(records.squared_weight),
    )


def sum_slices(
    records: Records, by: Column, axes: Sequence[Codes], shape: Sequence[int]
) -> Iterator[tuple[int, CellSums]]:
    """Yield the cells of each slice that has any weight, with the slice's position."""
    cells = sum_cells(records, [by.codes, *axes], [len(by.values), *shape])
    bounds = np.searchsorted(cells.axes[0], np.arange(len(by.values) + 1))
    for index, (start, stop) in enumerate(pairwise(bounds)):
        if cells.amount[start:stop].any():
            yield index, cells.part(slice(start, stop), cells.axes[1:])
