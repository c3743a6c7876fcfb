"""Several models' rows stacked in one table."""

from dataclasses import replace

import numpy as np
import polars as pl

from reportgen.errors import InputError, listing
from reportgen.options import Options
from reportgen.reading import cells, spelling
from reportgen.reading.records import Column, Records

_MOST_MODELS = 100


def unstacked(records: Records, options: Options) -> list[Records]:
    """With --model, each model's rows, in order of appearance. Without, a stack is refused."""
    if options.model is None:
        for stack in records.stacks:
            _refuse_stack(records, stack)
        return [records]
    (stack,) = records.stacks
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


def _refuse_stack(records: Records, stack: Column) -> None:
    samples = np.ones(records.size) if records.samples is None else np.nan_to_num(records.samples)
    if records.wanted is not None:
        samples = samples * records.wanted
    sizes = np.bincount(stack.codes, samples, len(stack.values))
    models = (sizes > 0) & ~stack.values.is_in(["", stack.name]).to_numpy()
    if models.sum() > 1 and sizes[models].min() == sizes[models].max() > 1:
        found = spelling.natural_order(stack.values.filter(models))
        raise InputError(
            f"{records.table.name!r} stacks several models in its column {stack.name!r}: "
            f"{listing(found)}. Pick one, as in --where {stack.name + '=' + found[0]!r}, or set "
            f"them side by side with reportgen compare --model {stack.name!r}. If they are parts "
            f"of one evaluation, add --by {stack.name!r}."
        )
