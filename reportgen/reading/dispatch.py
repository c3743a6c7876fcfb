"""Tell the task of an input, and hand it to that task's reader."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from reportgen.copying import replace
from reportgen.errors import OptionError
from reportgen.options import Options
from reportgen.reading import pipeline, several_models, tasks
from reportgen.reading.iterators import materialized
from reportgen.reading.scores import thresholds
from reportgen.tally import SEGMENTS, Models, Tally
from reportgen.task import Task
from reportgen.unit_tally import UnitModels, UnitTally

T = TypeVar("T", Tally, UnitTally)


def read(
    data: Any,
    options: Options,
    arrays: Mapping[str, Any],
    check: Callable[[Tally], None] | None,
) -> Tally | UnitTally:
    thresholds.check(options)
    tune_on, arrays = _tuning_data([data], options, arrays)
    given = tasks.Input(data, options, arrays, tune_on)
    if task := tasks.task_of(given):
        _refuse_search(given, task)
        (counted,) = tasks.read(task, {"": given}, compare=False).tallies.values()
        return _without_unnamed(counted, arrays)
    options = given.options_for_one_label()
    tally = pipeline.read_model(given.for_one_label(), options, arrays, tune_on, check)
    return _without_unnamed(tally, arrays)


def read_models(
    inputs: Sequence[Any] | Mapping[str, Any], options: Options, arrays: Mapping[str, Any]
) -> Models | UnitModels:
    from reportgen.reading import comparison_pipeline

    thresholds.check(options)
    named = several_models.named(inputs) or {"": None}
    tune_on, arrays = _tuning_data(named.values(), options, arrays)
    given = {
        name: tasks.Input(data, options, arrays, tune_on, compare=True)
        for name, data in named.items()
    }
    first = next(iter(given.values()))
    task = tasks.task_of(first)
    _refuse_search(first, task)
    found: Any
    if task:
        found = tasks.read(task, given, compare=True)
        several_models.require_two(len(found.tallies))
    else:
        opened = {name: each.for_one_label() for name, each in given.items()}
        options = first.options_for_one_label()
        found = comparison_pipeline.read_models(opened, options, arrays, tune_on)
    tallies = {name: _without_unnamed(each, arrays) for name, each in found.tallies.items()}
    models: Models | UnitModels = replace(found, tallies=tallies)
    return models


def _refuse_search(given: tasks.Input, task: Task | None) -> None:
    """Refuse --by auto, unless it names a column. Masks have no table to hold one."""
    if SEGMENTS in given.options.by and (task is Task.MASKS or not given.opened[0].find(SEGMENTS)):
        raise OptionError(
            "--by auto searches the errors of one model with one class per sample, so it does not "
            "apply to compare, multilabel data, entities or masks. Name the columns with --by COL."
        )


def _tuning_data(
    inputs: Iterable[Any], options: Options, arrays: Mapping[str, Any]
) -> tuple[Any, dict[str, Any]]:
    """Return the path or table of --tune-on, if there is one, and the other arrays."""
    others = dict(materialized(arrays))
    tune_on = others.pop("tune_on", options.tune_on)
    if tune_on is not None and any(tune_on is data for data in inputs):
        raise OptionError("tune_on= is the very data that is evaluated. Give other samples.")
    return tune_on, others


def _without_unnamed(tally: T, arrays: Mapping[str, Any]) -> T:
    """Drop from the source the arrays that had no name, since they came from no column."""
    found = tally.source.columns.items()
    columns = {role: names for role, names in found if role not in arrays or names != (role,)}
    return replace(tally, source=replace(tally.source, columns=columns))
