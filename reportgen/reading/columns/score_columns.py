"""Find the columns that hold scores, when no option names them."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cache, lru_cache

import narwhals as nw
import polars as pl
from msgspec import Struct

from reportgen.errors import listing
from reportgen.options import Options
from reportgen.reading import spelling
from reportgen.reading.columns import cells, names
from reportgen.reading.columns.names import Fit
from reportgen.reading.limits import MOST_CLASSES
from reportgen.reading.table import Table

Numbers = Callable[[str], pl.Series | None]
_ROUNDING = 0.02


class Found(Struct, frozen=True):
    """The score columns, or why none could be chosen."""

    columns: tuple[str, ...] = ()
    doubt: str | None = None


@lru_cache(maxsize=1 << 16)
def class_key(text: str) -> str:
    """Return a key that a class shares with its spelling in a column name, such as very_good."""
    key = spelling.key_of(text)
    return key if spelling.is_number(key) else re.sub(r"[\W_]+", "", key) or key


def are_positions(texts: Collection[str]) -> bool:
    return set(texts) == set(map(str, range(len(texts))))


def find_score_columns(
    table: Table,
    free: Sequence[str],
    options: Options,
    actual: str,
    predicted: str | None,
    truth: set[str],
) -> Found:
    """Try the surest kinds of name first: prob_cat, then cat, then one score, then numbers."""
    numbers: Numbers = cache(lambda name: cells.numbers_in(table.sample(name)))
    classes = set(map(class_key, truth))
    if len(classes) < 2 and not table.sample_is_whole and actual in table.columns:
        classes = _every_class(table, actual)  # The file may be sorted by class.
    aliases = {class_key(side) for rule in options.rename for side in re.split("[:=]", rule)}
    groups = _prefixed_groups(free, names.class_readings, numbers, classes, aliases)
    if not groups:
        loose = _prefixed_groups(free, names.loose_class_readings, numbers, classes, aliases)
        groups = [group for group in loose if _add_up(group, numbers)]
    if not groups and not options.no_header:
        bare = _named_as_classes(table, free, numbers, classes | aliases, (actual, predicted))
        groups = [bare] if len(bare) > 1 else []
    if not groups:
        subjects = {names.squashed(actual), names.subject(predicted or "")} - {""}
        fits = {name: _fit_alone(name, numbers, classes, subjects) for name in free}
        groups = [(name,) for name in names.best_fitting(fits)]
    if not groups and not any(map(spelling.is_number, classes)):
        near = [n for n in free if any(class_key(t) in classes for _, t in names.affix_readings(n))]
        affixed = _prefixed_groups(near, names.affix_readings, numbers, classes, aliases)
        groups = [group for group in affixed if _add_up(group, numbers)]
    if not groups and predicted:
        return _numbered(table, free, numbers, classes, predicted)
    groups = [group for group in groups if not names.is_logit(group[0])] or groups
    if len(groups) > 1:
        candidates = listing(name for group in groups for name in group)
        return Found(
            doubt=f"Several columns of {table.name!r} could hold the scores: {candidates}. "
            "Name them with --score COL."
        )
    return Found(groups[0] if groups else ())


def _prefixed_groups(
    free: Sequence[str], read: names.Reader, numbers: Numbers, classes: set[str], aliases: set[str]
) -> list[tuple[str, ...]]:
    """Return columns such as prob_cat and prob_dog, or p0, p1 and p2."""
    families: dict[tuple[str, bool], dict[str, str]] = defaultdict(dict)
    synonyms = spelling.pair_synonyms(classes)
    for name in free:
        for pattern, text in read(name):
            key = synonyms.get(class_key(text), class_key(text))
            is_one_word = (pattern + text[0]).isalpha()  # This keeps price apart from p0 and p1.
            if pattern:
                families[pattern.casefold(), is_one_word][name] = key
    groups = []
    for (pattern, _), named in families.items():
        if len(named) < 2 or not any(
            k in classes or k in aliases or k == "0" for k in named.values()
        ):
            continue
        family = {name: key for name, key in named.items() if numbers(name) is not None}
        keys = set(family.values())
        covers = bool(classes & keys or aliases & keys) and classes - aliases <= keys
        is_scores = names.as_score(pattern) or (
            all(_are_shares(numbers(name)) for name in family)
            and any(cells.has_fractions(numbers(name)) for name in family)
        )
        if len(family) > 1 and (covers or are_positions(keys)) and is_scores:
            groups.append(tuple(family))
    return list(dict.fromkeys(groups))


def _named_as_classes(
    table: Table,
    free: Sequence[str],
    numbers: Numbers,
    classes: set[str],
    label_columns: Sequence[str | None],
) -> tuple[str, ...]:
    """Return columns such as cat and dog, with those of classes that the labels never mention."""

    def matches() -> list[str]:
        return [name for name in free if class_key(name) in classes and _are_shares(numbers(name))]

    found = matches()
    if not any(cells.has_fractions(numbers(name)) for name in found):
        return ()
    if _add_up(found, numbers):
        return tuple(found)
    shares = {name for name in free if _are_shares(numbers(name))}
    if len(shares) > len(found):  # A file sorted by class shows only some in its first rows.
        known = [name for name in label_columns if name in table.columns]
        classes = classes | {key for name in known if name for key in _every_class(table, name)}
        found = matches()
    first, last = free.index(found[0]), free.index(found[-1])
    while first > 0 and free[first - 1] in shares:
        first -= 1
    while last + 1 < len(free) and free[last + 1] in shares:
        last += 1
    for group in (found, [name for name in free[first : last + 1] if name in shares]):
        if _add_up(group, numbers):
            return tuple(group)
    # Features may well be numbered as the classes are.
    return () if all(map(spelling.is_number, found)) else tuple(found)


def _numbered(
    table: Table, free: Sequence[str], numbers: Numbers, classes: set[str], predicted: str
) -> Found:
    """Find probabilities in columns 0, 1, ..., as pandas names those of predict_proba."""
    found = tuple(spelling.natural_order(filter(str.isdigit, free)))
    if len(found) < 2 or not are_positions(found):
        return Found()
    are_shares = all(_are_shares(numbers(name)) for name in found) and _add_up(found, numbers)
    if not are_shares or not any(cells.has_fractions(numbers(name)) for name in found):
        return Found()
    if len(found) > 2 * len(classes | _every_class(table, predicted)):
        return Found()  # They are features, such as the shares of topics.
    # The proof of their order needs single rows.
    return Found(doubt=unproven_order(found)) if table.remote else Found(found)


def unproven_order(columns: Sequence[str]) -> str:
    return (
        f"The columns {listing(columns, 6)} look like probabilities, but nothing proves which "
        "class each is for. To use them, name each with --score, and list their classes in the "
        "same order with --labels."
    )


def _add_up(columns: Sequence[str], numbers: Numbers) -> bool:
    filled = [each for each in map(numbers, columns) if each is not None and len(each)]
    return bool(abs(sum(each.to_numpy().mean() for each in filled) - 1) < _ROUNDING)


def _every_class(table: Table, column: str) -> set[str]:
    labels = table.rows([column]).select(nw.col(column)).unique().head(MOST_CLASSES)
    return set(map(class_key, cells.labels_in(table.fetch(labels)[column])))


def _fit_alone(name: str, numbers: Numbers, classes: set[str], subjects: set[str]) -> Fit:
    fit = names.as_score(name)
    of_a_class = any(
        class_key(text) in classes and (pattern or not spelling.is_number(text))
        for pattern, text in names.class_readings(name)
    )
    if not (fit or of_a_class or names.as_predicted(name)) or (values := numbers(name)) is None:
        return Fit.NONE
    if not fit:
        if not cells.has_fractions(values):
            return Fit.NONE
        fit = min(names.as_predicted(name), Fit.VAGUE)
    if names.subject(name) in subjects or (of_a_class and (fit or _are_shares(values))):
        return Fit.CLEAR
    # A credit_score is a feature, unless it looks like a probability.
    is_output = _are_shares(values) or "decision" in names.words(name)
    return fit if fit > Fit.COMPOUND or is_output else Fit.NONE


def _are_shares(values: pl.Series | None) -> bool:
    return values is not None and len(values) > 0 and bool(values.is_between(0, 1).all())
