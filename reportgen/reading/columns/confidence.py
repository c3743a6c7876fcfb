"""Find the predicted column that a single confidence score belongs to."""

import os
import re
from collections import Counter
from collections.abc import Collection, Sequence

import narwhals as nw
import numpy as np
import polars as pl

from reportgen.errors import InputError
from reportgen.options import Options
from reportgen.reading import spelling
from reportgen.reading.columns import cells, names
from reportgen.reading.columns.score_columns import class_key
from reportgen.reading.columns.unassigned import (
    Pairs,
    UnassignedColumns,
    beats_chance,
    is_recoding,
    pair_counts,
    pattern_of,
    sides,
)
from reportgen.reading.records import Records
from reportgen.reading.table import Table

_MOST_CANDIDATES = 4
_ROUNDING = 0.005
_SLIPS = 0.01  # As a share of the samples.
_CLEAR_AGREEMENT = 0.3  # As Cohen's kappa.


def predicted_beside(
    table: Table, free: Sequence[str], score: str, actual: str | None, truth: set[str]
) -> list[str]:
    """List the columns that the score may be the confidence in, and that fit equally well.

    `actual` is None where the actual labels are in another file.
    """
    sample = table.sample(score)
    numbers = None if cells.holds_lists(sample) else cells.numbers_in(sample)
    if numbers is None or numbers.is_empty() or _is_of_one_class(score, truth):
        return []
    first = numbers.to_numpy()
    if not _is_top_share(first.min(), first.max(), len(truth)):
        return []
    unused = UnassignedColumns(table, free, names.suggests_class, pattern_of(truth), like=actual)
    # A file that is sorted by class starts with only some of its classes.
    samples = unused.few(2 * len(truth) + 10)
    if not samples or not _is_top_share(*_range_of(table, score), len(truth)):
        return []

    labels = {name: cells.labels_in(sample.unique()) for name, sample in samples.items()}
    fits = {name: _fit_by_spelling(name, each, truth) for name, each in labels.items()}
    if actual is not None:
        ranked = sorted(fits, key=lambda name: (fits[name], unused.matches[name]), reverse=True)
        spelt = [name for name in ranked if fits[name] or _as_classes(labels[name], truth)]
        coded = [name for name in ranked if name not in spelt and len(labels[name]) == len(truth)]
        likeliest = [*spelt[:_MOST_CANDIDATES], *coded[:_MOST_CANDIDATES]]
        fits = {name: _fit(name, pair_counts(table, name, actual)) for name in likeliest}
    return [name for name, fit in fits.items() if fit and fit == max(fits.values())]


def _is_of_one_class(score: str, truth: Collection[str]) -> bool:
    """Tell whether a score's name makes it one class's, as prob_cat or a logit is."""
    classes = set(map(class_key, truth))
    classes |= set(spelling.pair_synonyms(classes))
    is_named = any(class_key(text) in classes for _, text in names.class_readings(score))
    return names.is_logit(score) or (is_named and "top" not in names.words(score))


def _is_top_share(low: float, high: float, classes: int) -> bool:
    """Say whether scores could be the highest of so many probabilities, or percentages."""
    whole = 1 if high <= 1 else 100
    return high <= whole and low / whole >= 1 / max(classes, 2) - _ROUNDING


def _range_of(table: Table, score: str) -> tuple[float, float]:
    rows = table.rows([score])
    if table.remote:
        rows = rows.select(nw.col(score).cast(nw.Float64))
    else:
        number = cells.number(pl.col(score), table.sample(score))
        rows = nw.from_native(rows.to_native().select(number.alias(score)))
    ends = rows.select(low=nw.col(score).min(), high=nw.col(score).max())
    low, high = table.fetch(ends).row(0)
    return low, high


def _as_classes(labels: set[str], truth: set[str]) -> dict[str, str]:
    """Map labels to the classes that they spell, as LABEL_1 and POSITIVE spell 1, if most do."""
    prefix = re.sub(r"[^\W_]*$", "", os.path.commonprefix(sorted(labels)))  # noqa: RUF071
    synonyms = spelling.pair_synonyms(truth)
    if positive := spelling.conventional_positive(truth):
        synonyms |= {"1": positive, "0": min(truth - {positive})}
    found = {}
    for label in labels:
        readings = (label, label.removeprefix(prefix), synonyms.get(label.removeprefix(prefix)))
        if known := [each for each in readings if each in truth]:
            found[label] = known[0] or ""
    return found if 2 * len(found) > len(labels) else {}


def _fit_by_spelling(name: str, labels: set[str], truth: set[str]) -> int:
    """Grade a column by how it spells the classes. Any feature may hold 0 and 1, or yes and no."""
    if not _as_classes(labels, truth):
        return int(names.suggests_class(name) and len(labels) == len(truth) > 1)
    is_common = spelling.are_codes(labels) and not labels & {"positive", "negative", "pos", "neg"}
    return 2 * (names.suggests_class(name) or not is_common)


def _fit(name: str, pairs: Pairs) -> int:
    """Grade a column: 2 if it holds the classes, 1 if it may hold them in other codes, or 0."""
    labels, truth = map(set, sides(pairs))
    if is_recoding(pairs) and not (names.is_plain_label(name) or names.suggests_output(name)):
        return 0  # It is the truth again, by name or by number.
    if fit := _fit_by_spelling(name, labels, truth):
        return fit
    classes = _as_classes(labels, truth)
    likeliest = {label: actual for (label, actual), _ in reversed(pairs.most_common())}
    matched: Pairs = Counter()
    for (label, actual), count in pairs.items():
        matched[(classes or likeliest).get(label, label), actual] += count
    if not beats_chance(matched, _CLEAR_AGREEMENT):
        return 0
    return 2 if classes else int(len(labels) == len(truth) and labels.isdisjoint(truth))


def refuse_lone_confidence(records: Records, options: Options) -> None:
    """Refuse to cut a score that may be a confidence, which would predict one class for all."""
    scores = records.scores
    if scores is None or records.predicted is not None or scores.values.shape[1] > 1:
        return
    if options.score or options.threshold is not None:
        return
    name, values = scores.columns[0], pl.Series(scores.values[:, 0], nan_to_null=True)
    if (values > 1).any() or not (values > 0.5).any() or not _is_seldom_low(records, values):
        return
    truth = cells.labels_in(records.truth.values) - {records.truth.name.casefold()}
    if len(truth) == 2 and not _is_of_one_class(name, truth):
        how = "hardly ever" if (values < 0.5).any() else "never"
        raise InputError(
            f"The score {name!r} of {records.table.name!r} is {how} below 0.5, so it may be the "
            "confidence in a predicted class. Name the column of predictions with --predicted "
            "COL. If it is the probability of the positive class, give the cut with --threshold "
            f"X. {records.table.its_columns}"
        )


def _is_seldom_low(records: Records, values: pl.Series) -> bool:
    """Say whether scores under 0.5 are a few slips, far too few to stand for either class."""
    is_low = (values < 0.5).fill_null(False).to_numpy()
    low = is_low.sum() if records.samples is None else records.samples[is_low].sum()
    if not low or low > _SLIPS * records.total:
        return not low
    sizes = np.sort(np.bincount(records.truth.codes, records.samples, 2))
    return bool(low <= 5 * _SLIPS * sizes[-2])
