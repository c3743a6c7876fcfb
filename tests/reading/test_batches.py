"""Rows with many groups are added up in batches, which must change no result."""

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import confusion_matrix

import reportgen
from reportgen.reading.reduce import batches

ROWS = 6000


@pytest.fixture
def rows():
    random = np.random.default_rng(3)
    actual, guess = random.integers(3, size=(2, ROWS))
    return pl.DataFrame(
        {
            "id": np.arange(ROWS),
            "actual": actual,
            "predicted": np.where(random.random(ROWS) < 0.7, actual, guess),
            "patient": random.integers(400, size=ROWS),
            "w": random.integers(1, 9, ROWS) / 4,
            "n": random.integers(4, size=ROWS),
        }
    )


@pytest.mark.parametrize("amounts", [{}, {"weight": "w"}, {"count": "n", "weight": "w"}], ids=str)
def test_batches_give_the_results_of_one_pass(rows, amounts, folder, monkeypatch):
    rows = rows.drop({"w", "n"} - {*amounts.values()})
    rows.write_csv("rows.csv")
    whole = reportgen.evaluate("rows.csv", cluster="patient", **amounts)
    monkeypatch.setattr(batches, "_BATCH_ROWS", 250)
    batched = reportgen.evaluate("rows.csv", cluster="patient", **amounts)
    weight = np.prod([np.ones(ROWS), *(rows[name] for name in amounts.values())], axis=0)
    expected = confusion_matrix(rows["actual"], rows["predicted"], sample_weight=weight)
    np.testing.assert_allclose(batched.matrix, expected)
    assert batched.flat(intervals=True) == pytest.approx(whole.flat(intervals=True))


@pytest.mark.parametrize(
    ("line", "cause"),
    [("5990,1,1,7,,1", "row 5992 "), ("5990,1,1,7,1,1,1", "Row 5992|row 5992")],
    ids=["no weight", "a long row"],
)
def test_a_fault_in_a_late_batch_is_placed(rows, line, cause, folder, monkeypatch):
    lines = rows.write_csv().splitlines()
    lines[5991] = line
    (folder / "rows.csv").write_text("\n".join(lines))
    monkeypatch.setattr(batches, "_BATCH_ROWS", 250)
    with pytest.raises(reportgen.InputError, match=cause):
        reportgen.evaluate("rows.csv", cluster="patient", weight="w", count="n")
