"""Define the errors, and help to word them. Each message names the cause and the fix."""

import difflib
from collections.abc import Iterable, Mapping

from reportgen.shortening import cut_apart

MOST_LISTED = 12
_LONGEST_NAME = 60


class ReportgenError(Exception):
    """Anything that reportgen refuses. The command prints it and exits with status 2."""


class OptionError(ReportgenError, ValueError):
    """An option is unknown, malformed or at odds with another."""


class InputError(ReportgenError, ValueError):
    """The data cannot be read, or could be read in more than one way."""


class OutputError(ReportgenError):
    """A document cannot be rendered or written."""


def listing(names: Iterable[str], most: int = MOST_LISTED, *, total: int = 0) -> str:
    """Quote names for a message, cutting a long list short. Give `total` if it is cut already."""
    every = list(names)
    distinct = list(dict.fromkeys(every[:most]))
    short = cut_apart(distinct, lambda name: len(name) <= _LONGEST_NAME)
    shown = ", ".join(repr(short[distinct.index(name)]) for name in every[:most])
    more = max(total, len(every)) - most
    return f"{shown} and {more:,} more" if more > 0 else shown


def conditions(values: Mapping[str, Iterable[str]]) -> str:
    """Word the conditions of --where, given the values that each column may have."""
    return " and ".join(
        f"{name!r} is {' or '.join(map(repr, each))}" for name, each in values.items()
    )


def suggestion(name: str, known: Iterable[str]) -> str:
    """Return " Did you mean ...?" with the nearest known name, or "" if none is near."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    nearest = difflib.get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.5)
    return f" Did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
