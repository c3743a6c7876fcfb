"""Find the roles that all models share: counts, weights, slices, ids, clusters and folds."""

import polars as pl

from reportgen.copying import replace
from reportgen.reading.columns import cells, group_columns, names
from reportgen.reading.columns.column_pool import ColumnPool
from reportgen.reading.columns.roles import OutputColumns, Roles
from reportgen.reading.columns.stack_columns import propose_stacks
from reportgen.reading.questions import Question


def with_shared_roles(
    pool: ColumnPool,
    actual: str | None = None,
    models: tuple[OutputColumns, ...] = (OutputColumns(),),
) -> Roles:
    """Return every role, given the columns of the truth and of the models."""
    table, options = pool.table, pool.options
    roles = ungrouped_roles(pool, actual)
    key = options.id and table.find(options.id)
    outputs = {name for each in models for name in (each.predicted, *each.scores)}
    used = (pool.taken | outputs | {actual}) - {key}
    free = [name for name in table.columns if name not in used]
    folds = group_columns.propose_folds(table, free, options)
    free = [name for name in free if name not in folds]
    clusters, ids = group_columns.propose_clusters(table, free, options)
    return replace(roles, models=models, clusters=clusters, ids=ids, folds=folds)


def ungrouped_roles(pool: ColumnPool, actual: str | None) -> Roles:
    """Return the shared roles other than clusters and folds."""
    table, options = pool.table, pool.options

    def given(name: str | None, flag: str) -> str | None:
        return None if name is None else table.column(name, flag)

    columns = {by: table.column(table.sliced_by(by), "--by") for by in options.by}
    by = tuple(dict.fromkeys(columns.values()))
    free = [name for name in pool.free if name not in by]
    if options.count is None:
        _refuse_named_counts(pool, [name for name in free if name not in table.where])
    ids = (table.column(options.id, "--id"),) if options.id else ()
    stacks = propose_stacks(table, free, actual, next(iter(ids), None))
    model = given(options.model, "--model")
    return Roles(
        actual=actual,
        count=None if group_columns.is_none(options.count) else given(options.count, "--count"),
        weight=given(options.weight, "--weight"),
        by=by,
        dated=tuple(name for each, name in columns.items() if not table.find(each)),
        stacks=(model, *stacks) if model else stacks,
        keys=ids,
    )


def _refuse_named_counts(pool: ColumnPool, columns: list[str]) -> None:
    """Ask about a column of whole numbers with a name such as `n` or `count`."""
    for name in filter(names.is_count, columns):
        sample = pool.table.sample(name)
        if not cells.has_text_form(sample):
            continue
        counts = pl.select(cells.whole_number(pl.lit(sample), sample)).to_series().drop_nulls()
        if len(counts) and not cells.has_fractions(counts):
            raise Question(
                f"The column {name!r} of {pool.table.name!r} looks like counts. Add --count "
                f"{name!r} if each row stands for that many samples, or --count none if each row "
                "is one.",
                count="none",
            )
