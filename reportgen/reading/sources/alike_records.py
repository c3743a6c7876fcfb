"""Read a JSON list whose first records show every key, without a dict for each record."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, repeat
from typing import Any

import msgspec

from reportgen.options import Options
from reportgen.reading.sources.memory import table_of_fields
from reportgen.reading.sources.nested import FieldPath
from reportgen.reading.sources.record_keys import MOST_FIELDS, Keys
from reportgen.reading.table import Table

NOT_DECODED = (msgspec.DecodeError, ValueError, RecursionError)
_FIRST_RECORDS = 100


def alike_records(name: str, text: bytes | msgspec.Raw, options: Options) -> Table | None:
    """Return None if the text is anything else, or if a later record holds something new."""
    with suppress(*NOT_DECODED):
        first = msgspec.json.decode(text, type=list[msgspec.Raw])[:_FIRST_RECORDS]
        keys = Keys()
        keys.add([msgspec.json.decode(each, type=dict) for each in first])
        if not 0 < keys.width <= MOST_FIELDS:
            return None
        records = msgspec.json.decode(text, type=list[_struct_of(keys)])  # type: ignore[misc]

        def cells(path: FieldPath, count: int | None) -> list[Any]:
            found: Iterator[Any] = islice(records, count)
            for key in path:
                found = map(getattr, found, repeat(_field(key)), repeat(None))
            return list(found)

        return table_of_fields(name, keys, cells, options)
    return None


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
    """Return an attribute's name for any key."""
    return f"key_{key.encode().hex()}"
