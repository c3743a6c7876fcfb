"""Decide whose score a single column holds, from its name and the predicted labels."""

import math
from enum import Enum
from functools import cached_property

import numpy as np
from msgspec import Struct

from reportgen.message import message
from reportgen.reading import spelling
from reportgen.reading.columns import names
from reportgen.reading.labels.class_order import ClassOrder
from reportgen.reading.records import Codes, ReadingLog, ScoreColumns
from reportgen.reading.scores.class_scores import UnusableScores
from reportgen.reading.scores.positions import log_interleavings
from reportgen.stats.arrays import Bools, Floats

_CLEAR_TREND = 0.9
_WEAK_TREND = 0.7
_CHECKED_RECORDS = 20_000
_BEYOND_CHANCE = math.log(200)


class Meaning(Enum):
    POSITIVE = "the positive class"
    NEGATIVE = "the negative class"
    PREDICTED = "the predicted class"


class SingleScore(Struct, frozen=True, eq=False, dict=True):
    """A model's only column of scores. `owner` is the class that the column is named after, if any.

    `usual` is the class that was the conventional positive one before --rename.
    """

    table: ScoreColumns
    owner: str | None
    usual: str | None

    @property
    def name(self) -> str:
        return self.table.columns[0]

    @cached_property
    def values(self) -> Floats:
        return self.table.as_written(self.table.values[:, 0])

    @cached_property
    def lowest(self) -> float:
        return float(self.values.min())

    @cached_property
    def probabilities(self) -> bool:
        in_range = self.lowest >= 0 and self.values.max() <= 1
        return bool(in_range) and not names.is_logit(self.name)


def meaning_of(
    lone: SingleScore, order: ClassOrder, predicted: Codes | None, log: ReadingLog
) -> Meaning:
    """Decide whose score it is: by its name, then by the predictions, then by convention."""
    if predicted is not None and order.against_rest and lone.owner is None:
        return _against_rest(lone, predicted)
    has_both = predicted is not None and (predicted == 0).any() and (predicted == 1).any()
    seen = None
    if predicted is not None and has_both:
        seen = _as_predictions_show(lone, predicted, log)
    elif predicted is not None:
        seen = _beside_one_prediction(lone, order, is_positive=bool((predicted == 0).any()))
    if has_both and seen is None:
        if not (lone.table.given or (lone.owner and names.as_score(lone.name))):
            raise UnusableScores(
                f"{lone.name!r} does not follow the predicted labels. If it is this model's score, "
                "name it with --score."
            )
        log.notes.append(message("score_unrelated", column=lone.name))
    if lone.owner is None:
        return seen or _by_convention(lone, order, log)
    named = Meaning.POSITIVE if lone.owner == order.positive else Meaning.NEGATIVE
    if named is Meaning.NEGATIVE and order.against_rest:
        raise UnusableScores(f"{lone.name!r} is not the score of {order.positive!r}.")
    if has_both and {seen, named} == {Meaning.POSITIVE, Meaning.NEGATIVE}:
        raise UnusableScores(
            f"{lone.name!r} is named after {lone.owner!r}, but is low where that is predicted."
        )
    return named


def _against_rest(lone: SingleScore, predicted: Codes) -> Meaning:
    """Tell the positive class's score from a confidence, among more than two classes.

    A class's probability is at most a half wherever another class is predicted.
    """
    positive, other = _scores_where(lone, predicted == 0), _scores_where(lone, predicted == 1)
    if lone.probabilities:
        fits = not names.is_confidence(lone.name) and bool((other <= 0.5).all())
    else:
        fits = min(len(positive), len(other)) > 0 and _trend(positive, other) >= _CLEAR_TREND
    return Meaning.POSITIVE if fits else Meaning.PREDICTED


def _by_convention(lone: SingleScore, order: ClassOrder, log: ReadingLog) -> Meaning:
    if names.is_confidence(lone.name) and lone.probabilities and lone.lowest >= 0.5:
        raise UnusableScores(
            f"{lone.name!r} seems to be the confidence in a predicted class. Name the column "
            "of predictions with --predicted."
        )
    conventional = spelling.conventional_positive(order.every) or lone.usual
    if lone.usual not in (None, conventional):
        log.notes.append(message("score_after_rename", column=lone.name, label=conventional))
    if conventional is None and not order.named:
        raise UnusableScores(
            f"Nothing says whether {lone.name!r} is the score of {order.every[0]!r} or of "
            f"{order.every[1]!r}. Name that class with --positive.",
            positive=order.every[0],
        )
    return Meaning.POSITIVE if conventional in (None, order.positive) else Meaning.NEGATIVE


def _beside_one_prediction(
    lone: SingleScore, order: ClassOrder, is_positive: bool
) -> Meaning | None:
    """Infer the meaning where only one class is predicted, which must be the likelier one."""
    if lone.probabilities and lone.lowest >= 0.5:
        return Meaning.POSITIVE if is_positive else Meaning.NEGATIVE
    is_low = lone.probabilities and lone.values.max() <= 0.5
    if is_low and spelling.conventional_positive(order.every) is None:
        return Meaning.NEGATIVE if is_positive else Meaning.POSITIVE
    return None


def _as_predictions_show(lone: SingleScore, predicted: Codes, log: ReadingLog) -> Meaning | None:
    """Infer the meaning from the scores of the predicted positives and predicted negatives."""
    probabilities = lone.probabilities
    high = probabilities and lone.lowest >= 0.5
    positive, negative = _scores_where(lone, predicted == 0), _scores_where(lone, predicted == 1)
    low_p, high_p, low_n, high_n = positive[0], positive[-1], negative[0], negative[-1]
    cut = None
    if low_p >= high_n and high_p > low_n:
        cut = Meaning.POSITIVE
    elif low_n >= high_p and high_n > low_p:
        cut = Meaning.NEGATIVE
    if cut and (not high or _beyond_chance(positive, negative)):
        return cut
    # As a confidence, it would put every predicted positive above every predicted negative.
    if high or (probabilities and low_p >= 1 - low_n):
        if cut and not names.is_confidence(lone.name):
            log.notes.append(message("score_never_low", column=lone.name))
        return Meaning.PREDICTED
    # Thresholds that vary by fold, or separate calibration, leave only a trend.
    trend = _trend(positive, negative)
    strength = max(trend, 1 - trend)
    if strength < (_WEAK_TREND if probabilities else _CLEAR_TREND):
        return None
    if strength < _CLEAR_TREND:
        log.notes.append(message("score_loosely_related", column=lone.name))
    return Meaning.POSITIVE if trend > 0.5 else Meaning.NEGATIVE


def _scores_where(lone: SingleScore, chosen: Bools) -> Floats:
    """Return the scores in order, thinned evenly if there are many."""
    step = max(np.count_nonzero(chosen) // _CHECKED_RECORDS, 1)
    thinned = lone.values[::step][chosen[::step]]
    return np.sort(thinned if len(thinned) else lone.values[chosen])


def _beyond_chance(positive: Floats, negative: Floats) -> bool:
    """Tell whether so many distinct scores would hardly separate the predictions by luck."""
    ours, theirs = (np.count_nonzero(np.diff(side)) + 1 for side in (positive, negative))
    return log_interleavings(int(ours), int(theirs)) > _BEYOND_CHANCE


def _trend(positive: Floats, negative: Floats) -> float:
    """Return how often a predicted positive has a higher score than a predicted negative."""
    below = np.searchsorted(negative, positive) + np.searchsorted(negative, positive, "right")
    return float(below.mean() / (2 * len(negative)))
