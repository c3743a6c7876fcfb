"""How narrow an interval for a change in accuracy can be, where few samples change.

The numbers of fixed and broken samples are taken as Poisson, as in a large test set. Every outcome
is summed over, so nothing is simulated. Widths are as in interval_coverage.py.

The floor holds for any interval that covers 92% of the time, and whose limits do not fall when one
more sample is fixed or one fewer broken. A true change above an outcome's upper limit is then also
missed by every outcome with no more fixed and no fewer broken. Those may have 8% of the chance.
"""

import numpy as np
from interval_coverage import TARGET, print_header, print_row
from scipy.stats import gamma, poisson

from reportgen.stats.paired.tango import tango
from reportgen.stats.settings import Settings

EXPECTED = (0.1, 0.2, 0.5, 0.7, 1, 2, 3, 5, 10, 30)
# This is near the share in the paired settings of coverage_settings.py.
SHARE_FIXED = 0.85
SAMPLES = 10**6


def least_upper_limit(fixed, broken):
    """Return the highest true change under which these outcomes have more than 8% of the chance."""
    rate = np.linspace(0, 60, 601)[:, None]
    chance = poisson.sf(broken - 1, rate)
    is_possible = chance > 1 - TARGET
    # A Poisson count is at most `fixed` just when a gamma variable exceeds its mean.
    highest = gamma.isf((1 - TARGET) / np.where(is_possible, chance, 1), fixed + 1)
    return np.where(is_possible, highest - rate, -np.inf).max(axis=0)


def quantile(values, chances, level):
    order = np.argsort(values)
    return values[order][np.searchsorted(chances[order].cumsum(), level)]


def main():
    fixed, broken = np.mgrid[:55, :18].reshape(2, -1)
    floor = least_upper_limit(fixed, broken) + least_upper_limit(broken, fixed)
    _, low, high, _ = tango(fixed, broken, SAMPLES, Settings().z)
    print_header("changes expected", "floor", "Tango")
    for expected in EXPECTED:
        chances = poisson.pmf(fixed, expected * SHARE_FIXED)
        chances *= poisson.pmf(broken, expected * (1 - SHARE_FIXED))
        least, most = quantile(fixed - broken, chances, [0.025, 0.975])
        widths = (quantile(each, chances, 0.5) for each in (floor, (high - low) * SAMPLES))
        print_row(expected, *(f"{width / (most - least):.2f}" for width in widths))


if __name__ == "__main__":
    main()
