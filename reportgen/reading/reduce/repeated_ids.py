"""See whether ids repeat anywhere in a file, during the pass that reads it."""

from collections.abc import Sequence

import polars as pl

from reportgen.reading.table import Table


class RepeatedIds:
    """A check for repeats in id columns whose first values are distinct. It adds marks to rows.

    Numbers that rise throughout are distinct, and that takes no memory to see. Other ids are
    marked with their hashes. If the rows are `merged` into groups, those take a pass of their own.
    """

    def __init__(self, table: Table, columns: Sequence[str], *, merged: bool) -> None:
        self._table, self._columns = table, columns
        self._rising = {name for name in columns if _rises(table.sample(name))}
        marked = [name for name in columns if name in self._rising or not merged]
        self.aliases = {name: f"_id_{at}" for at, name in enumerate(marked)}

    def marks(self) -> list[pl.Expr]:
        return [
            (_is_higher if name in self._rising else _hash)(name).alias(alias)
            for name, alias in self.aliases.items()
        ]

    def found_in(self, frame: pl.DataFrame) -> tuple[str, ...]:
        """Take the marks out of the rows that were read, and return the columns that repeat."""
        return tuple(name for name in self._columns if self._repeats(name, frame))

    def _repeats(self, name: str, frame: pl.DataFrame) -> bool:
        marks = frame.drop_in_place(self.aliases[name]) if name in self.aliases else None
        if marks is not None and name in self._rising and marks.all():
            return False
        if marks is None or name in self._rising:
            hashes = self._table.rows([name]).to_native().select(_hash(name))
            marks = self._table.fetch(hashes).to_series()
        elif "_wanted" in frame.columns:
            marks = marks.filter(frame["_wanted"])
        ordered = marks.drop_nulls().to_numpy(writable=True)
        ordered.sort()
        return bool((ordered[1:] == ordered[:-1]).any())


def _is_higher(name: str) -> pl.Expr:
    number = pl.col(name).cast(pl.Int64, strict=False)
    return (number > number.shift(fill_value=-(2**63))).fill_null(False)


def _hash(name: str) -> pl.Expr:
    return pl.when(pl.col(name).is_not_null()).then(pl.col(name).hash())


def _rises(sample: pl.Series) -> bool:
    numbers = sample.cast(pl.Int64, strict=False) if sample.dtype == pl.String else sample
    return numbers.dtype.is_integer() and not numbers.has_nulls() and numbers.is_sorted()
