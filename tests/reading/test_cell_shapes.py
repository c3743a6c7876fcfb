import json
from collections import Counter

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

import reportgen
from tests.reading.support import cells, models_of, refusal, tally_of, worded

RNG = np.random.default_rng(3)
ACTUAL = RNG.integers(0, 12, 150)
SCORES = RNG.dirichlet(np.ones(12), 150) * 0.9 + np.eye(12)[ACTUAL] * 0.1
PREDICTED = SCORES.argmax(axis=1)
NAMES = np.array([*"abcdefghij", "café", "it's, {ok}"])


def counted(actual, predicted):
    return dict(Counter(f"{a}>{p}" for a, p in zip(actual, predicted, strict=True)))


@pytest.fixture(params=["csv", "jsonl", "json", "parquet", "pandas"])
def saved(request, tmp_path):
    def save(**columns):
        frame, path = pd.DataFrame(columns), tmp_path / f"p.{request.param}"
        if request.param == "pandas":
            return frame
        if request.param.startswith("json"):
            frame.to_json(path, orient="records", lines=request.param == "jsonl")
        else:
            getattr(frame, f"to_{request.param}")(path, index=False)
        return path

    return save


@pytest.mark.parametrize("kind", [int, float, bool])
def test_one_hot_lists(saved, kind):
    eye = np.eye(12, dtype=kind)
    for output in (list(eye[PREDICTED]), SCORES.tolist(), PREDICTED):
        tally = tally_of(saved(y_true=list(eye[ACTUAL]), y_pred=output))
        assert cells(tally) == counted(ACTUAL, PREDICTED)


def test_one_hot_positions_take_their_names_from_labels():
    data = {"y_true": np.eye(12)[ACTUAL], "y_pred": NAMES[PREDICTED]}
    assert "--labels" in refusal(data)
    assert cells(tally_of(data, labels=list(NAMES))) == counted(NAMES[ACTUAL], NAMES[PREDICTED])
    assert "--labels" in refusal({"y_true": np.eye(3), "y_pred": [1, 2, 3]})
    assert "--labels" in refusal({"y_true": np.eye(2), "y_pred": [0, 1]}, labels="1,0")


@pytest.mark.parametrize(("truth", "output"), [("true_{}", "prob_{}"), ("{}_true", "{}_pred")])
def test_one_hot_columns(saved, truth, output):
    values = SCORES if "prob" in output else np.eye(12, dtype=bool)[PREDICTED]
    columns = {truth.format(name): (at == ACTUAL) * 1 for at, name in enumerate("abcdefghijkl")}
    columns |= {output.format(name): values[:, at] for at, name in enumerate("abcdefghijkl")}
    letters = np.array([*"abcdefghijkl"])
    assert cells(tally_of(saved(**columns))) == counted(letters[ACTUAL], letters[PREDICTED])


@pytest.mark.parametrize(
    ("usual", "odd"), [([0, 1], [1, 1]), ([0, 1], [0, 0]), (["a"], ["a", "b"]), (["a"], [])]
)
def test_a_late_row_with_several_labels_or_none(saved, usual, odd):
    data = saved(actual=[usual] * 1100 + [odd], predicted=[usual] * 1101)
    message = refusal(data)
    assert "multilabel" in message
    assert f"row {1101 + str(data).endswith('.csv')} " in message


def test_a_late_row_with_two_ones_among_columns():
    frame = pl.DataFrame({"true_a": [1] * 1101, "true_b": [0] * 1100 + [1], "predicted": "a"})
    assert "2 ones in row 1101 " in refusal(frame)


def test_predictions_with_late_fractions_are_scores():
    frame = pl.DataFrame({"actual": [1] * 1100 + [0], "pred": [[0.0, 1.0]] * 1100 + [[0.6, 0.4]]})
    assert tally_of(frame).scores.probabilities


def test_one_item_lists(saved):
    data = saved(actual=NAMES[ACTUAL], predicted=[[name] for name in NAMES[PREDICTED].tolist()])
    assert cells(tally_of(data)) == counted(NAMES[ACTUAL], NAMES[PREDICTED])


@pytest.mark.parametrize(
    "form",
    ["[{}]", "({},)", "tensor({})", "tensor([{}.])", "tensor({}, device='cuda:0')", "np.int64({})"],
)
def test_wrapped_numbers_keep_their_order_beside_scores(form):
    frame = pl.DataFrame({"actual": list(map(form.format, ACTUAL)), "proba": SCORES})
    assert cells(tally_of(frame)) == counted(ACTUAL, PREDICTED)


def test_bytes_and_wrapped_scores():
    for wrap in (str.encode, lambda name: str(name.encode()), lambda name: str((name,))):
        frame = pl.DataFrame({"actual": NAMES, "predicted": list(map(wrap, NAMES.tolist()))})
        assert cells(tally_of(frame)) == counted(NAMES, NAMES)
    frame = pl.DataFrame({"actual": [1, 0], "score": ["tensor(0.9)", "tensor(0.2000)"]})
    assert cells(tally_of(frame)) == {"1>1": 1, "0>0": 1}


def test_brackets_may_be_part_of_a_label():
    labels = ["(0, 10]", "(1)", "(none)"]
    assert set(tally_of({"actual": labels, "predicted": labels}).labels) == set(labels)


def scored(most):
    rng = np.random.default_rng(4)
    best = (rng.permutation(np.argsort(-row)[:most]) for row in SCORES)
    return [
        [{"label": str(NAMES[at]), "score": float(row[at])} for at in kept]
        for row, kept in zip(SCORES, best, strict=True)
    ]


@pytest.mark.parametrize("name", ["prediction", "scores", "output"])
@pytest.mark.parametrize("most", [12, 3, 1])
def test_labels_with_scores(saved, name, most):
    tally = tally_of(saved(gold=NAMES[ACTUAL], **{name: scored(most)}))
    assert cells(tally) == counted(NAMES[ACTUAL], NAMES[PREDICTED])
    assert len(tally.scores.rankings) == (12 if most == 12 else 0)


def test_labels_with_scores_give_each_class_its_own():
    result = reportgen.evaluate(pl.DataFrame({"gold": NAMES[ACTUAL], "prediction": scored(12)}))
    expected = roc_auc_score(ACTUAL, SCORES, multi_class="ovr")
    assert result.metrics["roc_auc"].value == pytest.approx(expected)


def test_a_lone_label_with_its_score(saved):
    tally = tally_of(saved(gold=NAMES[ACTUAL], prediction=[row[0] for row in scored(1)]))
    assert cells(tally) == counted(NAMES[ACTUAL], NAMES[PREDICTED])
    assert tally.scores is not None


def test_two_models_of_labels_with_scores():
    frame = pl.DataFrame({"gold": NAMES[ACTUAL], "a": scored(12), "b": scored(2)})
    for tally in models_of([frame], predicted=["a", "b"]).tallies.values():
        assert cells(tally) == counted(NAMES[ACTUAL], NAMES[PREDICTED])


@pytest.mark.parametrize("odd", ['[{"label": "a"}]', '{"error": "timeout"}', '[{"label": "a", "sc'])
def test_a_late_cell_without_its_score(odd):
    usual = json.dumps([{"score": 0.9, "label": "a"}])
    assert "row 1101 " in refusal(pl.DataFrame({"gold": "a", "pred": [usual] * 1100 + [odd]}))


MATRIX = {"a>a": 7, "a>b": 3, "b>a": 2, "b>b": 8}


@pytest.mark.parametrize(
    "text",
    [
        ",Pred a,Pred b\nTrue a,7,3\nTrue b,2,8\n",
        ",actual_a,actual_b\npredicted_a,7,2\npredicted_b,3,8\n",
        ",Predicted: a,Predicted: b,Total\nActual: a,7,3,10\nActual: b,2,8,10\nTotal,9,11,20\n",
        "actual,pred_a,pred_b\na,7,3\nb,2,8\n",
        "actual\\predicted,a,b\na,7,3\nb,2,8\n",
        "Predicted \\ Actual,a,b\na,7,2\nb,3,8\n",
        "actual,a,b,All\na,7,3,10\nb,2,8,10\nAll,9,11,20\n",
        "predicted,a,b\nactual,,\na,7,3\nb,2,8\n",
        "actual,a,b\npredicted,,\na,7,2\nb,3,8\n",
        ",Reference,\nPrediction,a,b\na,7,2\nb,3,8\n",
    ],
)
def test_a_matrix_whose_headings_say_which_way_it_runs(write, text):
    tally = tally_of(write(text))
    assert cells(tally) == MATRIX
    assert "counted matrix" in worded(tally.choices)


def test_matrices_from_pandas():
    actual, predicted = pd.Series(ACTUAL, name="actual"), pd.Series(PREDICTED, name="predicted")
    for frame in (pd.crosstab(actual, predicted), pd.crosstab(predicted, actual, margins=True)):
        assert cells(tally_of(frame)) == counted(ACTUAL, PREDICTED)
    frame = pd.DataFrame([[7, 3], [2, 8]], ["True a", "True b"], ["Pred a", "Pred b"])
    assert cells(tally_of(frame)) == MATRIX


@pytest.mark.parametrize("corner", ["", "Predicted", "Predicted/Actual", "class"])
def test_a_corner_that_could_mean_either_way(write, corner):
    assert refusal(write(f"{corner},a,b\na,7,3\nb,2,8\n"))


def test_fasttext_scores_over_one_keep_their_order(write):
    rows = "a,__label__b 30 __label__a 70\nb,__label__b 60 __label__a 40\n" * 5
    assert cells(tally_of(write("actual,predicted\n" + rows))) == {"a>a": 5, "b>b": 5}
