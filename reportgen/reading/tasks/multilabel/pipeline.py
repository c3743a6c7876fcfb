"""Run the stages that turn multilabel tables into each model's tally."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from reportgen.copying import replace
from reportgen.errors import InputError, OptionError, listing
from reportgen.message import message
from reportgen.options import Options
from reportgen.provenance import Rows
from reportgen.reading import several_models
from reportgen.reading.labels.missing import samples_in
from reportgen.reading.records import ReadingLog, Records
from reportgen.reading.scores import thresholds, tuning
from reportgen.reading.table import ROW
from reportgen.reading.tasks.inputs import Input
from reportgen.reading.tasks.multilabel import cells, label_sets, outcomes, remote, values
from reportgen.reading.tasks.multilabel.models import Model, fetch_models
from reportgen.reading.tasks.multilabel.scores import Scored, carried_over, in_label_order
from reportgen.reading.tasks.multilabel.values import SideFrame, Values
from reportgen.reading.tasks.unit_rows import unit_fields
from reportgen.stats.arrays import Bools, Ints
from reportgen.task import Task
from reportgen.unit_tally import UnitModels, UnitTally


def read_models(inputs: Mapping[str, Input], compare: bool) -> UnitModels:
    first = next(iter(inputs.values()))
    options = first.opened[1]
    _check(options, compare, len(inputs))
    tuned = None if first.tune_on is None else _tuned(first, compare, len(inputs))
    log = ReadingLog()
    models, options, choices = fetch_models(inputs, options, compare, log)
    read = _values(models, options)
    labels, found = label_sets.numbered(list(read.values()), options, log)
    numbers = dict(zip(read, found, strict=True))
    kept = ~_skipped(read, next(iter(models.values())).records, options, log)
    place = kept.cumsum() - 1

    def keys(side: SideFrame) -> Ints:
        label = np.where(kept[read[side].row], numbers[side][read[side].code], -1)
        return outcomes.keys_of(place[read[side].row], label, len(labels))

    every = [each.records for each in models.values()]
    fields = unit_fields(every if kept.all() else [each.take(kept) for each in every], options)
    baseline = next(iter(models.values())).sides["actual"]
    actual, tallies = keys(baseline), {}
    if tuned and len(tuned) != len(models):
        raise InputError(
            f"--tune-on holds the models {listing(tuned)}. Give the same as the input."
        )
    for at, (name, model) in enumerate(models.items()):
        truth = model.sides["actual"]
        if truth is not baseline and len(differing := np.setxor1d(actual, keys(truth), True)):
            flagged = kept & (place == differing[0] // len(labels))
            fix = "differs from the first model's. Pair the same samples, with --id COL."
            raise truth.fault(truth.side.columns[0], flagged, fix)
        scored = None
        if side := model.sides.get("score"):
            table = read[side].scores
            assert table is not None
            table = table if kept.all() else np.asfortranarray(table[kept])
            table = in_label_order(table, numbers[side], labels, side.table.name)
            scored = Scored(side.table.name, labels, table, read[side].precision)
        tally = _tally(
            labels,
            (actual, keys(model.sides["predicted"]) if "predicted" in model.sides else None),
            scored,
            int(kept.sum()),
            fields[at] | {"rows": Rows(fields[at]["rows"].used, samples_in(every[0], ~kept))},
            thresholds.of_model(options, at, len(models)),
            tuned.get(name, list(tuned.values())[at]) if tuned else None,
        )
        columns = {r: c for r, c in tally.source.columns.items() if c != (remote.REPEATS,)}
        tallies[name] = replace(
            tally,
            places=None if model.places is None else model.places[kept],
            source=replace(tally.source, columns=columns),
            choices=(*tally.choices, *log.choices),
            notes=(*tally.notes, *log.notes),
        )
    return UnitModels(tallies, choices)


def _check(options: Options, compare: bool, inputs: int) -> None:
    if options.stray:
        raise OptionError("--stray does not apply to multilabel data. Leave it out.")
    if not compare:
        several_models.refuse_model_column(options)
    several_models.require_one_model_each(options, inputs)


def _tuned(given: Input, compare: bool, inputs: int) -> Mapping[str, UnitTally]:
    tuning.require_one_input(inputs)
    options = replace(
        given.options,
        score=tuple(given.model_names) if compare and given.model_names else given.options.score,
    )

    def read(data: Any, own: Options) -> Mapping[str, UnitTally]:
        return read_models({"": Input(data, own, compare=compare)}, compare).tallies

    return tuning.tuned_tallies(given.tune_on, options, read)


def _values(models: Mapping[str, Model], options: Options) -> dict[SideFrame, Values]:
    """Read every side once. The baseline's truth comes first."""
    sides = {side: role for each in models.values() for role, side in each.sides.items()}
    single = [
        side.frame[side.side.columns[0]]
        for side, role in sides.items()
        if role != "score" and not side.side.labels
    ]
    separator = values.separator_of(
        [
            each
            for each in single
            if each.dtype in cells.TEXT and not cells.are_lists(each.head(1000))
        ]
    )
    return {
        side: values.scores_in(side, options)
        if role == "score"
        else values.labels_in(side, separator, options)
        for side, role in sides.items()
    }


def _skipped(
    read: Mapping[SideFrame, Values], records: Records, options: Options, log: ReadingLog
) -> Bools:
    """Mark the rows where a label's column is blank."""
    truth, *others = read.values()
    skipped = np.zeros(records.size, np.bool_) if truth.blank is None else truth.blank
    if skipped.any():
        log.choices.append(message("unlabelled_skipped", count=samples_in(records, skipped)))
    unanswered = np.zeros_like(skipped)
    for each in (each for each in others if each.blank is not None):
        unanswered |= each.blank & ~skipped  # type: ignore[operator]
        if unanswered.any() and options.unanswered != "skip":
            place = each.cells.table.place(each.cells.frame[ROW][int(unanswered.argmax())])
            raise InputError(
                f"In {place}, a label has no value in {listing(each.cells.side.columns, 3)}. "
                "Correct it, or leave such rows out with --unanswered skip."
            )
    if unanswered.any():
        log.choices.append(message("unanswered_skipped", count=samples_in(records, unanswered)))
    return skipped | unanswered


def _tally(
    labels: tuple[str, ...],
    keys: tuple[Ints, Ints | None],
    scored: Scored | None,
    rows: int,
    fields: dict[str, Any],
    options: Options,
    tuned: UnitTally | None,
) -> UnitTally:
    (actual, predicted), log = keys, ReadingLog(notes=list(fields["notes"]))
    amount, weight, squared_weight = fields["repeats"], fields["weight"], None
    if weight is not None:
        amount = weight if amount is None else amount * weight
        squared_weight = amount * weight
    scores, cuts = None, {}
    if scored:
        is_tuning = isinstance(options.threshold, str) and not tuned
        scores = scored.ranked(actual, amount, squared_weight, whole=is_tuning)
        if tuned and isinstance(options.threshold, str):
            cuts = carried_over(tuned, scored, scores, fields["source"])
            log.notes += [each for each in tuned.notes if each.code == "labels_not_tuned"]
        elif predicted is None or options.thresholds:
            cuts = scored.cuts(scores, options, log)
        predicted = scored.predicted(cuts) if cuts else predicted
    elif options.thresholds:
        raise OptionError("--threshold needs a score for each label. Name them with --score.")
    assert predicted is not None
    units = outcomes.units_of(actual, predicted, rows, len(labels))
    matrix = outcomes.matrix_of(units, amount, squared_weight)
    fields = fields | {"notes": tuple(log.notes)}
    return UnitTally(
        Task.MULTILABEL, labels, units, matrix, scores=scores, thresholds=cuts, **fields
    )
