"""Draw each slice's metric as a dot with an interval, against the overall value."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.figures import lettering
from reportgen.figures.cell_roles import tone_of_result
from reportgen.figures.chart import Scale, in_tenths
from reportgen.figures.drawing import PHONE_WIDTH, Drawing, Style
from reportgen.figures.palette import INK, MUTED, PAPER, RULE, solid
from reportgen.stats.estimate import Estimate
from reportgen.stats.metrics.metric import Metric
from reportgen.text import numbers

_ROW, _TOP, _BELOW, _GUTTER = 12, 16, 13, 24
_VALUE_ROOM = 22
_ROOMY_ROW, _ROOMY_HEIGHT = 20, 130


class Panel(NamedTuple):
    metric: Metric
    overall: float | None
    estimates: Sequence[Estimate]


def dot_plot(
    name: str,
    slices: Sequence[str],
    small: Sequence[bool],
    panels: Sequence[Panel],
    width: float,
    *,
    is_main: bool = False,
) -> Drawing:
    """Draw a panel for each metric. A page's main figure has taller rows, and prints its values."""
    pitch = max(_ROW, min(_ROOMY_ROW, _ROOMY_HEIGHT / len(slices)) * is_main)
    labels = [
        label
        for (label,) in lettering.fitted(slices, width * (0.4 if width <= PHONE_WIDTH else 0.26), 8)
    ]
    left = max(lettering.width(label, 8) for label in labels) + 2
    alt = " ".join(_panel_alt(panel, labels) for panel in panels)
    drawing = Drawing(name, alt, width, _TOP + pitch * len(labels) + _BELOW)
    for row, label in enumerate(labels):
        drawing.text(left - 1, _TOP + (row + 0.5) * pitch, label, 8, align="right")
    step = (width - left) / len(panels)
    for index, panel in enumerate(panels):
        start = left + index * step
        room = step - _GUTTER - _VALUE_ROOM * is_main
        _draw_panel(drawing, panel, small, start + _GUTTER / 2, room, pitch)
        for row, estimate in enumerate(panel.estimates if is_main else ()):
            text = "" if estimate.value is None else numbers.percent(estimate.value, 1)
            y = _TOP + (row + 0.5) * pitch
            drawing.text(start + step - 1, y, text or "–", 8, bold=True, align="right")
    if len(panels) > 1:
        drawing.for_phones = lambda: [
            dot_plot(name, slices, small, [panel], PHONE_WIDTH, is_main=is_main) for panel in panels
        ]
    return drawing


def _panel_alt(panel: Panel, labels: Sequence[str]) -> str:
    values = ", ".join(
        f"{label} {numbers.value(panel.metric, estimate.value)}"
        for label, estimate in zip(labels, panel.estimates, strict=True)
    )
    return f"{panel.metric.name}, overall {numbers.value(panel.metric, panel.overall)}: {values}."


def _draw_panel(
    drawing: Drawing, panel: Panel, small: Sequence[bool], left: float, width: float, pitch: float
) -> None:
    low, high = in_tenths(
        number
        for each in panel.estimates
        for number in (each.low, each.value, each.high, panel.overall)
    )
    scale = Scale(panel.metric.name, low, high, percent=panel.metric.percent)
    colour, bottom = solid(tone_of_result(panel.metric)), drawing.height - _BELOW

    def at(number: float) -> float:
        return left + float(scale.share(number)) * width

    drawing.text(left + width / 2, 6, scale.title, 8.5, colour, bold=True)
    ticks = scale.ticks()
    for tick, text in ticks[:: 1 + (width / len(ticks) < 21)]:
        drawing.line([(at(tick), _TOP), (at(tick), bottom)], RULE, 0.4)
        drawing.text(at(tick), bottom + 7, text, 6.8, MUTED)
    if panel.overall is not None:
        drawing.line([(at(panel.overall), _TOP - 2), (at(panel.overall), bottom)], INK, 0.8, (2, 2))
    rows = [(_TOP + (row + 0.5) * pitch, estimate) for row, estimate in enumerate(panel.estimates)]
    for y, estimate in rows:
        if estimate.low is not None and estimate.high is not None:
            drawing.line([(at(estimate.low), y), (at(estimate.high), y)], colour, 1.2)
    for (y, estimate), is_small in zip(rows, small, strict=True):
        if estimate.value is None:
            drawing.text(left + 2, y, numbers.UNDEFINED, 7, MUTED, align="left")
        else:
            drawing.dot(at(estimate.value), y, 2.4, Style(PAPER if is_small else colour, colour, 1))
