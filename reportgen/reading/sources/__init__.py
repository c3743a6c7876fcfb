"""Open every kind of input as a Table."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from narwhals import dependencies

from reportgen.copying import replace
from reportgen.options import Options
from reportgen.reading.shapes import in_plain_columns
from reportgen.reading.sources.formats import open_path
from reportgen.reading.sources.matrix_headings import with_stated_matrix
from reportgen.reading.sources.memory import open_frame
from reportgen.reading.table import Table


class Opened(NamedTuple):
    """An input that is already open. It keeps its table, as standard input cannot be read twice."""

    data: Any
    table: Table


class OpenedArrays(NamedTuple):
    """Arrays that came without a table and are one already. `columns` names them, by role."""

    table: Table
    columns: Mapping[str, Any]


def open_as_it_is(data: Any, options: Options) -> Table:
    if isinstance(data, str | os.PathLike):
        return open_path(data, options)
    return _matrix_with_index(data, options) or open_frame(data, options)


def open_table(data: Any, options: Options) -> Table:
    """Open an input with one label per sample, with its labels and scores in plain columns."""
    table = data.table if isinstance(data, Opened) else open_as_it_is(data, options)
    with table.refusing():
        return in_plain_columns(table, options)


def _matrix_with_index(data: Any, options: Options) -> Table | None:
    """Keep the unnamed index of a pandas frame, where it heads the rows of a matrix."""
    if not dependencies.is_pandas_dataframe(data) or abs(data.shape[0] - data.shape[1]) > 1:
        return None
    table = open_frame(data, replace(options, matrix="actual"))
    return table if with_stated_matrix(table, options).matrix else None
