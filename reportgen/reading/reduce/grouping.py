"""Count rows by their keys, in one Narwhals query that runs in Polars, Spark and DuckDB."""

from collections.abc import Sequence
from typing import Any, Self

import narwhals as nw
from msgspec import Struct

from reportgen.reading.columns.roles import Roles
from reportgen.reading.limits import LARGEST_COUNT, LARGEST_WEIGHT


class Aliases(Struct, frozen=True):
    """Our own names for the user's columns, as one may play two roles and be called anything.

    `texts`, `scores` and `keys` map a column to its alias, and `amounts` a role to its column.
    """

    texts: dict[str, str]
    scores: dict[str, str]
    keys: dict[str, str]
    amounts: dict[str, str]

    @classmethod
    def of(cls, roles: Roles, with_keys: bool) -> Self:
        def numbered(kind: str, columns: Sequence[str | None]) -> dict[str, str]:
            distinct = dict.fromkeys(filter(None, columns))
            return {name: f"_{kind}_{at}" for at, name in enumerate(distinct)}

        predicted = [model.predicted for model in roles.models]
        groups = (*roles.clusters, *roles.folds)
        amounts = {"count": roles.count, "weight": roles.weight}
        return cls(
            numbered("text", [roles.actual, *predicted, *roles.stacks, *roles.by, *groups]),
            numbered("score", [name for model in roles.models for name in model.scores]),
            numbered("key", roles.keys if with_keys else ()),
            {role: name for role, name in amounts.items() if name},
        )

    @property
    def columns(self) -> list[str]:
        return [*self.texts, *self.scores, *self.keys, *self.amounts.values()]


def with_amounts(rows: nw.LazyFrame[Any], aliases: Aliases) -> nw.LazyFrame[Any]:
    """Add what each row stands for, and whether its count and weight can be used."""
    if not (amounts := aliases.amounts):
        return rows
    count, weight = nw.col("count"), nw.col("weight")
    usable = {
        "count": count.is_between(0, LARGEST_COUNT) & (count.floor() == count),
        "weight": weight.is_between(0, LARGEST_WEIGHT),
    }
    rows = rows.with_columns(**{f"{role}_ok": usable[role].fill_null(False) for role in amounts})
    if "weight" not in amounts:
        return rows
    total = weight * count if "count" in amounts else weight
    return rows.with_columns(weight=total, squared_weight=total * weight)


def grouped(
    rows: nw.LazyFrame[Any], aliases: Aliases, keys: Sequence[str], *others: nw.Expr
) -> nw.LazyFrame[Any]:
    """Add up counts and weights by the keys. Rows whose amount is unusable are grouped apart."""
    amounts = aliases.amounts
    sums = [nw.col("count").sum() if "count" in amounts else nw.len().alias("count")]
    if "weight" in amounts:
        sums.append(nw.col("weight", "squared_weight").sum())
    groups = with_amounts(rows, aliases).group_by(*keys, *(f"{role}_ok" for role in amounts))
    return groups.agg(*sums, *others)
