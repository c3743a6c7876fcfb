"""Reduce a Spark or DuckDB table where it lives, putting its numbers into fine bins."""

import math
import operator
from collections.abc import Mapping
from functools import partial, reduce
from typing import Any

import narwhals as nw
import numpy as np
import polars as pl

from reportgen.provenance import DEFAULT_THRESHOLD
from reportgen.reading import float_precision
from reportgen.reading.columns import cells
from reportgen.reading.columns.roles import OutputColumns, Roles
from reportgen.reading.limits import MOST_PLAIN_NUMBERS
from reportgen.reading.reduce.days import as_days
from reportgen.reading.reduce.grouping import Aliases, grouped
from reportgen.reading.table import Table

_SCORE_BINS = 10_000
_SLICE_BINS = 100


class Binning:
    """The bins of a remote table's numbers.

    One or two scores a row are binned together with the labels. More would leave a bin for every
    row, so then the groups keep their mean scores, and `by_class` bins each one apart.
    """

    def __init__(
        self, table: Table, roles: Roles, aliases: Aliases, thresholds: tuple[float | str, ...]
    ) -> None:
        self._table, self._roles, self._aliases = table, roles, aliases
        cuts = [float(each) for each in thresholds if isinstance(each, float)]
        self._cuts = cuts or [DEFAULT_THRESHOLD]
        self._parts = {name: _parts_of(table, name, each) for name, each in aliases.scores.items()}
        self._precision = {
            part: float_precision.stored_in([table.sample(name)])
            for name, parts in self._parts.items()
            for part in parts
        }
        numbers = {key: part for each in self._parts.values() for key, part in each.items()}
        labels = (roles.actual, *roles.stacks, *(model.predicted for model in roles.models))
        banded = {
            aliases.texts[name]: nw.col(name).cast(nw.Float64)
            for name in roles.by
            if name not in (*labels, *roles.clusters, *roles.folds, *roles.dated)
            and _has_many_numbers(table.sample(name))
        }
        rows = table.rows(aliases.columns)
        self._spans = _spans(table, rows, numbers | banded)
        days = as_days(table, roles)
        texts = {alias: days.get(name, nw.col(name)) for name, alias in aliases.texts.items()}
        for key, values in banded.items():
            # The bands' edges are on the same grid, so rounding down moves no value across one.
            scale = _scale(self._spans[key], _SLICE_BINS)
            (name,) = (name for name, alias in aliases.texts.items() if alias == key)
            slack = float(np.finfo(float_precision.stored_in([table.sample(name)])).eps) / 2
            texts[key] = ((_finite(values) + values.abs() * slack) * scale + 1e-9).floor() / scale
        self._rows = rows.select(
            **texts,
            **{key: _finite(values) for key, values in numbers.items()},
            **{role: nw.col(name).cast(nw.Float64) for role, name in aliases.amounts.items()},
        )

    def _parts_in(self, model: OutputColumns) -> list[str]:
        return [part for name in model.scores for part in self._parts[name]]

    def _scale_of(self, model: OutputColumns) -> float:
        return _scale(max(self._spans[part] for part in self._parts_in(model)), _SCORE_BINS)

    def bin_width(self, model: OutputColumns) -> float:
        return 1 / self._scale_of(model)

    def groups(self) -> pl.DataFrame:
        """Return the counts, with a column for every alias."""
        keys: dict[str, nw.Expr] = {}
        sums: list[nw.Expr] = []
        middles: list[pl.Expr] = []
        for model in self._roles.models:
            if len(parts := self._parts_in(model)) > 2:
                keys |= _row_summary(parts)
                sums += [nw.col(part).mean() for part in parts]
                continue
            for part in parts:
                bins = self._bins(part, self._scale_of(model))
                keys, sums = keys | bins, sums + _bounds(part)
                middles.append(_middle(part, list(bins)))
        rows = self._rows.with_columns(**keys) if keys else self._rows
        query = grouped(rows, self._aliases, [*self._aliases.texts.values(), *keys], *sums)
        frame = self._table.fetch(query).with_columns(middles)
        lists = {self._aliases.scores[name]: list(parts) for name, parts in self._parts.items()}
        return frame.with_columns(
            pl.concat_list(parts).alias(alias) for alias, parts in lists.items() if parts != [alias]
        )

    def by_class(self, model: OutputColumns) -> pl.DataFrame | None:
        """Return counts by `position` among the scores, `actual` label and `score`."""
        if len(parts := self._parts_in(model)) <= 2 or self._roles.actual is None:
            return None
        actual = self._aliases.texts[self._roles.actual]
        index = [actual, *self._aliases.amounts]
        rows = self._rows.unpivot(parts, index=index, variable_name="part", value_name="score")
        bins = self._bins("score", self._scale_of(model))
        keys = ["part", actual, *bins]
        query = grouped(rows.with_columns(**bins), self._aliases, keys, *_bounds("score"))
        return self._table.fetch(query).with_columns(
            _middle("score", ["part", *bins]),
            position=pl.col("part").cast(pl.Enum(parts)).to_physical(),
            actual=pl.col(actual).cast(pl.String),
        )

    def _bins(self, part: str, scale: float) -> dict[str, nw.Expr]:
        score = nw.col(part)
        nearness = nw.min_horizontal(score.abs(), (1 - score).abs()).clip(1e-18, 0.01)
        # Whether the scores and the threshold are in percent is settled later, so allow for each.
        cuts = {
            each
            for cut in self._cuts
            for each in ((cut, 1), (cut, 100), (round(cut * 100, 13), 100))
        }
        stored = partial(float_precision.nearest, precision=self._precision.get(part, np.float64))
        above = [score >= stored(cut) for cut, _ in cuts]
        below = [
            score <= stored(round(whole - cut, 15 if whole == 1 else 13)) for cut, whole in cuts
        ]
        return {
            f"{part}_bin": (score * scale).floor(),
            # Probabilities crowd at 0 and 1, where log loss needs their order of magnitude too.
            f"{part}_tail": (nearness.log() * 50).floor(),
            # No bin straddles the threshold, whichever class's it is, so the matrix is exact.
            **{f"{part}_side_{at}": side for at, side in enumerate([*above, *below])},
        }


def _row_summary(parts: list[str]) -> dict[str, nw.Expr]:
    """Return the position of a row's highest score, and whether its scores sum to 1."""
    highest = nw.max_horizontal(*parts)
    tops = (nw.when(nw.col(part) == highest).then(at) for at, part in enumerate(parts))
    total = reduce(operator.add, map(nw.col, parts))
    return {
        f"{parts[0]}_top": nw.coalesce(*tops),
        f"{parts[0]}_total": (total.clip(0.9, 1.1) * 200).round(),
        f"{parts[0]}_lacking": total.is_null(),
    }


def _bounds(part: str) -> list[nw.Expr]:
    return [nw.col(part).min().alias(f"{part}_low"), nw.col(part).max().alias(f"{part}_high")]


def _middle(part: str, bins: list[str]) -> pl.Expr:
    """Return one score for all the rows of a bin, whatever their labels."""
    return ((pl.col(f"{part}_low").min() + pl.col(f"{part}_high").max()) / 2).over(bins).alias(part)


def _parts_of(table: Table, name: str, alias: str) -> dict[str, nw.Expr]:
    """Return a column of scores, or each position in a column of lists."""
    sample = table.sample(name)
    if sample.dtype == pl.String or not cells.holds_lists(sample):
        return {alias: nw.col(name).cast(nw.Float64)}
    width = max(map(len, sample.drop_nulls()), default=1)
    lists = nw.col(name).cast(nw.List(nw.Float64))
    # A list of another length than the first ones counts as missing.
    is_regular = lists.list.len() == width
    return {f"{alias}_{at}": nw.when(is_regular).then(lists.list.get(at)) for at in range(width)}


def _has_many_numbers(sample: pl.Series) -> bool:
    return sample.dtype.is_numeric() and sample.n_unique() > MOST_PLAIN_NUMBERS


def _finite(values: nw.Expr) -> nw.Expr:
    return nw.when(values.is_finite()).then(values)


def _spans(
    table: Table, rows: nw.LazyFrame[Any], numbers: Mapping[str, nw.Expr]
) -> dict[str, float]:
    if not numbers:
        return {}
    finite = rows.select(**{key: _finite(each) for key, each in numbers.items()})
    spans = finite.select(**{key: nw.col(key).max() - nw.col(key).min() for key in numbers})
    return {key: span or 1.0 for key, span in table.fetch(spans).row(0, named=True).items()}


def _scale(span: float, bins: int) -> float:
    """Return the bins per unit: the power of ten that cuts a span into about this many."""
    return float(10.0 ** min(round(math.log10(bins / span) + 0.2), 12))
