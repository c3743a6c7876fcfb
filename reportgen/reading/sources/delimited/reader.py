"""Read CSV, TSV and their kin."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections.abc import Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import polars as pl
from msgspec import Struct

from reportgen.message import Message, message
from reportgen.options import Options
from reportgen.reading.sources import header
from reportgen.reading.sources.delimited.byte_scan import ByteScan
from reportgen.reading.sources.delimited.data_lines import DataLines, lines_of
from reportgen.reading.sources.delimited.layout import best_layout, names_for_every_field
from reportgen.reading.sources.delimited.quote_detection import best_attempt, try_reading
from reportgen.reading.sources.delimited.quoting import DOUBLED, NONE, quotings
from reportgen.reading.sources.delimited.ragged_rows import RowFilter
from reportgen.reading.sources.file import File
from reportgen.reading.table import ROW, Table, unique_names

_RULE = re.compile(r"[\s|:+]*(-{2,}[\s|:+]*)+")
_WIDE = 12  # With fewer columns, parsing them all is as quick as counting each row's fields.
_PARSED_AT_ONCE = 4_000
_QUOTING_CHOICES = {
    "backslash": (message("backslash_escapes"),),
    "none": (message("quotes_as_text"),),
}


class _Checked(Struct, frozen=True):
    """Text that Polars splits into the right rows, once it has skipped some lines.

    If it `is_regular`, no row has a field too many and all `blank_rows` are known, so unused
    columns need no parsing.
    """

    content: Path | bytes
    skipped: int
    quoted: bool
    choices: tuple[Message, ...] = ()
    is_regular: bool = False
    blank_rows: Sequence[int] = ()


def open_delimited(file: File, options: Options) -> Table:
    line_end = _line_end(file)
    lines = list(islice(lines_of(file, line_end), header.HEAD_ROWS))
    layout = best_layout(lines, options)
    columns = unique_names(names_for_every_field(layout, lines, options))
    has_row_names = len(columns) > len(layout.top) and columns[0] == unique_names([""])[0]
    row_names = (message("row_names"),) if has_row_names else ()
    top_rows = layout.header.index + (not options.no_header)
    skipped = [0, *layout.lines_read][top_rows]
    if skipped < len(lines) and _RULE.fullmatch(lines[skipped][:1000]):
        skipped, top_rows = skipped + 1, top_rows + 1
    top_line = lines[layout.lines_read[layout.header.index] - 1].strip()
    is_quoted = not options.no_header and top_line.startswith('"') and top_line.endswith('"')
    data = DataLines(
        file, layout.separator, line_end, skipped, top_rows + 1, len(columns), layout.top, is_quoted
    )
    checked = _check(data, options, line_end == "\n" and not lines[0].endswith("\r\r\n"))
    scan_csv = partial(
        pl.scan_csv,
        checked.content,
        has_header=False,
        separator=layout.separator,
        quote_char='"' if checked.quoted else None,
        skip_lines=checked.skipped,
        schema=dict.fromkeys(columns, pl.String),
        missing_columns="insert",
        truncate_ragged_lines=False,
        raise_if_empty=False,
        glob=False,
    )

    def scan(wanted: Sequence[str], n_rows: int | None = None) -> pl.LazyFrame:
        if checked.is_regular:
            rows = scan_csv(n_rows=n_rows).with_row_index(ROW, top_rows + 1).select(ROW, *wanted)
            blank = [top_rows + 1 + index for index in checked.blank_rows]
            return rows.filter(~pl.col(ROW).is_in(blank)) if blank else rows
        # Testing every column also keeps Polars from shifting the values of a row with too many
        # fields, which it does silently when it parses only some.
        return filled_rows(scan_csv(n_rows=n_rows), top_rows + 1, wanted)

    def scan_head(wanted: Sequence[str], count: int) -> pl.DataFrame:
        if checked.is_regular and len(wanted) > _PARSED_AT_ONCE:
            # Polars parses in chunks, and each column of each chunk has its overhead.
            middle = len(wanted) // 2
            left, right = (scan_head(half, count) for half in (wanted[:middle], wanted[middle:]))
            return left.hstack(right.drop(ROW))
        # A limit behind the filter would let Polars read far ahead.
        head = scan(wanted, 2 * count).head(count).collect()
        may_have_blanks = checked.blank_rows or not checked.is_regular
        later_lines = islice(lines_of(file, line_end), 2 * count, None)
        if len(head) < count and may_have_blanks and any(later_lines):
            # Blank lines used up the limit, and a short head would pass for the whole file.
            head = scan(wanted).head(count).collect()
        return head.rechunk()

    def find_fault() -> str | None:
        # The exact check has already found whatever fault rewritten text had.
        is_as_saved = checked.content is file.content
        return try_reading(data, DOUBLED if checked.quoted else NONE).fault if is_as_saved else None

    return Table(
        file.name,
        tuple(columns),
        scan,
        scan_head=scan_head,
        find_fault=find_fault,
        choices=header.title_choices(layout.rows, layout.header) + row_names + checked.choices,
    )


def filled_rows(frame: pl.LazyFrame, first_row: int, wanted: Sequence[str]) -> pl.LazyFrame:
    """Return some columns of the rows that are not blank, with their numbers."""
    columns = frame.collect_schema().names()
    first = pl.col(columns[0]).cast(pl.String).str.strip_chars_start() != ""
    filled = pl.any_horizontal(first, pl.col(columns[1:]).is_not_null())
    # Filtering before the columns are narrowed takes Polars quadratic time to plan.
    narrow = frame.with_row_index(ROW, first_row).select(ROW, *wanted, _filled=filled)
    return narrow.filter("_filled").drop("_filled")


def _line_end(file: File) -> str:
    with file.text() as text:
        first = "".join(islice(text, 2))
    return "\r" if re.match(r"[^\r\n]*\r(?!\r?\n)", first) else "\n"


def _check(data: DataLines, options: Options, has_usual_ends: bool) -> _Checked:
    """Account for every line, by the quickest means that the text allows."""
    if has_usual_ends and (checked := _check_quickly(data, options)):
        return checked
    attempt = best_attempt(data, options.quotes)
    choices = _QUOTING_CHOICES.get(attempt.quoting.option, ()) if attempt.has_quotes else ()
    if has_usual_ends and attempt.quoting is NONE and not attempt.uneven:
        return _Checked(data.file.content, data.skipped, quoted=False, choices=choices)
    row_filter = RowFilter(data, attempt, may_be_short=bool(options.matrix))
    with io.TextIOWrapper(content := io.BytesIO(), "utf-8", newline="") as text:
        csv.writer(text, delimiter=data.separator).writerows(row_filter.rows())
        text.flush()
        return _Checked(content.getvalue(), 0, quoted=True, choices=choices + row_filter.choices())


def _check_quickly(data: DataLines, options: Options) -> _Checked | None:
    """Return the file as it is, if all its rows are full and its quotation marks leave no doubt."""
    scan = ByteScan(ord(data.separator), data.width, is_regular=data.width >= _WIDE)
    with data.file.open() as stream:
        if stream.read(len(BOM_UTF8)) != BOM_UTF8:
            stream.seek(0)
        for _ in range(data.skipped):
            stream.readline()
        if not scan.passes(stream, quoted=options.quotes != "none"):
            return None
    if scan.has_quotes and options.quotes == "backslash":
        return None
    rivals = quotings("backslash") if scan.has_escapes and not options.quotes else []
    if any(not try_reading(data, rival).fault for rival in rivals):
        return None
    content = data.file.content
    return _Checked(content, data.skipped, scan.has_quotes, (), scan.is_regular, scan.blank_rows)
