"""The one pass over the rows. The same grouping runs in Polars, Spark and DuckDB."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np
import polars as pl

from reportgen.errors import InputError
from reportgen.reading import binning, cells, limits
from reportgen.reading.records import Column, Records, ScoreTable, code_type
from reportgen.reading.roles import Outputs, Roles
from reportgen.reading.table import ROW, Table
from reportgen.reading.tally import Source
from reportgen.stats.arrays import Floats

_LARGEST_COUNT = 1e15
_LARGEST_WEIGHT = 1e100  # Its square must be finite.


def reduce(
    table: Table,
    roles: Roles,
    threshold: float | str | None = None,
    *,
    keep_rows: bool = False,
    keep_unwanted: bool = False,
) -> list[Records]:
    """Each model's records. Rows are grouped, unless they must be paired or carry exact scores."""
    _check_columns(table, roles)
    labels = [roles.actual, *(model.predicted for model in roles.models), roles.stack, *roles.by]
    texts = _aliases("text", [name for name in labels if name])
    scores = _aliases("score", [name for model in roles.models for name in model.scores])
    keys = _aliases("key", roles.keys if keep_rows else ())
    amounts = {role: name for role in ("count", "weight") if (name := getattr(roles, role))}
    needed = [*texts, *scores, *keys, *amounts.values()]
    with table.refusing():
        if table.remote:
            bins = binning.Bins(table, roles, texts, scores, threshold)
            rows = _with_amounts(bins.typed(table.rows(needed), amounts), amounts)
            frame = bins.values(table.fetch(_grouped(rows, bins.keys, amounts, bins.bounds)))
        else:
            rows = table.every_row(needed) if keep_unwanted else table.rows(needed)
            if keep_unwanted := keep_unwanted and bool(table.where):
                rows = rows.with_columns(_wanted=table.wanted())
            typed = _typed(table, rows.to_native(), texts, scores, keys, amounts, keep_unwanted)
            rows = _with_amounts(nw.from_native(typed), amounts)
            if not (keep_rows or scores):
                rows = _grouped(rows, [*texts.values()], amounts, [nw.col(ROW).min()])
            frame = table.fetch(nw.from_native(rows.to_native().with_columns(_encoded(texts))))
        frame = frame.with_columns(_encoded(texts)) if table.remote else frame
    if frame.is_empty():
        raise InputError(f"{table.name!r} has no rows.")
    columns = {name: _column(name, frame.drop_in_place(alias)) for name, alias in texts.items()}
    shared = _records(table, roles, frame, columns, keys)
    return [
        replace(
            shared,
            source=_source(table, roles, model),
            predicted=columns[model.predicted] if model.predicted else None,
            scores=_score_table(
                frame, model, scores, bins.width_of(model) if table.remote else None
            ),
            notes=model.notes,
        )
        for model in roles.models
    ]


def _aliases(kind: str, columns: Sequence[str]) -> dict[str, str]:
    """Names of our own, as one column may play two roles and a user's name may be anything."""
    return {name: f"_{kind}_{at}" for at, name in enumerate(dict.fromkeys(columns))}


def _check_columns(table: Table, roles: Roles) -> None:
    for name in filter(None, (roles.actual, *(model.predicted for model in roles.models))):
        if not cells.has_text_form(table.sample[name]):
            raise InputError(
                f"The column {name!r} of {table.name!r} holds lists or other multilabel values. "
                "Give one label per sample, or name another column with --actual or --predicted."
            )
        if limits.exceeds(table, name, limits.MOST_CLASSES):
            raise limits.too_many_classes(table, name)
    for name in filter(None, (*roles.by, *roles.keys, roles.stack, roles.count, roles.weight)):
        if not cells.has_text_form(table.sample[name]):
            raise InputError(f"The column {name!r} of {table.name!r} must hold one value a row.")
    for name in roles.by:
        is_text = cells.numbers_in(table.sample[name]) is None
        if is_text and limits.exceeds(table, name, limits.MOST_SLICES):
            raise limits.too_many_slices(name)
    if roles.weight and cells.could_be_thousands(table.sample[roles.weight]):
        raise InputError(
            f"The commas in the --weight column {roles.weight!r} of {table.name!r} could mark "
            "thousands or decimals. Write the weights with a decimal point and no commas."
        )


def _typed(
    table: Table,
    rows: pl.LazyFrame,
    texts: dict[str, str],
    scores: dict[str, str],
    keys: dict[str, str],
    amounts: dict[str, str],
    with_wanted: bool,
) -> pl.LazyFrame:
    def score(name: str) -> pl.Expr:
        sample = table.sample[name]
        parse = cells.number_list if cells.holds_lists(sample) else cells.number
        return parse(pl.col(name), sample)

    parsers = {"count": cells.whole_number, "weight": cells.number}
    return rows.select(
        ROW,
        *["_wanted"] * with_wanted,
        *(pl.col(name).alias(alias) for name, alias in (*texts.items(), *keys.items())),
        *(score(name).alias(alias) for name, alias in scores.items()),
        **{role: parsers[role](pl.col(name), table.sample[name]) for role, name in amounts.items()},
    )


def _with_amounts(rows: nw.LazyFrame[Any], amounts: dict[str, str]) -> nw.LazyFrame[Any]:
    """Add what each row stands for, and whether its count and weight can be used."""
    if not amounts:
        return rows
    count, weight = nw.col("count"), nw.col("weight")
    usable = {
        "count": count.is_between(0, _LARGEST_COUNT) & (count.floor() == count),
        "weight": weight.is_between(0, _LARGEST_WEIGHT),
    }
    rows = rows.with_columns(**{f"{role}_ok": usable[role].fill_null(False) for role in amounts})
    if "weight" not in amounts:
        return rows
    total = weight * count if "count" in amounts else weight
    return rows.with_columns(weight=total, square=total * weight)


def _grouped(
    rows: nw.LazyFrame[Any], keys: list[str], amounts: dict[str, str], others: Sequence[nw.Expr]
) -> nw.LazyFrame[Any]:
    sums = [nw.col("count").sum() if "count" in amounts else nw.len().alias("count")]
    if "weight" in amounts:
        sums.append(nw.col("weight", "square").sum())
    return rows.group_by(*keys, *(f"{role}_ok" for role in amounts)).agg(*sums, *others)


def _encoded(texts: dict[str, str]) -> list[pl.Expr]:
    # Each column has categories of its own, which leaves the caller's global ones alone.
    return [
        pl.col(alias).cast(pl.String).fill_null("").cast(pl.Categorical(pl.Categories.random()))
        for alias in texts.values()
    ]


def _column(name: str, encoded: pl.Series) -> Column:
    assert isinstance(encoded.dtype, pl.Categorical)
    values = encoded.dtype.categories.to_series().fill_null("")
    small = pl.Int8 if code_type(len(values)) is np.int8 else pl.Int32
    return Column(name, values, encoded.to_physical().cast(small).to_numpy())


def _records(
    table: Table,
    roles: Roles,
    frame: pl.DataFrame,
    columns: dict[str, Column],
    keys: dict[str, str],
) -> Records:
    def array(name: str) -> Any:
        return frame.drop_in_place(name).to_numpy() if name in frame.columns else None

    def amount(role: str) -> Floats | None:
        values, usable = array(role), array(f"{role}_ok")
        if values is None:
            return None
        return np.asarray(values if usable is None else np.where(usable, values, np.nan), float)

    return Records(
        table,
        Source(table.name),
        len(frame),
        actual=columns[roles.actual] if roles.actual else None,
        by={name: columns[name] for name in roles.by},
        stack=columns[roles.stack] if roles.stack else None,
        keys={name: frame[alias] for name, alias in keys.items()},
        row=array(ROW),
        samples=amount("count"),
        weight=amount("weight"),
        square=array("square"),
        wanted=array("_wanted"),
        choices=table.choices,
    )


def _source(table: Table, roles: Roles, model: Outputs) -> Source:
    single = {
        "actual": roles.actual,
        "predicted": model.predicted,
        "score": None,
        "count": roles.count,
        "weight": roles.weight,
    }
    columns = {role: (name,) if name else () for role, name in single.items()}
    columns["score"] = model.scores  # type: ignore[assignment]
    return Source(table.name, table.digest(), {role: c for role, c in columns.items() if c})


def _score_table(
    frame: pl.DataFrame, model: Outputs, aliases: dict[str, str], bin_width: float | None
) -> ScoreTable | None:
    if not model.scores:
        return None
    columns = frame.select(aliases[name] for name in model.scores)
    is_list = any(dtype == pl.List for dtype in columns.dtypes)
    if is_list and columns.width > 1:
        raise InputError("A column that holds lists of scores must be the only --score.")
    values = _unlisted(columns.to_series()) if is_list else columns.to_numpy()
    return ScoreTable(model.scores, values, is_list, model.scores_given, bin_width)


def _unlisted(lists: pl.Series) -> Floats:
    """A row per list. One of unusual length counts as missing."""
    lengths = lists.list.len().fill_null(0).to_numpy()
    width = max(int(np.bincount(lengths[lengths > 0], minlength=1).argmax()), 1)
    values = np.full((len(lists), width), np.nan)
    if (regular := lengths == width).any():
        numbers = lists.filter(regular).explode(empty_as_null=True).to_numpy()
        values[regular] = numbers.reshape(-1, width)
    return values
