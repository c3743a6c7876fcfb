"""Judge each `--require` rule."""

from reportgen.evaluation.model import Comparison, Evaluation, Requirement
from reportgen.evaluation.requirements.lookup import from_baseline, of_model, paired_difference
from reportgen.evaluation.requirements.rules import Rule, parse_rules
from reportgen.message import Message, message
from reportgen.options import Options
from reportgen.stats.estimate import Estimate, Estimates
from reportgen.tally import Models, Tally
from reportgen.unit_tally import UnitModels, UnitTally


def judge_model(
    result: Evaluation, options: Options, tally: Tally | UnitTally | None
) -> tuple[Requirement, ...]:
    sliced = bool(options.require and result.slices)
    rules = parse_rules(options, comparing=bool(result.baseline), sliced=sliced, task=result.task)

    def estimates(rule: Rule) -> Estimates:
        if rule.scope == "delta":
            return {"": from_baseline(rule, result)}
        return of_model(rule, result, tally)

    return tuple(_judge(rule, estimates(rule), None) for rule in rules)


def judge_changes(result: Evaluation) -> tuple[Requirement, ...]:
    """Judge the `delta` rules again, for a new baseline. The other rules keep their outcomes."""
    rules = parse_rules(result.options, comparing=True, sliced=True, task=result.task)
    changes = {rule.text: rule for rule in rules if rule.scope == "delta"}
    return tuple(
        _judge(rule, {"": from_baseline(rule, result)}, None)
        if (rule := changes.get(each.rule))
        else each
        for each in result.requirements
    )


def judge_comparison(
    result: Comparison, options: Options, models: Models | UnitModels | None
) -> tuple[Requirement, ...]:
    """Judge each rule for each model but the baseline."""
    sliced = bool(options.require and result.models[result.baseline].slices)
    rules = parse_rules(options, comparing=True, sliced=sliced, task=result.task)

    def estimates(rule: Rule, name: str) -> Estimates:
        if rule.scope == "delta":
            return {"": paired_difference(rule, result, name, models)}
        return of_model(rule, result.models[name], models.tallies[name] if models else None)

    challengers = [name for name in result.models if name != result.baseline]
    return tuple(
        _judge(rule, estimates(rule, name), name) for name in challengers for rule in rules
    )


def _judge(rule: Rule, estimates: Estimates, model: str | None) -> Requirement:
    """Check each estimate. Report those that fail, worst first, or the worst if all pass."""
    values = {
        name: value
        for name, estimate in estimates.items()
        if (value := getattr(estimate, rule.bound)) is not None
    }
    worst_first = sorted(values, key=values.__getitem__, reverse=not rule.wants_high)
    failing = [name for name in worst_first if not rule.holds(values[name])]
    unknown = [_why_unknown(name, each) for name, each in estimates.items() if name not in values]
    if unknown and not failing:
        return Requirement(rule.text, False, None, _listed(unknown), model)
    found = [
        message(
            f"rule_{rule.bound}" + "_in_slice" * bool(name),
            metric=rule.metric.id,
            value=values[name],
            limit=rule.limit,
            is_change=rule.scope == "delta",
            slice=name,
        )
        for name in failing or worst_first[:1]
    ]
    return Requirement(rule.text, not failing, values[worst_first[0]], _listed(found), model)


def _why_unknown(name: str, estimate: Estimate) -> Message:
    why = estimate.reason or estimate.no_interval or "it has no such bound"
    code = "rule_undefined" if estimate.value is None else "rule_unbounded"
    return message(code + "_in_slice" * bool(name), slice=name, why=why)


def _listed(parts: list[Message]) -> Message:
    return parts[0] if len(parts) == 1 else message("rule_in_slices", slices=parts)
