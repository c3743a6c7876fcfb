"""From what the user passed to one model's records."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from reportgen.errors import InputError, OptionError
from reportgen.options import Options, flag_of
from reportgen.reading import counted, names, pairing
from reportgen.reading.actual_file import with_actual_file
from reportgen.reading.arrays import with_arrays
from reportgen.reading.conditions import restricted
from reportgen.reading.records import Records
from reportgen.reading.reduction import reduce
from reportgen.reading.roles import Roles, find_roles
from reportgen.reading.sources import open_table
from reportgen.reading.stacks import unstacked
from reportgen.reading.table import Table

_ROW_OPTIONS = (
    *("actual", "predicted", "score", "count", "weight", "id", "model"),
    *("by", "where", "actual_file", "threshold"),
)


def load(data: Any, options: Options, arrays: Mapping[str, Any]) -> tuple[Records, Options]:
    """The records, and the options as the input completes them."""
    if any(getattr(options, name) is not None for name in counted.FOUR_COUNTS):
        if data is not None or arrays:
            raise OptionError("Give INPUT or --tp, --fn, --fp and --tn, not both.")
        _refuse_row_options(options, "four counts")
        records, positive = counted.of_four_counts(options)
        return records, replace(options, positive=positive)
    table, options = open_input(data, options, arrays)
    if options.matrix:
        _refuse_row_options(options, "--matrix")
        return counted.of_matrix(table, options), options
    if options.model is not None:
        raise OptionError(
            "--model is for reportgen compare. Pick one model with --where COL=VALUE."
        )
    if len(options.predicted) > 1:
        raise OptionError("Give --predicted once, or use reportgen compare for several models.")
    (records,) = records_of(table, options)
    return records, options


def open_input(data: Any, options: Options, arrays: Mapping[str, Any]) -> tuple[Table, Options]:
    table = None if data is None else open_table(data, options)
    if arrays:
        return with_arrays(data, table, arrays, options)
    if table is None:
        raise OptionError("There is no input. Give INPUT, or --tp, --fn, --fp and --tn.")
    return table, options


def _refuse_row_options(options: Options, form: str) -> None:
    if given := [flag_of(name) for name in _ROW_OPTIONS if name in options.changed()]:
        raise OptionError(f"{given[0]} needs rows of predictions, so it cannot go with {form}.")


def records_of(
    table: Table,
    options: Options,
    each_model: tuple[Options, ...] = (),
    keys: tuple[str, ...] | None = None,
) -> list[Records]:
    """The records of each model whose columns these options name.

    With `keys`, rows are kept one by one with those columns, to be paired.
    """
    each_model = each_model or (options,)
    if options.actual_file is not None:
        return with_actual_file(table, options, each_model, keys or ())
    if keys is not None:
        pairing.require_local(table)
    table = restricted(table, options.where)
    if not table.sample_size:
        raise InputError(f"{table.name!r} has no rows.")
    roles = find_roles(table, options, each_model)
    roles = replace(roles, keys=roles.keys or keys or ())
    found = reduce(table, roles, options.threshold, keep_rows=keys is not None)
    _refuse_label_that_is_output(found[0], roles)
    return [one for each in found for one in unstacked(each, options)]


def _refuse_label_that_is_output(records: Records, roles: Roles) -> None:
    """Some tools call the prediction `label`, and put its confidence or probability beside it."""
    scores, label = records.scores, records.truth
    if not roles.doubtful or scores is None or scores.values.shape[1] > 1:
        return
    score = scores.values[:, 0]
    if names.is_logit(scores.columns[0]) or not 0 <= score.min() <= score.max() <= 1:
        return
    high = np.bincount(label.codes[score >= 0.5], minlength=len(label.values)) > 0
    low = np.bincount(label.codes[score < 0.5], minlength=len(label.values)) > 0
    if not low.any() or (high.any() and not (high & low).any()):
        sign = "reproduces it exactly" if low.any() else "is never below 0.5"
        raise InputError(
            f"The column {label.name!r} of {records.table.name!r} may be the model's prediction, "
            f"as {scores.columns[0]!r} {sign}. If so, add --predicted {label.name!r} and name the "
            f"truth with --actual COL; if it is the truth, add --actual {label.name!r}. "
            f"{records.table.its_columns}"
        )
