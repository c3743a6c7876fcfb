"""Intervals of the count metrics hold up under extreme weights."""

import math

import pytest

from tests import problems


@pytest.mark.filterwarnings("error")
def test_a_ratio_over_a_vanishing_cell_gives_no_warning():
    result = problems.result_for("report", 2003, classes=25, length=6, scale=1e-7, slices=40)
    ratios = [each.metrics["positive_likelihood_ratio"] for each in result.classes.values()]
    limits = [each.high for each in ratios if each.high is not None]
    assert limits
    assert all(map(math.isfinite, limits))
