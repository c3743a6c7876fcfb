"""Results go to JSON and come back as the same documents."""

import json
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

import reportgen
from reportgen.message import Message, message
from reportgen.text.sentences import say
from tests import problems
from tests.problems import ROOT, SAMPLES

CANCER = SAMPLES / "breast_cancer.csv"
RESULTS = {
    "two classes": lambda: reportgen.evaluate(
        CANCER,
        by="size",
        threshold="youden",
        cost_fp=1,
        cost_fn=5,
        prevalence=0.01,
        beta=2,
        require=["recall.low>=0.99", "worst.recall[benign].low>=0.5"],
    ),
    "weighted": lambda: problems.result_for(
        "report", 1, 4, length=60, scale=0.5, slices=3, scores=True, undefined=True
    ),
    "one against the rest": lambda: reportgen.evaluate(SAMPLES / "digits.csv", positive=8),
    "unanswered": lambda: reportgen.evaluate(
        actual=list("abcab"), predicted=["a", None, "c", "b", "b"], unanswered="wrong"
    ),
    "comparison": lambda: reportgen.compare(
        CANCER, SAMPLES / "breast_cancer_forest.csv", id="id", by="size", require="delta.f1>0"
    ),
}


def reloaded(result, folder):
    result.save(folder / "r.json")
    return reportgen.load(folder / "r.json")


def rewritten(record, folder, **settings):
    (path := folder / "edited.json").write_text(json.dumps(record, **settings))
    return path


@pytest.mark.parametrize("name", RESULTS)
def test_every_document_is_the_same_from_stored_results(name, folder):
    result = RESULTS[name]()
    stored = reloaded(result, folder)
    assert (repr(stored), stored.passed) == (repr(result), result.passed)
    for document in result.documents:
        for format in ("html", "json"):
            assert stored.render(format, document=document) == result.render(
                format, document=document
            )


@pytest.mark.parametrize("name", RESULTS)
def test_a_page_is_the_same_from_pickled_results(name):
    # The command pickles them for its second process, before most parts are computed.
    assert pickle.loads(pickle.dumps(RESULTS[name]())).render() == RESULTS[name]().render()


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("tests/stored/results-*.json")), ids=lambda p: p.stem
)
def test_released_results_open_whole(path, folder):
    record, stored = json.loads(path.read_bytes()), reportgen.load(path)
    again = reloaded(stored, folder).to_dict()

    def check(old, new):
        if isinstance(old, dict):
            for key, value in old.items():
                check(value, new[key])
        elif isinstance(old, list) and old and isinstance(old[0], dict):
            check(dict(enumerate(old)), dict(enumerate(new)))
        else:
            assert old == new

    check(record, again)
    for document in stored.documents:
        assert stored.render("html", document=document) == reloaded(stored, folder).render(
            "html", document=document
        )


def test_new_rules_replace_the_stored_ones(cli, folder):
    assert cli("report", "p.csv", "--require", "accuracy>0.9", "-o", "r.json").exit_code == 1
    assert cli("report", "r.json").exit_code == 1
    assert cli("report", "r.json", "--require", "accuracy>0.5", "--title", "Ours").exit_code == 0
    assert "Ours" in (folder / "report.html").read_text("utf-8")


@pytest.mark.parametrize("rule", ["worst.recall[benign]>=0.9", "worst.npv.low>=0.9", "auc>0.5"])
def test_a_rule_gives_what_it_gave_on_the_rows(rule, folder):
    reportgen.evaluate(CANCER, by="size").save(folder / "r.json")
    from_rows = reportgen.evaluate(CANCER, by="size", require=rule)
    assert (
        reportgen.evaluate(folder / "r.json", require=rule).requirements == from_rows.requirements
    )


def test_a_change_in_one_class_has_its_value_but_no_interval(folder):
    given = {"actual": list("aabbcc"), "predicted": {"old": list("abbbca"), "new": list("aabbcc")}}
    reportgen.compare(**given).save(folder / "c.json")
    (rule,) = reportgen.compare(folder / "c.json", require="delta.recall[c]>0").requirements
    assert rule.value == 0.5
    with pytest.raises(reportgen.OptionError, match="do not hold that interval"):
        reportgen.compare(folder / "c.json", require="delta.recall[c].low>0")


@pytest.mark.parametrize("option", [("--by", "site"), ("--confidence", "0.95"), ("--beta", "2")])
def test_an_option_that_needs_the_rows_is_refused_by_name(cli, option):
    cli("report", "p.csv", "--confidence", "0.9", "-o", "r.json")
    assert cli("report", "r.json", "--confidence", "0.9").exit_code == 0
    done = cli("report", "r.json", *option)
    assert (done.exit_code, f"{option[0]} needs the rows" in done.stderr) == (2, True)


def test_each_kind_of_results_has_its_command(cli):
    cli("report", "p.csv", "-o", "r.json")
    cli("compare", "p.csv", "p.csv", "-o", "c.json")
    assert "reportgen compare" in cli("report", "c.json").stderr
    assert "cannot be paired" in cli("compare", "r.json", "r.json").stderr


def test_results_are_known_in_a_pipe_and_with_sorted_keys(folder):
    result = reportgen.example()
    command = [sys.executable, "-m", "reportgen", "report", "-", "-o", "-", "--format", "json"]
    piped = subprocess.run(command, input=result.render("json"), capture_output=True)
    assert piped.stdout == result.render("json")
    again = reportgen.evaluate(rewritten(result.to_dict(), folder, sort_keys=True))
    assert again.metrics["recall"] == result.metrics["recall"]


def test_predictions_with_a_schema_version_are_still_rows(folder):
    record = {"schema_version": 1, "rows": [{"actual": 1, "predicted": 0}] * 3}
    assert reportgen.evaluate(rewritten(record, folder)).rows.used == 3


@pytest.mark.parametrize(
    ("edit", "says"),
    [
        (lambda record: record.update(schema_version=2), "later release"),
        (lambda record: record.update(task="ranking"), "later release"),
        (lambda record: record.pop("matrix"), "'matrix' is missing"),
        (lambda record: record["metrics"].pop("recall"), "'recall' is missing"),
        (lambda record: record["metrics"]["f1"].update(value="high"), "damaged"),
        (lambda record: record["matrix"]["virginica"].update(virginica=9), "does not agree"),
        (lambda record: record["scores"]["histogram"]["edges"].pop(), "cut short"),
    ],
)
def test_damaged_results_get_a_clear_error(edit, says, folder):
    edit(record := reportgen.example().to_dict())
    with pytest.raises(reportgen.InputError, match=says):
        reportgen.evaluate(rewritten(record, folder))


def test_a_file_that_is_cut_off_is_called_damaged(folder):
    (folder / "r.json").write_bytes(reportgen.example().render("json")[:5000])
    with pytest.raises(reportgen.InputError, match="cut off"):
        reportgen.evaluate(folder / "r.json")


def damage(record, chance):
    """Delete or replace one value, at any depth."""
    parent, key = record, chance.choice(list(record))
    while isinstance(inner := parent[key], dict | list) and inner and chance.random() < 0.8:
        parent, key = (
            inner,
            chance.choice(list(inner) if isinstance(inner, dict) else range(len(inner))),
        )
    if chance.random() < 0.4:
        del parent[key]
    else:
        parent[key] = chance.choice([None, "\x1b[2J", -1, 0, 7.5, [], {}, True])
    return key


@pytest.mark.parametrize("name", ["two classes", "weighted", "comparison"])
def test_random_damage_is_refused_or_harmless(name, folder):
    text = RESULTS[name]().render("json")
    for seed in range(15):
        damage(record := json.loads(text), random.Random(seed))
        try:
            stored = reportgen.load(rewritten(record, folder))
        except reportgen.InputError:
            continue
        assert "\x1b" not in repr(stored) + stored.render("md").decode()


def test_what_a_later_release_adds_is_passed_over(folder):
    record = reportgen.example().to_dict()
    record["metrics"]["newer"] = record["newer"] = {"value": 1}
    record["source"]["options"]["newer"] = True
    record["messages"]["notes"].append({"code": "newer", "params": {}, "text": "Take care."})
    assert "Note: Take care." in repr(reportgen.load(rewritten(record, folder)))


def test_a_message_that_this_release_cannot_word_keeps_its_stored_text():
    assert say(Message("too_few", {"other": 1}, "As it was.")) == "As it was."
    with pytest.raises(KeyError):
        say(message("too_few", other=1))


def test_the_matrix_prints_and_converts_as_scikit_learns():
    actual, predicted = list("abcabca"), list("abbacca")
    matrix = reportgen.evaluate(actual=actual, predicted=predicted).matrix
    assert np.array_equal(matrix, confusion_matrix(actual, predicted))
    assert repr(matrix).splitlines()[2].split() == ["b", "0", "1", "1"]


def test_a_class_is_found_by_its_number():
    classes = reportgen.evaluate(actual=[0, 1, 1], predicted=[0, 1, 0]).classes
    assert [classes[key].support for key in (0, np.int64(1), 1.0, True, "1")] == [1, 2, 2, 2, 2]
    assert 2 not in classes
