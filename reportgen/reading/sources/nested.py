"""Flatten nested fields into columns with dotted names."""

from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any

import polars as pl

from reportgen.reading.table import ROW, unique_names

FieldPath = tuple[str, ...]


def field_paths(tree: Mapping[str, Any]) -> dict[str, FieldPath]:
    """Return column names, and the keys that lead to each. A branch of the tree is a mapping."""
    leaves = list(_leaves(tree))
    names = unique_names([".".join(map(str, name)) for name, _ in leaves])
    return dict(zip(names, (path for _, path in leaves), strict=True))


def _leaves(tree: Mapping[str, Any], above: FieldPath = ()) -> Iterator[tuple[FieldPath, ...]]:
    for key, branch in tree.items():
        path = (*above, key)
        if not branch:
            yield path, path
        elif "type" in branch and branch.get("values") == {}:
            yield path, (*path, "values")  # How Spark stores a vector.
        else:
            yield from _leaves(branch, path)


def field_at(path: FieldPath) -> pl.Expr:
    name = path[0]
    # A selector takes any name literally, but is slow among thousands of columns.
    top = pl.selectors.by_name(name).as_expr() if name[:1] in "*^" else pl.col(name)
    return reduce(lambda parent, key: parent.struct.field(key), path[1:], top)


def flattened(frame: pl.LazyFrame) -> pl.LazyFrame:
    """Return the rows with their numbers in ROW, and with a column for each nested field."""

    def tree_of(schema: Mapping[str, Any]) -> dict[str, Any]:
        return {
            name: tree_of(dtype.to_schema()) if isinstance(dtype, pl.Struct) else {}
            for name, dtype in schema.items()
        }

    # Numbering comes first, as only then does Polars read no more of a file than a head needs.
    frame = frame.with_row_index(ROW, 1)
    tree = tree_of(frame.collect_schema())
    del tree[ROW]
    paths = field_paths(tree)
    if any(path != (name,) for name, path in paths.items()):
        frame = frame.select(ROW, *(field_at(path).alias(name) for name, path in paths.items()))
    schema = frame.collect_schema()
    wrapped = [name for name, dtype in schema.items() if isinstance(dtype, pl.BaseExtension)]
    return frame.with_columns(pl.col(wrapped).ext.storage()) if wrapped else frame
