"""Tell rows that only leave out their last cells from comments, footers and broken rows."""

from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from reportgen.errors import InputError
from reportgen.message import Message, message
from reportgen.reading.sources.delimited.data_lines import (
    DataLines,
    UsualValues,
    is_blank,
    usual_values,
)
from reportgen.reading.sources.delimited.quote_detection import ParseAttempt, too_many_fields
from reportgen.reading.sources.delimited.quoting import Record


class RowFilter(Struct, dict=True):
    """A filter of lines that are not rows.

    `comments` and `footers` count the lines that `rows` has passed over.
    """

    data: DataLines
    attempt: ParseAttempt
    may_be_short: bool
    comments: int = 0
    footers: int = 0

    def rows(self) -> Iterator[list[str]]:
        """Yield every row's fields.

        A line that is no row has none, so the rest keep their numbers.
        """
        footer: str | None = None
        after_blank = False
        for index, record in enumerate(self.data.records(self.attempt.quoting)):
            fields = record.fields
            if len(fields) != self.data.width and is_blank(fields):
                fields, after_blank = [], True
            elif len(fields) == self.data.width or self._is_row(index, record):
                if footer and not is_blank(fields):
                    raise InputError(footer)
                after_blank = is_blank(fields)
            elif fields == self.data.header:
                fields = []
            elif record.lines[0].startswith("#"):
                fields, self.comments = [], self.comments + 1
            elif after_blank or (len(fields) == 1 and _is_remark(record)):
                footer = footer or self._too_few_fields(index, record)
                fields, self.footers = [], self.footers + 1
            else:
                raise InputError(footer or self._too_few_fields(index, record))
            yield fields

    def choices(self) -> tuple[Message, ...]:
        counts = {"comment_lines_skipped": self.comments, "footer_lines_skipped": self.footers}
        return tuple(message(code, count=count) for code, count in counts.items() if count)

    @cached_property
    def _sure_widths(self) -> set[int]:
        """Return the header's width, and a lesser one that most rows have."""
        ((usual, count),) = self.attempt.widths.most_common(1)
        is_habit = 1 < usual < self.data.width and 2 * count > self.attempt.widths.total()
        return {self.data.width, usual} if is_habit else {self.data.width}

    @cached_property
    def _columns(self) -> list[UsualValues]:
        rows = (fields for fields, _ in self.data.records(self.attempt.quoting))
        return usual_values((row for row in rows if len(row) in self._sure_widths), self.data.width)

    def _is_row(self, index: int, record: Record) -> bool:
        """Tell whether a line with an unusual number of fields holds what rows hold."""
        fields = record.fields
        if len(fields) > self.data.width:
            if self._columns[-1].knows(fields[-1]):
                raise InputError(too_many_fields(self.data, index, len(fields)))
            return False
        if self.may_be_short or len(fields) in self._sure_widths:
            return True
        if self.attempt.uneven == 1 and not _is_ended(record):
            return False
        cells = list(zip(self._columns, fields, strict=False))
        return any(column.knows(cell) for column, cell in cells) and not any(
            column.rejects(cell) and not self._is_label_elsewhere(cell) for column, cell in cells
        )

    def _is_label_elsewhere(self, cell: str) -> bool:
        """Tell whether another column has it, as when a class is predicted for the first time."""
        return any(column.is_closed and cell.strip() in column.counts for column in self._columns)

    def _too_few_fields(self, index: int, record: Record) -> str:
        cause = (
            "If a value has a line break, put it in double quotes. If the line is no row, remove "
            f"it; if its last cells are empty, add a {self.data.separator!r} for each."
            if _is_ended(record)
            else "The file seems to be cut off there. Write it again, or remove that line."
        )
        return (
            f"{self.data.place(index)} has only {len(record.fields)} of the table's "
            f"{self.data.width} fields. {cause}"
        )


def _is_ended(record: Record) -> bool:
    return record.lines[-1].endswith(("\n", "\r"))


def _is_remark(record: Record) -> bool:
    """Tell whether a lone field is a whole line of words, such as `(40 rows)`."""
    text = record.fields[0].strip()
    return " " in text and (_is_ended(record) or text.endswith(")"))
