"""Build the tests for --where with <, <=, >, >= and != on numbers and dates."""

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from typing import Any

import narwhals as nw
import polars as pl

from reportgen.errors import InputError, OptionError
from reportgen.options import Options
from reportgen.reading import spelling
from reportgen.reading.columns import cells, dates
from reportgen.reading.columns.notation import Notation
from reportgen.reading.table import ROW, Table, trimmed

_SIGNS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "!=": operator.ne,
}
_NUMBER = r"(?i)^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf)$"
_CLOCK = re.compile(
    r"(?i)(?:T|[\s,:_]+)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*([AP]M)?\s*(Z|UTC|GMT)?([+-][\d:]+)?"
)


class Bounds:
    """The conditions on one column, other than =. An empty cell meets only !=."""

    def __init__(self, table: Table, column: str, options: Options) -> None:
        self._table, self._column, self._options = table, column, options
        self._sample = table.sample(column)
        if not cells.has_text_form(self._sample):
            raise InputError(f"The column {column!r} of {table.name!r} must hold one value a row.")
        self._text = trimmed(nw.col(column))
        self._blanks = ["", *spelling.EMPTY_SPELLINGS, "NaT", *options.missing]

    def test(self, sign: str, value: str, spellings: Sequence[str]) -> nw.Expr:
        """Compare with a value. For text, != rules out each of its `spellings`."""
        is_number = bool(re.match(_NUMBER, value))
        has_dates = dates.holds_dates(self._sample)
        bound = None if is_number and not has_dates else self._bound(value)
        if bound and (has_dates or sign != "!="):
            return self._on_dates(sign, bound, _moment(value, bound))
        if sign == "!=" and not (is_number and self._sample.dtype.is_numeric()):
            return ~self._text.is_in(spellings)
        if is_number and not has_dates:
            number = int(value) if re.fullmatch(r"-?\d{1,18}", value) else float(value)
            passes: nw.Expr = _SIGNS[sign](self._numbers, number)
            return passes.fill_null(sign == "!=")
        wanted = "a date" if has_dates else "a number, or a date"
        raise OptionError(
            f"--where {self._column + sign + value!r} needs {wanted} such as 2021-03-31 after "
            f"{sign}."
        )

    def _bound(self, value: str) -> date | None:
        (text,) = dates.day_texts(pl.Series([value]))
        if not re.search(r"\d\D+\d+\D+\d|\d{8}|\d\W*[A-Za-z]{3}|[A-Za-z]\W+\d+\W+\d", text):
            return None  # A month alone would leave open which of its days is meant.
        if not any(dates.parse(text, order) for order in ("dmy", "mdy", "ymd")):
            return None
        order = self._options.date_order
        return dates.read_days([text], self._column, order, lambda _: "--where")[text]

    @cached_property
    def _numbers(self) -> nw.Expr:
        cell, dtype = nw.col(self._column), self._sample.dtype
        if dtype.is_numeric():
            return nw.when(~cell.is_nan()).then(cell) if dtype.is_float() else cell
        text, notation = self._text, Notation.of(self._sample.cast(pl.String))
        if notation.doubt:
            raise InputError(notation.question(self._column, repr(self._table.name)))
        if notation.thousands:
            text = text.str.replace_all(notation.thousands, "", literal=True)
        if notation.decimal == ",":
            text = text.str.replace_all(",", ".", literal=True)
        is_number = text.str.contains(_NUMBER)
        if found := self._first(~is_number & ~self._text.is_in([*self._blanks, self._column])):
            raise InputError(
                f"The column {self._column!r} has {found[0]!r:.60} in {found[1]}, which is not a "
                "number for --where to compare. Correct it, or name it with --missing."
            )
        return nw.when(is_number).then(text).cast(nw.Float64)

    @cached_property
    def _day(self) -> nw.Expr:
        return trimmed(dates.day_of(self._column, self._sample))

    @cached_property
    def _days(self) -> dict[str, date]:
        def place(texts: Iterable[str]) -> str:
            found = self._first(self._day.is_in(list(texts)))
            return found[1] if found else repr(self._table.name)

        rows = self._table.rows([self._column]).select(day=self._day).unique()
        texts = set(self._table.fetch(rows)["day"]) - {*self._blanks, self._column}
        return dates.read_days(sorted(texts), self._column, self._options.date_order, place)

    def _on_dates(self, sign: str, bound: date, moment: datetime | None) -> nw.Expr:
        """Compare whole days, and the clock only near a bound that has a time of day."""
        holds, days = _SIGNS[sign], self._days
        # Two offsets can be 26 hours apart.
        reach = -1 if moment is None else 2 if moment.tzinfo else 0
        near = [text for text, day in days.items() if abs((day - bound).days) <= reach]
        passing = [text for text, day in days.items() if holds(day, bound) and text not in near]
        test = self._day.is_in(passing + self._blanks * (sign == "!=") or ["\n"])
        if moment is None or not near:
            return test
        rows = self._table.rows([self._column]).filter(self._day.is_in(near))
        found = self._table.fetch(rows.select(text=self._text, day=self._day).unique())
        kept = []
        for text, day in found.iter_rows():
            own = _moment(text, days[day]) or datetime.combine(days[day], datetime.min.time())
            if not (own.tzinfo and moment.tzinfo):
                own = own.replace(tzinfo=moment.tzinfo)
            if holds(own, moment):
                kept.append(text)
        return test | self._text.is_in(kept) if kept else test

    def _first(self, test: nw.Expr) -> tuple[str, str] | None:
        """Return the text and the place of the first cell that passes a test."""
        table = self._table
        rows = table.rows([self._column]).filter(test).with_columns(self._text)
        found = table.fetch(rows.head(1))
        if found.is_empty():
            return None
        return found[self._column][0], table.place(None if table.remote else found[ROW][0])


def _moment(text: str, day: date) -> datetime | None:
    """Add the text's time of day and offset to its day. Without a time there is no moment."""
    if re.fullmatch(r"\d{9,}(\.\d*)?([eE]\+?\d+)?", text):
        return datetime.fromtimestamp(dates.epoch_seconds(text), UTC)
    with suppress(ValueError):
        if re.search(r"\d[T ]\d", text):
            return datetime.fromisoformat(text)
    if not (found := _CLOCK.search(text)):
        return None
    hours, minutes, seconds, half, utc, offset = found.groups()
    hour = int(hours) % 12 + 12 * (half.upper() == "PM") if half else int(hours)
    start = datetime.combine(day, datetime.min.time(), UTC if utc else None)
    with suppress(ValueError):
        start = datetime.fromisoformat(f"{day}T00:00{offset}")
    return start + timedelta(hours=hour, minutes=int(minutes), seconds=float(seconds or 0))
