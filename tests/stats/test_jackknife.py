import numpy as np
import pytest

from reportgen.stats.intervals.jackknife import Jackknife
from reportgen.stats.matrix import Matrix
from reportgen.stats.metrics.margins import Margins
from reportgen.stats.metrics.of_matrix import MATRIX_METRICS

JACKKNIFED = [metric for metric in MATRIX_METRICS if not metric.share]


@pytest.mark.parametrize("metric", JACKKNIFED, ids=lambda metric: metric.id)
@pytest.mark.parametrize("weight", [1, 0.3])
def test_the_shortcut_equals_leaving_each_sample_out(monkeypatch, metric, weight):
    monkeypatch.setattr("reportgen.stats.intervals.jackknife._BLOCK", 4)
    actual = np.array([0, 0, 0, 1, 1, 1, 2, 4, 4])
    predicted = np.array([0, 1, 5, 1, 3, 0, 2, 0, 4])
    samples = np.array([6.0, 2, 1, 4, 1, 1, 1, 2, 1])

    def value(samples):
        return float(metric.function(Margins.of(Matrix.of(5, actual, predicted, samples))))

    jackknife = Jackknife(5, actual, predicted, samples * weight, samples * weight**2)
    expected = [value(samples - one) - value(samples) for one in np.eye(len(samples))]
    # Specificity's shortcut is off by about 1 / samples², as every class's negatives change.
    close = pytest.approx(expected, abs=1e-3 if metric.id == "macro_specificity" else 1e-12)
    assert jackknife.effects(metric, value(samples)).left_out == close
