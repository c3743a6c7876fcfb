"""Describe a figure as shapes and texts, measured in points from its top left corner."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from reportgen.figures.palette import INK, PAPER, Dash

Point = tuple[float, float]
Align = Literal["left", "center", "right"]
LINE_SPACING = 1.15
_MARGIN = 6
# At this width a figure's smallest text is 10 px on a phone.
PHONE_WIDTH = 240


class Style(NamedTuple):
    fill: str | None = None
    stroke: str | None = None
    weight: float = 0
    dash: Dash = ()


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    radius: float
    style: Style


class Line(NamedTuple):
    points: Sequence[Point]
    style: Style


class Text(NamedTuple):
    """Places a text. `y` is halfway up its capitals, and `angle` turns it anticlockwise."""

    x: float
    y: float
    text: str
    size: float
    colour: str
    bold: bool
    align: Align
    angle: float


class PlotArea(NamedTuple):
    """Locates a chart's data: its rectangle, its axes, and which of the shapes show it."""

    x: float
    y: float
    width: float
    height: float
    x_limits: tuple[float, float]
    y_limits: tuple[float, float]
    x_title: str
    y_title: str
    data: slice


@dataclass
class Drawing:
    """Holds a figure. `name` is the stem of its file, and `alt` is its alt text."""

    name: str
    alt: str
    width: float
    height: float
    shapes: list[Box | Line] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)
    plot_area: PlotArea | None = None
    # Where a large matrix's cells start. A phone pins the names to their left.
    first_cell: Point | None = None
    # Whether a matrix had room for each cell's share under its count.
    has_shares: bool = False
    # Draws what a phone shows in place of a wide chart.
    for_phones: Callable[[], list["Drawing"]] | None = field(default=None, compare=False)

    def box(
        self, x: float, y: float, width: float, height: float, style: Style, radius: float = 0
    ) -> None:
        self.shapes.append(Box(x, y, width, height, radius, style))

    def on_paper(self) -> "Drawing":
        """Return a copy with a background and a margin, for a figure that stands alone."""
        size = self.width + 2 * _MARGIN, self.height + 2 * _MARGIN
        sheet = Drawing(self.name, self.alt, *size, [Box(0, 0, *size, 0, Style(PAPER))])
        for shape in self.shapes:
            sheet.shapes.append(
                shape._replace(points=[(x + _MARGIN, y + _MARGIN) for x, y in shape.points])
                if isinstance(shape, Line)
                else shape._replace(x=shape.x + _MARGIN, y=shape.y + _MARGIN)
            )
        sheet.texts = [text._replace(x=text.x + _MARGIN, y=text.y + _MARGIN) for text in self.texts]
        if area := self.plot_area:
            sheet.plot_area = area._replace(
                x=area.x + _MARGIN,
                y=area.y + _MARGIN,
                data=slice(area.data.start + 1, area.data.stop + 1),
            )
        return sheet

    def dot(self, x: float, y: float, radius: float, style: Style) -> None:
        self.box(x - radius, y - radius, 2 * radius, 2 * radius, style, radius)

    def line(self, points: Iterable[Point], colour: str, weight: float, dash: Dash = ()) -> None:
        self.shapes.append(Line(list(points), Style(None, colour, weight, dash)))

    def text(
        self,
        x: float,
        y: float,
        lines: str | Sequence[str],
        size: float,
        colour: str = INK,
        *,
        bold: bool = False,
        align: Align = "center",
        angle: float = 0,
    ) -> None:
        """Add a text. Several lines are centred on `y`, or on `x` if the angle is 90."""
        lines = [lines] if isinstance(lines, str) else lines
        for index, line in enumerate(lines):
            shift = (index - (len(lines) - 1) / 2) * size * LINE_SPACING
            at = (x + shift, y) if angle == 90 else (x, y + shift)
            if line.strip():
                self.texts.append(Text(*at, line.strip(), size, colour, bold, align, angle))
