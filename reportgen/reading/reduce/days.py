"""Cut the --by columns of dates down to days, so that the pass groups timestamps together."""

import narwhals as nw

from reportgen.reading.columns import dates
from reportgen.reading.columns.roles import Roles
from reportgen.reading.table import Table


def date_columns(table: Table, roles: Roles) -> list[str]:
    return [
        name for name in roles.by if name in roles.dated or dates.holds_dates(table.sample(name))
    ]


def as_days(table: Table, roles: Roles) -> dict[str, nw.Expr]:
    """Return the day of each --by column of dates, unless another role needs its cells whole."""
    others = [roles.actual, roles.count, roles.weight, *roles.stacks, *roles.keys, *roles.ids]
    others += [*roles.clusters, *roles.folds, *(model.predicted for model in roles.models)]
    return {
        name: dates.day_of(name, table.sample(name))
        for name in date_columns(table, roles)
        if name not in others
    }
