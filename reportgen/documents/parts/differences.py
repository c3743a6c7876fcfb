"""Format the rows of a table of differences, paired or not."""

import math
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from reportgen.documents.parts.metric import Bar, MetricView, bar, overall
from reportgen.evaluation.model import Evaluation
from reportgen.stats.estimate import Estimate
from reportgen.stats.metrics.catalogue import resolve
from reportgen.stats.metrics.metric import Metric
from reportgen.text import headline, numbers

_ALSO_ON_PAGE_ONE = ("mcc", "average_precision")


class Difference(NamedTuple):
    """Holds one metric's row. `verdict` is empty unless the interval leaves out 0."""

    baseline: MetricView
    model: MetricView
    size: str
    interval: str
    bar: Bar | None
    verdict: str


def main_ids(model: Evaluation, shared: Collection[str]) -> list[str]:
    """Pick the deciding and the headline metrics among those that both models have."""
    chosen = resolve(model.options.metric or "", model.task) or ""
    wanted = dict.fromkeys([chosen, *headline.headline_ids(model), *_ALSO_ON_PAGE_ONE])
    known = set(shared)
    return [name for name in wanted if name in known]


def difference_rows(
    model: Evaluation,
    differences: Mapping[str, Estimate],
    metric_ids: list[str],
    of_baseline: Callable[[str], MetricView],
) -> list[Difference]:
    bounded = [name for name in metric_ids if math.isfinite(model.metric(name).range[1])]
    ends = (end for name in bounded for end in (differences[name].low, differences[name].high))
    reach = max((abs(end) for end in ends if end), default=1)
    rows = []
    for name in metric_ids:
        metric, difference = model.metric(name), differences[name]
        rows.append(
            Difference(
                of_baseline(name),
                overall(model, name),
                numbers.difference(metric, difference.value),
                numbers.difference_interval(metric, difference),
                bar(difference.low, difference.high, -reach, reach) if name in bounded else None,
                _verdict(metric, difference),
            )
        )
    return rows


def _verdict(metric: Metric, difference: Estimate) -> str:
    if difference.low is None or difference.high is None or difference.low <= 0 <= difference.high:
        return ""
    if metric.better == "neither":
        return "higher" if difference.low > 0 else "lower"
    return "better" if (difference.low > 0) == (metric.better == "higher") else "worse"
