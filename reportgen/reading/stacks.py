"""Several models' rows stacked in one table."""

from dataclasses import replace

import numpy as np

from reportgen.errors import InputError, listing
from reportgen.options import Options
from reportgen.reading import cells, spelling
from reportgen.reading.records import Records

_MOST_MODELS = 100


def unstacked(records: Records, options: Options) -> list[Records]:
    """With --model, each model's rows, in order of appearance. Without, a stack is refused."""
    if records.stack is None:
        return [records]
    if options.model is None:
        _refuse_stack(records)
        return [records]
    stack = records.stack
    texts = cells.tidy(stack.values).gather(stack.codes)
    if records.wanted is not None:
        texts = texts.scatter(np.flatnonzero(~records.wanted), None)
    if (empty := (texts == "").fill_null(False).to_numpy()).any():
        raise InputError(f"The --model column {stack.name!r} is empty in {records.place(empty)}.")
    models = texts.drop_nulls().unique(maintain_order=True)
    if len(models) > _MOST_MODELS:
        raise InputError(
            f"The --model column {stack.name!r} has {len(models):,} values, and at most "
            f"{_MOST_MODELS} models are compared. Keep some with --where."
        )
    source = replace(records.source, columns={**records.source.columns, "model": (stack.name,)})
    every = cells.tidy(stack.values)
    return [
        replace(records.take((every == name).to_numpy()[stack.codes]), source=source, model=name)
        for name in models
        if name != stack.name
    ]


def _refuse_stack(records: Records) -> None:
    stack = records.stack
    assert stack is not None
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
