import numpy as np
import pytest

from reportgen.provenance import Rows
from tests.reading.support import cells, refusal, tally_of

COUNTED = {"a>a": 7, "a>b": 3, "b>a": 2, "b>b": 8}


def test_counts_and_weights_multiply(write):
    path = write('actual,predicted,n,w\n1,1,"2,000",0.5\n1,1,1,3\n0,0,2,2\n,0,4,\n')
    tally = tally_of(path, count="n", weight="w")
    assert (cells(tally), tally.rows) == ({"1>1": 1003, "0>0": 4}, Rows(2003, 4))
    assert tally.matrix.squared_weight.tolist() == [509, 8]
    assert tally_of(path, count="n").matrix.squared_weight is None


@pytest.mark.parametrize(
    ("role", "cell"),
    [
        *(("count", cell) for cell in ("-1", "NaN", "", "1.5", "1.000", "many")),
        *(("weight", cell) for cell in ("-1", "NaN", "", "inf")),
    ],
)
@pytest.mark.parametrize("score", ["other", "score"])
def test_bad_amounts(write, role, cell, score):
    path = write(f"actual,predicted,k,{score}\n1,1,5,0.7\n0,0,2,0.1\n1,1,{cell},0.8\n")
    assert "row 4 of" in refusal(path, **{role: "k"})


def test_a_weight_with_a_doubtful_comma(write):
    assert "thousands" in refusal(write("actual;predicted;w\n1;1;1,234\n0;0;950\n"), weight="w")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (",b,a\na,3,7\nb,8,2\n", {}),
        ("Table 2\n\nx;a;b;Total\na;7;3;10\nb;2;8;10\nTotal;9;11;\n", {}),
        (",a,b,Summe\na,7,3,10\nb,2,8,10\nSumme,9,11,20\n", {}),
        (",Predicted a,Predicted b\nActual a,7,3\nActual b,2,8\n", {}),
        ("predicted,a,b\nactual,,\na,7,3\nb,2,8\n", {}),
        ("a,b\n7,3\n2,8\n", {}),
        ("a,b\na,7,3\nb,2,8\n", {}),
        ("7 3\n2 8\n", {"no_header": True, "labels": "a,b"}),
    ],
)
def test_matrices(write, text, options):
    assert cells(tally_of(write(text), matrix="actual", **options)) == COUNTED


def test_a_matrix_from_scikit_learn():
    assert cells(tally_of(np.array([[7, 3], [2, 8]]), matrix="actual", labels="a,b")) == COUNTED


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (",a,b\na,0.7,0.3\nb,0.2,0.8\n", "whole counts"),
        (",a,b,Total\na,7,3,11\nb,2,8,10\n", "not the total"),
        (",Actual a,Actual b\nPredicted a,7,3\nPredicted b,2,8\n", "contradict"),
        ('{"a": {"a": 7, "b": 3}, "b": {"a": 2, "b": 8}}', "is no --matrix"),
        (",0,1\n1,1,2\n1,0,3\n0,0,4\n", "repeats '1'"),
        ("actual,predicted\n1,1\n1,0\n0,0\n", "is no --matrix"),
    ],
)
def test_bad_matrices(write, text, said):
    assert said in refusal(write(text), matrix="actual")


@pytest.mark.parametrize(
    ("options", "labels"),
    [
        ({}, ("positive", "negative")),
        ({"labels": "ill,well"}, ("ill", "well")),
        ({"labels": "0,1"}, ("1", "0")),
        ({"labels": "well,ill", "positive": "ill"}, ("ill", "well")),
        ({"positive": "ill"}, ("ill", "not ill")),
    ],
)
def test_four_counts(options, labels):
    tally = tally_of(None, tp=9, fn=2, fp=0, tn=4, **options)
    assert (tally.labels, tally.matrix.outcomes_of(0)) == (labels, (9, 2, 0, 4))


def test_four_counts_come_together():
    assert "--fp, --tn" in refusal(None, tp=1, fn=2)


def test_where(write):
    path = write("fold,site,actual,predicted\n1.0,x,1,1\n2.0,x,0,0\n3.0,x,1,0\n1.0,y,0,1\n")
    assert cells(tally_of(path, where=["fold=1", "fold=2", "site=x"])) == {"1>1": 1, "0>0": 1}
    assert "'x', 'y'" in refusal(path, where="site=z")


@pytest.mark.parametrize(
    ("truth", "id", "said"),
    [
        ("1,a\n2,b\n77,b\n", "id", "'3'"),
        ("1,a\n2,b\n3,b\n4,b\n", "id", "'4', first in row 5 of 't.csv'"),
        ("1,a\n2,b\n2,b\n", "id", "repeats '2'"),
        ("1,a\n2,b\n,b\n", "id", "is empty in row 4"),
        ("3,a\n2,b\n1,b\n", None, "--id 'id'"),
        ("1,a\n2,b\n", None, "has 3 and 't.csv' has 2"),
    ],
)
def test_two_files_are_never_mispaired(write, truth, id, said):
    path, second = write("id,label\n1,a\n2,a\n3,b\n"), write("id,label\n" + truth, "t.csv")
    assert said in refusal(path, actual_file=second, id=id)


@pytest.mark.parametrize("id", ["id", None])
def test_the_second_file_may_filter_slice_and_weigh(write, id):
    truth = write("id,Survived,split,sex,w\n1,1,test,f,2\n2,0,train,f,1\n3,0,test,m,5\n", "t.csv")
    options = {"actual": "Survived", "where": "split=test", "by": "sex", "weight": "w", "id": id}
    tally = tally_of(write("id,Survived\n1.0,1\n2.0,1\n3.0,1\n"), actual_file=truth, **options)
    assert cells(tally) == {"1>1": 2, "0>1": 5}
    assert cells(tally, tally.slices["sex"]["m"].matrix) == {"0>1": 5}
    assert tally.source.actual_file.name == "t.csv"


def test_lone_columns_pair_by_line(write):
    truth = write("true label\nbig cat\nbig dog\n", "t.csv")
    tally = tally_of(write("predicted\nbig cat\nbig cat\n"), actual_file=truth)
    assert cells(tally) == {"big cat>big cat": 1, "big dog>big cat": 1}
    assert "--no-header" in refusal(write("1\n0\n0\n"), actual_file=write("1\n1\n0\n", "t.csv"))
    truth = write("actual\n1\n\n0\n1\n", "t.csv")
    assert "blank lines" in refusal(write("score\n0,5\n0,2\n\n0,9\n"), actual_file=truth)


def test_a_matrix_of_labels_alone_is_refused(write):
    assert "no counts" in refusal(write("x\na\nb\n"), matrix="actual", rename={"a": "c"})
