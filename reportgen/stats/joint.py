"""Two models' results on the same samples."""

from dataclasses import dataclass

from reportgen.stats.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Joint:
    """Non-zero counts per (actual, baseline's prediction, model's prediction), coded as in Matrix."""

    size: int
    actual: Ints
    baseline: Ints
    model: Ints
    count: Floats
    square: Floats | None = None


@dataclass(frozen=True, eq=False)
class PairedScores:
    """Both models' scores for the positive class, row by row; `count` is None for plain rows."""

    is_positive: Bools
    baseline: Floats
    model: Floats
    count: Floats | None = None
    square: Floats | None = None
