"""Sort a Python call's arguments into a table, options, and values with one per sample."""

import os
from collections.abc import Iterator, Mapping, Sequence, Sized
from pathlib import Path
from typing import Any

import numpy as np

from reportgen.api.keywords import SCIKIT_LEARN_NAMES, StrPath
from reportgen.errors import OptionError
from reportgen.options import SPECS, Options, values
from reportgen.options.config import for_command, load_config

_ADVICE = {
    "target_names": "Name the classes with rename=, as in rename={0: 'cat', 1: 'dog'}.",
    "average": "Every average is computed: read one as result.metrics['macro F1'].",
    "zero_division": "An undefined metric has the value None, and a reason.",
    "output_dict": "Call result.flat() or result.to_dict().",
}


def with_our_names(given: Mapping[str, Any]) -> dict[str, Any]:
    """Translate scikit-learn's keywords, and say what replaces those that have no equal."""
    options = {name: value for name, value in given.items() if name not in SCIKIT_LEARN_NAMES}
    for name, value in given.items():
        if name in _ADVICE:
            raise OptionError(f"There is no option {name!r}. {_ADVICE[name]}")
        if name in SCIKIT_LEARN_NAMES and value is not None:
            _add(options, SCIKIT_LEARN_NAMES[name], value, f"{name}=")
    return options


def with_positionals(
    data: Any, y_pred: Any, given: Mapping[str, Any]
) -> tuple[Any, dict[str, Any]]:
    """Return the table, if there is one, and the options with `(y_true, y_pred)` among them."""
    options = dict(given)
    y_pred = list(y_pred) if isinstance(y_pred, Iterator) else y_pred
    outputs = (y_pred, options.get("predicted"), options.get("score"))
    has_values = any(not isinstance(each, str | int | None) for each in outputs)
    if has_values and options.get("actual") is None and _is_truth(data, outputs):
        data, options["actual"] = None, data
    if isinstance(y_pred, os.PathLike):
        raise OptionError("evaluate takes one file. For several models, use reportgen.compare.")
    if y_pred is not None:
        is_score = options.get("score") is None and _are_scores(y_pred, options.get("actual"))
        _add(options, "score" if is_score else "predicted", y_pred, "y_pred")
    return data, options


def split_options(
    given: Mapping[str, Any], config: StrPath | None, command: str, *, has_table: bool
) -> tuple[Options, dict[str, Any], list[str]]:
    """Return the options, the values passed in place of columns, and the names of all given."""

    def holds_values(name: str, value: Any) -> bool:
        if name in ("tune_on", "baseline"):
            return not isinstance(value, str | os.PathLike | None)
        spec = SPECS.get(name)
        if not spec or not spec.per_sample or isinstance(value, str | int | None):
            return False
        takes_names = has_table and spec.convert is values.texts and isinstance(value, list | tuple)
        return not (takes_names and all(isinstance(item, str) for item in value))

    arrays = {name: value for name, value in given.items() if holds_values(name, value)}
    options = load_config(Path(config))[0] if config else Options()
    options = for_command(options, command, has_baseline=given.get("baseline") is not None)
    named = {name: value for name, value in given.items() if name not in arrays}
    stated = [*options.changed(), *(name for name, value in given.items() if value is not None)]
    return options.updated(named), arrays, stated


def _add(options: dict[str, Any], name: str, value: Any, given_as: str) -> None:
    if options.get(name) is not None:
        raise OptionError(f"{given_as} and {name}= are the same option. Give only one.")
    options[name] = value


def _is_truth(data: Any, outputs: Sequence[Any]) -> bool:
    """Tell whether `data` is the true labels, and not a table that holds them.

    Multilabel truth may be a frame too. It then has the columns or the shape of the outputs.
    """
    frames = (each for each in outputs if hasattr(type(each), "columns"))
    is_frame = hasattr(type(data), "columns") and hasattr(data, "shape")
    has_same_columns = is_frame and any(
        {*map(str, each.columns)} == {*map(str, data.columns)} for each in frames
    )
    is_alike = is_frame and any(_are_alike(data, each) for each in outputs)
    return has_same_columns or is_alike or _is_one_column(data)


def _are_alike(data: Any, output: Any) -> bool:
    """Tell whether a frame holds only 0 and 1, and has the shape of an array of outputs."""
    is_alike = isinstance(output, np.ndarray) and data.shape == output.shape
    return is_alike and bool(np.isin(np.asarray(data), (0, 1)).all())


def _is_one_column(data: Any) -> bool:
    """Tell a sequence of labels, or a frame of nothing else, from a path or a wider table."""
    if not isinstance(data, Sized) or isinstance(data, str | Mapping):
        return False
    if hasattr(type(data), "columns"):
        return tuple(getattr(data, "shape", ()))[1:] == (1,)
    has_fields = getattr(getattr(data, "dtype", None), "names", None)
    return not has_fields and not isinstance(_first(data), Mapping)


def _are_scores(y_pred: Any, actual: Any) -> bool:
    """Tell scores from labels. Scores are rows of floats, or fractions if the classes are not."""
    if getattr(_first(actual), "ndim", 0) > 1:  # Masks are too large to copy. Reading decides.
        return False
    floats = _as_floats(y_pred)
    if floats is None:
        return False
    if floats.ndim == 2 and floats.shape[1] > 1:
        # With multilabel truth, rows of 0 and 1 are predictions unless every row is one-hot.
        has_rows = getattr(actual, "ndim", 1) == 2 or isinstance(_first(actual), list | tuple)
        return not (has_rows and np.isin(floats, (0, 1)).all() and (floats.sum(axis=1) != 1).any())
    classes = _as_floats(actual)
    return _has_fractions(floats) and not (classes is not None and _has_fractions(classes))


def _as_floats(given: Any) -> Any:
    """Return the values as an array of floats, or None if they are text or integers."""
    if isinstance(given, str | int | None):
        return None
    if not hasattr(type(given), "columns") and isinstance(_first(given), str):
        return None
    try:
        array = np.asarray(given)
        return array.astype(float, copy=False) if array.dtype.kind in "fO" else None
    except (TypeError, ValueError):
        return None


def _has_fractions(floats: Any) -> bool:
    return bool(np.any(np.floor(floats) < floats))


def _first(given: Any) -> Any:
    try:
        return next(iter(given), None)
    except TypeError:  # Reading refuses a single value, and says so.
        return None
