"""Multilabel data in every shape, against scikit-learn."""

import json

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn import metrics as sk

from reportgen import reading
from reportgen.errors import ReportgenError
from reportgen.options import Options
from reportgen.task import Task

NAMES = ["ant", "bee", "cat", "dog"]
RANDOM = np.random.default_rng(4)
TRUE = (RANDOM.random((60, 4)) < 0.35).astype(int)
SCORE = (0.3 * TRUE + 0.7 * RANDOM.random(TRUE.shape)).round(3)
GUESS = (SCORE >= 0.5).astype(int)
WEIGHT = RANDOM.integers(1, 5, 60)


def read(data=None, arrays=None, **options):
    return reading.read(data, Options().updated(options), arrays)


def refusal(data=None, arrays=None, **options):
    with pytest.raises(ReportgenError) as caught:
        read(data, arrays, **options)
    return str(caught.value)


def named(row):
    return [name for name, has in zip(NAMES, row, strict=True) if has]


def columns(table, pattern="{}"):
    return {pattern.format(name): each for name, each in zip(NAMES, table.T, strict=True)}


def agrees(tally, guess=GUESS, weight=None, true=TRUE):
    units = tally.units
    amount = np.ones(len(units.totals))
    for each in (tally.repeats, tally.weight):
        amount = amount if each is None else amount * each
    ours = [np.bincount(units.label, each * amount[units.unit], 4) for each in units.outcomes]
    theirs = sk.multilabel_confusion_matrix(true, guess, sample_weight=weight)
    np.testing.assert_allclose(ours, [theirs[:, 1, 1], theirs[:, 1, 0], theirs[:, 0, 1]])
    matrix = np.zeros((4, 4))
    matrix[tally.matrix.actual, tally.matrix.predicted] = tally.matrix.count
    missed = (true > guess) * (1 if weight is None else weight[:, None])
    np.testing.assert_allclose(matrix, missed.T @ (guess > true) + np.diag(theirs[:, 1, 1]))


@pytest.fixture
def saved(tmp_path):
    def save(table, name="p.csv"):
        pd.DataFrame(table).to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save


CELLS = {
    "json": lambda row: json.dumps(named(row)),
    "repr": lambda row: repr(named(row)),
    "set": lambda row: repr(set(named(row))),
    "tuple": lambda row: repr(tuple(named(row))),
    "numpy names": lambda row: str(np.array(named(row))).replace(" ", "\n "),
    "numpy repr": lambda row: repr(np.array(named(row))),
    "numpy scalars": lambda row: repr(list(np.array(named(row)))),
    "numpy vector": str,
    "numpy floats": lambda row: str(row.astype(float)),
    "numpy flags": lambda row: str(row == 1),
    "vector": lambda row: str(row.tolist()),
    "indices": lambda row: str(np.flatnonzero(row).tolist()),
    "bar": lambda row: "|".join(named(row)),
}


@pytest.mark.parametrize("cell", CELLS)
def test_labels_in_cells(saved, cell):
    write = CELLS[cell]
    agrees(read(saved({"actual": map(write, TRUE), "predicted": map(write, GUESS)})))


@pytest.mark.parametrize("mark", [",", ", ", ";", " "])
def test_other_separators_are_asked_about(saved, mark):
    sides = {"actual": TRUE, "predicted": GUESS}
    path = saved({name: [mark.join(named(row)) for row in each] for name, each in sides.items()})
    assert "--task multilabel" in refusal(path, unanswered="wrong")
    agrees(read(path, task="multilabel"))


@pytest.mark.parametrize(
    "classes",
    [
        ["tench, a fish", "hen, a bird", "newt"],
        ["very good", "good", "very bad", "bad"],
        ["maillot", "maillot, tank suit", "hen"],
        ["['a']", "['b']", "['c']"],
        ["[1, 0, 0]", "[0, 1, 0]", "[0, 0, 1]"],
    ],
)
def test_one_class_a_row_stays_multiclass(saved, classes):
    assert read(saved({"actual": classes, "predicted": classes})).task is Task.MULTICLASS


def test_a_late_combination_is_no_class():
    labels = ["a", "b", "c"] * 400 + ["a|b"]
    data = {"actual": labels, "predicted": labels}
    assert "row 1201" in refusal(data)
    assert len(read(data, task="multiclass").labels) == 4
    assert "two classes" in refusal(data, task="binary")


@pytest.mark.parametrize("kind", [list, set, tuple, np.array])
def test_lists_in_frames(kind):
    lists = {"actual": TRUE, "predicted": GUESS}
    agrees(read(pd.DataFrame({k: [kind(named(r)) for r in v] for k, v in lists.items()})))


@pytest.mark.parametrize("kind", [np.array, sparse.csr_matrix, sparse.coo_array, pd.DataFrame])
def test_arrays(kind):
    agrees(read(arrays={"actual": kind(TRUE), "predicted": kind(GUESS)}))
    agrees(read(arrays={"actual": kind(TRUE), "score": kind(SCORE)}))


@pytest.mark.parametrize("kind", [np.array, sparse.csr_matrix])
def test_one_hot_arrays_stay_multiclass(kind):
    tally = read(arrays={"actual": kind(np.eye(3)), "predicted": kind(np.eye(3)[[0, 1, 1]])})
    assert tally.task is Task.MULTICLASS
    assert tally.matrix.outcomes.tp.tolist() == [1, 1, 0]


def test_indices_beside_vectors():
    indices = [np.flatnonzero(row).tolist() for row in TRUE]
    tally = read({"actual": indices, "predicted": GUESS}, labels=NAMES)
    agrees(tally)
    assert list(tally.labels) == NAMES


@pytest.mark.parametrize(
    ("true", "output"), [("{}", "{}_pred"), ("{}", "{}_prob"), ("true_{}", "pred_{}")]
)
def test_a_column_for_each_label(saved, true, output):
    table = columns(TRUE, true) | columns(SCORE if "prob" in output else GUESS, output)
    agrees(read(saved(table | {"w": WEIGHT}), weight="w"), weight=WEIGHT)


def test_two_files_by_id(saved):
    truth = saved({"id": range(60), **columns(TRUE)}, "t.csv")
    path = saved(pd.DataFrame({"id": range(60), **columns(SCORE)}).iloc[::-1, ::-1])
    tally = read(path, actual_file=truth, id="id")
    agrees(tally)
    np.testing.assert_array_equal(tally.scores.by_unit, SCORE[::-1])
    fewer = saved(pd.DataFrame(columns(GUESS)).drop(columns="cat"), "f.csv")
    assert "'cat'" in refusal(fewer, actual_file=truth)


def test_numpy_files(tmp_path):
    for name, each in {"t": TRUE, "g": GUESS, "s": SCORE}.items():
        np.save(tmp_path / name, each)
    for name in ("g.npy", "s.npy"):
        agrees(read(tmp_path / name, actual_file=tmp_path / "t.npy"))


def test_each_label_gets_its_best_threshold(saved):
    table = pd.DataFrame(columns(TRUE) | columns(SCORE, "{}_prob"))
    tally = read(table, threshold="f1")
    cuts = np.array([tally.thresholds[name].value for name in NAMES])
    agrees(tally, (cuts <= SCORE).astype(int))
    for true, score, cut in zip(TRUE.T, SCORE.T, cuts, strict=True):
        precision, recall, _ = sk.precision_recall_curve(true, score)
        best = np.max(2 * precision * recall / np.maximum(precision + recall, 1e-9))
        assert sk.f1_score(true, score >= cut) == pytest.approx(best)
    later = read(table[:30], threshold="f1", tune_on=saved(table))
    agrees(later, (cuts <= SCORE[:30]).astype(int), true=TRUE[:30])
    assert later.thresholds["ant"].tuned_on.name == "p.csv"


def test_a_threshold_in_percent_is_refused_for_probabilities():
    table = pd.DataFrame(columns(TRUE) | columns(SCORE, "{}_prob"))
    with pytest.raises(ReportgenError, match="--threshold 50 is above every score"):
        read(table, threshold=50)


def test_compare_in_one_file_or_several(saved):
    true, guess = ([str(named(row)) for row in each] for each in (TRUE, GUESS))
    one = saved({"labels": true, "old": guess, "new": true})
    several = [
        saved({"labels": true, "pred": p}, f"{n}.csv") for n, p in [("old", guess), ("new", true)]
    ]
    stacked = {"labels": true * 2, "pred": guess + true, "model": ["old"] * 60 + ["new"] * 60}
    for inputs, options in (
        ([one], Options(predicted=("old", "new"))),
        (several, Options()),
        ([stacked], Options(model="model")),
    ):
        found = reading.read_models(inputs, options).tallies
        agrees(found["old"])
        agrees(found["new"], TRUE)
    shuffled = saved({"labels": true[::-1], "pred": guess}, "s.csv")
    with pytest.raises(ReportgenError, match="--id"):
        reading.read_models([several[0], shuffled], Options())


def test_duckdb_rows_are_grouped(tmp_path):
    frame = pl.DataFrame({"actual": map(named, TRUE), "predicted": map(named, GUESS)})
    frame.write_parquet(tmp_path / "p.parquet")
    tally = read(duckdb.read_parquet(str(tmp_path / "p.parquet")))
    agrees(tally)
    assert len(tally.repeats) < tally.rows.used == 60


def test_spellings():
    data = {"actual": [["Cat", "dog"], ["pup"], ["-"]], "predicted": [["cat"], ["dog"], []]}
    tally = read(data, rename="pup=dog", missing="-")
    assert tally.labels == ("Cat", "dog")
    assert tally.units.outcomes.sum(axis=1).tolist() == [2, 1, 0]


@pytest.mark.parametrize(
    ("odd", "words"), [("[0 1 ... 0 1]", "cut short"), ("[0 1]", "2 values"), ("[0 1 1", "no list")]
)
def test_a_bad_cell_is_named(saved, odd, words):
    message = refusal(saved({"actual": ["[0 1 1]"] * 3, "predicted": ["[0 1 1]"] * 2 + [odd]}))
    assert words in message
    assert "row 4 " in message


def test_thousands_of_labels_stay_sparse():
    true = sparse.random(300, 5000, 0.001, rng=1) > 0
    tally = read(arrays={"actual": true, "predicted": true})
    assert (len(tally.labels), len(tally.units.label)) == (5000, true.nnz)


def test_scores_beside_the_predicted_labels_are_no_labels(write):
    rows = "".join(f"{'ab'[at % 2]},a 0.{at + 51}\n" for at in range(40))
    with pytest.raises(ReportgenError, match="look like scores"):
        reading.read(write("actual,predicted\n" + rows), Options(task="multilabel"))
