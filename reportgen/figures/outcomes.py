"""Draw the four outcomes: rates over the matrix, and the cells that each metric uses.

A count that is NaN does not exist, as TN among entities.
"""

import math
from collections.abc import Sequence

from reportgen.copying import replace
from reportgen.figures import lettering
from reportgen.figures.cell_roles import highlight_of
from reportgen.figures.dense_matrix import DenseMatrix
from reportgen.figures.drawing import Align, Drawing, Point, Style
from reportgen.figures.grid import OTHER_AXIS, Grid, Space
from reportgen.figures.heatmaps import cell_colours, matrix_alt
from reportgen.figures.palette import (
    INK,
    MUTED,
    PANEL,
    PAPER,
    heat,
    ink_on,
    solid,
    tint,
    tone_of,
)
from reportgen.stats.matrix import Outcomes
from reportgen.stats.metrics.formula import (
    CELLS,
    FN,
    FP,
    TN,
    TP,
    Cell,
    as_proportion,
    cells_in,
    value_of,
)
from reportgen.stats.metrics.metric import CountMetric
from reportgen.text import numbers
from reportgen.text.language import marked, tr

NAMES = {
    TP: marked("True positive"),
    FN: marked("False negative"),
    FP: marked("False positive"),
    TN: marked("True negative"),
}
ERROR_TYPES = {FP: marked("type I error"), FN: marked("type II error")}


def _place(cell: Cell, rows: str) -> tuple[int, int]:
    actual, predicted = divmod(CELLS.index(cell), 2)
    return (actual, predicted) if rows == "actual" else (predicted, actual)


def _span(cells: frozenset[Cell], rows: str) -> tuple[range, range]:
    down, across = zip(*(_place(cell, rows) for cell in cells), strict=True)
    return range(min(down), max(down) + 1), range(min(across), max(across) + 1)


def written(count: float, write: numbers.Writer = numbers.amount) -> str:
    return "–" if math.isnan(count) else write(count)


def _counts(outcomes: Outcomes[float], room: float, largest: float) -> lettering.FittedCounts:
    return lettering.fit_counts(
        lambda write: [written(count, write) for count in outcomes],
        room,
        largest,
        max(largest / 2, 6),
        bold=True,
    )


def rates(
    table: DenseMatrix, outcomes: Outcomes[float], metrics: Sequence[CountMetric], space: Space
) -> Drawing:
    """Draw the binary heatmap, with a frame around the denominator of each metric."""
    rows = table.rows.kind
    alt = matrix_alt(table)
    space = replace(space, right=62, below=34)
    grid = Grid("rates", alt, table.rows.names, table.columns.names, rows, space)
    drawing, colours = grid.drawing, cell_colours(table)
    texts, size, _ = _counts(outcomes, grid.cell_width - 22, 19)
    for cell, text in zip(CELLS, texts, strict=True):
        row, column = _place(cell, rows)
        grid.fill(row, column, colours[row][column], inset=6)
        x, y = grid.centre(row, column)
        ink = INK if colours[row][column] == PANEL else ink_on(colours[row][column])
        foot = f"{cell.name} · {tr(ERROR_TYPES[cell])}" if cell in ERROR_TYPES else cell.name
        if not table.exists[row, column]:
            foot = tr("cannot be counted")
        small = lettering.size_to_fit(
            [f"FN · {tr(ERROR_TYPES[FN])}", *map(tr, NAMES.values())], grid.cell_width - 17, 8
        )
        drawing.text(x, y - 16, tr(NAMES[cell]), small, ink)
        drawing.text(x, y, text, size, ink, bold=True)
        drawing.text(x, y + 16, foot, small * 0.92, ink)
    for metric in metrics:
        _frame_rate(grid, metric, outcomes, rows)
    return drawing


def _frame_rate(grid: Grid, metric: CountMetric, outcomes: Outcomes[float], rows: str) -> None:
    proportion = as_proportion(metric.expression)
    assert proportion
    part, whole = (float(value_of(side, outcomes)) for side in proportion)
    cells = cells_in(proportion[1])
    colour, (down, across) = solid(tone_of(cells)), _span(cells, rows)
    is_row = len(down) == 1
    grid.frame(down, across, Style(None, colour, 1.4), 1.2 if is_row else 3.6, 6 if is_row else 4)
    room = 58 if is_row else grid.cell_width - 4
    rate = numbers.value(metric, part / whole if whole else None)
    (counts,), size, _ = lettering.fit_counts(
        lambda write: [tr("{part} of {whole}", part=write(part), whole=write(whole))], room, 8, 6.5
    )
    x, y = grid.centre(down.start, across.start)
    x, y = (grid.right + 4, y) if is_row else (x, grid.bottom + 17)
    name_size = lettering.size_to_fit([metric.name], room, 9, bold=True)
    for shift, text, text_size in (
        (-10.5, metric.name, name_size),
        (0, rate, 9),
        (10.5, counts, size),
    ):
        bold = text is metric.name
        align: Align = "left" if is_row else "center"
        grid.drawing.text(x, y + shift, text, text_size, colour, bold=bold, align=align)
    grid.drawing.alt += f" {metric.name}: {rate}, {counts}."


def _mark_roles(
    drawing: Drawing, metric: CountMetric, rows: str, corner: float, size: tuple[float, float]
) -> dict[Cell, str]:
    """Fill the numerator, tint and frame the denominator, and return each cell's text colour."""
    (width, height), roles = size, highlight_of(metric)
    gap = height / 13
    inks = {}
    for cell in CELLS:
        row, column = _place(cell, rows)
        around = {tone for frame, tone in roles.frames.items() if cell in frame}
        tone = min(around) if len(around) == 1 else "slate"
        if cell in roles.numerator:
            fill, inks[cell] = solid(tone), PAPER
        else:
            fill, inks[cell] = (tint(tone), INK) if around else (PANEL, MUTED)
        x, y = corner + column * width, corner + row * height
        drawing.box(x + gap, y + gap, width - 2 * gap, height - 2 * gap, Style(fill))
    for frame, tone in roles.frames.items():
        down, across = _span(frame, rows)
        x, y = corner + across.start * width, corner + down.start * height
        inset = gap / 4
        drawing.box(
            x + inset,
            y + inset,
            len(across) * width - 2 * inset,
            len(down) * height - 2 * inset,
            Style(None, solid(tone), max(0.45, gap / 2)),
            gap * 1.4,
        )
    return inks


def _highlight_alt(metric: CountMetric, outcomes: Outcomes[float]) -> str:
    roles = highlight_of(metric)
    above, below = (
        ", ".join(
            f"{cell.name} {numbers.amount(count)}"
            for cell, count in zip(CELLS, outcomes, strict=True)
            if cell in cells
        )
        for cells in (roles.numerator, frozenset().union(*roles.frames))
    )
    return tr(
        "{metric}. Numerator cells: {above}. Denominator cells: {below}.",
        metric=metric.name,
        above=above,
        below=below,
    )


def highlight(
    metric: CountMetric, outcomes: Outcomes[float], labels: Sequence[str], rows: str
) -> Drawing:
    corner, width, height = 16, 29, 26
    alt = _highlight_alt(metric, outcomes)
    drawing = Drawing(f"metric-{metric.id}", alt, corner + 2 * width + 1, corner + 2 * height + 1)
    inks = _mark_roles(drawing, metric, rows, corner, (width, height))
    texts, size, _ = _counts(outcomes, width - 7, 9)
    for cell, text in zip(CELLS, texts, strict=True):
        row, column = _place(cell, rows)
        x, y = corner + (column + 0.5) * width, corner + (row + 0.5) * height
        drawing.text(x, y - 5, cell.name, 6, inks[cell])
        drawing.text(x, y + 3.8, text, size, inks[cell], bold=True)
    _name_axes(drawing, labels, rows, (corner, corner), (width, height))
    return drawing


def _name_axes(
    drawing: Drawing, labels: Sequence[str], rows: str, corner: Point, cell: Point
) -> None:
    (left, top), (width, height) = corner, cell
    drawing.text(left + width, top - 12.5, tr(OTHER_AXIS[rows]), 6, MUTED, bold=True)
    drawing.text(left - 12.5, top + height, tr(rows), 6, MUTED, bold=True, angle=90)
    for index, name in enumerate(lettering.fitted(labels, height - 1, 5.8)):
        drawing.text(left + (index + 0.5) * width, top - 5, name, 5.8, MUTED)
        drawing.text(left - 5, top + (index + 0.5) * height, name, 5.8, MUTED, angle=90)


def named_cells(metric: CountMetric, outcomes: Outcomes[float], rows: str) -> Drawing:
    """Draw the highlight with the cells' names alone, large enough for a poster."""
    width, height = 21, 19
    alt = _highlight_alt(metric, outcomes)
    drawing = Drawing(f"metric-{metric.id}", alt, 2 * width + 1, 2 * height + 1)
    for cell, ink in _mark_roles(drawing, metric, rows, 0.5, (width, height)).items():
        row, column = _place(cell, rows)
        x, y = 0.5 + (column + 0.5) * width, 0.5 + (row + 0.5) * height
        drawing.text(x, y, cell.name, 10, ink, bold=True)
    return drawing


def glyph(metric: CountMetric, outcomes: Outcomes[float], rows: str) -> Drawing:
    """Draw the highlight without text, small enough for a row of a table."""
    drawing = Drawing(f"cells-{metric.id}", _highlight_alt(metric, outcomes), 17, 17)
    _mark_roles(drawing, metric, rows, 0.5, (8, 8))
    return drawing


def rate_pattern(
    name: str, title: str, tpr: float | None, tnr: float | None, labels: Sequence[str], rows: str
) -> Drawing:
    """Draw each cell as a share of its actual class: TPR, FNR, FPR and TNR."""
    shares = {
        TP: tpr,
        FN: None if tpr is None else 1 - tpr,
        FP: None if tnr is None else 1 - tnr,
        TN: tnr,
    }
    corner, top, width, height = 16, 29, 30, 28
    drawing = Drawing(name, f"{title}.", corner + 2 * width, top + 2 * height)
    drawing.text(corner + width, 5, title, 8, bold=True)
    _name_axes(drawing, labels, rows, (corner, top), (width, height))
    for cell, share in shares.items():
        row, column = _place(cell, rows)
        fill = heat(share, correct=row == column) if share else PANEL
        x, y = corner + column * width, top + row * height
        drawing.box(x + 0.7, y + 0.7, width - 1.4, height - 1.4, Style(fill))
        ink, text = (
            ink_on(fill) if share else INK,
            "–" if share is None else numbers.percent(share, 1),
        )
        drawing.text(x + width / 2, y + 9, f"{cell.name}R", 6, ink)
        drawing.text(x + width / 2, y + 18, text, 8, ink, bold=True)
        drawing.alt += f" {cell.name}R {tr(numbers.UNDEFINED) if share is None else text}."
    return drawing
