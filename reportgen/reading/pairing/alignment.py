"""Put the records of two inputs in the same order: by id, or line by line."""

from collections.abc import Collection

import numpy as np
import polars as pl

from reportgen.copying import replace
from reportgen.errors import InputError, OptionError, listing
from reportgen.message import message
from reportgen.reading.columns import cells, names
from reportgen.reading.records import Codes, Records
from reportgen.reading.table import Table


def possible_ids(first: Table, second: Table, besides: Collection[str | None]) -> tuple[str, ...]:
    """Return columns of both tables that could show that pairing by line is wrong."""

    def is_unique(sample: pl.Series) -> bool:
        return cells.has_text_form(sample) and sample.n_unique() == len(sample)

    unique = [
        name
        for name in first.columns
        for other in spelt_in(second, [name])
        if name not in besides and is_unique(first.sample(name)) and is_unique(second.sample(other))
    ]
    return tuple(sorted(unique, key=lambda name: not names.is_id(name))[:3])


def spelt_in(table: Table, columns: Collection[str]) -> tuple[str, ...]:
    """Return the given columns that the table has, in its own letter case."""
    return tuple(filter(None, map(table.find, columns)))


def require_local(table: Table) -> None:
    if table.remote:
        raise OptionError(
            f"The rows of a {table.name} are not paired here. Join them where they live, and pass "
            "one table with a column for the actual labels and for each model."
        )


def wanted_only(records: Records) -> Records:
    if records.wanted is None:
        return records
    return replace(records.take(records.wanted), wanted=None)


def paired(
    first: Records, second: Records, by_id: bool, called: tuple[str, str], *, looks_up: bool = False
) -> tuple[Records, Records]:
    """Return both in the order of the first.

    A row that --where drops from one is dropped from both. With `looks_up`, one row of the second
    may serve the same id in every fold of the first.
    """
    return _by_id(first, second, called, looks_up) if by_id else _by_line(first, second, called)


def _ids(records: Records) -> pl.Series:
    return cells.tidy(next(iter(records.keys.values()))).alias("id")


def _in_folds(records: Records, ids: pl.Series, folds: Collection[str]) -> pl.Series:
    """Return each id together with its values in these columns of folds."""
    columns = {column.name.casefold(): column for column in records.folds}
    for column in (columns[name] for name in folds):
        ids = (ids + " in " + cells.tidy(column.values).gather(column.codes)).zip_with(
            ids != "", ids
        )
    return ids


def _by_id(
    first: Records, second: Records, called: tuple[str, str], looks_up: bool
) -> tuple[Records, Records]:
    first, second = _without_dropped(first, second), _without_dropped(second, first)
    first, second = wanted_only(first), wanted_only(second)
    ours, theirs = _ids(first), _ids(second)
    if first.folds and ours.n_unique() < len(ours):
        folds = [column.name.casefold() for column in first.folds]
        in_second = {column.name.casefold() for column in second.folds}
        shared = [name for name in folds if name in in_second]
        _require_distinct(first, _in_folds(first, ours, folds if looks_up else shared), called[0])
        ours, theirs = _in_folds(first, ours, shared), _in_folds(second, theirs, shared)
    else:
        _require_distinct(first, ours, called[0])
    if ours.equals(theirs):
        return first, second
    order = _shuffling(ours, theirs)
    if order is None:
        order = _looked_up((first, second), ours, theirs, called)
    # Once in order, the second has the ids of the first. Sharing them saves moving the texts.
    keys = dict(zip(second.keys, first.keys.values(), strict=True))
    return first, replace(replace(second, keys={}).take(order), keys=keys)


def _shuffling(ours: pl.Series, theirs: pl.Series) -> Codes | None:
    """Return the position of each of our ids among theirs, if those are the same in another order.

    Sorting hashes takes far less time and memory than a join of texts.
    """
    if len(ours) != len(theirs):
        return None
    order, hashes = np.empty(len(ours), np.uint32), theirs.hash().to_numpy()
    order[np.argsort(ours.hash().to_numpy())] = np.argsort(hashes)
    is_each_once = _all_differ(hashes)
    return order if is_each_once and theirs.gather(order).equals(ours) else None


def _all_differ(hashes: Codes) -> bool:
    ordered = np.sort(hashes)
    return bool((ordered[1:] != ordered[:-1]).all())


def _looked_up(
    both: tuple[Records, Records], ours: pl.Series, theirs: pl.Series, called: tuple[str, str]
) -> Codes:
    """Return the position of each of our ids among theirs, and refuse any that has no match."""
    first, second = both
    _require_distinct(second, theirs, called[1])
    sides = ((first, ours, theirs, called), (second, theirs, ours, called[::-1]))
    for records, ids, others, (here, there) in sides:
        if (alone := ~ids.is_in(others.implode())).any():
            raise InputError(
                f"--id finds no match in {there} for {alone.sum():,} of the ids in {here}: "
                f"{listing(ids.filter(alone).head(5))}, first in "
                f"{records.place(alone.to_numpy())}. Both must hold the same samples."
            )
    lookup = theirs.to_frame().with_row_index("at")
    return ours.to_frame().join(lookup, on="id", how="left", maintain_order="left")["at"].to_numpy()


def _without_dropped(records: Records, other: Records) -> Records:
    """Drop the ids that --where drops from the other input."""
    if other.wanted is None:
        return records
    ids, own = _ids(other), _ids(records)
    dropped = own.is_in(ids.implode()) & ~own.is_in(ids.filter(other.wanted).implode())
    return records.take(~dropped.to_numpy())


def _require_distinct(records: Records, ids: pl.Series, called: str) -> None:
    name = next(iter(records.keys))
    if (empty := ids == "").any():
        place = records.place(empty.to_numpy())
        raise InputError(f"The --id column {name!r} is empty in {place}.")
    if not _all_differ(ids.hash().to_numpy()) and (repeated := ~ids.is_first_distinct()).any():
        raise InputError(
            f"The --id column {name!r} repeats {ids.filter(repeated)[0]!r:.60} within {called}, "
            f"in {records.place(repeated.to_numpy())}. Name a column that tells every sample "
            "apart, or keep one row for each with --where."
        )


def _by_line(first: Records, second: Records, called: tuple[str, str]) -> tuple[Records, Records]:
    if first.size == second.size:
        _require_same_gaps(first, second, called)
        masks = [records.wanted for records in (first, second) if records.wanted is not None]
        if masks:
            both = masks[0] & masks[-1]
            first, second = replace(first, wanted=both), replace(second, wanted=both)
    first, second = wanted_only(first), wanted_only(second)
    if first.size != second.size:
        raise InputError(
            f"The rows cannot be paired line by line: {called[0]} has {first.size:,} and "
            f"{called[1]} has {second.size:,}. Pair them with --id COL."
        )
    others = {name.casefold(): values for name, values in second.keys.items()}
    for name in (name for name in first.keys if name.casefold() in others):
        ours, theirs = cells.tidy(first.keys[name]), cells.tidy(others[name.casefold()])
        if ours.equals(theirs) or ours.n_unique() < len(ours):
            continue
        if ours.sort().equals(theirs.sort()):
            raise InputError(
                f"{called[0]} and {called[1]} have the same values of {name!r} in another order, "
                f"first in {first.place((ours != theirs).to_numpy())}, so their lines do not "
                f"match. Pair them with --id {name!r}."
            )
        if names.is_id(name):
            note = message("paired_despite_ids", column=name)
            second = replace(second, notes=(*second.notes, note))
    return first, second


def _require_same_gaps(first: Records, second: Records, called: tuple[str, str]) -> None:
    """Refuse files whose blank lines differ: in a single column, one may be a missing label."""
    if first.row is None or second.row is None or len(first.table.columns) > 1:
        return
    ours, theirs = np.diff(first.row) > 1, np.diff(second.row) > 1
    if len(second.table.columns) == 1 and ours.any() and theirs.any() and (ours != theirs).any():
        raise InputError(
            f"{called[0]} and {called[1]} have blank lines in different places, so their lines may "
            "not match. Fill or remove them, or pair the rows with --id COL."
        )
