"""Open the baseline that a call names, and set results against it."""

from typing import Any

from reportgen.copying import replace
from reportgen.errors import InputError, OptionError
from reportgen.evaluation.baseline.contrast import contrast
from reportgen.evaluation.frozen import copied
from reportgen.evaluation.json.files import read_results
from reportgen.evaluation.model import Evaluation
from reportgen.evaluation.requirements.judge import judge_changes, judge_model
from reportgen.options import Options
from reportgen.tally import Tally
from reportgen.unit_tally import UnitTally


def open_baseline(given: Any, options: Options) -> tuple[Evaluation, str]:
    """Return the baseline and its name: the results `given`, or else those in the option's file."""
    if given is not None:
        if not isinstance(given, Evaluation):
            raise OptionError("baseline takes one model's Result, or the path of its JSON.")
        return given, "the baseline"
    path = options.baseline
    assert path
    if path.suffix.lower() != ".json":
        raise InputError(
            f"--baseline takes stored results, and {path.name!r} is no .json file. Write them "
            "with -o last.json. For two models on the same samples, use reportgen compare."
        )
    stored = read_results(path)
    if not isinstance(stored, Evaluation):
        raise InputError(
            f"The baseline {path.name!r} compares several models. Give one model's results, as "
            "reportgen report writes them."
        )
    return stored, path.name


def _with_baseline(
    result: Evaluation, baseline: tuple[Evaluation, str], options: Options
) -> Evaluation:
    """Return the results with this baseline in place of any other. Its rules are not yet judged."""
    (old, name), metric = baseline, options.metric or result.options.metric
    merged = replace(result.options, baseline=options.baseline, metric=metric)
    return copied(result, Evaluation, baseline=contrast(old, result, name, metric), options=merged)


def fresh_with_baseline(
    fresh: Evaluation, baseline: tuple[Evaluation, str], tally: Tally | UnitTally
) -> Evaluation:
    """Give new results a baseline, and judge every rule."""
    result = _with_baseline(fresh, baseline, fresh.options)
    return copied(result, Evaluation, requirements=judge_model(result, result.options, tally))


def stored_with_baseline(
    stored: Evaluation, baseline: tuple[Evaluation, str], options: Options
) -> Evaluation:
    """Give stored results a baseline, and judge their `delta` rules against it."""
    result = _with_baseline(stored, baseline, options)
    if options.require:
        return result
    return copied(result, Evaluation, requirements=judge_changes(result))
