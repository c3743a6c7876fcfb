"""Settle --stray: predictions that are no actual class, have no score and are not in --labels."""

from collections.abc import Collection
from typing import Any

import numpy as np

from reportgen.errors import listing
from reportgen.message import excerpt, message
from reportgen.options import Options
from reportgen.reading import spelling
from reportgen.reading.labels.class_names import ClassNames
from reportgen.reading.labels.forms import contains_class, has_other_form
from reportgen.reading.labels.missing import samples_in
from reportgen.reading.labels.non_classes import KnownClasses, look_alike_key
from reportgen.reading.labels.vocabulary import LabelColumn, Vocabulary
from reportgen.reading.questions import Question
from reportgen.reading.records import ReadingLog, Records
from reportgen.stats.arrays import Bools

_LONGEST_SHOWN = 30
_COMMON_SHARE, _COMMON_COUNT = 0.01, 10


def strays_of(predicted: LabelColumn, vocabulary: Vocabulary) -> set[str]:
    """Return the stray labels of one model."""
    classes = vocabulary.classes
    others = predicted.labels - classes
    return others - scored_classes(predicted.records, others, classes, vocabulary)


def scored_classes(
    records: Records, doubtful: set[str], classes: set[str], vocabulary: Vocabulary
) -> set[str]:
    """Return the doubtful labels that the model has a score for, beside these classes."""
    if not doubtful or (scores := records.scores) is None:
        return set()
    every, width = classes | doubtful, scores.values.shape[1]
    finder = ClassNames(every, vocabulary)
    named = {label for column in scores.columns if (label := finder.in_name(column))}
    if width == 1 or (named and not named <= set(map(str, range(width)))):
        return doubtful & named
    # Scores that go by position are those of every label if they are as many, or else of codes.
    if len(every) == width and not named:
        return doubtful
    return doubtful & set(map(str, range(width)))


def settle_strays(vocabulary: Vocabulary, options: Options, log: ReadingLog) -> Bools | None:
    """Keep the strays as classes or take them out of the vocabulary. Return the records to skip."""
    found = {each: strays_of(each, vocabulary) for each in vocabulary.predicted.values()}
    found = {each: strays for each, strays in found.items() if strays}
    if not found:
        return None
    records, labels = vocabulary.actual.records, set[str]().union(*found.values())
    flagged = np.logical_or.reduce([each.has(strays) for each, strays in found.items()])
    count = samples_in(records, flagged)
    # With --threshold the scores predict, so the column's strays do not matter.
    if options.stray != "keep" and (count == 0 or options.threshold is not None):
        vocabulary.discard(found)
        return None
    if options.stray is None:
        for each, strays in found.items():
            _require_plain_classes(each, strays, vocabulary)
    examples = _examples(labels, KnownClasses(vocabulary.classes))
    if options.stray in (None, "keep"):
        vocabulary.keep(labels)
        log.choices.append(message("strays_kept", count=count, examples=examples))
        return None
    is_binary = len(vocabulary.classes) <= 2 or options.positive is not None
    wrong = "strays_wrong_binary" if is_binary else "strays_wrong"
    code = "strays_skipped" if options.stray == "skip" else wrong
    log.notes.append(message(code, count=count, examples=examples))
    vocabulary.discard(found)
    return flagged if options.stray == "skip" else None


def _examples(strays: Collection[str], known: KnownClasses) -> dict[str, Any]:
    """Name the strays that are labels. Free text may be private, and stays out of documents."""
    shown = [each for each in strays if len(each) <= _LONGEST_SHOWN and len(each.split()) <= 2]
    shown = [each for each in shown if each.isalnum() or not known.is_free_text(each)]
    return excerpt(spelling.natural_order(shown), 5) | {"free_text": len(shown) < len(strays)}


def _has_catch_all(predicted: LabelColumn, strays: set[str], actual: LabelColumn) -> bool:
    """Tell whether a stray is predicted often and across the classes, as a non-answer is.

    A class that the test set lacks by chance is predicted seldom, or for a few similar classes.
    """
    column, samples = predicted.column, actual.records.samples
    counts = np.bincount(column.codes, samples, len(column.values))
    least = max(_COMMON_COUNT, _COMMON_SHARE * actual.records.total)
    for code in np.flatnonzero(counts >= least).tolist():
        if predicted.classes.get(column.values[code]) in strays:
            flagged = column.codes == code
            sources = np.bincount(
                actual.column.codes[flagged], None if samples is None else samples[flagged]
            )
            if np.count_nonzero(sources) >= max(3, min(len(actual.labels), counts[code]) / 2):
                return True
    return False


def _require_plain_classes(
    predicted: LabelColumn, strays: set[str], vocabulary: Vocabulary
) -> None:
    """Ask about strays, unless each is just one more class among many."""
    classes = vocabulary.classes
    known, alike = KnownClasses(classes), {look_alike_key(label): label for label in classes}
    look_alikes = {each: alike[key] for each in strays if (key := look_alike_key(each)) in alike}
    # Letter case alone has been settled already.
    look_alikes = {old: new for old, new in look_alikes.items() if old.casefold() != new.casefold()}
    is_closed = len(classes) == 2 or bool(vocabulary.declared)
    is_odd = (known.is_placeholder(each) or known.is_free_text(each) for each in strays)
    if not (
        is_closed
        or look_alikes
        or any(is_odd)
        or has_other_form(strays, classes)
        or contains_class(strays, classes)
        or _has_catch_all(predicted, strays, vocabulary.actual)
    ):
        return
    count = predicted.samples_of(strays)
    renames = [f"--rename {f'predicted:{old}={new}'!r}" for old, new in sorted(look_alikes.items())]
    rename = " ".join(renames) if 0 < len(renames) <= 4 else "--rename predicted:OLD=NEW"
    raise Question(
        f"The column {predicted.column.name!r} has {listing(spelling.natural_order(strays), 6)} "
        f"for {count:,} sample{'s' * (count != 1)}, first in {predicted.place(*strays)}, but the "
        f"classes are {listing(spelling.natural_order(classes), 6)}. Add --stray wrong to count "
        "these predictions as errors, --stray skip to leave them out, or --stray keep if they are "
        f"classes. If they are the same classes in other words, add {rename}.",
        stray="wrong",
    )
