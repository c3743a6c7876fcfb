"""Scores go to the classes that the file gives them, and are cut where the model cut them."""

import json

import numpy as np
import polars as pl
import pytest

from tests.reading.support import cells, refusal, scores_of_positives, tally_of, worded

FRUIT = np.array(["plum", "fig", "pear"])
RANDOM = np.random.default_rng(3)
ACTUAL = RANDOM.integers(0, 3, 200)
ODDS = np.exp(RANDOM.normal(size=(200, 3)) + 2 * np.eye(3)[ACTUAL])
SCORES = ODDS / ODDS.sum(axis=1, keepdims=True)
RANKS = np.argsort(-SCORES)
RANKED = np.take_along_axis(SCORES, RANKS, 1)
RIGHT = cells(tally_of(pl.DataFrame({"actual": FRUIT[ACTUAL], "predicted": FRUIT[RANKS[:, 0]]})))
BINARY = pl.DataFrame({"actual": (ACTUAL == 0).astype(int), "prob": SCORES[:, 0]})


def fruit(**columns):
    return pl.DataFrame({"actual": FRUIT[ACTUAL]} | {k: v.tolist() for k, v in columns.items()})


@pytest.mark.parametrize("top", [2, 3])
@pytest.mark.parametrize("as_text", [None, str, json.dumps])
def test_a_list_of_classes_gives_the_order(top, as_text):
    lists = {"labels": FRUIT[RANKS][:, :top], "scores": RANKED[:, :top]}
    if as_text:
        lists = {name: np.array(list(map(as_text, v.tolist()))) for name, v in lists.items()}
    assert cells(tally_of(fruit(**lists))) == RIGHT


def test_a_column_of_codes_gives_the_order():
    assert cells(tally_of(fruit(code=ACTUAL, scores=SCORES))) == RIGHT


def test_an_order_that_the_truth_speaks_against_is_asked_for():
    assert "--labels" in refusal(fruit(scores=SCORES))
    assert cells(tally_of(fruit(scores=SCORES), labels=FRUIT.tolist())) == RIGHT
    assert cells(tally_of(fruit(scores=SCORES[:, FRUIT.argsort()]))) == RIGHT


def test_sorted_scores_have_no_classes():
    assert "sorted in every row" in refusal(fruit(scores=RANKED))


def test_decisions_at_another_cut_are_asked_about():
    data = BINARY.with_columns(into=(pl.col("prob") > 0.2).cast(int))
    assert "--predicted 'into'" in refusal(data)
    assert cells(tally_of(data, threshold=0.5)) == cells(tally_of(BINARY))
    same = BINARY.with_columns(into=pl.col("prob") > 0.5)
    assert cells(tally_of(same)) == cells(tally_of(BINARY))


def test_a_constant_may_name_the_class_of_a_score():
    data = BINARY.with_columns(level=0)
    assert cells(tally_of(data)) == cells(tally_of(BINARY))
    assert "'level'" in refusal(data.with_columns(prob=1 - pl.col("prob")))


def test_what_is_no_score_is_named():
    assert "placeholder" in refusal(BINARY.vstack(pl.DataFrame({"actual": [1], "prob": [-1.0]})))
    assert "does not hold scores" in refusal(BINARY.with_columns(prob=pl.lit("x")), score="prob")


def test_truth_and_predictions_are_asked_for_at_once():
    message = refusal(BINARY.rename({"actual": "event", "prob": "PRE_1"}))
    assert "--actual COL, and --predicted" in message


@pytest.mark.parametrize("options", [{}, {"predicted": "prediction.classes"}])
def test_a_list_of_classes_may_be_named_as_the_prediction(options):
    lists = {"prediction.classes": FRUIT[RANKS], "prediction.scores": RANKED}
    assert cells(tally_of(fruit(**lists), **options)) == RIGHT


@pytest.mark.parametrize("cut", [None, 0.3])
def test_numbered_columns_take_the_order_that_the_predictions_prove(cut):
    names, scores, called = FRUIT, SCORES, RANKS[:, 0]
    actual = ACTUAL
    if cut:  # The positive class comes first, against the sorted order.
        names, scores = np.array(["Yes", "No"]), np.c_[SCORES[:, 0], 1 - SCORES[:, 0]]
        actual, called = np.minimum(ACTUAL, 1), (SCORES[:, 0] < cut).astype(int)
    columns = {str(at): each for at, each in enumerate(scores.T)}
    tally = tally_of(pl.DataFrame({"actual": names[actual], "predicted": names[called], **columns}))
    found = scores_of_positives(tally, tally.labels.index(names[0]))
    assert found == sorted(scores[actual == 0, 0], reverse=True)


def test_numbered_columns_that_prove_nothing_are_left_out_with_a_way_to_use_them():
    called = RANKS[:, 0].copy()
    called[-1] = RANKS[-1, 1]
    frame = fruit(predicted=FRUIT[called], **{str(at): each for at, each in enumerate(SCORES.T)})
    tally = tally_of(frame)
    assert tally.scores is None
    assert "name each with --score" in worded(tally.notes)
    named = tally_of(frame, score=["0", "1", "2"], labels=FRUIT.tolist())
    assert scores_of_positives(named) == sorted(SCORES[ACTUAL == 0, 0], reverse=True)


@pytest.mark.parametrize("top", [1, 2, 3])
def test_fasttext_cells_give_the_prediction_and_its_scores(top):
    pairs = np.char.add(np.char.add("__label__", FRUIT[RANKS]), np.char.mod(" %g", RANKED + 1e-5))
    tally = tally_of(fruit(predicted=np.array([" ".join(row[:top]) for row in pairs])))
    assert cells(tally) == RIGHT
    assert tally.scores.probabilities
    assert len(tally.scores.rankings) == (3 if top == 3 else 0)


def test_a_sure_fasttext_prediction_is_a_probability():
    called = ["__label__1 1.00001", "__label__0 0.75", "__label__0 1.00001"]
    tally = tally_of(pl.DataFrame({"actual": [1, 1, 0], "predicted": called}))
    assert scores_of_positives(tally) == [1, 0.25]


@pytest.mark.parametrize("form", ["{} {:.2f}", "{} ({:.2f})", "{}:{:.4f}", "{}, {:.0%}"])
def test_a_class_and_its_score_in_one_cell_are_to_be_split(form):
    called = np.array(list(map(form.format, FRUIT[RANKS[:, 0]], RANKED[:, 0])))
    assert "Split it into two columns" in refusal(fruit(predicted=called))


def test_the_models_own_cut_is_asked_about_where_the_truth_is_in_another_file(tmp_path):
    BINARY.select("actual").write_csv(truth := tmp_path / "truth.csv")
    outputs = BINARY.select("prob", flag=pl.col("prob") > 0.2, site=pl.lit("north"))
    assert "cuts the score exactly" in refusal(outputs, actual_file=truth)
