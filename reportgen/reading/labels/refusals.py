"""Refuse label columns that would give a plausible but meaningless matrix."""

import json
import re
from collections import defaultdict
from collections.abc import Collection
from itertools import pairwise, takewhile

from reportgen.errors import InputError, listing
from reportgen.message import message
from reportgen.options import Options
from reportgen.reading import limits, spelling
from reportgen.reading.labels.joined import joined_labels
from reportgen.reading.labels.non_classes import KnownClasses, look_alike_key
from reportgen.reading.labels.strays import scored_classes, strays_of
from reportgen.reading.labels.vocabulary import LabelColumn, Vocabulary
from reportgen.reading.questions import Question
from reportgen.reading.records import ReadingLog

_ITEM = r"""(?:[-+]?[\d.]+(?:e[-+]?\d+)?|'[^']*'|"[^"]*"|True|False|None)"""
_PYTHON_LIST = re.compile(rf"\[\s*(?:{_ITEM}(?:[\s,]+{_ITEM})*,?)?\s*\]")
_PYTHON_SET = re.compile(rf"\{{{_ITEM}(, {_ITEM})*\}}|\({_ITEM},\)")
_WITH_SCORE = re.compile(r"(.*?\S)[\s,:;=|(]+(?:[01]?\.\d+|\d+(?:\.\d+)? ?%)\)?")
_MOST_RENAMES_SHOWN = 6
# A class that a test set lacks by chance is rare, and so is seldom predicted.
_COMMON_SHARE, _COMMON_COUNT = 0.05, 5


def check_labels(vocabulary: Vocabulary, options: Options, log: ReadingLog) -> None:
    """Refuse or ask about doubtful labels. --labels settles every doubt about the classes."""
    actual, declared = vocabulary.actual, set(vocabulary.declared)
    drops_strays = options.stray in ("wrong", "skip")
    for each in [actual] if drops_strays else vocabulary.columns:
        if len(actual.labels | each.labels) > limits.MOST_CLASSES:
            raise limits.too_many_classes(each.records.table, each.column.name)
        _refuse_lists(each, declared)
    for predicted in vocabulary.predicted.values():
        _refuse_attached_scores(predicted, vocabulary)
    if options.task is None and not options.matrix:
        _refuse_joined(vocabulary, [actual] if drops_strays else vocabulary.columns)
    if declared:
        _require_declared(actual, declared)
    else:
        _refuse_placeholders(vocabulary, options)
        _refuse_look_alikes(vocabulary)
    for predicted in vocabulary.predicted.values():
        if predicted.labels <= declared:
            continue
        _refuse_fractions(actual, predicted)
        _refuse_ids(actual, predicted)
        _refuse_ids(predicted, actual)
        _refuse_other_coding(predicted, vocabulary, options, log)


def _shown(labels: Collection[str]) -> str:
    return listing(spelling.natural_order(labels), 6)


def _is_list(label: str) -> bool:
    if not label.startswith("["):
        return _PYTHON_SET.fullmatch(label) is not None
    try:
        return _PYTHON_LIST.fullmatch(label) is not None or isinstance(json.loads(label), list)
    except (ValueError, RecursionError):
        return False


def _refuse_lists(each: LabelColumn, declared: set[str]) -> None:
    if lists := set(filter(_is_list, each.labels - declared)):
        raise InputError(
            f"The column {each.column.name!r} holds lists, first in {each.place(*lists)}. "
            "For sets of labels, add --task multilabel. Name a list of scores "
            "with --score, and classes that only look like lists with --labels."
        )


def _refuse_attached_scores(predicted: LabelColumn, vocabulary: Vocabulary) -> None:
    """Refuse a column whose cells are mostly a class followed by its score, as in `cat (0.93)`."""
    classes = vocabulary.classes
    if not (others := [label for label in predicted.labels - classes if len(label) < 200]):
        return
    keys = set(map(spelling.loose, classes))
    matches = filter(None, map(_WITH_SCORE.fullmatch, others))
    found = {match[0] for match in matches if spelling.loose(match[1]) in keys}
    if found and 2 * predicted.samples_of(found) > predicted.records.total:
        raise InputError(
            f"The column {predicted.column.name!r} has a class and a score in one cell, as in "
            f"{min(found)!r:.60} in {predicted.place(min(found))}. Split it into two columns, "
            "such as 'predicted' and 'confidence'."
        )


def _refuse_joined(vocabulary: Vocabulary, columns: list[LabelColumn]) -> None:
    found = joined_labels({label for each in columns for label in each.labels})
    if found is None or found.example in vocabulary.declared:
        return
    each = next(each for each in columns if found.example in each.labels)
    task = "binary" if len(vocabulary.present) == 2 else "multiclass"
    raise InputError(
        f"The column {each.column.name!r} has {found.example!r:.60} in "
        f"{each.place(found.example)}, which may be several labels. Add --task multilabel if it "
        f"is, or --task {task} if it is one class."
    )


def _require_declared(actual: LabelColumn, declared: set[str]) -> None:
    if others := actual.labels - declared:
        raise InputError(
            f"--labels must cover every class, but the column {actual.column.name!r} also has "
            f"{_shown(others)}, first in {actual.place(*others)}. Add it to --labels, or use "
            "--rename or --missing."
        )


def _refuse_placeholders(vocabulary: Vocabulary, options: Options) -> None:
    """Ask about an actual label that no model outputs and that stands apart, as 255 does."""
    actual = vocabulary.actual
    doubtful = actual.labels.difference(*(each.labels for each in vocabulary.predicted.values()))
    if not doubtful or "" in options.missing:
        return
    for records in vocabulary.models:
        doubtful -= scored_classes(records, doubtful, actual.labels - doubtful, vocabulary)
    sure = actual.labels - doubtful | _plainest(actual.labels)
    known = KnownClasses(sure)
    odd = spelling.natural_order(filter(known.is_placeholder, doubtful - sure))
    # Many such labels are the classes of a model that predicts only a few.
    if len(sure) < 2 or not 0 < len(odd) <= 3:
        return
    missing = " ".join(f"--missing {_as_argument(label)}" for label in odd)
    raise Question(
        f"The column {actual.column.name!r} has {listing(odd)}, first in {actual.place(*odd)}, "
        f"which is never predicted and is unlike the classes {_shown(sure)}. Add {missing} if it "
        "marks rows with no label, or list every class with --labels if it is one.",
        missing=tuple(odd),
    )


def _plainest(labels: set[str]) -> set[str]:
    """Return the labels that are classes on their face: small codes, or else ordinary words."""
    codes = sorted(int(label) for label in labels if re.fullmatch(r"\d{1,9}", label))
    if len(codes) < 2:
        words = KnownClasses(["a", "b"])
        return {label for label in labels if not words.is_placeholder(label)}
    steps = takewhile(lambda pair: pair[1] - pair[0] <= 3, pairwise([codes[0], *codes]))
    return {str(code) for _, code in steps}


def _as_argument(label: str) -> str:
    return label if re.fullmatch(r"[\w.-]+", label) else repr(label)


def _refuse_look_alikes(vocabulary: Vocabulary) -> None:
    """Ask about actual classes that look like one, unless the model tells them apart too."""
    actual, groups = vocabulary.actual, defaultdict(set)
    for label in actual.labels:
        groups[look_alike_key(label)].add(label)
    for group in groups.values():
        # Letter case alone has been settled already.
        if len(set(map(str.casefold, group))) == 1:
            continue
        if not any(group <= each.labels for each in vocabulary.predicted.values()):
            first, *others = sorted(group, key=lambda label: (len(label), label))
            renames = tuple(f"{other}={first}" for other in others)
            raise Question(
                f"The column {actual.column.name!r} has {_shown(group)}, which look alike; "
                f"{others[0]!r} is first in {actual.place(others[0])}. If they are one class, add "
                f"{' '.join(f'--rename {each!r}' for each in renames)}. If not, list the classes "
                "with --labels.",
                rename=renames,
            )


def _refuse_fractions(actual: LabelColumn, predicted: LabelColumn) -> None:
    """Refuse regression output. A few fractions, such as ties coded 0.5, are strays."""
    fractions = set(filter(spelling.is_fraction, predicted.labels))
    unknown, total = fractions - actual.labels, predicted.records.total
    is_continuous = len(fractions) > 50 and 2 * len(fractions) > total
    is_mostly_unknown = 2 * len(unknown) > len(fractions) and (
        len(unknown) > limits.MOST_STRAY_FRACTIONS
        or (len(unknown) > 1 and 2 * predicted.samples_of(unknown) > total)
    )
    if is_continuous or is_mostly_unknown:
        raise InputError(
            f"The column {predicted.column.name!r} holds fractions, first in "
            f"{predicted.place(*(unknown or fractions))}. That looks like regression output, which "
            "is not evaluated. Name a classifier's scores with --score, or list the classes with "
            "--labels."
        )


def _refuse_ids(suspect: LabelColumn, other: LabelColumn) -> None:
    count = len(suspect.labels)
    if count == suspect.records.total >= limits.FEWEST_IDS and 4 * len(other.labels) <= count:
        raise InputError(
            f"Every row of {suspect.records.table.name!r} has its own value in the column "
            f"{suspect.column.name!r}, which looks like an id or free text, not labels. Name the "
            f"label column with --{suspect.role}, or list the classes with --labels."
        )


def _refuse_other_coding(
    predicted: LabelColumn, vocabulary: Vocabulary, options: Options, log: ReadingLog
) -> None:
    actual = vocabulary.actual
    ours, theirs = actual.labels, predicted.labels
    known = KnownClasses(ours)
    # Neither `refused` nor 0.5 is another name for a class, but a code such as -1 may be.
    named = {
        label
        for label in theirs
        if label in ours or label.lstrip("-").isdigit() or not known.is_placeholder(label)
    }
    is_unrelated = ours.isdisjoint(theirs) and (bool(named) or len(theirs) > 1)
    if len(ours) > 1 and (is_unrelated or _is_shifted(ours, named)):
        raise InputError(_other_coding(actual, predicted))
    if options.stray is None and _has_other_names(predicted, named, vocabulary):
        raise InputError(f"{_other_coding(actual, predicted)} For non-answers, add --stray wrong.")
    if theirs and theirs.isdisjoint(vocabulary.classes):
        log.notes.append(message("no_shared_label"))


def _other_coding(actual: LabelColumn, predicted: LabelColumn) -> str:
    """Word the refusal. It guesses no match, since even a shared label may mean the opposite."""
    every = spelling.natural_order(predicted.labels)
    if all(re.match(r"[{(]\s*[\"'(\[]", label) for label in every):
        return (
            f"The cells of the column {predicted.column.name!r} of "
            f"{predicted.records.table.name!r} are objects or tuples. Export the predicted class "
            "as a column of its own, and any scores as a column for each class."
        )
    renames = " ".join(f"--rename {f'predicted:{label}=CLASS'!r}" for label in every)
    if len(every) > _MOST_RENAMES_SHOWN or len(renames) > 400:
        renames = "--rename predicted:OLD=CLASS for each label that differs"
    return (
        f"The columns of {predicted.records.table.name!r} seem to code the classes differently: "
        f"{actual.column.name!r} has {_shown(actual.labels)}, and {predicted.column.name!r} has "
        f"{_shown(every)}. Add {renames}, with the actual class that it means in place of CLASS. "
        "If they are different classes, list them all with --labels."
    )


def _is_shifted(ours: set[str], theirs: set[str]) -> bool:
    """Tell whether one column counts the classes from 0 and the other from 1."""
    size = len(ours)
    from_zero, from_one = (set(map(str, range(at, at + size))) for at in (0, 1))
    if ours == from_one:
        return "0" in theirs and theirs <= from_zero
    return ours == from_zero and str(size) in theirs and theirs <= from_one


def _has_other_names(predicted: LabelColumn, named: set[str], vocabulary: Vocabulary) -> bool:
    """Tell whether a class is never predicted while a stray is common, as `pos` for `positive`."""
    strays = strays_of(predicted, vocabulary) & named
    ours = vocabulary.actual.labels
    if not strays or ours <= predicted.labels:
        return False
    if len(ours) == len(named) == 2:
        return True
    least = max(_COMMON_COUNT, _COMMON_SHARE * predicted.records.total)
    return predicted.most_samples_of(strays) >= least
