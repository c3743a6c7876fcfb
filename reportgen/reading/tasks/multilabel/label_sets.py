"""Give the labels of the truth and of every model one spelling and one order."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from reportgen.copying import replace
from reportgen.errors import InputError, listing
from reportgen.message import excerpt, message
from reportgen.options import Options
from reportgen.provenance import Source
from reportgen.reading import limits, spelling
from reportgen.reading.labels.vocabulary import Vocabulary
from reportgen.reading.records import Column, ReadingLog, Records
from reportgen.reading.table import ROW
from reportgen.reading.tasks.multilabel.values import Values
from reportgen.stats.arrays import Ints


def numbered(
    sides: Sequence[Values], options: Options, log: ReadingLog
) -> tuple[tuple[str, ...], list[Ints]]:
    """Return the labels, and for each side the number of each of its names: -1 for no label.

    The first side is the truth.
    """
    sides = [_named(each, sides, options) for each in sides]
    empty = _empty_texts(sides, options, log)
    records = [_as_records(each, is_truth=not at) for at, each in enumerate(sides)]
    vocabulary = Vocabulary(records, empty, options, log)
    found = [each.classes for each in vocabulary.columns]
    _require_alike(sides, [set(each.values()) for each in found], vocabulary.declared)
    complete = (each for side, each in zip(sides, found, strict=True) if side.is_complete)
    labels = vocabulary.declared or list(dict.fromkeys(next(complete, {}).values()))
    labels = [*labels, *spelling.natural_order(vocabulary.present - set(labels))]
    first = sides[0].cells
    if len(labels) > limits.MOST_CLASSES:
        raise limits.too_many_classes(first.table, first.side.columns[0])
    if not vocabulary.actual.labels:
        raise InputError(
            f"The column {first.side.columns[0]!r} of {first.table.name!r} has no labels."
        )
    place = {label: at for at, label in enumerate(labels)}
    return tuple(labels), [
        np.array([place.get(classes.get(name, ""), -1) for name in side.names], np.int64)
        for side, classes in zip(sides, found, strict=True)
    ]


def _called(side: Values) -> str:
    columns = side.cells.side.columns
    return f"{listing(columns, 3)} of {side.cells.table.name!r}"


def _named(side: Values, sides: Sequence[Values], options: Options) -> Values:
    """Name the places of a vector: by --labels, or by another side's columns."""
    places = set(map(str, range(max(len(each.names) for each in sides))))
    is_listing = not side.is_complete and {*map(spelling.clean, side.names)} <= places | {""}
    vectors = [each for each in sides if each.by_position]
    if not (side.by_position or (is_listing and vectors)):
        return side
    width = len(side.names if side.by_position else vectors[0].names)
    named = (each.names for each in sides if each.is_complete and not each.by_position)
    names = next(named, None)
    if options.labels and not options.rename and set(options.labels) != set(map(str, range(width))):
        names = list(options.labels)
    if names is None:
        return side
    if len(names) != width:
        raise InputError(
            f"{_called(side)} has {width:,} values a row, but there are {len(names):,} labels: "
            f"{listing(names, 6)}. Give one value for each label."
        )
    by_place = dict(zip(map(str, range(width)), names, strict=True))
    return replace(side, names=[by_place.get(spelling.clean(each), each) for each in side.names])


def _empty_texts(sides: Sequence[Values], options: Options, log: ReadingLog) -> list[str]:
    empty = {*map(spelling.clean, options.missing)}
    if "" not in empty:
        empty |= {*spelling.EMPTY_SPELLINGS, "-100"} - set(options.labels or ())
    # A label with a column of its own is a label, whatever it is called.
    empty -= {name for each in sides if each.is_complete for name in each.names}
    texts = {name for each in sides for name in each.names if spelling.clean(name) in {*empty, ""}}
    if spelt := sorted({*map(spelling.clean, texts)} - {""}):
        log.choices.append(message("labels_read_as_empty", labels=excerpt(spelt)))
    return list(texts)


def _as_records(side: Values, *, is_truth: bool) -> Records:
    """Return a record for each name, at the first row that has it."""
    size, cells = len(side.names), side.cells
    first = np.zeros(size, np.int64)
    first[side.code[::-1]] = side.row[::-1]
    names = pl.Series(side.names, dtype=pl.String)
    column = Column(cells.side.columns[0], names, np.arange(size), all_occur=True)
    return Records(
        cells.table,
        Source(cells.table.name),
        size,
        actual=column if is_truth else None,
        predicted=None if is_truth else column,
        row=cells.frame[ROW].to_numpy()[first],
    )


def _require_alike(sides: Sequence[Values], found: list[set[str]], declared: list[str]) -> None:
    truth, actual = sides[0], found[0]
    for side, labels in zip(sides, found, strict=True):
        if declared and (others := labels - set(declared)):
            raise InputError(
                f"--labels must cover every label, but {_called(side)} also has "
                f"{listing(spelling.natural_order(others), 6)}. Add it to --labels, or use "
                "--rename or --missing."
            )
        for one, ours, other, theirs in (
            (truth, actual, side, labels),
            (side, labels, truth, actual),
        ):
            if not other.is_complete or not (alone := ours - theirs):
                continue
            shown = listing(spelling.natural_order(alone), 6)
            if other.by_position:
                raise InputError(
                    f"{_called(one)} has {shown}, but {_called(other)} has {len(other.names):,} "
                    "unnamed values a row. Give one for each label, and name them in order with "
                    "--labels."
                )
            raise InputError(
                f"The labels differ: {shown} is in {_called(one)}, but has no column among "
                f"{_called(other)}. Add it, match the names with --rename, or choose the label "
                "columns with --labels."
            )
        fractions = sorted(filter(spelling.is_fraction, labels - actual - set(declared)))
        if len(fractions) > limits.MOST_STRAY_FRACTIONS:
            raise InputError(
                f"{_called(side)} has numbers such as {listing(fractions, 3)} among its labels, "
                "which look like scores. Put the labels and the scores in separate columns, or "
                "list the labels with --labels."
            )
        if labels and actual and labels.isdisjoint(actual) and not declared:
            raise InputError(
                f"{_called(side)} has {listing(sorted(labels), 6)}, and none is among the actual "
                f"labels, {listing(sorted(actual), 6)}. Match them with --rename, or list every "
                "label with --labels."
            )
