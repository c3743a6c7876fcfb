"""Run the stages that turn tagged sentences into each model's tally."""

from collections.abc import Mapping

import numpy as np

from reportgen.copying import replace
from reportgen.errors import InputError, OptionError
from reportgen.options import Options, flag_of
from reportgen.reading.records import Column
from reportgen.reading.several_models import HOW_TO_COMPARE, of_input
from reportgen.reading.tasks.entities import tag_columns, tags
from reportgen.reading.tasks.entities.sentences import Tokens, part_of, row_options, tokens_of
from reportgen.reading.tasks.entities.spans import Spans, matched
from reportgen.reading.tasks.inputs import Input
from reportgen.reading.tasks.unit_rows import Part, unit_fields, unit_rows
from reportgen.reading.trace import UnitTrace
from reportgen.stats.arrays import Ints
from reportgen.task import Task
from reportgen.unit_tally import UnitModels, UnitTally

_NOT_FOR_TAGS = ("score", "threshold", "tune_on", "ordinal", "unanswered", "stray")


def count(inputs: Mapping[str, Input], options: Options, compare: bool) -> UnitModels:
    _check(options, len(inputs), compare)
    parts, truth = _parts(inputs, options)
    for_rows = row_options([*parts.values(), *filter(None, [truth])], options)
    rows, choices = unit_rows(parts, truth, for_rows)
    first = next(iter(inputs.values()))
    models = {}
    for name, each in rows.items():
        part = parts.get(name) or next(iter(parts.values()))
        columns = part.roles["predicted"]
        called = [name] if len(columns) == 1 else first.model_names or columns
        for model, column in zip(called, columns, strict=True):
            used = {**each.records.source.columns, "predicted": (column,)}
            used = {role: used[role] for role in used if role not in ("token", "sentence")}
            records = replace(each.records, source=replace(each.records.source, columns=used))
            own = replace(each, records=records)
            models[model] = tokens_of(own, part, truth or part, column, options)
    return UnitModels(_tallies(models, for_rows), choices)


def _check(options: Options, inputs: int, compare: bool) -> None:
    if given := [flag_of(name) for name in _NOT_FOR_TAGS if name in options.changed()]:
        raise OptionError(
            f"{given[0]} does not apply to entities. Leave it out, or score each token by itself "
            "with --task multiclass."
        )
    several = len(options.predicted) > 1
    if not compare and (several or options.model):
        raise OptionError("Use reportgen compare for several models.")
    is_uneven = inputs > 1 and several and len(options.predicted) != inputs
    if is_uneven or (options.model and (several or inputs > 1)):
        raise OptionError(f"It is not clear which are the models. {HOW_TO_COMPARE}")


def _parts(inputs: Mapping[str, Input], options: Options) -> tuple[dict[str, Part], Part | None]:
    truth = next(iter(inputs.values())).truth
    parts = {}
    for at, (name, given) in enumerate(inputs.items()):
        table, _ = given.opened
        named = of_input(options.predicted, at) if len(inputs) > 1 else options.predicted
        taken = [] if truth else [options.actual]
        predicted = tuple(table.column(each, "--predicted") for each in named)
        roles = {"predicted": predicted or (tag_columns.predicted_column(table, taken),)}
        if truth is None:
            roles["actual"] = (
                tag_columns.actual_column(table, options.actual, roles["predicted"]),
            )
        parts[name] = part_of(table, roles, options)
    if truth is None:
        return parts, None
    actual = tag_columns.actual_column(truth, options.actual, ())
    return parts, part_of(truth, {"actual": (actual,)}, options)


def _tallies(models: Mapping[str, Tokens], options: Options) -> dict[str, UnitTally]:
    every = list(models.values())
    meanings = tags.meanings(every, options)
    labels = tags.entity_types(meanings, every[0], options)
    truths = [_coded(t.actual, m["actual"], labels) for t, m in zip(every, meanings, strict=True)]
    for (name, tokens), truth in zip(models.items(), truths, strict=True):
        if tokens is not every[0]:
            _require_same_truth((next(iter(models)), name), (every[0], tokens), (truths[0], truth))
    sentences = [each.sentences for each in every]
    fields = unit_fields(sentences, options)
    for own, each in zip(fields, sentences, strict=True):
        own["places"] = each.row
    sentence, opens = every[0].sentence, every[0].opens_sentence
    actual = Spans.of(*truths[0], opens)
    tallies = {}
    for (name, tokens), meaning, own in zip(models.items(), meanings, fields, strict=True):
        called = _coded(tokens.predicted, meaning["predicted"], labels)
        is_right = (called[0] == truths[0][0]) & (called[1] == truths[0][1])
        predicted = Spans.of(*called, opens)
        units, matrix, errors = matched(
            actual, predicted, len(labels), sentence, is_right, own["repeats"], own["weight"]
        )
        if options.errors:
            assert tokens.records.row is not None
            own["trace"] = UnitTrace(
                tokens.records.table,
                tokens.records.row[tokens.record],
                sentence,
                actual.absent_from(predicted),
                predicted.absent_from(actual),
            )
        tallies[name] = UnitTally(Task.ENTITIES, labels, units, matrix, entity_errors=errors, **own)
    return tallies


def _coded(column: Column, meanings: tags.Meanings, labels: tuple[str, ...]) -> tuple[Ints, Ints]:
    """Return each token's place and the number of its type."""
    numbers = {label: at for at, label in enumerate(labels)}
    places = column.recoded({text: int(place) for text, (place, _) in meanings.items()})
    kinds = column.recoded({text: numbers.get(kind, 0) for text, (_, kind) in meanings.items()})
    return places.astype(np.int64), kinds.astype(np.int64)


def _require_same_truth(
    names: tuple[str, str], both: tuple[Tokens, Tokens], truths: tuple[tuple[Ints, Ints], ...]
) -> None:
    ours, theirs = (np.vstack([*t, each.sentence]) for each, t in zip(both, truths, strict=True))
    shared = min(ours.shape[1], theirs.shape[1])
    differs = (ours[:, :shared] != theirs[:, :shared]).any(axis=0)
    if differs.any() or ours.shape != theirs.shape:
        at = int(differs.argmax()) if differs.any() else shared - 1
        raise InputError(
            f"{names[0]!r} and {names[1]!r} have different actual tags or sentences, first in "
            f"{both[1].place(at, 'actual')}. Both must hold the same sentences, in one order or "
            "paired with --id COL."
        )
