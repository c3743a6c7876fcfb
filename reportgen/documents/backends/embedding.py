"""Put figures, fonts, logos and stylesheets into a page, so that it needs no other file."""

import base64
import io
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote
from xml.etree import ElementTree

from markupsafe import Markup
from msgspec import Struct, field
from PIL import Image

from reportgen.bundled import BOLD_FONT, ITALIC_FONT, REGULAR_FONT
from reportgen.documents.backends.fonts import subset
from reportgen.errors import OutputError
from reportgen.figures.drawing import Drawing
from reportgen.figures.lettering import FAMILY
from reportgen.figures.painting import Outlined, as_svg
from reportgen.figures.palette import THEME, dark_twins
from reportgen.text.language import ENGLISH, current

_VARIABLE_OF = {colour.light: f"var(--{name})" for name, colour in THEME.items()}
_COLOUR = re.compile("#[0-9a-f]{6}")
_STYLE = re.compile("<(?:path|text) [^>]+>")
UrlFor = Callable[[str, bytes], str]
_DROPPED = "\0dropped\0"
_FIGURE = re.compile(r"<figure\b.*?</figure>", re.DOTALL)
_RECTANGLE = re.compile(r"M (\S+) (\S+) \nL \1 (\S+) \nL (\S+) \3 \nL \4 \2 \nz\n")
_PNG_BYTES = 450_000
_TAG = re.compile("<[^>]+>")


def data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


class Resources(Struct):
    """Gives content an address. WeasyPrint is handed it directly, which saves parsing base64."""

    by_address: dict[str, tuple[str, bytes]] = field(default_factory=dict)

    def __call__(self, media_type: str, content: bytes) -> str:
        address = f"reportgen:{len(self.by_address)}"
        self.by_address[address] = media_type, content
        return address


class Figures(Struct):
    """Templates call this to embed a drawing. It keeps the drawings shown, by name.

    Markdown links to files in `folder`, and has no figures without one.
    """

    format: str
    url_for: UrlFor
    folder: str | None = None
    shown: dict[str, Drawing] = field(default_factory=dict)
    dropped: set[str] = field(default_factory=set)

    def without_dropped(self, html: str) -> str:
        """Take out the captions and frames of the dropped figures."""
        if not self.dropped:
            return html
        kept = _FIGURE.sub(lambda figure: "" if _DROPPED in figure[0] else figure[0], html)
        return kept.replace(_DROPPED, "")

    def __call__(self, drawing: Drawing) -> Markup:
        if drawing.name in self.dropped:
            return Markup(_DROPPED)
        self.shown[drawing.name] = drawing
        if self.format == "html":
            if drawing.for_phones is None:
                return _inline(drawing)
            narrow = (_inline(each, "drawing on-phones") for each in drawing.for_phones())
            return _inline(drawing, "drawing off-phones") + Markup().join(narrow)
        if self.format == "pdf":
            source = self.url_for("image/svg+xml", _for_print(drawing))
        elif self.folder:
            source = quote(f"{self.folder}/{drawing.name}.svg")
        else:
            return Markup()
        return Markup('<img class="drawing" src="{}" alt="{}">').format(source, drawing.alt)


def _compact(drawing: Drawing, outlined: Outlined, attributes: Markup) -> Markup:
    """Return SVG that states shared attributes once, and has no stylesheet to leak."""
    marks = _RECTANGLE.sub(_short_rectangle, as_svg(drawing, outlined)).partition("</defs>")[2]
    family = f" font-family: '{FAMILY}';"
    tidy = _TAG.sub(lambda tag: " ".join(tag[0].replace(family, "").split()), marks)
    width, height = round(drawing.width, 2), round(drawing.height, 2)
    return Markup(
        f'<svg viewBox="0 0 {width} {height}" width="{width}pt" height="{height}pt" '
        f'stroke-linejoin="round" {attributes}>{tidy}'
    )


def _for_print(drawing: Drawing) -> bytes:
    attributes = Markup(
        'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        'font-family="{}"'
    ).format(", ".join(filter(None, [FAMILY, current().han_font])))
    return _compact(drawing, "shaped", attributes).encode()


def _inline(drawing: Drawing, classes: str = "drawing") -> Markup:
    """Return inline SVG, whose text can be searched and takes the page's font and theme."""
    attributes = Markup('style="--width: {:.2f}" class="{}" role="img" aria-label="{}"').format(
        drawing.width, classes, drawing.alt
    )
    if drawing.first_cell:
        smallest = min(text.size for text in drawing.texts)
        attributes += Markup(' data-matrix="{:.2f} {:.2f} {:.2f}"').format(
            *drawing.first_cell, smallest
        )
    svg = _compact(drawing, "none", attributes)
    return Markup(_STYLE.sub(_themed, str(svg)))


def _themed(style: re.Match[str]) -> str:
    return _COLOUR.sub(lambda colour: _in_either_theme(colour[0]), style[0])


def _in_either_theme(colour: str) -> str:
    if colour in _VARIABLE_OF:
        return _VARIABLE_OF[colour]
    dark = dark_twins().get(colour)
    return f"light-dark({colour}, {dark})" if dark else colour


def font_faces(text: str, url_for: UrlFor = data_url) -> str:
    """Return CSS that embeds our font, cut down to the characters of this text."""
    rules = []
    faces = {"font-weight: 400": REGULAR_FONT, "font-weight: 700": BOLD_FONT}
    if "<em>" in text:
        faces["font-style: italic"] = ITALIC_FONT
    characters = "".join(set(text))
    for descriptor, path in faces.items():
        rules.append(
            f'@font-face {{ font-family: "{FAMILY}"; {descriptor}; '
            f"src: url({url_for('font/ttf', subset(path, characters))}) }}"
        )
    return "\n".join(rules)


def standalone_svg(drawing: Drawing) -> str:
    """Return an SVG file that holds its own font and alt text."""
    faces = font_faces("".join(text.text for text in drawing.texts))
    title = Markup("<title>{}</title>").format(drawing.alt)
    svg = _RECTANGLE.sub(_short_rectangle, as_svg(drawing.on_paper()))
    svg = svg.replace("<defs>", f"{title}<defs><style>{faces}</style>", 1)
    language = current()
    return (
        svg if language is ENGLISH else svg.replace("<svg ", f'<svg xml:lang="{language.tag}" ', 1)
    )


def _short_rectangle(found: re.Match[str]) -> str:
    """Write a cell in a third of the bytes, since a matrix can have ten thousand."""
    right, top, bottom, left = map(float, found.groups())
    width, height = round(right - left, 2), round(bottom - top, 2)
    return f"M{left:g} {top:g}h{width:g}v{height:g}h{-width:g}z"


def small_png(png: bytes) -> bytes:
    """Give a large PNG 256 colours, which a figure's few hues hardly show."""
    if len(png) < _PNG_BYTES:
        return png
    image, file = Image.open(io.BytesIO(png)), io.BytesIO()
    image.convert("RGB").quantize().save(file, "PNG", dpi=image.info["dpi"])
    return file.getvalue()


def logo_url(path: Path) -> str:
    content = _read(path, "--logo")
    # A browser and WeasyPrint both leave out a broken image without a word.
    try:
        if path.suffix.lower() == ".svg":
            ElementTree.fromstring(content)
            return data_url("image/svg+xml", content)
        with Image.open(io.BytesIO(content), formats=["PNG", "JPEG"]) as image:
            image.load()
            return data_url(Image.MIME[image.format or ""], content)
    except (OSError, SyntaxError):
        raise OutputError(f"--logo {str(path)!r} is not a PNG, JPEG or SVG image.") from None


def stylesheet(path: Path) -> Markup:
    try:
        css = _read(path, "--css").decode("utf-8-sig")
    except UnicodeDecodeError:
        raise OutputError(f"--css {str(path)!r} is not UTF-8 text. Save it as UTF-8.") from None
    return Markup(css.replace("</", "<\\/"))


def _read(path: Path, option: str) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise OutputError(f"Cannot read {option} {str(path)!r}: {error.strerror}.") from None
