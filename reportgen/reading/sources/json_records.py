"""JSON and JSON Lines."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any

import polars as pl

from reportgen.errors import InputError, listing
from reportgen.options import Options
from reportgen.reading import names
from reportgen.reading.sources.file import BLOCK, File
from reportgen.reading.sources.memory import series_of, table_of_columns
from reportgen.reading.sources.nested import FieldPath, field_at, field_paths
from reportgen.reading.table import ROW, Table

_HEAD_RECORDS = 1_000
_DEEPEST = 4
# Python writes these, though JSON has no such values.
_NOT_FINITE = re.compile(rb"([:,\[]\s*)(?:NaN|-?Infinity)(?=\s*[,\]}])")


def open_json(file: File, options: Options) -> Table:
    if _is_one_record_a_line(file):
        return _open_lines(file, options)
    with file.text() as text:
        return table_of_document(file.name, _parse(file, text.read()))


def _is_one_record_a_line(file: File) -> bool:
    with file.text() as text:
        lines = list(islice(filter(str.strip, text), 2))
    return len(lines) == 2 and lines[0].lstrip()[0] == "{" and lines[0].rstrip()[-1] == "}"


def _parse(file: File, text: str, first_line: int = 1) -> Any:
    try:
        return json.loads(text.rstrip(), parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        cause = f"line {first_line + error.lineno - 1}, column {error.colno}: {error.msg}"
    except (RecursionError, ValueError):
        cause = f"line {first_line}: a value is too large"
    raise InputError(f"{file.name!r} is broken or cut-off JSON at {cause.removesuffix(' at')}.")


def table_of_document(name: str, document: Any) -> Table:
    """Records, columns, either of them under one key, or any layout of pandas' `to_json`."""
    if isinstance(document, list):
        return _table_of_records(name, document)
    if not isinstance(document, dict):
        raise InputError(f"{name!r} holds a single JSON value. Give a list of records.")
    lists = {key: value for key, value in document.items() if value and isinstance(value, list)}
    objects = {key: value for key, value in document.items() if value and isinstance(value, dict)}
    if {"columns", "data"} <= lists.keys() and isinstance(lists["data"][0], list):
        return _table_of_rows(name, lists["columns"], lists["data"])
    if lists and (table := _table_of_lists(name, lists)):
        return table
    if objects and len(objects) == len(document) and (table := _table_of_objects(name, objects)):
        return table
    holders = [key for key, inner in objects.items() if list in map(type, inner.values())]
    if len(holders) == 1:
        return _under(holders[0], table_of_document(name, objects[holders[0]]))
    return _table_of_records(name, [document])


def _table_of_lists(name: str, lists: Mapping[str, list[Any]]) -> Table | None:
    holders = [key for key, value in lists.items() if isinstance(value[0], dict)]
    if len(holders) > 1:
        holders = [key for key in holders if _roles_among(lists[key][0]) >= 2] or holders
    if len(holders) > 1:
        raise InputError(f"{name!r} has records under each of {listing(holders)}. Keep one list.")
    if holders and _roles_among(lists.keys() - {*holders}) < 2:
        return _under(holders[0], _table_of_records(name, lists[holders[0]]))
    lengths = {key: len(value) for key, value in lists.items() if names.role_of(key)}
    if names.Fit.CLEAR in map(names.as_actual, lengths):
        lengths.pop("labels", None)  # Beside y_true, it lists the classes.
    if len({*lengths.values()}) > 1:
        each = ", ".join(f"{key!r} has {length:,}" for key, length in lengths.items())
        raise InputError(f"The lists in {name!r} differ in length: {each}.")
    length = max(lengths.values() or map(len, lists.values()))
    columns = {key: value for key, value in lists.items() if len(value) == length}
    return table_of_columns(name, columns) if len(columns) > 1 or len(lists) == 1 else None


def _table_of_objects(name: str, objects: Mapping[str, dict[str, Any]]) -> Table | None:
    """Columns that map an index to a value, or an index that maps to records."""
    first = next(iter(objects.values()))
    if _roles_among(islice(first, 200)) > _roles_among(islice(objects, 200)):
        is_record = not all(isinstance(value, list) for value in first.values())
        return _table_of_records(name, list(objects.values())) if is_record else None
    index = list(dict.fromkeys(chain.from_iterable(objects.values())))
    columns = {key: list(map(column.get, index)) for key, column in objects.items()}
    return table_of_columns(name, columns) if len(columns) > 1 else None


def _roles_among(keys: Iterable[str]) -> int:
    return len({*map(names.role_of, keys)} - {None})


def _under(key: str, table: Table) -> Table:
    return replace(table, choices=(f"The data under the key {key!r} was read.", *table.choices))


def _table_of_rows(name: str, header: Sequence[Any], rows: list[Any]) -> Table:
    if {*map(type, rows)} != {list} or {*map(len, rows)} != {len(header)}:
        raise InputError(f"The rows in {name!r} do not all have {len(header)} values.")
    columns = zip(map(str, header), zip(*rows, strict=True), strict=True)
    return table_of_columns(name, dict(columns))


def _table_of_records(name: str, records: list[Any]) -> Table:
    if not records:
        raise InputError(f"{name!r} has no rows.")
    if isinstance(records[0], list):
        return _table_of_rows(name, range(1, len(records[0]) + 1), records)
    if {*map(type, records)}.isdisjoint((dict, list)):
        return table_of_columns(name, {"values": records})
    if {*map(type, records)} != {dict}:
        number = next(at for at, each in enumerate(records, 1) if not isinstance(each, dict))
        raise InputError(f"Item {number} of {name!r} is not a record with keys and values.")
    every_key: dict[str, Any] = dict.fromkeys(chain.from_iterable(records))
    paths = field_paths(every_key | _tree_of(records[:_HEAD_RECORDS]))

    def values(column: str, count: int | None) -> pl.Series:
        top, *inner = paths[column]
        found = list(map(dict.get, islice(records, count), repeat(top)))
        for key in inner:
            found = [each.get(key) if isinstance(each, dict) else None for each in found]
        return series_of(column, found)

    return Table.of_values(name, tuple(paths), values)


def _tree_of(records: Iterable[Any], depth: int = _DEEPEST) -> dict[str, Any]:
    """The keys of some records, and under those that hold only objects, the keys of these."""
    objects: dict[str, list[Any]] = {}
    plain = set()
    for record in records:
        for key, value in record.items():
            inner = objects.setdefault(key, [])
            if depth and isinstance(value, dict):
                inner.append(value)
            elif value is not None:
                plain.add(key)
    return {key: {} if key in plain else _tree_of(each, depth - 1) for key, each in objects.items()}


def _records_in(file: File) -> Iterator[dict[str, Any]]:
    with file.text() as text:
        for number, line in enumerate(text, start=1):
            if line.strip():
                if not isinstance(record := _parse(file, line, number), dict):
                    raise InputError(f"Line {number} of {file.name!r} is not a JSON object.")
                yield record


def _open_lines(file: File, options: Options) -> Table:
    paths = field_paths(_tree_of(islice(_records_in(file), _HEAD_RECORDS)))
    asked = {options.actual, options.weight, *options.predicted, *options.score, *options.by}
    asked |= {condition.partition("=")[0].strip() for condition in options.where}
    if not asked - {None} <= paths.keys() or (not options.actual and _roles_among(paths) < 2):
        paths = field_paths(_tree_of(_records_in(file)))  # The keys needed may come later.
    content = _strict_json(file)
    with File(file.name, content).open() as stream:
        head = b"".join(islice((line for line in stream if line.strip()), _HEAD_RECORDS))

    def scan(wanted: Sequence[str], lines: Path | bytes = content) -> pl.LazyFrame:
        schema = _text_schema([paths[column] for column in wanted or [*paths][:1]])
        frame = pl.scan_ndjson(lines, schema=schema, row_index_name=ROW, row_index_offset=1)
        return frame.select(ROW, *(field_at(paths[column]).alias(column) for column in wanted))

    def scan_head(wanted: Sequence[str], count: int) -> pl.LazyFrame:
        return scan(wanted, head).head(count)

    find_fault = partial(_find_fault, file)
    return Table(file.name, tuple(paths), scan, find_fault=find_fault, scan_head=scan_head)


def _text_schema(paths: Sequence[FieldPath]) -> dict[str, Any]:
    """Every value as text, since a key may hold a number in one record and a word in the next."""
    inner: dict[str, list[FieldPath]] = {}
    for top, *rest in paths:
        inner.setdefault(top, []).extend([tuple(rest)] if rest else [])
    return {key: pl.Struct(_text_schema(at)) if at else pl.String for key, at in inner.items()}


def _strict_json(file: File) -> Path | bytes:
    """The content as Polars needs it: no byte order mark, NaN or bare CR, and a literal path."""
    with file.open() as stream:
        first = stream.readline()
        blocks = chain([first], iter(lambda: stream.read(BLOCK) + stream.readline(), b""))
        lax = any(b"NaN" in block or b"Infinity" in block for block in blocks)
    is_pattern = isinstance(file.content, Path) and re.search(r"[*?\[]", str(file.content))
    if not (lax or is_pattern or first.startswith(BOM_UTF8) or b"\r" in first.rstrip()):
        return file.content
    return _NOT_FINITE.sub(rb"\1null", file.read().removeprefix(BOM_UTF8).replace(b"\r", b"\n"))


def _find_fault(file: File) -> None:
    """Parse every line again, slowly, which refuses the first broken one by its number."""
    for _ in _records_in(file):
        pass
