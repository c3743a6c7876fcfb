"""Group the equal rows of a Spark or DuckDB table where they live, and fetch each group once."""

from collections.abc import Sequence

import narwhals as nw
import polars as pl

from reportgen.copying import replace
from reportgen.errors import InputError
from reportgen.options import Options
from reportgen.reading.columns.column_pool import ColumnPool
from reportgen.reading.columns.shared_roles import with_shared_roles
from reportgen.reading.columns.where import restricted
from reportgen.reading.reduce.days import as_days
from reportgen.reading.table import Table, table_of

REPEATS = "_reportgen_repeats"
_MOST_GROUPS = 2_000_000


def grouped_rows(table: Table, columns: Sequence[str], options: Options) -> tuple[Table, Options]:
    """Return a local table with a row for each group, and the options that read it."""
    table = restricted(table, options)
    roles = with_shared_roles(ColumnPool(table, options, set(columns)))
    others = (roles.weight, *roles.by, *roles.stacks, *roles.clusters, *roles.folds)
    keys = list(dict.fromkeys([*columns, *filter(None, others)]))
    # A count is a key too, so that each is checked as it was written.
    keys += [roles.count] if roles.count and roles.count not in keys else []
    with table.refusing():
        rows = table.rows(keys)
        rows = rows.with_columns(**days) if (days := as_days(table, roles)) else rows
        groups = rows.group_by(*keys).agg(nw.len().alias(REPEATS))
    frame = table.fetch(groups.head(_MOST_GROUPS + 1))
    if len(frame) > _MOST_GROUPS:
        raise InputError(
            f"The {table.name} has more than {_MOST_GROUPS:,} different rows, which are too many "
            "to fetch. Evaluate a sample, or collect the rows into Polars or pandas."
        )
    if roles.count:
        count = pl.col(roles.count).cast(pl.Float64, strict=False)
        total = pl.when(count % 1 == 0).then(count * pl.col(REPEATS))
        frame = frame.with_columns(total.alias(roles.count)).drop(REPEATS)
    cluster = roles.clusters[0] if len(roles.clusters) == 1 else options.cluster
    own = replace(options, where=(), id=None, count=roles.count or REPEATS, cluster=cluster)
    return replace(table_of(table.name, frame.lazy()), choices=table.choices), own


def cannot_rank(table: Table) -> InputError:
    return InputError(
        f"The scores of a multilabel {table.name} are not ranked where they live. Apply the "
        "threshold there and pass the predicted labels, or collect the rows into Polars or pandas."
    )
