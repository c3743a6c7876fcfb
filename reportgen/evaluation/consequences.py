"""What the errors cost, and what the predictions would be worth in another population."""

import math

from reportgen.evaluation import numbers
from reportgen.evaluation.headline import roundest_cut
from reportgen.evaluation.results import Evaluation
from reportgen.stats import curves, decisions
from reportgen.stats.matrix import Matrix


def cost_of(evaluation: Evaluation, matrix: Matrix) -> str:
    """Per sample, at the evaluation's costs."""
    assert evaluation.costs
    cost = decisions.expected_cost(matrix, *evaluation.costs, evaluation.settings).value
    return numbers.UNDEFINED if cost is None else numbers.significant(cost)


def consequences(evaluation: Evaluation) -> tuple[str, ...]:
    said = []
    if evaluation.costs and (cost := evaluation.expected_cost):
        fp, fn = map(numbers.score, evaluation.costs)
        ends = (numbers.significant(end) for end in (cost.low, cost.high) if end is not None)
        spread = " – ".join(ends)
        said.append(
            f"If a false positive costs {fp} and a false negative {fn}, the expected cost is "
            f"{cost_of(evaluation, evaluation.matrix)} per sample{spread and f' ({spread})'}."
        )
    if evaluation.costs and (ranking := evaluation.ranking):
        cheapest = curves.cheapest_threshold(ranking, *evaluation.costs)
        choice = "predicting no positives"
        if math.isfinite(cheapest):
            choice = f"a threshold of {numbers.score(roundest_cut(ranking, cheapest))}"
        least = cost_of(evaluation, curves.matrix_at(ranking, cheapest))
        said.append(f"On this data {choice} is cheapest, at {least} per sample.")
    if evaluation.at_prevalence and evaluation.options.prevalence:
        ppv, npv = (
            numbers.with_interval(evaluation.metric(name), evaluation.at_prevalence[name])
            for name in ("precision", "npv")
        )
        said.append(
            f"Where {numbers.level(evaluation.options.prevalence)} of cases are positive, "
            f"precision (PPV) would be {ppv} and NPV {npv}."
        )
    return tuple(said)
