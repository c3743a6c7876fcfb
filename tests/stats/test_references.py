"""Every catalogue entry against an independent implementation. A new metric needs a line here."""

import math
import warnings

import numpy as np
import pytest
from pycm import ConfusionMatrix
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve

from reportgen.copying import replace
from reportgen.stats.matrix import Matrix
from reportgen.stats.measure import (
    measure_class_scores,
    measure_classes,
    measure_scores,
)
from reportgen.stats.metrics.catalogue import CATALOGUE
from reportgen.stats.metrics.of_counts import COUNT_METRICS
from reportgen.stats.metrics.of_matrix import MATRIX_METRICS
from reportgen.stats.metrics.of_scores import SCORE_METRICS
from reportgen.stats.metrics.of_units import UNIT_METRICS
from reportgen.stats.ranking import many_class_scores, two_class_scores
from tests.stats import risk_references
from tests.stats.samples import (
    EVERYTHING,
    measured,
    random_score_table,
    random_scores,
    random_table,
)


def pycm(name):
    return lambda matrix, index: matrix.class_stat[name][index]


def prevalence_threshold(matrix, index):
    """Where the curve of precision against prevalence crosses precision = 1 - prevalence."""
    tpr, fpr = matrix.TPR[index], matrix.FPR[index]
    if "None" in (tpr, fpr) or tpr == fpr == 0:
        return "None"
    return 0.5 if tpr == fpr else (math.sqrt(tpr * fpr) - fpr) / (tpr - fpr)


def kappa_against_rest(matrix, index):
    rows = {
        0: {0: matrix.TP[index], 1: matrix.FN[index]},
        1: {0: matrix.FP[index], 1: matrix.TN[index]},
    }
    return ConfusionMatrix(matrix=rows).Kappa


def odds_ratio(matrix, index):
    # PyCM divides the likelihood ratios, which is undefined at TN = 0, where the odds ratio is 0.
    only_tn_is_zero = not matrix.TN[index] and matrix.FP[index] and matrix.FN[index]
    return 0 if only_tn_is_zero else matrix.DOR[index]


OF_ONE_CLASS = {
    "recall": pycm("TPR"),
    "specificity": pycm("TNR"),
    "precision": pycm("PPV"),
    "npv": pycm("NPV"),
    "false_negative_rate": pycm("FNR"),
    "false_positive_rate": pycm("FPR"),
    "false_discovery_rate": pycm("FDR"),
    "false_omission_rate": pycm("FOR"),
    "accuracy": pycm("ACC"),
    "error_rate": pycm("ERR"),
    "f1": pycm("F1"),
    "fbeta": pycm("F0.5"),
    "balanced_accuracy": pycm("AUC"),
    "mcc": pycm("MCC"),
    "kappa": kappa_against_rest,
    "youden_j": pycm("Y"),
    "markedness": pycm("MK"),
    "jaccard": pycm("J"),
    "g_mean": pycm("GM"),
    "fowlkes_mallows": pycm("G"),
    "positive_likelihood_ratio": pycm("PLR"),
    "negative_likelihood_ratio": pycm("NLR"),
    "diagnostic_odds_ratio": odds_ratio,
    "lift": pycm("LS"),
    "prevalence": pycm("PRE"),
    "predicted_positive_rate": pycm("TOPR"),
    "prevalence_threshold": prevalence_threshold,
}


def averaged(function, average):
    return lambda *labels, **weight: function(*labels, average=average, zero_division=0, **weight)


def weighted_kappa(kind):
    def reference(actual, predicted, **weight):
        in_order = range(max(*actual, *predicted) + 1)
        return sk.cohen_kappa_score(actual, predicted, labels=in_order, weights=kind, **weight)

    return reference


def always_commonest(actual, _, sample_weight):
    guesses = (np.full_like(actual, label) for label in set(actual))
    return max(sk.accuracy_score(actual, guess, sample_weight=sample_weight) for guess in guesses)


def macro_specificity(actual, predicted, **weight):
    tn, fp = sk.multilabel_confusion_matrix(actual, predicted, **weight)[:, 0].T
    return np.nan_to_num(tn / (tn + fp)).mean()


def gwet_ac1(actual, predicted, **weight):
    labels = range(max(*actual, *predicted, 1) + 1)
    table = sk.confusion_matrix(actual, predicted, labels=labels, **weight)
    table = table.astype(int).tolist()
    return ConfusionMatrix(matrix={i: dict(enumerate(row)) for i, row in enumerate(table)}).AC1


OF_A_MATRIX = {
    "gwet_ac1": gwet_ac1,
    "macro_specificity": macro_specificity,
    "macro_jaccard": averaged(sk.jaccard_score, "macro"),
    "accuracy": sk.accuracy_score,
    "error_rate": sk.zero_one_loss,
    "balanced_accuracy": sk.balanced_accuracy_score,
    "mcc": sk.matthews_corrcoef,
    "kappa": sk.cohen_kappa_score,
    "no_information_rate": always_commonest,
    "macro_precision": averaged(sk.precision_score, "macro"),
    "macro_recall": averaged(sk.recall_score, "macro"),
    "macro_f1": averaged(sk.f1_score, "macro"),
    "weighted_precision": averaged(sk.precision_score, "weighted"),
    "weighted_recall": averaged(sk.recall_score, "weighted"),
    "weighted_f1": averaged(sk.f1_score, "weighted"),
    "linear_kappa": weighted_kappa("linear"),
    "quadratic_kappa": weighted_kappa("quadratic"),
}


def average_precision(actual, score, **weight):
    wanted = actual if score.ndim == 1 else np.eye(score.shape[1])[actual]
    return sk.average_precision_score(wanted, score, **weight)


def calibration_error(actual, score, sample_weight):
    if score.ndim == 2:
        actual, score = score.argmax(axis=1) == actual, score.max(axis=1)
    bin_of = np.searchsorted(np.linspace(0, 1, 11)[1:-1], score)
    if sample_weight is None:
        observed, predicted = calibration_curve(actual, score, n_bins=10)
        sizes = np.unique(bin_of, return_counts=True)[1]
        return np.average(np.abs(observed - predicted), weights=sizes)
    return np.abs(np.bincount(bin_of, sample_weight * (actual - score))).sum() / sample_weight.sum()


OF_SCORES = {
    "roc_auc": lambda *data, **weight: sk.roc_auc_score(*data, multi_class="ovr", **weight),
    "average_precision": average_precision,
    "log_loss": sk.log_loss,
    "brier": sk.brier_score_loss,
    "ece": calibration_error,
    "top_5_accuracy": lambda *data, **weight: sk.top_k_accuracy_score(*data, k=5, **weight),
}
OF_RISKS = {
    "observed_expected": risk_references.observed_expected,
    "calibration_intercept": risk_references.intercept,
    "calibration_slope": risk_references.slope,
    "net_benefit": risk_references.net_benefit,
}


def test_every_entry_has_a_reference():
    assert {metric.id for metric in COUNT_METRICS} == set(OF_ONE_CLASS)
    assert {metric.id for metric in MATRIX_METRICS} == set(OF_A_MATRIX)
    assert {metric.id for metric in SCORE_METRICS} == {*OF_SCORES, *OF_RISKS}
    # test_unit_metrics.py checks every metric that a task of units has.
    of_units = {metric.id for metrics in UNIT_METRICS.values() for metric in metrics}
    assert set(CATALOGUE) == {*OF_ONE_CLASS, *OF_A_MATRIX, *OF_SCORES, *OF_RISKS, *of_units}


@pytest.mark.parametrize("classes", [2, 3, 6])
@pytest.mark.parametrize("seed", range(12))
def test_class_metrics_match_pycm(seed, classes):
    table = random_table(seed, classes)
    theirs = ConfusionMatrix(
        matrix={i: dict(enumerate(row)) for i, row in enumerate(table.tolist())}
    )
    for index, ours in enumerate(measure_classes(Matrix.from_rows(table), EVERYTHING)):
        expected = {id: reference(theirs, index) for id, reference in OF_ONE_CLASS.items()}
        expected = {id: value for id, value in expected.items() if value != "None"}
        defined = {id: each.value for id, each in ours.items() if each.value is not None}
        assert defined == pytest.approx(expected, rel=1e-8, abs=1e-12)


@pytest.mark.parametrize("classes", [2, 3, 6])
@pytest.mark.parametrize("seed", range(12))
def test_matrix_metrics_match_scikit_learn(seed, classes):
    table = random_table(seed, classes)
    actual, predicted = np.nonzero(table)
    ours = measured(Matrix.from_rows(table), EVERYTHING)
    for id, reference in OF_A_MATRIX.items():
        if ours[id].value is None:
            assert 1 in (len(set(actual)), len(set(predicted)))
            continue
        with warnings.catch_warnings(action="ignore"):
            expected = reference(actual, predicted, sample_weight=table[table > 0].astype(float))
        assert ours[id].value == pytest.approx(expected, abs=1e-10), id


def test_no_answer_is_a_miss_and_no_class():
    actual, predicted = [0, 0, 1, 1, 2, 2, 2], [0, 3, 1, 0, 2, 2, 3]
    ours = measured(Matrix.of(3, actual, predicted, np.ones(7)), EVERYTHING)
    assert ours["macro_f1"].value == pytest.approx(
        sk.f1_score(actual, predicted, labels=[0, 1, 2], average="macro")
    )
    assert ours["mcc"].value == pytest.approx(sk.matthews_corrcoef(actual, predicted))
    assert ours["kappa"].value == pytest.approx(sk.cohen_kappa_score(actual, predicted))
    assert "unanswered" in ours["linear_kappa"].reason


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("seed", "samples", "decimals"), [(0, 400, 1), (1, 400, 2), (2, 70_000, 12)]
)
def test_two_class_scores_match_scikit_learn(seed, samples, decimals, weighted):
    is_positive, score, _, weight = random_scores(seed, samples, decimals)
    weights = {"count": weight, "squared_weight": weight**2} if weighted else {}
    scores = two_class_scores(score, is_positive, probabilities=True, **weights)
    ours, references = (
        measure_scores(replace(scores, threshold=0.5), EVERYTHING),
        OF_SCORES | OF_RISKS,
    )
    assert set(ours) == set(references) - {"top_5_accuracy"}
    for id, estimate in ours.items():
        expected = references[id](is_positive, score, sample_weight=weights.get("count"))
        assert estimate.value == pytest.approx(expected, abs=1e-10), id


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("classes", [6, 7, 40])
def test_many_class_scores_match_scikit_learn(classes, weighted):
    actual, table, weight = random_score_table(0, classes)
    weights = {"count": weight, "squared_weight": weight**2} if weighted else {}
    scores = many_class_scores(table, actual, probabilities=True, **weights)
    ours = measure_scores(scores, EVERYTHING)
    for id, reference in OF_SCORES.items():
        expected = reference(actual, table, sample_weight=weights.get("count"))
        assert ours[id].value == pytest.approx(expected, abs=1e-10), id
    for id, estimate in measure_class_scores(scores, EVERYTHING)[3].items():
        expected = OF_SCORES[id](actual == 3, table[:, 3], sample_weight=weights.get("count"))
        assert estimate.value == pytest.approx(expected, abs=1e-10), id
