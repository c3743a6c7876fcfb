"""Apply options to stored results, which have no rows to evaluate again."""

from collections.abc import Collection
from typing import TypeVar

from reportgen.copying import replace
from reportgen.errors import OptionError
from reportgen.evaluation.frozen import copied
from reportgen.evaluation.model import Comparison, Evaluation
from reportgen.evaluation.requirements.judge import judge_comparison, judge_model
from reportgen.options import LOOK, SPECS, Options, flag_of

R = TypeVar("R", bound=Evaluation | Comparison)


def with_options(stored: R, options: Options, given: Collection[str], arrays: Collection[str]) -> R:
    """Take the presentation options that were given. New rules replace the stored ones."""
    free = {name for name in given if name == "require" or SPECS[name].group == LOOK}
    for name in given:
        is_same = name not in arrays and getattr(options, name) == getattr(stored.options, name)
        if not (is_same or name in free):
            raise OptionError(
                f"{flag_of(name)} needs the rows, and stored results have none. Give the "
                "predictions file, or leave the option out."
            )
    merged = replace(stored.options, **{name: getattr(options, name) for name in free})
    requirements = stored.requirements
    if "require" in free and isinstance(stored, Comparison):
        requirements = judge_comparison(stored, merged, None)
    elif "require" in free and isinstance(stored, Evaluation):
        requirements = judge_model(stored, merged, None)
    return copied(stored, type(stored), options=merged, requirements=requirements)
