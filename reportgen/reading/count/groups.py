"""Settle which column groups the records into clusters, and which columns into folds."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from reportgen.copying import replace
from reportgen.errors import InputError, listing
from reportgen.message import excerpt, message
from reportgen.options import Options
from reportgen.reading import limits, spelling
from reportgen.reading.columns import cells, names, repeats
from reportgen.reading.columns.group_columns import is_none, named_cluster, named_folds
from reportgen.reading.count.matrix_cells import sum_cells
from reportgen.reading.count.slices import MISSING
from reportgen.reading.questions import Question
from reportgen.reading.records import Column, ReadingLog, Records
from reportgen.stats.arrays import Floats

_REPEAT_IN_NAME = re.compile(r"(?i)(?:rep[a-z]*|seed)[\W_]?\d+")


def grouped(models: Sequence[Records], options: Options, log: ReadingLog) -> Records:
    """Return the first model's records, with at most one column of clusters and one of folds."""
    records = models[0]
    found = {column.name: column for each in reversed(models) for column in each.clusters}
    cluster = _cluster(records, [_tidied(each) for each in found.values()], options, log)
    if options.cluster is None and cluster is None:
        cluster = _by_position(records, options, log)
    fold = _fold(records, options, log)
    if fold and any(_splits_otherwise(records, each) for each in models[1:]):
        log.notes.append(message("folds_differ"))
    return replace(records, clusters=(cluster,) if cluster else (), folds=(fold,) if fold else ())


def may_repeat_samples(records: Records, options: Options) -> bool:
    """Tell whether the folds could hold the same samples, which only the rows' order can show."""
    is_open = options.cluster is None and not records.clusters
    return is_open and any(_have_equal_labels(records, each) for each in _passes(records))


def _tidied(column: Column) -> Column:
    """Merge the spellings of each value, and of an empty cell. The values come sorted."""
    texts = cells.tidy(column.values)
    texts = texts.set(~cells.filled(texts), "")
    values = texts.filter(column.occurs).unique().sort()
    lookup = values.search_sorted(texts).to_numpy().astype(np.int32)
    return Column(column.name, values, lookup[column.codes], all_occur=True)


def _sizes(records: Records, column: Column) -> Floats:
    return np.bincount(column.codes, records.samples, len(column.values)).astype(np.float64)


def _cluster(
    records: Records, columns: list[Column], options: Options, log: ReadingLog
) -> Column | None:
    if named_cluster(options) is None:
        columns = [each for each in columns if _repeats(records, each)]
    if not columns:
        return None
    first, *others = columns
    if not all(_group_alike(first, other) for other in others):
        raise Question(
            f"Values repeat in several columns of {records.table.name!r} that could name the "
            f"subject: {listing([each.name for each in columns])}. Name the one whose rows are not "
            "independent with --cluster COL: the widest, if one lies within another. If all rows "
            "are independent, add --cluster none.",
            cluster="none",
        )
    if len(first.values) < 2:
        raise InputError(
            f"The --cluster column {first.name!r} has only one value, and intervals need several "
            "clusters. Name another column, or add --cluster none."
        )
    code = "clustered" if options.cluster else "clustered_by_default"
    log.choices.append(message(code, column=first.name))
    if first.values[0] == "" and (empty := np.nan_to_num(_sizes(records, first)[0])):
        log.notes.append(message("cluster_empty", column=first.name, count=int(empty)))
    return first


def _repeats(records: Records, column: Column) -> bool:
    """Tell whether one of several values is in two rows. A row of counts is one row."""
    samples = None if "count" in records.source.columns else records.samples
    rows = np.bincount(column.codes, samples)[int(column.values[0] == "") :]
    return len(rows) > 1 and bool(rows.max() > 1)


def _group_alike(one: Column, other: Column) -> bool:
    return len(one.values) == len(other.values) and one.follows(other)


def _crossed(columns: Sequence[Column]) -> Column:
    """Return a fold for each combination that occurs, named by all its values."""
    first, *others = map(_tidied, columns)
    for other in others:
        width = len(other.values)
        pairs, codes = np.unique(first.codes * np.int64(width) + other.codes, return_inverse=True)
        values = first.values.gather(pairs // width) + " / " + other.values.gather(pairs % width)
        first = Column(f"{first.name} / {other.name}", values, codes, all_occur=True)
    return first


def _fold(records: Records, options: Options, log: ReadingLog) -> Column | None:
    if any(map(is_none, options.fold)):
        return None
    given = {name.strip().casefold() for name in named_folds(options)}
    columns = [each for each in records.folds if not given or each.name.casefold() in given]
    columns = [each for each in columns if len(each.texts) > 1]
    if not columns:
        return None
    fold = _crossed(columns)
    if given and len(fold.values) > limits.MOST_FOLDS:
        raise limits.too_many_folds(fold.name)
    # Leave-one-out validation gives folds that have no metrics to speak of.
    are_tiny = np.median(_sizes(records, fold)) < 2
    if len(fold.values) > limits.MOST_FOLDS or (are_tiny and not given):
        return None
    log.choices.append(message("folds_read", columns=excerpt(each.name for each in columns)))
    return replace(fold, values=fold.values.replace("", MISSING))


def _splits_otherwise(baseline: Records, model: Records) -> bool:
    if not model.folds or model.folds is baseline.folds:
        return False
    return not _group_alike(_crossed(baseline.folds), _crossed(model.folds))


def _passes(records: Records) -> list[Column]:
    """List the groupings of which each group could be one pass over the same samples."""
    columns = [_tidied(each) for each in records.folds]
    found = [_crossed(records.folds), *columns] if len(columns) > 1 else [*columns]
    if len(outer := [each for each in records.folds if names.is_repeat(each.name)]) > 1:
        found.insert(1, _crossed(outer))
    for column in (each for each in columns if len(each.values) <= limits.MOST_FOLDS):
        # caret writes both in one cell, as Fold1.Rep01.
        parts = [part[0] for text in column.values if (part := _REPEAT_IN_NAME.search(text))]
        if len(parts) == len(column.values) > len(set(parts)):
            found.append(_tidied(replace(column, values=pl.Series(parts))))
    return [each for each in found if 1 < len(each.values) <= limits.MOST_FOLDS]


def _have_equal_labels(records: Records, column: Column) -> bool:
    """Tell whether every group has as many samples of each actual class."""
    groups, actual = len(column.values), records.truth
    found = sum_cells(records, [column.codes, actual.codes], [groups, len(actual.values)])
    if len(found.samples) % groups or found.samples.sum() < 2 * groups:
        return False
    tables = (each.reshape(groups, -1) for each in (found.axes[1], found.samples))
    return all((each == each[0]).all() for each in tables)


def _are_repeats(column: Column) -> bool:
    """Tell whether the name or the values say that these are repeats, and not parts of one."""
    is_named = all(map(names.is_repeat, column.name.split(" / ")))
    return is_named or all(map(_REPEAT_IN_NAME.fullmatch, column.values))


def _by_position(records: Records, options: Options, log: ReadingLog) -> Column | None:
    """Cluster the rows by their place in each repeat, if those plainly hold the same samples."""
    passes = _passes(records)
    alike = [each for each in passes if _have_equal_labels(records, each)]
    for column in alike if records.samples is None else ():
        order = np.argsort(column.codes, kind="stable").reshape(len(column.values), -1)
        labels = records.truth.codes[order]
        if (labels != labels[0]).any():
            continue
        # Stratified folds of sorted labels agree too, though their samples differ.
        is_rerun = len(passes) == 1 and (_are_repeats(column) or _is_run(column))
        surprise = repeats.shared_sequence(column.codes, records.truth.codes) or 0
        if is_rerun or (surprise >= repeats.BEYOND_CHANCE and not _sorted_in_folds(records)):
            log.choices.append(message("clustered_by_position", column=column.name))
            places = np.empty(records.size, np.int32)
            places[order] = np.arange(order.shape[1])
            values = pl.int_range(order.shape[1], eager=True).cast(pl.String)
            return Column(f"position in {column.name}", values, places, all_occur=True)
    if options.id is not None:
        return None  # The ids are distinct, so the samples are.
    if rerun := next((each for each in alike if _are_repeats(each) or _is_run(each)), None):
        raise Question(
            f"Each repeat in {rerun.name!r} of {records.table.name!r} "
            f"({listing(spelling.natural_order(rerun.values), 3)}) has the same actual labels, so "
            "the samples seem to repeat, but nothing says which rows are the same one. Name the "
            "samples' ids with --cluster COL, or keep one repeat with --where. If every row is a "
            "new sample, add --cluster none.",
            cluster="none",
        )
    if repeated := next(filter(_are_repeats, passes), None):
        log.notes.append(message("repeats_may_overlap", column=repeated.name))
    return None


def _sorted_in_folds(records: Records) -> bool:
    """Tell whether each fold lists its classes one after another."""
    folds = _crossed(records.folds).codes
    cell = folds * np.int64(len(records.truth.values)) + records.truth.codes
    runs = np.count_nonzero(np.diff(cell[np.argsort(folds, kind="stable")])) + 1
    return bool(runs == len(np.unique(cell)))


def _is_run(column: Column) -> bool:
    return bool(names.as_model(column.name))
