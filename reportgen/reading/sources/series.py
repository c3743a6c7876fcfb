"""Convert a list, an array, or a pandas or Arrow column to a Polars Series."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import polars as pl
from narwhals import dependencies
from numpy.typing import NDArray

from reportgen.reading.sources.cell_text import PLAIN_TYPES, as_text


def series_of(name: str, values: Any) -> pl.Series:
    """Return one column from any sequence. A second dimension gives a list in each row."""
    if isinstance(values, pl.Series):
        return values.alias(name)
    if isinstance(values, list | tuple):
        return _series_of_objects(name, values)
    if dependencies.is_pandas_series(values):
        return _series_of_pandas(name, values)
    if dependencies.is_pyarrow_chunked_array(values):
        return series_of_arrow(name, values)
    if hasattr(values, "__arrow_c_stream__") or hasattr(values, "__arrow_c_array__"):
        return pl.Series(name, values)
    if isinstance(values, np.ma.MaskedArray):
        return _series_of_objects(name, values.tolist())
    return _series_of_array(name, np.asarray(values))


def series_of_arrow(name: str, values: Any) -> pl.Series:
    if "decimal256" not in str(values.type):  # Polars panics at it, where other types raise.
        with suppress(pl.exceptions.PolarsError):
            return pl.Series(name, values)
    if getattr(values.type, "tz", None):
        naive = pl.Series(name, values.cast(f"timestamp[{values.type.unit}]"))
        return naive.dt.replace_time_zone("UTC")
    return _series_of_objects(name, values.to_pylist())


def _series_of_pandas(name: str, values: Any) -> pl.Series:
    if values.dtype.name == "category":
        labels = [*values.cat.categories.tolist(), None]  # A missing value has the code -1.
        return _series_of_objects(name, labels).gather(values.cat.codes.to_numpy(np.int64))
    if getattr(values.dtype, "storage", None) == "pyarrow":
        return series_of_arrow(name, values.array.__arrow_array__())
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
            # Try the first alone, so that NumPy does not copy lists of words or objects in vain.
            array = np.array(values if np.array(values[:1]).dtype.kind in "biuf" else [])
            if array.dtype.kind in "iuf" and array.ndim <= 2 and array.size:
                return _series_of_array(name, array)
        except ValueError:
            pass  # Lists of different lengths.
    return as_text(name, values)
