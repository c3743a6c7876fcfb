import numpy as np
import pytest

from reportgen.documents.parts import matrix_table
from reportgen.stats.matrix import Matrix

COUNTS = np.random.default_rng(0).integers(2, 900, (30, 30))
np.fill_diagonal(COUNTS, 1)
LABELS = [f"c{at}" for at in range(30)]


def listed(rows):
    table = matrix_table.matrix_table(Matrix.from_rows(COUNTS), LABELS, rows)
    return [{name: int(n.replace(",", "")) for name, n in cells} for _, cells in table.lines]


def test_every_cell_is_listed_below_the_limit():
    assert listed("actual") == [dict(zip(LABELS, row, strict=True)) for row in COUNTS.tolist()]


@pytest.mark.parametrize("rows", ["actual", "predicted"])
def test_past_the_limit_a_class_keeps_its_total_and_its_correct_cell(rows, monkeypatch):
    monkeypatch.setattr(matrix_table, "_MOST_LISTED", 150)
    expected = COUNTS if rows == "actual" else COUNTS.T
    for label, cells, counts in zip(LABELS, listed(rows), expected.tolist(), strict=True):
        ordered = sorted(counts, reverse=True)
        assert list(cells.values()) == [*ordered[:5], 1, sum(ordered[5:]) - 1]
        assert list(cells)[5:] == [label, "(24 others)"]
