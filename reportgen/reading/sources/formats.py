"""Open a file or a folder by what it holds."""

import os
import re
from codecs import BOM_UTF8
from pathlib import Path

from reportgen.copying import replace
from reportgen.errors import InputError, listing
from reportgen.message import excerpt, message
from reportgen.options import Options
from reportgen.reading import paths
from reportgen.reading.sources.arff import ARFF_START, open_arff
from reportgen.reading.sources.columnar import COLUMNAR_STARTS, open_columnar
from reportgen.reading.sources.conll import open_conll
from reportgen.reading.sources.delimited.reader import open_delimited
from reportgen.reading.sources.file import NAME_THE_ENCODING, File, start_digest
from reportgen.reading.sources.numpy_files import is_numpy, open_numpy
from reportgen.reading.table import Table, refusing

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
    contents = paths.contents_of(folder)
    paths.require_one_table(folder, contents)
    files = [File(path.relative_to(folder).as_posix(), path) for path in contents.parts]
    digest = start_digest(files)
    parts = [_open_file(file, options, is_part=True) for file in files if not file.is_blank()]
    if not parts:
        others = f" It holds {listing(contents.others)}: name one." if contents.others else ""
        raise InputError(f"The folder {folder.name!r} holds no data file.{others}")
    may_differ = paths.suffix_of(parts[0].name) in _JSON_SUFFIXES
    from reportgen.reading.sources.folder import join_parts

    table = join_parts(folder.name, parts, may_differ)
    if contents.others:
        passed = message("folder_files_skipped", files=excerpt(contents.others))
        table = replace(table, choices=(*table.choices, passed))
    return replace(table, digest=digest)


def _open_file(file: File, options: Options, *, is_part: bool = False) -> Table:
    start = file.read(256)
    with refusing(file.name):
        if is_numpy(start):
            return open_numpy(file, options)
        if start.startswith(_WORKBOOK_STARTS):
            from reportgen.reading.sources.workbook import open_workbook

            return open_workbook(file, options)
        if start.startswith(COLUMNAR_STARTS):
            return open_columnar(file, options)
        text = file.decoded(options.encoding) if options.encoding else file
        return _open_text(text, options, is_part)


def _open_text(file: File, options: Options, is_part: bool) -> Table:
    start = file.read(4096)
    if len(start) < 4096 and not start.removeprefix(BOM_UTF8).strip():
        raise InputError(f"{file.name!r} is empty.")
    if start.count(b"\0") > len(start) / 20:
        raise InputError(
            f"{file.name!r} is not UTF-8 text, Parquet, Arrow or a workbook: it is damaged, "
            f"another kind of binary file, or text in another encoding. {NAME_THE_ENCODING}"
        )
    if tokens := open_conll(file, options):
        return tokens
    if paths.suffix_of(file.name) in _JSON_SUFFIXES or _JSON_START.match(start):
        from reportgen.reading.sources.json_records import open_json

        return open_json(file, options, is_part=is_part)
    if paths.suffix_of(file.name) == ".arff" or ARFF_START.match(start):
        return open_arff(file)
    return open_delimited(file, options)
