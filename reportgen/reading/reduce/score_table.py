"""Gather one model's scores from the rows that were read, as one array."""

import numpy as np
import polars as pl

from reportgen.copying import replace
from reportgen.errors import InputError
from reportgen.reading import float_precision
from reportgen.reading.columns import cells
from reportgen.reading.columns.roles import OutputColumns
from reportgen.reading.records import ScoreColumns
from reportgen.reading.reduce.binning import Binning
from reportgen.reading.reduce.grouping import Aliases
from reportgen.reading.reduce.number_columns import NumberColumns
from reportgen.reading.table import Table
from reportgen.stats.arrays import Floats


def score_table(
    table: Table,
    frame: pl.DataFrame,
    model: OutputColumns,
    aliases: Aliases,
    numbers: NumberColumns,
    binning: Binning | None,
) -> ScoreColumns:
    columns = frame.select(aliases.scores[name] for name in model.scores)
    samples = list(map(table.sample, model.scores))
    has_percent_signs = any(map(numbers.has_percent_signs, columns.columns))
    if columns.width > 1 and any(dtype.is_nested() for dtype in columns.dtypes):
        raise InputError("A column that holds lists of scores must be the only --score.")
    if named := cells.named_scores(samples[0]):
        columns = columns.to_series().struct.unnest()
        samples = samples[0].struct.unnest().get_columns()
    is_list = columns.dtypes[0] == pl.List
    values = _unlisted(columns.to_series()) if is_list else columns.to_numpy()
    scores = ScoreColumns(
        named or model.scores,
        values.astype(np.float64, copy=False),
        is_list,
        model.scores_given and not named,
        precision=float_precision.stored_in(samples),
        has_percent_signs=has_percent_signs,
    )
    if binning is None:
        return scores
    return replace(scores, bin_width=binning.bin_width(model), by_class=binning.by_class(model))


def _unlisted(lists: pl.Series) -> Floats:
    """Return a row per list. A list of unusual length counts as missing."""
    lengths = lists.list.len().fill_null(0).to_numpy()
    width = max(int(np.bincount(lengths[lengths > 0], minlength=1).argmax()), 1)
    values = np.full((len(lists), width), np.nan)
    if (regular := lengths == width).any():
        numbers = lists.filter(regular).explode(empty_as_null=True).to_numpy()
        values[regular] = numbers.reshape(-1, width)
    return values
