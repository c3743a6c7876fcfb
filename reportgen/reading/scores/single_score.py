"""Turn a single column of scores into the positive class's score, or a confidence."""

import numpy as np
from msgspec import Struct

from reportgen.errors import listing
from reportgen.message import message
from reportgen.reading import spelling
from reportgen.reading.columns import names
from reportgen.reading.labels.class_order import ClassOrder
from reportgen.reading.records import Codes, ReadingLog, ScoreColumns
from reportgen.reading.scores.class_scores import UnusableScores
from reportgen.reading.scores.score_meaning import Meaning, SingleScore, meaning_of
from reportgen.stats.arrays import Floats


class PositiveScore(Struct, frozen=True, eq=False):
    """Each record's score for the positive class, and what the stored scores meant."""

    values: Floats
    probabilities: bool
    meaning: Meaning = Meaning.POSITIVE

    def cut(self, threshold: float, table: ScoreColumns) -> float:
        """Lower a threshold to the score that equals it at the precision of the stored scores."""
        is_low = self.meaning is Meaning.PREDICTED and threshold < 0.5 and self.probabilities
        if self.probabilities and (is_low or self.meaning is Meaning.NEGATIVE):
            equal = float(np.round(1 - table.stored(1 - threshold), 15))
        else:
            equal = table.stored(threshold)
        return threshold if table.precision is np.float64 else min(threshold, equal)


def score_of_positive(
    lone: SingleScore, order: ClassOrder, predicted: Codes | None, log: ReadingLog
) -> PositiveScore:
    """Return the positive class's score.

    `predicted` is 0 for the positive class, 1 for the negative and 2 for no answer.
    """
    meaning = meaning_of(lone, order, predicted, log)
    positive, negative = order.labels
    if meaning is Meaning.POSITIVE:
        log.choices.append(message("score_of_positive", column=lone.name, label=positive))
        return PositiveScore(lone.values, lone.probabilities)
    # Rounding makes 1 - 0.9 equal to a threshold of 0.1.
    opposite = np.round(1 - lone.values, 15) if lone.probabilities else 0 - lone.values
    if meaning is Meaning.NEGATIVE or predicted is None:
        log.choices.append(
            message(
                "score_complemented" if lone.probabilities else "score_negated",
                column=lone.name,
                negative=negative,
                positive=positive,
            )
        )
        return PositiveScore(opposite, lone.probabilities, Meaning.NEGATIVE)
    if order.against_rest or (predicted == 2).any():
        raise UnusableScores(
            f"{lone.name!r} is the confidence in the predicted class, which does not give every "
            f"sample's score for {positive!r}."
        )
    log.choices.append(message("score_is_confidence", column=lone.name))
    return PositiveScore(
        np.where(predicted == 0, lone.values, opposite), lone.probabilities, meaning
    )


def require_confidence(lone: SingleScore, order: ClassOrder, predicted: Codes | None) -> None:
    """Refuse a single score among many classes, unless it is the prediction's confidence."""
    if predicted is None:
        raise UnusableScores(_too_many_for_one_score(lone, order.every))
    if lone.owner is not None:
        raise UnusableScores(
            f"{lone.name!r} scores only one class. Evaluate that against the rest with "
            f"--positive {lone.owner!r}.",
            positive=lone.owner,
        )
    is_top_share = lone.probabilities and lone.lowest >= 1 / len(order.every) - 0.01
    if not (is_top_share or lone.table.given or names.is_confidence(lone.name)):
        raise UnusableScores(
            f"{lone.name!r} does not look like the confidence in the predicted class. If it is, "
            "name it with --score."
        )


def _too_many_for_one_score(lone: SingleScore, classes: tuple[str, ...]) -> str:
    found = (
        f"There are {len(classes):,} actual classes, {listing(classes, 6)}, but only the one "
        f"number a row in {lone.name!r}."
    )
    if set(map(spelling.loose, classes)) == {"0", "0.5", "1"}:
        return (
            f"{found} If 0.5 marks a tie, leave those rows out with --missing 0.5. Otherwise name "
            "the column of predicted classes with --predicted."
        )
    remedy = (
        "Name the column of predicted classes with --predicted, a score for each class with "
        "--score, or the one class of this score with --positive."
    )
    # An estimate of a quantity lies among its values, which a probability does not.
    is_estimate = all(map(spelling.is_number, classes)) and (
        any(map(spelling.is_fraction, classes))
        or not (lone.probabilities or names.as_score(lone.name))
    )
    doubt = " If that is regression output, it cannot be evaluated." * is_estimate
    return f"{found}{doubt} {remedy}"
