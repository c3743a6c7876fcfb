"""One model's input after the single pass over it, with its labels still as they were spelt."""

from collections.abc import Mapping
from functools import cached_property
from itertools import compress
from typing import Any, Self, TypeVar

import numpy as np
import polars as pl
from msgspec import Struct, field
from numpy.typing import NDArray

from reportgen.copying import replace
from reportgen.message import Message
from reportgen.provenance import Source
from reportgen.reading.float_precision import Precision, as_decimals, hundredths, nearest
from reportgen.reading.table import Table
from reportgen.stats.arrays import Bools, Floats, Ints, counts

Codes = NDArray[np.integer[Any]]
Selection = Bools | Codes
A = TypeVar("A", bound=NDArray[Any])
# Python looks through this many in less time than Polars takes to start a query.
FEW_VALUES = 500


class ReadingLog(Struct):
    """The choices made in reading, and the notes that the reader should check or act on."""

    choices: list[Message] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)


class Column(Struct, frozen=True, eq=False, dict=True):
    """Distinct texts, and for each record the position of its own. An empty cell is ''.

    `all_occur` spares a pass over the records where every text is known to be in use.
    `saved_as_text` says that even its digits were strings, which sort as text.
    """

    name: str
    values: pl.Series
    codes: Codes
    all_occur: bool = False
    saved_as_text: bool = False

    def take(self, selection: Selection) -> Self:
        return replace(self, codes=self.codes[selection], all_occur=False)

    @cached_property
    def occurs(self) -> Bools:
        flags = np.full(len(self.values), self.all_occur)
        if not self.all_occur:
            flags[self.codes] = True
        return flags

    @cached_property
    def counts(self) -> Ints:
        """Count the records that have each value."""
        return counts(self.codes, len(self.values))

    @cached_property
    def texts(self) -> list[str]:
        """Return the values that some record has."""
        return list(compress(self.values.to_list(), self.occurs))

    def has(self, texts: list[str]) -> Bools:
        flags = self._flags(texts)
        return flags[self.codes] if flags.any() else np.zeros(len(self.codes), np.bool_)

    def holds(self, text: str) -> bool:
        return bool(self._flags([text]).any())

    def _flags(self, texts: list[str]) -> Bools:
        if len(self.values) > FEW_VALUES:
            return self.values.is_in(texts).to_numpy()
        wanted = set(texts)
        return np.array([value in wanted for value in self.values.to_list()], np.bool_)

    def follows(self, other: "Column") -> bool:
        """Say whether the other column settles this one, as a model's id settles its name."""
        implied = np.zeros(len(other.values), self.codes.dtype)
        implied[other.codes] = self.codes
        return np.array_equal(implied[other.codes], self.codes)

    def recoded(self, numbers: Mapping[str, int]) -> Codes:
        """Return each record's number, given that of each text."""
        lookup = np.zeros(len(self.values), code_type(max(numbers.values(), default=0)))
        lookup[self.occurs] = [numbers[text] for text in self.texts]
        return lookup[self.codes]


def code_type(largest: int) -> type[np.integer[Any]]:
    return np.int8 if largest < 127 else np.int32


class ScoreColumns(Struct, frozen=True, eq=False):
    """A row of scores per record, NaN where one is missing: from columns, or from one list.

    `given` says that an option named the columns. `bin_width` is set if they were binned. With
    `by_class`, `values` holds only the groups' means, and the bins are there (see Binning).
    `precision` is the type they were stored in, and `in_percent` says they were divided by 100.
    """

    columns: tuple[str, ...]
    values: Floats
    is_list: bool = False
    given: bool = False
    bin_width: float | None = None
    by_class: pl.DataFrame | None = None
    precision: Precision = np.float64
    in_percent: bool = False
    has_percent_signs: bool = False

    def as_written(self, values: Floats) -> Floats:
        """Return some of the scores as the decimals that they stand for."""
        return values if self.in_percent else as_decimals(values, self.precision)

    def stored(self, value: float) -> float:
        """Return what this number would have become as one of the scores."""
        if self.precision is np.float64:
            return value
        kept = nearest(value * 100 if self.in_percent else value, self.precision)
        written = as_decimals(np.array([kept]), self.precision)
        return float((hundredths(written) if self.in_percent else written)[0])


class Records(Struct, frozen=True, eq=False):
    """One model's rows. Each record is a row, or a group of rows that agree in every column read.

    `row` is its first row. `samples` is how many it stands for, and None if that is always one.
    `weight` and `squared_weight` are its summed weight and squared weight. An unusable count or
    weight is NaN.

    `keys` are the columns that pair rows. `stacks` may tell models apart, and `model` is this one's
    name there. `clusters` and `folds` may group the records, until one of each is settled on.
    `wanted` marks the rows that meet --where, if the others had to be read too.
    """

    table: Table
    source: Source
    size: int
    actual: Column | None = None
    predicted: Column | None = None
    scores: ScoreColumns | None = None
    by: Mapping[str, Column] = field(default_factory=dict)
    stacks: tuple[Column, ...] = ()
    clusters: tuple[Column, ...] = ()
    folds: tuple[Column, ...] = ()
    model: str | None = None
    keys: Mapping[str, pl.Series] = field(default_factory=dict)
    row: Codes | None = None
    samples: Floats | None = None
    weight: Floats | None = None
    squared_weight: Floats | None = None
    wanted: Bools | None = None
    choices: tuple[Message, ...] = ()
    notes: tuple[Message, ...] = ()

    @property
    def truth(self) -> Column:
        assert self.actual is not None, "Only a file awaiting --actual-file has no actual labels."
        return self.actual

    @property
    def amount(self) -> Floats | None:
        """What each record adds to a cell of the matrix."""
        return self.samples if self.weight is None else self.weight

    @property
    def total(self) -> int:
        return self.size if self.samples is None else int(self.samples.sum())

    @property
    def unused_columns(self) -> list[str]:
        """Return the table's columns that have no role."""
        used = {name for each in self.source.columns.values() for name in each}
        return [name for name in self.table.columns if name not in used]

    def place(self, flagged: Bools) -> str:
        """Return the first of the flagged records, as a message names it."""
        return self.table.place(None if self.row is None else self.row[flagged].min())

    def take(self, selection: Selection) -> Self:
        at = np.flatnonzero(selection) if selection.dtype == np.bool_ else selection

        def part(values: A | None) -> Any:
            return None if values is None else values[at]

        return replace(
            self,
            size=len(at),
            actual=self.actual and self.actual.take(at),
            predicted=self.predicted and self.predicted.take(at),
            scores=self.scores and replace(self.scores, values=self.scores.values[at]),
            by={name: column.take(at) for name, column in self.by.items()},
            stacks=tuple(column.take(at) for column in self.stacks),
            clusters=tuple(column.take(at) for column in self.clusters),
            folds=tuple(column.take(at) for column in self.folds),
            keys={name: values.gather(at) for name, values in self.keys.items()},
            row=part(self.row),
            samples=part(self.samples),
            weight=part(self.weight),
            squared_weight=part(self.squared_weight),
            wanted=part(self.wanted),
        )

    def saying(self, *choices: Message) -> Self:
        """Return the records with these choices added to their log."""
        return replace(self, choices=(*self.choices, *choices))
