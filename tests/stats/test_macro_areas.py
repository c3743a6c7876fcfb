"""Check the intervals of ROC AUC and average precision as means over classes."""

import numpy as np
import pytest
from scipy.special import softmax

from reportgen.copying import replace
from reportgen.stats import whole_rows
from reportgen.stats.metrics.macro_areas import average_precision, roc_auc
from reportgen.stats.ranking import many_class_scores
from reportgen.stats.settings import Settings


def draw(samples, shares, gap=1.0, seed=0):
    random = np.random.default_rng(seed)
    actual = random.choice(len(shares), samples, p=np.divide(shares, np.sum(shares)))
    signal = random.standard_normal((samples, len(shares))) + gap * np.eye(len(shares))[actual]
    return softmax(signal, axis=1), actual


def ranked(table, actual, **weights):
    return many_class_scores(table, actual, probabilities=True, **weights)


def widths(scores):
    found = (metric(scores, Settings()) for metric in (roc_auc, average_precision))
    return np.array([each.high - each.low for each in found])


@pytest.fixture
def few_rows_kept(monkeypatch):
    monkeypatch.setattr(whole_rows, "_MOST_SCORES", 0)


@pytest.mark.parametrize("shares", [[1, 1, 1, 1], [1, 10, 100, 100]])
def test_some_rows_give_the_width_of_all(few_rows_kept, shares):
    table, actual = draw(20_000, shares)
    scores = ranked(table, actual)
    assert len(scores.rows.actual) == 1000
    everyone = whole_rows.WholeRows(table, actual, np.ones(len(actual)))
    assert widths(scores) == pytest.approx(widths(replace(scores, rows=everyone)), rel=0.03)
    assert (widths(replace(scores, rows=None)) > 1.03 * widths(scores)).all()


@pytest.mark.parametrize("distinct", [600, 3000])
def test_order_counts_and_the_scale_of_weights_change_nothing(few_rows_kept, distinct):
    table, actual = draw(distinct, [1, 2, 3])
    random = np.random.default_rng(1)
    count = random.integers(5, size=distinct)
    rows = random.permutation(np.repeat(np.arange(distinct), count))
    expected = pytest.approx(widths(ranked(table[rows], actual[rows])))
    assert widths(ranked(table, actual, count=count)) == expected
    assert widths(ranked(table, actual, count=0.3 * count, squared_weight=0.09 * count)) == expected


def test_the_bias_of_average_precision_lowers_both_limits():
    """Scores that tell nothing have a true value of 1 / classes, far below the estimates."""
    found = [
        average_precision(ranked(*draw(1000, [1] * 25, gap=0, seed=seed)), Settings())
        for seed in range(20)
    ]
    assert sum(each.low <= 1 / 25 <= each.high for each in found) >= 18
    for each in found:
        assert each.high - each.value < (each.value - each.low) / 3


@pytest.mark.parametrize("rarest", [0, 3])
def test_average_precision_stays_cautious_with_a_rare_class(rarest):
    table, actual = draw(300, [1, 1, 1, 1])
    kept = (actual > 0) | ((actual == 0).cumsum() <= rarest)
    scores = ranked(table[kept], actual[kept])
    assert widths(scores)[1] == widths(replace(scores, rows=None))[1]
