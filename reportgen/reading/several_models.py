"""Name the models of a comparison, give each its columns and pair their rows, for every task."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from reportgen.errors import InputError, OptionError, listing
from reportgen.message import Message, message
from reportgen.options import Options
from reportgen.reading import paths
from reportgen.reading.columns import names
from reportgen.reading.pairing import alignment
from reportgen.reading.records import Records
from reportgen.reading.table import Table
from reportgen.stats.arrays import Bools

HOW_TO_COMPARE = (
    "Give several files, or one with --predicted or --score once for each model, or with the "
    "models' names in a --model column."
)


def named(inputs: Sequence[Any] | Mapping[str, Any]) -> dict[str, Any]:
    """Name each file by its stem. Tell equal ones apart by their folder, full name or a number."""
    if isinstance(inputs, Mapping):
        return {str(name): data for name, data in inputs.items()}

    def choices(at: int, data: Any) -> tuple[str, ...]:
        if not isinstance(data, str | os.PathLike):
            return (f"model {at}",) * 4
        path = Path(os.path.abspath(data))  # noqa: PTH100 (resolve would follow links)
        stem = "standard input" if str(data) == paths.STANDARD_INPUT else paths.stem_of(path.name)
        return stem, path.name, f"{path.parent.name}/{stem}", f"{stem} ({at})"

    every = [choices(at, data) for at, data in enumerate(inputs, start=1)]
    uses = [Counter(level) for level in zip(*every, strict=True)]
    found = [
        next(name for name, used in zip(each, uses, strict=True) if used[name] == 1)
        for each in every
    ]
    if len(set(found)) < len(found):
        found = [each[-1] for each in every]
    return dict(zip(found, inputs, strict=True))


def names_in(arrays: Mapping[str, Any]) -> tuple[list[str], dict[str, Any]]:
    """Return the models' names from predicted= or score=, where those are mappings.

    The arrays come back under column names that cannot be taken for a class.
    """
    given = {
        role: {str(name): values for name, values in arrays[role].items()}
        for role in ("predicted", "score")
        if isinstance(arrays.get(role), Mapping)
    }
    called = list(next(iter(given.values()), ()))
    if any(set(each) != set(called) for each in given.values()):
        raise OptionError(f"predicted= and score= must name the same models: {listing(called)}.")
    columns = {
        role: {f"{role} of {name}": _as_one_column(each[name]) for name in called}
        for role, each in given.items()
    }
    return called, {**arrays, **columns}


def _as_one_column(values: Any) -> Any:
    if hasattr(values, "columns"):
        raise OptionError("Give each model's scores as a sequence or an array, not as a table.")
    return values


def require_two(models: int) -> None:
    if models < 2:
        raise OptionError(f"There are not two models to compare. {HOW_TO_COMPARE}")


def require_one_model_each(options: Options, inputs: int) -> None:
    if inputs > 1 and (options.model is not None or len(options.predicted) not in (0, 1, inputs)):
        raise OptionError(f"Several inputs hold one model each. {HOW_TO_COMPARE}")


def refuse_model_column(options: Options) -> None:
    """Refuse --model where one model is evaluated."""
    if options.model is not None:
        raise OptionError(
            "--model is for reportgen compare. Pick one model with --where COL=VALUE."
        )


def of_input(given: tuple[str, ...], index: int) -> tuple[str, ...]:
    """Return one input's value of an option that was given once for all, or once for each."""
    return given[index : index + 1] or given[:1]


def require_score_each(options: Options) -> None:
    if options.predicted and options.score and len(options.predicted) != len(options.score):
        raise OptionError("Give as many --score as --predicted, in the same order: one per model.")


def id_columns(table: Table) -> tuple[str, ...]:
    """Return the columns that show whether the models of a --model column are in one order."""
    return tuple(filter(names.is_id, table.columns))[:3]


def paired(
    first: Records, other: Records, called: tuple[str, str], options: Options
) -> tuple[Records, Records]:
    """Return two models' records in one order. Their counts and weights must agree."""
    if options.id is None and other.samples is not None:
        raise OptionError("Rows of counts are paired only with --id, and only if they agree.")
    first, other = alignment.paired(first, other, options.id is not None, called)
    for role, ours, theirs in (
        ("counts", first.samples, other.samples),
        ("weights", first.weight, other.weight),
    ):
        if ours is not None and theirs is not None:
            differs = ~np.isclose(ours, theirs, rtol=1e-6, atol=0, equal_nan=True)
            refuse_differences(other, differs, role, called, options)
    return first, other


def refuse_differences(
    other: Records, differs: Bools, what: str, called: tuple[str, str], options: Options
) -> None:
    if differs.any():
        fix = "If the rows are in another order, pair them with --id COL."
        raise InputError(
            f"{called[0]} and {called[1]} have different {what}, first in {other.place(differs)}. "
            f"{fix if options.id is None else 'Each --id must be the same sample in both.'}"
        )


def pairing_choice(options: Options) -> Message:
    code = "models_paired_by_line" if options.id is None else "models_paired_by_id"
    return message(code, column=options.id)
