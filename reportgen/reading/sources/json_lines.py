"""Read JSON Lines."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Collection, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from reportgen.errors import InputError
from reportgen.options import Options
from reportgen.reading.sources.file import BLOCK, File
from reportgen.reading.sources.nested import FieldPath, field_at
from reportgen.reading.sources.record_keys import MOST_FIELDS, Keys
from reportgen.reading.table import ROW, Table, refusing

_HEAD_RECORDS = 1_000
# Python writes NaN and Infinity, which JSON lacks. The first group passes over whole strings.
_UP_TO_NOT_FINITE = re.compile(rb'((?:[^"NI-]++|"(?:[^"\\\n]++|\\.)*+"|-(?!I))*+)(NaN|-?Infinity)?')
_STRING = r'"(?:[^"\\]|\\.)*"'
_BARE = r"[-+.0-9a-zE ]"
_LONGEST_PATTERN = 100_000


def parse_json(file: File, text: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text.rstrip(), parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        cause = f"line {first_line + error.lineno - 1}, column {error.colno}: {error.msg}"
    except (RecursionError, ValueError):
        cause = f"line {first_line}: a value is too large"
    raise InputError(f"{file.name!r} is broken or cut-off JSON at {cause.removesuffix(' at')}.")


def open_lines(file: File, options: Options) -> Table:
    find_fault = partial(_find_fault, file)
    with refusing(file.name, ValueError, RecursionError, find_fault=find_fault):
        keys, is_lax = _scan_keys(file)
    paths, choices = keys.columns(options)
    content = _strict_json(file, is_lax)
    with File(file.name, content).open() as stream:
        head = b"".join(islice((line for line in stream if line.strip()), _HEAD_RECORDS))

    def scan(wanted: Sequence[str], lines: Path | bytes = content) -> pl.LazyFrame:
        schema = _text_schema([paths[column] for column in wanted or [*paths][:1]])
        frame = pl.scan_ndjson(lines, schema=schema, row_index_name=ROW, row_index_offset=1)
        return frame.select(ROW, *(field_at(paths[column]).alias(column) for column in wanted))

    def scan_head(wanted: Sequence[str], count: int) -> pl.LazyFrame:
        return scan(wanted, head).head(count)

    return Table(
        file.name, tuple(paths), scan, find_fault=find_fault, choices=choices, scan_head=scan_head
    )


def _scan_keys(file: File) -> tuple[Keys, bool]:
    """Find the keys of every record, and whether NaN or Infinity may occur.

    Parsing each line in Python is slow, so a pattern passes over those that hold nothing new.
    """
    keys, is_lax, pattern = Keys(), False, None
    with file.open() as stream:
        size = BLOCK // 16
        while block := stream.read(size) + stream.readline():
            size = BLOCK
            if pattern and _fit([block], pattern).item():
                continue
            new = block.removeprefix(BOM_UTF8).splitlines()
            if pattern:
                new = [new[at] for at in (~_fit(new, pattern)).arg_true()]
            is_lax = is_lax or b"NaN" in block or b"Infinity" in block
            joined = b"[%b]" % b",".join(line for line in new if line.strip())
            records = json.loads(joined.decode(), parse_constant=lambda _: None)
            if {*map(type, records)} - {dict}:
                raise ValueError("a line is not a JSON object")
            keys.add(records)
            pattern = _pattern_of_lines(keys)
    return keys, is_lax


def _fit(lines: list[bytes], pattern: str) -> pl.Series:
    return pl.Series(lines, dtype=pl.Binary).cast(pl.String).str.contains(pattern)


def _pattern_of_lines(keys: Keys) -> str | None:
    if not 0 < keys.width <= 4 * MOST_FIELDS:
        return None
    pattern = rf"\A(?:[ \t\r\n]|{_pattern_of_object(keys)})*\z"
    return pattern if len(pattern) <= _LONGEST_PATTERN else None


def _pattern_of_object(keys: Keys) -> str:
    """Match an object with only known keys, each holding what it held before."""
    nest = rf"[\[{{](?:{_STRING}|{_BARE}|[,:])*[\]}}]"
    for _ in range(3):
        nest = rf"[\[{{](?:{_STRING}|{_BARE}|[,:]|{nest})*[\]}}]"
    members = [f"{_one_of(keys.counts)} *: *null"]
    if keys.whole:
        members.append(f"{_one_of(keys.whole)} *: *(?:{_STRING}|{_BARE}+|{nest})")
    for key, inner in keys.objects.items():
        members.append(f"{_one_of([key])} *: *{_pattern_of_object(inner)}")
    return rf"\{{(?:[ ,]|{'|'.join(members)})*\}}"


def _one_of(keys: Collection[str]) -> str:
    spelt = {json.dumps(key) for key in keys}
    spelt |= {json.dumps(key, ensure_ascii=False) for key in keys if key.isprintable()}
    literals = (re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", each) for each in sorted(spelt))
    return f"(?:{'|'.join(literals)})"


def _text_schema(paths: Sequence[FieldPath]) -> dict[str, Any]:
    """Type every value as text, as a key may hold a number in one record and a word in another."""
    inner: dict[str, list[FieldPath]] = {}
    for top, *rest in paths:
        inner.setdefault(top, []).extend([tuple(rest)] if rest else [])
    return {key: pl.Struct(_text_schema(at)) if at else pl.String for key, at in inner.items()}


def _strict_json(file: File, is_lax: bool) -> Path | bytes:
    """Return the content as Polars needs it.

    It takes no byte order mark, NaN or bare CR, and would read some paths as glob patterns.
    """
    with file.open() as stream:
        first = stream.readline()
    is_pattern = isinstance(file.content, Path) and re.search(r"[*?\[]", str(file.content))
    if not (is_lax or is_pattern or first.startswith(BOM_UTF8) or b"\r" in first.rstrip()):
        return file.content
    content = file.read().removeprefix(BOM_UTF8).replace(b"\r", b"\n")
    return _UP_TO_NOT_FINITE.sub(_with_null, content) if is_lax else content


def _with_null(found: re.Match[bytes]) -> bytes:
    return found[1] + b"null" if found[2] else found[1]


def _find_fault(file: File) -> None:
    """Parse every line again, slowly, which refuses the first broken one by its number."""
    with file.text() as text:
        for number, line in enumerate(text, start=1):
            if line.strip() and not isinstance(parse_json(file, line, number), dict):
                raise InputError(f"Line {number} of {file.name!r} is not a JSON object.")
