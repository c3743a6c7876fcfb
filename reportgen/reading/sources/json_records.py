"""Read JSON documents."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from operator import itemgetter
from typing import Any

import msgspec

from reportgen.copying import replace
from reportgen.errors import InputError, listing
from reportgen.message import message
from reportgen.options import Options
from reportgen.reading.columns import names
from reportgen.reading.sources.alike_records import NOT_DECODED, alike_records
from reportgen.reading.sources.file import File
from reportgen.reading.sources.json_lines import open_lines, parse_json
from reportgen.reading.sources.memory import table_of_columns, table_of_records
from reportgen.reading.table import Table, unique_names


def open_json(file: File, options: Options, *, is_part: bool = False) -> Table:
    if _is_one_record_a_line(file):
        return open_lines(file, options)
    content = file.read().removeprefix(BOM_UTF8)
    if table := _of_alike_records(file.name, content, options, is_part):
        return table
    try:
        document = msgspec.json.decode(content)
    except NOT_DECODED:  # Python's own parser takes NaN, and says in which line a fault is.
        with file.text() as text:
            document = parse_json(file, text.read())
    del content
    if is_part and isinstance(document, dict):
        # A part of JSON Lines may have one line, whose lists are then cells and not columns.
        plain = [key for key, value in document.items() if not isinstance(value, list | dict)]
        if any(map(names.as_actual, plain)) or options.actual in plain:
            document = [document]
    return table_of_document(file.name, document, options)


def _of_alike_records(name: str, content: bytes, options: Options, is_part: bool) -> Table | None:
    """Read quickly a list of records that is the document, or the only list under its keys."""
    if is_part or not content[:256].lstrip().startswith(b"{"):
        return alike_records(name, content, options)
    with suppress(*NOT_DECODED):
        members = msgspec.json.decode(content, type=dict[str, msgspec.Raw])
        lists = [key for key, text in members.items() if memoryview(text)[0] == ord("[")]
        if len(lists) == 1 and (table := alike_records(name, members.pop(lists[0]), options)):
            for text in members.values():
                msgspec.json.decode(text)  # Raw text is not yet fully checked.
            return _under(lists[0], table)
    return None


def _is_one_record_a_line(file: File) -> bool:
    if file.read(256).lstrip().startswith(b"["):  # Its first line may be the whole file.
        return False
    with file.text() as text:
        lines = list(islice(filter(str.strip, text), 2))
    return len(lines) == 2 and lines[0].lstrip()[0] == "{" and lines[0].rstrip()[-1] == "}"


def table_of_document(name: str, document: Any, options: Options) -> Table:
    """Read records, columns, either of them under one key, or any layout of pandas' `to_json`."""
    if isinstance(document, list):
        return _table_of_records(name, document, options)
    if not isinstance(document, dict):
        raise InputError(f"{name!r} holds a single JSON value. Give a list of records.")
    lists = {key: value for key, value in document.items() if value and isinstance(value, list)}
    objects = {key: value for key, value in document.items() if value and isinstance(value, dict)}
    if {"columns", "data"} <= lists.keys() and isinstance(lists["data"][0], list):
        return _table_of_rows(name, lists["columns"], lists["data"])
    if lists and (table := _table_of_lists(name, lists, options)):
        return table
    if (
        objects
        and len(objects) == len(document)
        and (table := _table_of_objects(name, objects, options))
    ):
        return table
    holders = [key for key, inner in objects.items() if list in map(type, inner.values())]
    if len(holders) == 1:
        return _under(holders[0], table_of_document(name, objects[holders[0]], options))
    return _table_of_records(name, [document], options)


def _table_of_lists(name: str, lists: Mapping[str, list[Any]], options: Options) -> Table | None:
    """Read the one list of records among these lists, or else the lists as columns."""
    holders = [key for key, value in lists.items() if _are_records(key, value)]
    if len(holders) > 1:
        holders = [key for key in holders if _roles_among(lists[key][0]) >= 2] or holders
    if len(holders) > 1:
        raise InputError(f"{name!r} has records under each of {listing(holders)}. Keep one list.")
    if holders and _roles_among(lists.keys() - {*holders}) < 2:
        return _under(holders[0], _table_of_records(name, lists[holders[0]], options))
    lengths = {key: len(value) for key, value in lists.items() if names.role_of(key)}
    if names.Fit.CLEAR in map(names.as_actual, lengths):
        lengths.pop("labels", None)  # Beside y_true, it lists the classes.
    if len({*lengths.values()}) > 1:
        each = ", ".join(f"{key!r} has {length:,}" for key, length in lengths.items())
        raise InputError(f"The lists in {name!r} differ in length: {each}.")
    length = max(lengths.values() or map(len, lists.values()))
    columns = {key: value for key, value in lists.items() if len(value) == length}
    return table_of_columns(name, columns) if len(columns) > 1 or len(lists) == 1 else None


def _table_of_objects(
    name: str, objects: Mapping[str, dict[str, Any]], options: Options
) -> Table | None:
    """Read columns that map an index to a value, or an index that maps to records."""
    first = next(iter(objects.values()))
    if _roles_among(islice(first, 200)) > _roles_among(islice(objects, 200)):
        is_record = not all(isinstance(value, list) for value in first.values())
        return _table_of_records(name, list(objects.values()), options) if is_record else None
    index = list(first)
    if all(list(column) == index for column in objects.values()):
        columns = {key: list(column.values()) for key, column in objects.items()}
    else:
        index = list(dict.fromkeys(chain.from_iterable(objects.values())))
        columns = {key: list(map(column.get, index)) for key, column in objects.items()}
    return table_of_columns(name, columns) if len(columns) > 1 else None


def _are_records(key: str, values: list[Any]) -> bool:
    if not isinstance(values[0], dict):
        return False
    # A column of labels may start with an error object.
    return not names.role_of(key) or {*map(type, values)} == {dict}


def _roles_among(keys: Iterable[str]) -> int:
    return len({*map(names.role_of, keys)} - {None})


def _under(key: str, table: Table) -> Table:
    """Add the sentence that says under which key the table was found."""
    return replace(table, choices=(message("key_read", key=key), *table.choices))


def _table_of_rows(name: str, header: Sequence[Any], rows: list[Any]) -> Table:
    if {*map(type, rows)} != {list} or {*map(len, rows)} != {len(header)}:
        raise InputError(f"The rows in {name!r} do not all have {len(header)} values.")
    keys = unique_names(list(map(str, header)))
    columns = {key: list(map(itemgetter(at), rows)) for at, key in enumerate(keys)}
    return table_of_columns(name, columns)


def _table_of_records(name: str, records: list[Any], options: Options) -> Table:
    if not records:
        raise InputError(f"{name!r} has no rows.")
    if isinstance(records[0], list):
        return _table_of_rows(name, range(1, len(records[0]) + 1), records)
    if {*map(type, records)}.isdisjoint((dict, list)):
        return table_of_columns(name, {"values": records})
    return table_of_records(name, records, options)
