import numpy as np
import pytest

from reportgen.provenance import Rows
from tests.reading.support import cells, refusal, tally_of


def sliced_by(values, **options):
    labels = np.arange(len(values)) % 2
    tally = tally_of(None, {"actual": labels, "predicted": labels, "by": values}, **options)
    return {name: each.rows.used for name, each in tally.slices["by"].items()}


def test_slices_and_their_crossing(write):
    path = write("s,t,actual,predicted\nx10,a,1,1\nx2,a,1,0\n,b,0,0\n x2 ,b,0,1\nx2,b,,1\n")
    tally = tally_of(path, by=["s", "t"], intersect=True)
    assert list(tally.slices["s"]) == ["x2", "x10", "(missing)"]
    assert list(tally.slices["s × t"]) == ["x2 × a", "x2 × b", "x10 × a", "(missing) × b"]
    assert tally.slices["s"]["x2"].rows == Rows(2, 1)
    assert cells(tally, tally.slices["t"]["b"].matrix) == {"0>0": 1, "0>1": 1}


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (range(100), {"< 25": 25, "25 to < 50": 25, "50 to < 75": 25, "≥ 75": 25}),
        ([0] * 90 + [*range(1, 31), None], {"< 1": 90, "≥ 1": 30, "(missing)": 1}),
        (["1.0", "1", "NA", "10", "2"], {"1": 2, "2": 1, "10": 1, "(missing)": 1}),
        (["NA", "EU"], {"EU": 1, "NA": 1}),
    ],
)
def test_slice_values(values, expected):
    assert list(sliced_by(values).items()) == list(expected.items())


def test_too_many_slices():
    assert len(sliced_by([f"s{at}" for at in range(1000)])) == 1000
    for count in (1001, 5000):
        values = [f"s{at}" for at in range(count)]
        assert "1,000" in refusal(
            None, {"actual": [1] * count, "predicted": [1] * count, "by": values}
        )


def test_a_long_continuous_column_is_cut_at_its_quartiles():
    values = np.random.default_rng(0).normal(size=4000)
    found = sliced_by([*values, None])
    edges = [float(name.split()[-1]) for name in list(found)[:3]]
    assert edges == pytest.approx(np.quantile(values, [0.25, 0.5, 0.75]), abs=0.01)
    assert list(found.values()) == [*np.bincount(np.digitize(values, edges)), 1]
