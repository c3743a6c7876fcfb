"""Give each column its role, in a table that holds both the truth and the models' output."""

from collections.abc import Sequence

from reportgen.copying import replace
from reportgen.errors import InputError, OptionError
from reportgen.options import Options
from reportgen.reading.columns import cells, names
from reportgen.reading.columns.actual_finder import find_actual
from reportgen.reading.columns.column_pool import ColumnPool
from reportgen.reading.columns.headless import refuse_row_as_header
from reportgen.reading.columns.output_finder import doubt_about_predicted, find_outputs
from reportgen.reading.columns.roles import Roles
from reportgen.reading.columns.shared_roles import ungrouped_roles, with_shared_roles
from reportgen.reading.table import Table


class UnsettledRoles(InputError):  # noqa: N818
    """The label columns are in doubt. `known` holds the other roles, to look for more questions."""

    def __init__(self, message: str, known: Roles) -> None:
        super().__init__(message)
        self.known = known


def find_roles(table: Table, options: Options, each_model: Sequence[Options]) -> Roles:
    """Return the roles. `each_model` holds the options that name each model's columns."""
    pool = ColumnPool(table, options)
    actual = None
    try:
        actual = find_actual(pool)
        models = tuple(find_outputs(pool, each, actual, pool.labels(actual)) for each in each_model)
    except InputError as error:
        refuse_row_as_header(table, options, table.columns[:2])
        message = str(error) if actual else f"{error}{doubt_about_predicted(pool)}"
        raise UnsettledRoles(message, ungrouped_roles(pool, actual)) from None
    if any(actual in (model.predicted, *model.scores) for model in models):
        raise OptionError(f"The column {actual!r} cannot be both the truth and a model's output.")
    if models[0].predicted:
        refuse_row_as_header(table, options, [actual, models[0].predicted])
    else:
        refuse_row_as_header(table, options, [actual], models[0].scores)
    may_be_output = names.is_plain_label(actual) or not names.as_actual(actual)
    doubtful = options.actual is None and models[0].predicted is None and may_be_output
    scores = models[0].scores
    if doubtful and (len(scores) > 1 or cells.holds_lists(table.sample(scores[0]))):
        # These scores may be a perfect model's, so ask only if the truth could be elsewhere.
        doubtful = bool(pool.holding(pool.labels(actual)))
    return replace(with_shared_roles(pool, actual, models), doubtful=doubtful)
