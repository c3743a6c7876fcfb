"""Join the part files of a folder into one table."""

from collections.abc import Sequence
from urllib.parse import unquote

import polars as pl

from reportgen.errors import InputError, listing
from reportgen.message import message
from reportgen.reading.columns.names import role_of
from reportgen.reading.table import ROW, ROWS_PER_PART, Table

_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
# Each scan in a query can hold one of Polars' 512 blocking threads, and with none left it hangs.
_MOST_SCANS = 256


def join_parts(name: str, parts: Sequence[Table], may_differ: bool) -> Table:
    """Stack the parts. Only JSON parts may differ in their columns, as their records may."""
    first = parts[0]
    for part in parts:
        if not may_differ and (odd := sorted({*part.columns} ^ {*first.columns})):
            raise InputError(
                f"{first.name!r} and {part.name!r} are not parts of one table: only one of them "
                f"has {listing(odd)}. Name one file, or use reportgen compare for several models."
            )
    stack = _Stack(parts)
    stacked = (message("folder_joined", count=len(parts)),)
    return Table(
        name,
        stack.columns,
        stack.scan,
        find_fault=lambda: next(filter(None, (part.find_fault() for part in parts)), None),
        choices=(stacked if len(parts) > 1 else ()) + first.choices,
        parts=tuple(part.name for part in parts),
        columnar=first.columnar,
        typed=stack.keeps_types,
        scan_head=stack.scan_head,
    )


class _Stack:
    """The parts of a folder, with a type for each column that changes no part's values."""

    def __init__(self, parts: Sequence[Table]) -> None:
        self._parts = parts
        self._partitions = [_partition_of(part.name) for part in parts]
        self._schemas = list(map(_schema_of, parts))
        found: dict[str, set[pl.DataType]] = {}
        for schema in self._schemas:
            for column, dtype in schema.items():
                found.setdefault(column, set()).add(dtype)
        keys = dict.fromkeys(key for each in self._partitions for key in each)
        for schema, partition in zip(self._schemas, self._partitions, strict=True):
            objects = {name[:at] for name in schema for at, sign in enumerate(name) if sign == "."}
            for key in [*partition, *(objects & found.keys())]:
                if key not in schema:
                    found.setdefault(key, set()).add(pl.String())
        self._types = {column: _common_type(dtypes) for column, dtypes in found.items()}
        self._fetched: dict[str, pl.Series] = {}
        self.columns = tuple(sorted(found, key=lambda column: column in keys))
        made_text = [
            column
            for column, dtypes in found.items()
            if column in keys or (len(dtypes) > 1 and self._types[column] == pl.String)
        ]
        self.keeps_types = all(part.typed for part in parts) and not any(map(role_of, made_text))

    def scan(self, wanted: Sequence[str]) -> pl.LazyFrame:
        count = len(self._parts)
        if count <= _MOST_SCANS:
            return pl.concat(self._scan_part(index, wanted) for index in range(count))
        lacking = [column for column in wanted if column not in self._fetched]
        if lacking or not self._fetched:
            frames = [self._fetch_part(index, lacking) for index in range(count)]
            self._fetched.update(pl.concat(frames, rechunk=True).to_dict())
        return pl.LazyFrame([self._fetched[column] for column in (ROW, *wanted)])

    def scan_head(self, wanted: Sequence[str], count: int) -> pl.LazyFrame:
        heads: list[pl.DataFrame] = []
        while len(heads) < len(self._parts) and count > 0:
            heads.append(self._scan_part(len(heads), wanted, count).collect())
            count -= len(heads[-1])
        return pl.concat(heads).lazy()

    def _fetch_part(self, index: int, wanted: Sequence[str]) -> pl.DataFrame:
        with self._parts[index].refusing():
            return self._scan_part(index, wanted).collect()

    def _scan_part(
        self, index: int, wanted: Sequence[str], count: int | None = None
    ) -> pl.LazyFrame:
        part, schema, partition = self._parts[index], self._schemas[index], self._partitions[index]
        own: dict[str, None] = {}
        values = []
        for column in wanted:
            dtype = self._types[column]
            if column in schema:
                own[column] = None
                value = _converted(pl.col(column), schema[column], dtype)
            elif fields := [name for name in schema if name.startswith(f"{column}.")]:
                # Here the key holds only objects, and in another part plain values.
                own |= dict.fromkeys(fields)
                inner = [pl.col(name).alias(name[len(column) + 1 :]) for name in fields]
                is_filled = pl.any_horizontal(pl.col(fields).is_not_null())
                value = pl.when(is_filled).then(pl.struct(inner).struct.json_encode()).cast(dtype)
            else:
                value = pl.lit(partition.get(column), dtype)
            values.append(value.alias(column))
        read = list(own) or part.columns[:1]
        frame: pl.LazyFrame = part.scan(read) if count is None else part.head(read, count).lazy()
        return frame.select(pl.col(ROW).cast(pl.Int64) + index * ROWS_PER_PART, *values)


def _schema_of(part: Table) -> dict[str, pl.DataType]:
    if not part.typed:
        return dict.fromkeys(part.columns, pl.String())
    schema = part.scan(part.columns).collect_schema()
    return {column: schema[column] for column in part.columns}


def _common_type(found: set[pl.DataType]) -> pl.DataType:
    dtypes = [dtype for dtype in found if dtype != pl.Null] or [pl.String()]
    if len(dtypes) == 1:
        return dtypes[0]
    if all(dtype.is_integer() for dtype in dtypes):
        return pl.Int128() if pl.UInt64 in dtypes or pl.Int128 in dtypes else pl.Int64()
    if all(dtype.is_float() for dtype in dtypes):
        return pl.Float64()
    inner = [dtype.inner for dtype in dtypes if isinstance(dtype, pl.List | pl.Array)]
    if len(inner) == len(dtypes) and all(dtype.is_numeric() for dtype in inner):
        return pl.List(pl.Float64)
    return pl.String()  # A float would round large integers.


def _converted(value: pl.Expr, dtype: pl.DataType, common: pl.DataType) -> pl.Expr:
    """Convert through text, so that a float32 of 0.7 stays 0.7 and is not 0.699999988."""
    if dtype == common:
        return value
    if not dtype.is_nested():
        return (value if common.is_integer() else value.cast(pl.String)).cast(common)
    if common.is_nested():
        return value.cast(pl.List(pl.String)).cast(common)
    encoded = pl.struct(value.alias("v")).struct.json_encode()
    return pl.when(value.is_not_null()).then(encoded.str.strip_prefix('{"v":').str.head(-1))


def _partition_of(path: str) -> dict[str, str | None]:
    """Return the values that the folders in `site=north/part-0.parquet` stand for."""
    pairs = (folder.split("=", 1) for folder in path.split("/")[:-1])
    return {key: None if value == _NULL_PARTITION else unquote(value) for key, value in pairs}
