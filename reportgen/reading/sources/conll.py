"""Read CoNLL text: a token and its tags on each line, and a blank line after each sentence."""

import numpy as np
import polars as pl

from reportgen.errors import InputError
from reportgen.options import Options
from reportgen.reading.columns import names
from reportgen.reading.sources.file import File
from reportgen.reading.table import ROW, Table
from reportgen.reading.tag_schemes import DOCUMENT_START, are_tags, may_be_tag, parse

SENTENCE = "sentence"
LONE_TAG = "tag"
_HEAD_BYTES = 1 << 16
_LONGEST_SENTENCE = 200  # More tokens with no blank line are taken for unmarked sentences.
_BOUNDARIES = (DOCUMENT_START, "-X-")  # The second is conlleval's.


def open_conll(file: File, options: Options) -> Table | None:
    """Return a row for each token, or None if the text is something else."""
    if options.matrix or options.separator not in (None, " ", "\t"):
        return None
    start = file.read(_HEAD_BYTES)
    head = start.decode("utf-8-sig", "replace").splitlines()
    head = head[:-1] if len(start) == _HEAD_BYTES else head
    tokens = (line for line in head if line.strip() and not line.startswith(("#", *_BOUNDARIES)))
    if not ((first := next(tokens, "")) and _ends_in_tag(first)):
        return None
    lines = [first, *tokens]
    separator = "\t" if all(map(_is_split_by_tabs, lines)) else None
    rows = [[field.strip() for field in line.rstrip().split(separator)] for line in lines]
    has_blanks = any(not line.strip() for line in head[:-1])
    if (tags := _tag_columns(rows, has_blanks, options)) == 0:
        return None
    widths = [len(row) for row in rows]
    width = max(sorted(set(widths)), key=widths.count)
    columns = _names(width, tags, options)
    frame = _tokens(file, separator or " ", columns, min(tags, width))
    if len(frame) <= _LONGEST_SENTENCE or frame[SENTENCE][-1] > 1:
        columns.append(SENTENCE)
    return Table(
        file.name, tuple(columns), lambda wanted: frame.lazy().select(ROW, *wanted), columnar=True
    )


def _ends_in_tag(line: str) -> bool:
    """Tell a token's line from a header, which may end in y_pred."""
    ends = (line.split()[-1], line.rstrip().rpartition("\t")[2])
    return any(parse(end) or (may_be_tag(end) and not names.role_of(end)) for end in ends)


def _is_split_by_tabs(line: str) -> bool:
    """Tell whether tabs alone part the fields, so that a token or a type may hold a space."""
    *before, last = line.rstrip().split("\t")
    if not before or " \t" in line or "\t " in line or "\t\t" in line:
        return False
    ends = (field.rpartition(" ") for field in (before[-1], last))
    return not any(space and may_be_tag(end) for _, space, end in ends)


def _tag_columns(rows: list[list[str]], has_blanks: bool, options: Options) -> int:
    """Count the last columns, up to two, that hold tags. A header is no tag, so it gives none."""
    found: set[str] = set()
    count = 0
    for back in (1, 2):
        cells = [row[-back] for row in rows if len(row) >= back]
        tags = set(filter(may_be_tag, set(cells)))
        if not cells or cells[0] not in tags or 2 * sum(map(tags.__contains__, cells)) < len(cells):
            break
        found, count = found | set(cells), back
    is_plain = are_tags(found) or (has_blanks and "O" in found) or options.task == "entities"
    return count if is_plain else 0


def _names(width: int, tags: int, options: Options) -> list[str]:
    numbers = [str(at) for at in range(1, width + 1)]
    given = (options.actual, *options.predicted, options.cluster, options.weight, *options.by)
    if options.no_header or any(name in numbers for name in given):
        return numbers
    last = [LONE_TAG] if tags == 1 or options.actual_file else ["actual", "predicted"]
    return [*["token", *numbers[1:]][: width - len(last)], *last]


def _text(file: File, separator: str) -> str:
    """Return the text with one separator between fields, and a bare line feed after each line."""
    with file.text() as stream:
        text = stream.read() + "\n"
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if separator == " ":
        text = text.replace("\t", " ")
    whole = pl.Series([text]).str.replace_all(r"[ \t]+\n", "\n")
    return str((whole.str.replace_all("  +", " ") if separator == " " else whole).item())


def _tokens(file: File, separator: str, header: list[str], tags: int) -> pl.DataFrame:
    """Return each token's line number, sentence and fields, which are counted from the right."""
    text, width = _text(file, separator), len(header)
    # One split of the whole text is several times faster than a split of each line.
    fields = pl.Series([text.replace("\n", separator)]).str.split(separator)[0]
    content = np.frombuffer(text.encode(), np.uint8)
    marks = content[(content == ord("\n")) | (content == ord(separator))]
    last = np.flatnonzero(marks == ord("\n"))
    counts = np.diff(last, prepend=-1)
    first = fields.gather(last - counts + 1)
    ends = first.is_in(_BOUNDARIES).to_numpy() | ((first == "").to_numpy() & (counts == 1))
    is_comment = first.str.starts_with("#").to_numpy().copy()
    in_doubt = np.flatnonzero(is_comment & (counts == width))
    tagged = (map(may_be_tag, fields.gather(last[in_doubt] - back)) for back in range(tags))
    is_comment[in_doubt] = [not all(each) for each in zip(*tagged, strict=True)]
    lines = np.flatnonzero(~ends & ~is_comment)
    if len(short := lines[counts[lines] < width]):
        raise InputError(
            f"Line {short[0] + 1} of {file.name!r} has {counts[short[0]]} of the {width} columns "
            "that other lines have. Give every token all its tags."
        )
    columns = {name: fields.gather(last[lines] + at) for at, name in enumerate(header, 1 - width)}
    frame = pl.DataFrame({ROW: lines + 1, **columns, SENTENCE: ends.cumsum()[lines]})
    return frame.with_columns(pl.col(SENTENCE).rle_id() + 1)
