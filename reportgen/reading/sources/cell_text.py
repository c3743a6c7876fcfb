"""Write a column of Python values as text, where no one Polars type holds them all."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
import numpy as np
import polars as pl

PLAIN_TYPES = frozenset((str, int, float, bool))
_AS_LIST: dict[type, Callable[[Any], Any]] = {
    **dict.fromkeys((tuple, set, frozenset), list),
    np.ndarray: np.ndarray.tolist,
}
_BLOCK = 1_000


def as_text(name: str, values: Sequence[Any]) -> pl.Series:
    """Return a column of text, in which lists and objects are JSON."""
    blocks = (list(values[at : at + _BLOCK]) for at in range(0, len(values), _BLOCK))
    parts = [
        pl.Series(name, _encoded(block) or list(map(_text_of, block)), pl.String)
        for block in blocks
    ]
    return pl.concat(parts, rechunk=True)


def _encoded(values: list[Any]) -> list[str | None] | None:
    """Encode a block in one call, or return None if JSON would change it, as it does NaN."""
    if not _AS_LIST.keys().isdisjoint(map(type, values)):
        values = [_AS_LIST[type(v)](v) if type(v) in _AS_LIST else v for v in values]
    if {list, dict}.isdisjoint(map(type, values)):
        return None
    with suppress(TypeError, ValueError, OverflowError, msgspec.MsgspecError):
        lines = msgspec.json.Encoder(enc_hook=np.generic.item).encode_lines(values)
        if msgspec.json.Decoder().decode_lines(lines) == values:
            texts = map(partial(msgspec.json.format, indent=0), lines.decode().split("\n")[:-1])
            return [
                text if type(value) in (list, dict) else _text_of(value)
                for value, text in zip(values, texts, strict=True)
            ]
    return None


def _text_of(value: Any) -> str | None:
    if value is None or (isinstance(value, float | np.floating) and math.isnan(value)):
        return None
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, bool):
        return str(value).lower()  # As Polars spells it.
    if isinstance(value, Mapping | list | tuple | set | frozenset | np.ndarray):
        value = json.dumps(_as_json(value), ensure_ascii=False, default=str)
    return str(value).encode(errors="replace").decode()


def _as_json(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if type(value) is list and {*map(type, value)} <= PLAIN_TYPES:
        return value
    if isinstance(value, Mapping):
        return {str(key): _as_json(each) for key, each in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return list(map(_as_json, value))
    return value
