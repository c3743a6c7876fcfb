"""Group local rows in memory that grows with the groups, and not with the rows.

Polars adds up only a few thousand groups as it streams, and holds the rows of any further groups in
memory. So a table with many groups is grouped in batches, which are then merged.
"""

from collections.abc import Sequence

import narwhals as nw
import polars as pl

from reportgen.reading.reduce.grouping import Aliases, grouped
from reportgen.reading.table import ROW, Table

_BATCH_ROWS = 1 << 20


def grouped_rows(
    table: Table, rows: pl.LazyFrame, aliases: Aliases, marks: Sequence[str]
) -> pl.LazyFrame:
    """Merge equal rows. A group keeps its first row's number, and the marks that all rows share."""
    keys = [*aliases.texts.values()]

    def group(rows: pl.LazyFrame) -> pl.LazyFrame:
        others = nw.col(ROW).min(), *(nw.col(mark).all() for mark in marks)
        groups: pl.LazyFrame = grouped(nw.from_native(rows), aliases, keys, *others).to_native()
        return groups

    def merge(parts: list[pl.DataFrame]) -> pl.LazyFrame:
        by = [*keys, *(f"{role}_ok" for role in aliases.amounts)]
        sums = pl.exclude(*by, ROW, *marks).sum()
        others = pl.col(ROW).min(), *(pl.col(mark).all() for mark in marks)
        return pl.concat(parts).lazy().group_by(by).agg(sums, *others)

    if not _may_have_many_groups(table, [*aliases.texts]):
        return group(rows)
    parts: list[pl.DataFrame] = []
    for batch in rows.collect_batches(chunk_size=_BATCH_ROWS):
        parts.append(group(batch.lazy()).collect())
        # Merging only once the groups have trebled keeps the time linear where few rows are equal.
        if sum(map(len, parts)) > 3 * len(parts[0]):
            parts = [merge(parts).collect()]
    if not parts:
        return group(rows)
    return merge(parts) if len(parts) > 1 else parts[0].lazy()


def _may_have_many_groups(table: Table, columns: Sequence[str]) -> bool:
    if table.sample_is_whole:
        return False
    samples = list(map(table.sample_texts, columns))
    return len(set(zip(*samples, strict=True))) > len(samples[0]) / 2
