"""Refuse label columns that would give a plausible but meaningless matrix."""

import json
import re
import unicodedata
from collections import defaultdict

from reportgen.errors import InputError, listing
from reportgen.reading import limits, spelling
from reportgen.reading.records import Account
from reportgen.reading.vocabulary import Spellings, Vocabulary

_ITEM = r"""(?:[-+]?[\d.]+(?:e[-+]?\d+)?|'[^']*'|"[^"]*"|True|False|None)"""
_PYTHON_LIST = re.compile(rf"\[\s*(?:{_ITEM}(?:[\s,]+{_ITEM})*,?)?\s*\]")
_PYTHON_SET = re.compile(rf"\{{{_ITEM}(, {_ITEM})*\}}|\({_ITEM},\)")
_STRAY_MARKS = re.compile(r"""^["'*`]+|["'*`.!]+$|[\s_\u200b-\u200f\u2060\ufeff]|^0+(?=\d+$)""")
_TOTAL = re.compile(r"(?i)((grand )?totals?|accuracy):?")


def check_labels(vocabulary: Vocabulary, account: Account) -> None:
    """--labels settles every doubt, so long as it covers the classes."""
    if len(vocabulary.present) > limits.MOST_CLASSES:
        widest = max(vocabulary.columns, key=lambda each: len(each.labels))
        raise limits.too_many_classes(widest.records.table, widest.column.name)
    for each in vocabulary.columns:
        _refuse_lists(each, set(vocabulary.declared))
    if vocabulary.declared:
        for each in vocabulary.columns:
            _require_declared(each, set(vocabulary.declared))
        return
    _refuse_total_row(vocabulary.actual)
    for predicted in vocabulary.predicted.values():
        _refuse_fractions(vocabulary.actual, predicted)
        _refuse_ids(vocabulary.actual, predicted)
        _refuse_ids(predicted, vocabulary.actual)
        _refuse_other_coding(vocabulary.actual, predicted, account)
    _note_look_alikes(vocabulary.present, account)


def _note_look_alikes(labels: set[str], account: Account) -> None:
    groups = defaultdict(set)
    for label in labels:
        groups[_STRAY_MARKS.sub("", unicodedata.normalize("NFKC", label)).casefold()].add(label)
    # Letter case alone has been settled already.
    doubtful = (group for group in groups.values() if len(set(map(str.casefold, group))) > 1)
    if alike := {label for group in doubtful for label in group}:
        account.notes.append(
            f"Some classes look alike: {_shown(alike)}. If they are one, merge them with --rename."
        )


def _shown(labels: set[str]) -> str:
    return listing(spelling.natural_order(labels), 6)


def _is_list(label: str) -> bool:
    if not label.startswith("["):
        return _PYTHON_SET.fullmatch(label) is not None
    try:
        return _PYTHON_LIST.fullmatch(label) is not None or isinstance(json.loads(label), list)
    except (ValueError, RecursionError):
        return False


def _refuse_lists(each: Spellings, declared: set[str]) -> None:
    if lists := set(filter(_is_list, each.labels - declared)):
        raise InputError(
            f"The column {each.column.name!r} holds lists, first in {each.place(*lists)}. "
            "Multilabel data is not evaluated: give one label per sample. Name a list of scores "
            "with --score, and classes that only look like lists with --labels."
        )


def _require_declared(each: Spellings, declared: set[str]) -> None:
    if others := each.labels - declared:
        raise InputError(
            f"--labels must cover every class, but the column {each.column.name!r} also has "
            f"{_shown(others)}, first in {each.place(*others)}. Add it to --labels, or use "
            "--rename or --missing."
        )


def _refuse_total_row(actual: Spellings) -> None:
    records = actual.records
    for text, label in actual.classes.items():
        if _TOTAL.fullmatch(label) and records.row is not None:
            found = records.take(actual.column.has([text]))
            if found.total == 1 or (found.size == 1 and "count" in records.source.columns):
                raise InputError(
                    f"The label {label!r} in {actual.place(label)} looks like a row of totals. "
                    f"Skip it with --missing {label!r}, or list the classes with --labels."
                )


def _refuse_fractions(actual: Spellings, predicted: Spellings) -> None:
    fractions = set(filter(spelling.is_fraction, predicted.labels))
    unknown = fractions - actual.labels
    continuous = len(fractions) > 50 and 2 * len(fractions) > predicted.records.total
    if continuous or 2 * len(unknown) > len(fractions):
        raise InputError(
            f"The column {predicted.column.name!r} holds fractions, first in "
            f"{predicted.place(*(unknown or fractions))}. That looks like regression output, which "
            "is not evaluated. Name a classifier's scores with --score, or list the classes with "
            "--labels."
        )


def _refuse_ids(suspect: Spellings, other: Spellings) -> None:
    count = len(suspect.labels)
    if count == suspect.records.total >= limits.FEWEST_IDS and 4 * len(other.labels) <= count:
        raise InputError(
            f"Every row of {suspect.records.table.name!r} has its own value in the column "
            f"{suspect.column.name!r}, which looks like an id or free text, not labels. Name the "
            f"label column with --{suspect.role}, or list the classes with --labels."
        )


def _refuse_other_coding(actual: Spellings, predicted: Spellings, account: Account) -> None:
    ours, theirs = actual.labels, predicted.labels
    common = len(ours & theirs)
    one_to_k, from_zero = (set(map(str, range(at, at + len(ours)))) for at in (1, 0))
    shifted = (ours, theirs) in ((one_to_k, from_zero), (from_zero, one_to_k))
    if min(len(ours), len(theirs)) < 2:
        if theirs and not common:
            account.notes.append(
                "No predicted label is an actual one. If they are coded differently, use --rename."
            )
    elif not common or shifted or (len(ours) == len(theirs) == 2 and common == 1):
        old, new = (spelling.natural_order(each)[0] for each in (theirs - ours, ours - theirs))
        raise InputError(
            f"The columns of {predicted.records.table.name!r} seem to code the classes "
            f"differently: {actual.column.name!r} has {_shown(ours)}, and "
            f"{predicted.column.name!r} has {_shown(theirs)}. Match them with --rename OLD=NEW, as "
            f"in --rename {f'predicted:{old}={new}'!r:.80}, or if they are different classes list "
            "them all with --labels."
        )
