"""Find the estimates that a rule is about, or refuse a rule that these results cannot answer.

Most rules read the results. An interval for one class within a slice, or for one class's change,
is computed only on request, and so needs the tally: stored results have none.
"""

from collections.abc import Iterable, Sequence

from reportgen.errors import listing, suggestion
from reportgen.evaluation.estimates import (
    class_differences,
    of_classes,
    score_differences,
)
from reportgen.evaluation.model import Comparison, Evaluation, settings_of
from reportgen.evaluation.requirements.rules import Rule, refusal
from reportgen.stats.estimate import Estimate, Estimates
from reportgen.stats.intervals import unpaired
from reportgen.stats.matrix import Outcomes
from reportgen.stats.measure import measure_classes
from reportgen.stats.metrics.formula import value_of
from reportgen.stats.metrics.metric import CountMetric
from reportgen.stats.metrics.of_scores import SCORE_METRICS
from reportgen.stats.metrics.of_units import OWN_METRICS
from reportgen.stats.slices import SCORE_IDS
from reportgen.tally import Models, Tally
from reportgen.task import Task
from reportgen.unit_tally import UnitModels, UnitTally


def from_baseline(rule: Rule, result: Evaluation) -> Estimate:
    """Return the unpaired change in a rule's metric, overall or for its class."""
    assert result.baseline
    old, new = result.baseline.metrics, result.metrics
    if (index := _class_index(rule, result)) is not None:
        label = result.labels[index]
        old, new = result.baseline.classes[label], result.classes[label].metrics
    after = _estimate(rule, new, result.metrics)
    before = old.get(rule.metric.id) or Estimate(None, reason="it was not measured in this way")
    return unpaired.difference(before, after, settings_of(result.options).z)


def refuse_guesses(rules: Iterable[Rule], problem: Tally | UnitTally | Evaluation) -> None:
    """Refuse a rule that rests on a guess at the positive class."""
    if isinstance(problem, UnitTally):
        return
    for rule in rules:
        if problem.positive_guessed and _depends_on_positive(rule, problem):
            raise refusal(
                rule.text,
                f"this depends on the positive class, and {problem.labels[0]!r} was taken only for "
                "being the rarer one. Name it with --positive.",
            )


def _depends_on_positive(rule: Rule, problem: Tally | Evaluation) -> bool:
    if problem.threshold and problem.threshold.rule != "default":
        return True
    if rule.label is not None:
        return False
    if not isinstance(rule.metric, CountMetric):
        one_sided = "average_precision", "observed_expected", "calibration_intercept", "net_benefit"
        return rule.metric.id in one_sided
    # Swapping the classes reverses the four counts. A symmetric metric keeps its value.
    unequal = Outcomes(2, 3, 5, 11)
    as_given, swapped = (
        value_of(rule.metric.expression, counts) for counts in (unequal, Outcomes(*unequal[::-1]))
    )
    return bool(abs(as_given - swapped) > 1e-9)


def _refuse_lacking(rule: Rule, result: Evaluation) -> None:
    """Refuse a metric that this task does not have, overall or for a class as the rule asks."""
    id, task = rule.metric.id, result.task
    if not task.has_units:
        if rule.metric in OWN_METRICS:
            raise refusal(rule.text, f"the task {task} has no {id}.")
        return
    overall, of_class = list(result.metrics), list(result.classes[result.labels[0]].metrics)
    if task is Task.MULTILABEL and id in ("roc_auc", "average_precision"):
        return
    if id not in (*overall, *of_class):
        raise refusal(rule.text, f"the task {task} has no {id}. It has {', '.join(overall)}.")
    if rule.label is None and id not in overall:
        averages = "".join(f" or {each}" for each in overall if each.endswith(f"_{id}"))
        raise refusal(rule.text, f"{id} is measured for each class. Use {id}[CLASS]{averages}.")


def _class_index(rule: Rule, result: Evaluation) -> int | None:
    """Find the class that a rule names, if it names one."""
    refuse_guesses([rule], result)
    _refuse_lacking(rule, result)
    if rule.label is None:
        return None
    if rule.label not in result.labels:
        raise refusal(
            rule.text,
            f"there is no class {rule.label!r}.{suggestion(rule.label, result.labels)} "
            f"The classes are {listing(result.labels)}.",
        )
    return result.labels.index(rule.label)


def of_model(rule: Rule, result: Evaluation, tally: Tally | UnitTally | None) -> Estimates:
    """Return the estimates that a rule covers: by slice name, or one under ''."""
    index = _class_index(rule, result)
    if rule.scope != "worst":
        metrics = result.metrics if index is None else result.classes[result.labels[index]].metrics
        return {"": _estimate(rule, metrics, result.metrics)}
    parts = result.named_slices
    measured: Sequence[Estimates] = [part.metrics for part in parts.values()]
    if index is not None:
        settings = settings_of(result.options)
        if isinstance(tally, UnitTally):
            from reportgen.stats.units import measure

            samples = (part for by in tally.slices.values() for part in by.values())
            measured = [measure.measure_classes(part, settings)[index] for part in samples]
        elif result.task.has_units:
            raise refusal(
                rule.text, "stored results hold no class within a slice. Give the predictions."
            )
        elif tally:
            places = [(column, name) for column, by in tally.slices.items() for name in by]
            measured = [of_classes(tally, settings, place)[index] for place in places]
        else:
            _require_no_bound(rule)
            measured = [measure_classes(part.matrix, settings)[index] for part in parts.values()]
    estimates = (_estimate(rule, metrics, result.metrics) for metrics in measured)
    return dict(zip(parts, estimates, strict=True))


def paired_difference(
    rule: Rule, result: Comparison, name: str, models: Models | UnitModels | None
) -> Estimate:
    baseline, model = result.models[result.baseline], result.models[name]
    changes: Estimates = result.comparisons[name].differences
    index = _class_index(rule, model)
    if index is not None and model.labels[index] != model.positive:
        if isinstance(models, UnitModels):
            changes = _unit_class_differences(rule, result, models, name, index)
        elif models and rule.metric in SCORE_METRICS:
            changes = _class_score_differences(result, models, name, index)
        elif models:
            changes = class_differences(models.pairings[name], index, settings_of(result.options))
        else:
            _require_no_bound(rule)
            changes = _plain_differences(baseline, model, index)
    of_both = {key: each for key, each in model.metrics.items() if key in baseline.metrics}
    return _estimate(rule, changes, of_both)


def _class_score_differences(
    result: Comparison, models: Models, name: str, index: int
) -> Estimates:
    """Compare the rankings of one of many classes."""
    scores, settings = models.pairings[name].scores, settings_of(result.options)
    if not (scores and scores.has_many_classes):
        return {}
    tallies = models.tallies[result.baseline], models.tallies[name]
    found = score_differences(scores, *tallies, settings, index)
    return {id: found[id] for id in ("roc_auc", "average_precision")}


def _unit_class_differences(
    rule: Rule, result: Comparison, models: UnitModels, name: str, index: int
) -> Estimates:
    from reportgen.stats.units import paired

    samples = models.tallies[result.baseline].sample, models.tallies[name].sample
    tested = paired.class_differences(*samples, settings_of(result.options))[index]
    if rule.metric.id in tested:
        return tested
    if rule.bound != "value":
        raise refusal(rule.text, f"a class's change has an interval only for {', '.join(tested)}.")
    return _plain_differences(result.models[result.baseline], result.models[name], index)


def _plain_differences(baseline: Evaluation, model: Evaluation, index: int) -> Estimates:
    old, new = (each.classes[model.labels[index]].metrics for each in (baseline, model))
    return {key: _subtract(new[key], old[key]) for key in new if key in old}


def _subtract(new: Estimate, old: Estimate) -> Estimate:
    if new.value is None or old.value is None:
        return new if new.value is None else old
    return Estimate(new.value - old.value)


def _require_no_bound(rule: Rule) -> None:
    if rule.bound != "value":
        raise refusal(
            rule.text,
            f"stored results do not hold that interval. Leave out .{rule.bound}, or give the "
            "predictions file.",
        )


def _estimate(rule: Rule, metrics: Estimates, overall: Estimates) -> Estimate:
    """Pick the rule's metric among these, given the model's overall ones.

    A score metric is undefined if the model has no scores for it. A rule that asks for a metric
    where it is never measured, such as per slice, is refused.
    """
    metric = rule.metric
    if metric.id in metrics:
        return metrics[metric.id]
    if metric in SCORE_METRICS:
        if rule.scope == "worst" and (metric.id in overall or metric.id not in SCORE_IDS):
            raise refusal(rule.text, _why_not_in_slices(rule))
        if metric.id not in overall:
            return Estimate(None, reason="there are no scores that give it")
        if rule.scope == "delta":
            raise refusal(
                rule.text,
                f"{metric.id} has no paired difference here. Set a limit on the metric itself.",
            )
    if rule.label is not None:
        raise refusal(
            rule.text, f"{metric.id} is not measured for that class. Leave out the class."
        )
    average = f", macro_{metric.id}" if f"macro_{metric.id}" in metrics else ""
    raise refusal(
        rule.text,
        f"with many classes, {metric.id} needs one: use {metric.id}[CLASS]{average} or --positive.",
    )


def _why_not_in_slices(rule: Rule) -> str:
    if rule.metric.id not in SCORE_IDS:
        return f"of the metrics of scores, slices have only {', '.join(SCORE_IDS)}."
    if rule.label is not None:
        return f"a slice has no {rule.metric.id} for one class. Leave out the class."
    return (
        f"these slices have no {rule.metric.id}. A Spark or DuckDB table with a score for each "
        "class gives none, and stored results may lack it. Give the predictions as a file or a "
        "local frame."
    )
