"""Choose the published interval for each metric of two classes, and say where it applies."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from reportgen.stats.arrays import Bools, Floats, divide
from reportgen.stats.intervals import methods
from reportgen.stats.intervals.kappa import NO_ERROR, kappa_error
from reportgen.stats.intervals.proportion import UNEVEN, BinomialCounts, limits, wilson_limits
from reportgen.stats.intervals.two_proportions import (
    koopman_ratio,
    log_ratio,
    logit_odds_ratio,
    newcombe_sum,
)
from reportgen.stats.matrix import Outcomes
from reportgen.stats.metrics.formula import (
    CELLS,
    Expression,
    as_proportion,
    cells_in,
    ignores_predictions,
)
from reportgen.stats.metrics.margins import NOMINAL, Margins
from reportgen.stats.metrics.metric import CountMetric, Metric
from reportgen.stats.metrics.of_counts import COUNT_METRICS_BY_ID
from reportgen.stats.settings import Settings

# Wilson's limits are too close for counts from 1 up to this (Brown, Cai and DasGupta, 2001).
_FEW = 3


class Candidate(NamedTuple):
    """A candidate gives a method's limits for each row, and the rows where they can be used."""

    method: methods.IntervalMethod
    low: Floats
    high: Floats
    applies: Bools | bool = True


class PublishedIntervals(Struct, frozen=True, eq=False, dict=True):
    counts: Outcomes[Floats]
    squared_weights: Outcomes[Floats]
    settings: Settings

    def candidates(self, metric: Metric, value: Floats) -> Iterator[Candidate]:
        """Yield the metric's methods, with the preferred one first."""
        z, is_classic = self.settings.z, self.settings.is_classic
        if isinstance(metric, CountMetric) and (parts := as_proportion(metric.expression)):
            ends = limits(self._binomial(*parts), self.settings)
            applies = self._even | ignores_predictions(parts[1])
            yield Candidate(self.settings.proportion_method, *ends, applies)
        match metric.id:
            case "f1":
                jaccard = self._share("jaccard")
                low, high = (2 * end / (1 + end) for end in wilson_limits(jaccard, z))
                yield Candidate(methods.WILSON_JACCARD, low, high, self._even & _holds(jaccard))
            case "youden_j":
                yield self._sum("recall", "specificity", 1, -1)
            case "balanced_accuracy":
                yield self._sum("recall", "specificity", 0.5, 0)
            case "markedness":
                found = self._sum("precision", "npv", 1, -1)
                yield found._replace(applies=found.applies & self._even)
            case "positive_likelihood_ratio":
                yield from self._ratio("recall", "false_positive_rate")
            case "negative_likelihood_ratio":
                yield from self._ratio("false_negative_rate", "specificity")
            case "diagnostic_odds_ratio":
                yield from self._odds_ratio()
            case "kappa" | "linear_kappa" | "quadratic_kappa" if is_classic:
                margins, cells = Margins.of_two_classes(self.counts), np.divmod(np.arange(4), 2)
                error = kappa_error(margins, *cells, np.array(self.squared_weights), NOMINAL)
                yield Candidate(
                    methods.FLEISS, value - z * error, value + z * error, error > NO_ERROR
                )

    def _sum(self, first: str, second: str, scale: float, shift: float) -> Candidate:
        sides = self._share(first), self._share(second)
        low, high = (scale * end + shift for end in newcombe_sum(*sides, self.settings.z))
        return Candidate(methods.NEWCOMBE, low, high, _holds(sides[0]) & _holds(sides[1]))

    def _ratio(self, top: str, bottom: str) -> Iterator[Candidate]:
        sides = self._share(top), self._share(bottom)
        if self.settings.is_classic:
            low, high = log_ratio(*sides, self.settings.z)
            yield Candidate(methods.LOG_RATIO, low, high, low < high)
        # Only the two counts that are divided matter, and a count of 0 keeps the ratio's one limit.
        fewer = np.minimum(sides[0].successes, sides[1].successes)
        applies = _enough(fewer) & _enough(sides[0].size) & _enough(sides[1].size)
        yield Candidate(methods.KOOPMAN, *koopman_ratio(*sides, self.settings.z), applies)

    def _odds_ratio(self) -> Iterator[Candidate]:
        sides, z = (self._share("recall"), self._share("false_positive_rate")), self.settings.z
        if self.settings.is_classic:
            yield Candidate(methods.WOOLF, *logit_odds_ratio(*sides, z, 0))
        applies = _holds(sides[0]) & _holds(sides[1])
        yield Candidate(methods.GART, *logit_odds_ratio(*sides, z, 0.5), applies)

    def _share(self, id: str) -> BinomialCounts:
        parts = as_proportion(COUNT_METRICS_BY_ID[id].expression)
        assert parts
        return self._binomial(*parts)

    def _binomial(self, part: Expression, whole: Expression) -> BinomialCounts:
        sides = cells_in(part), cells_in(whole) - cells_in(part)
        return BinomialCounts.of(
            *(
                sum(amount for cell, amount in zip(CELLS, amounts, strict=True) if cell in side)
                for amounts in (self.counts, self.squared_weights)
                for side in sides
            )
        )

    @cached_property
    def _even(self) -> Bools:
        """Mark the rows where both classes' samples weigh about the same.

        Elsewhere, precision's own samples cannot show what an unseen false positive would weigh.
        """
        counts, squared = self.counts, self.squared_weights
        positive = divide(squared.tp + squared.fn, counts.tp + counts.fn)
        negative = divide(squared.tn + squared.fp, counts.tn + counts.fp)
        return ~(np.maximum(positive, negative) > UNEVEN * np.minimum(positive, negative))


def _holds(binomial: BinomialCounts) -> Bools:
    """Mark the rows where limits that rest on a normal law keep their coverage."""
    return _enough(np.minimum(*binomial))


def _enough(count: Floats) -> Bools:
    return np.asarray((count == 0) | (count > _FEW + 1e-9))
