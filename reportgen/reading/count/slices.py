"""Assign each record to its slices, for --by and --intersect."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import polars as pl

from reportgen.copying import replace
from reportgen.errors import InputError, OptionError
from reportgen.message import message
from reportgen.options import Options
from reportgen.reading import limits, spelling
from reportgen.reading.columns import cells
from reportgen.reading.columns.notation import Notation
from reportgen.reading.count.by_period import in_periods
from reportgen.reading.records import Column, ReadingLog, Records, code_type
from reportgen.stats.arrays import Floats

MISSING = "(missing)"
_BANDS = 4
_CROSS = " × "


def sliced(records: Records, options: Options, log: ReadingLog) -> Records:
    """Return the records with each `by` column's values replaced by its slices, in order."""
    if options.intersect and len(records.by) < 2:
        raise OptionError("--intersect crosses slices, so it needs at least two --by columns.")
    by = {name: _slices(column, records, options, log) for name, column in records.by.items()}
    if options.intersect:
        crossed = _crossed(by)
        by[crossed.name] = crossed
    total = 0
    for name, column in by.items():
        total += len(column.values)
        if total > limits.MOST_SLICES:
            raise limits.too_many_slices(name)
    return replace(records, by=by)


def _slices(column: Column, records: Records, options: Options, log: ReadingLog) -> Column:
    texts = cells.tidy(column.values)
    is_empty = texts.is_in(["", *map(spelling.clean, options.missing)]).to_numpy() | ~column.occurs
    is_na = texts.is_in(list(spelling.EMPTY_SPELLINGS)).to_numpy()
    numbers, notation = _numbers(texts.set(pl.Series(is_empty | is_na), None))
    if numbers is not None and "" not in options.missing:
        is_empty |= is_na
    is_many = numbers is not None and (~is_empty).sum() > limits.MOST_PLAIN_NUMBERS
    if dated := in_periods(column, is_empty | is_na, records, options):
        period, names, lookup = dated
        log.choices.append(message("slices_by_period", column=column.name, period=period))
    # Numbers with leading zeros are codes, not amounts.
    elif (
        numbers is not None and is_many and not texts.filter(~is_empty).str.contains(r"^0\d").any()
    ):
        if notation.doubt:
            has_it = texts.str.contains(notation.doubt, literal=True).to_numpy()[column.codes]
            place = records.place(has_it) if has_it.any() else repr(records.table.name)
            raise InputError(notation.question(column.name, place))
        sizes = np.bincount(column.codes, records.samples, len(texts)).astype(np.float64)
        names, lookup = _bands(np.where(is_empty, np.nan, numbers), sizes, records.table.remote)
        log.choices.append(message("slices_banded", column=column.name, count=len(names)))
    else:
        distinct = texts.filter(~is_empty & (texts != MISSING).to_numpy()).unique()
        if len(distinct) > limits.MOST_SLICES:
            raise limits.too_many_slices(column.name)
        names = spelling.natural_order(distinct)
        if numbers is not None and notation.thousands:
            values = dict(zip(texts, np.nan_to_num(numbers, nan=np.inf), strict=True))
            names.sort(key=values.__getitem__)
        positions = texts.cast(pl.Enum(names), strict=False).to_physical().cast(pl.Int32)
        lookup = np.where(is_empty, len(names), positions.fill_null(len(names)).to_numpy())
    if (lookup[column.occurs] == len(names)).any():
        names.append(MISSING)
    codes = lookup.astype(code_type(len(names)))[column.codes]
    return Column(column.name, pl.Series(names, dtype=pl.String), codes)


def _numbers(texts: pl.Series) -> tuple[Floats | None, Notation]:
    """Parse the texts, unless one that is not null is no number."""

    def parsed(some: pl.Series, notation: Notation) -> Floats | None:
        numbers = pl.select(notation.number(pl.lit(some))).to_series().fill_nan(None)
        return numbers.to_numpy() if numbers.null_count() == some.null_count() else None

    first = texts.head(1000)
    if (quick := Notation.proposed(first)) and (numbers := parsed(texts, quick)) is not None:
        return numbers, quick
    if parsed(first, Notation()) is None:
        return None, Notation()
    notation = Notation.of(texts)
    return parsed(texts, notation), notation


def _bands(numbers: Floats, sizes: Floats, exact_edges: bool) -> tuple[list[str], np.ndarray]:
    """Return the names of the bands, and each number's band: one past the last for NaN."""
    known = np.isfinite(numbers) & (sizes > 0)
    shares = np.arange(1, _BANDS) / _BANDS + 1e-12
    order = np.argsort(numbers[known])
    ordered, below = numbers[known][order], np.cumsum(sizes[known][order])
    at = np.searchsorted(below, shares * below[-1])
    # A value that fills a whole quartile still gets a band apart from those above it.
    lowest = np.searchsorted(ordered, ordered[0], "right")
    edges = np.unique(ordered[np.clip(at, lowest, len(ordered) - 1)])
    if not exact_edges:
        edges = _rounded(edges, ordered)
    shown = [np.format_float_positional(edge, trim="-") for edge in edges]
    names = [f"< {shown[0]}", *(f"{a} to < {b}" for a, b in pairwise(shown)), f"≥ {shown[-1]}"]
    return names, np.where(np.isnan(numbers), len(names), np.searchsorted(edges, numbers, "right"))


def _rounded(edges: Floats, ordered: Floats) -> Floats:
    """Return the edges with as few digits as keep every band's share of the values within 1%."""
    ranks = np.searchsorted(ordered, edges)
    for digits in range(3, 16):
        rounded = np.array([float(f"{edge:.{digits}g}") for edge in edges])
        moved = np.searchsorted(ordered, rounded)
        if np.abs(moved - ranks).max() <= len(ordered) / 100 and np.diff([0, *moved]).min() > 0:
            return rounded
    return edges


def _crossed(by: Mapping[str, Column]) -> Column:
    first, *others = by.values()
    for column in others:
        width = len(column.values)
        pairs = first.codes.astype(np.int32) * width + column.codes
        occurs = np.zeros(len(first.values) * width, np.bool_)
        occurs[pairs] = True
        name = f"{first.name}{_CROSS}{column.name}"
        if occurs.sum() > limits.MOST_SLICES:
            raise limits.too_many_slices(name)
        left, right = np.divmod(np.flatnonzero(occurs), width)
        values = first.values.gather(left) + _CROSS + column.values.gather(right)
        first = Column(name, values, (np.cumsum(occurs, dtype=np.int32) - 1)[pairs])
    return first
