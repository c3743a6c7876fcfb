import numpy as np
import pytest

from reportgen.stats.estimate import Estimate
from reportgen.stats.metrics.catalogue import CATALOGUE
from reportgen.text import numbers


@pytest.mark.parametrize(
    ("share", "text"),
    [
        (0, "0%"),
        (1, "100%"),
        (46 / 48, "95.8%"),
        (1 / 16, "6.3%"),
        (0.9996, "99.96%"),
        (0.0004, "0.04%"),
        (1 - 1e-9, ">99.999%"),
        (1e-9, "<0.001%"),
    ],
)
def test_percent(share, text):
    assert numbers.percent(share) == text


@pytest.mark.parametrize(
    ("number", "text"),
    [(0.5153, "0.515"), (-1, "−1"), (-0.25, "−0.250"), (563.5, "563.5"), (-1e-9, ">−0.00001")],
)
def test_decimal(number, text):
    assert numbers.decimal(number) == text


def test_rounding_never_gives_zero_or_one_and_stays_true():
    gaps = 10 ** np.random.default_rng(0).uniform(-15, 0, 1000)
    for share in [*gaps, *(1 - gaps)]:
        for text, whole in ((numbers.percent(share), 100), (numbers.decimal(share), 1)):
            shown = float(text.strip("<>%")) / whole
            assert shown not in (0, 1)
            holds = {"<": share < shown, ">": share > shown}
            assert holds.get(text[0], abs(share - shown) <= 0.00051)


@pytest.mark.parametrize(
    ("count", "text"),
    [(999, "999"), (1234, "1.23k"), (999_999, "1M"), (9e9, "9B"), (123.4, "123"), (0.25, "0.25")],
)
def test_compact(count, text):
    assert numbers.compact(count) == text


def test_small_and_fractional_weights_do_not_print_as_whole_counts():
    assert [numbers.amount(each) for each in (1.5, 0.00002, 12345.6)] == ["1.5", "2e-05", "12,346"]


def test_a_value_is_printed_as_finely_as_its_interval():
    estimate = Estimate(0.995835, 0.99579, 0.99588)
    assert numbers.with_interval(CATALOGUE["recall"], estimate) == "99.58% (99.58% – 99.59%)"


def test_a_small_rate_keeps_its_digits_in_a_formula():
    assert [numbers.significant(each) for each in (0.0014, 1e-7, 0.92)] == [
        "0.0014",
        "1e-07",
        "0.920",
    ]


def test_a_p_value_has_one_sign():
    written = [numbers.p_value(p) for p in (0, 0.0004, 0.25, 0.9999999, 1)]
    assert written == ["p < 0.001", "p < 0.001", "p = 0.250", "p > 0.999", "p = 1"]


def test_a_rare_share_is_never_rounded_to_none_or_all():
    written = map(numbers.rare_percent, (0, 0.00004, 0.6, 0.9996, 0.99999, 1))
    assert list(written) == ["0%", "0.004%", "60%", "99.96%", "99.999%", "100%"]
