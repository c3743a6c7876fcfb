"""Try each way of quoting on the whole text, and take the one that it bears out."""

from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

from msgspec import Struct, field

from reportgen.errors import InputError
from reportgen.reading.sources.delimited.byte_scan import may_hide_rows
from reportgen.reading.sources.delimited.data_lines import DataLines, is_blank, usual_values
from reportgen.reading.sources.delimited.quoting import NONE, QuoteError, Quoting, Record, quotings

# Most programs that separate with these write quotation marks as they come.
_SELDOM_QUOTED = "\t "
_WITHOUT_MARKS = str.maketrans("", "", '\\"')


class ParseAttempt(Struct):
    """An attempt to parse the text with one quoting: how far it got, and what stopped it.

    `widths` counts the rows by their number of fields. Of the `spanning` records, which take
    several lines, those `like_rows` begin and end with what could be a row of its own.
    """

    quoting: Quoting
    widths: Counter[int] = field(default_factory=Counter)
    uneven: int = 0
    spanning: int = 0
    like_rows: int = 0
    has_quotes: bool = False
    has_escapes: bool = False
    reached: int = 0
    fault: str | None = None
    ends_open: bool = False


def try_reading(data: DataLines, quoting: Quoting) -> ParseAttempt:
    attempt = ParseAttempt(quoting)
    try:
        for record in data.records(quoting):
            width = len(record.fields)
            if width == data.width:
                attempt.widths[width] += 1
            elif width > data.width and not record.lines[0].startswith("#"):
                attempt.fault = too_many_fields(data, attempt.reached, width)
                break
            elif not is_blank(record.fields):
                attempt.widths[width] += 1
                attempt.uneven += 1
            if '"' in record.lines[0]:
                attempt.has_quotes = True
                attempt.has_escapes = attempt.has_escapes or '\\"' in "".join(record.lines)
                attempt.spanning += len(record.lines) > 1
                attempt.like_rows += _is_like_rows(data, record)
            attempt.reached += 1
    except QuoteError as error:
        attempt.ends_open = error.open_lines == 1
        attempt.fault = (
            f"{data.place(attempt.reached)} has a quotation mark that is not closed or not "
            "doubled. The file may be cut off; otherwise quote that field and double the marks "
            "in it. If no field of the file is quoted, add --quotes none."
        )
    return attempt


def too_many_fields(data: DataLines, index: int, count: int) -> str:
    return (
        f"{data.place(index)} has {count} fields, where the header has {data.width}. Put a value "
        f"that holds {data.separator!r} in double quotes, or name another --separator."
    )


def best_attempt(data: DataLines, option: str | None) -> ParseAttempt:
    """Return the reading that leaves the fewest uneven rows. Refuse if a rival fits as well."""
    attempts = list(_attempts(data, option))
    fitting = [attempt for attempt in attempts if not attempt.fault]
    # Where only the last line opens a field, nothing speaks against quoting.
    is_cut_off = attempts[0].ends_open and data.separator not in _SELDOM_QUOTED
    if option is None and (is_cut_off or data.has_quoted_header):
        fitting = [attempt for attempt in fitting if attempt.quoting is not NONE]
    if not fitting:
        faulty = (attempt for attempt in attempts if attempt.fault)
        raise InputError(str(max(faulty, key=lambda attempt: attempt.reached).fault))
    best = min(fitting, key=lambda attempt: attempt.uneven)
    if option is None and (hiding := _first_hiding_rows(data, best)) is not None:
        plain = next((attempt for attempt in attempts if attempt.quoting is NONE), None)
        plain = plain or try_reading(data, NONE)
        if data.separator in _SELDOM_QUOTED and not plain.fault:
            return plain
        raise InputError(
            f"{data.place(hiding)} opens a quotation mark that a later line closes, yet each of "
            f"those lines could be a row. Add --quotes {best.quoting.option} if they are one "
            "field, or --quotes none if quotation marks are ordinary text."
        )
    for rival in fitting:
        is_rival = rival.uneven == best.uneven and rival.quoting.option == "backslash"
        if is_rival and best.quoting.option == "double":
            _require_same_rows(data, best.quoting, rival.quoting)
    return best


def _attempts(data: DataLines, option: str | None) -> Iterator[ParseAttempt]:
    """Try the readings in turn, leaving out those that could change nothing."""
    is_settled, may_escape = False, True
    for quoting in quotings(option):
        if may_escape if quoting.option == "backslash" else not is_settled:
            yield (attempt := try_reading(data, quoting))
            if not attempt.fault:
                is_settled = is_settled or not (attempt.uneven and attempt.has_quotes)
                may_escape = attempt.has_escapes and (
                    quoting.option == "double" or attempt.uneven > 0
                )


def _is_like_rows(data: DataLines, record: Record) -> bool:
    ends = (record.lines[0], record.lines[-1])
    return len(record.lines) > 1 and all(
        end.count(data.separator) == data.width - 1 for end in ends
    )


def _first_hiding_rows(data: DataLines, attempt: ParseAttempt) -> int | None:
    """Return the first record whose lines look like rows, in their width and in their values."""
    if not may_hide_rows(attempt.like_rows, attempt.spanning):
        return None
    sure = (
        fields
        for fields, lines in data.records(attempt.quoting)
        if len(lines) == 1 and len(fields) == data.width
    )
    columns = usual_values(sure, data.width)
    first, known, foreign = None, 0, 0
    for index, record in enumerate(data.records(attempt.quoting)):
        if not _is_like_rows(data, record):
            continue
        first = index if first is None else first
        rows = [
            row for row, _ in NONE.records(record.lines, data.separator) if len(row) == data.width
        ]
        for column, own, *cells in zip(columns, record.fields, *rows, strict=False):
            quoted = Counter(cell for cell in cells if '"' not in cell) - Counter([own])
            known += sum(map(column.knows, quoted.elements()))
            foreign += sum(map(column.rejects, quoted.elements()))
    return None if foreign > 3 * known else first


def _require_same_rows(data: DataLines, one: Quoting, other: Quoting) -> None:
    def cells(quoting: Quoting) -> Iterator[list[str]]:
        for fields, _ in data.records(quoting):
            yield [cell.translate(_WITHOUT_MARKS) for cell in fields]

    for index, (ours, theirs) in enumerate(zip_longest(cells(one), cells(other))):
        if ours != theirs:
            raise InputError(
                f"{data.place(index)} has a backslash before a quotation mark, and can be read in "
                "two ways. Add --quotes backslash if that escapes the mark, as in files from Spark "
                "or R's write.table, or --quotes double if it is ordinary text."
            )
