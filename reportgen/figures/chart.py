"""Draw the axes, lines and legend that every chart shares."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from reportgen.figures import lettering
from reportgen.figures.drawing import Drawing, PlotArea, Point, Style
from reportgen.figures.palette import INK, MUTED, PAPER, RULE, Dash
from reportgen.text import numbers
from reportgen.text.language import local_number

_LEFT, _TOP, _BELOW, _RIGHT = 31, 19, 23, 11
_LEGEND_SIZE, _LEGEND_ROW = 7.5, 10


class Scale(NamedTuple):
    title: str
    low: float = 0
    high: float = 1
    percent: bool = True
    colour: str = MUTED

    def ticks(self) -> list[tuple[float, str]]:
        found = MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]).tick_values(self.low, self.high)
        slack = (self.high - self.low) * 1e-9
        inside = [float(tick) for tick in found if self.low - slack <= tick <= self.high + slack]
        marked = [
            (
                tick,
                numbers.with_percent_sign(f"{tick * 100:.8g}")
                if self.percent
                else local_number(f"{tick + 0:.8g}".replace("-", "−")),
            )
            for tick in inside
        ]
        return marked[:: 1 + max(len(text) for _, text in marked) // 7]

    def share(self, values: ArrayLike) -> np.ndarray:
        """Return how far along the scale each value lies, from 0 to 1."""
        return (np.asarray(values, np.float64) - self.low) / (self.high - self.low)


def in_tenths(values: Iterable[float | None]) -> tuple[float, float]:
    """Return the limits of a scale that holds the values, rounded outwards to whole tenths."""
    known = [value for value in values if value is not None] or [0, 1]
    low = min(math.floor(min(known) * 10) / 10, 0.9)
    return low, max(math.ceil(max(known) * 10) / 10, low + 0.1)


class Series(NamedTuple):
    """Holds a line's style and its name in the legend. A weight of 0 makes dots, a fill bars."""

    name: str
    colour: str
    dash: Dash = ()
    weight: float = 1.5
    fill: str | None = None


class Chart:
    def __init__(
        self, name: str, title: str, alt: str, x: Scale, y: Scale, size: tuple[float, float]
    ) -> None:
        self.x, self.y = x, y
        self.drawing = drawing = Drawing(name, f"{title}. {alt}" if title else alt, *size)
        self.top = _TOP if title else 6
        self.right, self.bottom = size[0] - _RIGHT, size[1] - _BELOW
        self._series: list[Series] = []
        title_size = lettering.size_to_fit([title], size[0], 9.5, bold=True)
        drawing.text(0, 6, title, title_size, bold=True, align="left")
        for tick, text in y.ticks():
            level = self.at(x.low, tick)[1]
            drawing.line([(_LEFT, level), (self.right, level)], RULE, 0.4)
            drawing.text(_LEFT - 3, level, text, 6.8, MUTED, align="right")
        for tick, text in x.ticks():
            across, half = self.at(tick, y.low)[0], lettering.width(text, 6.8) / 2
            drawing.line([(across, self.top), (across, self.bottom)], RULE, 0.4)
            drawing.text(min(across, size[0] - half), self.bottom + 7, text, 6.8, MUTED)
        drawing.text((_LEFT + self.right) / 2, self.bottom + 17, x.title, 7.5, x.colour)
        drawing.text(4, (self.top + self.bottom) / 2, y.title, 7.5, y.colour, angle=90)
        self._data_start = len(drawing.shapes)

    def at(self, x: float, y: float) -> Point:
        return self.points([x], [y])[0]

    def points(self, x: ArrayLike, y: ArrayLike) -> list[Point]:
        across = _LEFT + self.x.share(x) * (self.right - _LEFT)
        down = self.bottom - self.y.share(y) * (self.bottom - self.top)
        known = np.isfinite(across + down)
        return list(zip(across[known].tolist(), down[known].tolist(), strict=True))

    def plot(self, x: ArrayLike, y: ArrayLike, series: Series) -> None:
        points = self.points(x, y)
        if series.name and series not in self._series:
            self._series.append(series)
        self._mark(points, series)

    def bars(self, starts: ArrayLike, ends: ArrayLike, heights: ArrayLike, series: Series) -> None:
        self._series.append(series)
        for top_left, top_right in zip(
            self.points(starts, heights), self.points(ends, heights), strict=True
        ):
            if top_left[1] < self.bottom:
                self._mark([top_left, (top_right[0], self.bottom)], series)

    def _mark(self, points: Sequence[Point], series: Series) -> None:
        if series.fill:
            (left, top), (right, bottom) = points[0], points[-1]
            rise = 3 * (top == bottom)  # a swatch in the legend
            style = Style(series.fill, series.colour, series.weight)
            self.drawing.box(left, top - rise, right - left, bottom - top + 2 * rise, style)
        elif series.weight and len(points) > 1:
            self.drawing.line(points, series.colour, series.weight, series.dash)
        else:
            for point in points:
                self.drawing.dot(*point, 2.7, Style(series.colour, PAPER, 0.8))

    def finished(self) -> Drawing:
        """Add the legend underneath, in as many rows as it needs, and return the drawing."""
        drawing = self.drawing
        inside = self.right - _LEFT, self.bottom - self.top
        limits = (self.x.low, self.x.high), (self.y.low, self.y.high)
        data = slice(self._data_start, len(drawing.shapes))
        drawing.plot_area = PlotArea(
            _LEFT, self.top, *inside, *limits, self.x.title, self.y.title, data
        )
        names = lettering.fitted(
            [each.name for each in self._series], drawing.width - 30, _LEGEND_SIZE
        )
        x = drawing.width
        for series, (name,) in zip(self._series, names, strict=True):
            needs = (19 if series.weight else 9) + lettering.width(name, _LEGEND_SIZE)
            if x + needs > drawing.width:
                x, drawing.height = 4, drawing.height + _LEGEND_ROW
            y = drawing.height - 4
            self._mark([(x, y), (x + 15, y)] if series.weight else [(x + 3, y)], series)
            drawing.text(x + needs, y, name, _LEGEND_SIZE, INK, align="right")
            x += needs + 8
        drawing.height += 1
        return drawing


def guide(name: str) -> Series:
    """Return the style of a reference line, such as the diagonal of chance."""
    return Series(name, MUTED, (2, 2), 0.7)
