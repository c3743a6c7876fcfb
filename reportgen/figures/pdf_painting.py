"""Paint a drawing as the operators of a PDF content stream.

WeasyPrint reads SVG a number at a time and sets its text a letter at a time, which is over ten
times as slow. Texts that need another font are still left to it.
"""

import math
from functools import lru_cache
from itertools import cycle

from matplotlib.colors import to_rgb
from matplotlib.path import Path

from reportgen.figures import lettering
from reportgen.figures.drawing import Drawing, Style, Text
from reportgen.figures.painting import baseline_start, paths
from reportgen.figures.pdf_operators import FONT_NAMES, Operators

_ROUND_JOINS = "1 j"
_STEPS = {int(Path.MOVETO): "m", int(Path.LINETO): "l"}


def as_operators(drawing: Drawing) -> tuple[Operators, list[Text]]:
    """Return the shapes and the texts in our own font, and apart from them the other texts."""
    marks = [_path(path, style) for path, style in paths(drawing.shapes)]
    letters, others = dict.fromkeys(FONT_NAMES, ""), []
    for text in drawing.texts:
        if lettering.is_plain(text.text, text.bold):
            marks.append(_text(text))
            letters[text.bold] += text.text
        else:
            others.append(text)
    return Operators("\n".join(["q", _ROUND_JOINS, *marks, "Q"]).encode(), letters), others


def _path(path: Path, style: Style) -> str:
    pen, is_stroked = [], bool(style.stroke and style.weight)
    if style.fill:
        pen.append(f"{_colour(style.fill)} rg")
    if is_stroked:
        dashes = " ".join(f"{length:g}" for length in style.dash)
        pen.append(f"{_colour(style.stroke)} RG {style.weight:g} w [{dashes}] 0 d")
    paint = ("B" if is_stroked else "f") if style.fill else ("S" if is_stroked else "n")
    # As matplotlib does for SVG and PNG, drop the points of a long line that change nothing.
    path = path.cleaned(simplify=path.should_simplify and not style.fill, curves=True)
    return " ".join([*pen, *_segments(path), paint])


def _segments(path: Path) -> list[str]:
    segments, of_curve = [], cycle(["", "", " c"])
    for (x, y), code in zip(path.vertices.tolist(), path.codes.tolist(), strict=True):  # type: ignore[union-attr]
        if code in _STEPS:
            segments.append(f"{x:.2f} {y:.2f} {_STEPS[code]}")
        elif code == int(Path.CURVE4):
            segments.append(f"{x:.2f} {y:.2f}{next(of_curve)}")
        elif code == int(Path.CLOSEPOLY):
            segments.append("h")
    return segments


def _text(text: Text) -> str:
    x, y = baseline_start(text, lettering.width(text.text, 1, text.bold))
    cos, sin = (round(ratio(math.radians(text.angle)), 4) for ratio in (math.cos, math.sin))
    # A drawing's y runs down the page, and a glyph's runs up.
    place = " ".join(f"{number:g}" for number in (cos, -sin, -sin, -cos, x, y))
    return (
        f"BT {_colour(text.colour)} rg /{FONT_NAMES[text.bold]} {text.size:.2f} Tf {place} Tm "
        f"<{text.text.encode('utf-16-be').hex()}> Tj ET"
    )


@lru_cache(maxsize=512)
def _colour(colour: str) -> str:
    return " ".join(f"{channel:.4f}" for channel in to_rgb(colour))
