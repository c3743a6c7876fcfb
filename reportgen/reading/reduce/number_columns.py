"""Parse the columns of scores, counts and weights, in the notation of their first rows."""

import polars as pl

from reportgen.errors import InputError
from reportgen.reading.columns import cells
from reportgen.reading.columns.notation import Notation, signs
from reportgen.reading.reduce.grouping import Aliases
from reportgen.reading.table import ROW, Table


class NumberColumns:
    """The notation of each column: that of its first rows, until a later cell does not fit it."""

    def __init__(self, table: Table, aliases: Aliases) -> None:
        self._table = table
        self._columns = {alias: name for name, alias in aliases.scores.items()} | aliases.amounts
        self._notations: dict[str, Notation] = {}
        for alias, name in self._columns.items():
            sample = table.sample(name)
            is_text = sample.dtype in (pl.String, pl.Categorical, pl.Enum) and not table.remote
            if is_text and not cells.holds_lists(sample):
                quick = Notation.proposed(sample.cast(pl.String))
                self._notations[alias] = quick or self._of_every_row(alias)

    def parsed(self) -> list[pl.Expr]:
        """Give each column as numbers under its alias."""
        return [self._parsed(alias, name).alias(alias) for alias, name in self._columns.items()]

    def _parsed(self, alias: str, name: str) -> pl.Expr:
        column, sample = pl.col(name), self._table.sample(name)
        if notation := self._notations.get(alias):
            text = column.cast(pl.String)
            return cells.count_in(notation, text) if alias == "count" else notation.number(text)
        if cells.named_scores(sample):
            return column
        if cells.holds_lists(sample):
            return cells.number_list(column, sample)
        is_number = sample.dtype.is_numeric() or sample.dtype == pl.Boolean
        return (column if is_number else column.cast(pl.String)).cast(pl.Float64, strict=False)

    def revise(self, frame: pl.DataFrame) -> bool:
        """Look at all rows of the columns that left gaps in `frame`, and say if there were any."""

        def has_gaps(alias: str) -> bool:
            usable = frame.get_column(f"{alias}_ok", default=None)
            return frame[alias].has_nulls() if usable is None else not usable.all()

        unfit = [at for at, notation in self._notations.items() if notation.quick and has_gaps(at)]
        self._notations |= {alias: self._of_every_row(alias) for alias in unfit}
        return bool(unfit)

    def has_percent_signs(self, alias: str) -> bool:
        return self._notations.get(alias, Notation()).has_percent_signs

    def _of_every_row(self, alias: str) -> Notation:
        table, name = self._table, self._columns[alias]
        text = pl.col(name).cast(pl.String)
        rows = table.rows([name]).to_native()
        if table.sample_is_whole:
            notation = Notation.of(table.sample(name).cast(pl.String))
        else:
            seen = table.fetch(rows.select(signs(text)))
            notation = Notation.shown_by(seen.row(0, named=True))
        if notation.doubt and alias != "count":
            found = rows.filter(text.str.contains(notation.doubt.lstrip("-"), literal=True))
            row = table.fetch(found.select(pl.col(ROW).min())).item()
            raise InputError(notation.question(name, table.place(row)))
        return notation
