import itertools

import numpy as np
import pytest
from statsmodels.stats.contingency_tables import mcnemar

from reportgen.stats.metrics.catalogue import CATALOGUE
from reportgen.stats.paired.differences import changes
from reportgen.stats.paired.joint import Joint
from reportgen.stats.paired.sides import shares_right
from reportgen.stats.paired.tango import tango
from reportgen.stats.settings import Settings
from tests.stats.samples import (
    EVERYTHING,
    assert_sound,
    compared,
    joint_of,
    measured,
    numbers,
    random_labels,
)


def moves(fixed, broken, same=50, classes=3):
    """Samples of class 0 that the model fixed, broke, or got right like the baseline."""
    count = np.array([fixed, broken, same], float)
    cells = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0]])
    return Joint(classes, *cells[:, count > 0], count[count > 0])


@pytest.mark.parametrize(
    ("fixed", "broken"), list(itertools.product([0, 1, 3, 6, 14, 15, 200], [0, 1, 5, 163]))
)
def test_mcnemar_matches_statsmodels_and_the_accuracy_interval(fixed, broken):
    joint = moves(fixed, broken)
    ours = changes(joint)
    assert (ours.fixed, ours.broken) == (fixed, broken)
    assert ours.mcnemar_p == pytest.approx(mcnemar([[50, broken], [fixed, 0]]).pvalue)
    accuracy = compared(joint, Settings(interval="exact"))["accuracy"]
    assert accuracy.p == ours.mcnemar_p
    assert (accuracy.low < 0 < accuracy.high) == (ours.mcnemar_p > 0.05)


def test_tangos_interval_matches_propcis_and_its_test_statsmodels():
    gained, lost, size = [22, 8, 0, 20, 0], [78, 1, 0, 0, 5], [451, 100, 20, 20, 6]
    ours = tango(gained, lost, size, Settings().z)
    # From scoreci.mp(lost, gained, size, 0.95) in R.
    low = [-0.1673204, 0.0143154, -0.1611252, 0.6777496, -0.9699466]
    high = [-0.0827496, 0.1417689, 0.1611251, 1, -0.1177205]
    assert [*ours.low, *ours.high] == pytest.approx([*low, *high], abs=1e-6)
    assert ours.p[1] == pytest.approx(mcnemar([[0, 1], [8, 0]], False, False).pvalue)
    assert ours.p[2] == 1


@pytest.mark.parametrize("interval", ["wilson", "exact"])
@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("seed", range(6))
def test_an_interval_leaves_out_zero_just_when_p_is_significant(seed, classes, interval):
    *labels, weight = random_labels(seed, classes, 150)
    settings = Settings(confidence=0.9, interval=interval)
    ours = compared(joint_of(classes, *labels, weight if seed % 2 else None), settings)
    for id, each in ours.items():
        assert each.low is None or (each.low <= 0 <= each.high) == (each.p >= 0.1), id


@pytest.mark.parametrize("classes", [2, 4])
def test_a_difference_is_the_model_minus_the_baseline(classes):
    joint = joint_of(classes, *random_labels(0, classes))
    old, new = (measured(joint.matrix(each), EVERYTHING) for each in joint.predictions)
    ours = compared(joint, EVERYTHING)
    assert list(ours) == list(new)
    for id, estimate in ours.items():
        assert estimate.value == pytest.approx(new[id].value - old[id].value, abs=1e-12), id
        assert (estimate.low is None) == (id in ("prevalence", "no_information_rate"))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("seed", range(16))
def test_tiny_huge_and_unanswered_pairs_are_sound(seed, classes):
    random = np.random.default_rng(seed)
    actual = random.integers(classes, size=seed % 8)
    predictions = random.integers(classes + 1, size=(2, len(actual)))
    joint = Joint(classes, actual, *predictions, random.choice([1, 1, 1e12], len(actual)))
    for id, estimate in compared(joint, EVERYTHING).items():
        assert_sound(estimate, CATALOGUE[id].difference_range)


@pytest.mark.parametrize("classes", [2, 4])
def test_agreeing_on_every_sample_does_not_prove_models_equal(classes):
    actual, predicted, _, _ = random_labels(0, classes)
    ours = compared(joint_of(classes, actual, predicted, predicted), Settings())
    for id in ("accuracy", "mcc", "macro_f1"):
        assert -0.04 < ours[id].low < ours[id].value == 0 < ours[id].high < 0.04


@pytest.mark.parametrize("classes", [2, 4])
def test_scaling_the_weights_changes_nothing(classes):
    *labels, weight = random_labels(0, classes, 60)

    def measured(weight):
        joint = joint_of(classes, *labels, weight)
        return numbers(compared(joint, EVERYTHING)) | {"p": changes(joint).mcnemar_p}

    assert measured(weight * 0.01) == pytest.approx(measured(weight))
    assert measured(np.full(60, 0.3)) == pytest.approx(measured(None))


def test_an_undefined_difference_names_the_model():
    ours = compared(joint_of(2, [0, 1], [0, 1], [1, 1]), Settings())
    assert ours["precision"].reason == "for the model, no positive predictions"


def test_each_class_is_tested_on_its_own_samples():
    cells = np.array([[0, 1, 2, 2], [1, 1, 2, 0], [0, 3, 0, 2]])
    shares = shares_right(Joint(3, *cells, np.array([20.0, 12, 5, 4])), by_class=True)
    assert shares[1] == pytest.approx((1, 0, 2 * 0.5**12))
    assert shares[2] == pytest.approx((5 / 9, 4 / 9, 1))


def with_one_more(actual, baseline, model):
    """30,000 samples of three classes, and one sample that involves a fourth."""
    labels = random_labels(0, 3, 30_000)[:3]
    cells = (np.append(*each) for each in zip(labels, (actual, baseline, model), strict=True))
    return compared(joint_of(4, *cells), Settings())


def test_a_stray_row_of_one_model_neither_decides_nor_blows_up():
    without, stray = with_one_more(0, 0, 0)["macro_f1"], with_one_more(0, 0, 3)["macro_f1"]
    assert stray.value - 0.01 < stray.low < stray.value < without.value
    assert without.value < stray.high < without.high + 0.01
    shared = with_one_more(0, 3, 3)["macro_f1"]
    assert shared.high - shared.low < 0.015


@pytest.mark.parametrize("predictions", [(3, 3), (0, 0)])
def test_one_sample_of_a_class_moves_an_average_by_no_more_than_its_share(predictions):
    ours = with_one_more(3, *predictions)["balanced_accuracy"]
    assert ours.value - 0.25 < ours.low < ours.high < ours.value + 0.25


def test_the_classic_interval_of_a_proportion_is_walds():
    ours = compared(moves(22, 78, 351), Settings(interval="classic"))["accuracy"]
    # From diffpropci.Wald.mp(78, 22, 451, 0.95) in R's PropCIs.
    assert (ours.low, ours.high) == pytest.approx((-0.16608856, -0.08224847), abs=1e-7)


def of_cells(*count):
    """The cells run by actual class, then the baseline's prediction, then the model's."""
    cells = np.unravel_index(np.arange(8), (2, 2, 2))
    return compared(Joint(2, *cells, np.array(count, float)), Settings())


@pytest.mark.parametrize("negatives", [1000, 50_000])
def test_with_no_change_seen_a_limit_allows_for_the_one_kind_that_matters_most(negatives):
    ours = of_cells(900, 0, 0, 100, 100, 0, 0, negatives - 100)["youden_j"]
    # A third of the draws add an exponential amount, which passes this in 2.5% of all draws.
    samples = np.log(1 / 3 / 0.025)
    assert (ours.low, ours.high) == pytest.approx((-samples / 1000, samples / 1000), rel=0.02)


@pytest.mark.parametrize("fixed", [2, 3, 4])
def test_a_few_changes_one_way_get_nearly_mcnemars_p(fixed):
    ours = of_cells(900, 0, fixed, 100, 100, 0, 0, 900)["youden_j"]
    # An exponential amount passes a sum of k others with chance 1 / 2^k.
    assert ours.p == pytest.approx(2 / 3 / 2**fixed, abs=0.01)
    assert (ours.low > 0) == (mcnemar([[0, fixed], [0, 0]], False, False).pvalue < 0.05)


def test_a_ratio_that_no_single_sample_moves_still_has_a_width():
    ours = of_cells(0, 0, 0, 9, 9, 0, 0, 0)["diagnostic_odds_ratio"]
    assert ours.low < 0 < ours.high


def test_a_denominator_of_a_fraction_of_a_sample_keeps_a_ratio_in_bounds():
    count = np.array([900.0, 30, 50, 100, 1, 4, 0, 1000])
    joint = Joint(2, *np.unravel_index(np.arange(8), (2, 2, 2)), count, 25 * count)
    ours = compared(joint, Settings())["positive_likelihood_ratio"]
    assert ours.value < ours.high < 100 * ours.value
