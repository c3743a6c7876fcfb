"""Open a file or a folder by what it holds."""

import os
import re
from codecs import BOM_UTF8
from dataclasses import replace
from pathlib import Path

import polars as pl

from reportgen.errors import InputError
from reportgen.options import Options
from reportgen.reading import paths
from reportgen.reading.sources.delimited import open_delimited
from reportgen.reading.sources.file import NAME_THE_ENCODING, File, start_digest
from reportgen.reading.sources.folder import join_parts
from reportgen.reading.sources.json_records import open_json
from reportgen.reading.sources.nested import flattened
from reportgen.reading.sources.workbook import open_workbook
from reportgen.reading.table import Table, refusing, table_of

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*["}]|\[\s*[\[{\]])')
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def open_path(given: str | os.PathLike[str], options: Options) -> Table:
    path = Path(given)
    if paths.is_folder(path):
        return _open_folder(path.resolve(), options)
    file = File.at(path)
    digest = start_digest([file])
    return replace(_open_file(file, options), digest=digest)


def _open_folder(folder: Path, options: Options) -> Table:
    found = paths.part_files(folder)
    paths.require_one_format(folder, found)
    files = [File(path.relative_to(folder).as_posix(), path) for path in found]
    digest = start_digest(files)
    parts = [_open_file(file, options) for file in files if file.read(64).strip()]
    if not parts:
        raise InputError(f"The folder {folder.name!r} holds no data file.")
    may_differ = paths.suffix_of(parts[0].name) in _JSON_SUFFIXES
    return replace(join_parts(folder.name, parts, may_differ), digest=digest)


def _open_file(file: File, options: Options) -> Table:
    start = file.read(8)
    with refusing(file.name):
        if start.startswith(_WORKBOOK_STARTS):
            return open_workbook(file, options)
        if (frame := _scan_columnar(file, start)) is not None:
            return table_of(file.name, flattened(frame), columnar=True)
        return _open_text(file.decoded(options.encoding) if options.encoding else file, options)


def _scan_columnar(file: File, start: bytes) -> pl.LazyFrame | None:
    if start.startswith(b"PAR1"):
        return pl.scan_parquet(file.content, glob=False, hive_partitioning=False)
    if start.startswith(b"ARROW1"):
        return pl.scan_ipc(file.content, glob=False, hive_partitioning=False)
    if start.startswith(b"\xff\xff\xff\xff"):
        return pl.read_ipc_stream(file.read()).lazy()
    return None


def _open_text(file: File, options: Options) -> Table:
    start = file.read(4096)
    if len(start) < 4096 and not start.removeprefix(BOM_UTF8).strip():
        raise InputError(f"{file.name!r} is empty.")
    if start.count(b"\0") > len(start) / 20:
        raise InputError(
            f"{file.name!r} is not UTF-8 text, Parquet, Arrow or a workbook: it is damaged, "
            f"another kind of binary file, or text in another encoding. {NAME_THE_ENCODING}"
        )
    if paths.suffix_of(file.name) in _JSON_SUFFIXES or _JSON_START.match(start):
        return open_json(file, options)
    return open_delimited(file, options)
