"""Clean and order label texts, and recognize conventional pairs such as yes and no."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from decimal import Decimal

# Positive first, as loose keys, so true and false are 1 and 0.
_PAIRS = (
    *(("1", "0"), ("1", "-1"), ("yes", "no"), ("y", "n"), ("t", "f")),
    *(("positive", "negative"), ("pos", "neg")),
)
_BOOLEANS = {"true": "1", "false": "0"}
_OPPOSITES = {"true": "false", "false": "true"} | {
    one: other
    for pair in reversed(_PAIRS)
    for one, other in (pair, pair[::-1])
    if len(one) > 1 or not one.isalpha()  # A lone F may as well be female.
}
_UNAFFECTED = re.compile(r"(?i)(\d+:)?(normal|benign|healthy|control)s?([ _-]controls?)?")
_NEGATED = re.compile(r"(?i)(?:not|non|no)[ _-]?(.+)")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|\.\d+)([eE][+-]?\d{1,2})?", re.ASCII)
_RESPELT_NUMBER = re.compile(r"[+-]?\d{1,99}(\.\d*([eE][+-]?\d{1,2})?|,00?)|\+\d{1,99}", re.ASCII)

EMPTY_SPELLINGS = frozenset(
    ("NA", "NaN", "nan", "null", "NULL", "None", "N/A", "n/a", "?", "#N/A", "<NA>", "\\N")
) | {"#VALUE!", "#REF!", "#DIV/0!", "#NAME?", "#NUM!"}


def clean(text: str) -> str:
    """Return the label trimmed and in NFC, with a whole number written as one: 1.0 is 1."""
    label = unicodedata.normalize("NFC", text.strip())
    if text.startswith(' "') and label.endswith('"'):
        label = label[1:-1].strip()  # A space after the separator hides the quotes from a parser.
    if _RESPELT_NUMBER.fullmatch(label):
        number = Decimal(label.replace(",", "."))
        if number == int(number):
            return str(int(number))
    return label


def may_be_empty(label: str) -> bool:
    """Tell whether a label is a usual spelling of an empty cell. Weka numbers its own: `1:?`."""
    return label in EMPTY_SPELLINGS or re.fullmatch(r"\d+:\?", label) is not None


def loose(label: str) -> str:
    """Return a key that spellings of one class may share.

    Cat and cat share one, as do true and 1, and 0.5 and 0.50.
    """
    folded = label.casefold()
    if "." in label and is_number(label):
        return repr(float(label))
    return _BOOLEANS.get(folded, folded)


def key_of(text: str) -> str:
    """Return the loose key of a text that is not yet clean."""
    return loose(clean(text))


def is_number(label: str) -> bool:
    return _NUMBER.fullmatch(label) is not None


def is_fraction(label: str) -> bool:
    return is_number(label) and not value(label).is_integer()


def value(label: str) -> float:
    return float(label.replace(",", "."))


def natural_order(labels: Iterable[str]) -> list[str]:
    """Sort numbers by value, then words, with 2 before 10 inside them too."""

    def key(label: str) -> tuple[bool, float, list[tuple[int, str]], str]:
        if is_number(label):
            return False, value(label), [], label
        pieces = re.split(r"0*([0-9]+)", label.casefold())
        return True, 0, [(len(run) * (at % 2), run) for at, run in enumerate(pieces)], label

    return sorted(labels, key=key)


def model_order(labels: Collection[str], saved_as_text: bool) -> list[str]:
    """Return the order of scikit-learn's `classes_`, or of the numbers in Weka's 1:yes and 2:no."""
    are_numbers = not saved_as_text and all(map(is_number, labels))
    are_numbered = all(re.match(r"\d+:", label) for label in labels)
    return natural_order(labels) if are_numbers or are_numbered else sorted(labels)


def conventional_positive(labels: Collection[str]) -> str | None:
    """Return the positive one of a pair such as 1 and 0, or yes and no."""
    by_key = {loose(label): label for label in labels} if len(labels) == 2 else {}
    return next((by_key[pair[0]] for pair in _PAIRS if by_key.keys() == set(pair)), None)


def positive_by_meaning(labels: Collection[str]) -> str | None:
    """Return the class that stands against `normal`, or against its own negation, `not spam`."""
    negatives = {label for label in labels if _UNAFFECTED.fullmatch(label)}
    if not negatives:
        folded = {label.casefold() for label in labels}
        negated = filter(None, map(_NEGATED.fullmatch, labels))
        negatives = {found[0] for found in negated if found[1].casefold() in folded}
    positives = set(labels) - negatives
    return positives.pop() if len(positives) == len(negatives) == 1 else None


def pair_synonyms(labels: Collection[str]) -> dict[str, str]:
    """Map words such as `negative` to the class of a conventional pair that they stand for."""
    positive = conventional_positive(labels)
    if positive is None:
        return {}
    (negative,) = set(labels) - {positive}
    pairs = (pair for pair in _PAIRS if len(pair[0]) > 1)
    return {word: at for pair in pairs for word, at in zip(pair, (positive, negative), strict=True)}


def opposite(label: str) -> str | None:
    """Return the other of a conventional pair, in the same letter case."""
    other = _OPPOSITES.get(label.casefold())
    if other is None or label.islower():
        return other
    return other.upper() if label.isupper() else other.title()


def with_opposite(labels: Collection[str]) -> list[str]:
    """Return the labels, and beside a lone one of a conventional pair, the other."""
    other = opposite(next(iter(labels))) if len(labels) == 1 else None
    return [*labels, other] if other else [*labels]


def are_codes(labels: Collection[str]) -> bool:
    """Tell whether these are numbers or a conventional pair, among which NA cannot be a class."""
    keys = set(map(loose, labels))
    are_numbered = all(is_number(key) or re.match(r"\d+:", key) for key in keys)
    return are_numbered or any(keys <= set(pair) for pair in _PAIRS)
