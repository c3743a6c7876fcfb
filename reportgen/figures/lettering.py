"""Measure a text, fit it to its room, and trace its outline."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.path import Path as Outline
from matplotlib.textpath import TextToPath

from reportgen.bundled import BOLD_FONT, REGULAR_FONT
from reportgen.figures.fonts import font_with, pictures
from reportgen.text import numbers
from reportgen.text.labels import printable, shortened
from reportgen.text.language import current

FAMILY = "Source Sans Pro"
FONT_FILES = {False: str(REGULAR_FONT), True: str(BOLD_FONT)}
CAP_HEIGHT = 0.66
_UNITS = 100
# A browser or Pango may pick a wider font for the same script than the one measured here.
_OTHER_FONTS = 1.12
EMOJI_WIDTH = 1.25
# A flag, or characters with their skin tones, keycaps and tags, joined into one (Unicode TS 51).
_ELEMENT = ".[\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*"
_SEQUENCE = re.compile(f"[\U0001f1e6-\U0001f1ff]{{2}}|{_ELEMENT}(?:\u200d{_ELEMENT})*", re.DOTALL)
_OUTER_SPACES = re.compile("(^ +| +$)")
_EMOJI_SIGN = re.compile("[\ufe0f\u20e3\U0001f000-\U0001faff]")


class FittedCounts(NamedTuple):
    texts: Sequence[str]
    size: float
    write: numbers.Writer


@cache
def _own_font(bold: bool) -> FT2Font:
    font = FT2Font(FONT_FILES[bold])
    font.set_size(_UNITS, 72)
    return font


@cache
def _advance(character: str, bold: bool) -> float | None:
    """Return the character's width in ems, or None if our font lacks it."""
    font = _own_font(bold)
    if not font.get_char_index(ord(character)):
        return None
    return font.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / _UNITS


def missing_from_font(text: str) -> set[str]:
    """Return the characters that our font lacks."""
    return {
        character
        for character in set(text)
        if _advance(character, False) is None
        and unicodedata.category(character) not in ("Cc", "Cf")
        and not "\ufe00" <= character <= "\ufe0f"
    }


def is_emoji(sequence: str) -> bool:
    """Say whether it is meant as a picture, as 😀 and ✅ are and a plain ✔ is not."""
    first = sequence[0]
    is_wide_symbol = unicodedata.category(first) == "So" and _is_wide(first)
    return is_wide_symbol or bool(_EMOJI_SIGN.search(sequence))


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def runs(text: str) -> list[str | bytes]:
    """Split a text, from left to right, into stretches of letters and the PNGs of its emoji."""
    if not missing_from_font(text) and not _EMOJI_SIGN.search(text):
        return [text]
    found: list[str | bytes] = []
    for sequence in _SEQUENCE.findall(text):
        wants_picture = is_emoji(sequence) or not all(map(font_with, missing_from_font(sequence)))
        if wants_picture and (images := pictures(sequence)):
            found += images
        elif found and isinstance(found[-1], str):
            found[-1] += sequence
        else:
            found.append(sequence)
    if found == [text]:
        return found
    # The spaces beside an emoji are runs of their own, because SVG and outlines drop outer ones.
    found = [
        part
        for run in found
        for part in (_OUTER_SPACES.split(run) if isinstance(run, str) else [run])
        if part
    ]
    directions = (unicodedata.bidirectional(letter) for letter in text)
    first = next((each for each in directions if each in ("L", "R", "AL")), "L")
    return found if first == "L" else found[::-1]


def _letters(text: str) -> str:
    return "".join(run for run in runs(text) if isinstance(run, str))


def needs_shaping(text: str) -> bool:
    """Say whether drawing letter by letter would garble the text, as it does Arabic or Hindi."""
    return not all(map(_is_wide, missing_from_font(_letters(text))))


def width(text: str, size: float, bold: bool = False) -> float:
    return _ems(text, bold) * size


@lru_cache(maxsize=4096)
def _ems(text: str, bold: bool) -> float:
    return sum(
        _letters_ems(run, bold) if isinstance(run, str) else EMOJI_WIDTH for run in runs(text)
    )


def _letters_ems(text: str, bold: bool) -> float:
    if needs_shaping(text) and not without_font(text):
        return outline_width(outline(text, bold)) * _OTHER_FONTS
    advances = [_advance(character, bold) for character in text]
    return sum(1.0 if advance is None else advance for advance in advances)


def size_to_fit(texts: Sequence[str], room: float, largest: float, bold: bool = False) -> float:
    widest = max((_ems(text, bold) for text in texts), default=0)
    return min(largest, int(room / widest * 10) / 10) if widest else largest


def fit_counts(
    texts: Callable[[numbers.Writer], Sequence[str]],
    room: float,
    largest: float,
    smallest: float,
    *,
    bold: bool = False,
) -> FittedCounts:
    """Write counts in full if they fit in type of the `smallest` size, and otherwise as 1.2M.

    `texts` builds the texts that must fit, given the function that writes one count.
    """
    for write in (numbers.amount, numbers.compact):
        written = texts(write)
        size = size_to_fit(written, room, largest, bold)
        if size >= smallest:
            break
    return FittedCounts(written, size, write)


def fitted(names: Sequence[str], room: float, size: float, lines: int = 1) -> list[list[str]]:
    """Wrap each name to at most `lines` lines of this width, shortened but still distinct."""

    def fits(text: str) -> bool:
        return len(text) * size * 0.1 <= room * lines and len(_wrapped(text, room, size)) <= lines

    return [_wrapped(name, room, size) for name in shortened(names, fits)]


def _wrapped(text: str, room: float, size: float) -> list[str]:
    """Wrap a text. A word that is too wide gives more lines than any figure allows."""
    text = printable(text)
    if width(text, size) <= room:
        return [text]
    breaks = [at + 1 for at, letter in enumerate(text[:-1]) if letter in " -_/."]
    fitting = [at for at in breaks if width(text[:at].rstrip(), size) <= room]
    if not fitting:
        return [text] * 9
    return [text[: fitting[-1]], *_wrapped(text[fitting[-1] :], room, size)]


def rejoined(lines: Sequence[str]) -> str:
    """Join wrapped lines into one text that a page can break at the same places."""
    return "\u200b".join(lines)


def without_font(text: str) -> set[str]:
    return {
        character for character in missing_from_font(_letters(text)) if font_with(character) is None
    }


def outline_width(glyphs: Outline) -> float:
    return float(np.asarray(glyphs.vertices)[:, 0].max(initial=0))


def outline(text: str, bold: bool) -> Outline:
    """Return the text's outline, in ems from the start of its baseline, with y upwards."""
    fallbacks = dict.fromkeys(filter(None, map(font_with, sorted(missing_from_font(text)))))
    font = font_manager.get_font([FONT_FILES[bold], *fallbacks])
    font.set_size(_UNITS, 72)
    language = current().tag if current().han_font else None
    placed, glyphs, _ = TextToPath().get_glyphs_with_font(font, text, language=language)
    return Outline.make_compound_path(
        *(
            Outline(np.add(glyphs[glyph][0], (x, y)) / _UNITS, glyphs[glyph][1])
            for glyph, x, y, _ in placed
        )
    )
