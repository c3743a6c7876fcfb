"""Make each model's records in a single pass over the rows."""

from typing import Any, cast

import narwhals as nw
import numpy as np
import polars as pl

from reportgen.copying import replace
from reportgen.errors import InputError
from reportgen.provenance import Source
from reportgen.reading.columns import cells
from reportgen.reading.columns.roles import OutputColumns, Roles
from reportgen.reading.records import FEW_VALUES, Codes, Column, Records, code_type
from reportgen.reading.reduce.batches import grouped_rows
from reportgen.reading.reduce.binning import Binning
from reportgen.reading.reduce.column_checks import check_columns
from reportgen.reading.reduce.days import as_days
from reportgen.reading.reduce.grouping import Aliases, with_amounts
from reportgen.reading.reduce.number_columns import NumberColumns
from reportgen.reading.reduce.repeated_ids import RepeatedIds
from reportgen.reading.reduce.score_table import score_table
from reportgen.reading.scores import percentages
from reportgen.reading.table import ROW, Table
from reportgen.stats.arrays import Floats


def reduce(
    table: Table,
    roles: Roles,
    thresholds: tuple[float | str, ...] = (),
    *,
    keep_rows: bool = False,
    keep_unwanted: bool = False,
) -> list[Records]:
    """Return each model's records.

    Equal rows are grouped, unless they have exact scores or a continuous --by column, or
    `keep_rows` is set. With `keep_unwanted`, rows that fail --where are marked and not dropped.
    """
    roles = replace(roles, models=tuple(_lists_as_scores(table, each) for each in roles.models))
    check_columns(table, roles)
    aliases = Aliases.of(roles, with_keys=keep_rows)
    with table.refusing():
        binning = Binning(table, roles, aliases, thresholds) if table.remote else None
        numbers = NumberColumns(table, aliases)
        if binning:
            frame = binning.groups().with_columns(_encoded(aliases))
        else:
            keep_rows = keep_rows or any(_is_continuous(table, name) for name in roles.by)
            marked = keep_unwanted and bool(table.where)
            ids = RepeatedIds(table, roles.ids, merged=not (keep_rows or aliases.scores))
            frame = _read_locally(table, roles, aliases, numbers, ids, keep_rows, marked)
            if repeating := ids.found_in(frame):
                del frame
                roles = replace(roles, clusters=(*roles.clusters, *repeating), ids=())
                return reduce(table, roles, keep_rows=keep_rows, keep_unwanted=keep_unwanted)
            if numbers.revise(frame):
                frame = _read_locally(table, roles, aliases, numbers, ids, keep_rows, marked)
        if frame.is_empty():
            raise InputError(f"{table.name!r} has no rows.")
        texts = {
            name: _column(table, name, frame.drop_in_place(at))
            for name, at in aliases.texts.items()
        }
        shared = _records(table, roles, frame, texts, aliases.keys)
        found = [
            replace(
                shared,
                source=_source(table, roles, model),
                predicted=texts[model.predicted] if model.predicted else None,
                scores=score_table(table, frame, model, aliases, numbers, binning)
                if model.scores
                else None,
                notes=model.notes,
            )
            for model in roles.models
        ]
    return list(map(percentages.as_probabilities, found))


def _lists_as_scores(table: Table, model: OutputColumns) -> OutputColumns:
    """Treat lists of floats that are not one-hot as scores, even if the first hold only 0 and 1."""
    if model.predicted is None or model.scores:
        return model
    inner = getattr(table.sample(model.predicted).dtype, "inner", None)
    if inner is None or not inner.is_float():
        return model
    return replace(model, predicted=None, scores=(model.predicted,), scores_given=True)


def _is_continuous(table: Table, column: str) -> bool:
    """Tell whether a column holds fractions that hardly repeat, so that few rows would merge."""
    numbers = None if table.sample_is_whole else cells.numbers_in(table.sample(column))
    if numbers is None or not cells.has_fractions(numbers):
        return False
    return numbers.n_unique() >= 0.997 * table.sample_size


def _read_locally(
    table: Table,
    roles: Roles,
    aliases: Aliases,
    numbers: NumberColumns,
    ids: RepeatedIds,
    keep_rows: bool,
    marked: bool,
) -> pl.DataFrame:
    columns = [*aliases.columns, *ids.aliases]
    rows = table.rows(columns)
    if marked:
        rows = table.every_row(columns).with_columns(_wanted=table.wanted())
    if days := as_days(table, roles):
        rows = rows.with_columns(**days)
    typed = rows.to_native().select(
        *((ROW, "_wanted") if marked else (ROW,)),
        *(pl.col(name).alias(alias) for name, alias in aliases.texts.items()),
        *(pl.col(name).alias(alias) for name, alias in aliases.keys.items()),
        *numbers.parsed(),
        *ids.marks(),
    )
    if keep_rows or aliases.scores:
        read = with_amounts(nw.from_native(typed), aliases).to_native()
    else:
        read = grouped_rows(table, typed, aliases, [*ids.aliases.values()])
    return table.fetch(read.with_columns(_encoded(aliases)))


def _encoded(aliases: Aliases) -> list[pl.Expr]:
    # Each column has categories of its own, which leaves the caller's global ones alone.
    return [
        pl.col(alias).cast(pl.String).fill_null("").cast(pl.Categorical(pl.Categories.random()))
        for alias in aliases.texts.values()
    ]


def _column(table: Table, name: str, encoded: pl.Series) -> Column:
    is_text = table.typed and table.sample(name).dtype in (pl.String, pl.Categorical, pl.Enum)
    return Column(name, *_values_and_codes(encoded), all_occur=True, saved_as_text=is_text)


def _values_and_codes(encoded: pl.Series) -> tuple[pl.Series, Codes]:
    if len(encoded) <= FEW_VALUES:
        code_of: dict[str, int] = {}
        codes = [code_of.setdefault(text, len(code_of)) for text in encoded.to_list()]
        return pl.Series(list(code_of), dtype=pl.String), np.array(codes, code_type(len(code_of)))
    positions = encoded.to_physical()
    count = cast(int, positions.max()) + 1
    values = pl.int_range(count, dtype=pl.UInt32, eager=True).cat.to(encoded.dtype).cast(pl.String)
    small = pl.Int8 if code_type(count) is np.int8 else pl.Int32
    return values, positions.cast(small, wrap_numerical=True).to_numpy()  # They fit, unchecked.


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
        stacks=tuple(columns[name] for name in roles.stacks),
        clusters=tuple(columns[name] for name in roles.clusters),
        folds=tuple(columns[name] for name in roles.folds),
        keys={name: frame[alias] for name, alias in keys.items()},
        row=array(ROW),
        samples=amount("count"),
        weight=amount("weight"),
        squared_weight=array("squared_weight"),
        wanted=array("_wanted"),
        choices=table.choices,
    )


def _source(table: Table, roles: Roles, model: OutputColumns) -> Source:
    used: dict[str, tuple[str | None, ...]] = {
        "actual": (roles.actual,),
        "predicted": (model.predicted,),
        "score": model.scores,
        "count": (roles.count,),
        "weight": (roles.weight,),
    }
    columns = {role: tuple(filter(None, names)) for role, names in used.items() if any(names)}
    return Source(table.name, table.digest(), columns)
