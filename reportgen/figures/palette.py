"""Define the colours of figures and pages. Each denominator keeps one colour everywhere."""

from functools import cache, lru_cache
from typing import NamedTuple

from reportgen.stats.metrics.formula import FN, FP, TN, TP, Cell


class Colour(NamedTuple):
    light: str
    dark: str


# Pages get these as CSS variables, and figures in HTML follow them into the dark theme.
THEME = {
    "ink": Colour("#1b2430", "#e8ecf1"),
    "muted": Colour("#59636f", "#a9b3bf"),
    "rule": Colour("#cfd5db", "#414b57"),
    "panel": Colour("#f1f4f6", "#222a34"),
    "paper": Colour("#ffffff", "#151b23"),
    "violet": Colour("#8a1fc0", "#d5a3f7"),
    "violet-tint": Colour("#f0e0f8", "#40294f"),
    "red": Colour("#c4201d", "#ff9d94"),
    "red-tint": Colour("#f9e0df", "#4f2a29"),
    "blue": Colour("#1558b8", "#8fbcff"),
    "blue-tint": Colour("#dde8f9", "#23364f"),
    "slate": Colour("#37474f", "#c3cfd6"),
    "slate-tint": Colour("#dfe4e7", "#353f48"),
    "teal": Colour("#0b7a75", "#5fd4cc"),
    "amber": Colour("#a85400", "#ffb866"),
}
INK, MUTED, RULE = (THEME[name].light for name in ("ink", "muted", "rule"))
PANEL, PAPER, SLATE = (THEME[name].light for name in ("panel", "paper", "slate"))
VIOLET, RED, BLUE = (THEME[name].light for name in ("violet", "red", "blue"))
TEAL, AMBER = THEME["teal"].light, THEME["amber"].light
_ON_LIGHT, _ON_DARK = "#16202b", "#fffffe"
# The overview's background, and a shaded stretch. The dark theme finds a colour by its value, so
# each of these differs from PAPER.
WHITE = "#fffffd"
SHADE = "#ececf0"
# Each scale runs from faint to strong. On a dark page, stronger is brighter.
_CORRECT = (Colour("#f0ffff", "#1d3338"), Colour("#20b2aa", "#0e827b"))
_WRONG = (Colour("#fff3e4", "#332b24"), Colour("#f2953a", "#9c520c"))
_WRONG_DOT = (Colour("#f4a95c", "#68401a"), Colour("#8f2d00", "#b05e0e"))
_STEPS = 100

Dash = tuple[float, ...]
# Lines differ in dash as well as in colour, for greyscale and for colour-blind readers.
DASHES: tuple[Dash, ...] = ((), (4, 2), (1, 1.8), (6, 2, 1, 2), (2.5, 2.5), (8, 3))
SERIES = (TEAL, AMBER, SLATE, BLUE, RED, VIOLET)
# Teal, amber and red mean better or worse, and so are no model's colour.
MODEL_COLOURS = (SLATE, BLUE, VIOLET)

_TONES = {
    frozenset({TP, FN}): "violet",
    frozenset({TN, FP}): "red",
    frozenset({TP, FP}): "blue",
    frozenset({TN, FN}): "blue",
}


def tone_of(denominator: frozenset[Cell]) -> str:
    """Return a denominator's tone, which is the name of its colour in `THEME`."""
    return _TONES.get(denominator, "slate")


def solid(tone: str) -> str:
    return THEME[tone].light


def tint(tone: str) -> str:
    return THEME[f"{tone}-tint"].light


def heat(strength: float, *, correct: bool) -> str:
    """Return a cell's colour: azure to sea green if it is correct, and orange if it is an error."""
    return _on_scale(_CORRECT if correct else _WRONG, strength).light


def error_dot(strength: float) -> str:
    """Return the colour of a tiny error cell, dark enough that the palest still shows."""
    return _on_scale(_WRONG_DOT, strength).light


def pale(colour: str) -> str:
    return _blend(PAPER, colour, 0.3)


@cache
def dark_twins() -> dict[str, str]:
    """Map the figures' colours that are not in the theme to those that a dark page shows."""
    steps = [step / _STEPS for step in range(_STEPS + 1)]
    twins = dict(_on_scale(each, at) for each in (_CORRECT, _WRONG, _WRONG_DOT) for at in steps)
    paper, panel = THEME["paper"].dark, THEME["panel"].dark
    twins |= {pale(light): _blend(paper, dark, 0.4) for light, dark in THEME.values()}
    return twins | {_ON_LIGHT: _ON_DARK, WHITE: panel, SHADE: THEME["slate-tint"].dark}


@lru_cache(maxsize=1024)
def _on_scale(scale: tuple[Colour, Colour], strength: float) -> Colour:
    step = round(strength * _STEPS) / _STEPS
    return Colour(*(_blend(faint, strong, step) for faint, strong in zip(*scale, strict=True)))


def ink_on(background: str) -> str:
    return max(_ON_LIGHT, _ON_DARK, key=lambda ink: contrast(ink, background))


def contrast(first: str, second: str) -> float:
    """Return the contrast ratio that WCAG 2 defines."""
    darker, lighter = sorted(map(_luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in (byte / 255 for byte in bytes.fromhex(colour[1:]))
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@lru_cache
def _blend(start: str, end: str, strength: float) -> str:
    ends = zip(bytes.fromhex(start[1:]), bytes.fromhex(end[1:]), strict=True)
    return "#" + bytes(round(low + (high - low) * strength) for low, high in ends).hex()
