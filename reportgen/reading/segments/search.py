"""Search the other columns for weak segments, and make those a column of slices."""

import numpy as np
import polars as pl

from reportgen.copying import replace
from reportgen.message import excerpt, message
from reportgen.options import Options
from reportgen.reading.records import Codes, Column, ReadingLog, Records
from reportgen.reading.scores.predictions import Predictions
from reportgen.reading.segments import columns, levels
from reportgen.reading.segments.leaks import LeakTest
from reportgen.stats.arrays import Floats
from reportgen.stats.segments import Errors, Feature, Rule, members, weak_segments
from reportgen.tally import SEGMENTS, Search

_REST, _ALL = "the rest", "all rows"


def with_segments(
    records: Records,
    skipped: Records,
    actual: Codes,
    predicted: Predictions,
    options: Options,
    log: ReadingLog,
) -> tuple[Records, Records, Search]:
    """Return the used and the skipped records with their segments, and what was searched."""
    errors = _errors(records, actual, predicted.codes)
    leaks = LeakTest(actual, predicted.codes, predicted.score, errors.samples)
    others = _other_columns(records, options)
    found = _features(records, skipped, others, errors.samples, leaks)
    if left_out := [name for name in others if name not in found]:
        log.choices.append(message("not_searched", columns=excerpt(left_out)))
    used = [replace(each, codes=each.codes[: records.size]) for each in found.values()]
    rules = weak_segments(used, errors, 1 - options.confidence)
    column = _column(list(found.values()), rules, records.size + skipped.size)
    search = Search(tuple(found), tuple(column.values[:-1]))
    # A rule on the worst slice needs one, even where no segment is weak.
    if rules or options.require:
        records, skipped = (
            replace(each, by={**each.by, SEGMENTS: replace(column, codes=codes)})
            for each, codes in zip(
                (records, skipped), np.split(column.codes, [records.size]), strict=True
            )
        )
    return records, skipped, search


def _errors(records: Records, actual: Codes, predicted: Codes) -> Errors:
    samples = np.ones(records.size) if records.samples is None else records.samples
    weight = samples if records.weight is None else records.weight
    squared = weight if records.squared_weight is None else records.squared_weight
    cluster = records.clusters[0].codes if records.clusters else None
    is_weighted = records.weight is not None
    wrong = actual != predicted
    return Errors(actual.astype(np.intp), wrong, samples, weight, squared, cluster, is_weighted)


def _other_columns(records: Records, options: Options) -> list[str]:
    table = records.table
    taken = {each.name for each in (*records.clusters, *records.folds)}
    taken |= {table.find(name) or name for name in (options.id, *options.fold) if name}
    return [name for name in records.unused_columns if name not in taken]


def _features(
    records: Records, skipped: Records, names: list[str], samples: Floats, leaks: LeakTest
) -> dict[str, Feature]:
    """Cut up each usable column, over the used records and then the skipped ones."""
    assert records.row is not None
    assert skipped.row is not None
    table, rows = records.table, np.append(records.row, skipped.row)
    samples = np.append(samples, np.zeros(skipped.size))
    found = {}
    for column in columns.read(table, columns.searchable(table, names), rows):
        if column.dtype == pl.String:
            feature = levels.of_values(column.name, column, samples)
            if feature and not leaks.is_leak(feature.codes):
                found[column.name] = feature
            continue
        numbers, are_days = column.to_numpy(), columns.holds_iso_dates(table.sample(column.name))
        may_be_id = not are_days and columns.is_numbering(numbers)
        if may_be_id or leaks.is_leak(numbers):
            continue
        if feature := levels.of_ranges(column.name, numbers, samples, are_days):
            found[column.name] = feature
    return found


def _column(features: list[Feature], rules: list[Rule], size: int) -> Column:
    """Put each record in the first segment whose rule it meets, or else in the rest."""
    codes, names = np.full(size, len(rules), np.int8), []
    for place, rule in enumerate(rules):
        inside, is_free = members(features, rule), codes == len(rules)
        name = " and ".join(features[at].names[which] for at, which in rule)
        names.append(name + ", outside the above" * bool((inside & ~is_free).any()))
        codes[inside & is_free] = place
    return Column(SEGMENTS, pl.Series([*names, _REST if rules else _ALL]), codes)
