"""Separate the rows of several models that are stacked in one table."""

import numpy as np
import polars as pl

from reportgen.copying import replace
from reportgen.errors import InputError
from reportgen.options import Options
from reportgen.reading.columns import cells
from reportgen.reading.records import Records

_MOST_MODELS = 100


def unstacked(records: Records, options: Options) -> list[Records]:
    """Split the records by --model, in order of appearance. Without it, they are one model's."""
    if options.model is None:
        return [records]
    stack = records.stacks[0]
    names = cells.tidy(stack.values)
    wanted = np.ones(records.size, np.bool_) if records.wanted is None else records.wanted
    if (empty := (names == "").to_numpy()[stack.codes] & wanted).any():
        raise InputError(f"The --model column {stack.name!r} is empty in {records.place(empty)}.")
    first_seen = pl.Series(stack.codes[wanted]).unique(maintain_order=True)
    models = names.gather(first_seen).unique(maintain_order=True)
    if len(models) > _MOST_MODELS:
        raise InputError(
            f"The --model column {stack.name!r} has {len(models):,} values, and at most "
            f"{_MOST_MODELS} models are compared. Keep some with --where."
        )
    source = replace(records.source, columns={**records.source.columns, "model": (stack.name,)})
    return [
        replace(records.take((names == name).to_numpy()[stack.codes]), source=source, model=name)
        for name in models
        if name != stack.name  # A repeated header.
    ]
