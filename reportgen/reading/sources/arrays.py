"""Turn values passed from Python in place of column names into columns of a table."""

from collections.abc import Mapping, Sequence, Sized
from typing import Any

import polars as pl

from reportgen.copying import replace
from reportgen.errors import InputError, OptionError
from reportgen.options import Options
from reportgen.reading.sources import label_arrays
from reportgen.reading.sources.memory import (
    IN_MEMORY,
    require_same_index,
    require_same_length,
    table_of_columns,
)
from reportgen.reading.table import ROW, Table

_SEVERAL = ("predicted", "score", "by", "fold")


def with_arrays(
    data: Any, table: Table | None, arrays: Mapping[str, Any], options: Options
) -> tuple[Table, Options]:
    """Return the table with a column for each array, and options that name those columns."""
    if not arrays:
        if table is None:
            raise OptionError("There is no input. Give INPUT, or --tp, --fn, --fp and --tn.")
        return table, options
    columns: dict[str, Any] = {}
    named: dict[str, Any] = {}
    for role, given in arrays.items():
        added = []
        each = _columns_of(role, given)
        if role == "actual" and (labels := label_arrays.of_indicators(each)) is not None:
            require_same_index({**each, **{r: v for r, v in arrays.items() if r != role}})
            each = {role: labels}
        for name, values in each.items():
            while name in columns or (table and name in table.columns):
                name = f"{name} ({role})"
            columns[name] = _sequence(name, values)
            added.append(name)
        if len(added) != 1 and role not in _SEVERAL:
            raise OptionError(f"{role}= takes one value per sample, not {len(added)} columns.")
        named[role] = tuple(added) if role in _SEVERAL else added[0]
    require_same_index({IN_MEMORY: data, **columns})
    own = table_of_columns(IN_MEMORY, columns)
    return own if table is None else _beside(table, own), replace(options, **named)


def _columns_of(role: str, given: Any) -> dict[str, Any]:
    if isinstance(given, Mapping):
        return {str(name).strip(): values for name, values in given.items()}
    if hasattr(given, "column_names"):
        return {name: given[name] for name in given.column_names}
    if hasattr(given, "columns"):
        return {str(name).strip(): given[name] for name in given.columns}
    name = getattr(given, "name", None)
    is_told_by_name = (
        role in ("by", "score", "cluster", "fold") and isinstance(name, str) and name.strip()
    )
    return {name.strip() if is_told_by_name and name else role: given}


def _sequence(name: str, values: Any) -> Any:
    if label_arrays.is_sparse(values):
        return label_arrays.of_sparse(values)
    if isinstance(values, set | frozenset | bytes | str | Mapping):
        raise InputError(f"{name!r} is a {type(values).__name__}. Pass a list, array or Series.")
    try:
        is_sequence = isinstance(values, Sized) and hasattr(values, "__getitem__")
        return values if is_sequence and len(values) >= 0 else list(values)
    except TypeError:
        raise InputError(f"{name!r} is a single value. Pass one for each sample.") from None


def _beside(table: Table, own: Table) -> Table:
    if table.remote:
        raise OptionError(f"The rows of a {table.name} have no order. Pass column names.")
    rows = len(table.fetch(table.every_row(table.columns[:1])))
    require_same_length(
        {table.name: rows, own.columns[0]: len(own.scan(own.columns[:1]).collect())}
    )

    def beside(wanted: Sequence[str], count: int | None = None) -> pl.LazyFrame:
        theirs = [name for name in wanted if name in table.columns] or table.columns[:1]
        frame: pl.LazyFrame = table.head(theirs, count).lazy() if count else table.scan(theirs)
        ours = own.head([name for name in wanted if name in own.columns], count or rows)
        return frame.with_columns(ours.drop(ROW).get_columns())

    columns = (*table.columns, *own.columns)
    original = table.original and _beside(table.original, own)
    return replace(table, columns=columns, scan=beside, scan_head=beside, original=original)
