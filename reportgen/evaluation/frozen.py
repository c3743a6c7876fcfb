"""Keep results unchangeable, and let a part wait until it is first read."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cache, partial
from numbers import Real
from typing import Any, TypeVar, cast

from msgspec import Struct

T = TypeVar("T")
F = TypeVar("F", bound="Frozen")


class _Late(Struct, frozen=True):
    compute: Callable[[], Any]


def late(compute: Callable[[], T]) -> T:
    """Stand in for a field of a `Frozen` result, to be computed if it is ever read."""
    return cast(T, _Late(compute))


class FrozenMap(Mapping[str, T]):
    """A mapping that cannot be changed. Its keys are text, and a number finds its own digits."""

    def __init__(self, items: Mapping[str, T]) -> None:
        self._items = {key: _frozen(value) for key, value in items.items()}

    def __getitem__(self, key: Any) -> T:
        if isinstance(key, str):
            return cast(T, self._items[key])
        spellings = [str(key), str(key).lower()]
        if (isinstance(key, Real) or spellings[1] in ("true", "false")) and key % 1 == 0:
            spellings.append(str(int(key)))
        return cast(T, self._items[next(filter(self._items.__contains__, spellings), key)])

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return repr(self._items)


class LateMap(Mapping[str, T]):
    """A mapping that is computed when it is first read."""

    def __init__(self, compute: Callable[[], Mapping[str, T]]) -> None:
        self._items = cache(compute)

    def __getitem__(self, key: str) -> T:
        return self._items()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items())

    def __len__(self) -> int:
        return len(self._items())


def _frozen(value: Any) -> Any:
    return FrozenMap(value) if type(value) is dict else value


@dataclass(frozen=True, eq=False, repr=False)
class Frozen:
    """The base of results. It freezes their dicts, and computes their `late` fields."""

    def __post_init__(self) -> None:
        state = vars(self)
        state.update({name: _frozen(value) for name, value in state.items()})

    def __getattribute__(self, name: str) -> Any:
        value = object.__getattribute__(self, name)
        if type(value) is _Late:
            value = vars(self)[name] = _frozen(value.compute())
        return value

    def __getstate__(self) -> dict[str, Any]:
        return {part.name: getattr(self, part.name) for part in fields(self)}


def copied(result: Frozen, kind: type[F], **changes: Any) -> F:
    """Copy a result into this class with some fields changed. Late fields stay late."""
    # The copy reads each field through the original, so that it is computed only once.
    kept = {
        part.name: _Late(partial(getattr, result, part.name))
        for part in fields(kind)
        if part.name in vars(result)
    }
    return kind(**(kept | changes))
