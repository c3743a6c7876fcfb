"""Read the lines below a delimited text's header, and learn what its columns usually hold."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from msgspec import Struct

from reportgen.reading.sources.delimited.quoting import Quoting, Record
from reportgen.reading.sources.file import File
from reportgen.reading.spelling import is_number

_MOST_VALUES = 20_000
_BATCH = 2_000


class DataLines(Struct, frozen=True):
    """The lines below the header.

    They start after `skipped` lines, in spreadsheet row `first_row`.
    """

    file: File
    separator: str
    line_end: str
    skipped: int
    first_row: int
    width: int
    header: list[str]
    has_quoted_header: bool

    def records(self, quoting: Quoting) -> Iterator[Record]:
        lines = islice(lines_of(self.file, self.line_end), self.skipped, None)
        return quoting.records(lines, self.separator)

    def place(self, index: int) -> str:
        return f"Row {self.first_row + index} of {self.file.name!r}"


def lines_of(file: File, line_end: str) -> Iterator[str]:
    """Yield the lines as Polars counts them: any other line end is an ordinary character."""
    with file.text() as text:
        text.reconfigure(newline=line_end)  # type: ignore[attr-defined]
        yield from text


def is_blank(fields: list[str]) -> bool:
    return not "".join(fields).strip()


class UsualValues(Struct, frozen=True, dict=True):
    """The values of one column in the rows that are beyond doubt."""

    counts: Counter[str]

    @cached_property
    def is_numeric(self) -> bool:
        numbers = sum(count for value, count in self.counts.items() if is_number(value))
        return numbers > 0.9 * self.counts.total()

    @cached_property
    def is_closed(self) -> bool:
        """Tell whether a new value is unlikely, because so few have occurred only once."""
        once = sum(count == 1 for count in self.counts.values())
        return len(self.counts) < _MOST_VALUES and 20 * (once + 0.25) <= self.counts.total()

    def knows(self, cell: str) -> bool:
        return cell.strip() in self.counts or (self.is_numeric and is_number(cell.strip()))

    def rejects(self, cell: str) -> bool:
        return bool(cell.strip()) and (self.is_numeric or self.is_closed) and not self.knows(cell)


def usual_values(rows: Iterable[list[str]], width: int) -> list[UsualValues]:
    """Return what each column holds in these rows, which are no wider than `width`."""
    columns: list[Counter[str]] = [Counter() for _ in range(width)]
    padded = (row + [""] * (width - len(row)) for row in rows)
    while batch := list(islice(padded, _BATCH)):
        for counts, cells in zip(columns, zip(*batch, strict=True), strict=True):
            if len(counts) < _MOST_VALUES:
                counts.update(filter(None, map(str.strip, cells)))
    return [UsualValues(counts) for counts in columns]
