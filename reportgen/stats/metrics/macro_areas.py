"""Estimate ROC AUC and average precision as means over classes, where each row has one class."""

import math
from collections.abc import Callable

import numpy as np

from reportgen.copying import replace
from reportgen.stats.arrays import divide, dot
from reportgen.stats.estimate import Estimate
from reportgen.stats.intervals.class_means import RARE
from reportgen.stats.intervals.from_variance import PseudoObservation
from reportgen.stats.intervals.methods import BETA, DELONG_BETA
from reportgen.stats.metrics import discrimination
from reportgen.stats.metrics.discrimination import AreaUnderCurve, Influence, mean_area, samples
from reportgen.stats.ranking import Ranking, Scores
from reportgen.stats.settings import Settings
from reportgen.stats.whole_rows import WholeRows

_ONE_CLASS = Estimate(None, reason="only one actual class")


def roc_auc(scores: Scores, settings: Settings) -> Estimate:
    if not (ranked := _ranked(scores)):
        return _ONE_CLASS
    areas = [discrimination.auc_area(ranking) for ranking in ranked.values()]
    variance = _variance(areas, ranked, discrimination.auc_influence, scores.rows)
    return mean_area(areas, DELONG_BETA, settings, variance)


def average_precision(scores: Scores, settings: Settings) -> Estimate:
    if not (ranked := _ranked(scores)):
        return _ONE_CLASS
    sizes = [samples(ranking)[0] for ranking in ranked.values()]
    areas = list(
        map(_with_top_negative, map(discrimination.precision_area, ranked.values()), sizes)
    )
    rows = scores.rows
    if rows and (min(sizes) < RARE or len(ranked) < rows.table.shape[1]):
        # A rare class's precision varies more than its few rows show.
        rows = None
    variance = _variance(areas, ranked, discrimination.precision_influence, rows)
    # The classes' noise evens out in the mean, but their bias does not. A well ranked class has
    # less of it than its estimate says.
    least_bias = float(np.mean([max(area.bias, 0) * (1 - area.value) for area in areas]))
    return mean_area(areas, BETA, settings, variance, least_bias)


def _ranked(scores: Scores) -> dict[int, Ranking]:
    """Keep the classes that have both positives and negatives."""
    rankings = scores.rankings.items()
    return {index: each for index, each in rankings if not discrimination.why_unranked(each)}


def _with_top_negative(area: AreaUnderCurve, positives: float) -> AreaUnderCurve:
    """Allow for half the harm of a negative ranked first, which lowers every precision."""
    # The logarithm stands for 1/2 + 1/3 + ... + 1/(positives + 1).
    harm = area.value * math.log1p(positives / 1.5) / positives
    return replace(area, down=PseudoObservation.of(min(area.down.mean, -harm / 2)))


def _variance(
    areas: list[AreaUnderCurve],
    ranked: dict[int, Ranking],
    influence_of: Callable[[Ranking], Influence],
    rows: WholeRows | None,
) -> float:
    """Return the mean's variance. One class's positive is another's negative, so the two covary."""
    positives, negatives = np.sum([area.variances for area in areas], axis=0) / len(areas) ** 2
    # Rankings alone do not say which samples they share, so the two standard errors add.
    at_worst = (math.sqrt(positives) + math.sqrt(negatives)) ** 2
    if rows is None:
        return at_worst
    columns = ((each, rows.table[:, at], rows.actual == at) for at, each in ranked.items())
    total, squares = discrimination.summed_influence(columns, influence_of)
    together, apart = dot(rows.squared_weight, total, total), dot(rows.squared_weight, squares)
    # The rows give only a ratio, which also serves where they are a sample or come in clusters.
    return float(divide((positives + negatives) * together, apart, at_worst))
