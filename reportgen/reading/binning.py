"""Numbers in a Spark or DuckDB table reduced to fine bins, so that only aggregates leave it."""

import math
from collections.abc import Mapping
from typing import Any

import narwhals as nw
import polars as pl

from reportgen.reading import cells
from reportgen.reading.roles import Outputs, Roles
from reportgen.reading.slicing import MOST_PLAIN_NUMBERS
from reportgen.reading.table import Table

_SCORE_BINS = 10_000
_SLICE_BINS = 100
_DEFAULT_CUT = 0.5


class Bins:
    """The grouping keys for a remote table's labels, slices and scores, and the way back."""

    def __init__(
        self,
        table: Table,
        roles: Roles,
        texts: Mapping[str, str],
        scores: Mapping[str, str],
        threshold: float | str | None,
    ) -> None:
        self._texts, self._scores = texts, scores
        self._cut = threshold if isinstance(threshold, float) else _DEFAULT_CUT
        self._parts = {alias: _parts_of(table, name, alias) for name, alias in scores.items()}
        self._numbers = {key: part for each in self._parts.values() for key, part in each.items()}
        labels = (roles.actual, roles.stack, *(model.predicted for model in roles.models))
        many = {
            texts[name]: nw.col(name).cast(nw.Float64)
            for name in roles.by
            if table.sample[name].dtype.is_numeric()
            and table.sample[name].n_unique() > MOST_PLAIN_NUMBERS
            and name not in labels
        }
        spans = _spans(table, [*scores, *roles.by], self._numbers | many)
        self._scale = {key: _scale(spans[key], _SCORE_BINS) for key in self._numbers}
        # The bands' edges are on the same grid, so rounding down moves no value across one.
        self._coarse = {
            key: (values * (scale := _scale(spans[key], _SLICE_BINS)) + 1e-9).floor() / scale
            for key, values in many.items()
        }

    @property
    def keys(self) -> list[str]:
        return [*self._texts.values(), *(key for part in self._numbers for key in _keys_of(part))]

    @property
    def bounds(self) -> list[nw.Expr]:
        lows = [nw.col(part).min().alias(f"{part}_low") for part in self._numbers]
        return lows + [nw.col(part).max().alias(f"{part}_high") for part in self._numbers]

    def width_of(self, model: Outputs) -> float | None:
        parts = [part for name in model.scores for part in self._parts[self._scores[name]]]
        return max((1 / self._scale[part] for part in parts), default=None)

    def typed(self, rows: nw.LazyFrame[Any], amounts: Mapping[str, str]) -> nw.LazyFrame[Any]:
        rows = rows.select(
            **{alias: self._coarse.get(alias, nw.col(name)) for name, alias in self._texts.items()},
            **{part: _finite(values) for part, values in self._numbers.items()},
            **{role: nw.col(name).cast(nw.Float64) for role, name in amounts.items()},
        )
        keys = {}
        for part, scale in self._scale.items():
            # No bin straddles the threshold, whichever class's it is, so the matrix is exact.
            score = nw.col(part)
            sides = ((score * scale).floor(), score >= self._cut, score <= round(1 - self._cut, 15))
            keys |= dict(zip(_keys_of(part), sides, strict=True))
        return rows.with_columns(**keys) if keys else rows

    def values(self, groups: pl.DataFrame) -> pl.DataFrame:
        """Give all the rows of a bin one score, midway between its lowest and its highest."""

        def middle(part: str) -> pl.Expr:
            low, high = pl.col(f"{part}_low").min(), pl.col(f"{part}_high").max()
            return ((low + high) / 2).over(_keys_of(part))

        return groups.with_columns(
            **{
                alias: middle(alias) if alias in parts else pl.concat_list(map(middle, parts))
                for alias, parts in self._parts.items()
            }
        )


def _parts_of(table: Table, name: str, alias: str) -> dict[str, nw.Expr]:
    """A column of scores, or each position in a column of lists."""
    sample = table.sample[name]
    if sample.dtype == pl.String or not cells.holds_lists(sample):
        return {alias: nw.col(name).cast(nw.Float64)}
    width = max(map(len, sample.drop_nulls()), default=1)
    return {f"{alias}_{at}": nw.col(name).list.get(at).cast(nw.Float64) for at in range(width)}


def _keys_of(part: str) -> tuple[str, str, str]:
    return f"{part}_bin", f"{part}_above", f"{part}_below"


def _finite(values: nw.Expr) -> nw.Expr:
    return nw.when(values.is_finite()).then(values)


def _spans(table: Table, columns: list[str], numbers: Mapping[str, nw.Expr]) -> dict[str, float]:
    if not numbers:
        return {}
    finite = table.rows(columns).select(**{key: _finite(each) for key, each in numbers.items()})
    spans = finite.select(**{key: nw.col(key).max() - nw.col(key).min() for key in numbers})
    return {key: span or 1.0 for key, span in table.fetch(spans).row(0, named=True).items()}


def _scale(span: float, bins: int) -> float:
    """Bins per unit: the power of ten that cuts a span into about this many."""
    return float(10.0 ** round(math.log10(bins / span) + 0.3))
