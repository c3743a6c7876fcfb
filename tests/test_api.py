import dataclasses
import inspect
import json
import pickle
import posixpath
import re
import subprocess
import sys

import nbclient
import nbformat
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn import metrics

import reportgen
from reportgen.api.stub import stub
from reportgen.evaluation.frozen import copied, late
from reportgen.options import SPECS
from tests.problems import ROOT, SAMPLES

CANCER = SAMPLES / "breast_cancer.csv"


def test_the_command_and_python_give_the_same_json(cli):
    done = cli("report", CANCER, "--by", "size", "--beta", "2", "-o", "-", "--format", "json")
    assert json.loads(done.stdout) == reportgen.evaluate(CANCER, by="size", beta=2).to_dict()


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas])
def test_a_table_gives_what_its_file_gives(convert):
    table = convert(pd.read_csv(CANCER))
    assert dict(reportgen.evaluate(table).metrics) == dict(reportgen.evaluate(CANCER).metrics)


def test_arrays_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    actual, weight = rng.integers(3, size=200), rng.random(200)
    proba = rng.dirichlet([1, 1, 1], 200) * 0.7 + np.eye(3)[actual] * 0.3
    predicted = proba.argmax(axis=1)
    result = reportgen.evaluate(
        actual=actual, predicted=list(predicted), score=proba, weight=weight
    )
    assert [result.metrics[name].value for name in ("macro F1", "AUC")] == pytest.approx(
        [
            metrics.f1_score(actual, predicted, average="macro", sample_weight=weight),
            metrics.roc_auc_score(actual, proba, multi_class="ovr", sample_weight=weight),
        ]
    )


def test_a_result_is_frozen_and_survives_pickling():
    result = reportgen.example()
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.metrics = {}
    with pytest.raises(TypeError):
        result.classes["other"] = None
    result.to_dict()["metrics"].clear()
    assert result.metrics["sensitivity"].value == 0.92
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()


def test_save_takes_presentation_options_only(folder):
    result = reportgen.evaluate("p.csv")
    result.save("c.md", document="cheatsheet", title="Ours")
    assert (folder / "c.md").read_text("utf-8").startswith("# Ours")
    for look, says in (
        ({"positive": 0}, "evaluate"),
        ({"titel": ""}, "'title'"),
        ({"document": "x"}, "card"),
    ):
        with pytest.raises(reportgen.OptionError, match=says):
            result.save("r.html", **look)


def test_save_never_replaces_an_input(folder, monkeypatch):
    (folder / "p.json").write_text('[{"actual": 1, "predicted": 1}]')
    result = reportgen.evaluate("p.json")
    monkeypatch.chdir(folder.parent)
    with pytest.raises(reportgen.OutputError):
        result.save(folder / "p.json")


def test_the_callers_settings_stay_as_they_are(folder):
    code = """
import gc, logging, warnings, matplotlib, numpy
def settings():
    levels = [logging.getLogger(name).level for name in ("", "matplotlib", "weasyprint")]
    rc = {key: repr(value) for key, value in dict.items(matplotlib.rcParams)}
    return rc, levels, logging.root.handlers[:], warnings.filters[:], numpy.geterr(), gc.isenabled()
matplotlib.rcParams["svg.fonttype"] = "path"
before = settings()
import reportgen
reportgen.evaluate("p.csv", interval="exact").save("r.html", "r.pdf", "r.md", figures="f")
for old, new in zip(before, settings()):
    assert old == new, (old, new)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_result_shows_itself_in_a_notebook_inside_a_frame(folder):
    cell = nbformat.v4.new_code_cell("import reportgen\nreportgen.evaluate('p.csv')")
    notebook = nbformat.v4.new_notebook(cells=[cell])
    nbclient.NotebookClient(notebook, extra_arguments=["--transport=tcp"]).execute()
    (shown,) = [output.data for output in notebook.cells[0].outputs if "data" in output]
    assert shown["text/html"].startswith("<iframe")
    assert "@font-face" not in shown["text/html"].partition("</iframe>")[2]
    assert "66.7%" in shown["text/html"]
    assert "66.7%" in shown["text/plain"]


def test_a_viewer_that_strips_frames_still_shows_the_results_as_text():
    result = reportgen.evaluate(
        actual=["<b>", "<b>", "x"], predicted=["<b>", "x", "x"], positive="<b>"
    )
    outside = result._repr_html_().partition("</iframe>")[2]
    assert "66.7%" in outside
    assert "&lt;b&gt;" in outside
    assert "<b>" not in outside


TRUTH = np.array([0, 1, 1, 0, 1, 0, 0, 1, 0, 0])
SCORES = np.array([0.1, 0.9, 0.4, 0.6, 0.8, 0.2, 0.3, 0.7, 0.55, 0.05])
CUT = (SCORES >= 0.5).astype(int)
PROBA = np.column_stack([1 - SCORES, SCORES])


@pytest.mark.parametrize("convert", [np.array, np.ndarray.tolist, pd.Series, pl.Series, pa.array])
@pytest.mark.parametrize("second", [CUT, CUT.astype(float), SCORES], ids=["int", "float", "score"])
def test_the_second_argument_is_labels_or_scores(convert, second):
    found = reportgen.evaluate(convert(TRUTH), convert(second)).flat()
    assert found["f1"] == pytest.approx(metrics.f1_score(TRUTH, CUT))
    auc = pytest.approx(metrics.roc_auc_score(TRUTH, SCORES)) if second is SCORES else None
    assert found.get("roc_auc") == auc


@pytest.mark.parametrize("convert", [np.array, np.ndarray.tolist, pd.DataFrame])
def test_the_second_argument_may_come_from_predict_proba(convert):
    found = reportgen.evaluate(pd.DataFrame({"y": TRUTH}), convert(PROBA)).flat()
    assert found["roc_auc"] == pytest.approx(metrics.roc_auc_score(TRUTH, SCORES))


def test_fractions_are_labels_where_the_classes_are_fractions():
    result = reportgen.evaluate([0.5, 1.5, 1.5, 0.5], [0.5, 1.5, 0.5, 0.5])
    assert (result.metrics["accuracy"].value, result.scores) == (0.75, None)


def test_a_table_stays_a_table_beside_predictions():
    for table in (pd.DataFrame({"actual": TRUTH, "x": 1}), [{"actual": int(y)} for y in TRUTH]):
        assert reportgen.evaluate(table, CUT).flat() == reportgen.evaluate(TRUTH, CUT).flat()


def test_scikit_learns_names_work():
    weight = np.arange(1, 11) / 3
    found = reportgen.evaluate(
        y_true=TRUTH, y_pred=CUT, y_score=SCORES, sample_weight=weight, pos_label=1
    ).flat()
    assert [found["recall"], found["roc_auc"]] == pytest.approx(
        [
            metrics.recall_score(TRUTH, CUT, sample_weight=weight),
            metrics.roc_auc_score(TRUTH, SCORES, sample_weight=weight),
        ]
    )
    assert reportgen.evaluate(TRUTH, CUT, pos_label=0).positive == "0"


@pytest.mark.parametrize(
    ("keywords", "says"),
    [
        ({"target_names": ["a", "b"]}, "rename="),
        ({"pos_label": 0, "positive": 1}, "only one"),
        ({"predicted": CUT}, "only one"),
    ],
)
def test_other_habits_get_the_right_name(keywords, says):
    with pytest.raises(reportgen.OptionError, match=says):
        reportgen.evaluate(TRUTH, CUT, **keywords)


def test_flat_keys_suit_mlflow_and_stay_apart():
    names = ["<50", ">50", "..", "a/b", "x" * 300, "x" * 301, "cat"]
    result = reportgen.evaluate(names * 2, names * 2, labels=names, by={"a:b": names * 2})
    flat = result.flat(intervals=True, classes=True, slices=True, prefix="val/")
    assert {type(value) for value in flat.values()} == {float}
    for key in flat:
        assert re.fullmatch(r"val/[\w. /-]{1,246}", key)
        assert posixpath.normpath(key) == key
    assert sum(bool(re.fullmatch("val/class/[^/]+/recall", key)) for key in flat) == len(names)
    assert flat["val/class/cat/recall_low"] == result.classes["cat"].metrics["recall"].low


def test_flat_leaves_out_undefined_metrics_and_reads_no_other_part():
    result = reportgen.evaluate([1, 0, 0], [0, 0, 0], by=["a", "b", "b"])
    unread = dict.fromkeys(["classes", "slices", "scores", "findings"], late(pytest.fail))
    flat = copied(result, reportgen.Result, **unread).flat()
    assert flat["recall"] == 0
    assert not {"precision", "recall_low"} & flat.keys()


def test_a_comparison_is_flattened_by_model():
    flat = reportgen.compare(y_true=TRUTH, y_pred={"old": CUT, "new": TRUTH}).flat()
    keys = ["old/accuracy", "new/accuracy", "new/delta/accuracy", "new/mcnemar_p"]
    assert [flat[key] for key in keys] == pytest.approx([0.7, 1, 0.3, 0.25])


def test_every_option_is_a_documented_keyword():
    for function in (reportgen.evaluate, reportgen.compare, reportgen.example):
        assert SPECS.keys() <= inspect.signature(function).parameters.keys()
        assert all(f"\n{name} : " in function.__doc__ for name in SPECS)
    saving = inspect.signature(reportgen.example().save).parameters
    assert "title" in saving
    assert "positive" not in saving


def test_keywords_are_typed_as_callers_pass_them():
    keywords = inspect.signature(reportgen.evaluate).parameters
    assert [n for n, each in keywords.items() if each.annotation.startswith(("Any", "tuple"))] == []


def test_the_wrong_rows_cannot_replace_another_output(folder):
    with pytest.raises(reportgen.OptionError, match="as another output does"):
        reportgen.example().save("x.csv", only="classes", errors="x.csv")
    assert not (folder / "x.csv").exists()


def test_the_type_stub_is_current():
    assert (ROOT / "reportgen/__init__.pyi").read_text("utf-8") == stub(), "run: make reference"
