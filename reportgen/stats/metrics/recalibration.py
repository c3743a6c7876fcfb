"""Fit the logistic regressions behind the calibration intercept and slope, with no penalty."""

import math

import numpy as np
from msgspec import Struct

from reportgen.stats.arrays import Bools, Floats, divide
from reportgen.stats.ranking import Ranking

_MOST_STEPS = 300
# Newton's method doubles the right digits with each step, so the last leaves an error near 1e-9.
_LAST_STEP = 1e-4
_LARGEST_EXPONENT = 700


class Fit(Struct, frozen=True, eq=False):
    """A fit models the log odds as intercept + slope × logit(score).

    `coefficients` holds the intercept and the slope, or the intercept alone where the slope is held
    at 1. The last one is the metric. `inverse` is the inverse of the information matrix.
    """

    coefficients: Floats
    inverse: Floats

    @property
    def value(self) -> float:
        return float(self.coefficients[-1])

    def influence(self, score: Floats, is_positive: Bools) -> Floats:
        """Return how far each row moves the value, per unit of its weight."""
        uncertain = (score > 0) & (score < 1)
        design, fitted = _fitted(self.coefficients, np.where(uncertain, score, 0.5))
        return np.where(uncertain, self.inverse[-1] @ design * (is_positive - fitted), 0)

    def variance(self, ranking: Ranking) -> float:
        """Return the sandwich variance, in the HC3 form that allows for each sample's leverage."""
        coarse = _uncertain(ranking).coarse
        design, fitted = _fitted(self.coefficients, coarse.score)
        pull = self.inverse @ design
        leverage = fitted * (1 - fitted) * np.sum(pull * design, axis=0)
        total = 0.0
        sides = zip(coarse.sides, coarse.side_squared_weights, (1 - fitted, fitted), strict=True)
        for count, squared_weight, residual in sides:
            rest = np.maximum(1 - leverage * divide(squared_weight, count, 0), 0.01)
            total += float(np.sum(squared_weight * (pull[-1] * residual / rest) ** 2))
        return total


def fit(ranking: Ranking, *, slope: bool) -> Fit | str:
    """Find the coefficients of greatest likelihood, or say why there are none."""
    return ranking.kept(("fit", slope), lambda: _fit(ranking, slope))


def _certain_ends(ranking: Ranking) -> tuple[int, int]:
    """Return where the probabilities of 1 end, and where those of 0 start."""
    return ranking.count_from(1), ranking.count_from(math.ulp(0))


def _uncertain(ranking: Ranking) -> Ranking:
    """Leave out certain, right predictions, which add nothing to the likelihood of a rising fit."""
    ones, above_zero = _certain_ends(ranking)
    return ranking.between(ones, above_zero)


def _fit(ranking: Ranking, slope: bool) -> Fit | str:
    if not all(ranking.totals):
        return "only one class is present"
    ones, above_zero = _certain_ends(ranking)
    if ranking[:ones].totals[1] or ranking[above_zero:].totals[0]:
        return "a probability of exactly 0 or 1 was wrong, and its log odds are infinite"
    inner = _uncertain(ranking)
    if not all(inner.totals):
        return "the probabilities between 0 and 1 do not cover both classes"
    if slope and len(inner.score) == 1:
        return "the probabilities do not vary"
    if slope and _is_separated(inner):
        return "the scores separate the classes completely"
    start = np.array([math.log(inner.totals[0] / inner.totals[1]), 0.0] if slope else [0.0])
    found = _newton(inner.coarse, start)
    if found and inner.coarse is not inner:
        found = _newton(inner, found.coefficients)
    if found is None:
        return "the logistic fit does not converge"
    if slope and inner is not ranking and found.value <= 0:
        return "only the probabilities of exactly 0 or 1 point the right way"
    return found


def _is_separated(ranking: Ranking) -> bool:
    positives, negatives = (side > 0 for side in ranking.sides)
    last = len(positives) - 1
    return any(
        last - upper[::-1].argmax() <= lower.argmax()
        for upper, lower in ((positives, negatives), (negatives, positives))
    )


def _fitted(coefficients: Floats, score: Floats) -> tuple[Floats, Floats]:
    """Return the design matrix, with a row per coefficient, and the fitted probabilities."""
    design = np.ones((len(coefficients), len(score)))
    if len(coefficients) == 1:
        raised = score * math.exp(min(coefficients[0], _LARGEST_EXPONENT))
        return design, raised / (raised + (1 - score))
    np.log(score / (1 - score), out=design[1])
    exponent = np.minimum(-coefficients[0] - coefficients[1] * design[1], _LARGEST_EXPONENT)
    return design, 1 / (1 + np.exp(exponent))


def _newton(ranking: Ranking, coefficients: Floats) -> Fit | None:
    size = len(coefficients)
    extremes, _ = _fitted(coefficients, ranking.score[[0, -1]])
    for _ in range(_MOST_STEPS):
        gradient, information = np.zeros(size), np.zeros((size, size))
        for block in ranking.blocks():
            design, fitted = _fitted(coefficients, block.score)
            expected = (block.positives + block.negatives) * fitted
            gradient += np.einsum("ik,k->i", design, block.positives - expected)
            information += np.einsum("ik,jk->ij", design * (expected * (1 - fitted)), design)
        if np.linalg.eigvalsh(information)[0] <= information.max() * 1e-14 + 1e-150:
            return None
        inverse = np.linalg.inv(information).astype(np.float64)
        step = inverse @ gradient
        reach = float(np.abs(step @ extremes).max())
        if reach < _LAST_STEP:
            return Fit(coefficients + step, inverse)
        # A step cut short in this way always raises the likelihood (Sun and Tran-Dinh, 2019).
        coefficients = coefficients + step * (math.log1p(reach) / reach if reach > 0.5 else 1)
    return None
