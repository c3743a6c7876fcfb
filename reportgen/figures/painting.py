"""Paint drawings as SVG and PNG, through matplotlib's renderers.

The renderers are driven directly. Figure and Axes would add a quarter of a second to every start
and 40 ms to every figure, to lay out what the drawings have laid out already.
"""

import io
import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import groupby
from typing import Any, Literal

import matplotlib
import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text as Anchor
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

from reportgen.figures import lettering
from reportgen.figures.drawing import Box, Drawing, Line, Style, Text

# Which text becomes outlines: none for browsers, what WeasyPrint would garble for PDF, and all for
# files that are shown where our font is not.
Outlined = Literal["none", "shaped", "all"]
PNG_DPI = 200
_EMOJI_PIXELS = 64
_CORNER = 0.4477  # a cubic Bézier's handles, for a quarter circle
_BEFORE = {"left": 0.0, "center": 0.5, "right": 1.0}
_NO_METADATA = dict.fromkeys(("Date", "Creator", "Format", "Type"))
_DEFAULT_STYLE: dict[Any, Any] = {
    key: matplotlib.rcParamsDefault[key]
    for key in matplotlib.rcParamsDefault
    if key.startswith(("svg.", "path.", "text.", "font.", "agg."))
} | {"svg.hashsalt": "reportgen"}


@contextmanager
def _style(settings: dict[Any, Any]) -> Iterator[None]:
    """Change only what differs. rc_context would also undo what another thread set meanwhile."""
    current = matplotlib.rcParams
    before = {key: current[key] for key, value in settings.items() if current[key] != value}
    try:
        current.update({key: settings[key] for key in before})
        yield
    finally:
        current.update(before)


def as_svg(drawing: Drawing, outlined: Outlined = "none") -> str:
    output = io.StringIO()
    fonttype = "path" if outlined == "all" else "none"
    with _style(_DEFAULT_STYLE | {"svg.fonttype": fonttype}):
        size = round(drawing.width, 2), round(drawing.height, 2)
        renderer = RendererSVG(*size, output, metadata=_NO_METADATA)
        _paint(renderer, drawing, 1, outlined)
        renderer.finalize()
    return output.getvalue()


def as_png(drawing: Drawing, dpi: int = PNG_DPI) -> bytes:
    from matplotlib.backends.backend_agg import RendererAgg
    from matplotlib.image import imsave

    scale = dpi / 72
    output = io.BytesIO()
    with _style(_DEFAULT_STYLE):
        pixels = int(drawing.width * scale), int(drawing.height * scale)
        renderer = RendererAgg(*pixels, dpi)
        _paint(renderer, drawing, scale, "all")
        image = np.asarray(renderer.buffer_rgba())
        imsave(output, image, format="png", origin="upper", dpi=dpi)
    return output.getvalue()


def _paint(renderer: RendererBase, drawing: Drawing, scale: float, outlined: Outlined) -> None:
    to_canvas = canvas_transform(renderer, scale)
    for path, style in paths(drawing.shapes):
        draw_path(renderer, path, to_canvas, style)
    for text in drawing.texts:
        draw_label(renderer, text, to_canvas, outlined)


def canvas_transform(renderer: RendererBase, scale: float) -> Affine2D:
    """Return the map from points, counted from the top left, to pixels from the bottom left."""
    return Affine2D().scale(scale, -scale).translate(0, renderer.get_canvas_width_height()[1])


def paths(shapes: Iterable[Box | Line]) -> Iterator[tuple[Path, Style]]:
    """Yield one path per run of like shapes, which keeps a thousand cells small and quick."""
    for style, run in groupby(shapes, key=lambda shape: shape.style):
        vertices, codes = [], []
        for shape in run:
            points, steps = _trace(shape)
            vertices += points
            codes += steps
        if vertices:
            yield Path(np.round(vertices, 2), codes), style


def draw_label(renderer: RendererBase, text: Text, to_canvas: Affine2D, outlined: Outlined) -> None:
    """Draw a text in any script, with its emoji."""
    runs = lettering.runs(text.text)
    if outlined == "none" or runs == [text.text]:
        _draw_text(renderer, text, to_canvas, outlined)
    else:
        _draw_runs(renderer, text, runs, to_canvas, outlined)


def _trace(shape: Box | Line) -> tuple[list[tuple[float, float]], list[Any]]:
    if isinstance(shape, Line):
        return list(shape.points), [Path.MOVETO] + [Path.LINETO] * (len(shape.points) - 1)
    left, top, radius = shape.x, shape.y, shape.radius
    right, bottom = left + shape.width, top + shape.height
    corners = [(right, top), (right, bottom), (left, bottom), (left, top)]
    if not radius:
        return [*corners, corners[0]], [Path.MOVETO, *[Path.LINETO] * 3, Path.CLOSEPOLY]
    points = []
    for (x, y), (dx, dy) in zip(corners, [(1, 0), (0, 1), (-1, 0), (0, -1)], strict=True):
        points += [(x - dx * reach, y - dy * reach) for reach in (radius, radius * _CORNER)]
        points += [(x - dy * reach, y + dx * reach) for reach in (radius * _CORNER, radius)]
    codes = [Path.LINETO, *[Path.CURVE4] * 3] * 4
    return [*points, points[0]], [Path.MOVETO, *codes[1:], Path.CLOSEPOLY]


def draw_path(
    renderer: RendererBase, path: Path, transform: Affine2D, style: Style, clip: Bbox | None = None
) -> None:
    pen = renderer.new_gc()
    if clip is not None:
        pen.set_clip_rectangle(clip)
    pen.set_linewidth(style.weight if style.stroke else 0)
    pen.set_snap(False)
    if style.stroke:
        pen.set_foreground(style.stroke)
        pen.set_dashes(0, list(style.dash) or None)
    renderer.draw_path(pen, path, transform, to_rgba(style.fill) if style.fill else None)
    pen.restore()


@lru_cache(maxsize=512)
def _font(size: float, bold: bool) -> FontProperties:
    return FontProperties(
        family=[lettering.FAMILY],
        weight=700 if bold else 400,
        size=size,
        fname=lettering.FONT_FILES[bold],
    )


def _start(text: Text, ems: float) -> tuple[float, float]:
    """Return where the baseline begins for a text of this width."""
    cos, sin = math.cos(math.radians(text.angle)), math.sin(math.radians(text.angle))
    drop, lead = text.size * lettering.CAP_HEIGHT / 2, text.size * ems * _BEFORE[text.align]
    return round(text.x + drop * sin - lead * cos, 2), round(text.y + drop * cos + lead * sin, 2)


def _draw_runs(
    renderer: RendererBase,
    text: Text,
    runs: list[str | bytes],
    to_canvas: Affine2D,
    outlined: Outlined,
) -> None:
    """Draw a text that holds emoji, each run centred in its own share of the line."""
    along = Affine2D().scale(text.size).rotate_deg(-text.angle).translate(text.x, text.y)
    ems = -lettering.width(text.text, 1, text.bold) * _BEFORE[text.align]
    for run in runs:
        is_text = isinstance(run, str)
        room = lettering.width(str(run), 1, text.bold) if is_text else lettering.EMOJI_WIDTH
        x, y = along.transform((ems + room / 2, 0))
        centred = text._replace(x=x, y=y, align="center")
        if isinstance(run, bytes):
            _draw_emoji(renderer, run, centred, to_canvas)
        elif run.strip():
            _draw_text(renderer, centred._replace(text=run), to_canvas, outlined)
        ems += room


def _draw_emoji(renderer: RendererBase, png: bytes, place: Text, to_canvas: Affine2D) -> None:
    width = lettering.EMOJI_WIDTH * place.size * to_canvas.get_matrix()[0, 0]
    # SVG scales an image itself, and Agg takes it pixel for pixel.
    pixels = _EMOJI_PIXELS if renderer.option_scale_image() else max(round(width), 1)
    image = Image.open(io.BytesIO(png), formats=["PNG"]).convert("RGBA")
    image = image.resize((pixels, max(round(pixels * image.height / image.width), 1)))
    image = image.rotate(place.angle, Image.Resampling.BICUBIC, expand=True)
    size = np.multiply(image.size, width / pixels)
    x, y = to_canvas.transform((place.x, place.y)) - size / 2
    pen, bottom_up = renderer.new_gc(), np.asarray(image)[::-1].copy()
    if renderer.option_scale_image():
        renderer.draw_image(pen, x, y, bottom_up, Affine2D().scale(*size))
    else:
        renderer.draw_image(pen, round(x), round(y), bottom_up)
    pen.restore()


def _draw_text(renderer: RendererBase, text: Text, to_canvas: Affine2D, outlined: Outlined) -> None:
    is_foreign = bool(lettering.missing_from_font(text.text))
    if is_foreign and (
        outlined == "all" or (outlined == "shaped" and lettering.needs_shaping(text.text))
    ):
        glyphs = lettering.outline(text.text, text.bold)
        place = Affine2D().scale(text.size).rotate_deg(text.angle).scale(1, -1)
        place.translate(*_start(text, lettering.outline_width(glyphs)))
        draw_path(renderer, place.transform_path(glyphs), to_canvas, Style(text.colour))
        return
    x, y = _start(text, lettering.width(text.text, 1, text.bold))
    anchor = None
    if is_foreign and outlined == "none":
        # The reader's own font has other widths than the one measured, so the browser must align.
        x, y = _start(text, 0)
        height = renderer.get_canvas_width_height()[1]
        anchor = Anchor(x, height - y, ha=text.align, rotation_mode="anchor")
    pen = renderer.new_gc()
    pen.set_foreground(text.colour)
    font, scale = _font(round(text.size, 2), text.bold), to_canvas.get_matrix()[0, 0]
    x, y = (x * scale, y * scale) if renderer.flipy() else to_canvas.transform((x, y))
    renderer.draw_text(pen, x, y, text.text, font, text.angle, mtext=anchor)
    pen.restore()
