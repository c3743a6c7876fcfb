"""Check the clustered variances against R's survey package, and against a plain jackknife."""

import numpy as np
import pytest

from reportgen.stats.clusters.design_effect import Design
from reportgen.stats.clusters.of_counts import cell_influence
from reportgen.stats.clusters.of_scores import influence, measure_scores
from reportgen.stats.clusters.units import BY_ACTUAL, Units, gradient
from reportgen.stats.intervals.proportion import BinomialCounts, wilson_limits
from reportgen.stats.matrix import Outcomes
from reportgen.stats.metrics.catalogue import CATALOGUE
from reportgen.stats.ranking import two_class_scores
from reportgen.stats.settings import Settings
from tests.stats.cluster_samples import counted, scored, visits


def f1(counts):
    return 2 * counts.tp / (2 * counts.tp + counts.fn + counts.fp)


def specificity(counts):
    return counts.tn / (counts.tn + counts.fp)


def error_of(spread):
    return np.sqrt(spread.between * 400 / 399)


def test_both_linearisations_of_f1_match_svyratio():
    patient, actual, _, score = visits()
    matrix, cells = counted(patient, actual, score)
    moments = cells.units.moments
    by_class = moments.spread(f1, moments.counts, BY_ACTUAL)
    by_cell = cells.design.spread(cell_influence(CATALOGUE["f1"], matrix, actual, cells.predicted))
    assert error_of(by_class)[0] == pytest.approx(0.01384133, rel=1e-5)
    assert [each[0] for each in by_class] == pytest.approx(list(map(float, by_cell)))


@pytest.mark.parametrize(
    ("id", "error"), [("observed_expected", 0.02938535), ("calibration_slope", 0.07074224)]
)
def test_risk_metrics_match_svyratio_and_svyglm(id, error):
    patient, actual, _, score = visits()
    scores = two_class_scores(score, actual == 0, probabilities=True)
    rows = scored(patient, actual, score)
    assert error_of(rows.design.spread(influence(id, scores, rows))) == pytest.approx(error, 1e-4)


@pytest.mark.parametrize("copies", [1, 7])
@pytest.mark.parametrize("errors", [0, 1, 20])
def test_copies_have_their_number_as_design_effect(copies, errors):
    cluster = np.repeat(np.arange(40), copies)
    design = Design(cluster, 0 * cluster, None, None)
    spread = design.spread(1.0 * (cluster < errors))
    assert spread.design_effect(Settings()) == pytest.approx(copies)
    assert spread.effect_on_limits(Settings()) == pytest.approx(copies)


def test_few_errors_in_unequal_clusters_keep_their_coverage():
    """The plain design effect holds the truth 89% of the time here."""
    random, held = np.random.default_rng(0), 0
    for _ in range(600):
        size, is_right = np.ceil(random.lognormal(1.8, 1, 100)), random.random(100) < 0.96
        design = Design(np.arange(100), np.zeros(100), size, None)
        effect = design.spread(1.0 * is_right).effect_on_limits(Settings())
        counts = BinomialCounts(size @ is_right / effect, size @ ~is_right / effect)
        low, high = wilson_limits(counts, Settings().z)
        held += low <= 0.96 <= high
    assert held / 600 > 0.94


def test_a_high_auc_from_few_clusters_has_a_longer_lower_reach():
    random = np.random.default_rng(0)
    actual = random.integers(2, size=2000)
    score = random.standard_normal(2000) - 2.4 * actual
    ranked = two_class_scores(score, actual == 0, probabilities=False)
    alone, clustered = (
        measure_scores(ranked, scored(np.arange(2000) // size, actual, score), Settings())[
            "roc_auc"
        ]
        for size in (1, 20)
    )
    assert alone.value - alone.low == pytest.approx(alone.high - alone.value)
    assert clustered.value - clustered.low > 1.1 * (clustered.high - clustered.value)


@pytest.mark.parametrize("term", [f1, specificity])
@pytest.mark.parametrize("is_micro", [False, True])
def test_a_paired_average_over_sparse_units_matches_the_jackknife(term, is_micro):
    """Each unit is a row with any number of labels."""
    random = np.random.default_rng(0)
    rows, labels = 2000, 6
    actual = random.random((rows, labels)) < 0.2
    moves, left_out = [], []
    for wrong in (0.2, 0.1):
        predicted = actual ^ (random.random(actual.shape) < wrong)
        outcome = 2 * ~actual + ~predicted
        unit, label = np.nonzero(outcome < 3)
        units = Units.of(
            labels, unit, label, outcome[unit, label], np.ones(len(unit)), np.ones(rows)
        )
        dense = np.array([outcome == each for each in range(4)], float)
        counts, rest = units.moments.counts, dense.sum(axis=1, keepdims=True) - dense
        if is_micro:
            counts, rest = counts.sum(axis=1, keepdims=True), rest.sum(axis=2, keepdims=True)
        slopes = np.broadcast_to(gradient(term, counts) / counts.shape[1], (4, labels))
        moves.append(units.influence(slopes))
        left_out.append(term(Outcomes(*rest)).mean(axis=1))
    jackknife = (rows - 1) * np.var(left_out[1] - left_out[0])
    assert np.sum((moves[1] - moves[0]) ** 2) == pytest.approx(jackknife, rel=0.01)


def test_degrees_of_freedom_follow_the_clusters_that_hold_the_variance():
    design = Design(np.arange(20_000), np.zeros(20_000, np.int64), None, None)
    normal = np.random.default_rng(0).normal(size=20_000)
    assert design.freedom(normal) == pytest.approx(20_000, rel=0.1)
    # A Poisson count of 5 has the relative variance of a chi-square on 10 degrees.
    assert design.freedom(1.0 * (np.arange(20_000) < 5)) == pytest.approx(10 - 2, rel=0.001)
