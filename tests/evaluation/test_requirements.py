import re

import pytest

import reportgen
from tests.problems import SAMPLES, counted

PETS = [[8, 2, 0], [1, 9, 0], [0, 5, 5]], ["cat", "dog", "a[1].b>=2"]


def binary(*rules, **options):
    return counted([[90, 10], [5, 95]], ["1", "0"], require=rules, **options)


@pytest.mark.parametrize(
    ("rule", "passed"),
    [
        ("recall>=0.9", True),
        ("recall>0.9", False),
        (" Sensitivity >= 90% ", True),
        ("true positive rate<=.9", True),
        ("fpr<0.05", False),
        ("recall.low>=0.82", True),  # Wilson: 0.8256
        ("recall.low>=0.83", False),
        ("fpr.high<=0.12", True),  # Wilson: 0.1118
        ("recall[0]>=0.95", True),
        ("recall[0].low>=0.95", False),
        ("recall.low[0]>=0.88", True),
        ("LR+>=18", True),
        ("mcc>=-0.5", True),
        ("roc_auc>=0", False),
    ],
)
def test_forms(rule, passed):
    assert binary(rule).passed is passed


def test_a_class_name_may_hold_the_grammars_own_signs():
    (requirement,) = counted(*PETS, require="recall[a[1].b>=2]>=0.6").requirements
    assert (requirement.value, requirement.passed) == (0.5, False)


@pytest.mark.parametrize(
    ("rule", "says"),
    [
        ("recal>=0.8", "'recall'"),
        ("recall.lo>=0.8", "'low'"),
        ("wrost.recall>=0.8", "'worst'"),
        ("worst.recal>=0.8", "'recall'"),
        ("recall", "Quote it"),
        ("error_rate<=5", "from 0 to 1"),
        ("delta.accuracy>=0", "compare"),
        ("worst.recall>=0.8", "--by"),
        ("fbeta>=0.5", "--beta"),
        ("quadratic_kappa>=0.5", "--ordinal"),
    ],
)
def test_a_bad_rule_is_refused_before_the_file_is_read(rule, says):
    with pytest.raises(reportgen.OptionError, match=re.escape(says)):
        reportgen.evaluate("no such file.csv", require=rule)


@pytest.mark.parametrize(
    ("rule", "says"), [("recall>=0.5", "macro_recall"), ("f1[cot]>0", "'cat'")]
)
def test_a_rule_that_cannot_apply_is_refused(rule, says):
    with pytest.raises(reportgen.OptionError, match=says):
        counted(*PETS, require=rule)


def test_an_undefined_metric_fails_either_way():
    result = counted([[0, 3], [0, 5]], ["1", "0"], require=["precision>=0", "precision<=1"])
    assert [each.passed for each in result.requirements] == [False, False]
    assert "no positive predictions" in result.requirements[0].detail


def test_a_near_miss_is_not_printed_as_the_limit():
    result = counted([[89_999, 10_001], [1, 1]], ["1", "0"], require="recall>=0.9")
    assert result.requirements[0].detail == "0.89999"


def test_only_rules_that_depend_on_a_guessed_positive_class_are_refused():
    labels = {"actual": ["ham", "ham", "spam"], "predicted": ["ham", "spam", "spam"]}
    assert reportgen.evaluate(**labels, require=["accuracy>0", "mcc>0", "recall[spam]>0"]).passed
    for rule in ("recall>0", "f1>0", "npv>0"):
        with pytest.raises(reportgen.OptionError, match="--positive"):
            reportgen.evaluate(**labels, require=rule)


def test_worst_is_the_slice_furthest_on_the_wrong_side():
    result = reportgen.evaluate(
        actual=[1, 1, 0, 1, 1, 0],
        predicted=[1, 1, 1, 1, 0, 0],
        by={"site": list("nnnsss")},
        require=["worst.recall>=0.5", "worst.fpr<=0.5", "worst.recall[0]>=0.5"],
    )
    outcomes = [(each["value"], each["detail"][-1]) for each in result.to_dict()["requirements"]]
    assert outcomes == [(0.5, "s"), (1, "n"), (0, "n")]
    assert [each.passed for each in result.requirements] == [True, False, False]


def test_a_comparison_holds_each_challenger_to_the_rules():
    result = reportgen.compare(
        actual=list("aabbcc"),
        predicted={"old": list("abbbca"), "good": list("aabbcc"), "bad": list("bbbbcc")},
        require=["delta.accuracy>0", "delta.recall[c]>=0.5", "delta.accuracy.high>=0"],
    )
    assert [(each.model, each.passed) for each in result.requirements] == [
        *[("good", True)] * 3,
        ("bad", False),
        ("bad", True),
        ("bad", True),
    ]


def test_score_rules_are_judged_or_refused_but_never_failed_for_want_of_a_method():
    cancer, forest = SAMPLES / "breast_cancer.csv", SAMPLES / "breast_cancer_forest.csv"
    rules = ["roc_auc[malignant]>=0.9", "roc_auc[benign]>=0.9", "ap[malignant]>=0.9"]
    assert reportgen.evaluate(cancer, require=rules).passed
    assert reportgen.compare(cancer, forest, require="delta.roc_auc[malignant]>0").passed
    for rule in ("log_loss[benign]<=1", "delta.ece<=0"):
        with pytest.raises(reportgen.OptionError):
            reportgen.compare(cancer, forest, require=rule)
