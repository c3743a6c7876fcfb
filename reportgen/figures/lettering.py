"""Fonts: how wide a text is, which installed font has its glyphs, and its outline."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

import font_source_sans_pro
import numpy as np
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.path import Path as Outline
from matplotlib.textpath import TextToPath

from reportgen.evaluation.names import printable, shortened

FAMILY = "Source Sans Pro"
FONT_FILES = {
    bold: font_source_sans_pro.font_files_ttf["SourceSansPro" + "Bold" * bold]
    for bold in (False, True)
}
ITALIC_FILE = font_source_sans_pro.font_files_ttf["SourceSansProIt"]
CAP_HEIGHT = 0.66
_UNITS = 100
# A browser or Pango may pick a wider font for the same script than the one measured here.
_OTHER_FONTS = 1.12


@cache
def _own_font(bold: bool) -> FT2Font:
    font = FT2Font(FONT_FILES[bold])
    font.set_size(_UNITS, 72)
    return font


@cache
def _advance(character: str, bold: bool) -> float | None:
    """In ems; None for a character that our font lacks."""
    font = _own_font(bold)
    if not font.get_char_index(ord(character)):
        return None
    return font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / _UNITS


def foreign(text: str) -> set[str]:
    """The characters that need another font than ours."""
    return {
        character
        for character in set(text)
        if _advance(character, False) is None
        and unicodedata.category(character) not in ("Cc", "Cf")
        and not "\ufe00" <= character <= "\ufe0f"
    }


def needs_shaping(text: str) -> bool:
    """Whether drawing letter by letter would garble it, as it does Arabic, Hebrew and Hindi."""
    return any(unicodedata.east_asian_width(letter) not in "WF" for letter in foreign(text))


def width(text: str, size: float, bold: bool = False) -> float:
    return _ems(text, bold) * size


@lru_cache(maxsize=4096)
def _ems(text: str, bold: bool) -> float:
    if needs_shaping(text) and not without_font(text):
        return reach(outline(text, bold)) * _OTHER_FONTS
    advances = [_advance(character, bold) for character in text]
    return sum(1.0 if advance is None else advance for advance in advances)


def size_to_fit(texts: Sequence[str], room: float, largest: float, bold: bool = False) -> float:
    widest = max((_ems(text, bold) for text in texts), default=0)
    return min(largest, int(room / widest * 10) / 10) if widest else largest


def fitted(names: Sequence[str], room: float, size: float, lines: int = 1) -> list[list[str]]:
    """Each name as at most that many lines of that width, shortened but still distinct."""

    def fits(text: str) -> bool:
        return len(text) * size * 0.1 <= room * lines and len(_wrapped(text, room, size)) <= lines

    return [_wrapped(name, room, size) for name in shortened(names, fits)]


def _wrapped(text: str, room: float, size: float) -> list[str]:
    """A word that is too wide is not broken: it counts as more lines than any figure allows."""
    text = printable(text)
    if width(text, size) <= room:
        return [text]
    breaks = [at + 1 for at, letter in enumerate(text[:-1]) if letter in " -_/."]
    fitting = [at for at in breaks if width(text[:at].rstrip(), size) <= room]
    if not fitting:
        return [text] * 9
    return [text[: fitting[-1]], *_wrapped(text[fitting[-1] :], room, size)]


def rejoined(lines: Sequence[str]) -> str:
    """Wrapped lines as one text that a page can break at the same places."""
    return "\u200b".join(lines)


def without_font(text: str) -> set[str]:
    return {character for character in foreign(text) if _font_with(character) is None}


@cache
def _font_with(character: str) -> str | None:
    for path, font in _installed_fonts():
        if font.get_char_index(ord(character)):
            return path
    return None


def _installed_fonts() -> Iterator[tuple[str, FT2Font]]:
    for path in _font_paths():
        try:
            yield path, FT2Font(path)
        except (OSError, RuntimeError):  # bitmap and damaged fonts
            continue


@cache
def _font_paths() -> list[str]:
    """Plain sans-serif faces first. Not from matplotlib's cache, which misses new fonts."""

    def preference(path: str) -> tuple[bool, bool, bool, int, str]:
        name = Path(path).stem.casefold()
        styled = any(style in name for style in ("bold", "italic", "oblique", "mono", "light"))
        return styled, "sans" not in name, "noto" not in name, len(name), path

    paths = font_manager.findSystemFonts()
    return sorted((path for path in paths if "lastresort" not in path.casefold()), key=preference)


def reach(glyphs: Outline) -> float:
    return float(np.asarray(glyphs.vertices)[:, 0].max(initial=0))


def outline(text: str, bold: bool) -> Outline:
    """The shaped text in ems from the start of its baseline, with y upwards."""
    fallbacks = dict.fromkeys(filter(None, map(_font_with, sorted(foreign(text)))))
    font = font_manager.get_font([FONT_FILES[bold], *fallbacks])
    font.set_size(_UNITS, 72)
    placed, glyphs, _ = TextToPath().get_glyphs_with_font(font, text)
    return Outline.make_compound_path(
        *(
            Outline(np.add(glyphs[glyph][0], (x, y)) / _UNITS, glyphs[glyph][1])
            for glyph, x, y, _ in placed
        )
    )
