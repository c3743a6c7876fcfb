"""The order of the classes, and which is positive."""

from collections.abc import Collection, Mapping
from functools import cached_property

import numpy as np
from msgspec import Struct

from reportgen.errors import OptionError, listing, suggestion
from reportgen.message import message
from reportgen.options import Options
from reportgen.reading import spelling
from reportgen.reading.labels.vocabulary import LabelColumn, Vocabulary
from reportgen.reading.records import Codes, ReadingLog
from reportgen.task import Task


class ClassOrder(Struct, frozen=True, dict=True):
    """The classes in order, and which is positive.

    `every` lists them. Of two, the positive is first; among more it keeps its place. The positive
    class is `guessed` if it is only the rarer one. It is `named` if an option or a score's name
    says so, which also tells whose score a single column is.
    """

    every: tuple[str, ...]
    positive: str | None
    guessed: bool = False
    named: bool = True

    @property
    def task(self) -> Task:
        return Task.MULTICLASS if self.positive is None else Task.BINARY

    @property
    def against_rest(self) -> bool:
        return self.positive is not None and len(self.every) > 2

    @property
    def labels(self) -> tuple[str, ...]:
        """Return the classes that are evaluated."""
        if self.positive is None or not self.against_rest:
            return self.every
        return self.positive, f"not {self.positive}"

    @cached_property
    def index(self) -> Mapping[str, int]:
        return {label: at for at, label in enumerate(self.every)}

    def codes(self, spellings: LabelColumn) -> Codes:
        """Return each record's position in `every`, or one past the end where it has no label."""
        numbers = dict.fromkeys(spellings.column.texts, len(self.every))
        numbers |= {text: self.index[label] for text, label in spellings.classes.items()}
        return spellings.column.recoded(numbers)

    def evaluated(self, codes: Codes) -> Codes:
        """Convert positions in `every` to positions in `labels`."""
        if self.positive is None or not self.against_rest:
            return codes
        lookup = np.ones(len(self.every) + 1, np.int8)
        lookup[self.index[self.positive]], lookup[-1] = 0, 2
        return lookup[codes]


def known_classes(vocabulary: Vocabulary) -> list[str]:
    """Return the classes in order. One of a conventional pair implies the other."""
    if len(vocabulary.declared) > 1:
        return vocabulary.declared
    return spelling.natural_order(spelling.with_opposite(vocabulary.declared or vocabulary.present))


def order_classes(
    labels: list[str],
    scored: Collection[str],
    vocabulary: Vocabulary,
    options: Options,
    log: ReadingLog,
) -> ClassOrder:
    """Order the classes and choose the positive one.

    `scored` are those that score columns are named after.
    """
    if options.ordinal and not vocabulary.declared and not all(map(spelling.is_number, labels)):
        raise OptionError(
            f"--ordinal needs the order of {listing(labels, 6)}. Give it with --labels, from the "
            "lowest class to the highest."
        )
    positive, guessed = _given_positive(labels, vocabulary, options), False
    if len(labels) == 1:
        positive, labels = labels[0], [labels[0], f"not {labels[0]}"]
        log.notes.append(message("only_class", label=positive))
    if len(labels) > 2:
        if positive is not None:
            log.choices.append(message("positive_against_rest", label=positive))
        return ClassOrder(tuple(labels), positive)
    named = positive is not None
    if positive is None:
        positive = spelling.conventional_positive(labels) or spelling.positive_by_meaning(labels)
        if positive:
            log.choices.append(message("positive_by_convention", label=positive))
        elif len(scored) == 1:
            (positive,), named = scored, True
            log.choices.append(message("positive_by_score", label=positive))
        else:
            (positive, code), guessed = _rarer(labels, vocabulary.actual), True
            log.notes.append(message(code, label=positive))
    every = (positive, *(each for each in labels if each != positive))
    return ClassOrder(every, positive, guessed, named)


def _given_positive(labels: list[str], vocabulary: Vocabulary, options: Options) -> str | None:
    if options.positive is None:
        return None
    if found := vocabulary.find(options.positive, labels):
        return found
    raise OptionError(
        f"--positive {options.positive!r} is not a class.{suggestion(options.positive, labels)} "
        f"The classes are {listing(labels)}; --labels adds one that has no samples."
    )


def _rarer(labels: list[str], actual: LabelColumn) -> tuple[str, str]:
    """Return the rarer class, and the code of the message that says why it was chosen."""
    codes = ClassOrder(tuple(labels), None).codes(actual)
    first, second = np.bincount(codes, actual.records.samples, 2)[:2]
    if first == second:
        return labels[0], "positive_is_first"
    return labels[int(second < first)], "positive_is_rarer"
