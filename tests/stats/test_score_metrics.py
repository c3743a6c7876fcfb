import numpy as np
import pytest
from scipy.stats import binom

from reportgen.stats.measure import measure_class_scores, measure_scores
from reportgen.stats.metrics.catalogue import CATALOGUE
from reportgen.stats.metrics.discrimination import precision_area, precision_influence
from reportgen.stats.ranking import (
    Ranking,
    Scores,
    confidence_scores,
    many_class_scores,
    rank,
    two_class_scores,
)
from reportgen.stats.settings import Settings
from tests.stats.samples import assert_sound, numbers, random_score_table, random_scores


def measure(score, is_positive, probabilities=True, **weights):
    scores = two_class_scores(score, is_positive, probabilities=probabilities, **weights)
    return measure_scores(scores, Settings())


@pytest.mark.parametrize("seed", range(60))
def test_tiny_and_extreme_scores_are_sound(seed):
    random = np.random.default_rng(seed)
    samples = seed % 6
    score, is_positive = random.choice([0, 0.3, 0.5, 1], samples), random.random(samples) < 0.5
    weight = random.choice([1e-9, 0.1, 1, 1e12], samples)
    for weights in ({}, {"count": np.ceil(weight)}, {"count": weight, "squared_weight": weight**2}):
        for id, estimate in measure(score, is_positive, **weights).items():
            assert_sound(estimate, CATALOGUE[id].range)


def test_delong_matches_the_pairwise_definition():
    is_positive, score, _, _ = random_scores(0)
    wins = (np.sign(score[is_positive][:, None] - score[~is_positive]) + 1) / 2
    variance = sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    margin = Settings().z * np.sqrt(variance)
    auc = measure(score, is_positive)["roc_auc"]
    assert auc.method == "delong"
    assert (auc.low, auc.high) == pytest.approx((wins.mean() - margin, wins.mean() + margin))


@pytest.mark.parametrize("samples", [20, 2000])
def test_a_perfect_ranking_is_not_certain(samples):
    is_positive = np.arange(samples) % 2 == 0
    ours = measure(is_positive.astype(float), is_positive)
    assert ours["roc_auc"].method == "delong_beta"
    for id in ("calibration_intercept", "calibration_slope"):
        assert ours.pop(id).value is None  # Scores of 0 and 1 have no finite log odds to fit.
    for id, estimate in ours.items():
        assert 1 / samples < estimate.high - estimate.low < 40 / samples, id


def test_the_influence_on_average_precision_is_its_derivative():
    ranking = rank([0.9, 0.8, 0.8, 0.5, 0.4, 0.4, 0.1], [1, 0, 1, 0, 1, 1, 0])
    before, step = precision_area(ranking).value, 1e-7 * np.eye(5)
    for side, influence in enumerate(precision_influence(ranking)):
        moved = (
            Ranking(
                ranking.score, ranking.positives + one * (not side), ranking.negatives + one * side
            )
            for one in step
        )
        slopes = [(precision_area(each).value - before) / 1e-7 for each in moved]
        assert influence == pytest.approx(slopes, abs=1e-6)


def test_scaling_the_weights_changes_nothing():
    is_positive, score, _, weight = random_scores(0, decimals=6)

    def measured(weight):
        return numbers(measure(score, is_positive, count=weight, squared_weight=weight**2))

    for scale in (1e-6, 0.1, 37.0):
        assert measured(scale * weight) == pytest.approx(measured(weight))
        assert measured(np.full(400, scale)) == pytest.approx(numbers(measure(score, is_positive)))


def test_one_class_has_no_auc():
    ours = measure([0.3, 0.8], [True, True])
    assert ours["roc_auc"].reason == "no actual negatives"
    assert ours["brier"].value == pytest.approx(0.265)


def test_only_the_metrics_that_apply_are_given():
    assert set(measure([3, 8], [False, True], False)) == {"roc_auc", "average_precision"}
    assert set(measure_scores(confidence_scores([0.5, 0.9], [0, 1]), Settings())) == {"ece"}
    actual, table, _ = random_score_table(0, classes=5)
    five = many_class_scores(table, actual, probabilities=True)
    assert "top_5_accuracy" not in measure_scores(five, Settings())


def test_a_class_that_never_occurs_is_left_out_of_the_mean():
    actual, table, _ = random_score_table(0)
    scores = many_class_scores(table[actual > 0], actual[actual > 0], probabilities=True)
    absent, *others = (
        each["roc_auc"] for each in measure_class_scores(scores, Settings()).values()
    )
    assert absent.reason == "no actual positives"
    expected = np.mean([each.value for each in others])
    assert measure_scores(scores, Settings())["roc_auc"].value == pytest.approx(expected)


def test_rankings_alone_give_the_same_values():
    actual, table, _ = random_score_table(0)
    whole = many_class_scores(table, actual, probabilities=True)
    expected = measure_scores(whole, Settings())
    ours = measure_scores(Scores(whole.rankings, probabilities=True), Settings())
    assert set(ours) == {"roc_auc", "average_precision", "log_loss", "brier"}
    for id, estimate in ours.items():
        assert_sound(estimate, CATALOGUE[id].range)
        assert estimate.value == pytest.approx(expected[id].value)


@pytest.mark.parametrize(("samples", "sure"), [(50, 0.9), (200, 0.9), (200, 0.99)])
@pytest.mark.parametrize("id", ["log_loss", "brier"])
def test_a_loss_allows_for_rare_mistakes_of_a_model_that_is_always_as_sure(id, samples, sure):
    def limits(mistakes):
        actual = np.arange(samples) % 2 == 0
        score = np.where(actual ^ (np.arange(samples) < mistakes), sure, 1 - sure)
        found = measure_scores(two_class_scores(score, actual, probabilities=True), Settings())[id]
        return found.low, found.high

    own = np.array([sure, 1 - sure])
    right, wrong = -np.log(own) if id == "log_loss" else (1 - own) ** 2
    mistakes, rates = np.arange(25), np.linspace(0.02, 8, 200)[:, None] / samples
    low, high = np.transpose(list(map(limits, mistakes)))
    truth = right + rates * (wrong - right)
    holds = (low <= truth) & (truth <= high)
    assert (binom.pmf(mistakes, samples, rates) * holds).sum(axis=1).min() >= 0.92
