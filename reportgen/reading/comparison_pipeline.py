"""Read several models' predictions on the same samples."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from reportgen.copying import replace
from reportgen.errors import OptionError
from reportgen.message import Message
from reportgen.options import Options
from reportgen.reading import several_models, spelling
from reportgen.reading.checks.actual_column import refuse_rival_truth
from reportgen.reading.checks.stated_task import require_stated_task
from reportgen.reading.columns import group_columns, names
from reportgen.reading.count.by_group import clustered_pairing
from reportgen.reading.count.matrix_cells import CellSums, sum_cells, sum_slices
from reportgen.reading.count.tallies import Tallied, count
from reportgen.reading.labels.missing import without_repeated_headers
from reportgen.reading.pairing import alignment
from reportgen.reading.pipeline import open_input, records_of
from reportgen.reading.questions import asking_at_once
from reportgen.reading.records import Column, Records
from reportgen.reading.scores import tuning
from reportgen.reading.several_models import HOW_TO_COMPARE
from reportgen.reading.sources.four_counts import FOUR_COUNTS
from reportgen.reading.table import Table
from reportgen.stats.paired.joint import Joint, PairedScores
from reportgen.tally import Models, Pairing


def read_models(
    inputs: Mapping[str, Any], options: Options, arrays: Mapping[str, Any], tune_on: Any = None
) -> Models:
    """Count the models, at thresholds chosen on `tune_on` if that is given."""
    if tune_on is None:
        found = _read(inputs, options, arrays)
        require_stated_task(next(iter(found.tallies.values())), options)
        return found
    tuning.require_one_input(len(inputs))
    # The keys of score= are the columns of the tuning data.
    named = arrays.get("score")
    there = (
        replace(options, score=tuple(map(str, named))) if isinstance(named, Mapping) else options
    )
    tuned = tuning.tuned_tallies(
        tune_on, there, lambda other, own: read_models({"": other}, own, {}).tallies
    )
    found = read_models(inputs, tuning.with_cuts(options, tuned), arrays)
    return replace(found, tallies=tuning.all_marked_as_tuned(found.tallies, tuned))


def _read(inputs: Mapping[str, Any], options: Options, arrays: Mapping[str, Any]) -> Models:
    if options.matrix or any(getattr(options, name) is not None for name in FOUR_COUNTS):
        raise OptionError(f"A counted matrix does not say which samples differ. {HOW_TO_COMPARE}")
    # Each input is opened once, since standard input cannot be read again.
    if len(inputs) > 1:
        several_models.require_one_model_each(options, len(inputs))
        opened = {name: open_input(data, options, arrays) for name, data in inputs.items()}
        tables = {name: table for name, (table, _) in opened.items()}
        _, options = next(iter(opened.values()))
        return asking_at_once(lambda own: _compared(_from_several(tables, own), own, True), options)
    (data,) = inputs.values()
    called, arrays = several_models.names_in(arrays)
    table, options = open_input(data, options, arrays)
    apart = options.model is not None
    return asking_at_once(lambda own: _compared(_from_one(table, own, called), own, apart), options)


def _compared(models: Mapping[str, Records], options: Options, apart: bool) -> Models:
    """Count the models together. `apart` says that each has rows of its own, to be paired."""
    several_models.require_two(len(models))
    records = [without_repeated_headers(each) for each in models.values()]
    choices: tuple[Message, ...] = ()
    if apart:
        records = _in_one_order(list(models), records, options)
        choices = (several_models.pairing_choice(options),)
    tallied = count(records, options)
    for each, tally in zip(records, tallied.tallies, strict=True):
        refuse_rival_truth(each, tally, options)
    pairings = {name: _pairing(tallied, at) for at, name in enumerate(models) if at}
    place = list(models).index

    def pair(old: str, new: str) -> Pairing:
        return _pairing(tallied, place(new), place(old), sliced=False)

    return Models(dict(zip(models, tallied.tallies, strict=True)), pairings, choices, pair)


def _from_several(inputs: Mapping[str, Table], options: Options) -> dict[str, Records]:
    tables = list(inputs.values())
    keys: tuple[str, ...] = ()
    if options.id is None:
        outputs = [name for name in tables[0].columns if names.role_of(name)]
        keys = alignment.possible_ids(tables[0], tables[1], [*outputs, *options.score])
    models = {}
    for at, (name, table) in enumerate(inputs.items()):
        own = replace(options, predicted=several_models.of_input(options.predicted, at))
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
            raise OptionError(
                f"--model and several --predicted do not go together. {HOW_TO_COMPARE}"
            )
        keys = several_models.id_columns(table)
        return {str(each.model): each for each in records_of(table, options, keys=keys)}
    predicted, scores = options.predicted, options.score
    several_models.require_score_each(options)
    called = called or list(predicted or scores)
    if len(set(called)) < max(len(called), 2):
        raise OptionError(
            f"There are not two different models to compare. {HOW_TO_COMPARE} {table.its_columns}"
        )
    each_model = tuple(
        replace(options, predicted=predicted[at : at + 1], score=scores[at : at + 1])
        for at in range(len(called))
    )
    return dict(zip(called, records_of(table, options, each_model), strict=True))


def _in_one_order(called: list[str], models: list[Records], options: Options) -> list[Records]:
    ordered = [models[0]]
    for name, records in zip(called[1:], models[1:], strict=True):
        both = (repr(called[0]), repr(name))
        first, records = several_models.paired(models[0], records, both, options)
        _require_same_truth(first, records, both, options)
        ordered.append(records)
    if options.id is not None:
        for at, records in enumerate(ordered):
            columns = {**records.source.columns, "id": tuple(records.keys)}
            ordered[at] = replace(records, source=replace(records.source, columns=columns))
    return ordered


def _require_same_truth(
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

    differs = codes(first.truth) != codes(second.truth)
    several_models.refuse_differences(second, differs, "actual labels", called, options)


def _pairing(tallied: Tallied, index: int, against: int = 0, *, sliced: bool = True) -> Pairing:
    records = tallied.records
    baseline, model = tallied.predictions[against], tallied.predictions[index]
    size = len(tallied.tallies[0].labels)
    axes, shape = [tallied.actual, baseline.codes, model.codes], [size, size + 1, size + 1]

    def joint(cells: CellSums) -> Joint:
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
