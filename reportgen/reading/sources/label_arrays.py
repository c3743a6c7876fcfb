"""Turn sparse matrices, and frames of 0 and 1, into one column with each row's labels.

The labels are an Enum, which keeps those that no row has.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from reportgen.reading import limits


def is_sparse(values: Any) -> bool:
    return hasattr(values, "tocsr")


def of_sparse(values: Any) -> Any:
    """Return each row's labels or, where the matrix holds scores, a dense array."""
    matrix = values.tocsr(copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    rows, width = matrix.shape
    if (matrix.data != 1).any():
        limits.require_few_scores(rows, width)
        return matrix.toarray()
    return _lists(np.diff(matrix.indptr), matrix.indices, list(map(str, range(width))))


def of_indicators(columns: dict[str, Any]) -> pl.Series | None:
    """Return each row's labels, if there are several columns and all hold only 0 and 1."""
    if len(columns) < 2:
        return None
    arrays = [np.asarray(each) for each in columns.values()]
    are_bits = (each.dtype.kind in "biuf" and np.isin(each, (0, 1)).all() for each in arrays)
    if not all(are_bits):
        return None
    table = np.column_stack([each == 1 for each in arrays])
    return _lists(table.sum(axis=1), table.nonzero()[1], list(columns))


def _lists(lengths: Any, codes: Any, labels: Sequence[str]) -> pl.Series:
    every = pl.Series(labels, dtype=pl.Enum(labels)).gather(codes)
    row = pl.int_range(len(lengths), eager=True).alias("row")
    items = pl.DataFrame({"row": np.repeat(row.to_numpy(), lengths), "labels": every})
    lists = row.to_frame().join(items.group_by("row").all(), "row", "left", maintain_order="left")
    return lists["labels"].fill_null([])
