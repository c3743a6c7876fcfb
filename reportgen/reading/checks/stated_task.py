"""Refuse classes that contradict --task binary or --task multiclass."""

from reportgen.errors import InputError, listing
from reportgen.options import Options
from reportgen.tally import Tally
from reportgen.task import Task


def require_stated_task(tally: Tally, options: Options) -> None:
    if options.task is None or options.task == tally.task:
        return
    if options.task == Task.BINARY:
        raise InputError(
            f"--task binary needs two classes, but {tally.source.name!r} has "
            f"{listing(tally.labels)}. Set one against the rest with --positive LABEL."
        )
    raise InputError(
        f"--task multiclass needs three classes or more, but {tally.source.name!r} is read as "
        f"{listing(tally.labels)}. List every class in --labels, without --positive, or leave "
        "--task out."
    )
