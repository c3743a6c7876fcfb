"""Fetch the rows of tables whose rows are units, and pair them across files and models."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from msgspec import Struct

from reportgen.copying import replace
from reportgen.errors import InputError
from reportgen.message import Message
from reportgen.options import Options
from reportgen.provenance import Rows
from reportgen.reading import several_models
from reportgen.reading.checks.pooled_rows import refuse_splits
from reportgen.reading.columns import group_columns
from reportgen.reading.columns.column_pool import ColumnPool
from reportgen.reading.columns.shared_roles import with_shared_roles
from reportgen.reading.columns.where import restricted
from reportgen.reading.count.groups import grouped
from reportgen.reading.count.slices import sliced
from reportgen.reading.labels.missing import require_amounts, require_samples
from reportgen.reading.pairing import actual_file, alignment
from reportgen.reading.pairing.stacked_models import unstacked
from reportgen.reading.records import Column, ReadingLog, Records
from reportgen.reading.reduce.single_pass import reduce
from reportgen.reading.table import ROW, Table
from reportgen.reading.trace import UnitTrace
from reportgen.unit_tally import Grouping


class Part(Struct, frozen=True, eq=False):
    """A table, and the columns that a reader wants of it by role (actual, predicted, score)."""

    table: Table
    roles: Mapping[str, tuple[str, ...]]
    parse: Mapping[str, pl.Expr] | None = None  # In place of some columns as they are.

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.roles.values() for name in each))


class UnitRows(Struct, frozen=True, eq=False):
    """One model's units. Both frames have a row for each, and its number in the file under ROW.

    `truth` is `cells` itself unless there is an --actual-file.
    """

    records: Records
    cells: pl.DataFrame
    truth: pl.DataFrame


def unit_rows(
    parts: Mapping[str, Part], truth: Part | None, options: Options
) -> tuple[dict[str, UnitRows], tuple[Message, ...]]:
    """Return each part's rows that meet --where in one order, and the choice of how they paired.

    With --model, the one part gives an entry for each model in it.
    """
    first, *others = parts.values()
    if others or truth or options.model:
        for part in filter(None, (*parts.values(), truth)):
            alignment.require_local(part.table)
    keys = several_models.id_columns(first.table) if options.model else ()
    if (second := truth or next(iter(others), None)) and options.id is None:
        keys = alignment.possible_ids(first.table, second.table, [*first.columns, *second.columns])
    found: dict[str, tuple[Records, pl.DataFrame]] = {}
    labelled = None
    for name, part in parts.items():
        own = _for_later_model(part.table, options) if part is not first else options
        if truth:
            own, theirs = actual_file.options_for_each(part.table, truth.table, own)
            labelled = labelled or _fetched(truth, theirs, keys)
        records, frame = _fetched(part, own, keys)
        for each in unstacked(records, options):
            one = actual_file.joined(each, labelled[0], options) if labelled else each
            found[each.model or name] = one, frame
    ordered = _in_one_order({name: records for name, (records, _) in found.items()}, options)
    rows = {}
    for name, records in ordered.items():
        assert records.predicted
        cells = _taken(found[name][1], records.predicted)
        rows[name] = UnitRows(
            records, cells, _taken(labelled[1], records.truth) if labelled else cells
        )
    return rows, (several_models.pairing_choice(options),) if len(rows) > 1 else ()


def _for_later_model(table: Table, options: Options) -> Options:
    """Drop the slices and weights, since the baseline's serve for all."""
    return group_columns.within(table, replace(options, by=(), weight=None))


def _fetched(part: Part, options: Options, keys: Sequence[str]) -> tuple[Records, pl.DataFrame]:
    """Return a table's records and cells. Each record's labels are its position in the cells."""
    table = restricted(part.table, options)
    if not table.sample_size:
        raise InputError(f"{table.name!r} has no rows.")
    roles = with_shared_roles(ColumnPool(table, options, set(part.columns)))
    roles = replace(roles, keys=roles.keys or alignment.spelt_in(table, keys))
    others = [roles.count, roles.weight, *roles.by, *roles.stacks, *roles.keys, *roles.clusters]
    others += [*roles.ids, *roles.folds, *table.where]
    carried = list(dict.fromkeys(filter(None, others)))
    parse = part.parse or {}
    wanted = (parse.get(name, pl.col(name)).alias(name) for name in part.columns)
    aliases = {name: f"{ROW}_{at}" for at, name in enumerate(carried)}
    with table.refusing():
        rows = table.every_row([*part.columns, *carried]).to_native()
        query = rows.select(ROW, *wanted, *(pl.col(n).alias(at) for n, at in aliases.items()))
    frame = table.fetch(query)
    held = frame.select(ROW, *(pl.col(at).alias(name) for name, at in aliases.items())).lazy()
    rest = replace(
        table, columns=tuple(carried), scan=lambda each: held.select(ROW, *each), scan_head=None
    )
    (records,) = reduce(rest, roles, keep_rows=True, keep_unwanted=True)
    assert records.row is not None
    at = np.searchsorted(frame[ROW].to_numpy(), records.row)
    position = Column(part.columns[0], pl.repeat("", len(frame), eager=True), at)
    source = replace(records.source, columns={**part.roles, **records.source.columns})
    records = replace(records, table=table, actual=position, predicted=position, source=source)
    refuse_splits(records, ())
    return records, frame.drop(aliases.values())


def _in_one_order(models: Mapping[str, Records], options: Options) -> dict[str, Records]:
    (baseline, first), *others = models.items()
    ordered = {baseline: alignment.wanted_only(first)}
    for name, records in others:
        called = (repr(baseline), repr(name))
        kept, ordered[name] = several_models.paired(first, records, called, options)
        if kept.size != ordered[baseline].size:
            raise InputError(f"--where keeps different rows of {called[0]} and {called[1]}.")
    return ordered


def _taken(frame: pl.DataFrame, position: Column) -> pl.DataFrame:
    is_whole = np.array_equal(position.codes, np.arange(len(frame)))
    return frame if is_whole else frame[position.codes]


def unit_fields(models: Sequence[Records], options: Options) -> list[dict[str, Any]]:
    """Return each model's rows, source, repeats, weight, by, cluster, fold, choices and notes.

    They are keywords of UnitTally. The first model gives the amounts and groups of all. Where a
    unit spans several rows, pass one record for each unit, with `Records.take`.
    """
    log, first = ReadingLog(), models[0]
    require_amounts(first, "count", first.samples)
    require_amounts(first, "weight", first.weight)
    require_samples(first, np.zeros(first.size, np.bool_))
    first = sliced(grouped(models, options, log), options, log)
    weight = first.weight
    if weight is not None and first.samples is not None:
        weight = weight / np.maximum(first.samples, 1)
    shared = {
        "rows": Rows(first.total),
        "repeats": first.samples,
        "weight": weight,
        "by": tuple(map(_grouping, first.by.values())),
        "cluster": next(map(_grouping, first.clusters), None),
        "fold": next(map(_grouping, first.folds), None),
    }
    return [
        {
            **shared,
            "source": each.source,
            "trace": UnitTrace(each.table) if options.errors else None,
            "choices": (*each.choices, *log.choices),
            "notes": (*each.notes, *log.notes),
        }
        for each in models
    ]


def _grouping(column: Column) -> Grouping:
    return Grouping(column.name, tuple(column.values), column.codes.astype(np.int64))
