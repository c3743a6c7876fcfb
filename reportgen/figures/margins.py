"""Write the rates and totals in the margins of a confusion matrix."""

from reportgen.figures import lettering
from reportgen.figures.dense_matrix import Axis, DenseMatrix
from reportgen.figures.grid import SMALLEST_COUNT, Grid
from reportgen.figures.palette import BLUE, MUTED, SLATE, VIOLET
from reportgen.text import numbers
from reportgen.text.language import tr

# The name and colour of the rate that each axis's totals give.
RATES = {"actual": ("Recall", VIOLET), "predicted": ("Precision", BLUE)}
_OF_NEGATIVES = {"actual": ("Specificity", SLATE), "predicted": ("NPV", BLUE)}


def _rates_and_totals(axis: Axis, room: float) -> tuple[list[str], list[str]]:
    rates = [
        numbers.percent(correct / total, 1) if total and is_class else "–"
        for correct, total, is_class in zip(axis.correct, axis.total, axis.is_class, strict=True)
    ]
    totals, size, _ = lettering.fit_counts(
        lambda write: [tr("of {whole}", whole=write(total)) for total in axis.total],
        room,
        7,
        SMALLEST_COUNT,
    )
    if size >= SMALLEST_COUNT:
        return rates, list(totals)
    return rates, [numbers.compact(total) for total in axis.total]


def draw_for_two_classes(grid: Grid, table: DenseMatrix, room: float) -> None:
    """Name each rate, since the negative class's are specificity and NPV."""
    for axis in (table.rows, table.columns):
        is_right = axis is table.rows
        width = room - 4 if is_right else grid.cell_width - 3.5
        rates, totals = _rates_and_totals(axis, width)
        names = RATES[axis.kind], _OF_NEGATIVES[axis.kind]
        size = lettering.size_to_fit(["Specificity"], width, min(8.5, grid.cell_height / 3.7))
        small = lettering.size_to_fit(totals, width, size * 0.88)
        for place, (name, colour) in enumerate(names):
            x, y = grid.centre(place, place)
            x, y = (grid.right + room / 2 + 1, y) if is_right else (x, grid.bottom + 18)
            grid.drawing.text(x, y - size * 1.2, name, size, colour)
            grid.drawing.text(x, y, rates[place], size * 1.06, colour, bold=True)
            grid.drawing.text(x, y + size * 1.15, totals[place], small, MUTED)


def draw_right(grid: Grid, axis: Axis, room: float) -> None:
    title, colour = tr(RATES[axis.kind][0]), RATES[axis.kind][1]
    drawing, middle = grid.drawing, grid.right + room / 2 + 1
    drawing.text(middle, grid.top - 8, title, 8.5, colour)
    stacked = grid.cell_height >= 18
    total_room = room - 4 if stacked else room / 2 - 2
    rates, totals = _rates_and_totals(axis, total_room)
    size = min(9, grid.cell_height * (0.4 if stacked else 0.62), room / (4 if stacked else 8))
    small = lettering.size_to_fit(totals, total_room, min(7.5, size * 0.9))
    for row, (rate, total) in enumerate(zip(rates, totals, strict=True)):
        y = grid.centre(row, 0)[1]
        if stacked:
            drawing.text(middle, y - small * 0.6, rate, size, colour, bold=True)
            drawing.text(middle, y + size * 0.6, total, small, MUTED)
        else:
            drawing.text(middle - 2, y, rate, size, colour, bold=True, align="right")
            drawing.text(middle + 1, y, total, small, MUTED, align="left")


def draw_bottom(grid: Grid, axis: Axis) -> None:
    title, colour = tr(RATES[axis.kind][0]), RATES[axis.kind][1]
    room = grid.cell_width - 3.5
    rates, totals = _rates_and_totals(axis, room)
    if lettering.size_to_fit(rates, room, 9, bold=True) < SMALLEST_COUNT:
        rates, title = [rate.removesuffix("%") for rate in rates], f"{title} %"
    size = lettering.size_to_fit(rates, room, 9, bold=True)
    small = lettering.size_to_fit(totals, room, min(7.5, size))
    title_size = lettering.size_to_fit([title], grid.left - 6, 8.5)
    grid.drawing.text(grid.left - 5, grid.bottom + 8, title, title_size, colour, align="right")
    for column, (rate, total) in enumerate(zip(rates, totals, strict=True)):
        x = grid.centre(0, column)[0]
        grid.drawing.text(x, grid.bottom + 8, rate, size, colour, bold=True)
        grid.drawing.text(x, grid.bottom + 9 + size * 1.05, total, small, MUTED)
