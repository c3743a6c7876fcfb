"""Read several models' predictions on the same samples."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from reportgen.copying import replace
from reportgen.errors import InputError, OptionError, listing
from reportgen.message import Message, message
from reportgen.options import Options
from reportgen.reading import paths, spelling
from reportgen.reading.checks.actual_column import refuse_rival_truth
from reportgen.reading.columns import group_columns, names
from reportgen.reading.count.by_group import clustered_pairing
from reportgen.reading.count.matrix_cells import Cells, sum_cells, sum_slices
from reportgen.reading.count.tallies import Tallied, count
from reportgen.reading.labels.missing import without_repeated_headers
from reportgen.reading.pairing import alignment
from reportgen.reading.pipeline import open_input, records_of
from reportgen.reading.questions import asking_at_once
from reportgen.reading.records import Column, Records
from reportgen.reading.table import Table
from reportgen.stats.paired.joint import Joint, PairedScores
from reportgen.tally import Models, Pairing

WAYS = (
    "Give several files, or one with --predicted or --score once for each model, or with the "
    "models' names in a --model column."
)


def read_models(
    inputs: Sequence[Any] | Mapping[str, Any], options: Options, arrays: Mapping[str, Any]
) -> Models:
    if options.matrix or any(
        getattr(options, cell) is not None for cell in ("tp", "fn", "fp", "tn")
    ):
        raise OptionError(f"A counted matrix does not say which samples differ. {WAYS}")
    # Each input is opened once, since standard input cannot be read again.
    if len(inputs) > 1:
        if options.model is not None or len(options.predicted) not in (0, 1, len(inputs)):
            raise OptionError(f"Several inputs hold one model each. {WAYS}")
        opened = {name: open_input(data, options, arrays) for name, data in named(inputs).items()}
        tables = {name: table for name, (table, _) in opened.items()}
        _, options = next(iter(opened.values()))
        return asking_at_once(lambda own: _compared(_from_several(tables, own), own, True), options)
    data = next(iter(inputs.values() if isinstance(inputs, Mapping) else inputs), None)
    called, arrays = names_in(arrays)
    table, options = open_input(data, options, arrays)
    apart = options.model is not None
    return asking_at_once(lambda own: _compared(_from_one(table, own, called), own, apart), options)


def _compared(models: Mapping[str, Records], options: Options, apart: bool) -> Models:
    """Count the models together. `apart` says that each has rows of its own, to be paired."""
    if len(models) < 2:
        raise OptionError(f"There are not two models to compare. {WAYS}")
    records = [without_repeated_headers(each) for each in models.values()]
    choices: tuple[Message, ...] = ()
    if apart:
        records = _in_one_order(list(models), records, options)
        choices = (
            message(
                "models_paired_by_line" if options.id is None else "models_paired_by_id",
                column=options.id,
            ),
        )
    tallied = count(records, options)
    for each, tally in zip(records, tallied.tallies, strict=True):
        refuse_rival_truth(each, tally, options)
    pairings = {name: _pairing(tallied, at) for at, name in enumerate(models) if at}
    place = list(models).index

    def pair(old: str, new: str) -> Pairing:
        return _pairing(tallied, place(new), place(old), sliced=False)

    return Models(dict(zip(models, tallied.tallies, strict=True)), pairings, choices, pair)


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


def _from_several(inputs: Mapping[str, Table], options: Options) -> dict[str, Records]:
    tables = list(inputs.values())
    keys: tuple[str, ...] = ()
    if options.id is None:
        outputs = [name for name in tables[0].columns if names.role_of(name)]
        keys = alignment.possible_ids(tables[0], tables[1], [*outputs, *options.score])
    models = {}
    for at, (name, table) in enumerate(inputs.items()):
        own = replace(options, predicted=options.predicted[at : at + 1] or options.predicted[:1])
        if at:  # The baseline's slices and weights serve for all.
            weight = own.weight if own.weight in table.columns else None
            own = replace(
                own,
                by=tuple(by for by in own.by if table.sliced_by(by) in table.columns),
                weight=weight,
            )
            own = group_columns.within(table, own)
        (models[name],) = records_of(table, own, keys=alignment.spelt_in(table, keys))
    return models


def _from_one(table: Table, options: Options, called: list[str]) -> dict[str, Records]:
    if options.model is not None:
        if len(options.predicted) > 1:
            raise OptionError(f"--model and several --predicted do not go together. {WAYS}")
        keys = tuple(filter(names.is_id, table.columns))[:3]
        return {str(each.model): each for each in records_of(table, options, keys=keys)}
    predicted, scores = options.predicted, options.score
    if predicted and scores and len(predicted) != len(scores):
        raise OptionError("Give as many --score as --predicted, in the same order: one per model.")
    called = called or list(predicted or scores)
    if len(set(called)) < max(len(called), 2):
        raise OptionError(
            f"There are not two different models to compare. {WAYS} {table.its_columns}"
        )
    each_model = tuple(
        replace(options, predicted=predicted[at : at + 1], score=scores[at : at + 1])
        for at in range(len(called))
    )
    return dict(zip(called, records_of(table, options, each_model), strict=True))


def names_in(arrays: Mapping[str, Any]) -> tuple[list[str], dict[str, Any]]:
    """Return the models that mappings name, and the arrays with column names that suggest no
    class.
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


def _in_one_order(called: list[str], models: list[Records], options: Options) -> list[Records]:
    ordered = [models[0]]
    for name, records in zip(called[1:], models[1:], strict=True):
        both = (repr(called[0]), repr(name))
        if options.id is None and records.samples is not None:
            raise OptionError("Rows of counts are paired only with --id, and only if they agree.")
        first, records = alignment.paired(models[0], records, options.id is not None, both)
        _require_same_samples(first, records, both, options)
        ordered.append(records)
    if options.id is not None:
        for at, records in enumerate(ordered):
            columns = {**records.source.columns, "id": tuple(records.keys)}
            ordered[at] = replace(records, source=replace(records.source, columns=columns))
    return ordered


def _require_same_samples(
    first: Records, second: Records, called: tuple[str, str], options: Options
) -> None:
    numbers: dict[str, int] = {}

    def codes(column: Column) -> np.ndarray:
        labels = {text: spelling.clean(text) for text in column.texts}
        if options.case != "keep":
            labels = {
                t: each if len(each) == 1 else spelling.loose(each) for t, each in labels.items()
            }
        return column.recoded(
            {t: numbers.setdefault(each, len(numbers)) for t, each in labels.items()}
        )

    differences = {"actual labels": codes(first.truth) != codes(second.truth)}
    for role, ours, theirs in (
        ("counts", first.samples, second.samples),
        ("weights", first.weight, second.weight),
    ):
        if ours is not None and theirs is not None:
            differences[role] = ~np.isclose(ours, theirs, rtol=1e-6, atol=0, equal_nan=True)
    for role, differs in differences.items():
        if differs.any():
            fix = "If the rows are in another order, pair them with --id COL."
            raise InputError(
                f"{called[0]} and {called[1]} have different {role}, first in "
                f"{second.place(differs)}. "
                f"{fix if options.id is None else 'Each --id must be the same sample in both.'}"
            )


def _pairing(tallied: Tallied, index: int, against: int = 0, *, sliced: bool = True) -> Pairing:
    records = tallied.records
    baseline, model = tallied.predictions[against], tallied.predictions[index]
    size = len(tallied.tallies[0].labels)
    axes, shape = [tallied.actual, baseline.codes, model.codes], [size, size + 1, size + 1]

    def joint(cells: Cells) -> Joint:
        kept = cells.part(cells.amount > 0, cells.axes)
        actual, first, second = kept.axes
        return Joint(size, actual, first, second, kept.amount, kept.squared_weight)

    slices = {
        name: {by.values[at]: joint(cells) for at, cells in sum_slices(records, by, axes, shape)}
        for name, by in records.by.items()
        if sliced
    }
    scores = None
    if baseline.score is not None and model.score is not None:
        actual = tallied.actual.astype("int64") if model.score.ndim > 1 else tallied.actual == 0
        scores = PairedScores(
            actual, baseline.score, model.score, records.amount, records.squared_weight
        )
    return Pairing(
        joint(sum_cells(records, axes, shape)),
        slices,
        scores,
        clustered_pairing(records, axes, size),
    )
