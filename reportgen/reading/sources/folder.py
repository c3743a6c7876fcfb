"""The part files of a folder as one table."""

from collections.abc import Sequence
from urllib.parse import unquote

import polars as pl

from reportgen.errors import InputError, listing
from reportgen.reading.table import ROW, ROWS_PER_PART, Table

_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def join_parts(name: str, parts: Sequence[Table], may_differ: bool) -> Table:
    """Stack the parts. Only JSON parts may differ in their columns, as their records may."""
    first = parts[0]
    for part in parts:
        if not may_differ and (odd := sorted({*part.columns} ^ {*first.columns})):
            raise InputError(
                f"{first.name!r} and {part.name!r} are not parts of one table: only one of them "
                f"has {listing(odd)}. Name one file, or use reportgen compare for several models."
            )
    partitions = [_partition_of(part.name) for part in parts]
    columns = [column for part in parts for column in part.columns]
    columns += [key for partition in partitions for key in partition]

    def scan_part(index: int, wanted: Sequence[str], count: int | None = None) -> pl.LazyFrame:
        part, partition = parts[index], partitions[index]
        own = [column for column in wanted if column in part.columns] or part.columns[:1]
        frame: pl.LazyFrame = part.scan(own) if count is None else part.head(own, count).lazy()
        absent = [column for column in wanted if column not in part.columns]
        return frame.with_columns(
            pl.col(ROW).cast(pl.Int64) + index * ROWS_PER_PART,
            *(pl.lit(partition.get(column)).alias(column) for column in absent),
        ).select(ROW, *wanted)

    def scan(wanted: Sequence[str]) -> pl.LazyFrame:
        frames = [scan_part(index, wanted) for index in range(len(parts))]
        return pl.concat(frames, how="vertical_relaxed")

    def scan_head(wanted: Sequence[str], count: int) -> pl.LazyFrame:
        heads: list[pl.DataFrame] = []
        while len(heads) < len(parts) and (lacking := count - sum(map(len, heads))):
            heads.append(scan_part(len(heads), wanted, lacking).collect())
        return pl.concat(heads, how="vertical_relaxed").lazy()

    stacked = (f"The folder's {len(parts):,} files were read as one table.",)
    return Table(
        name,
        tuple(dict.fromkeys(columns)),
        scan,
        find_fault=lambda: next(filter(None, (part.find_fault() for part in parts)), None),
        choices=(stacked if len(parts) > 1 else ()) + first.choices,
        parts=tuple(part.name for part in parts),
        columnar=first.columnar,
        scan_head=scan_head,
    )


def _partition_of(path: str) -> dict[str, str | None]:
    """The values that the folders in `site=north/part-0.parquet` stand for."""
    pairs = (folder.split("=", 1) for folder in path.split("/")[:-1])
    return {key: None if value == _NULL_PARTITION else unquote(value) for key, value in pairs}
