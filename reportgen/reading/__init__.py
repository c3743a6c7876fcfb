"""Formats, column roles, labels and the tally: the only package that sees rows.

    sources/   opens each format as a Table; shapes/ rewrites one-hot and nested cells
    columns/   decides which column has which role
    reduce/    makes Records in one pass over the rows
    checks/    refuses a reading that the rest of the table contradicts
    pairing/   lines up two files, or several models
    labels/    turns label texts into ordered classes
    scores/    interprets the scores, and predicts from them
    segments/  searches the other columns for weak segments
    count/     adds the records up into a Tally
    tasks/     tells multilabel data, entities and masks, and reads them into a UnitTally
    wrong_rows/  lists the rows that a tally counts as errors

`pipeline` runs the stages for one model, and `comparison_pipeline` for several.
Polars loads on the first call, so that importing the result types costs nothing.
"""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from reportgen.copying import replace
from reportgen.errors import OptionError
from reportgen.options import Options
from reportgen.reading import paths
from reportgen.reading.questions import asking_at_once
from reportgen.tally import SEGMENTS, Models, Tally
from reportgen.task import Task
from reportgen.unit_tally import UnitModels, UnitTally

__all__ = ["input_files", "kept", "read", "read_models"]

T = TypeVar("T", Tally, UnitTally)


def read(
    data: Any,
    options: Options,
    arrays: Mapping[str, Any] | None = None,
    check: Callable[[Tally], None] | None = None,
) -> Tally | UnitTally:
    """Count one model's predictions.

    `data` is a path, a table or None. `arrays` holds values in place of column names, by role.
    What `check` refuses in the tally joins the file's other open questions.
    """
    from reportgen.reading import tasks
    from reportgen.reading.scores import thresholds

    thresholds.check(options)
    other, arrays = _tuning_data(data, options, arrays)
    given = tasks.Input(data, options, arrays, other)
    if task := tasks.task_of(given):
        _refuse_search(given, task)
        (tally,) = tasks.read(task, {"": given}, compare=False).tallies.values()
        return _without_unnamed(tally, arrays)
    return _one_label(given.for_one_label(), given.options_for_one_label(), arrays, other, check)


def _one_label(
    data: Any,
    options: Options,
    arrays: Mapping[str, Any],
    other: Any = None,
    check: Callable[[Tally], None] | None = None,
) -> Tally:
    from reportgen.reading import pipeline, tasks
    from reportgen.reading.checks import actual_column
    from reportgen.reading.count import tallies
    from reportgen.reading.labels import missing
    from reportgen.reading.scores import tuning
    from reportgen.reading.segments.request import without_search

    if other is not None:
        tuned = tuning.tuned_tallies(
            other, options, lambda data, own: {"": _one_label(data, own, {})}
        )
        own = tuning.with_cuts(options, tuned)
        return tuning.credited(_one_label(data, own, arrays, None, check), tuned[""])
    table, options = pipeline.opened(data, options, arrays)
    options, search = without_search(table, options)

    def attempt(options: Options) -> Tally:
        records, options = pipeline.load(table, options, keep_rows=search)
        used = [missing.without_repeated_headers(records)]
        (tally,) = tallies.count(used, options, search=search).tallies
        actual_column.refuse_rival_truth(records, tally, options)
        tasks.require_stated(tally, options)
        if check:
            check(tally)
        return tally

    return _without_unnamed(asking_at_once(attempt, options), arrays)


def read_models(
    inputs: Sequence[Any] | Mapping[str, Any],
    options: Options,
    arrays: Mapping[str, Any] | None = None,
) -> Models | UnitModels:
    """Count several models' predictions on the same samples. The first is the baseline."""
    from reportgen.reading import comparison_pipeline, tasks
    from reportgen.reading.scores import thresholds

    thresholds.check(options)
    other, arrays = _tuning_data(next(iter(inputs), None), options, arrays)
    named = comparison_pipeline.named(inputs) or {"": None}
    given = {
        name: tasks.Input(data, options, arrays, other, compare=True)
        for name, data in named.items()
    }
    task = tasks.task_of(next(iter(given.values())))
    _refuse_search(next(iter(given.values())), task)
    if task:
        found = tasks.read(task, given, compare=True)
        if len(found.tallies) < 2:
            raise OptionError(f"There are not two models to compare. {comparison_pipeline.WAYS}")
        tallies = {name: _without_unnamed(each, arrays) for name, each in found.tallies.items()}
        return replace(found, tallies=tallies)
    opened = {name: each.for_one_label() for name, each in given.items()}
    options = next(iter(given.values())).options_for_one_label()
    return _one_label_models(opened, options, arrays, other)


def _one_label_models(
    inputs: Mapping[str, Any], options: Options, arrays: Mapping[str, Any], other: Any = None
) -> Models:
    from reportgen.reading import comparison_pipeline, tasks
    from reportgen.reading.scores import tuning

    if other is not None:
        if len(inputs) > 1:
            raise OptionError(
                "--tune-on needs every model's scores in one input. For several files, give "
                "--threshold X once for each model."
            )
        named = arrays.get("score")
        there = (
            replace(options, score=tuple(map(str, named)))
            if isinstance(named, Mapping)
            else options
        )
        tuned = tuning.tuned_tallies(
            other, there, lambda data, own: _one_label_models({"": data}, own, {}).tallies
        )
        found = _one_label_models(inputs, tuning.with_cuts(options, tuned), arrays)
        return replace(found, tallies=tuning.all_credited(found.tallies, tuned))
    found = comparison_pipeline.read_models(inputs, options, arrays)
    tasks.require_stated(next(iter(found.tallies.values())), options)
    tallies = {name: _without_unnamed(tally, arrays) for name, tally in found.tallies.items()}
    return replace(found, tallies=tallies)


def _refuse_search(given: Any, task: Task | None) -> None:
    """Refuse --by auto, unless it names a column. Masks have no table to hold one."""
    if SEGMENTS in given.options.by and (task is Task.MASKS or not given.opened[0].find(SEGMENTS)):
        raise OptionError(
            "--by auto searches the errors of one model with one class per sample, so it does not "
            "apply to compare, multilabel data, entities or masks. Name the columns with --by COL."
        )


def _tuning_data(
    data: Any, options: Options, arrays: Mapping[str, Any] | None
) -> tuple[Any, dict[str, Any]]:
    """Return the path or table of --tune-on, if there is one, and the other arrays."""
    others = {role: kept(values) for role, values in (arrays or {}).items()}
    tuning = others.pop("tune_on", options.tune_on)
    if tuning is not None and tuning is data:
        raise OptionError("tune_on= is the very data that is evaluated. Give other samples.")
    return tuning, others


def kept(values: Any) -> Any:
    """Put iterators in lists, since the test of the task reads them before the reader does."""
    if isinstance(values, Mapping):
        return {name: kept(each) for name, each in values.items()}
    return (
        list(values) if isinstance(values, Iterator) and not hasattr(values, "schema") else values
    )


def _without_unnamed(tally: T, arrays: Mapping[str, Any]) -> T:
    """Drop from the source the arrays that had no name, since they came from no column."""
    found = tally.source.columns.items()
    columns = {role: names for role, names in found if role not in arrays or names != (role,)}
    return replace(tally, source=replace(tally.source, columns=columns))


def input_files(data: Any, options: Options) -> list[Path]:
    """Return every file that reading will open."""
    given = [
        each
        for each in (data, options.actual_file, options.tune_on)
        if isinstance(each, str | os.PathLike)
    ]
    return [file for each in given for file in paths.files_of(Path(each))]
