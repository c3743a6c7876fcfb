"""Check every interval method against an independent reference.

To cover a new method, write a function under `@check(id)` that yields pairs of our estimate and
the reference's limits. The samples are large, so that any sound method agrees with a bootstrap.
benchmarks/interval_coverage.py measures how the methods do on small samples.
"""

from functools import cache, partial

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit
from sklearn import metrics
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

import reportgen
from reportgen.copying import replace
from reportgen.stats.clusters import of_counts as of_clustered_counts
from reportgen.stats.clusters import of_scores as of_clustered_scores
from reportgen.stats.clusters import paired
from reportgen.stats.intervals import unpaired
from reportgen.stats.intervals.methods import METHODS
from reportgen.stats.matrix import Matrix
from reportgen.stats.measure import measure_matrix, measure_scores
from reportgen.stats.paired.differences import differences
from reportgen.stats.paired.joint import PairedScores
from reportgen.stats.paired.scores import score_differences
from reportgen.stats.ranking import many_class_scores, two_class_scores
from reportgen.stats.settings import Settings
from reportgen.task import Task
from tests.stats import cluster_samples, risk_references
from tests.stats.samples import joint_of, random_labels
from tests.stats.test_references import macro_specificity

SETTINGS = Settings()
SAMPLES = 20_000
TOLERANCE = 0.08  # As a share of the distance from the value to the reference's limit.
CHECKS = {}
macro_f1 = partial(metrics.f1_score, average="macro")


def check(method):
    def register(pairs):
        CHECKS[method] = cache(lambda: list(pairs()))
        return pairs

    return register


def agrees(estimate, limits):
    ours = np.array([estimate.low, estimate.high]) - estimate.value
    return np.allclose(ours, np.array(limits) - estimate.value, rtol=TOLERANCE, atol=0)


def bootstrap(metric, actual, *models):
    """Return normal bootstrap limits for one model's metric, or for the second minus the first.

    scikit-learn is too slow to call on every resample. So it gives the metric's slope in the count
    of each distinct row, and the resamples follow those slopes.
    """
    _, first, counts = np.unique([actual, *models], axis=1, return_index=True, return_counts=True)

    def statistic(weight):
        values = [metric(actual[first], model[first], sample_weight=weight) for model in models]
        return values[0] if len(values) == 1 else values[1] - values[0]

    value, step = statistic(counts), 1e-3
    slopes = [(statistic(counts + step * row) - value) / step for row in np.eye(len(first))]
    draws = np.random.default_rng(0).multinomial(len(actual), counts / len(actual), 20_000)
    return stats.norm.interval(SETTINGS.confidence, value, np.std(draws @ slopes))


def of_labels(id, metric, task, classes):
    actual, _, predicted, _ = random_labels(0, classes, SAMPLES)
    matrix = Matrix.of(classes, actual, predicted, np.ones(SAMPLES))
    return measure_matrix(matrix, task, SETTINGS)[id], bootstrap(metric, actual, predicted)


def of_paired_labels(id, metric, task, classes, interval=SETTINGS.interval):
    *labels, _ = random_labels(0, classes, SAMPLES)
    ours = differences(joint_of(classes, *labels), task, Settings(interval=interval))
    return ours[id], bootstrap(metric, *labels)


def scores(levels=5):
    """Return the truth and two overconfident models' scores, which take few distinct values."""
    random = np.random.default_rng(0)
    is_positive = random.random(SAMPLES) < 0.4
    signal = is_positive + random.standard_normal(SAMPLES)
    noisy = expit(3 * (signal + random.normal(0, [[0.8], [0.4]], (2, SAMPLES))))
    return is_positive, *((np.floor(noisy * levels) + 0.5) / levels)


def of_scores(id, metric):
    is_positive, _, score = scores()
    ours = measure_scores(two_class_scores(score, is_positive, probabilities=True), SETTINGS)
    return ours[id], bootstrap(metric, is_positive, score)


def of_class_scores(id, metric):
    """Measure a mean over three classes, where each sample has one of a few rows of scores."""
    random = np.random.default_rng(0)
    table, row = random.dirichlet([4, 4, 4], 10), random.integers(10, size=SAMPLES)
    actual = random.multinomial(1, table[row]).argmax(axis=1)

    def macro(actual, row, sample_weight):
        return metric(np.eye(3)[actual], table[row], sample_weight=sample_weight)

    ours = measure_scores(many_class_scores(table[row], actual, probabilities=True), SETTINGS)
    return ours[id], bootstrap(macro, actual, row)


def of_paired_scores(id, metric):
    rows = scores(levels=3)
    return score_differences(PairedScores(*rows), SETTINGS)[id], bootstrap(metric, *rows)


def of_recall(interval, statsmodels_name):
    matrix = Matrix.from_rows([[17, 6], [9, 40]])
    ours = measure_matrix(matrix, Task.BINARY, Settings(interval=interval))["recall"]
    return ours, proportion_confint(17, 23, method=statsmodels_name)


@check("wilson")
def wilson():
    yield of_recall("wilson", "wilson")


@check("exact")
def exact():
    yield of_recall("exact", "beta")


def of_counts(id, rows, interval="wilson"):
    return measure_matrix(Matrix.from_rows(rows), Task.BINARY, Settings(interval=interval))[id]


# The first test of the coronary artery study that R's DTComPair gives as its example.
ARTERIES = [[397, 54], [84, 177]]


@check("wilson_jaccard")
def wilson_jaccard():
    yield of_labels("f1", partial(metrics.f1_score, pos_label=0), Task.BINARY, 2)


@check("newcombe")
def newcombe():
    limits = confint_proportions_2indep(56, 70, 48, 80, method="newcomb")
    yield of_counts("youden_j", [[56, 14], [48, 32]]), limits
    yield of_counts("markedness", [[56, 48], [14, 32]]), limits
    yield of_labels("balanced_accuracy", metrics.balanced_accuracy_score, Task.BINARY, 2)


@check("koopman")
def koopman():
    """The limits are from riskscoreci in R's PropCIs."""
    yield of_counts("positive_likelihood_ratio", ARTERIES), (2.30320801, 3.29295956)
    yield of_counts("negative_likelihood_ratio", [[5, 15], [2, 28]]), (0.56460003, 1.01652614)


@check("gart")
def gart():
    limits = confint_proportions_2indep(9, 13, 5, 21, "logit-adjusted", "odds-ratio")
    yield of_counts("diagnostic_odds_ratio", [[9, 4], [5, 16]]), limits


@check("log_ratio")
def log_ratio():
    """The limits are from R's DTComPair."""
    yield of_counts("positive_likelihood_ratio", ARTERIES, "classic"), (2.2860, 3.2724)


@check("woolf")
def woolf():
    """The limits are from oddsratio in R's vcd."""
    yield of_counts("diagnostic_odds_ratio", ARTERIES, "classic"), (10.5408038, 22.7671006)


@check("fleiss")
def fleiss():
    """The limits are from Kappa in R's vcd."""
    yield of_counts("kappa", ARTERIES, "classic"), (0.509141909, 0.635424132)
    couples = Matrix.from_rows([[7, 7, 2, 3], [2, 8, 3, 7], [1, 5, 4, 9], [2, 8, 9, 14]])
    ours = measure_matrix(couples, Task.MULTICLASS, Settings(interval="classic", ordinal=True))
    yield ours["kappa"], (-0.00512, 0.26378)
    yield ours["quadratic_kappa"], (0.14135, 0.52275)


@check("bonferroni")
def bonferroni():
    matrix = Matrix.from_rows(np.diag([500, 300, 200]))
    low, _ = proportion_confint(500, 1000, alpha=0.05 / 3, method="jeffreys")
    _, high = proportion_confint(500, 1000, method="jeffreys")
    yield measure_matrix(matrix, Task.MULTICLASS, SETTINGS)["no_information_rate"], (low, high)


@check("region")
def region():
    yield of_labels("mcc", metrics.matthews_corrcoef, Task.BINARY, 2)


@check("jackknife")
def jackknife():
    yield of_labels("macro_f1", macro_f1, Task.MULTICLASS, 3)
    yield of_labels("kappa", metrics.cohen_kappa_score, Task.MULTICLASS, 3)
    yield of_labels("macro_specificity", macro_specificity, Task.MULTICLASS, 3)


@check("delong")
def delong():
    yield of_scores("roc_auc", metrics.roc_auc_score)


@check("delong_beta")
def delong_beta():
    """For one class it serves small samples, so the reference resamples in full, by BCa."""
    positives = stats.norm.ppf((np.arange(29) + 0.5) / 29, loc=0.5)
    negatives = stats.norm.ppf((np.arange(60) + 0.5) / 60)

    def auc(positives, negatives, axis):
        wins = stats.mannwhitneyu(positives, negatives, axis=axis, method="asymptotic").statistic
        return wins / positives.shape[axis] / negatives.shape[axis]

    ranked = two_class_scores([*positives, *negatives], np.arange(89) < 29, probabilities=False)
    reference = stats.bootstrap((positives, negatives), auc, rng=0)
    yield measure_scores(ranked, SETTINGS)["roc_auc"], reference.confidence_interval
    yield of_class_scores("roc_auc", metrics.roc_auc_score)


@check("beta")
def beta():
    yield of_scores("average_precision", metrics.average_precision_score)
    yield of_class_scores("average_precision", metrics.average_precision_score)
    yield of_scores("log_loss", metrics.log_loss)
    yield of_scores("brier", metrics.brier_score_loss)


@check("bin_errors")
def bin_errors():
    """Simulate the bins' noise. The lower limit is meant to lie further out than a bootstrap's."""
    score, size, rate = np.array([[0.15, 0.45, 0.85], [900, 600, 1200], [0.3, 0.35, 0.6]])
    hits = (size * rate).round()
    ranked = two_class_scores(
        np.tile(score, 2), np.arange(6) < 3, probabilities=True, count=[*hits, *(size - hits)]
    )
    drawn = np.random.default_rng(0).binomial(size.astype(int), rate, (20_000, 3)) / size
    value, errors, noise = (
        np.average(abs(gaps), axis=-1, weights=size)
        for gaps in (rate - score, drawn - score, drawn - rate)
    )
    limits = value - np.quantile(noise, 0.975), np.quantile(errors, 0.975)
    yield measure_scores(ranked, SETTINGS)["ece"], limits


@check("tango")
def tango():
    yield of_paired_labels("accuracy", metrics.accuracy_score, Task.BINARY, 2)


@check("paired_exact")
def paired_exact():
    yield of_paired_labels("accuracy", metrics.accuracy_score, Task.BINARY, 2, "exact")


@check("paired_draws")
def paired_draws():
    yield of_paired_labels("f1", partial(metrics.f1_score, pos_label=0), Task.BINARY, 2)
    yield of_paired_labels("mcc", metrics.matthews_corrcoef, Task.BINARY, 2)


@check("log_delta")
def log_delta():
    yield of_scores("observed_expected", risk_references.observed_expected)


@check("sandwich")
def sandwich():
    yield of_scores("calibration_intercept", risk_references.intercept)
    yield of_scores("calibration_slope", risk_references.slope)


@check("mover")
def mover():
    is_positive, _, score = scores()
    ranked = replace(two_class_scores(score, is_positive, probabilities=True), threshold=0.4)
    reference = bootstrap(partial(risk_references.net_benefit, threshold=0.4), is_positive, score)
    yield measure_scores(ranked, SETTINGS)["net_benefit"], reference


@check("paired_jackknife")
def paired_jackknife():
    yield of_paired_labels("macro_f1", macro_f1, Task.MULTICLASS, 3)


@check("paired_wald")
def paired_wald():
    yield of_paired_labels("accuracy", metrics.accuracy_score, Task.BINARY, 2, "classic")
    yield of_paired_labels("mcc", metrics.matthews_corrcoef, Task.BINARY, 2, "classic")
    yield of_paired_labels("macro_f1", macro_f1, Task.MULTICLASS, 3, "classic")


@check("paired_delong")
def paired_delong():
    yield of_paired_scores("roc_auc", metrics.roc_auc_score)


@check("paired_adjusted")
def paired_adjusted():
    yield of_paired_scores("average_precision", metrics.average_precision_score)
    yield of_paired_scores("log_loss", metrics.log_loss)
    yield of_paired_scores("brier", metrics.brier_score_loss)


@pytest.mark.parametrize("method", ["koopman", "gart", "log_ratio", "woolf", "fleiss"])
def test_published_limits_match_to_four_places(method):
    for estimate, limits in CHECKS[method]():
        assert (estimate.low, estimate.high) == pytest.approx(limits, abs=1e-4)


def of_visits(id):
    patient, actual, _, score = cluster_samples.visits()
    matrix, cells = cluster_samples.counted(patient, actual, score)
    ranked = two_class_scores(score, actual == 0, probabilities=True)
    rows = cluster_samples.scored(patient, actual, score)
    found = of_clustered_counts.measure_slices([matrix], [cells], Task.BINARY, SETTINGS)[0]
    return found.get(id) or of_clustered_scores.measure_scores(ranked, rows, SETTINGS)[id]


@check("korn_graubard")
def korn_graubard():
    # R's survey: svyciprop(method="beta").
    yield of_visits("recall"), (0.7787763, 0.8451359)


@check("obuchowski")
def obuchowski():
    # The variance of Obuchowski (1997), worked in R over every pair of visits.
    yield of_visits("roc_auc"), stats.norm.interval(0.95, 0.8838657, 0.009816662)


@check("design_effect")
def design_effect():
    # R's survey: svyratio and svymean.
    yield of_visits("f1"), stats.t.interval(0.95, 399, 0.7673897, 0.01384133)
    yield of_visits("brier"), stats.t.interval(0.95, 399, 0.1405326, 0.005618355)
    tables = cluster_samples.joined(*cluster_samples.visits())
    change = paired.differences(*tables, Task.BINARY, replace(SETTINGS, only="accuracy"))
    yield change["accuracy"], stats.t.interval(0.95, 399, 0.05067351, 0.01574634)


@check("unpaired_mover")
def unpaired_mover():
    ours, variance = [], 0
    for tp, fn, fp, tn in ((4000, 1000, 700, 9000), (2500, 400, 600, 5000)):
        actual, predicted = np.repeat([[0, 0, 1, 1], [0, 1, 0, 1]], (tp, fn, fp, tn), axis=1)
        low, high = bootstrap(metrics.matthews_corrcoef, actual, predicted)
        variance += ((high - low) / 2 / SETTINGS.z) ** 2
        ours.append(reportgen.evaluate(tp=tp, fn=fn, fp=fp, tn=tn).metrics["mcc"])
    change = unpaired.difference(*ours, SETTINGS.z)
    yield change, stats.norm.interval(0.95, ours[1].value - ours[0].value, variance**0.5)


def test_every_method_has_a_check():
    assert CHECKS.keys() == METHODS.keys()


@pytest.mark.parametrize("method", CHECKS)
def test_limits_agree_with_the_reference(method):
    assert CHECKS[method]()
    for estimate, limits in CHECKS[method]():
        assert estimate.method == method
        assert agrees(estimate, limits), (estimate, limits)


@pytest.mark.parametrize("factor", [0.8, 1.2])
@pytest.mark.parametrize("method", CHECKS)
def test_a_limit_that_is_off_by_a_fifth_fails_the_check(method, factor):
    for estimate, limits in CHECKS[method]():
        value = estimate.value
        moved = {end: value + factor * (getattr(estimate, end) - value) for end in ("low", "high")}
        for change in (moved, {"low": moved["low"]}, {"high": moved["high"]}):
            assert not agrees(replace(estimate, **change), limits)
