"""Cut our font down to the characters of one document, on the terms of its licence.

The Open Font License asks that every copy carry the copyright and licence notices, and keeps the
name "Source" for unmodified fonts. A subset is a modified font, so it gets a name of its own.
"""

import string
import struct
from pathlib import Path

import uharfbuzz
from uharfbuzz import OTNameIdPredefined as Name

_FAMILY = "Reportgen Sans"
_NOTICES = (Name.COPYRIGHT, Name.TRADEMARK, Name.LICENSE, Name.LICENSE_URL)
# Scripts and stylesheets add these to a page.
_ALWAYS = string.printable + "·•–…↑↓"
# A name record's platform, encoding and language: Windows, UTF-16 and US English.
_ENGLISH = (3, 1, 0x409)


def subset(path: Path, text: str) -> bytes:
    """Return the font at `path` with only the glyphs that `text` needs."""
    original = uharfbuzz.Face(uharfbuzz.Blob(path.read_bytes()))
    names = _names(original)
    tables = {tag: original.reference_table(tag).data for tag in original.table_tags}
    tables["name"] = _name_table(names)
    renamed = uharfbuzz.Face.create_for_tables(lambda _face, tag, _data: tables.get(tag), None)
    renamed.set_get_table_tags_func(lambda _face, _data: list(tables), None)
    wanted = uharfbuzz.SubsetInput()
    wanted.unicode_set.update({ord(letter) for letter in {*text, *_ALWAYS}})
    wanted.name_id_set.update(set(names))
    wanted.flags = uharfbuzz.SubsetFlags.NO_HINTING
    return bytes(uharfbuzz.subset(renamed, wanted).blob.data)


def _names(original: uharfbuzz.Face) -> dict[int, str]:
    style = original.get_name(Name.FONT_SUBFAMILY)
    names = {notice: original.get_name(notice) for notice in _NOTICES}
    # WeasyPrint cuts the font again, and of the notices keeps only the copyright record.
    names[Name.COPYRIGHT] += f" {names[Name.LICENSE]}"
    return names | {
        Name.FONT_FAMILY: _FAMILY,
        Name.FONT_SUBFAMILY: style,
        Name.FULL_NAME: f"{_FAMILY} {style}",
        Name.POSTSCRIPT_NAME: f"{_FAMILY}-{style}".replace(" ", ""),
    }


def _name_table(names: dict[int, str]) -> bytes:
    """Pack the names as version 0 of OpenType's naming table."""
    records, strings = b"", b""
    for name_id, name in sorted(names.items()):
        encoded = name.encode("utf-16-be")
        records += struct.pack(">6H", *_ENGLISH, name_id, len(encoded), len(strings))
        strings += encoded
    return struct.pack(">3H", 0, len(names), 6 + len(records)) + records + strings
