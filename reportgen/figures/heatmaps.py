"""Draw matrices with a number in every cell: counts, one class's outcomes, or changes."""

from collections.abc import Callable

import numpy as np

from reportgen.copying import replace
from reportgen.figures import lettering
from reportgen.figures.dense_matrix import DenseMatrix
from reportgen.figures.drawing import Drawing, Style
from reportgen.figures.grid import SMALLEST_COUNT, Grid, Space
from reportgen.figures.margins import RATES, draw_bottom, draw_for_two_classes, draw_right
from reportgen.figures.palette import (
    INK,
    MUTED,
    PANEL,
    PAPER,
    RULE,
    SLATE,
    heat,
    ink_on,
    tint,
)
from reportgen.text import numbers
from reportgen.text.labels import abridged
from reportgen.text.language import tr

# A few errors beside a strong diagonal should show without looking like a disaster.
_FULL_ERROR_SHARE = 0.4
_LOWEST_CELL_WITH_SHARE = 21
_ALT_CELLS = 16


def cell_colours(table: DenseMatrix) -> list[list[str]]:
    correct, wrong = table.share * table.is_correct, table.share * ~table.is_correct
    scale = max(float(table.share.max()), 1e-300)
    errors = np.sqrt(wrong / max(float(wrong.max()), _FULL_ERROR_SHARE * scale))
    strength = np.where(table.is_correct, correct / scale, errors)
    return [
        [
            heat(strength[row, column], correct=bool(table.is_correct[row, column]))
            if table.count[row, column]
            else PANEL
            for column in range(len(table.columns.names))
        ]
        for row in range(len(table.rows.names))
    ]


def describe(table: DenseMatrix, write: numbers.Writer) -> str:
    """List the largest cells in words."""
    values = table.count
    rows, columns = abridged(table.rows.names), abridged(table.columns.names)
    largest = np.argsort(-abs(values), axis=None, kind="stable")[:_ALT_CELLS]
    cells = [
        f"{tr(table.rows.kind)} {rows[row]}, {tr(table.columns.kind)} {columns[column]}: "
        f"{write(values[row, column])}"
        for row, column in (divmod(int(cell), len(columns)) for cell in sorted(largest))
        if values[row, column] or (values.size <= 4 and table.exists[row, column])
    ]
    listed = "; ".join(cells or [tr("all 0")])
    if np.count_nonzero(values) > _ALT_CELLS:
        return tr("The largest cells are {cells}.", cells=listed)
    return f"{listed}."


def matrix_alt(table: DenseMatrix) -> str:
    """Return the alt text of a confusion matrix."""
    return tr("Confusion matrix. {cells}", cells=describe(table, numbers.amount))


def _grid(name: str, alt: str, table: DenseMatrix, space: Space) -> Grid:
    return Grid(name, alt, table.rows.names, table.columns.names, table.rows.kind, space)


def _write_cells(
    grid: Grid,
    table: DenseMatrix,
    colours: list[list[str]],
    *,
    shares: bool = False,
    signed: bool = False,
    ink: Callable[[str], str] = ink_on,
) -> None:
    values = table.count
    largest = min(15, grid.cell_height * (0.36 if shares else 0.62), grid.cell_width * 0.45)
    exists = table.exists
    # In a large grid the zeros would only hide the errors.
    cells: dict[tuple[int, int], float] = {
        (row, column): number
        for row, line in enumerate(values.tolist())
        for column, number in enumerate(line)
        if number or (values.size <= 36 and exists[row, column])
    }
    texts, size, _ = lettering.fit_counts(
        lambda write: [
            numbers.signed(count, write) if signed else write(count) for count in cells.values()
        ],
        grid.cell_width * 0.86 - 1,
        largest,
        min(SMALLEST_COUNT, largest),
        bold=True,
    )
    small = min(8, max(largest * 0.62, 5.6), grid.cell_width / 3.6)
    for (row, column), text in zip(cells, texts, strict=True):
        x, y = grid.centre(row, column)
        if not values[row, column]:
            grid.drawing.text(x, y, text, size, MUTED)
            continue
        colour = ink(colours[row][column])
        bold = grid.cell_height >= 30 or bool(table.is_correct[row, column])
        grid.drawing.text(x, y - shares * small * 0.6, text, size, colour, bold=bold)
        if shares:
            share = numbers.percent(table.share[row, column], 1)
            grid.drawing.text(x, y + size * 0.6, share, small, colour)


def _fill_cells(grid: Grid, colours: list[list[str]]) -> None:
    cells = np.ndindex(grid.row_count, grid.column_count)
    for row, column in sorted(cells, key=lambda cell: colours[cell[0]][cell[1]]):
        grid.fill(row, column, colours[row][column])


def heatmap(
    name: str, table: DenseMatrix, space: Space, *, binary: bool = False, margins: bool = True
) -> Drawing:
    """Draw counts and shares, with recall and precision in the margins."""
    alt = matrix_alt(table)
    if margins:
        flat = len(table.rows.names) > 12
        space = replace(space, right=62 if flat else 48, below=34 if binary else 24, left=42)
    grid = _grid(name, alt, table, space)
    colours = cell_colours(table)
    _fill_cells(grid, colours)
    grid.drawing.has_shares = grid.cell_height >= _LOWEST_CELL_WITH_SHARE
    _write_cells(grid, table, colours, shares=grid.drawing.has_shares)
    if margins and binary:
        draw_for_two_classes(grid, table, space.right)
    elif margins:
        draw_right(grid, table.rows, space.right)
        draw_bottom(grid, table.columns)
    return grid.drawing


def shares(name: str, table: DenseMatrix, space: Space) -> Drawing:
    """Draw each cell's share in percent, for counts too large to mean anything."""
    alt = describe(replace(table, count=table.share), numbers.percent)
    grid = _grid(name, f"Confusion matrix, as shares. {alt}", table, space)
    colours = cell_colours(table)
    _fill_cells(grid, colours)
    cells = np.argwhere(table.count).tolist()
    texts = [numbers.percent(table.share[row, column], 1) for row, column in cells]
    room, largest = grid.cell_width * 0.86 - 1, min(12, grid.cell_height * 0.55)
    if lettering.size_to_fit(texts, room, 12, bold=True) < SMALLEST_COUNT:
        texts = [text.removesuffix("%") for text in texts]
    size = lettering.size_to_fit(texts, room, largest, bold=True)
    for (row, column), text in zip(cells, texts, strict=True):
        ink, bold = ink_on(colours[row][column]), bool(table.is_correct[row, column])
        grid.drawing.text(*grid.centre(row, column), text, size, ink, bold=bold)
    return grid.drawing


def regions(
    table: DenseMatrix, place: int, alt: str, space: Space, *, no_answer_is_fp: bool
) -> Drawing:
    """Colour one class's TP, FN, FP and TN on a matrix of many classes."""
    grid = _grid("regions", alt, table, replace(space, right=20, below=26))
    down, across = (
        ("violet", "FN") if axis.kind == "actual" else ("blue", "FP")
        for axis in (table.rows, table.columns)
    )
    colours = [[PANEL] * grid.column_count for _ in range(grid.row_count)]
    for row, column in np.ndindex(table.count.shape):
        if no_answer_is_fp and not (table.rows.is_class[row] and table.columns.is_class[column]):
            colours[row][column] = tint("blue")
    colours[place] = [tint(down[0])] * grid.column_count
    for line in colours:
        line[place] = tint(across[0])
    colours[place][place] = SLATE
    _fill_cells(grid, colours)
    _write_cells(grid, table, colours, ink=lambda fill: PAPER if fill == SLATE else INK)
    chosen, every_row = range(place, place + 1), range(grid.row_count)
    row_colour, column_colour = (RATES[axis.kind][1] for axis in (table.rows, table.columns))
    grid.frame(chosen, range(grid.column_count), Style(None, row_colour, 1.2), 0, 2)
    grid.frame(every_row, chosen, Style(None, column_colour, 1.2), 0, 2)
    x, y = grid.centre(place, place)
    grid.drawing.text(grid.right + 4, y, down[1], 8.5, row_colour, bold=True, align="left")
    grid.drawing.text(x, grid.bottom + 8, across[1], 8.5, column_colour, bold=True)
    key = {"TP": SLATE, "FN": tint("violet"), "FP": tint("blue"), "TN": PANEL}
    for place_in_key, (cell, colour) in enumerate(key.items()):
        x, y = grid.left + place_in_key * 30, grid.bottom + 21
        grid.drawing.box(x, y - 4, 8, 8, Style(colour, RULE, 0.4))
        grid.drawing.text(x + 11, y, cell, 7.5, align="left")
    return grid.drawing


def difference(name: str, table: DenseMatrix, space: Space) -> Drawing:
    """Draw the change in each cell, in teal where it is better and orange where it is worse."""
    change = table.count
    alt = f"Change in the confusion matrix. {describe(table, numbers.signed)}"
    grid = _grid(name, alt, table, space)
    strength = np.sqrt(abs(change) / (abs(change).max() or 1))
    better = (change > 0) == table.is_correct
    colours = [
        [
            heat(0.15 + 0.7 * strength[row, column], correct=bool(better[row, column]))
            if change[row, column]
            else PANEL
            for column in range(grid.column_count)
        ]
        for row in range(grid.row_count)
    ]
    _fill_cells(grid, colours)
    _write_cells(grid, table, colours, signed=True)
    return grid.drawing
