"""Read NumPy's .npy and .npz files."""

import io
from typing import IO, Any
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray

from reportgen.copying import replace
from reportgen.errors import InputError
from reportgen.message import excerpt, message
from reportgen.options import Options
from reportgen.reading.columns import names
from reportgen.reading.sources.file import ARCHIVE_ERRORS, File
from reportgen.reading.sources.memory import table_of_columns
from reportgen.reading.sources.required_columns import asked_columns, is_needed
from reportgen.reading.table import Table, refusing

_MAGIC = b"\x93NUMPY"


def is_numpy(start: bytes) -> bool:
    """Say whether a file starts as an array does, or as a zip archive with an array first."""
    first_name = start[30 : 30 + int.from_bytes(start[26:28], "little")]
    return start.startswith(_MAGIC) or (start.startswith(b"PK") and first_name.endswith(b".npy"))


def open_numpy(file: File, options: Options) -> Table:
    with refusing(file.name, ValueError, MemoryError, *ARCHIVE_ERRORS):
        content = io.BytesIO(file.read())
        if file.read(len(_MAGIC)) == _MAGIC:
            return _table_of_array(file.name, _read(repr(file.name), content), options)
        return _table_of_archive(file.name, ZipFile(content), options)


def read_header(called: str, stream: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    """Return an array's shape, whether it is stored by column, and its type. Refuse a pickle."""
    form = np.lib.format
    is_first_version = form.read_magic(stream) == (1, 0)
    read = form.read_array_header_1_0 if is_first_version else form.read_array_header_2_0
    shape, by_column, dtype = read(stream)
    if dtype.hasobject:
        raise InputError(
            f"{called} holds pickled Python objects, which are never loaded as they can run "
            "code. Save numbers or text, as with np.save(path, values.astype(str))."
        )
    return shape, by_column, dtype


def _read(called: str, stream: IO[bytes]) -> NDArray[Any]:
    """Read an array of one or two dimensions. Its header is checked first, to load no other."""
    shape, _, dtype = read_header(called, stream)
    if not 1 <= len(shape) <= (1 if dtype.names else 2):
        raise InputError(
            f"{called} has {len(shape)} dimensions, of shape {shape}. Save one label or one row "
            "of scores for each sample."
        )
    stream.seek(0)
    return np.lib.format.read_array(stream, allow_pickle=False)


def _table_of_array(name: str, array: NDArray[Any], options: Options) -> Table:
    if array.dtype.names:
        return table_of_columns(name, {field: array[field] for field in array.dtype.names})
    if array.ndim == 1 or array.shape[1] == 1 or _is_one_column(array, options):
        return table_of_columns(name, {"values": array})
    return table_of_columns(name, {str(at): each for at, each in enumerate(array.T, start=1)})


def _is_one_column(array: NDArray[Any], options: Options) -> bool:
    """Say whether each row is a list of scores or a one-hot label, and not a row of cells."""
    asked = asked_columns(replace(options, actual=None) if options.actual_file else options)
    if options.matrix or array.dtype.kind not in "biuf" or any(map(str.isdigit, asked)):
        return False
    if array.dtype.kind == "f" and (np.modf(array[np.isfinite(array)])[0] != 0).any():
        return True
    return bool(((array == 0) | (array == 1)).all() and (array.sum(axis=1) == 1).all())


def _table_of_archive(name: str, archive: ZipFile, options: Options) -> Table:
    members = {member.removesuffix(".npy"): member for member in archive.namelist()}
    arrays = {}
    for key, member in members.items():
        with archive.open(member) as stream:
            try:
                arrays[key] = _read(f"The array {key!r} of {name!r}", stream)
            except InputError:
                if len(members) == 1 or is_needed(key, options):
                    raise
    if [*members] == ["arr_0"]:
        return _table_of_array(name, arrays["arr_0"], options)
    needed = [key for key in arrays if is_needed(key, options)]
    # Beside y_true, an array called labels or classes may list the classes.
    asked = asked_columns(options)
    sure = [
        key for key in needed if key.casefold() in asked or names.as_actual(key) != names.Fit.VAGUE
    ]
    rows = max((len(arrays[key]) for key in needed or arrays), default=0)
    columns = {key: array for key, array in arrays.items() if key in sure or len(array) == rows}
    table = table_of_columns(name, columns)
    if left := [key for key in members if key not in columns]:
        passed = message("arrays_skipped", rows=rows, arrays=excerpt(left))
        return replace(table, choices=(passed,))
    return table
