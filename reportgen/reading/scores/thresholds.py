"""Turn --threshold into a cut: as given, or by a rule on these scores."""

import math

from reportgen.copying import replace
from reportgen.errors import InputError, OptionError, listing
from reportgen.options import Options, values
from reportgen.provenance import Threshold
from reportgen.stats import curves, targets
from reportgen.stats.metrics.catalogue import resolve
from reportgen.stats.metrics.of_counts import COUNT_METRICS_BY_ID
from reportgen.stats.ranking import Ranking


def check(options: Options) -> None:
    """Refuse a rule that no scores could satisfy, before any are read."""
    for rule in options.thresholds:
        if rule == "cost" and not options.costs:
            raise OptionError("--threshold cost needs both --cost-fp and --cost-fn.")
        if isinstance(rule, str) and rule not in values.THRESHOLD_RULES:
            _target(rule)


def of_model(options: Options, index: int, models: int) -> Options:
    """Return the options with one model's own threshold."""
    if not isinstance(given := options.threshold, tuple):
        return options
    if models == 1:
        typed = [str(each).removesuffix(".0") for each in given]
        raise OptionError(
            f"--threshold takes one value, but was given {listing(typed)}. Give it once."
        )
    if len(given) != models:
        raise OptionError(
            f"--threshold was given {len(given)} times for {models} models. Give it once for all, "
            "or once for each in their order."
        )
    return replace(options, threshold=given[index])


def by_rule(rule: str, ranking: Ranking, options: Options) -> Threshold:
    if not all(ranking.totals):
        raise InputError(
            f"Choosing a threshold by {rule} needs samples of both classes. Give a number, with "
            "--threshold X."
        )
    if rule in ("youden", "f1"):
        return Threshold(curves.best_threshold(ranking, "f1" if rule == "f1" else "youden"), rule)
    if rule == "cost":
        assert options.costs
        if math.isinf(cheapest := curves.cheapest_threshold(ranking, *options.costs)):
            raise InputError(
                "--threshold cost: at these costs no threshold is cheaper than predicting no "
                "positives at all. Check --cost-fp and --cost-fn, or give a number."
            )
        return Threshold(cheapest, rule)
    target = _target(rule)
    if (found := targets.threshold_for(ranking, target)) is None:
        nearest = targets.nearest_value(ranking, target)
        reach = "" if math.isnan(nearest) else f" The best that any gives is {nearest:.6g}."
        raise InputError(f"No threshold meets --threshold {rule!r}.{reach} Ask for less.")
    return Threshold(found, rule)


def _target(rule: str) -> targets.Target:
    parts = values.TARGET.fullmatch(rule)
    assert parts
    metric_id = resolve(parts["metric"])
    if metric_id not in (*targets.LIMIT_MISSES, *targets.LIMIT_ALARMS) or not metric_id:
        raise OptionError(
            f"--threshold {rule!r}: a target is set on recall, specificity, precision, NPV, FPR, "
            "FNR, FDR, FOR, LR+ or LR-, as in 'recall>=0.95'."
        )
    metric, operator = COUNT_METRICS_BY_ID[metric_id], parts["operator"]
    wanted = ">" if metric.better == "higher" else "<"
    if not operator.startswith(wanted):
        raise OptionError(
            f"--threshold {rule!r} asks for a worse result, since {metric.better} is better. "
            f"Use {wanted}=."
        )
    limit = float(parts["limit"]) / (100 if parts["percent"] else 1)
    if limit > metric.range[1]:
        raise OptionError(f"--threshold {rule!r}: write a share as 0.9, or as 90%.")
    return targets.Target(metric, operator, limit)
