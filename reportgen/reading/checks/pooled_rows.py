"""Refuse to pool rows that must stay apart: several models' rows, or training and test rows."""

import math
from collections.abc import Collection
from functools import cached_property

import numpy as np
from msgspec import Struct

from reportgen.errors import listing
from reportgen.options import Options
from reportgen.reading import spelling
from reportgen.reading.columns import names, repeats, splits
from reportgen.reading.columns.names import Fit
from reportgen.reading.columns.stack_columns import id_columns
from reportgen.reading.columns.unassigned import UnassignedColumns
from reportgen.reading.questions import Question
from reportgen.reading.records import Codes, Column, Records
from reportgen.stats.arrays import Floats

_MOST_GROUPS = 1_000
_COMPARED_GROUPS = 20
_QUICKLY_READ = 100_000  # In rows.
_FEWEST_SAMPLES = 5


def refuse_pooling(records: Records, options: Options) -> None:
    """Refuse a table that holds several splits or models, unless an option keeps them apart."""
    table, varied = records.table, _varied(records, options)
    _refuse_splits(varied, table.matched)
    for groups in varied:
        if groups.repeat_samples():
            name, found = groups.column.name, spelling.natural_order(groups.values)
            first = f"{name}={found[0]}"
            compare = f", or set them side by side with reportgen compare --model {name!r}"
            raise Question(
                f"{table.name!r} stacks several models in its column {name!r}: {listing(found)}. "
                f"Pick one, as in --where {first!r}{compare * (options.model is None)}. If they "
                f"are parts of one evaluation, add --by {name!r}, and if they are reruns of one "
                f"model, --fold {name!r}.",
                where=(first,),
            )


def refuse_splits(records: Records, chosen: Collection[str]) -> None:
    """Refuse a table of several splits. --where has already picked values in `chosen` columns."""
    _refuse_splits(_varied(records, Options()), {*chosen, *records.table.matched})


def _refuse_splits(varied: list["_Groups"], chosen: Collection[str]) -> None:
    for groups in varied:
        if groups.column.name not in chosen:
            splits.refuse_split(groups.records.table.name, groups.column.name, groups.values)


def _varied(records: Records, options: Options) -> list["_Groups"]:
    """Group by each column that has several values, unless --by or --model keeps them apart."""
    settled = [*records.by.values(), *(records.stacks[:1] if options.model else ())]
    varied = [_Groups(records, stack, options) for stack in records.stacks if len(stack.values) > 1]
    varied = [each for each in varied if 1 < len(each.present) <= _MOST_GROUPS]
    return [each for each in varied if not any(map(each.column.follows, settled))]


class _Groups(Struct, frozen=True, eq=False, dict=True):
    """The records, grouped by one column."""

    records: Records
    column: Column
    options: Options

    @cached_property
    def _samples(self) -> Floats | None:
        samples, wanted = self.records.samples, self.records.wanted
        if samples is None:
            return None if wanted is None else wanted.astype(float)
        return np.nan_to_num(samples) * (1 if wanted is None else wanted)

    @cached_property
    def _every_size(self) -> Floats:
        return np.bincount(self.column.codes, self._samples, len(self.column.values)).astype(float)

    @cached_property
    def present(self) -> Codes:
        """Return the groups, largest first. Empty cells and repeated headers make none."""
        is_group = ~self.column.values.is_in(["", *self._header]).to_numpy()
        order = np.argsort(-self._every_size, kind="stable")
        present: Codes = order[(is_group & (self._every_size > 0))[order]]
        return present

    @property
    def _header(self) -> list[str]:
        """List the column's name, unless it is a value in rows that are no repeated header."""
        records, name = self.records, self.column.name
        if name not in self.column.values:
            return []
        is_data = self.column.has([name])
        if (label := records.actual or records.predicted) is not None:
            is_data &= ~label.has([label.name])
        elif records.scores is not None:
            is_data &= ~np.isnan(records.scores.values).all(axis=1)
        return [] if is_data.any() else [name]

    @cached_property
    def values(self) -> list[str]:
        return self.column.values.gather(self.present).to_list()

    @cached_property
    def _counts(self) -> Floats:
        """Return the largest groups' samples of each actual class."""
        largest, actual = self.present[:_COMPARED_GROUPS], self.records.actual
        if actual is None:
            return self._every_size[largest, None]
        rank = np.full(len(self.column.values), len(largest))
        rank[largest] = range(len(largest))
        width = len(actual.values)
        cells = rank[self.column.codes] * width + actual.codes
        counts = np.bincount(cells, self._samples, (len(largest) + 1) * width)
        return counts.reshape(-1, width)[:-1].astype(float)

    def repeat_samples(self) -> bool:
        """Say whether the groups are models. A name such as `model` needs less other evidence."""
        name, counts, sizes = self.column.name, self._counts, self._every_size[self.present]
        fit = names.as_model(name)
        if sizes[1] < 2 or (fit is not Fit.CLEAR and names.is_resampling(name, self.values)):
            return False
        are_equal = sizes[0] == sizes[-1] and bool((counts == counts[0]).all())
        if fit and are_equal:
            return True
        # One model may have failed on some samples, but then it has no more of any class.
        are_nested = bool((counts <= counts[0]).all())
        ratio = sizes[1] / sizes[0]
        is_quick = sizes.sum() <= _QUICKLY_READ
        if not (is_quick or fit or (are_nested and ratio >= 0.9)):
            return False
        if not fit and (sizes[1] < _FEWEST_SAMPLES or self._are_occasions()):
            return False
        if not fit and are_equal and not repeats.are_numbered(self.values):
            evidence = repeats.equal_by_accident(counts[0], len(sizes))
            if evidence >= repeats.BEYOND_CHANCE:
                return True
        if "count" in self.records.source.columns:
            return bool(fit) and are_nested and ratio >= 0.8
        if (fit or ratio >= 0.4) and self._ids_repeat(sizes, is_named=bool(fit)):
            return True
        # Ids that do not repeat show that each model had samples of its own.
        has_ids = bool(fit) and any(map(names.is_sample_id, self._ids))
        are_alike = are_nested and not has_ids and (fit is Fit.CLEAR or ratio >= 0.8)
        return self._order_repeats(fit, are_alike)

    def _order_repeats(self, fit: Fit, are_alike: bool) -> bool:
        """Judge by the order of the rows. `are_alike` says that the counts would suit a stack."""
        if self._first_rows is None:
            return are_alike and fit is Fit.CLEAR
        groups, labels = self._first_rows
        evidence = repeats.shared_sequence(groups, labels) or 0
        if not fit:
            # Among many columns, one is the likelier to match by luck.
            luck = math.log2(max(len(self.records.table.columns) - 2, 1))
            return evidence >= repeats.BEYOND_CHANCE + luck
        is_stacked = are_alike and repeats.in_blocks(groups)
        return is_stacked or evidence >= repeats.BEYOND_CHANCE / 2

    def _are_occasions(self) -> bool:
        """Say whether the groups are several looks at one subject, such as a patient's visits."""
        if names.is_occasion(self.column.name):
            return True
        if self._first_rows is not None and repeats.in_blocks(self._first_rows[0]):
            return False
        has_subjects = any(map(names.is_subject, self.records.table.columns))
        return has_subjects or all(map(spelling.is_number, self.values))

    @cached_property
    def _first_rows(self) -> tuple[Codes, Codes] | None:
        """Return the groups and actual labels, in order, far enough to reach a second group."""
        table, actual = self.records.table, self.records.actual
        if table.remote or actual is None:
            return None
        columns = [self.column.name, actual.name]
        rows = table.head(columns, int(self._every_size.max()) + 2_000)
        rows = rows.filter(rows[columns[0]].cast(str).is_in(self.values))
        return repeats.codes_of(rows[columns[0]]), repeats.codes_of(rows[columns[1]])

    @cached_property
    def _ids(self) -> list[str]:
        table = self.records.table
        if self.options.id and (given := table.find(self.options.id)):
            return [given]
        stacks = {stack.name for stack in self.records.stacks}
        free = [name for name in self.records.unused_columns if name not in stacks]
        return id_columns(UnassignedColumns(table, free))

    def _ids_repeat(self, sizes: Floats, is_named: bool) -> bool:
        table, actual = self.records.table, self.records.actual
        shares = self._counts[0] / self._counts[0].sum()
        mixed = float(1 - shares @ shares)
        if not is_named and mixed * sizes[1] < 2:
            return False  # The labels would agree anyway.
        label = actual.name if actual else None
        return any(
            repeats.ids_repeat(table, self.column.name, key, label, sizes, mixed)
            for key in self._ids
        )
