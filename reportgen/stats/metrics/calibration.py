"""Estimate log loss, the Brier score and the expected calibration error."""

import math
from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np
from msgspec import Struct

from reportgen.stats.arrays import Floats, divide, effective_size
from reportgen.stats.estimate import Estimate, with_interval
from reportgen.stats.intervals.from_variance import PseudoObservation, SamplingError, beta_interval
from reportgen.stats.intervals.methods import BETA, BIN_ERRORS
from reportgen.stats.intervals.proportion import BinomialCounts
from reportgen.stats.metrics.metric import SHARE
from reportgen.stats.metrics.risk import expected_positives
from reportgen.stats.ranking import Ranking, Scores, squared_errors
from reportgen.stats.settings import Settings

Loss = Callable[[Floats], Floats]
BINS = 10
# As in scikit-learn, a probability of 0 for the actual class costs much but not everything.
_LEAST_PROBABILITY = float(np.finfo(np.float64).eps)
# Log loss allows for this share of a sample that is far worse than most mistakes.
_UNSEEN_LOG_LOSS_WEIGHT = 0.5
# The share of its standard error that a bin with no gap takes off the upper limit. More would lose
# coverage where every bin is off by about two standard errors.
_NOISE_SHARE = 0.4
_NO_SAMPLES = Estimate(None, reason="no samples")


def sample_log_loss(probability: Floats) -> Floats:
    """Return each sample's log loss, from the probability given to its actual class."""
    return -np.log(np.clip(probability, _LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY))


def row_brier(score: Floats, own: Floats) -> Floats:
    """Return each row's Brier score, from one column of scores or one for each class."""
    return squared_errors(score, own) if score.ndim == 2 else sample_brier(own)


def sample_brier(probability: Floats) -> Floats:
    return (1 - probability) ** 2


def unseen_log_loss(samples: float) -> float:
    """Return the log loss of a mistake rare enough to be missing from this many samples."""
    return math.log(samples + 1) + 1


class _Mean(Struct, frozen=True):
    value: float
    variance: float
    samples: float

    def estimate(
        self, unseen: float, most: float, settings: Settings, weight: float = 1
    ) -> Estimate:
        """`unseen` is the loss of a bad case that the data may lack, counted with `weight`."""
        down = PseudoObservation.of(-self.value / (self.samples + 1))
        up = PseudoObservation.of(max(unseen - self.value, self.value) / (self.samples + 1))
        error = SamplingError(self.variance, down, up.weighted(weight))
        return beta_interval(self.value, error, settings.z, BETA, (0.0, most))


def _mean(rankings: Iterable[Ranking], loss: Loss, *, negatives: bool) -> _Mean | None:
    """Average the loss over the positives, and over the negatives too if asked."""
    moments = np.zeros(5)
    for block in (block for ranking in rankings for block in ranking.blocks()):
        sides = zip(block.sides, block.side_squared_weights, strict=True)
        for is_negative, (count, squared_weight) in enumerate(sides):
            if negatives or not is_negative:
                losses = loss(1 - block.score if is_negative else block.score)
                weighted = squared_weight * losses
                parts = count, count * losses, squared_weight, weighted, weighted * losses
                moments += [part.sum() for part in parts]
    weight, total, squared_weights, first, second = moments.tolist()
    if not weight:
        return None
    mean = total / weight
    variance = max(second - 2 * mean * first + mean**2 * squared_weights, 0) / weight**2
    return _Mean(mean, variance, effective_size(weight, squared_weights))


def log_loss(scores: Scores, settings: Settings) -> Estimate:
    mean = _mean(scores.rankings.values(), sample_log_loss, negatives=len(scores.rankings) == 1)
    if mean is None:
        return _NO_SAMPLES
    most = -math.log(_LEAST_PROBABILITY)
    return mean.estimate(unseen_log_loss(mean.samples), most, settings, _UNSEEN_LOG_LOSS_WEIGHT)


def brier(scores: Scores, settings: Settings) -> Estimate:
    """Estimate the positive class's Brier score, or with more classes the sum over all."""
    if scores.squared_error is not None:
        mean = _mean([scores.squared_error], lambda error: error, negatives=False)
        return mean.estimate(2, 2.0, settings) if mean else _NO_SAMPLES
    mean = _mean(scores.rankings.values(), sample_brier, negatives=True)
    if mean is None:
        return _NO_SAMPLES
    if len(scores.rankings) == 1:
        return mean.estimate(1, 1.0, settings)
    value = mean.value * len(scores.rankings)
    return Estimate(value, no_interval="the scores were summed one class at a time")


class Bins(Struct, frozen=True, eq=False):
    """These are the non-empty bins of probability, from low to high."""

    count: Floats
    mean_score: Floats
    positives: BinomialCounts


def bins(ranking: Ranking, cuts: list[int] | None = None) -> Bins:
    """Count the bins that end at these places in the ranking, or else ones of equal width.

    There a score on an edge belongs to the bin below, as in scikit-learn's calibration_curve.
    """
    if cuts is None:
        edges = [math.nextafter(edge, 1) for edge in np.linspace(0, 1, BINS + 1)[-2:0:-1]]
        cuts = [0, *map(ranking.count_from, edges), len(ranking.score)]
    parts = [ranking[start:end] for start, end in pairwise(cuts) if end > start][::-1]
    counts = np.reshape([(*part.totals, *part.total_squared_weights) for part in parts], (-1, 4)).T
    score_sums = list(map(expected_positives, parts))
    count = counts[0] + counts[1]
    return Bins(count, divide(score_sums, count), BinomialCounts.of(*counts))


def calibration_error(ranking: Ranking, settings: Settings) -> Estimate:
    binned = bins(ranking)
    if not len(binned.count):
        return _NO_SAMPLES
    weight, binomial = binned.count / binned.count.sum(), binned.positives
    gaps = weight * np.abs(binomial.share - binned.mean_score)
    value = float(gaps.sum())
    smoothed = (binomial.successes + 2) / (binomial.size + 4)
    errors = weight * np.sqrt(smoothed * (1 - smoothed) / binomial.size)
    margin = settings.z * math.sqrt(np.sum(errors**2))
    # Noise adds to every bin's gap, so even perfect calibration gives a value above 0. At most it
    # adds the sum of the bins' absolute errors, which are half-normal.
    noise = math.sqrt(2 / math.pi) * errors.sum() + math.sqrt(1 - 2 / math.pi) * margin
    low = value - max(noise, margin)
    # Gaps within their standard errors are partly noise. That only evens out over several bins,
    # so the largest part is not counted. Half the margin stays, whatever the confidence.
    parts = errors * np.exp(-(divide(gaps, errors, 0) ** 2) / 2)
    bias = min(_NOISE_SHARE * float(parts.sum() - parts.max()), margin / 2)
    return with_interval(value, low, value + margin - bias, BIN_ERRORS, SHARE)
