"""Read Parquet and Arrow files."""

import re
from base64 import b64decode
from importlib import import_module
from importlib.util import find_spec
from io import SEEK_END

import polars as pl

from reportgen.copying import replace
from reportgen.errors import InputError
from reportgen.options import Options
from reportgen.reading.sources.file import File
from reportgen.reading.sources.memory import open_arrow
from reportgen.reading.sources.nested import flattened
from reportgen.reading.sources.required_columns import is_needed
from reportgen.reading.table import Table, refusing, table_of

_PARQUET, _ARROW_FILE, _ARROW_STREAM = COLUMNAR_STARTS = (b"PAR1", b"ARROW1", b"\xff\xff\xff\xff")
# A time zone such as +05:30 in an Arrow schema: its length, its text and a zero. Polars panics
# at one that is no whole hour, even if the column is never read.
_ODD_OFFSET = re.compile(rb"\x06\0\0\0[+-]\d\d:(?!00)\d\d\0")
_UTC = b"\x03\0\0\0UTC\0\0\0\0"
_ARROW_SCHEMA = re.compile(rb"ARROW:schema\x18[\x80-\xff]*[\0-\x7f]((?:[A-Za-z0-9+/]{4})+)")
_MOST_DIGITS = 38


def open_columnar(file: File, options: Options) -> Table:
    if file.read(4) == _PARQUET:
        frame = _scan_parquet(file)
    else:
        try:
            frame = flattened(_scan_arrow(file))
        except pl.exceptions.PanicException:
            return _open_with_pyarrow(file)
    wide = [name for name, dtype in frame.collect_schema().items() if _is_too_wide(dtype)]
    for name in wide:
        if is_needed(name, options):
            raise InputError(
                f"The column {name!r} of {file.name!r} holds decimals of over {_MOST_DIGITS} "
                "digits, which cannot be read. Save it as floats or text."
            )
    return table_of(file.name, frame.drop(wide) if wide else frame, columnar=True)


def _is_too_wide(dtype: object) -> bool:
    if isinstance(dtype, pl.List | pl.Array):
        return _is_too_wide(dtype.inner)
    return isinstance(dtype, pl.Decimal) and (dtype.precision or 0) > _MOST_DIGITS


def _footer(file: File, magic: bytes) -> bytes:
    """Return the end of a file, which is its metadata, their length and the magic bytes."""
    with file.stored() as stream:
        size, tail = stream.seek(0, SEEK_END), 4 + len(magic)
        stream.seek(max(size - tail, 0))
        length = int.from_bytes(stream.read(4), "little") + tail
        if stream.read() != magic or length > size:
            return b""
        stream.seek(size - length)
        return stream.read()


def _scan_parquet(file: File) -> pl.LazyFrame:
    def scan(each: File) -> pl.LazyFrame:
        return flattened(pl.scan_parquet(each.content, glob=False, hive_partitioning=False))

    footer = _footer(file, _PARQUET)
    if not (schema := _ARROW_SCHEMA.search(footer)):
        return scan(file)
    if not _ODD_OFFSET.search(b64decode(schema[1])):
        try:
            return scan(file)
        except pl.exceptions.PanicException:
            pass  # Arrow's schema names another type that Polars lacks.
    # Under another key Arrow's schema is ignored, and Parquet's own plain types apply.
    plain = footer.replace(b"ARROW:schema", b"ARROW:unused")
    return scan(replace(file, content=file.read()[: -len(footer)] + plain))


def _scan_arrow(file: File) -> pl.LazyFrame:
    if file.read(4) == _ARROW_STREAM:
        content = file.read()
        end = 8 + int.from_bytes(content[4:8], "little")
        if _ODD_OFFSET.search(content, 0, end):
            content = _ODD_OFFSET.sub(_UTC, content[:end]) + content[end:]
        return pl.read_ipc_stream(content).lazy()
    if _ODD_OFFSET.search(footer := _footer(file, _ARROW_FILE)):
        file = replace(file, content=file.read()[: -len(footer)] + _ODD_OFFSET.sub(_UTC, footer))
    return pl.scan_ipc(file.content, glob=False, hive_partitioning=False)


def _open_with_pyarrow(file: File) -> Table:
    if not find_spec("pyarrow"):
        raise InputError(
            f"{file.name!r} is damaged, or has a column of a rare Arrow type such as a union. "
            "Install pyarrow, or save it without that column."
        )
    pyarrow, content = import_module("pyarrow"), file.read()
    read = pyarrow.ipc.open_file if content.startswith(_ARROW_FILE) else pyarrow.ipc.open_stream
    with refusing(file.name, pyarrow.ArrowException):
        return replace(open_arrow(file.name, read(content).read_all()), columnar=True)
