"""Hold a score for each class, and tell whether they are probabilities."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from reportgen.message import message
from reportgen.reading.columns import names
from reportgen.reading.labels.class_order import ClassOrder
from reportgen.reading.questions import Question
from reportgen.reading.records import ReadingLog, ScoreColumns
from reportgen.stats.arrays import Floats


class UnusableScores(Question):
    """The scores cannot be used. That is a refusal only if something depends on them."""


class ClassScores(Struct, frozen=True, eq=False):
    """Scores with a column of `values` for each class in `owners`.

    A class that --rename merged has several. `positions` says which of the input's scores each
    column is, unless softmax has mixed them.
    """

    owners: list[str]
    values: Floats
    probabilities: bool
    positions: Sequence[int] | None

    def table(self, order: ClassOrder) -> Floats:
        """Return a column for each class in order. One that has no scores is the least likely."""
        if tuple(self.owners) == order.every:
            return self.values
        least = 0 if self.probabilities else self.values.min()
        table = np.full((len(self.values), len(order.every)), least, float, order="F")
        combine = np.add if self.probabilities else np.maximum
        for owner, column in zip(self.owners, self.values.T, strict=True):
            target = table[:, order.index[owner]]
            combine(target, column, out=target)
        return np.minimum(table, 1, out=table) if self.probabilities else table


def unmatched_scores(scores: ScoreColumns, log: ReadingLog) -> ClassScores:
    """Return the scores with no classes yet. Logits go through softmax."""
    values, places = scores.values, range(scores.values.shape[1])
    if sum_to_one(values) and not names.is_logit(scores.columns[0]):
        return ClassScores([], values, True, places)
    # Votes and percentages are never negative, and have the same total in every row.
    totals = values.sum(axis=1)
    are_parts = values.min() >= 0 and (values.max() <= 1 or np.ptp(totals) <= 0.02 * totals.max())
    if names.is_logit(scores.columns[0]) or (scores.is_list and not are_parts):
        log.choices.append(message("softmax_applied"))
        odds = np.exp(values - values.max(axis=1, keepdims=True))
        odds /= odds.sum(axis=1, keepdims=True)
        return ClassScores([], odds, True, None)
    return ClassScores([], values, False, places)


def sum_to_one(values: Floats) -> bool:
    """Tell whether every row holds probabilities that sum to 1, but for rounding."""
    first = values[:1000]
    decimals = next((at for at in (2, 3, 4) if np.allclose(first, first.round(at), 0, 1e-7)), 9)
    rounding = min(max(values.shape[1] * 0.5 * 10.0**-decimals, 0.005), 0.05) + 1e-9
    totals = values.sum(axis=1)
    in_range = values.min() >= 0 and values.max() <= 1 + 1e-6
    return bool(in_range and totals.min() >= 1 - rounding and totals.max() <= 1 + rounding)
