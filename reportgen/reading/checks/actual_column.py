"""Refuse the chosen truth when the model seems to predict another column."""

import numpy as np

from reportgen.errors import listing
from reportgen.options import Options
from reportgen.reading.columns import cells, names
from reportgen.reading.columns.unassigned import (
    UnassignedColumns,
    agreement,
    beats_chance,
    is_recoding,
    pair_counts,
    pattern_of,
    sides,
)
from reportgen.reading.questions import Question
from reportgen.reading.records import Records
from reportgen.tally import Tally

_MOST_RIVALS = 4
_FAR_BETTER = 0.4  # As Cohen's kappa.
_HARDLY_BETTER = 0.1


def refuse_rival_truth(records: Records, tally: Tally, options: Options) -> None:
    """Ask where another column, such as Spark's indexedLabel, fits the predictions far better.

    Other columns are read only if the model seems perfect, or no better than chance.
    """
    if options.actual or options.actual_file is not None or records.predicted is None:
        return
    accuracy, is_chance, fails_a_class = _against_chance(tally)
    if "actual" not in records.source.columns:
        return
    if accuracy > 1 - 1e-12 and names.as_actual(records.truth.name) is not names.Fit.CLEAR:
        _refuse_copy_of_predictions(records, options)
    if not (is_chance or fails_a_class):
        return
    table, actual, predicted = records.table, records.truth.name, records.predicted.name
    rivals = {}
    for name in _candidates(records, options):
        pairs = pair_counts(table, name, predicted)
        agreed, _ = agreement(pairs)
        if agreed < accuracy + _HARDLY_BETTER:
            continue
        # A copy of the predictions proves nothing, unless it is also the truth in other codes.
        is_better = is_chance and agreed < 1 and beats_chance(pairs, _FAR_BETTER)
        if is_better or (beats_chance(pairs, 0) and is_recoding(pair_counts(table, name, actual))):
            rivals[name] = agreed
    if rivals:
        raise Question(
            f"The predictions in {table.name!r} agree with {actual!r} in {accuracy:.0%} of the "
            f"samples, but with {listing(rivals)} in {max(rivals.values()):.0%} of the rows. Name "
            "the column that the model was trained to predict with --actual COL."
        )


def _refuse_copy_of_predictions(records: Records, options: Options) -> None:
    """Ask where a vague name such as `answer` may be the model's reply, beside the real key."""
    table, actual = records.table, records.truth.name
    for name in _candidates(records, options):
        pairs = pair_counts(table, name, actual)
        theirs, ours = map(set, sides(pairs))
        # Any feature may hold 0 and 1, so two classes must also agree.
        is_alike = beats_chance(pairs, _FAR_BETTER) or (theirs == ours and len(ours) > 2)
        if is_alike and agreement(pairs)[0] < 1:
            raise Question(
                f"The column {actual!r} of {table.name!r} equals the predictions in every row, so "
                f"it may be the model's output too, and {name!r} holds the same classes. Name the "
                "truth with --actual COL."
            )


def _against_chance(tally: Tally) -> tuple[float, bool, bool]:
    """Return the accuracy, and whether it, or some class's recall, is no better than chance."""
    classes = tally.all_classes or tally
    matrix, size = classes.matrix, len(classes.labels)
    shares = matrix.count / matrix.count.sum()
    actual = np.bincount(matrix.actual, shares, size)
    predicted = np.bincount(matrix.predicted, shares, size)[:size]
    right = np.bincount(matrix.actual, shares * (matrix.actual == matrix.predicted), size)
    accuracy, by_chance = float(right.sum()), float(actual @ predicted)
    error = (by_chance * abs(1 - by_chance) / tally.rows.used) ** 0.5
    margin = min(max(2 * error, 0.02 * (1 - by_chance)), 0.25 * (1 - by_chance))
    return accuracy, accuracy <= by_chance + margin, bool((right < actual * predicted).any())


def _candidates(records: Records, options: Options) -> list[str]:
    """List the columns that are coded as the predictions are, those that agree most first."""
    assert records.predicted is not None
    table, predicted = records.table, records.predicted
    unnamed = (name for name in records.unused_columns if name not in options.predicted)
    free = [name for name in unnamed if names.role_of(name) in (None, "actual")]
    classes = cells.labels_in(predicted.values) | cells.labels_in(records.truth.values)
    unused = UnassignedColumns(
        table, free, names.as_actual, pattern_of(classes), like=predicted.name
    )
    samples = unused.few(len(classes) + 2)
    values = {name: cells.distinct_texts(each) for name, each in samples.items()}
    alike = [name for name, each in values.items() if cells.share_among(each, classes) > 0.5]
    alike.sort(key=lambda name: (bool(names.as_actual(name)), unused.matches[name]), reverse=True)
    return alike[:_MOST_RIVALS]
