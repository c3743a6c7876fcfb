"""Results of multilabel data, entities and masks, from their tallies."""

import json
import pickle

import numpy as np
import pytest
from sklearn import metrics as sk

import reportgen
from reportgen.api.results import as_comparison, as_result
from reportgen.copying import replace
from reportgen.errors import InputError, OptionError
from reportgen.evaluation.evaluate import evaluate
from reportgen.evaluation.json.decode import from_record
from reportgen.evaluation.model import NO_ENTITY
from reportgen.options import Options
from reportgen.stats.matrix import Matrix
from reportgen.task import Task
from reportgen.unit_tally import Grouping
from tests.problems import ROOT
from tests.unit_problems import TASKS, label_arrays, unit_comparison, unit_result, unit_tally

each_task = pytest.mark.parametrize("task", TASKS)


def stored(result):
    return json.loads(json.dumps(result.to_dict()))


def test_labels_slices_and_folds_agree_with_scikit_learn():
    result = unit_result(Task.MULTILABEL, 5, by=True, folds=True)
    actual, score = label_arrays(5)
    predicted = score >= 0.5
    for at, ((tn, fp), (fn, tp)) in enumerate(sk.multilabel_confusion_matrix(actual, predicted)):
        assert tuple(vars(result.outcomes_of(at)).values()) == (tp, fn, fp, tn)
    assert result.metrics["roc_auc"].value == pytest.approx(sk.roc_auc_score(actual, score))
    by_site = [sk.f1_score(actual[at::3], predicted[at::3], average="micro") for at in range(3)]
    found = [part.metrics["micro_f1"].value for part in result.slices["site"].values()]
    assert found == pytest.approx(by_site)
    assert result.gaps["site"]["micro_f1"] == pytest.approx(np.ptp(by_site))
    by_fold = [sk.f1_score(actual[at::4], predicted[at::4], average="macro") for at in range(4)]
    assert result.folds.metrics["macro_f1"].mean == pytest.approx(np.mean(by_fold))


@each_task
def test_results_survive_json_and_pickling(task):
    result = unit_result(task, by=True, folds=True)
    record = stored(result)
    assert stored(as_result(from_record(record, "r"), ())) == record
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)
    assert f"200 {task.unit}s" in repr(result)
    assert (
        result.flat(classes=True)["class/label 1/f1"]
        == result.classes["label 1"].metrics["f1"].value
    )


@each_task
def test_a_comparison_survives_json(task):
    result = unit_comparison(task, errors=(0.4, 0.1, 0.4), by=True, folds=True)
    assert result.comparisons["model 1"].outcome == "better"
    assert result.comparisons["model 2"].outcome == "no_difference"
    assert result.ranking[0] == "model 1"
    assert set(result.behind_best) == {"model 0", "model 2"}
    record = stored(result)
    assert stored(as_comparison(from_record(record, "r"), ())) == record


@each_task
@pytest.mark.parametrize("damage", [{"tp": 1}, {"fp": -1}, None])
def test_damaged_outcomes_are_refused(task, damage):
    record = stored(unit_result(task))
    own = record["classes"]["label 0"]
    own["outcomes"] = damage and own["outcomes"] | damage
    with pytest.raises(InputError, match="damaged"):
        from_record(record, "r")


def test_entities_have_nothing_that_needs_true_negatives():
    result = unit_result(Task.ENTITIES)
    assert result.matrix.labels[-1] == NO_ENTITY
    for each in (result, result.weakest_class):
        assert each.outcomes_of(0).tn is None
        assert not {"specificity", "accuracy", "mcc"} & set(each.metrics)
    with pytest.raises(OptionError, match="specificity"):
        unit_result(Task.ENTITIES, options={"require": ["specificity[label 0]>0.5"]})


@each_task
def test_positive_picks_the_class_of_the_lessons(task):
    result = unit_result(task, options={"positive": "label 1"})
    assert (result.task, result.weakest_class.positive) == (task, "label 1")
    assert result.weakest_class.outcomes_of(0) == result.outcomes_of(1)
    assert result.weakest_class.metrics["f1"] == result.classes["label 1"].metrics["f1"]
    with pytest.raises(OptionError, match="label 1"):
        unit_result(task, options={"positive": "label1"})


@each_task
def test_rules_in_every_form(task):
    rules = ["macro_f1.low>0.5", "f1[label 1]>0.999", "worst.macro_f1>0.5"]
    rules += ["worst.recall[label 0].low>0.4", "delta.macro_f1.low>0", "delta.f1[label 2].high<0"]
    result = unit_comparison(task, errors=(0.4, 0.1), options={"require": rules}, by=True)
    assert [each.passed for each in result.requirements] == [True, False, True, True, True, False]
    with pytest.raises(OptionError, match=r"f1\[CLASS\]"):
        unit_result(task, options={"require": ["f1>0.5"]})


@pytest.mark.parametrize("options", [{"prevalence": 0.1}, {"ordinal": True}, {"cost_fp": 1}])
def test_options_for_one_label_are_refused(options):
    with pytest.raises(OptionError, match="does not apply"):
        unit_result(Task.MASKS, options=options)


@each_task
def test_a_slice_of_the_samples_with_errors_is_worse(task):
    tally = unit_tally(task)
    units = tally.units
    wrong = np.bincount(units.unit, units.outcomes[1:].sum(axis=0), 200) > 0
    by = (Grouping("kind", ("easy", "hard"), wrong.astype(int)),)
    result = evaluate(replace(tally, by=by), Options())
    assert [bool(part.worse_in) for part in result.slices["kind"].values()] == [False, True]
    assert result.findings[0].code == "worse_slices"


def test_clusters_of_copies_do_not_narrow_the_interval():
    tally = unit_tally(Task.MULTILABEL)
    copies = replace(tally, repeats=np.full(200, 9.0))
    own = Grouping("user", tuple(map(str, range(200))), np.arange(200))

    def width(tally):
        estimate = evaluate(tally, Options()).metrics["micro_f1"]
        return estimate.high - estimate.low

    assert width(copies) == pytest.approx(width(tally) / 3, rel=0.15)
    assert width(replace(copies, cluster=own)) == pytest.approx(width(tally), rel=0.15)


def test_a_large_matrix_keeps_each_labels_main_swaps():
    table = np.random.default_rng(0).integers(1, 1000, (240, 240))
    tally = replace(unit_tally(Task.MULTILABEL, 240, 20), matrix=Matrix.from_rows(table))
    kept = np.asarray(evaluate(tally, Options()).matrix)
    assert np.array_equal(kept.diagonal(), table.diagonal())
    for each in (kept, table):
        np.fill_diagonal(each, 0)
    assert np.array_equal(np.sort(kept)[:, -10:], np.sort(table)[:, -10:])
    assert np.count_nonzero(kept) == 2400


def test_stored_entities_still_open():
    result = reportgen.load(ROOT / "tests/stored/results-entities.json")
    assert result.outcomes_of(0) == unit_result(Task.ENTITIES, 2, 40).outcomes_of(0)
    assert "40 sentences" in repr(result)


@pytest.mark.parametrize(
    ("truth", "label"),
    [
        ([["a", "b"], ["b"]], "b"),
        ([["B-PER", "O", "B-LOC"]], "PER"),
        (np.eye(2, dtype=int)[None], "1"),
    ],
)
def test_every_reader_lets_positive_through(truth, label):
    result = reportgen.evaluate(truth, truth, positive=label)
    assert (result.task.has_units, result.weakest_class.positive) == (True, label)
