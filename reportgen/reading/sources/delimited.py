"""CSV, TSV and their kin."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import Literal

import polars as pl

from reportgen.errors import InputError, OptionError
from reportgen.options import Options
from reportgen.reading import names, spelling
from reportgen.reading.sources import header
from reportgen.reading.sources.file import File
from reportgen.reading.table import ROW, Table, unique_names

# The comma comes late, as it also occurs in numbers and prose.
_SEPARATORS = "\t;|,"
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_RULE = re.compile(r"[\s|:+]*(-{2,}[\s|:+]*)+")
_LONGEST_FIELD = 100_000  # Python's csv module stops a little above this.


@dataclass(frozen=True)
class _Layout:
    """The first rows as one separator splits them, and the number of lines read after each."""

    separator: str
    quoted: bool
    rows: list[list[str]]
    lines_read: list[int]
    header: header.Header

    @property
    def top(self) -> list[str]:
        return self.rows[self.header.index]

    @cached_property
    def body(self) -> list[list[str]]:
        return [row for row in self.rows[self.header.index + 1 :] if "".join(row).strip()]

    def merit(self) -> tuple[bool, bool, float]:
        body, width = self.body, len(self.top)
        regular = sum(len(row) == width for row in body) / len(body) if body else 1
        return self.header.names_roles and width > 1, width > 1 and regular > 0.5, regular

    def is_table_of_words(self) -> bool:
        """Whether spaces separate fields here, and not the words of a name or a label."""
        widths = {len(row) - len(self.top) for row in self.body}
        is_one_name = names.is_one_role(" ".join(self.top))
        at_top = self.header.names_roles or self.header.index == 0
        return len(self.top) > 1 and widths in ({0}, {1}) and at_top and not is_one_name


def open_delimited(file: File, options: Options) -> Table:
    with file.text() as text:
        lines = list(islice(text, header.HEAD_ROWS))
    layout = _best_layout(lines, options)
    columns = unique_names(_names_for_every_field(layout, lines, options))
    has_row_names = len(columns) > len(layout.top) and columns[0] == unique_names([""])[0]
    row_names = ("The first field of each row was read as its name.",) if has_row_names else ()
    top_rows = layout.header.index + (not options.no_header)
    skipped = [0, *layout.lines_read][top_rows]
    if skipped < len(lines) and _RULE.fullmatch(lines[skipped][:1000]):
        skipped, top_rows = skipped + 1, top_rows + 1
    scan_csv = partial(
        pl.scan_csv,
        file.content,
        has_header=False,
        separator=layout.separator,
        quote_char='"' if layout.quoted else None,
        eol_char="\r" if lines[0].endswith("\r") else "\n",
        skip_lines=skipped,
        schema=dict.fromkeys(columns, pl.String),
        missing_columns="insert",
        truncate_ragged_lines=False,
        raise_if_empty=False,
        glob=False,
    )

    def scan(wanted: Sequence[str], n_rows: int | None = None) -> pl.LazyFrame:
        # Testing every column also keeps Polars from shifting the values of a row with too many
        # fields, which it does silently when it parses only some.
        return filled_rows(scan_csv(n_rows=n_rows), top_rows + 1, wanted)

    def scan_head(wanted: Sequence[str], count: int) -> pl.LazyFrame:
        # A limit behind the filter would let Polars read far ahead.
        head = scan(wanted, 2 * count).head(count).collect()
        return head.lazy() if len(head) else scan(wanted).head(count)

    return Table(
        file.name,
        tuple(columns),
        scan,
        scan_head=scan_head,
        find_fault=partial(_find_fault, file, layout, skipped, len(columns)),
        choices=header.title_choices(layout.rows, layout.header) + row_names,
    )


def _best_layout(lines: Sequence[str], options: Options) -> _Layout:
    if options.separator:
        return _layout(lines, _given_separator(options.separator), options)
    head = "".join(lines)
    # One column of numbers may have decimal commas.
    is_lone = not (options.no_header or options.matrix) and names.role_of(lines[0]) is not None
    if is_lone and not set(lines[0]) & set(_SEPARATORS) and all(map(_is_number, lines[1:])):
        return _layout(lines, ";", options)
    found = [separator for separator in _SEPARATORS if separator in head]
    layouts = (_layout(lines, separator, options) for separator in found or ",")
    best = max(layouts, key=_Layout.merit)
    if len(best.top) > 1:
        return best
    if " " in head and (spaced := _layout(lines, " ", options)).is_table_of_words():
        return spaced
    return best


def _is_number(line: str) -> bool:
    return spelling.is_number(line.strip() or "0")


def filled_rows(frame: pl.LazyFrame, first_row: int, wanted: Sequence[str]) -> pl.LazyFrame:
    """Some columns of the rows that are not blank, with their numbers."""
    columns = frame.collect_schema().names()
    first = pl.col(columns[0]).cast(pl.String).str.strip_chars_start() != ""
    filled = pl.any_horizontal(first, pl.col(columns[1:]).is_not_null())
    # Filtering before the columns are narrowed takes Polars quadratic time to plan.
    narrow = frame.with_row_index(ROW, first_row).select(ROW, *wanted, _filled=filled)
    return narrow.filter("_filled").drop("_filled")


def _given_separator(given: str) -> str:
    separator = _SEPARATOR_NAMES.get(given.casefold(), given)
    if len(separator.encode(errors="replace")) != 1 or separator in '"\r\n':
        raise OptionError(f"--separator takes one ASCII character, or tab, not {given!r}.")
    return separator


def _layout(lines: Sequence[str], separator: str, options: Options) -> _Layout:
    # In a file that quotes no field, a quotation mark is an ordinary character, as in 5" nail.
    opens_field = re.compile(f'(^|{re.escape(separator)})"')
    quoted = any(map(opens_field.search, lines)) or not any('"' in line for line in lines)
    long_field = re.compile(f'([^"{re.escape(separator)}]{{1000}})[^"\r\n{re.escape(separator)}]+')
    short = (long_field.sub(r"\1", line) if len(line) > _LONGEST_FIELD else line for line in lines)
    reader = csv.reader(short, delimiter=separator, quoting=_quoting(quoted))
    rows, lines_read = [], []
    try:
        for row in reader:
            rows.append(row)
            lines_read.append(reader.line_num)
    except csv.Error:
        rows.append([])  # A field too long for Python; the rows so far show the layout.
        lines_read.append(reader.line_num)
    return _Layout(separator, quoted, rows, lines_read, header.find_header(rows, options))


def _quoting(quoted: bool) -> Literal[0, 3]:
    return csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE


def _names_for_every_field(layout: _Layout, lines: Sequence[str], options: Options) -> list[str]:
    """The header, with an unnamed column where every row has one more field by design."""
    found, body = header.column_names(layout.top, options) or [""], layout.body
    whole_rows = body[:-1] if len(lines) == header.HEAD_ROWS else body
    if not whole_rows or any(len(row) != len(found) + 1 for row in whole_rows):
        return found
    if not any(row[-1] for row in whole_rows):
        return [*found, ""]
    start = layout.lines_read[layout.header.index]
    is_quoted = all(line.startswith('"') for line in lines[start - 1 : start + 1])
    # R's write.table gives its row names no header. A comma too many is more likely a decimal one.
    is_numbered = len(body) > 2 and all(row[0] == str(at) for at, row in enumerate(body, start=1))
    are_names = is_quoted or (is_numbered and layout.separator != ",")
    has_row_names = are_names and len({row[0] for row in body}) == len(body)
    return ["", *found] if has_row_names or options.matrix else found


def _find_fault(file: File, layout: _Layout, skipped: int, width: int) -> str | None:
    """Read the file again, slowly, for the row that Polars does not name."""
    stray_quote = None
    with file.text() as text:
        lines = islice(text, skipped, None)
        reader = csv.reader(
            lines, delimiter=layout.separator, quoting=_quoting(layout.quoted), strict=True
        )
        start = skipped + 1
        try:
            for row in reader:
                if len(row) > width:
                    raise InputError(
                        f"Row {start} of {file.name!r} has {len(row)} fields, where the header has "
                        f"{width}. Put a value that holds {layout.separator!r} in double quotes, "
                        "or name another --separator."
                    )
                if stray_quote is None and any(cell.count('"') % 2 for cell in row):
                    stray_quote = start
                start = skipped + reader.line_num + 1
        except csv.Error:
            stray_quote = start
    if stray_quote is None:
        return None
    return (
        f"Row {stray_quote} of {file.name!r} has a quotation mark that is not closed or not "
        "doubled. The file may be cut off; otherwise quote that field and double the marks in it."
    )
