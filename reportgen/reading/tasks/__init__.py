"""Read the tasks whose samples hold many decisions: masks, entities and multilabel.

Each has a module or package named after it, with two functions:

    claims(given: Input) -> bool
        Tells cheaply whether the input is of this task. It runs on every input without --task,
        so the module imports the rest of its reader only in `read`.
    read(inputs: Mapping[str, Input], compare: bool) -> UnitModels
        Counts each input's model. With `compare`, a lone input holds several models.

`inputs` opens each input once, and `unit_rows` reads what tables say about their units.
"""

from collections.abc import Mapping
from importlib import import_module
from types import ModuleType

from reportgen.errors import OptionError
from reportgen.options import flag_of
from reportgen.reading.sources.four_counts import FOUR_COUNTS
from reportgen.reading.tasks.inputs import Input
from reportgen.task import Task
from reportgen.unit_tally import UnitModels

__all__ = ["Input", "read", "task_of"]

# In the order of their tests. Masks come first, since they are no table.
_READERS = (Task.MASKS, Task.ENTITIES, Task.MULTILABEL)


def task_of(given: Input) -> Task | None:
    """Return the task of an input, or None where each sample has one label."""
    options = given.options
    counted = [name for name in ("matrix", *FOUR_COUNTS) if getattr(options, name) is not None]
    if options.task is None:
        possible = () if counted else _READERS
        return next((each for each in possible if _reader(each).claims(given)), None)
    if not Task(options.task).has_units:
        return None
    if counted:
        raise OptionError(
            f"--task {options.task} needs the samples, so it cannot go with {flag_of(counted[0])}."
        )
    return Task(options.task)


def read(task: Task, inputs: Mapping[str, Input], *, compare: bool) -> UnitModels:
    models: UnitModels = _reader(task).read(inputs, compare)
    return models


def _reader(task: Task) -> ModuleType:
    return import_module(f"{__name__}.{task}")
