"""Scores reduced to what their metrics and curves need, with one sort per column."""

from collections.abc import Mapping
from dataclasses import dataclass

from reportgen.stats.arrays import Floats


@dataclass(frozen=True, eq=False)
class Ranking:
    """The distinct scores from high to low, and the positives and negatives that have each."""

    score: Floats
    positives: Floats
    negatives: Floats


@dataclass(frozen=True, eq=False)
class Scores:
    """A model's scores.

    `rankings` holds each class against the rest: with two classes only the positive one, and none
    where only the confidence in the predicted class is known. `confidence` ranks that confidence
    with correct predictions as the positives, for more than two classes.
    """

    rankings: Mapping[int, Ranking]
    probabilities: bool
    confidence: Ranking | None = None
    bin_width: float | None = None
