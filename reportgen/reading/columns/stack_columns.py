"""Choose, from the first rows, the columns that may mark several models or splits.

Such a table is stacked: the rows of one model or split lie below or among those of another.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from reportgen.reading import spelling
from reportgen.reading.columns import cells, names, repeats, splits
from reportgen.reading.columns.unassigned import UnassignedColumns
from reportgen.reading.records import Codes
from reportgen.reading.table import Table

_MOST_FIRST_VALUES = 100
_MOST_LIKELY = 8
_MOST_UNSEEN = 3
_MOST_IDS = 2


def propose_stacks(
    table: Table, free: Sequence[str], actual: str | None, key: str | None
) -> tuple[str, ...]:
    """Choose the columns to carry through the pass over all rows. Each one slows it."""
    unused = UnassignedColumns(table, [*free, *filter(None, [key])], _is_named, splits.PATTERN)
    samples = {name: each for name, each in unused.few(_MOST_FIRST_VALUES).items() if name != key}
    if table.remote:
        return tuple(dict.fromkeys([*samples, *_varying_remotely(unused, key)]))
    labels = None
    if samples and actual and cells.has_text_form(table.sample(actual)):
        labels = repeats.codes_of(table.sample(actual))
    same_id = _rows_sharing_ids(unused, key) if samples else []
    named, likely, unseen = [], [], []
    for name, sample in samples.items():
        values = [value for value in cells.distinct_texts(sample).to_list() if value]
        if table.sample_is_whole and len(values) < 2:
            continue
        if splits.may_be_split(name, values) or names.as_model(name):
            named.append(name)
        elif not names.is_resampling(name, values):
            groups = repeats.codes_of(sample)
            if len(values) > 1 and _looks_stacked(groups, labels, same_id, table.sample_is_whole):
                likely.append(name)
            elif not table.sample_is_whole and repeats.in_blocks(groups):
                unseen.append(name)
    unseen.sort(key=lambda name: _unlikeliness(samples[name], table.columns))
    return (*[*named, *likely][:_MOST_LIKELY], *unseen[:_MOST_UNSEEN])


def _is_named(name: str) -> bool:
    return splits.is_named(name) or bool(names.as_model(name))


def _varying_remotely(unused: UnassignedColumns, key: str | None) -> list[str]:
    """List the columns that vary within an id. Remote rows have no order to show a stack by."""
    key = key or next((name for name in id_columns(unused) if not names.is_subject(name)), None)
    if key not in unused.distinct or len(unused.distinct) < 2:
        return []
    varying = unused.varying_within(key)
    return [name for name in varying if not names.is_resampling(name, ())][:_MOST_UNSEEN]


def _unlikeliness(sample: pl.Series, columns: Sequence[str]) -> tuple[bool, bool, int]:
    """Put words before numbers, and columns that were added at either end before the features."""
    first, at = cells.tidy(sample.head(1))[0], columns.index(sample.name)
    is_code = spelling.are_codes([first])
    return not first, is_code, min(at, len(columns) - 1 - at)


def _looks_stacked(groups: Codes, labels: Codes | None, same_id: list[Codes], whole: bool) -> bool:
    """Tell whether groups seem to hold the same samples, by their ids, labels or order."""
    if any(np.mean(groups[one] != groups[other]) >= 0.9 for one, other in same_id):
        return True
    if labels is None:
        return False
    if repeats.shared_sequence(groups, labels):
        return True
    sizes = np.bincount(groups)
    if not whole or sizes.min() < sizes.max():
        return whole and repeats.in_blocks(groups)
    by_group = labels[np.lexsort((labels, groups))].reshape(len(sizes), -1)
    return bool((by_group == by_group[0]).all()) or repeats.in_blocks(groups)


def _rows_sharing_ids(unused: UnassignedColumns, key: str | None) -> list[Codes]:
    """For each column of ids that repeats, pair the positions of the rows that share an id."""
    found: list[Codes] = []
    for name in [key] if key else id_columns(unused):
        if name in unused.samples and unused.distinct[name] < len(unused.samples[name]):
            ids = repeats.codes_of(unused.samples[name])
            order = np.argsort(ids, kind="stable")
            same = np.flatnonzero(np.diff(ids[order]) == 0)
            found += [np.stack([order[same], order[same + 1]])] if len(same) else []
    return found


def id_columns(unused: UnassignedColumns) -> list[str]:
    """List the columns that may tell samples apart: ids by name, then file names or other text."""

    def is_text(name: str) -> bool:
        sample = unused.samples.get(name)
        if sample is None or sample.dtype != pl.String or unused.distinct[name] < 10:
            return False
        return not spelling.is_number(sample.drop_nulls()[0].strip())

    varied = sorted(unused.distinct, key=lambda name: -unused.distinct[name])
    varied = [name for name in varied if unused.distinct[name] > 1 and not names.as_model(name)]
    named = list(filter(names.is_sample_id, varied))[:_MOST_IDS]
    text = next((name for name in varied if name not in named and is_text(name)), None)
    return [*named, *filter(None, [text])]
