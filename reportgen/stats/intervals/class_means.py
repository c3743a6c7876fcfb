"""Keep the interval of a mean over classes within what the classes' own intervals allow.

Leaving out a rare class's sample swings that class's term, or drops the class from the mean. The
jackknife takes this for variance, although one term of k can move the mean by 1/k at most.
"""

from collections.abc import Sequence

import numpy as np

from reportgen.copying import replace
from reportgen.stats.arrays import Bools, Floats, divide
from reportgen.stats.count_estimates import CountMetricTable
from reportgen.stats.estimate import Estimate
from reportgen.stats.matrix import Matrix
from reportgen.stats.metrics.of_counts import COUNT_METRICS_BY_ID
from reportgen.stats.metrics.of_matrix import MatrixMetric
from reportgen.stats.settings import Settings

RARE = 5


def bounded_means(
    matrix: Matrix,
    metrics: Sequence[MatrixMetric],
    estimates: dict[str, Estimate],
    settings: Settings,
) -> dict[str, Estimate]:
    """Return the estimates, with those of macro averages narrowed where a class is rare."""
    counts, squared = matrix.outcomes, matrix.outcome_squared_weights
    actual, predicted = counts.tp + counts.fn, counts.tp + counts.fp
    fewest = np.minimum(
        divide(actual**2, squared.tp + squared.fn, 0),
        divide(predicted**2, squared.tp + squared.fp, 0),
    )
    occurs, is_rare = actual + predicted > 0, fewest < RARE - 1e-9
    if not (occurs & is_rare).any():
        return estimates
    means = {metric.id: metric.mean_of for metric in metrics if metric.mean_of}
    terms = [COUNT_METRICS_BY_ID[id] for id in dict.fromkeys(means.values())]
    table = CountMetricTable(terms, counts, squared, Settings(settings.confidence))
    bounded = dict(estimates)
    for id, term in means.items():
        whole = estimates[id]
        if whole.value is None or whole.low is None or whole.high is None:
            continue
        included = actual > 0 if id == "balanced_accuracy" else occurs
        # An undefined term counts as 0, and could be anything up to 1.
        value, low, high = table.numbers(term)[included].T
        reaches = np.where(np.isnan(value), [[0], [1]], [value - low, high - value])
        below, above = (
            _combined(reach, reaches.max(axis=0), is_rare[included]) for reach in reaches
        )
        bounded[id] = replace(
            whole,
            low=max(whole.low, whole.value - below),
            high=min(whole.high, whole.value + above),
        )
    return bounded


def _combined(reach: Floats, longer: Floats, is_rare: Bools) -> float:
    """Add the rare classes' reaches in full, and the others' as errors that two classes share.

    Those errors come from each class's `longer` reach, as a perfect class has none upwards.
    """
    together = min(reach[~is_rare].sum(), np.sqrt(2 * np.sum(longer[~is_rare] ** 2)))
    return max(float(reach[is_rare].sum() + together), 0) / len(reach)
