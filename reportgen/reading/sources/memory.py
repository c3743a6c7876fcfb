"""Read frames and sequences passed from Python."""

from collections.abc import Callable, Mapping
from itertools import islice, repeat
from typing import Any

import narwhals as nw
import numpy as np
import polars as pl
from narwhals import dependencies

from reportgen.copying import replace
from reportgen.errors import InputError
from reportgen.options import Options
from reportgen.reading.sources.nested import FieldPath, flattened
from reportgen.reading.sources.record_keys import Keys
from reportgen.reading.sources.remote import open_remote
from reportgen.reading.sources.series import series_of, series_of_arrow
from reportgen.reading.table import Table, refusing, table_of, unique_names

IN_MEMORY = "data in memory"


def open_frame(data: Any, options: Options) -> Table:
    with refusing(IN_MEMORY, TypeError, ValueError):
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
        data = list(map(series_of_arrow, unique_names(table.column_names), table.columns))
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
    """Make a table of records. `cells` gives the values at a path, up to a count of records."""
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
