"""A sentence for the reader, as data. `reportgen.text` holds the words for each code."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from reportgen.errors import MOST_LISTED

# A finding names this many slices. Of more, it names the first few and counts the rest.
MOST_NAMED_SLICES = 4


@dataclass(frozen=True)
class Message:
    """A code and its parameters, which are plain JSON values or other messages.

    Stored results also give the sentence as it was written, in `text`. It is shown where this
    release has no words for the code.
    """

    code: str
    params: Mapping[str, Any] = field(default_factory=dict)
    text: str = field(default="", compare=False)


def message(code: str, /, **params: Any) -> Message:
    return Message(code, params)


def excerpt(names: Iterable[str], most: int = MOST_LISTED) -> dict[str, Any]:
    """Return the first names and the count of all, so that results store only those shown."""
    every = list(names)
    return {"first": every[:most], "count": len(every)}
