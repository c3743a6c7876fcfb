"""--by and --intersect: the slice that each record is in."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl

from reportgen.errors import OptionError
from reportgen.options import Options
from reportgen.reading import cells, limits, spelling
from reportgen.reading.records import Account, Column, Records, code_type
from reportgen.stats.arrays import Floats

MISSING = "(missing)"
MOST_PLAIN_NUMBERS = 20
_BANDS = 4
_CROSS = " × "


def sliced(records: Records, options: Options, account: Account) -> Records:
    """The records with each `by` column's values replaced by its slices, in order."""
    if options.intersect and len(records.by) < 2:
        raise OptionError("--intersect crosses slices, so it needs at least two --by columns.")
    by = {name: _slices(column, records, options, account) for name, column in records.by.items()}
    if options.intersect:
        crossed = _crossed(by)
        by[crossed.name] = crossed
    total = 0
    for name, column in by.items():
        total += len(column.values)
        if total > limits.MOST_SLICES:
            raise limits.too_many_slices(name)
    return replace(records, by=by)


def _slices(column: Column, records: Records, options: Options, account: Account) -> Column:
    texts = cells.tidy(column.values)
    is_empty = texts.is_in(["", *map(spelling.clean, options.missing)]).to_numpy() | ~column.occurs
    numbers = pl.select(cells.number(pl.lit(texts), texts.head(1000))).to_series().to_numpy()
    is_na = texts.is_in(list(spelling.EMPTY_SPELLINGS)).to_numpy()
    is_numeric = bool((is_empty | is_na | ~np.isnan(numbers)).all())
    if is_numeric and "" not in options.missing:
        is_empty |= is_na
    is_zero_padded = texts.head(1000).str.contains(r"^0\d").any()  # Codes, not amounts.
    if is_numeric and not is_zero_padded and (~is_empty).sum() > MOST_PLAIN_NUMBERS:
        sizes = np.bincount(column.codes, records.samples, len(texts)).astype(np.float64)
        names, lookup = _bands(np.where(is_empty, np.nan, numbers), sizes, records.table.remote)
        account.choices.append(f"{column.name!r} was cut into {len(names)} bands at its quartiles.")
    else:
        distinct = texts.filter(~is_empty & (texts != MISSING).to_numpy()).unique()
        if len(distinct) > limits.MOST_SLICES:
            raise limits.too_many_slices(column.name)
        names = spelling.natural_order(distinct)
        positions = texts.cast(pl.Enum(names), strict=False).to_physical().cast(pl.Int32)
        lookup = np.where(is_empty, len(names), positions.fill_null(len(names)).to_numpy())
    if (lookup[column.occurs] == len(names)).any():
        names.append(MISSING)
    codes = lookup.astype(code_type(len(names)))[column.codes]
    return Column(column.name, pl.Series(names, dtype=pl.String), codes)


def _bands(numbers: Floats, sizes: Floats, exact_edges: bool) -> tuple[list[str], np.ndarray]:
    """The names of the bands, and each number's band: one past the last for NaN."""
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
    """The edges with as few digits as keep every band's share of the values within 1%."""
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
