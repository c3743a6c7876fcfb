"""Read a JSON list of records that mostly share their keys, without a dict for each."""

from collections.abc import Iterator
from itertools import islice, repeat
from types import GenericAlias
from typing import Any

import msgspec

from reportgen.options import Options
from reportgen.reading.sources.memory import table_of_fields
from reportgen.reading.sources.nested import FieldPath
from reportgen.reading.sources.record_keys import MOST_FIELDS, Keys
from reportgen.reading.table import Table

NOT_DECODED = (msgspec.DecodeError, ValueError, RecursionError)
_BLOCK = 500


def alike_records(name: str, text: bytes | msgspec.Raw, options: Options) -> Table | None:
    """Return the table, or None if the text is no list of records or their keys vary too much."""
    try:
        keys, records = _decoded(msgspec.json.decode(text, type=list[msgspec.Raw]))
    except NOT_DECODED:
        return None

    def cells(path: FieldPath, count: int | None) -> list[Any]:
        found: Iterator[Any] = islice(records, count)
        for key in path:
            found = map(getattr, found, repeat(_field(key)), repeat(None))
        return list(found)

    return table_of_fields(name, keys, cells, options) if keys.counts else None


def _decoded(items: list[msgspec.Raw]) -> tuple[Keys, list[Any]]:
    """Decode the records in blocks, widening their type whenever a block does not fit it."""
    keys, records = Keys(), []
    decoder = _decoder_of(keys)
    for at in range(0, len(items), _BLOCK):
        block = b"[%b]" % b",".join(items[at : at + _BLOCK])
        try:
            records += decoder.decode(block)
        except msgspec.ValidationError:
            objects = {*_object_paths(keys)}
            keys.add(msgspec.json.decode(block, type=list[dict[str, Any]]))
            if keys.width > MOST_FIELDS or objects.difference(_object_paths(keys)):
                raise ValueError(
                    "there are too many keys, or a key holds more than objects"
                ) from None
            decoder = _decoder_of(keys)
            records += decoder.decode(block)
    return keys, records


def _object_paths(keys: Keys) -> Iterator[FieldPath]:
    for key, inner in keys.objects.items():
        yield (key,)
        yield from ((key, *path) for path in _object_paths(inner))


def _decoder_of(keys: Keys) -> msgspec.json.Decoder[list[Any]]:
    return msgspec.json.Decoder(GenericAlias(list, _struct_of(keys)))


def _struct_of(keys: Keys) -> Any:
    """Return the type of an object with only known keys, each holding what it held before."""
    types: dict[str, Any] = dict.fromkeys(keys.counts) | dict.fromkeys(keys.whole, Any)
    types |= {key: _struct_of(inner) | None for key, inner in keys.objects.items() if inner.counts}
    return msgspec.defstruct(
        "Record",
        [(_field(key), kind, None) for key, kind in types.items()],
        rename={_field(key): key for key in types},
        forbid_unknown_fields=True,
        gc=False,
    )


def _field(key: str) -> str:
    """Return a valid attribute name for a key, whatever characters it has."""
    return f"key_{key.encode().hex()}"
