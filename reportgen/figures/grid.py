"""Lay out what matrix figures share: a grid of cells with class names along two sides."""

import math
from collections.abc import Sequence

from msgspec import Struct

from reportgen.figures import lettering
from reportgen.figures.drawing import LINE_SPACING, Drawing, Style
from reportgen.figures.palette import MUTED
from reportgen.text.language import marked, tr

OTHER_AXIS = {"actual": marked("predicted"), "predicted": marked("actual")}
SMALLEST_COUNT = 6.0  # points
_TITLE_ROOM = 13
_TITLE_SIZE = 7
_GAP = 5
_SLANT = 45
_MOST_UNSCROLLED = 4
_SMALLEST_HORIZONTAL_NAME = 6.5


class Space(Struct, frozen=True):
    """Limits a figure's size. `right` and `below` are kept free for margins."""

    width: float
    height: float
    largest_cell: tuple[float, float] = (78, 58)
    right: float = 0
    below: float = 0
    left: float = 0


class Grid:
    """Lays out and labels the axes. `rows` says which of actual and predicted runs down."""

    def __init__(
        self,
        name: str,
        alt: str,
        row_names: Sequence[str],
        column_names: Sequence[str],
        rows: str,
        space: Space,
    ) -> None:
        self.row_count, self.column_count = len(row_names), len(column_names)
        rough_height = min(
            space.largest_cell[1], (space.height - space.below - 55) / len(row_names)
        )
        size = round(min(9, rough_height * 0.8), 1)
        lines = max(1, min(3, int(rough_height / (size * LINE_SPACING + 1))))
        row_labels = lettering.fitted(row_names, space.width * 0.22, size, lines)
        widest = max(lettering.width(line, size) for label in row_labels for line in label)
        self.left = max(_TITLE_ROOM + widest + _GAP + 1, space.left)
        room = space.width - self.left - space.right
        self.cell_width = min(space.largest_cell[0], room / self.column_count)

        column_labels, column_size, slanted = self._column_labels(column_names, size)
        longest = max(lettering.width(label[0], column_size) for label in column_labels)
        rise = longest * math.sin(math.radians(_SLANT))
        stacked = max(map(len, column_labels)) * column_size * LINE_SPACING
        self.top = _TITLE_ROOM + (rise + column_size if slanted else stacked) + 3
        self.cell_height = min(
            space.largest_cell[1],
            self.cell_width,
            (space.height - space.below - self.top) / self.row_count,
        )
        self.right, self.bottom = self.corner(self.row_count, self.column_count)
        self.drawing = Drawing(
            name, alt, self.right + space.right + 1, self.bottom + space.below + 1
        )

        if self.column_count > _MOST_UNSCROLLED:
            self.drawing.first_cell = self.left, self.top
        self._title_axes(rows)
        for index, label in enumerate(row_labels):
            y = self.centre(index, 0)[1]
            self.drawing.text(self.left - _GAP, y, label, size, align="right")
        for index, label in enumerate(column_labels):
            x = self.centre(0, index)[0]
            if slanted:
                # It rises to the left, over the row names, where there is always room.
                self.drawing.text(x, self.top - 5, label, column_size, align="right", angle=-_SLANT)
            else:
                self.drawing.text(x, self.top - 3 - stacked / 2, label, column_size)

    def _column_labels(
        self, names: Sequence[str], size: float
    ) -> tuple[list[list[str]], float, bool]:
        """Return the labels, their size, and whether they must be slanted to fit."""
        room = self.cell_width - 3
        small = min(size, _SMALLEST_HORIZONTAL_NAME + 1)
        for horizontal_size, lines in (
            (size, 2),
            (small, 3),
            (min(size, _SMALLEST_HORIZONTAL_NAME), 1),
        ):
            labels = lettering.fitted(names, room, horizontal_size, lines)
            if not any("…" in line for label in labels for line in label):
                return labels, horizontal_size, False
        if room >= 48:
            return lettering.fitted(names, room, small, 3), small, False
        size = min(size, 8, self.cell_width * 0.6)
        reach = (self.left + self.cell_width / 2 - size) / math.cos(math.radians(_SLANT))
        return lettering.fitted(names, min(reach, 84), size), size, True

    def _title_axes(self, rows: str) -> None:
        across, down = (self.left + self.right) / 2, (self.top + self.bottom) / 2
        self.drawing.text(across, 5, tr(OTHER_AXIS[rows]).upper(), _TITLE_SIZE, MUTED, bold=True)
        self.drawing.text(5, down, tr(rows).upper(), _TITLE_SIZE, MUTED, bold=True, angle=90)

    def corner(self, row: float, column: float) -> tuple[float, float]:
        return self.left + column * self.cell_width, self.top + row * self.cell_height

    def centre(self, row: int, column: int) -> tuple[float, float]:
        return self.corner(row + 0.5, column + 0.5)

    def frame(
        self, rows: range, columns: range, style: Style, inset: float, radius: float = 0
    ) -> None:
        x, y = self.corner(rows.start, columns.start)
        width, height = len(columns) * self.cell_width, len(rows) * self.cell_height
        self.drawing.box(x + inset, y + inset, width - 2 * inset, height - 2 * inset, style, radius)

    def fill(self, row: int, column: int, colour: str, inset: float | None = None) -> None:
        gap = min(1.0, self.cell_height / 25) if inset is None else inset
        self.frame(
            range(row, row + 1), range(column, column + 1), Style(colour), gap, 2 * (gap > 1)
        )
