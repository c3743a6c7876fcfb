"""Read ARFF, the format of Weka and OpenML."""

import re
from collections.abc import Iterator

import polars as pl

from reportgen.copying import replace
from reportgen.errors import InputError
from reportgen.reading.sources.file import File
from reportgen.reading.table import Table, unique_names

ARFF_START = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|%[^\n]*\n)*+@relation\s", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_VALUE = rf"""{_QUOTED}|(?:[^'",%][^,%]*+)?"""
_CELL = re.compile(rf"\s*+({_VALUE})\s*+(,|%.*|$)")
_SPARSE_CELL = re.compile(rf"\s*+(\d+\s++(?:{_VALUE}))\s*+(,|$)")
_SPARSE_ROW = re.compile(rf"\{{((?:{_QUOTED}|[^}}])*+)\}}\s*(?:%.*)?")
_SPECIAL = re.compile("['\"%]")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}

Lines = Iterator[tuple[int, str]]
Row = list[str] | dict[int, str]


def open_arff(file: File) -> Table:
    with file.text() as text:
        numbered = enumerate(map(str.strip, text), start=1)
        lines = ((number, line) for number, line in numbered if line and line[0] != "%")
        header, zeros = _attributes(file, lines)
        rows = [_row(file, number, line, len(header)) for number, line in lines]
    positions = {name: at for at, name in enumerate(unique_names(header))}

    def values(column: str, count: int | None) -> pl.Series:
        at = positions[column]
        cells = [
            row[at] if isinstance(row, list) else row.get(at, zeros[at]) for row in rows[:count]
        ]
        texts = {cell: None if cell.strip() == "?" else _unquoted(cell) for cell in set(cells)}
        return pl.Series(column, list(map(texts.get, cells)), pl.String)

    return replace(Table.of_values(file.name, tuple(positions), values), typed=False)


def _attributes(file: File, lines: Lines) -> tuple[list[str], list[str]]:
    """Read the header: each attribute's name, and the value that a sparse row leaves out."""
    header: list[str] = []
    zeros: list[str] = []
    for number, line in lines:
        if line.lower().startswith("@data") and header:
            return header, zeros
        if attribute := _ATTRIBUTE.fullmatch(line):
            name, kind = _unquoted(attribute[1]), attribute[2]
            if kind.lower().startswith("relational"):
                raise InputError(
                    f"The attribute {name!r} of {file.name!r} is relational, which cannot be "
                    "read. Save the file without it."
                )
            nominal = _SPARSE_ROW.match(kind)
            first = nominal and _CELL.match(nominal[1])
            is_number = kind.lower().startswith(("numeric", "real", "integer"))
            header.append(name)
            zeros.append(first[1] if first else "0" if is_number else "?")
        elif not line.lower().startswith("@relation"):
            raise InputError(f"Line {number} of {file.name!r} is no ARFF @attribute or @data.")
    raise InputError(f"{file.name!r} has no @data line.")


def _row(file: File, number: int, line: str, width: int) -> Row:
    place = f"Line {number} of {file.name!r}"
    if line[-1] == "}" and re.search(r",\s*\{[\d.eE+-]+\}$", line):
        raise InputError(f"{place} ends in a weight. Make it an attribute, and add --weight COL.")
    if line[0] == "{":
        if (row := _sparse_row(line)) is None or max(row, default=0) >= width:
            raise InputError(f"{place} is no sparse row of {width} attributes.")
        return row
    cells = _split(line, _CELL) if _SPECIAL.search(line) else line.split(",")
    if cells is None or len(cells) == 1 < width:
        cells = re.findall(rf"{_QUOTED}|[^\s,]+", line) if "," not in line else None
    if cells is None:
        raise InputError(f"{place} has a quotation mark that does not enclose a value.")
    if len(cells) != width:
        raise InputError(f"{place} has {len(cells)} values for {width} attributes.")
    return cells


def _sparse_row(line: str) -> dict[int, str] | None:
    if not (braced := _SPARSE_ROW.fullmatch(line)):
        return None
    if (cells := _split(braced[1], _SPARSE_CELL) if braced[1].strip() else []) is None:
        return None
    pairs = (re.split(r"\s+", cell, maxsplit=1) for cell in cells)
    return {int(index): value for index, value in pairs}


def _split(line: str, cell: re.Pattern[str]) -> list[str] | None:
    cells, start = [], 0
    while found := cell.match(line, start):
        cells.append(found[1])
        if found[2] != ",":
            return cells
        start = found.end()
    return None


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    if not cell.startswith(("'", '"')):
        return cell
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), cell[1:-1])
