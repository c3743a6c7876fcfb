"""Examine the sheets of an xlsx file before fastexcel loads them."""

import io
import re
from collections.abc import Iterable
from functools import reduce
from itertools import pairwise
from xml.etree import ElementTree as ET
from zipfile import ZipFile

from msgspec import Struct, field

from reportgen.errors import InputError
from reportgen.reading.sources.header import HEAD_ROWS

_BOOK = "xl/workbook.xml"
# fastexcel takes some 100 bytes for each cell, empty or not, between the first and the last.
_MOST_EMPTY_CELLS = 4_000_000
_SMALL_SHEET = 2_000_000
_DIMENSION = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
# A cell that closes itself has a style but no value.
_FILLED_CELL = re.compile(rb"""(<(?:\w+:)?c\s(?:[^>]*\s)?r=["'])([A-Z]+)(\d+)(?=["'][^>/]*>)""")
_LONG_NUMBERS = (re.compile(rb"\.\d{10}"), re.compile(rb"E-\d"), re.compile(rb"e-\d"))


class Sheets(Struct):
    """A workbook that is ready to load.

    `content` is the workbook with wide gaps closed, and `moved_rows` gives each sheet's former row
    numbers. No number in a sheet that is `briefly_written` has over nine decimals.
    """

    content: bytes
    moved_rows: dict[str, dict[int, int]] = field(default_factory=dict)
    briefly_written: set[str] = field(default_factory=set)


def examine_sheets(name: str, content: bytes) -> Sheets:
    sheets = Sheets(content)
    if (
        not content.startswith(b"PK")
        or _BOOK not in (book := ZipFile(io.BytesIO(content))).namelist()
    ):
        return sheets
    rewritten = {}
    for title, path in _sheet_paths(book).items():
        xml = book.read(path)
        if not any(pattern.search(xml) for pattern in _LONG_NUMBERS):
            sheets.briefly_written.add(title)
        if _is_sparse(xml):
            rewritten[path], sheets.moved_rows[title] = _closed_up(xml, name, title)
    if rewritten:
        with ZipFile(packed := io.BytesIO(), "w") as copy:
            for path in dict.fromkeys(book.namelist()):
                copy.writestr(path, rewritten.get(path) or book.read(path))
        sheets.content = packed.getvalue()
    return sheets


def _sheet_paths(book: ZipFile) -> dict[str, str]:
    links = ET.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    paths = {
        sheet.get("name", ""): "xl/" + targets[link].removeprefix("/").removeprefix("xl/")
        for sheet in ET.fromstring(book.read(_BOOK)).iterfind(".//{*}sheet")
        for key, link in sheet.items()
        if key.endswith("}id") and link in targets
    }
    stored = set(book.namelist())
    return {title: path for title, path in paths.items() if path in stored}


def _is_sparse(xml: bytes) -> bool:
    # Looking at each cell of a large sheet is slow, so its stated size is believed if it is modest.
    stated = _DIMENSION.search(xml, 0, 4096)
    is_large = len(xml) > _SMALL_SHEET
    if is_large and stated and _number_of(stated[1]) * int(stated[2]) < len(xml) / 10:
        return False
    columns, rows, filled = _filled(xml)
    return max(columns, default=0) * max(rows, default=0) - 2 * filled > _MOST_EMPTY_CELLS


def _filled(xml: bytes) -> tuple[set[int], set[int], int]:
    """Return the columns and the rows that hold a value, and how many cells do."""
    letters, rows, count = set(), set(), 0
    for cell in _FILLED_CELL.finditer(xml):
        letters.add(cell[2])
        rows.add(cell[3])
        count += 1
    return {*map(_number_of, letters)}, {*map(int, rows)}, count


def _closed_up(xml: bytes, name: str, title: str) -> tuple[bytes, dict[int, int]]:
    """Move the cells together, and return the new sheet with its rows' former numbers."""
    columns, rows, filled = _filled(xml)
    column_at, row_at = _without_gaps(columns), _without_gaps(rows | {*range(1, HEAD_ROWS)})
    if max(column_at.values()) * max(row_at.values()) - 10 * filled > _MOST_EMPTY_CELLS:
        raise InputError(
            f"The sheet {title!r} of {name!r} has {filled:,} values scattered over {len(rows):,} "
            f"rows and {len(columns):,} columns. Copy the table to a new workbook."
        )

    def moved(cell: re.Match[bytes]) -> bytes:
        column = _letters_of(column_at[_number_of(cell[2])])
        return b"%b%b%d" % (cell[1], column, row_at[int(cell[3])])

    former = {new: old for old, new in row_at.items() if new != old}
    return _FILLED_CELL.sub(moved, _DIMENSION.sub(b'dimension ref="A1"', xml, 1)), former


def _without_gaps(positions: Iterable[int]) -> dict[int, int]:
    """Renumber rows or columns so that at most one empty one lies between two others."""
    moved = {0: 0}
    for before, position in pairwise([0, *sorted(positions)]):
        moved[position] = moved[before] + min(position - before, 2)
    return moved


def _number_of(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("@"), letters, 0)


def _letters_of(number: int) -> bytes:
    rest, last = divmod(number - 1, 26)
    return (_letters_of(rest) if rest else b"") + bytes([ord("A") + last])
