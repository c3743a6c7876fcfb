"""Tell from its values whether a column gives away the label, the prediction or the error."""

from typing import Any

import numpy as np

from reportgen.reading.records import Codes
from reportgen.stats.arrays import Floats
from reportgen.stats.segments import FEWEST_ROWS

_SAMPLES = 10_000
_MOST_BINS = 200
# A leak leaves less than these shares of the entropy that an unrelated column would leave.
_LEFT_OF_LABEL, _LEFT_OF_ERROR, _LEFT_OF_SCORE, _LEFT_OF_COLUMN = 0.2, 0.1, 0.4, 0.02


class LeakTest:
    """Tests columns on a sample of the records, against the labels, errors and scores."""

    def __init__(
        self, actual: Codes, predicted: Codes, score: Floats | None, samples: Floats
    ) -> None:
        random, ends = np.random.default_rng(0), samples.cumsum()
        drawn = random.choice(int(ends[-1]), min(int(ends[-1]), _SAMPLES), replace=False)
        self.rows = np.searchsorted(ends, drawn, "right")
        truth, predictions = (each[self.rows].astype(np.int64) for each in (actual, predicted))
        self._cell = truth * (predictions.max() + 1) + predictions
        self._targets = [
            (truth, _LEFT_OF_LABEL),
            (predictions, _LEFT_OF_LABEL),
            ((truth != predictions).astype(np.int64), _LEFT_OF_ERROR),
        ]
        if score is not None:
            own = score[self.rows]
            views = (own, abs(own - 0.5), abs(own)) if own.ndim == 1 else (own.max(axis=1),)
            self._targets += [(_binned(each, 5), _LEFT_OF_SCORE) for each in views]

    def is_leak(self, values: Any) -> bool:
        """Tell whether a column's numbers, or the codes of its values, give any of those away."""
        own = values[self.rows]
        bins = min(_MOST_BINS, max(len(own) // FEWEST_ROWS, 2))
        codes = _binned(own, bins) if own.dtype.kind == "f" else own.astype(np.int64)
        return _determines(self._cell, codes, _LEFT_OF_COLUMN) or any(
            _determines(codes, target, left) for target, left in self._targets
        )


def _binned(numbers: Floats, bins: int) -> Codes:
    distinct, codes = np.unique(numbers, return_inverse=True)
    if len(distinct) <= bins:
        return codes
    edges = np.sort(numbers)[np.arange(1, bins) * len(numbers) // bins]
    return np.where(np.isnan(numbers), bins, np.searchsorted(edges, numbers, "right"))


def _determines(known: Codes, target: Codes, most_left: float) -> bool:
    # The sample is in random order, so rolling it gives a column that is unrelated.
    """Tell whether `known` leaves under this share of the entropy that chance would leave."""
    key, base = known * (target.max() + 1), _entropy(known)
    left, by_chance = (_entropy(key + each) - base for each in (target, np.roll(target, 1)))
    return by_chance > 1e-9 and left < most_left * by_chance


def _entropy(codes: Codes) -> float:
    shares = np.unique(codes, return_counts=True)[1] / len(codes)
    return float(-shares @ np.log(shares))
