"""Run the stages that turn the user's input into one model's tally."""

from collections.abc import Callable, Mapping
from typing import Any

from reportgen.copying import replace
from reportgen.errors import InputError, OptionError
from reportgen.options import Options, flag_of
from reportgen.reading.checks.actual_column import refuse_rival_truth
from reportgen.reading.checks.count_tables import refuse_unnamed_counts, without_margins
from reportgen.reading.checks.default_threshold import refuse_default_cut
from reportgen.reading.checks.label_as_output import refuse_label_that_is_output
from reportgen.reading.checks.pooled_rows import refuse_pooling
from reportgen.reading.checks.stated_task import require_stated_task
from reportgen.reading.columns.confidence import refuse_lone_confidence
from reportgen.reading.columns.role_finder import UnsettledRoles, find_roles
from reportgen.reading.columns.where import restricted
from reportgen.reading.count.groups import may_repeat_samples
from reportgen.reading.count.tallies import count
from reportgen.reading.labels.missing import without_repeated_headers
from reportgen.reading.pairing import alignment
from reportgen.reading.pairing.stacked_models import unstacked
from reportgen.reading.questions import asking_at_once
from reportgen.reading.records import Records
from reportgen.reading.reduce.single_pass import reduce
from reportgen.reading.scores import tuning
from reportgen.reading.segments.request import without_search
from reportgen.reading.several_models import refuse_model_column
from reportgen.reading.shapes import in_plain_columns
from reportgen.reading.sources import Opened, OpenedArrays, confusion_matrix, open_table
from reportgen.reading.sources.arrays import with_arrays
from reportgen.reading.sources.four_counts import FOUR_COUNTS, of_four_counts
from reportgen.reading.sources.matrix_headings import with_stated_matrix
from reportgen.reading.table import Table
from reportgen.tally import Tally

_ROW_OPTIONS = (
    *("actual", "predicted", "score", "count", "weight", "id", "model"),
    *("cluster", "fold", "by", "where", "actual_file", "threshold", "errors"),
)


def read_model(
    data: Any,
    options: Options,
    arrays: Mapping[str, Any],
    tune_on: Any = None,
    check: Callable[[Tally], None] | None = None,
) -> Tally:
    """Count one model's predictions, at a threshold chosen on `tune_on` if that is given."""
    if tune_on is not None:
        tuned = tuning.tuned_tallies(
            tune_on, options, lambda other, own: {"": read_model(other, own, {})}
        )
        tally = read_model(data, tuning.with_cuts(options, tuned), arrays, check=check)
        return tuning.marked_as_tuned(tally, tuned[""])

    table, options = _open_unless_counts(data, options, arrays)
    options, search = without_search(table, options)

    def attempt(options: Options) -> Tally:
        records, options = _load(table, options, keep_rows=search)
        (tally,) = count([without_repeated_headers(records)], options, search=search).tallies
        refuse_rival_truth(records, tally, options)
        require_stated_task(tally, options)
        if check:
            check(tally)
        return tally

    return asking_at_once(attempt, options)


def _open_unless_counts(
    data: Any, options: Options, arrays: Mapping[str, Any]
) -> tuple[Table | None, Options]:
    """Open the input. Four counts have no table."""
    if all(getattr(options, name) is None for name in FOUR_COUNTS):
        return open_input(data, options, arrays)
    if data is not None or arrays:
        raise OptionError("Give INPUT or --tp, --fn, --fp and --tn, not both.")
    return None, options


def _load(table: Table | None, options: Options, *, keep_rows: bool) -> tuple[Records, Options]:
    """Return the records, and the options as the input completes them."""
    if table is None:
        _refuse_row_options(options, "four counts")
        records, positive = of_four_counts(options)
        return records, replace(options, positive=positive)
    options = with_stated_matrix(table, options)
    if options.matrix:
        _refuse_row_options(options, "--matrix")
        return confusion_matrix.of_matrix(table, options), options
    refuse_model_column(options)
    if len(options.predicted) > 1:
        raise OptionError("Give --predicted once, or use reportgen compare for several models.")
    (records,) = records_of(table, options, keep_rows=keep_rows)
    return records, options


def open_input(data: Any, options: Options, arrays: Mapping[str, Any]) -> tuple[Table, Options]:
    if isinstance(data, OpenedArrays):
        table, options = data.table, replace(options, **data.columns)
    else:
        own = None if data is None else open_table(data, options)
        given = data.data if isinstance(data, Opened) else data
        table, options = with_arrays(given, own, arrays, options)
    if "actual" in arrays and options.actual and table.sample(options.actual).dtype.is_nested():
        table = in_plain_columns(table, options)  # It is one-hot, or has one item a row.
    return table, options


def _refuse_row_options(options: Options, form: str) -> None:
    if given := [flag_of(name) for name in _ROW_OPTIONS if name in options.changed()]:
        raise OptionError(f"{given[0]} needs rows of predictions, so it cannot go with {form}.")


def records_of(
    table: Table,
    options: Options,
    each_model: tuple[Options, ...] = (),
    keys: tuple[str, ...] | None = None,
    *,
    keep_rows: bool = False,
) -> list[Records]:
    """Return the records of each model whose columns these options name.

    With `keys`, rows are kept one by one with those columns, to be paired. `keep_rows` keeps
    them without.
    """
    each_model = each_model or (options,)
    if options.actual_file is not None:
        from reportgen.reading.pairing.actual_file import with_actual_file

        return with_actual_file(table, options, each_model, keys or ())
    if keys is not None:
        alignment.require_local(table)
    table = restricted(table, options)
    if not table.sample_size:
        raise InputError(f"{table.name!r} has no rows.")
    try:
        roles = find_roles(table, options, each_model)
    except UnsettledRoles as unsettled:
        if unsettled.known.stacks:
            refuse_pooling(reduce(table, unsettled.known)[0], options)
        raise InputError(str(unsettled)) from None
    roles = replace(roles, keys=roles.keys or keys or ())
    found = reduce(table, roles, options.thresholds, keep_rows=keep_rows or keys is not None)
    refuse_pooling(found[0], options)
    refuse_label_that_is_output(found[0], roles)
    for records, own in zip(found, each_model, strict=True):
        refuse_lone_confidence(records, own)
        refuse_default_cut(records, own)
    if keys is None:
        refuse_unnamed_counts(found[0], roles, options)
        found = [without_margins(each, options) for each in found]
        are_merged = found[0].samples is not None and not (roles.count or table.remote)
        if are_merged and may_repeat_samples(without_repeated_headers(found[0]), options):
            found = reduce(table, roles, keep_rows=True)
        elif options.errors and not (table.remote or any(each.scores for each in found)):
            # Equal rows were merged, and the wrong ones are to be listed singly.
            found = [without_margins(f, options) for f in reduce(table, roles, keep_rows=True)]
    return [one for each in found for one in unstacked(each, options)]
