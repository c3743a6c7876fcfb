"""Find the header among the first rows of a text file or a sheet."""

import re
import statistics
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from reportgen.message import Message, message
from reportgen.options import Options
from reportgen.reading.columns import names
from reportgen.reading.spelling import is_number

HEAD_ROWS = 100
_MOST_TITLE_ROWS = 50
# A wrong separator or quoting cuts a cell into pieces, such as `{'label': 'a'`, that are no names.
_PIECE = re.compile(r"""[{}]|['"]:|^[^"]*"[^"]*$""")

Row = Sequence[str]


class Header(Struct, frozen=True):
    """The place of a table's header.

    `index` is the header's row or, with --no-header, the first row of data.
    """

    index: int
    names_roles: bool


def find_header(rows: Sequence[Row], options: Options) -> Header:
    """Find the first row that names two roles, or else the first as full as those below it."""
    used = [(index, row) for index, row in enumerate(rows) if "".join(row).strip()]
    if not used:
        return Header(0, names_roles=False)
    top = used[:_MOST_TITLE_ROWS]
    if not (options.no_header or options.matrix):
        for index, row in top:
            if _roles_named(row, options) >= 2:
                return Header(index, names_roles=True)
    below = [row for _, row in used[len(used) // 2 :]]
    width = statistics.median_low(map(len, below))
    usual = statistics.median_low(map(filled_cells, below))
    # A header may leave the corner above an index empty, and a row of data a label.
    enough = min(usual, 1 if options.no_header else max(2, (usual + 1) // 2))
    full = (index for index, row in top if len(row) >= width - 1 and filled_cells(row) >= enough)
    index = next(full, used[0][0])
    if options.matrix and not options.no_header and _is_above_classes(rows[index:]):
        index += 1
    return Header(index, names_roles=False)


def _is_above_classes(rows: Sequence[Row]) -> bool:
    """Tell whether the first row only names the axes, as a pivot table's does."""
    down = {row[0] for row in rows[2:] if filled_cells(row)}
    if len(down) < 2 or not rows[1] or is_number(rows[1][0]):
        return False
    return down.isdisjoint(rows[0]) and down <= set(rows[1])


def filled_cells(row: Row) -> int:
    return sum(map(bool, map(str.strip, row)))


def _roles_named(row: Row, options: Options) -> int:
    given = {options.actual, options.id, *options.predicted, *options.score}
    cells = {cell.strip() for cell in row if 0 < len(cell) <= 60 and not _PIECE.search(cell)}
    roles = {
        cell if cell in given else names.role_of(cell) for cell in cells if not is_number(cell)
    }
    return len(roles - {None})


def title_choices(rows: Sequence[Row], header: Header) -> tuple[Message, ...]:
    if not any(map(filled_cells, rows[: header.index])):
        return ()
    return (message("title_skipped", row=header.index + 1),)


def column_names(row: Row, options: Options) -> list[str]:
    if options.no_header:
        return [str(position + 1) for position in range(len(row))]
    cells = [cell.strip().strip('"') for cell in row]
    named = [at for at, cell in enumerate(cells) if cell]
    for at, end in pairwise([*named, len(cells)]):
        if cells[at] == "distribution" and end > at + 1:  # Weka's one name for all its scores.
            cells[at:end] = [f"distribution_{position}" for position in range(end - at)]
    return cells
