"""Choose the metric that ranks the models, and put them in order."""

import math
from collections.abc import Iterable, Mapping

from reportgen.errors import OptionError, suggestion
from reportgen.evaluation.model import Evaluation
from reportgen.stats.estimate import Estimate
from reportgen.stats.metrics.catalogue import CATALOGUE, resolve
from reportgen.task import Task

# Each counts every class alike, so that ignoring a rare class cannot win.
_DEFAULTS = {
    Task.BINARY: "balanced_accuracy",
    Task.MULTICLASS: "macro_f1",
    Task.MULTILABEL: "macro_f1",
    # Published results for entities are ranked by the overall F1.
    Task.ENTITIES: "micro_f1",
    Task.MASKS: "macro_jaccard",
}


def deciding_metric(name: str | None, task: Task = Task.BINARY) -> str | None:
    """Return the id of the metric that `--metric` names, if it is given."""
    if name is None:
        return None
    if (metric_id := resolve(name, task)) is None:
        raise OptionError(f"--metric: there is no metric {name!r}.{suggestion(name, CATALOGUE)}")
    if CATALOGUE[metric_id].better == "neither":
        raise OptionError(
            f"--metric {metric_id} cannot decide, since neither a higher nor a lower value is "
            "better. Name another, such as f1."
        )
    return metric_id


def able_to_decide(metric_ids: Iterable[str]) -> str:
    """List the metrics in which one direction is better, for a refusal."""
    return ", ".join(each for each in metric_ids if CATALOGUE[each].better != "neither")


def require_difference(
    metric_id: str, name: str, changes: Mapping[str, Estimate], task: Task
) -> None:
    """Refuse a deciding metric in which this model cannot be set against the baseline."""
    if metric_id in changes:
        return
    needs = "scores from both" + ", --positive, --beta or --ordinal" * (not task.has_units)
    raise OptionError(
        f"--metric {metric_id} has no paired difference between {name!r} and the baseline. It may "
        f"need {needs}. These can decide: {able_to_decide(changes)}."
    )


def default_metric(models: Mapping[str, Evaluation]) -> str:
    task = next(iter(models.values())).task
    metric_id = _DEFAULTS[task]
    is_defined = any(model.metrics[metric_id].value is not None for model in models.values())
    return metric_id if is_defined or task.has_units else "accuracy"


def ranking(models: Mapping[str, Evaluation], metric_id: str) -> tuple[str, ...]:
    """Return the names, best first. Ties keep their order, and undefined values come last."""
    sign = 1 if CATALOGUE[metric_id].better == "lower" else -1

    def place(name: str) -> float:
        value = models[name].metrics[metric_id].value
        return math.inf if value is None else sign * round(value, 12)

    return tuple(sorted(models, key=place))


def behind_best(p_values: Mapping[str, float | None], alpha: float) -> tuple[str, ...]:
    """Return the models shown to be behind the best, given each other model's test against it."""
    # The data picked the best, so the allowance is for every pair of models.
    pairs = math.comb(len(p_values) + 1, 2)
    return tuple(name for name, p in p_values.items() if p is not None and p * pairs < alpha)
