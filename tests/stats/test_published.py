"""Check the edges of the published intervals, and means that have a rare class."""

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score

import reportgen
from reportgen.stats.decisions import at_prevalence
from reportgen.stats.intervals.proportion import BinomialCounts
from reportgen.stats.intervals.two_proportions import koopman_ratio
from reportgen.stats.matrix import Matrix
from reportgen.stats.measure import measure_scores
from reportgen.stats.ranking import two_class_scores
from reportgen.stats.settings import Settings, grades_of
from tests.stats.samples import measured


@pytest.mark.parametrize(
    ("top", "bottom", "in_propcis"),
    [
        ((45, 5), (0, 100), (24.3203596, np.inf)),
        ((20, 0), (3, 27), (3.90288956, 28.90182703)),
        ((2, 0), (1, 29), (4.68598091, 169.24510508)),
        ((1, 8), (7, 0), (0.0198900749, 0.4350136482)),
    ],
)
def test_koopman_matches_r_where_a_cell_is_empty(top, bottom, in_propcis):
    """PropCIs searches in steps of 0.01% where a share is 1."""
    sides = (BinomialCounts(*np.array(side, float)) for side in (top, bottom))
    assert koopman_ratio(*sides, Settings().z) == pytest.approx(in_propcis, rel=1e-4)


@pytest.mark.parametrize("interval", ["wilson", "classic"])
def test_an_infinite_ratio_keeps_its_lower_limit(tmp_path, interval):
    actual, predicted = np.repeat([[1, 1, 0], [1, 0, 0]], [45, 5, 100], axis=1)
    result = reportgen.evaluate(actual, predicted, require=["LR+.low>=10"], interval=interval)
    assert result.passed
    result.save(tmp_path / "stored.json")
    stored = reportgen.load(tmp_path / "stored.json")
    ratio = stored.metrics["positive_likelihood_ratio"]
    assert (ratio.value, ratio.low, ratio.high) == (None, pytest.approx(24.3203596), None)
    stored.save(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "24.3 – ∞" in page
    assert "Koopman (1984)" in page


@pytest.mark.parametrize(
    ("table", "method"),
    [
        ([[48, 2], [0, 100]], "koopman"),
        ([[48, 2], [4, 96]], "koopman"),
        ([[45, 5], [3, 97]], "region"),
        ([[3, 47], [10, 90]], "region"),
        ([[0, 2], [10, 90]], "region"),
    ],
)
def test_koopman_gives_way_where_it_rests_on_a_few_samples(table, method):
    matrix = Matrix.from_rows(table)
    assert measured(matrix, Settings())["positive_likelihood_ratio"].method == method
    assert at_prevalence(matrix, 0.01, Settings())["precision"].method == method


def test_a_likelihood_ratio_holds_where_a_tenth_of_an_error_is_expected():
    """Koopman's limits leave out the truth whenever there is an error, which is 12% of the time."""
    errors = np.arange(4)
    found = (
        measured(Matrix.from_rows([[10 - count, count], [0, 10]]), Settings()) for count in errors
    )
    ratios = [each["negative_likelihood_ratio"] for each in found]
    holds = [each.low <= 0.0125 <= each.high for each in ratios]
    assert stats.binom.pmf(errors, 10, 0.0125) @ holds > 0.95


def test_classic_auc_is_procs_on_a_small_sample():
    score = [9, 7, 4, 3, 1, 8, 6, 5, 2, 2, 0]
    ranked = two_class_scores(score, np.arange(11) < 5, probabilities=False)
    auc = measure_scores(ranked, Settings(interval="classic"))["roc_auc"]
    assert (auc.low, auc.high) == pytest.approx((0.222427748, 0.977572252))


@pytest.mark.parametrize("rare", [[(0, 3)], [(3, 0)], [(3, 3)], [(3, 3), (3, 0)]])
def test_a_rare_class_widens_a_mean_by_no_more_than_its_own_share(rare):
    table = np.pad([[8000, 1000, 1000], [3000, 7000, 0], [4000, 0, 6000]], (0, 1))
    table[tuple(zip(*rare, strict=True))] = 1
    found = measured(Matrix.from_rows(table), Settings())
    for id in ("balanced_accuracy", "macro_f1", "macro_precision", "macro_jaccard"):
        assert 0.008 < found[id].high - found[id].low < 1 / 4 + 0.02, id
    assert found["macro_specificity"].high - found["macro_specificity"].low < 0.01


def test_numeric_grades_keep_their_distances(tmp_path):
    actual, old, new = np.random.default_rng(0).choice([1, 2, 5], (3, 80))
    rows = np.column_stack([actual, old, new])
    np.savetxt(tmp_path / "grades.csv", rows, "%d", ",", header="actual,old,new", comments="")
    result = reportgen.compare(tmp_path / "grades.csv", predicted=["old", "new"], ordinal=True)
    for kind in ("linear", "quadratic"):
        before, after = (
            cohen_kappa_score(actual, each, labels=range(1, 6), weights=kind) for each in (old, new)
        )
        assert result.models["old"].metrics[f"{kind}_kappa"].value == pytest.approx(before)
        change = result.comparisons["new"].differences[f"{kind}_kappa"]
        assert change.value == pytest.approx(after - before)


@pytest.mark.parametrize("labels", ["1 5 2", "low mid high", "1 2 inf", "1 nan 3", "1 1.0 2"])
def test_other_labels_go_by_position(labels):
    assert grades_of(labels.split()) is None
