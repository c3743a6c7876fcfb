"""The public functions, which the command line calls too."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from reportgen import reading
from reportgen.api import error_rows
from reportgen.api.arguments import split_options, with_our_names, with_positionals
from reportgen.api.keywords import Data, StrPath, Values, takes_options
from reportgen.api.results import ComparisonResult, Result, as_comparison, as_result, named_files
from reportgen.bundled import EXAMPLE
from reportgen.documents.files import check_writable, write_all
from reportgen.errors import InputError, OptionError, OutputError
from reportgen.evaluation import evaluate as evaluating
from reportgen.evaluation.json.files import read_results, stored_results
from reportgen.evaluation.leaderboard import deciding_metric
from reportgen.evaluation.model import Comparison, Evaluation
from reportgen.evaluation.requirements.lookup import refuse_guesses
from reportgen.evaluation.requirements.rules import parse_rules
from reportgen.options import Options


@takes_options(aliases=True)
def evaluate(
    data: Data | None = None,
    y_pred: Values | None = None,
    *,
    config: StrPath | None = None,
    **options: Any,
) -> Result:
    """Evaluate one model, as `evaluate(y_true, y_pred)`, `evaluate(frame)` or `evaluate(path)`.

    The keywords are the command line's options, with _ for -. Those of type `Values` take a
    column's name, or a list, array or Series with one value per sample.

    Parameters
    ----------
    data
        The true labels; a path to predictions or to stored results; or a pandas, Polars,
        PyArrow, DuckDB or Spark table.
    y_pred
        The predicted labels, a score per sample, or a score per sample and class.
    config
        A TOML file of options. Keywords override it.
    """
    data, options = with_positionals(data, y_pred, with_our_names(options))
    checked, arrays, given = split_options(options, config, "evaluate", has_table=data is not None)
    given_baseline = arrays.pop("baseline", None)
    has_baseline = given_baseline is not None or checked.baseline is not None
    if checked.metric is not None and not has_baseline:
        raise OptionError(
            "--metric decides between models, so it is for reportgen compare or --baseline. Leave "
            "it out, or set a bar for one model with --require, as in 'recall>=0.9'."
        )
    files = _input_files([data, config], checked)
    if has_baseline:
        from reportgen.api import baselines

        deciding_metric(checked.metric)
        baseline = baselines.open_baseline(given_baseline, checked)
        files += getattr(given_baseline, "inputs", ())
    if stored := stored_results(data):
        if isinstance(stored, Comparison):
            raise InputError("These results compare several models. Use reportgen compare.")
        if has_baseline:
            stored = baselines.stored_with_baseline(stored, baseline, checked)
        from reportgen.evaluation.stored import with_options

        return as_result(with_options(stored, checked, given, arrays), files)
    evaluating.check_options(checked)
    rules = parse_rules(checked, comparing=has_baseline, sliced=bool(checked.by) or "by" in arrays)
    arrays = reading.materialized(arrays)
    stamps = error_rows.stamps_of(_input_files([data], checked))
    tally = reading.read(data, checked, arrays, partial(refuse_guesses, rules))
    rows = error_rows.remembered(
        {"": tally},
        lambda data, own: {"": reading.read(data, own, arrays)},
        error_rows.absolute(data),
        checked,
        stamps,
    )
    result = evaluating.evaluate(tally, checked)
    if has_baseline:
        result = baselines.fresh_with_baseline(result, baseline, tally)
    return as_result(result, files, rows)


@takes_options(aliases=True)
def compare(*data: Data, config: StrPath | None = None, **options: Any) -> ComparisonResult:
    """Compare models on the same samples. The first is the baseline.

    `predicted` and `score` also take a dict of each model's values.

    Parameters
    ----------
    *data
        Several paths or tables, a dict of them by name, or one that holds every model.
    config
        A TOML file of options. Keywords override it.
    """
    checked, arrays, given = split_options(
        with_our_names(options), config, "compare", has_table=bool(data)
    )
    if "baseline" in given:
        raise OptionError(
            "In compare, the first model is the baseline. --baseline is for report and card."
        )
    inputs: Sequence[Any] | Mapping[str, Any] = data
    if len(data) == 1 and isinstance(data[0], Mapping | list | tuple):
        inputs = data[0]
    sources = list(inputs.values() if isinstance(inputs, Mapping) else inputs)
    files = _input_files([*sources, config], checked)
    if stored := next(filter(None, map(stored_results, sources)), None):
        if len(sources) > 1 or isinstance(stored, Evaluation):
            raise InputError(
                "Stored results do not say which samples each model got right, so they cannot be "
                "paired. Give the predictions files, or one stored comparison alone."
            )
        from reportgen.evaluation.stored import with_options

        return as_comparison(with_options(stored, checked, given, arrays), files)
    evaluating.check_options(checked)
    parse_rules(checked, comparing=True, sliced=bool(checked.by) or "by" in arrays)
    deciding_metric(checked.metric)
    arrays = reading.materialized(arrays)
    stamps = error_rows.stamps_of(_input_files(sources, checked))
    models = reading.read_models(inputs, checked, arrays)
    again: Any = list(map(error_rows.absolute, sources))
    rows = error_rows.remembered(
        models.tallies,
        lambda data, own: reading.read_models(data, own, arrays).tallies,
        dict(zip(inputs, again, strict=True)) if isinstance(inputs, Mapping) else again,
        checked,
        stamps,
    )
    from reportgen.evaluation import compare as comparing

    return as_comparison(comparing.compare(models, checked), files, rows)


def load(path: StrPath) -> Result | ComparisonResult:
    """Open the JSON results that this release or an earlier one wrote.

    Where you know which kind the file holds, `evaluate(path)` and `compare(path)` open it too,
    and refuse the other kind.
    """
    stored, files = read_results(Path(path)), (Path(path).absolute(),)
    return (
        as_result(stored, files) if isinstance(stored, Evaluation) else as_comparison(stored, files)
    )


@takes_options()
def example(**options: Any) -> Result:
    """Evaluate the iris example, which the cheatsheet shows when it has no input."""
    return evaluate(EXAMPLE, **options)


def init(path: StrPath = "model.toml") -> None:
    """Write a commented file for `about`, never over an existing one."""
    from reportgen.documents.card.about import about_template

    if os.path.lexists(path):
        raise OutputError(f"{str(path)!r} exists already, and is left as it is. Name another file.")
    write_all({Path(path): about_template().encode()})


def check_outputs(paths: Sequence[Path], data: Iterable[Any], options: Options) -> None:
    """Refuse outputs that cannot be written, before any time is spent on the input."""
    error_rows.check_name(options.errors)
    paths = [*paths, *filter(None, [options.errors])]
    check_writable(paths, [*_input_files(data, options), *named_files(options)])


def _input_files(data: Iterable[Any], options: Options) -> tuple[Path, ...]:
    read = [path for each in data for path in reading.input_files(each, options)]
    return tuple(path.absolute() for path in filter(None, [*read, options.baseline]))
