"""Thresholds and curves. A sample is called positive where its score is at least the threshold."""

from typing import Literal

import numpy as np

from reportgen.stats.ranking import Ranking


def best_threshold(ranking: Ranking, rule: Literal["youden", "f1"]) -> float:
    """The score that gives the highest Youden's J or F1; of equally good ones, the highest."""
    tp, fp = np.cumsum(ranking.positives), np.cumsum(ranking.negatives)
    merit = tp * fp[-1] - fp * tp[-1] if rule == "youden" else tp / (tp + fp + tp[-1])
    return float(ranking.score[np.argmax(merit)])
