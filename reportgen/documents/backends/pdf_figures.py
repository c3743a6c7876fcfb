"""Put figures that are already painted into the PDF that WeasyPrint has made, with their fonts.

WeasyPrint lays out an SVG of the figure's size, which holds a numbered rectangle. So it places,
scales, clips and tags the figure, whose operators then take the rectangle's place.
"""

import struct
import zlib
from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

import pydyf
import uharfbuzz

from reportgen.bundled import BOLD_FONT, REGULAR_FONT
from reportgen.documents.backends.fonts import subset
from reportgen.figures.pdf_operators import FONT_NAMES, Operators

# No real rectangle lies here.
_X, _Y = -98765, -43210
_TO_UNICODE = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <ffff> endcodespacerange
{}
endcmap CMapName currentdict /CMap defineresource pop end end"""
_SYMBOLIC = 4


def placeholder(number: int) -> str:
    """Return the SVG element that stands for a page's first figure, its second and so on."""
    return f'<rect x="{_X}" y="{_Y}" width="{number}" height="1" fill="none"/>'


def insert(figures: Sequence[Operators], pdf: Any) -> None:
    # The operator that follows a rectangle needs a path to end, so an empty one is left.
    painted = {
        f"{_X} {_Y} {number} 1 re".encode(): figure.content + b" 0 0 0 0 re"
        for number, figure in enumerate(figures, 1)
    }
    for each in pdf.objects:
        if isinstance(each, pydyf.Stream):
            each.stream = [painted.get(op, op) if type(op) is bytes else op for op in each.stream]
    resources = referred(pdf, referred(pdf, pdf.page_references[0])["Resources"])
    for bold, name in FONT_NAMES.items():
        if letters := "".join(figure.letters[bold] for figure in figures):
            program = subset(BOLD_FONT if bold else REGULAR_FONT, letters, is_shaped=False)
            referred(pdf, resources["Font"])[name] = _font(pdf, program, sorted(set(letters)))


def referred(pdf: Any, reference: bytes) -> Any:
    return pdf.objects[int(reference.split()[0])]


def _font(pdf: Any, program: bytes, letters: list[str]) -> bytes:
    """Add a composite font whose character ids are Unicode's (ISO 32000-1, 9.7)."""

    def added(entry: Any) -> bytes:
        pdf.add_object(entry)
        return bytes(entry.reference)

    def stream(content: bytes, **entries: int) -> bytes:
        return added(pydyf.Stream([content], entries, compress=True))

    face = uharfbuzz.Face(uharfbuzz.Blob(program))
    font = uharfbuzz.Font(face)
    font.scale = 1000, 1000
    glyphs = {code: font.get_nominal_glyph(code) for code in map(ord, letters)}
    widths = (f"{code} [{font.get_glyph_h_advance(glyph)}]" for code, glyph in glyphs.items())
    glyph_map = (glyphs.get(code, 0).to_bytes(2) for code in range(max(glyphs) + 1))
    meanings = (f"1 beginbfchar <{code:04x}> <{code:04x}> endbfchar" for code in glyphs)
    # Each subset of a font needs a tag of six capitals.
    tag = "".join(ascii_uppercase[int(digit)] for digit in f"{zlib.crc32(program):06}"[-6:])
    name = f"/{tag}+{face.get_name(uharfbuzz.OTNameIdPredefined.POSTSCRIPT_NAME)}"
    extents = font.get_font_extents("ltr")
    bounds = struct.unpack_from(">4h", face.reference_table("head").data, 36)
    descriptor = {
        "Type": "/FontDescriptor",
        "FontName": name,
        "Flags": _SYMBOLIC,
        "FontBBox": pydyf.Array(edge * 1000 // face.upem for edge in bounds),
        "ItalicAngle": 0,
        "Ascent": extents.ascender,
        "Descent": extents.descender,
        "CapHeight": font.get_metric_position(uharfbuzz.OTMetricsTag.CAP_HEIGHT),
        "StemV": 0,
        "FontFile2": stream(program, Length1=len(program)),
    }
    descendant = {
        "Type": "/Font",
        "Subtype": "/CIDFontType2",
        "BaseFont": name,
        "CIDSystemInfo": "<< /Registry (Adobe) /Ordering (Identity) /Supplement 0 >>",
        "FontDescriptor": added(pydyf.Dictionary(descriptor)),
        "W": pydyf.Array(widths),
        "CIDToGIDMap": stream(b"".join(glyph_map)),
    }
    composite = {
        "Type": "/Font",
        "Subtype": "/Type0",
        "BaseFont": name,
        "Encoding": "/Identity-H",
        "DescendantFonts": pydyf.Array([added(pydyf.Dictionary(descendant))]),
        "ToUnicode": stream(_TO_UNICODE.format("\n".join(meanings)).encode()),
    }
    return added(pydyf.Dictionary(composite))
