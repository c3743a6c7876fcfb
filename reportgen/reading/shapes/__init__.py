"""Rewrite labels and scores that are not one to a cell as plain columns.

The first rows propose a shape, and a pass over all of them confirms it. A plain table is returned
as it is.
"""

from collections.abc import Iterable, Sequence

import polars as pl

from reportgen.copying import replace
from reportgen.message import message
from reportgen.options import Options
from reportgen.reading.columns import cells, names
from reportgen.reading.columns.score_columns import class_key
from reportgen.reading.shapes import one_hot
from reportgen.reading.shapes.one_item import one_item
from reportgen.reading.shapes.parallel_lists import parallel_lists
from reportgen.reading.shapes.replies import label_in_reply
from reportgen.reading.shapes.rewriting import Rewrite
from reportgen.reading.shapes.scored_labels import FASTTEXT_CELL, scored_labels
from reportgen.reading.table import Table, unique_names

_MOST_INSPECTED = 8  # More columns of one role are a score or a flag for each class.
_WRAPPER = r"^\s*(?:[\[({]|b['\"]|[\w.]+\()|" + FASTTEXT_CELL


def in_plain_columns(table: Table, options: Options) -> Table:
    """Rewrite the columns that are named as the truth or as a model's output."""
    if table.remote or options.matrix:
        return table
    table = _with_spread_labels(table, options)
    lists = _candidates(table, options.score, "score") or _candidates(
        table, options.predicted, "predicted"
    )
    table = _rewritten(table, parallel_lists(table, lists, options))
    truths = _candidates(table, [options.actual], "actual")
    predicted = _candidates(table, options.predicted, "predicted")
    scores = _candidates(table, options.score, "score")
    truths = [name for name in truths if name not in predicted + scores]
    predicted = [
        name
        for name in predicted
        if name not in truths and (name not in scores or not options.score)
    ]
    # With no output in sight, any column may hold it.
    others = [] if predicted or scores else table.columns[-_MOST_INSPECTED:]
    outputs = _shaped(table, [*predicted, *scores, *others], options)
    labels = _shaped(table, [*truths, *predicted], options)
    table = _typed_as_a_whole(table, [*outputs, *labels])
    for name in outputs:
        table = _rewritten(table, _of_scored_labels(table, name, predicted, scores))
    for name in _shaped(table, predicted, options):
        table = _rewritten(table, label_in_reply(table, name))
    for name in _shaped(table, labels, options):
        table = _rewritten(table, one_item(table, name, name in truths))
    for name in _shaped(table, labels, options):
        beside = [each for each in (predicted if name in truths else truths) if table.find(each)]
        rewrite = one_hot.in_lists(table, name, name in truths, options.labels, beside)
        table = _rewritten(table, rewrite)
    for name in _shaped(table, scores, options):
        if _is_wrapped_number(table.sample(name)):
            table = _rewritten(table, one_item(table, name, is_truth=False))
    return table


def _rewritten(table: Table, rewrite: Rewrite | None) -> Table:
    return rewrite.applied_to(table) if rewrite else table


def _shaped(table: Table, columns: Sequence[str], options: Options) -> list[str]:
    """Return the columns that may have a shape. What --labels lists is a class as it stands."""

    def is_shaped(sample: pl.Series) -> bool:
        if sample.dtype != pl.String:
            return sample.dtype.is_nested() or sample.dtype == pl.Binary
        return sample.str.contains(_WRAPPER).any() and not sample.is_in(options.labels or []).all()

    present = (name for name in dict.fromkeys(columns) if name in table.columns)
    return [name for name in present if is_shaped(table.sample(name))]


def _typed_as_a_whole(table: Table, columns: Sequence[str]) -> Table:
    """Sample from the whole column where it converts to another type than its first rows do.

    Python lists of numbers become text if a later one has another length.
    """
    nested = [name for name in columns if table.scan_head and table.sample(name).dtype != pl.String]
    schema = table.scan(list(dict.fromkeys(nested))).collect_schema() if nested else {}
    is_same = all(schema[name] == table.sample(name).dtype for name in nested)
    return table if is_same else replace(table, scan_head=None)


def _candidates(table: Table, given: Sequence[str | None], role: str) -> list[str]:
    """Return the columns that the options name for a role, or else those best named for it."""
    if any(given):
        return list(filter(None, (table.find(name) for name in given if name)))
    fits = {name: names.AS_ROLE[role](name) for name in table.columns}
    return names.best_fitting(fits)[:_MOST_INSPECTED]


def _is_wrapped_number(sample: pl.Series) -> bool:
    return sample.dtype == pl.String and sample.str.contains(r"^\s*[\w.]+\([^\[]*$").any()


def _with_spread_labels(table: Table, options: Options) -> Table:
    """Join one-hot labels that are spread over a column for each class."""
    named = {
        options.actual,
        options.weight,
        *options.predicted,
        *options.score,
        *map(table.sliced_by, options.by),
    }
    free = [name for name in table.columns if name not in named]
    for role, given in (("actual", options.actual), ("predicted", options.predicted)):
        members = [name for name in free if names.role_of(name) == role]
        found = {} if given or len(members) < 2 else one_hot.families(members, role)
        if len(found) != 1:
            continue
        ((name, classes),) = found.items()
        fit = names.AS_ROLE[role]
        is_alone = all(fit(other) < names.Fit.VAGUE for other in members if other not in classes)
        if is_alone and (role == "actual" or _are_classes(table, options, classes.values())):
            table = _rewritten(table, one_hot.in_columns(table, name, classes, role == "actual"))
    return table if options.actual else _rewritten(table, one_hot.beside_scores(table, free))


def _are_classes(table: Table, options: Options, texts: Iterable[str]) -> bool:
    """Tell a column for each class from one for each model."""
    truths = _candidates(table, [options.actual], "actual")
    actual = {class_key(label) for name in truths for label in cells.labels_in(table.sample(name))}
    return bool(actual) and actual <= set(map(class_key, texts))


def _of_scored_labels(
    table: Table, name: str, predicted: list[str], scores: list[str]
) -> Rewrite | None:
    """Split cells of labels with scores into a column of predictions and one of scores.

    The column's name stays with the role that it had, so that an option still finds it.
    """
    if (found := scored_labels(table, name)) is None:
        return None
    added = [f"{name}.{'score' if found.is_whole else 'confidence'}", "predicted"]
    *_, of_scores, of_top = unique_names([*table.columns, *added])
    if name in predicted:
        columns = {name: found.top, of_scores: found.scores}
    elif name not in scores:
        columns = {of_top: found.top, of_scores: found.scores}
    elif predicted or found.is_whole:
        columns = {name: found.scores}
    else:
        columns = {of_top: found.top, name: found.scores}
    if len(columns) > 1:
        code = "scored_labels_predict" if found.is_whole else "scored_labels_predict_confidence"
    else:
        code = "scored_labels" if found.is_whole else "scored_labels_confidence"
    return Rewrite((name,), columns, message(code, column=name), found.parsed)
