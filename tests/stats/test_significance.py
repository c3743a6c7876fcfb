import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from reportgen.stats.significance import binomial_tail, fisher_tail, holm


@pytest.mark.parametrize("trials", [1, 12, 700, 10**6, 3 * 10**7, 10**12, 10**15])
@pytest.mark.parametrize("chance", [1e-9, 0.02, 0.5, 0.999])
def test_binomial_tail_matches_scipy(trials, chance):
    spread = np.sqrt(trials * chance * (1 - chance))
    near = trials * chance + spread * np.array([-50, -2, 0, 1, 6, 20])
    for hits in {0, 1, trials, *near.clip(0, trials).astype(int).tolist()}:
        expected = stats.binom.sf(hits - 1, trials, chance)
        assert binomial_tail(hits, trials - hits, chance) == pytest.approx(expected, 1e-6, 1e-250)


@pytest.mark.parametrize("trials", [9.3, 800.5, 3000.25, 41234.7, 10**6 + 0.1])
@pytest.mark.parametrize("chance", [0.02, 0.5, 0.9])
def test_binomial_tail_of_effective_counts_is_the_beta_one(trials, chance):
    spread = np.sqrt(trials * chance * (1 - chance))
    near = trials * chance + spread * np.array([-60, -2.1, 0.03, 1.3, 6.7, 20.2, 60])
    for hits in near.clip(0.2, trials).tolist():
        expected = stats.beta.cdf(chance, hits, trials - hits + 1)
        assert binomial_tail(hits, trials - hits, chance) == pytest.approx(expected, 1e-6, 1e-250)


def test_binomial_tail_is_the_normal_one_at_huge_counts():
    excess = 2 * np.sqrt(1e15) / 2
    assert binomial_tail(5e14 + excess, 5e14 - excess, 0.5) == pytest.approx(stats.norm.sf(2), 1e-4)


@pytest.mark.parametrize("most", [4, 40, 4000])
def test_fisher_tail_matches_scipy(most):
    for table in np.random.default_rng(most).integers(most, size=(40, 2, 2)):
        expected = stats.fisher_exact(table, alternative="greater").pvalue
        assert fisher_tail(*table.ravel().tolist()) == pytest.approx(expected, 1e-8, 1e-250)


@pytest.mark.parametrize("count", [10**7, 10**10])
def test_fisher_tail_is_the_chi_square_one_at_huge_counts(count):
    table = [[count + int(4 * count**0.5), count], [count, count]]
    expected = stats.chi2_contingency(np.array(table, float)).pvalue / 2
    assert fisher_tail(*table[0], *table[1]) == pytest.approx(expected, rel=1e-4)


def test_holm_matches_statsmodels():
    raw = np.random.default_rng(0).random(30) ** 5
    assert holm(raw) == pytest.approx(multipletests(raw, method="holm")[1])
    assert len(holm([])) == 0
