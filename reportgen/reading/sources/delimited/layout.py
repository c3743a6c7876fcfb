"""Find the separator, the header and the columns in the first lines of a delimited text."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from reportgen.errors import OptionError
from reportgen.options import Options
from reportgen.reading import spelling
from reportgen.reading.columns import names
from reportgen.reading.sources import header
from reportgen.reading.sources.delimited.data_lines import is_blank
from reportgen.reading.sources.delimited.quoting import NONE, QuoteError, Quoting, quotings

# The comma comes late, as it also occurs in numbers and prose.
_SEPARATORS = "\t;|,"
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


class Layout(Struct, frozen=True, dict=True):
    """The first rows as one separator splits them, and the number of lines read after each.

    It `is_whole` unless a quotation mark stopped the splitting.
    """

    separator: str
    is_whole: bool
    rows: list[list[str]]
    lines_read: list[int]
    header: header.Header

    @property
    def top(self) -> list[str]:
        return self.rows[self.header.index]

    @cached_property
    def body(self) -> list[list[str]]:
        """Return the rows below the header, without blank ones and comments."""
        below = (row for row in self.rows[self.header.index + 1 :] if not is_blank(row))
        return [row for row in below if len(row) == len(self.top) or not row[0].startswith("#")]

    def merit(self) -> tuple[bool, bool, float]:
        """Grade how well the separator suits."""
        body, width = self.body, len(self.top)
        regular = sum(len(row) == width for row in body) / len(body) if body else 1
        return self.header.names_roles and width > 1, width > 1 and regular > 0.5, regular

    def fit(self) -> tuple[bool, bool, float]:
        """Grade how well the quoting suits.

        Rows may have one more field than the header, for a name.
        """
        widths, width = Counter(map(len, self.body)), len(self.top)
        even = max(widths[width], widths[width + 1]) / len(self.body) if self.body else 1
        return self.merit()[0], self.is_whole, even

    def is_table_of_words(self) -> bool:
        """Tell whether spaces separate fields here, and not the words of a name or a label."""
        widths = {len(row) - len(self.top) for row in self.body}
        is_one_name = names.is_one_role(" ".join(self.top))
        at_top = self.header.names_roles or self.header.index == 0
        # Under a header that names the roles, the whole text's check explains any uneven rows.
        is_even = widths in ({0}, {1}) or (self.header.names_roles and self.fit()[-1] > 0.8)
        return len(self.top) > 1 and is_even and at_top and not is_one_name


def best_layout(lines: Sequence[str], options: Options) -> Layout:
    if options.separator:
        return _layout(lines, _given_separator(options.separator), options)
    head = "".join(lines)
    # One column of numbers may have decimal commas.
    is_lone = not (options.no_header or options.matrix) and names.role_of(lines[0]) is not None
    if is_lone and not set(lines[0]) & set(_SEPARATORS) and all(map(_is_number, lines[1:])):
        return _layout(lines, ";", options)
    found = [separator for separator in _SEPARATORS if separator in head]
    layouts = (_layout(lines, separator, options) for separator in found or ",")
    best = max(layouts, key=Layout.merit)
    if best.merit()[0] or " " not in head:
        return best
    spaced = _layout(lines, " ", options)
    is_better = len(best.top) <= 1 or spaced.header.names_roles
    return spaced if is_better and spaced.is_table_of_words() else best


def _is_number(line: str) -> bool:
    return spelling.is_number(line.strip() or "0")


def _given_separator(given: str) -> str:
    separator = _SEPARATOR_NAMES.get(given.casefold(), given)
    if len(separator.encode(errors="replace")) != 1 or separator in '"\r\n':
        raise OptionError(f"--separator takes one ASCII character, or tab, not {given!r}.")
    return separator


def _layout(lines: Sequence[str], separator: str, options: Options) -> Layout:
    """Return the layout under the quoting that suits these lines.

    The quoting of the whole text is settled later, by `best_attempt`.
    """
    readings = quotings(options.quotes) if any('"' in line for line in lines) else [NONE]
    layouts = []
    for quoting in readings:
        layouts.append(layout := _split(lines, separator, quoting, options))
        if all(layout.fit()) and layout.fit()[-1] == 1:
            break
    return max(layouts, key=Layout.fit)


def _split(lines: Sequence[str], separator: str, quoting: Quoting, options: Options) -> Layout:
    rows, lines_read, is_whole = [], [0], True
    try:
        for record in quoting.records(lines, separator):
            rows.append(record.fields)
            lines_read.append(lines_read[-1] + len(record.lines))
    except QuoteError as error:
        # The first lines may well end within a field.
        is_whole = bool(rows) and error.open_lines > 0 and len(lines) == header.HEAD_ROWS
        rows.append([])
        lines_read.append(len(lines))
    return Layout(separator, is_whole, rows, lines_read[1:], header.find_header(rows, options))


def names_for_every_field(layout: Layout, lines: Sequence[str], options: Options) -> list[str]:
    """Return the header, with an unnamed column where every row has one more field by design."""
    found, body = header.column_names(layout.top, options) or [""], layout.body
    whole_rows = body[:-1] if len(lines) == header.HEAD_ROWS else body
    # The whole text's check names any row that differs from most.
    body = [row for row in whole_rows if len(row) == len(found) + 1]
    if 2 * len(body) <= len(whole_rows):
        return found
    if not any(row[-1] for row in body):
        return [*found, ""] if len(body) == len(whole_rows) else found
    start = layout.lines_read[layout.header.index]
    is_quoted = all(line.startswith('"') for line in lines[start - 1 : start + 1])
    # R's write.table gives its row names no header. A comma too many is more likely a decimal one.
    is_numbered = len(body) > 2 and all(row[0] == str(at) for at, row in enumerate(body, start=1))
    are_names = is_quoted or (is_numbered and layout.separator != ",")
    has_row_names = are_names and len({row[0] for row in body}) == len(body)
    return ["", *found] if has_row_names or options.matrix else found
