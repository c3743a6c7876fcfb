"""Make users' labels safe to print, and shorten them so that they stay distinct."""

import re
from collections.abc import Iterable, Sequence

from reportgen.shortening import Fits, cut_apart

# Control characters break XML and drive terminals; direction marks reorder the text around them.
_UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
# Unicode's isolates mark a name in a sentence. `printable` keeps users' text from forging them.
OPEN, CLOSE = "\u2068", "\u2069"
SENTENCE_NAME_LENGTH = 40
_SURNAMES = ("Brier", "Jaccard", "Matthews")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def named(name: str) -> str:
    return f"{OPEN}{printable(name)}{CLOSE}"


def class_named(label: str) -> str:
    """Name a class, with "class" before a label such as 1 that would look like a count."""
    return f"class {named(label)}" if label.lstrip("+-")[:1].isdigit() else named(label)


def plain(sentence: str) -> str:
    return sentence.replace(OPEN, "").replace(CLOSE, "")


def joined(phrases: Iterable[str], most: int = 4) -> str:
    every = list(phrases)
    if len(every) > most:
        every[most - 1 :] = [f"{len(every) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(every[:-1]), *every[-1:]]))


def metric_in_sentence(name: str) -> str:
    """Lower a metric's first letter, unless its first word is an abbreviation or a person."""
    first = name.split()[0]
    is_word = first[1:].islower() and "'" not in first and first not in _SURNAMES
    return name[0].lower() + name[1:] if is_word else name


def abridged(names: Iterable[str], length: int = SENTENCE_NAME_LENGTH) -> list[str]:
    return shortened(list(names), lambda name: len(name) <= length)


def shortened(names: Sequence[str], fits: Fits) -> list[str]:
    """Make the names printable, and cut them to fit while keeping them distinct."""
    return cut_apart([printable(name) for name in names], fits)
