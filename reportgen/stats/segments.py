"""Search columns, singly and in pairs, for segments with more errors than their classes explain.

A quick score picks the candidates, and a test on all rows decides. Its level is divided among
every candidate that could have been picked, so the picking cannot add false findings.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from reportgen.stats.arrays import Bools, Floats, divide, sums
from reportgen.stats.significance import binomial_tail, normal_tail

FEWEST_ROWS = 30
_MOST_SEGMENTS = 3
_LEAST_RATIO = 1.2
_SCREENED_ROWS = 100_000
_TESTED = 6  # Of single columns, and again of pairs.

Codes = NDArray[np.integer[Any]]
Rule = tuple[tuple[int, int], ...]  # Each part is a feature's position and one of its conditions.


class Feature(Struct, frozen=True, eq=False):
    """A column cut into levels. Each row of `conditions` marks the levels that meet one.

    Pairs are searched with the `coarse` conditions only.
    """

    codes: Codes
    conditions: Bools
    coarse: Codes
    names: Sequence[str]


class Errors(Struct, frozen=True, eq=False):
    """Each record's class and error. `weight` and `squared` are sums over its `samples`."""

    actual: Codes
    wrong: Bools
    samples: Floats
    weight: Floats
    squared: Floats
    cluster: Codes | None = None
    is_weighted: bool = False


def members(features: Sequence[Feature], rule: Rule) -> Bools:
    met: list[Bools] = [
        features[at].conditions[which].take(features[at].codes) for at, which in rule
    ]
    return met[0] if len(met) == 1 else met[0] & met[1]


def weak_segments(features: Sequence[Feature], errors: Errors, alpha: float) -> list[Rule]:
    """Return the rules of the weak segments. Each is sought among the rows that are left."""
    found: list[Rule] = []
    left = np.ones(len(errors.wrong), np.bool_)
    while len(found) < _MOST_SEGMENTS and (rule := _Search(features, errors, left).best(alpha)):
        found.append(rule)
        left = left & ~members(features, rule)
    return found


class _Search:
    def __init__(self, features: Sequence[Feature], errors: Errors, left: Bools) -> None:
        self.features, self.errors, self.left = features, errors, left
        self.weight, self.squared = errors.weight * left, errors.squared * left
        self.of_class = np.bincount(errors.actual, self.weight)
        self.rate = divide(np.bincount(errors.actual, self.weight * errors.wrong), self.of_class, 0)
        chance = self.rate[errors.actual]
        self.residual = errors.wrong - chance
        self.unit = float(divide(self.squared.sum(), self.weight.sum(), 1))
        # These are the samples, the errors beyond those expected, and the variance of the latter.
        self.terms = (
            errors.samples * left,
            self.weight * self.residual / self.unit,
            self.squared * chance * (1 - chance) / self.unit**2,
        )
        self.totals = [float(each.sum()) for each in self.terms]

    def best(self, alpha: float) -> Rule | None:
        if not (self.features and self.totals[2] > 0):
            return None
        coarse = [len(each.coarse) for each in self.features]
        tests = {
            1: sum(len(each.conditions) for each in self.features),
            2: sum(one * other for one, other in combinations(coarse, 2)),
        }
        singles = [self._best_of(at, slice(None)) for at in range(len(self.features))]
        passed = []
        for candidates in (singles, self._pairs()):
            for score, rule in sorted(candidates, reverse=True)[:_TESTED]:
                if score > 0 and self._p(rule) * tests[len(rule)] < alpha / 2:
                    passed.append(self._refined(rule) if len(rule) == 2 else (score, rule))
                    break
        # A second column must earn its place.
        ranked = [(score - math.log(tests[len(rule)]), rule) for score, rule in passed]
        return max(ranked)[1] if ranked else None

    def _scores(self, samples: Floats, excess: Floats, variance: Floats, share: float = 1) -> Any:
        """Return Bennett's exponent, which is about -log p, from sums over a share of the rows."""
        variance = variance * (1 - variance / (share * self.totals[2]))
        rest = self.totals[0] - samples / share
        usable = (np.minimum(samples, rest) >= FEWEST_ROWS) & (excess > 0) & (variance > 1e-9)
        ratio = np.where(usable, excess, 0) / np.where(usable, variance, 1)
        return variance * ((1 + ratio) * np.log1p(ratio) - ratio)

    def _best_of(self, at: int, rows: slice | Codes) -> tuple[float, Rule]:
        feature = self.features[at]
        codes, levels = feature.codes[rows].astype(np.intp), feature.conditions.shape[1]
        samples, excess, variance = (
            feature.conditions @ sums(codes, each[rows], levels) for each in self.terms
        )
        scores = self._scores(samples, excess, variance)
        return float(scores.max()), ((at, int(scores.argmax())),)

    def _pairs(self) -> Iterator[tuple[float, Rule]]:
        size = len(self.left)
        share = min(_SCREENED_ROWS / size, 1)
        rows = np.flatnonzero(np.random.default_rng(0).random(size) < share)
        terms = [each[rows] for each in self.terms]
        codes = [each.codes[rows].astype(np.intp) for each in self.features]
        masks = [each.conditions[each.coarse].astype(np.float64) for each in self.features]
        for one, other in combinations(range(len(codes)), 2):
            height, width = masks[one].shape[1], masks[other].shape[1]
            key = codes[one] * width + codes[other]
            samples, excess, variance = (
                masks[one]
                @ np.bincount(key, each, height * width).reshape(height, width)
                @ masks[other].T
                for each in terms
            )
            scores = self._scores(samples, excess, variance, share)
            row, column = divmod(int(scores.argmax()), scores.shape[1])
            first, second = self.features[one].coarse[row], self.features[other].coarse[column]
            yield float(scores[row, column]), ((one, int(first)), (other, int(second)))

    def _refined(self, rule: Rule) -> tuple[float, Rule]:
        """Fit a pair's ranges to the finer edges, each in turn."""
        for _ in range(4):
            moved, held = rule
            rows = np.flatnonzero(members(self.features, (held,)))
            score, (moved,) = self._best_of(moved[0], rows)
            tried = (held, moved)
            rule = tried if self._is_weak(self._rows(tried)) else rule[::-1]
        return score, tuple(sorted(rule))

    def _rows(self, rule: Rule) -> Codes:
        return np.flatnonzero(members(self.features, rule) & self.left)

    @cached_property
    def _all_errors(self) -> float:
        return float(self.rate @ self.of_class)

    def _is_weak(self, rows: Codes) -> bool:
        """Tell whether these rows are enough to name, and err enough more than the rest."""
        samples, weight = self.errors.samples[rows].sum(), self.weight[rows]
        inside, wrong = weight.sum(), weight[self.errors.wrong[rows]].sum()
        outside, others = self.of_class.sum() - inside, self._all_errors - wrong
        are_enough = min(samples, self.totals[0] - samples) >= FEWEST_ROWS
        return bool(are_enough and wrong * outside > _LEAST_RATIO * others * inside)

    def _p(self, rule: Rule) -> float:
        """Test the segment against the rest, within each actual class."""
        errors, rows, classes = self.errors, self._rows(rule), len(self.rate)
        if not self._is_weak(rows):
            return 1.0
        inside = sums(errors.actual[rows].astype(np.int64), self.weight[rows], classes)
        contrast = -divide(inside, self.of_class, 0)[errors.actual]
        contrast[rows] += 1
        variance = float(self.terms[2] @ contrast**2)
        excess, size = float(self.terms[1][rows].sum()), float(inside.sum()) / self.unit
        chance = float(inside @ self.rate / inside.sum())
        if variance < 1e-9 or excess <= 0:
            return 1.0
        # A binomial of the same mean and variance keeps the skew that rare errors have.
        trials = size**2 * chance * (1 - chance) / variance
        hits = trials * min(chance + excess / size, 1)
        p = binomial_tail(math.floor(hits), math.ceil(max(trials - hits, 0)), chance)
        if errors.cluster is not None:
            spread = np.square(np.bincount(errors.cluster, self.terms[1] * contrast)).sum()
        elif errors.is_weighted:
            spread = self.squared @ (self.residual * contrast) ** 2 / self.unit**2
        else:
            return p
        # The spread is taken around no difference, so a few clusters or weights never suffice.
        return max(p, normal_tail(excess / math.sqrt(spread))) if spread else p
