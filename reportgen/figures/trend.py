"""Draw a metric over time, with its intervals. A period without a value leaves a gap."""

import math
from collections.abc import Callable, Sequence

from reportgen.figures import lettering
from reportgen.figures.cell_roles import tone_of_result
from reportgen.figures.chart import Scale, in_tenths
from reportgen.figures.dots import Panel
from reportgen.figures.drawing import PHONE_WIDTH, Drawing, Point, Style
from reportgen.figures.palette import INK, MUTED, PAPER, RULE, SHADE, pale, solid
from reportgen.text import numbers

_LEFT, _RIGHT, _TITLE, _PLOT, _BELOW = 28, 4, 19, 78, 19


def trend(
    name: str,
    times: Sequence[int],
    name_of: Callable[[int], str],
    panels: Sequence[tuple[Panel, tuple[int, int] | None]],
    width: float,
) -> Drawing:
    """Draw a panel for each metric. `times` number the periods.

    Each panel comes with the first and last period of a stretch to shade, or with None.
    """
    height = _TITLE + _PLOT + _BELOW
    alt = " ".join(_alt(panel, list(map(name_of, times))) for panel, _ in panels)
    drawing = Drawing(name, alt, width, height * len(panels))
    for index, (panel, shaded) in enumerate(panels):
        _draw_panel(drawing, panel, shaded, times, name_of, index * height + _TITLE)
    drawing.for_phones = lambda: [trend(name, times, name_of, panels, PHONE_WIDTH)]
    return drawing


def _alt(panel: Panel, names: Sequence[str]) -> str:
    pairs = zip(panel.estimates, names, strict=True)
    known = sorted((each.value, name) for each, name in pairs if each.value is not None)
    if not known:
        return f"{panel.metric.name} is undefined in every period."
    low, high = (f"{numbers.value(panel.metric, v)} in {name}" for v, name in (known[0], known[-1]))
    return f"{panel.metric.name} from {names[0]} to {names[-1]}: lowest {low}, highest {high}."


def _draw_panel(
    drawing: Drawing,
    panel: Panel,
    shaded: tuple[int, int] | None,
    times: Sequence[int],
    name_of: Callable[[int], str],
    top: float,
) -> None:
    values = (number for each in panel.estimates for number in (each.low, each.value, each.high))
    scale = Scale(panel.metric.name, *in_tenths(values))
    right, bottom, colour = drawing.width - _RIGHT, top + _PLOT, solid(tone_of_result(panel.metric))
    pitch = (right - _LEFT) / (times[-1] - times[0] + 1)

    def across(time: float) -> float:
        return _LEFT + (time - times[0] + 0.5) * pitch

    def down(value: float) -> float:
        return bottom - float(scale.share(value)) * _PLOT

    drawing.text(0, top - 12, scale.title, 8.5, colour, bold=True, align="left")
    if shaded:
        length = (shaded[1] - shaded[0] + 1) * pitch
        drawing.box(across(shaded[0] - 0.5), top, length, _PLOT, Style(SHADE))
    for tick, text in scale.ticks():
        drawing.line([(_LEFT, down(tick)), (right, down(tick))], RULE, 0.4)
        drawing.text(_LEFT - 3, down(tick), text, 6.8, MUTED, align="right")
    half = lettering.width(name_of(times[0]), 6.8) / 2
    for time in range(times[0], times[-1] + 1, math.ceil((2 * half + 18) / pitch)):
        if across(time) + half <= drawing.width:
            drawing.line([(across(time), bottom), (across(time), bottom + 2.5)], MUTED, 0.5)
            drawing.text(across(time), bottom + 8, name_of(time), 6.8, MUTED)
    _draw_values(drawing, panel, times, lambda time, value: (across(time), down(value)), pitch)
    if panel.overall is not None and scale.low <= panel.overall <= scale.high:
        drawing.line([(_LEFT, down(panel.overall)), (right, down(panel.overall))], INK, 0.8, (2, 2))


def _draw_values(
    drawing: Drawing,
    panel: Panel,
    times: Sequence[int],
    at: Callable[[int, float], Point],
    pitch: float,
) -> None:
    colour = solid(tone_of_result(panel.metric))
    lines: list[list[Point]] = []
    last = None
    for time, each in zip(times, panel.estimates, strict=True):
        if each.value is None:
            continue
        if each.low is not None and each.high is not None:
            ends = [at(time, each.low), at(time, each.high)]
            drawing.line(ends, pale(colour), min(pitch, 3))
        if last != time - 1:
            lines.append([])
        lines[-1].append(at(time, each.value))
        last = time
    for points in lines:
        if len(points) > 1:
            drawing.line(points, colour, 1.2 if pitch > 4 else 0.6)
        for point in points if pitch > 6 or len(points) == 1 else ():
            style = Style(colour, PAPER, 0.5) if pitch > 6 else Style(colour)
            drawing.dot(*point, 2.2 if pitch > 6 else 0.9, style)
