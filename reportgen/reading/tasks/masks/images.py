"""Describe the images in a table, so that slices, clusters, folds and --where work as for rows."""

import re
from pathlib import PurePosixPath

from reportgen.copying import replace
from reportgen.errors import InputError, OptionError
from reportgen.options import Options
from reportgen.periods import split_period
from reportgen.reading.columns.assignments import comparisons
from reportgen.reading.sources.arrays import with_arrays
from reportgen.reading.sources.memory import table_of_columns
from reportgen.reading.tasks.inputs import Input
from reportgen.reading.tasks.masks.stacks import Stack, key_of
from reportgen.reading.tasks.unit_rows import Part, UnitRows, unit_rows

INDEX = "image index"
_GROUPS = ("by", "cluster", "fold", "weight")


def image_rows(given: Input, truth: Stack, model: Stack) -> tuple[UnitRows, Options]:
    """Return a row for each image that meets --where, and options that name its columns."""
    options = replace(given.options, actual=None, predicted=(), score=(), actual_file=None)
    columns = {INDEX: list(range(truth.count)), **_from_names(truth, model, options)}
    table = table_of_columns(truth.name, columns)
    if arrays := {role: each for role, each in given.arrays.items() if role in _GROUPS}:
        if role := next((r for r, each in arrays.items() if getattr(each, "ndim", 1) > 2), None):
            raise OptionError(f"{role}= takes one value for each image, not for each pixel.")
        try:
            table, options = with_arrays(None, table, arrays, options)
        except InputError as error:
            raise InputError(f"{error} Masks take one value for each image.") from None
    rows, _ = unit_rows({"": Part(table, {"actual": (INDEX,)})}, None, options)
    return rows[""], options


def _from_names(truth: Stack, model: Stack, options: Options) -> dict[str, list[str]]:
    """Return the columns that the options ask for, which come from the files' paths."""
    asked = {
        *(split_period(by)[0] for by in options.by),
        *options.fold,
        options.cluster,
        options.weight,
    }
    asked |= {comparisons(rule)[0][0].strip() for rule in options.where}
    members = next((s.members for s in (truth, model) if "/" in "".join(s.members)), truth.members)
    files = [PurePosixPath(key_of(member)) for member in members]
    columns = {
        "folder": [str(file.parent) for file in files],
        "prefix": [re.sub(r"(?<=.)[-_. ][^-_. ]*$", "", file.name) for file in files],
    }
    for name in sorted(filter(None, asked - {"none"})):
        if not files:
            raise OptionError(
                f"Arrays of masks have no column {name!r}. From Python, pass one value for each "
                "image in its place."
            )
        if name not in columns:
            raise OptionError(
                f"Masks have no column {name!r}. Use 'folder' for an image's sub-folder, or "
                "'prefix' for its name up to the last _ or -."
            )
    return {name: values for name, values in columns.items() if name in asked}
