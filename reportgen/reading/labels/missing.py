"""Decide which records count: those with an actual label and, as --unanswered says, an answer."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from reportgen.errors import InputError, listing
from reportgen.message import Message, excerpt, message
from reportgen.options import Options
from reportgen.reading import limits, spelling
from reportgen.reading.columns.assignments import rename_readings
from reportgen.reading.labels.non_sample_rows import (
    refuse_cut_off_label,
    refuse_header_rows,
    totals_in,
)
from reportgen.reading.questions import Question
from reportgen.reading.records import Column, ReadingLog, Records
from reportgen.stats.arrays import Bools, Floats

_PADDING = "-100"  # PyTorch's losses ignore it, so Hugging Face's labels are padded with it.


class Screened(Struct, frozen=True, eq=False):
    """The records to leave out, which are `skipped`, and the `empty` texts that are no label."""

    skipped: Bools
    empty: list[str]


def without_repeated_headers(records: Records) -> Records:
    """Drop the rows that repeat the header, as concatenated files have."""
    actual, predicted, scores = records.truth, records.predicted, records.scores
    # A column that is known by its number may well hold that number as a class.
    if records.row is None or spelling.is_number(actual.name) or not actual.holds(actual.name):
        return records
    is_header = actual.has([actual.name])
    if predicted is not None:
        is_header &= predicted.has([predicted.name])
    elif scores is not None:
        is_header &= np.isnan(scores.values).all(axis=1)
    if not is_header.any():
        return records
    return records.take(~is_header).saying(message("repeated_headers_skipped"))


def screen(models: Sequence[Records], options: Options, log: ReadingLog) -> Screened:
    """Find the records to skip.

    The models are paired, so a sample that one skips is skipped by all.
    """
    first = models[0]
    require_amounts(first, "count", first.samples)
    empty = _empty_texts(models, options, log)
    settled = {*map(spelling.clean, (*(options.labels or ()), *options.missing))}
    for records in models:
        refuse_cut_off_label(records, settled)
    totals = [] if options.labels else totals_in(first, settled)
    refuse_header_rows(first, options, {*empty, *map(spelling.clean, (*empty, *totals))})
    skipped = first.truth.has(empty)
    if skipped.all():
        raise InputError(f"The column {first.truth.name!r} of {first.table.name!r} has no labels.")
    if skipped.any():
        log.choices.append(message("unlabelled_skipped", count=samples_in(first, skipped)))
    if totals:
        skipped |= first.truth.has(totals)
        log.choices.append(_totals_skipped(first, first.truth.has(totals)))
    unanswered = np.zeros_like(skipped)
    for records in models:
        if records.predicted is not None and options.threshold is None:
            unanswered |= _unanswered(records, records.predicted, empty, ~skipped, options)
    if unanswered.any():
        count = samples_in(first, unanswered)
        log.choices.append(_unanswered_choice(count, len(models), options))
    if options.unanswered == "skip":
        skipped |= unanswered
    if first.weight is not None:
        require_amounts(first, "weight", np.where(skipped, 0, first.weight))
    require_samples(first, skipped)
    return Screened(skipped, empty)


def require_samples(records: Records, skipped: Bools) -> None:
    if not (~skipped if records.amount is None else records.amount[~skipped]).any():
        raise InputError(
            f"{records.table.name!r} leaves no samples to evaluate: each is skipped, or has a "
            "count or weight of 0."
        )
    if records.weight is not None and records.weight[~skipped].max() < 1 / limits.LARGEST_WEIGHT:
        raise InputError(
            f"The weights in {records.table.name!r} are all too small to compute with. Multiply "
            "them by one large number, which changes no metric."
        )


def samples_in(records: Records, flagged: Bools) -> int:
    return int(flagged.sum() if records.samples is None else records.samples[flagged].sum())


def _samples(records: Records, flagged: Bools) -> str:
    count = samples_in(records, flagged)
    return f"{count:,} sample{'s' * (count != 1)}"


def _unanswered_choice(count: int, models: int, options: Options) -> Message:
    if options.unanswered == "skip":
        code = "unanswered_by_some_skipped" if models > 1 else "unanswered_skipped"
    else:
        code = "unanswered_by_some_wrong" if models > 1 else "unanswered_wrong"
    return message(code, count=count)


def _totals_skipped(records: Records, flagged: Bools) -> Message:
    if records.row is None:
        return message("totals_skipped", file=records.table.name)
    file, row = records.table.locate(records.row[flagged].min())
    return message("totals_row_skipped", file=file, row=row)


def require_amounts(records: Records, role: str, amounts: Floats | None) -> None:
    """Refuse counts or weights that could not be read, which are NaN by now."""
    if amounts is not None and (faulty := np.isnan(amounts)).any():
        expected = "a whole number from 0 up" if role == "count" else "a number from 0 to 1e50"
        raise InputError(
            f"The --{role} column {records.source.columns[role][0]!r} must hold {expected} in "
            f"every row. It is empty, negative, NaN or something else in {records.place(faulty)}."
        )


def _unanswered(
    records: Records, predicted: Column, empty: list[str], labelled: Bools, options: Options
) -> Bools:
    unanswered = predicted.has(empty) & labelled
    if records.samples is not None:
        unanswered &= records.samples > 0
    if options.unanswered is None and unanswered.any():
        raise Question(
            f"The column {predicted.name!r} has no prediction for {_samples(records, unanswered)}, "
            f"first in {records.place(unanswered)}. Leaving those out would flatter the model: add "
            "--unanswered wrong to count them as errors, or --unanswered skip.",
            unanswered="wrong",
        )
    return unanswered


def _empty_texts(models: Sequence[Records], options: Options, log: ReadingLog) -> list[str]:
    """Return the texts that stand for no label. Ask about one such as NA that may be a class."""
    columns = [(models[0], models[0].truth)]
    columns += [(records, records.predicted) for records in models if records.predicted]
    for records, column in columns:
        if column.occurs.sum() > 4 * limits.MOST_CLASSES:
            raise limits.too_many_classes(records.table, column.name)
    labels = {text: spelling.clean(text) for _, column in columns for text in column.texts}
    found = set(labels.values())
    empty = {"", *map(spelling.clean, options.missing)}
    listed = set(map(spelling.clean, options.labels or ()))
    listed |= {old for rule in options.rename for _, old, _ in rename_readings(rule)}
    if "" not in options.missing:
        empty |= {_PADDING} - listed
        doubtful = set(filter(spelling.may_be_empty, found)) - empty - listed
        if options.labels or spelling.are_codes(found - empty - doubtful):
            empty |= doubtful
        elif doubtful:
            texts = [text for text, label in labels.items() if label in doubtful]
            records, column = next(each for each in columns if each[1].has(texts).any())
            missing = " ".join(f"--missing {label!r}" for label in sorted(doubtful))
            raise Question(
                f"{listing(sorted(doubtful))} could be a class or an empty cell, first in the "
                f"column {column.name!r} in {records.place(column.has(texts))}. Add {missing} if "
                "it is empty, or --missing '' if it is a class. That also makes classes of -100 "
                "and of every other spelling of an empty cell.",
                missing=tuple(sorted(doubtful)),
            )
    if spelt := sorted((found & empty) - {""}):
        log.choices.append(message("labels_read_as_empty", labels=excerpt(spelt)))
    return [text for text, label in labels.items() if label in empty]
