"""Refuse, before the pass, columns that cannot play their role or have too many values."""

import narwhals as nw

from reportgen.errors import InputError
from reportgen.reading import limits
from reportgen.reading.columns import cells, group_columns
from reportgen.reading.columns.roles import Roles
from reportgen.reading.reduce.days import date_columns
from reportgen.reading.table import Table

_PROBED_ROWS = 250_000


def check_columns(table: Table, roles: Roles) -> None:
    for name in filter(None, (roles.actual, *(model.predicted for model in roles.models))):
        if not cells.has_text_form(table.sample(name)):
            raise InputError(
                f"The column {name!r} of {table.name!r} holds lists or other multilabel values. "
                "Add --task multilabel, or name another column with --actual or --predicted."
            )
        if _exceeds(table, name, limits.MOST_CLASSES):
            raise limits.too_many_classes(table, name)
    if table.remote and roles.clusters and any(model.scores for model in roles.models):
        raise group_columns.cannot_cluster(table, roles.clusters[0])
    groups = (*roles.by, *roles.keys, *roles.stacks, *roles.clusters, *roles.folds)
    for name in filter(None, (*groups, roles.count, roles.weight)):
        if not cells.has_text_form(table.sample(name)):
            raise InputError(f"The column {name!r} of {table.name!r} must hold one value a row.")
    dated = date_columns(table, roles)
    for name in (name for name in roles.by if name not in dated):
        is_text = cells.numbers_in(table.sample(name)) is None
        if is_text and _exceeds(table, name, limits.MOST_SLICES):
            raise limits.too_many_slices(name)


def _exceeds(table: Table, column: str, most: int) -> bool:
    """Tell from its first rows whether a column of mostly distinct values has too many."""
    sample = table.sample(column)
    if table.sample_is_whole or not cells.has_text_form(sample):
        return False
    if len(set(table.sample_texts(column))) < 0.8 * len(sample):
        return False
    first = table.rows([column]).head(_PROBED_ROWS).select(nw.col(column).n_unique())
    # Spellings that are yet to be merged may double the count.
    return bool(table.fetch(first).item() > 2 * most)
