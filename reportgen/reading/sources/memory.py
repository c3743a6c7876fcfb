"""Read frames and sequences passed from Python."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import islice, repeat
from typing import Any

import narwhals as nw
import numpy as np
import polars as pl
from narwhals import dependencies
from numpy.typing import NDArray

from reportgen.copying import replace
from reportgen.errors import InputError
from reportgen.options import Options
from reportgen.reading.sources.cell_text import PLAIN_TYPES, as_text
from reportgen.reading.sources.nested import FieldPath, flattened
from reportgen.reading.sources.record_keys import Keys
from reportgen.reading.sources.remote import open_remote
from reportgen.reading.table import Table, refusing, table_of, unique_names

IN_MEMORY = "data in memory"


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
            return _open_rows(data, options)
        if isinstance(frame := nw.from_native(data, pass_through=True), nw.LazyFrame):
            return open_remote(frame)
        if hasattr(data, "__arrow_c_stream__"):
            return open_arrow(IN_MEMORY, data)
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


def open_arrow(name: str, data: Any) -> Table:
    """Open an Arrow table. PyArrow, if in use, converts the types that Polars lacks."""
    if pyarrow := dependencies.get_pyarrow():
        table = pyarrow.table(data)
        data = list(map(_series_of_arrow, unique_names(table.column_names), table.columns))
    return table_of(name, flattened(pl.DataFrame(data).lazy()))


def _open_rows(rows: Any, options: Options) -> Table:
    """Open a list of records, or rows of cells whose columns are named 1, 2, ..."""
    if isinstance(rows, np.ndarray) and rows.dtype.names:
        return table_of_columns(IN_MEMORY, {name: rows[name] for name in rows.dtype.names})
    if len(rows) and isinstance(rows[0], Mapping):
        if {*map(type, rows)} != {dict}:
            rows = [dict(each) if isinstance(each, Mapping) else each for each in rows]
        return table_of_records(IN_MEMORY, list(rows), options)
    grid = np.asarray(rows, object)
    if grid.ndim != 2:
        raise InputError("A single sequence is no table. Pass sequences as actual= and predicted=.")
    return table_of_columns(IN_MEMORY, {str(at): each for at, each in enumerate(grid.T, start=1)})


def table_of_records(name: str, records: list[Any], options: Options) -> Table:
    """Make a table with a column for each key, nested or not, of any record."""
    if {*map(type, records)} != {dict}:
        number = next(at for at, each in enumerate(records, 1) if type(each) is not dict)
        raise InputError(f"Item {number} of {name!r} is not a record with keys and values.")
    keys = Keys()
    keys.add(records)

    def cells(path: FieldPath, count: int | None) -> list[Any]:
        found = list(map(dict.get, islice(records, count), repeat(path[0])))
        for key in path[1:]:
            found = [each.get(key) if each else None for each in found]
        return found

    return table_of_fields(name, keys, cells, options)


def table_of_fields(
    name: str, keys: Keys, cells: Callable[[FieldPath, int | None], list[Any]], options: Options
) -> Table:
    """Make a table of records. `cells` gives what they hold at a path, or the first so many."""
    paths, choices = keys.columns(options)

    def values(column: str, count: int | None) -> pl.Series:
        return series_of(column, cells(paths[column], count))

    return replace(Table.of_values(name, tuple(paths), values), choices=choices)


def table_of_columns(name: str, columns: Mapping[str, Any]) -> Table:
    """Return a table whose columns are converted only when they are read."""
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
    """Return one column from any sequence. A second dimension gives a list in each row."""
    if isinstance(values, pl.Series):
        return values.alias(name)
    if isinstance(values, list | tuple):
        return _series_of_objects(name, values)
    if dependencies.is_pandas_series(values):
        return _series_of_pandas(name, values)
    if dependencies.is_pyarrow_chunked_array(values):
        return _series_of_arrow(name, values)
    if hasattr(values, "__arrow_c_stream__") or hasattr(values, "__arrow_c_array__"):
        return pl.Series(name, values)
    if isinstance(values, np.ma.MaskedArray):
        return _series_of_objects(name, values.tolist())
    return _series_of_array(name, np.asarray(values))


def _series_of_arrow(name: str, values: Any) -> pl.Series:
    if "decimal256" not in str(values.type):  # Polars panics at these, and refuses the others.
        with suppress(pl.exceptions.PolarsError):
            return pl.Series(name, values)
    if getattr(values.type, "tz", None):
        return pl.Series(name, values.cast(f"timestamp[{values.type.unit}]")).dt.replace_time_zone(
            "UTC"
        )
    return _series_of_objects(name, values.to_pylist())


def _series_of_pandas(name: str, values: Any) -> pl.Series:
    if values.dtype.name == "category":
        labels = [*values.cat.categories.tolist(), None]  # A missing value has the code -1.
        return _series_of_objects(name, labels).gather(values.cat.codes.to_numpy(np.int64))
    if getattr(values.dtype, "storage", None) == "pyarrow":
        return _series_of_arrow(name, values.array.__arrow_array__())
    if isinstance(values.dtype, np.dtype) and values.dtype.kind != "O":
        return _series_of_array(name, values.to_numpy())
    return _series_of_objects(name, values.to_numpy(object, na_value=None).tolist())


def _series_of_array(name: str, array: NDArray[Any]) -> pl.Series:
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.dtype.kind in "biuf" and array.dtype.itemsize <= 8 and array.ndim <= 2:
        native = array.astype(array.dtype.newbyteorder("="), copy=False)
        return pl.Series(name, native, nan_to_null=True)
    if array.dtype.kind in "Mm":
        return pl.Series(name, np.where(np.isnat(array), "", array.astype(str)))
    decoded = np.char.decode(array, errors="replace") if array.dtype.kind == "S" else array
    return _series_of_objects(name, decoded.tolist())


def _series_of_objects(name: str, values: Sequence[Any]) -> pl.Series:
    kinds = {*map(type, values)} - {type(None)}
    if (pandas := dependencies.get_pandas()) and type(pandas.NA) in kinds:
        return _series_of_objects(name, [None if each is pandas.NA else each for each in values])
    if kinds <= {int, float} and float in kinds:
        if int not in kinds or all(abs(each) <= 2**53 for each in values if type(each) is int):
            return pl.Series(name, values, pl.Float64).fill_nan(None)
    elif len(kinds) <= 1 and kinds <= PLAIN_TYPES:
        try:
            return pl.Series(name, values, pl.String if kinds <= {str} else None)
        except (OverflowError, TypeError, UnicodeError):
            pass  # An integer or a character that Polars cannot hold.
    elif kinds <= {list, tuple, np.ndarray} or (
        len(kinds) == 1 and issubclass(next(iter(kinds)), np.number)
    ):
        try:
            # Lists of words or of objects show in the first, and NumPy would copy them all.
            array = np.array(values if np.array(values[:1]).dtype.kind in "biuf" else [])
            if array.dtype.kind in "iuf" and array.ndim <= 2 and array.size:
                return _series_of_array(name, array)
        except ValueError:
            pass  # Lists of different lengths.
    return as_text(name, values)
