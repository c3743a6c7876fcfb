"""Sample the columns that have no role."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

import narwhals as nw
import polars as pl
from msgspec import Struct

from reportgen.errors import InputError
from reportgen.reading import spelling
from reportgen.reading.columns import cells
from reportgen.reading.table import Table

_FIRST_ROWS = 1_000
_MOST_REMOTE_VALUES = 100
_MOST_FETCHED = 8
_COMPARED_AT_ONCE = 256

Pairs = Counter[tuple[str, str]]


class UnassignedColumns(Struct, frozen=True, eq=False, dict=True):
    """The first rows of some columns, less those that are nested or cannot be read.

    From a remote table only distinct values are fetched. A column is fetched if it has few, and
    either `named` accepts its name or `pattern` matches most of its cells. Those that most often
    equal the column `like` come first.
    """

    table: Table
    columns: Sequence[str]
    named: Callable[[str], object] = lambda _: False
    pattern: str | None = None
    like: str | None = None

    @cached_property
    def distinct(self) -> dict[str, int]:
        """Count the distinct values in each column's first rows."""
        if not self.table.remote:
            return {name: sample.n_unique() for name, sample in self.samples.items()}
        return self._aggregated({name: nw.col(name).n_unique() for name in self._plain})

    @cached_property
    def samples(self) -> dict[str, pl.Series]:
        table = self.table
        if table.remote:
            found = {
                name: self._first_values(name) for name in self._worth_fetching()[:_MOST_FETCHED]
            }
        elif table.columnar:
            found = self._heads(self.columns if table.scan_head else list(self._plain))
        else:
            found = {name: table.sample(name) for name in self.columns}
        return {name: sample for name, sample in found.items() if cells.has_text_form(sample)}

    def few(self, most: int) -> dict[str, pl.Series]:
        """Return the samples of the columns that start with at most so many values."""
        return {name: each for name, each in self.samples.items() if self.distinct[name] <= most}

    @cached_property
    def matches(self) -> dict[str, int]:
        """Count the first rows in which each column equals the column `like`."""
        other = self.like
        if other is None or not cells.has_text_form(sample := self.table.sample(other)):
            return dict.fromkeys(self.distinct, 0)
        if not self.table.remote:
            counts = _count_equal(list(self.samples.values()), sample)
            return dict(zip(self.samples, counts, strict=True))

        def same(name: str) -> nw.Expr:
            are_numbers = sample.dtype.is_numeric() and self._plain[name].is_numeric()
            kind = nw.Float64 if are_numbers else nw.String
            return (nw.col(name).cast(kind) == nw.col(other).cast(kind)).cast(nw.Int64).sum()

        return self._aggregated({name: same(name) for name in self._plain}, other)

    def varying_within(self, key: str) -> list[str]:
        """List the columns of few values that differ between the rows of the first id."""
        table, others = self.table, [name for name in self._plain if name != key]
        first = table.rows([key]).select(nw.col(key)).head(1)
        rows = table.rows([key, *others]).join(first, on=key, how="semi")
        counts = (nw.col(name).n_unique().alias(f"_{at}") for at, name in enumerate(others))
        size, *found = table.fetch(rows.select(nw.len(), *counts)).row(0)
        varying = (name for name, count in zip(others, found, strict=True) if count > 1)
        return [name for name in varying if self.distinct[name] <= size]

    @cached_property
    def _plain(self) -> dict[str, nw.dtypes.DType]:
        if not self.columns:
            return {}
        with self.table.refusing():
            schema = self.table.every_row(self.columns).collect_schema()
        texts = (nw.String, nw.Categorical, nw.Enum, nw.Boolean)
        types = {name: schema[name] for name in self.columns}
        return {name: each for name, each in types.items() if each.is_numeric() or each in texts}

    def _aggregated(self, totals: dict[str, nw.Expr], *others: str) -> dict[str, int]:
        if not totals:
            return {}
        first = self.table.rows([*totals, *others]).head(_FIRST_ROWS)
        query = first.select(total.alias(f"_{at}") for at, total in enumerate(totals.values()))
        found = self.table.fetch(query).row(0)
        return {name: int(total or 0) for name, total in zip(totals, found, strict=True)}

    def _worth_fetching(self) -> list[str]:
        few = [name for name, count in self.distinct.items() if count <= _MOST_REMOTE_VALUES]
        named, others = list(filter(self.named, few)), [n for n in few if not self.named(n)]
        if self.pattern is None:
            return named
        texts = {name: nw.col(name).cast(nw.String).str.to_lowercase() for name in others}
        votes = {
            name: (2 * text.str.contains(self.pattern).cast(nw.Int64) - 1).sum()
            for name, text in texts.items()
        }
        matched = [name for name, vote in self._aggregated(votes).items() if vote > 0]
        return named + sorted(matched, key=lambda name: -self.matches[name])

    def _first_values(self, name: str) -> pl.Series:
        first = self.table.rows([name]).head(_FIRST_ROWS).select(value=nw.col(name))
        return self.table.fetch(first.unique().head(_MOST_REMOTE_VALUES))["value"].alias(name)

    def _heads(self, columns: Sequence[str]) -> dict[str, pl.Series]:
        with suppress(InputError):
            if columns:
                return self.table.head(columns, _FIRST_ROWS).select(columns).rechunk().to_dict()
        if len(columns) < 2:
            return {}
        # One column that cannot be read must neither stop the report nor hide the others.
        middle = len(columns) // 2
        return self._heads(columns[:middle]) | self._heads(columns[middle:])


def _count_equal(samples: Sequence[pl.Series], other: pl.Series) -> Iterator[int]:
    """Count each sample's cells that equal the other's. A query for each would be slow."""
    texts = cells.tidy(other)
    for start in range(0, len(samples), _COMPARED_AT_ONCE):
        batch = [each.cast(pl.String) for each in samples[start : start + _COMPARED_AT_ONCE]]
        joined = cells.tidy(pl.concat(batch, rechunk=True))
        is_equal = joined == pl.concat([texts] * len(batch), rechunk=True)
        yield from is_equal.to_numpy().reshape(len(batch), len(texts)).sum(axis=1).tolist()


def pattern_of(classes: Collection[str]) -> str:
    """Match these classes in lower case, after any prefix, and whole numbers as floats too."""
    spellings = {*classes, *spelling.pair_synonyms(classes)}
    spellings |= {"1", "0", "true", "false"} if spelling.conventional_positive(classes) else set()
    return rf"^(.*_)?({'|'.join(map(re.escape, sorted(spellings)))})(\.0)?$"


def pair_counts(table: Table, first: str, second: str) -> Pairs:
    """Count all rows by their labels in two columns, as loose keys. Empty cells are left out."""
    rows = table.rows([first, second]).select(a=nw.col(first), b=nw.col(second))
    groups = table.fetch(rows.group_by("a", "b").agg(nw.len()))
    groups = groups.filter(cells.filled(groups["a"]) & cells.filled(groups["b"]))
    pairs: Pairs = Counter()
    for one, other, count in groups.cast({"a": pl.String, "b": pl.String}).iter_rows():
        pairs[spelling.key_of(one), spelling.key_of(other)] += count
    return pairs


def sides(pairs: Pairs) -> tuple[Counter[str], Counter[str]]:
    """Count the rows by each column alone."""
    first, second = Counter[str](), Counter[str]()
    for (one, other), count in pairs.items():
        first[one] += count
        second[other] += count
    return first, second


def is_recoding(pairs: Pairs) -> bool:
    """Say whether each label of one column always goes with the same label of the other."""
    first, second = sides(pairs)
    return len(pairs) == len(first) == len(second) > 1


def agreement(pairs: Pairs) -> tuple[float, float]:
    """Return the share of rows with equal labels, and the share that chance would give."""
    first, second = sides(pairs)
    total = max(pairs.total(), 1)
    by_chance = sum(count * second[label] for label, count in first.items()) / total**2
    return sum(pairs[label, label] for label in first) / total, by_chance


def beats_chance(pairs: Pairs, least_kappa: float) -> bool:
    """Say whether two columns agree this well, and by over two standard errors."""
    agreed, by_chance = agreement(pairs)
    error = (by_chance * (1 - by_chance) / max(pairs.total(), 1)) ** 0.5
    return bool(agreed - by_chance > max(least_kappa * (1 - by_chance), 2 * error))
