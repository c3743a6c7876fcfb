"""Define the table that every input becomes: named columns that are fetched on demand."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from typing import Any, Self, cast

import narwhals as nw
import polars as pl
from msgspec import Struct, field
from narwhals.exceptions import NarwhalsError

from reportgen.errors import InputError, OptionError, ReportgenError, listing, suggestion
from reportgen.message import Message
from reportgen.periods import split_period

ROW = "_reportgen_row"
ROWS_PER_PART = 2**40
_SAMPLE_ROWS = 1_000
_REMOTE_SAMPLE_ROWS = 100
_SAMPLED_SINGLY = 16
_READ_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException, NarwhalsError, OSError)


class Table(Struct, frozen=True, eq=False, dict=True):
    """An opened input.

    `scan` gives the named columns as a lazy frame. Unless the table is `remote` (in Spark or
    DuckDB) that is a Polars frame, whose ROW column numbers the rows as the user would. `scan_head`
    gives the first rows, where `scan` would read far more. `find_fault` looks for the cause once
    the fast reader has failed. `parts` names a folder's files.

    `where` has an entry for each column that --where tests, with the texts that = accepts there.
    `bounds` holds the other tests.

    A `columnar` table reads one column far faster than all. In a `typed` one, a column is text only
    if it was saved as text.
    """

    name: str
    columns: tuple[str, ...]
    scan: Callable[[Sequence[str]], Any]
    digest: Callable[[], str | None] = lambda: None
    find_fault: Callable[[], str | None] = lambda: None
    choices: tuple[Message, ...] = ()
    parts: tuple[str, ...] = ()
    where: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    bounds: tuple[nw.Expr, ...] = ()
    remote: bool = False
    columnar: bool = False
    typed: bool = False
    scan_head: Callable[[Sequence[str], int], pl.LazyFrame | pl.DataFrame] | None = None
    original: "Table | None" = None  # As the user wrote it, if columns were since rewritten.

    @classmethod
    def of_values(
        cls, name: str, columns: tuple[str, ...], values: Callable[[str, int | None], pl.Series]
    ) -> Self:
        """Return a table of Python objects. `values` converts a column, or only its first cells."""
        converted = cache(values)

        def rows(wanted: Sequence[str], count: int | None = None) -> pl.DataFrame:
            with refusing(name, TypeError, ValueError):
                return pl.DataFrame([converted(column, count) for column in wanted])

        def scan(wanted: Sequence[str]) -> pl.LazyFrame:
            return rows(wanted).lazy().with_row_index(ROW, 1)

        def scan_head(wanted: Sequence[str], count: int) -> pl.DataFrame:
            return rows(wanted, count).with_row_index(ROW, 1)

        return cls(name, columns, scan, columnar=True, typed=True, scan_head=scan_head)

    def find(self, name: str) -> str | None:
        """Return the column of that name, if need be in another letter case."""
        if name in self.columns:
            return name
        alike = [column for column in self.columns if column.casefold() == name.strip().casefold()]
        return alike[0] if len(alike) == 1 else None

    def column(self, name: str, flag: str) -> str:
        """Return the column that an option names."""
        if found := self.find(name):
            return found
        raise OptionError(
            f"{self.name!r} has no column {name!r} for {flag}.{suggestion(name, self.columns)} "
            f"{self.its_columns}"
        )

    def sliced_by(self, by: str) -> str:
        """Return the name that a --by gives, without its period."""
        return by if self.find(by) else split_period(by)[0]

    @property
    def matched(self) -> list[str]:
        """Return the columns whose values --where names."""
        return [column for column, values in self.where.items() if values]

    @property
    def its_columns(self) -> str:
        return f"Its columns are {listing(self.columns, 30)}."

    def place(self, row: int | None) -> str:
        """Return a row as a message names it."""
        if row is None:
            return repr(self.name)
        file, number = self.locate(row)
        return f"row {number} of {file!r}"

    def locate(self, row: int) -> tuple[str, int]:
        """Return the file that holds a row, and the row's number in it."""
        part, number = divmod(int(row), ROWS_PER_PART)
        return self.parts[part] if self.parts else self.name, number

    def every_row(self, columns: Sequence[str]) -> nw.LazyFrame[Any]:
        needed = list(dict.fromkeys([*columns, *self.where]))
        frame: nw.LazyFrame[Any] = nw.from_native(self.scan(needed))
        return frame

    def wanted(self) -> nw.Expr:
        """Tell whether a row meets `where`."""
        tests = (
            trimmed(nw.col(column)).is_in(values) for column, values in self.where.items() if values
        )
        return nw.all_horizontal(*tests, *self.bounds, ignore_nulls=True)

    def rows(self, columns: Sequence[str]) -> nw.LazyFrame[Any]:
        frame = self.every_row(columns)
        return frame.filter(self.wanted()) if self.where else frame

    def fetch(self, frame: nw.LazyFrame[Any] | pl.LazyFrame) -> pl.DataFrame:
        """Run a query on this table."""
        with self.refusing():
            if isinstance(frame, nw.LazyFrame) and frame.implementation.is_duckdb():
                # Narwhals would go through pyarrow, which DuckDB does not bring along.
                return pl.DataFrame(frame.to_native())
            if isinstance(frame, nw.LazyFrame) and self.remote:
                return cast(pl.DataFrame, frame.collect("polars").to_native())
            local: pl.LazyFrame = frame.to_native() if isinstance(frame, nw.LazyFrame) else frame
            return local.collect(engine="streaming")

    def head(self, columns: Sequence[str], count: int) -> pl.DataFrame:
        with self.refusing():
            if self.scan_head and not self.where:
                first = self.scan_head(columns, count)
                return first.collect() if isinstance(first, pl.LazyFrame) else first
            return self.fetch(self.rows(columns).head(count))

    @cached_property
    def _sampled(self) -> dict[str, pl.Series]:
        return {}

    def sample(self, column: str) -> pl.Series:
        """Return a column's first cells, by which its role is confirmed."""
        if column not in self._sampled:
            size = _REMOTE_SAMPLE_ROWS if self.remote else _SAMPLE_ROWS
            self._sampled.update(self.head(self._sampled_with(column), size).rechunk().to_dict())
        return self._sampled[column]

    @cached_property
    def _sampled_texts(self) -> dict[str, list[str | None]]:
        return {}

    def sample_texts(self, column: str) -> list[str | None]:
        """Return a sample that has a text form. Python counts so few faster than Polars does."""
        if column not in self._sampled_texts:
            self._sampled_texts[column] = self.sample(column).cast(pl.String).to_list()
        return self._sampled_texts[column]

    def _sampled_with(self, column: str) -> Sequence[str]:
        if (self.columnar or self.remote) and len(self._sampled) < _SAMPLED_SINGLY:
            return [column]
        if not self.remote:
            return self.columns
        # So many are a score for each class, and a query for each would be slow.
        schema = self.every_row(self.columns).collect_schema()
        return [name for name, dtype in schema.items() if name == column or dtype.is_float()]

    @cached_property
    def sample_size(self) -> int:
        if self.remote:
            first = self.rows(self.columns[:1]).head(_REMOTE_SAMPLE_ROWS)
            return int(self.fetch(first.select(nw.len())).item())
        return len(self.sample(self.columns[0])) if self.columns else 0

    @property
    def sample_is_whole(self) -> bool:
        return not self.remote and self.sample_size < _SAMPLE_ROWS

    @contextmanager
    def refusing(self) -> Iterator[None]:
        with refusing(self.name, Exception if self.remote else OSError, find_fault=self.find_fault):
            yield


@contextmanager
def refusing(
    name: str,
    *expected: type[Exception],
    find_fault: Callable[[], str | None] = lambda: None,
) -> Iterator[None]:
    """Turn a library's failure to read into a refusal, worded by `find_fault` if it finds one."""
    try:
        yield
    except ReportgenError:
        raise
    except _READ_ERRORS + expected as error:
        cause = getattr(error, "strerror", None) or str(error).strip().partition("\n")[0]
        raise InputError(find_fault() or f"{name!r} cannot be read: {cause!r:.200}.") from error


def trimmed(cell: nw.Expr) -> nw.Expr:
    """Return a cell as trimmed text, which is empty for a null."""
    return cell.cast(nw.String).fill_null("").str.strip_chars()


def table_of(name: str, frame: pl.LazyFrame, *, columnar: bool = False) -> Table:
    """Return a table over a Polars frame, whose query planner drops the columns not asked for."""
    names = frame.collect_schema().names()
    numbered = frame if ROW in names else frame.with_row_index(ROW, 1)
    columns = tuple(name for name in names if name != ROW)
    return Table(
        name, columns, lambda wanted: numbered.select(ROW, *wanted), columnar=columnar, typed=True
    )


def unique_names(header: Sequence[str | None]) -> list[str]:
    """Return trimmed column names.

    An empty one becomes its position, and a repeated one gets a number.
    """
    names: dict[str, None] = {}
    for position, cell in enumerate(header, start=1):
        name = first = (cell or "").strip() or f"(column {position})"
        if name == "*" or (name.startswith("^") and name.endswith("$")):
            name = first = f"({name})"  # Polars would take these for patterns.
        repeat = 1
        while name in names:
            repeat += 1
            name = f"{first} ({repeat})"
        names[name] = None
    return list(names)
