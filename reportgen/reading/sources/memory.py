"""Frames and sequences passed from Python."""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

import narwhals as nw
import numpy as np
import polars as pl
from narwhals import dependencies
from numpy.typing import NDArray

from reportgen.errors import InputError
from reportgen.options import Options
from reportgen.reading.sources.nested import flattened
from reportgen.reading.sources.remote import open_remote
from reportgen.reading.table import Table, refusing, table_of, unique_names

IN_MEMORY = "data in memory"
_PLAIN_TYPES = frozenset((str, int, float, bool))


def open_frame(data: Any, options: Options) -> Table:
    with refusing(IN_MEMORY, lambda: None, TypeError, ValueError):
        if dependencies.is_pandas_dataframe(data):
            return _open_pandas(data, options)
        if isinstance(data, pl.DataFrame | pl.LazyFrame):
            return table_of(IN_MEMORY, flattened(data.lazy()))
        if isinstance(data, Mapping):
            require_same_index(data)
            return table_of_columns(IN_MEMORY, {str(key): each for key, each in data.items()})
        if isinstance(data, np.ndarray | list | tuple):
            return _open_rows(data)
        if isinstance(frame := nw.from_native(data, pass_through=True), nw.LazyFrame):
            return open_remote(frame)
        if hasattr(data, "__arrow_c_stream__"):
            return table_of(IN_MEMORY, flattened(pl.DataFrame(data).lazy()))
    raise InputError(
        f"A {type(data).__name__} cannot be read. Pass a path, a table, or sequences as "
        "actual= and predicted=."
    )


def _open_pandas(frame: Any, options: Options) -> Table:
    columns = [frame.iloc[:, position] for position in range(frame.shape[1])]
    header = [str(name) for name in frame.columns]
    for level, name in reversed(list(enumerate(frame.index.names))):
        if options.matrix or (name is not None and str(name) not in header):
            columns.insert(0, frame.index.get_level_values(level).to_series())
            header.insert(0, str(name or ""))
    return table_of_columns(IN_MEMORY, dict(zip(unique_names(header), columns, strict=True)))


def _open_rows(rows: Any) -> Table:
    """A list of records, or rows of cells whose columns are 1, 2, ..."""
    if len(rows) and isinstance(rows[0], Mapping):
        return table_of(IN_MEMORY, flattened(pl.from_dicts(rows, infer_schema_length=None).lazy()))
    grid = np.asarray(rows, object)
    if grid.ndim != 2:
        raise InputError("A single sequence is no table. Pass sequences as actual= and predicted=.")
    return table_of_columns(IN_MEMORY, {str(at): each for at, each in enumerate(grid.T, start=1)})


def table_of_columns(name: str, columns: Mapping[str, Any]) -> Table:
    """A table whose columns are converted only when they are read."""
    require_same_length({column: len(values) for column, values in columns.items()})
    named = dict(zip(unique_names(list(columns)), columns.values(), strict=True))

    def values(column: str, count: int | None) -> pl.Series:
        return series_of(column, getattr(named[column], "iloc", named[column])[:count])

    return Table.of_values(name, tuple(named), values)


def require_same_length(lengths: Mapping[str, int]) -> None:
    if len({*lengths.values()}) > 1:
        each = ", ".join(f"{name!r} has {length:,}" for name, length in lengths.items())
        raise InputError(f"The values differ in length: {each}. Give one for each sample.")


def require_same_index(values: Mapping[Any, Any]) -> None:
    indexed = [(name, each.index) for name, each in values.items() if hasattr(each, "iloc")]
    require_same_length({name: len(index) for name, index in indexed})
    for name, index in indexed[1:]:
        if not index.equals(indexed[0][1]):
            raise InputError(
                f"{indexed[0][0]!r} and {name!r} have different indexes. To pair them by index, "
                "reindex one like the other; to pair them by position, pass .to_numpy()."
            )


def series_of(name: str, values: Any) -> pl.Series:
    """One column from any sequence. A second dimension gives a list in each row."""
    if isinstance(values, pl.Series):
        return values.alias(name)
    if isinstance(values, list | tuple):
        return _series_of_objects(name, values)
    if dependencies.is_pandas_series(values):
        return _series_of_pandas(name, values)
    if hasattr(values, "__arrow_c_stream__") or hasattr(values, "__arrow_c_array__"):
        return pl.Series(name, values)
    if isinstance(values, np.ma.MaskedArray):
        return _series_of_objects(name, values.tolist())
    return _series_of_array(name, np.asarray(values))


def _series_of_pandas(name: str, values: Any) -> pl.Series:
    if values.dtype.name == "category":
        labels = [*values.cat.categories.tolist(), None]  # A missing value has the code -1.
        return _series_of_objects(name, labels).gather(values.cat.codes.to_numpy(np.int64))
    if getattr(values.dtype, "storage", None) == "pyarrow":
        return pl.Series(name, values)
    if isinstance(values.dtype, np.dtype) and values.dtype.kind != "O":
        return _series_of_array(name, values.to_numpy())
    return _series_of_objects(name, values.to_numpy(object, na_value=None).tolist())


def _series_of_array(name: str, array: NDArray[Any]) -> pl.Series:
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.dtype.kind in "biuf":
        return pl.Series(name, array, nan_to_null=True)
    if array.dtype.kind in "Mm":
        return pl.Series(name, np.where(np.isnat(array), "", array.astype(str)))
    decoded = np.char.decode(array, errors="replace") if array.dtype.kind == "S" else array
    return _series_of_objects(name, decoded.tolist())


def _series_of_objects(name: str, values: Sequence[Any]) -> pl.Series:
    kinds = {*map(type, values)} - {type(None)}
    if (pandas := dependencies.get_pandas()) and type(pandas.NA) in kinds:
        return _series_of_objects(name, [None if each is pandas.NA else each for each in values])
    if kinds <= {int, float} and float in kinds:
        return pl.Series(name, values, pl.Float64).fill_nan(None)
    if len(kinds) <= 1 and kinds <= _PLAIN_TYPES:
        try:
            return pl.Series(name, values, pl.String if kinds <= {str} else None)
        except (OverflowError, TypeError, UnicodeError):
            pass  # An integer or a character that Polars cannot hold.
    elif kinds <= {list, tuple, np.ndarray} or all(issubclass(kind, np.number) for kind in kinds):
        try:
            array = np.array(values)
            if array.dtype.kind in "iuf" and array.ndim <= 2 and array.size:
                return _series_of_array(name, array)
        except ValueError:
            pass  # Lists of different lengths.
    return pl.Series(name, list(map(_text_of, values)), pl.String)


def _text_of(value: Any) -> str | None:
    """A value among others of another type, which Polars would coerce or refuse."""
    if value is None or (isinstance(value, float | np.floating) and math.isnan(value)):
        return None
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, bool):
        return str(value).lower()  # As Polars spells it.
    if isinstance(value, list | tuple | set | frozenset | np.ndarray):
        return json.dumps(np.asarray(list(value), object).tolist(), default=str)
    return str(value).encode(errors="replace").decode()
