"""Run the stages that turn masks into a tally for each model."""

import os
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from reportgen.copying import replace
from reportgen.errors import InputError, OptionError
from reportgen.message import Message, message
from reportgen.options import Options, flag_of
from reportgen.provenance import Rows, Source
from reportgen.reading import several_models
from reportgen.reading.sources.file import start_digest
from reportgen.reading.tasks.inputs import Input
from reportgen.reading.tasks.masks.classes import Classes, find_classes, void_codes
from reportgen.reading.tasks.masks.counting import PixelCounts, count_cells
from reportgen.reading.tasks.masks.images import INDEX, image_rows
from reportgen.reading.tasks.masks.stacks import Stack, open_stack, paired, require_same_truth
from reportgen.reading.tasks.unit_rows import unit_fields
from reportgen.stats.arrays import Floats, sums
from reportgen.stats.clusters.units import Units
from reportgen.stats.matrix import Matrix
from reportgen.task import Task
from reportgen.unit_tally import UnitModels, UnitTally

_NOT_FOR_MASKS = ("count", "id", "model", "stray", "tune_on")


def read_masks(inputs: Mapping[str, Input], compare: bool) -> UnitModels:
    given = next(iter(inputs.values()))
    _refuse_options(given)
    void = list(void_codes(given.options))
    truth = _truth(given)
    if not (given.options.actual_file or "actual" in given.arrays):
        for later in list(inputs.values())[1:]:
            require_same_truth(truth, later.data, given.options.actual)
    stacks = {name: paired(truth, each) for name, each in _models(inputs, compare).items()}
    rows, options = image_rows(given, truth, next(iter(stacks.values())))
    true_source, *sources = map(_start_source, (truth, *stacks.values()))
    counted = count_cells(truth, list(stacks.values()), _thresholds(options, len(stacks)))

    wanted, first = rows.cells[INDEX].to_numpy().astype(np.int64), counted[0]
    has_pixels = np.isin(wanted, first.image[~np.isin(first.actual, void)])
    if not has_pixels.any():
        raise InputError(f"Every pixel of {truth.name!r} is void. Check --missing.")
    used = wanted[has_pixels]
    counted = [each.of_images(used) for each in counted]
    classes = find_classes(truth.name, counted, options)
    (fields,) = unit_fields([rows.records.take(np.flatnonzero(has_pixels))], options)
    fields["rows"] = Rows(len(used), len(wanted) - len(used))
    choices = [*fields.pop("choices"), *_void_choices(counted[0], classes, fields["rows"])]
    choices.append(message("masks_by_name" if truth.folder else "masks_in_order"))
    notes = (*fields.pop("notes"), *classes.notes)
    columns = {
        role: each for role, each in fields.pop("source").columns.items() if role != "actual"
    }

    tallies = {}
    for at, (name, cells) in enumerate(zip(stacks, counted, strict=True)):
        units, matrix = _counts(cells, classes, at, len(used), fields["weight"])
        source = replace(sources[at](), columns=columns)
        if given.options.actual_file:
            source = replace(source, actual_file=true_source())
        said = (*choices, *_prediction_choices(cells, classes, at), *classes.choices)
        files = stacks[name].members
        tallies[name] = UnitTally(
            Task.MASKS,
            classes.labels,
            units,
            matrix,
            **fields,
            source=source,
            places=tuple(files[image] for image in used) if files else used,
            choices=said,
            notes=notes,
        )
    return UnitModels(tallies)


def _refuse_options(given: Input) -> None:
    stated = {*given.options.changed(), *given.arrays}
    if given.tune_on is not None:
        stated.add("tune_on")
    if name := next((each for each in _NOT_FOR_MASKS if each in stated), None):
        raise OptionError(f"{flag_of(name)} does not apply to masks. Leave it out.")
    if given.options.unanswered == "skip":
        raise OptionError(
            "A void prediction on a real pixel counts as wrong, so masks take no --unanswered skip."
        )


def _truth(given: Input) -> Stack:
    options = given.options
    if "actual" in given.arrays:
        if options.actual_file:
            raise OptionError("actual= and actual_file= both give the actual masks. Give only one.")
        return open_stack(given.arrays["actual"], "actual")
    is_archive = isinstance(given.data, str | os.PathLike) and str(given.data).endswith(".npz")
    if not (options.actual_file or is_archive):
        raise OptionError(
            "Masks need their truth. Give the predicted masks as INPUT, and the actual ones with "
            "--actual-file, or from Python call evaluate(y_true, y_pred)."
        )
    return open_stack(options.actual_file or given.data, "actual", options.actual)


def _models(inputs: Mapping[str, Input], compare: bool) -> dict[str, Stack]:
    name, given = next(iter(inputs.items()))
    keys = given.options.predicted or given.options.score
    values = given.arrays.get("predicted", given.arrays.get("score"))
    found: dict[str, tuple[Any, str | None]]
    if values is not None:
        if given.data is not None:
            raise OptionError("Give the predicted masks as the input or by keyword, not both.")
        by_name = values if isinstance(values, Mapping) else {name: values}
        found = {str(model): (masks, None) for model, masks in by_name.items()}
    elif given.data is None:
        raise OptionError("There are no predicted masks. Call evaluate(y_true, y_pred).")
    elif len(keys) > 1 and len(inputs) == 1:
        found = {key: (given.data, key) for key in keys}
    else:
        several_models.require_one_model_each(replace(given.options, predicted=keys), len(inputs))
        found = {
            model: (each.data, next(iter(several_models.of_input(keys, at)), None))
            for at, (model, each) in enumerate(inputs.items())
        }
    if len(found) > 1 and not compare:
        raise OptionError("Give one model's masks, or use reportgen compare for several.")
    return {model: open_stack(masks, "predicted", key) for model, (masks, key) in found.items()}


def _thresholds(options: Options, models: int) -> list[float | None]:
    cuts = [each for each in options.thresholds if not isinstance(each, str)]
    if len(cuts) < len(options.thresholds) or len(cuts) not in (0, 1, models):
        raise OptionError(
            "For masks, --threshold takes a number such as 0.5: one for all models, or one each."
        )
    return [cuts[at % len(cuts)] if cuts else None for at in range(models)]


def _start_source(stack: Stack) -> Callable[[], Source]:
    digest = start_digest(stack.files) if stack.files else lambda: None
    return lambda: Source(stack.name, digest())


def _counts(
    cells: PixelCounts, classes: Classes, model: int, images: int, weight: Floats | None
) -> tuple[Units, Matrix]:
    size = len(classes.labels)
    actual = classes.positions(cells.actual, classes.actual)
    real = actual < size
    actual, image, pixels = actual[real], cells.image[real], cells.pixels[real].astype(float)
    predicted = classes.positions(cells.predicted[real], classes.predicted[model])
    is_wrong = actual != predicted
    # A void prediction misses its pixel's class, and is no class's false positive.
    false = is_wrong & (predicted < size)
    units = Units.of(
        size,
        np.concatenate([image, image[false]]),
        np.concatenate([actual, predicted[false]]),
        np.concatenate([is_wrong, np.full(false.sum(), 2)]),
        np.concatenate([pixels, pixels[false]]),
        sums(image, pixels, images),
    )
    if weight is None:
        return units, Matrix.of(size, actual, predicted, pixels)
    weighted = pixels * weight[image]
    return units, Matrix.of(size, actual, predicted, weighted, weighted * weight[image])


def _void_choices(cells: PixelCounts, classes: Classes, rows: Rows) -> list[Message]:
    is_void = np.isin(cells.actual, list(classes.void))
    codes = ", ".join(map(str, np.unique(cells.actual[is_void])))
    found = [
        message("void_pixels_skipped", count=int(cells.pixels[is_void].sum()), codes=codes),
        message("void_images_skipped", count=rows.skipped),
    ]
    return [each for each in found if each.params["count"]]


def _prediction_choices(cells: PixelCounts, classes: Classes, model: int) -> list[Message]:
    found = [message("masks_as_volumes")] if cells.axes > 2 else []
    if cells.channels:
        found.append(message("masks_argmax", classes=cells.channels))
    if cells.cut is not None:
        found.append(message("masks_cut", threshold=cells.cut))
    is_real = np.isin(cells.actual, list(classes.actual))
    is_unanswered = is_real & ~np.isin(cells.predicted, list(classes.predicted[model]))
    if count := int(cells.pixels[is_unanswered].sum()):
        found.append(message("void_predictions_wrong", count=count))
    return found
