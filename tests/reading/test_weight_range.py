import pytest

import reportgen

ACTUAL, PREDICTED = [1, 1, 1, 0, 0, 0], [1, 1, 0, 1, 0, 0]


@pytest.mark.parametrize("weight", [1e-50, 1, 1e50])
def test_scaling_the_weights_within_their_range_changes_no_metric(weight):
    result = reportgen.evaluate(ACTUAL, PREDICTED, weight=[weight] * 6)
    assert result.metrics["mcc"].value == pytest.approx(1 / 3)


@pytest.mark.parametrize(("weight", "cause"), [(1e80, "from 0 to 1e50"), (1e-100, "too small")])
def test_weights_that_would_overflow_or_vanish_are_refused(weight, cause):
    with pytest.raises(reportgen.InputError, match=cause):
        reportgen.evaluate(ACTUAL, PREDICTED, weight=[weight] * 6)
