import json
import random

import numpy as np
import pandas as pd
import pytest

from reportgen.options import Options
from reportgen.reading.sources import open_table
from tests.reading.support import cells, refusal, tally_of

USUAL = {"actual": 1, "predicted": 1, "meta": {"site": "x"}, "note": None, "tags": [{"split": 1}]}


@pytest.fixture(params=["lines", "document", "records"])
def source(request, write):
    def make(records):
        if request.param == "lines":
            return write("".join(json.dumps(each) + "\n" for each in records), "p.jsonl")
        return records if request.param == "records" else write(json.dumps(records), "p.json")

    return make


def column(data, name):
    return open_table(data, Options()).scan([name]).collect()[name].to_list()


@pytest.mark.parametrize(
    ("change", "name", "expected"),
    [
        ({"split": "train"}, "split", "train"),
        ({"site": "y"}, "site", "y"),
        ({"é (.*": "y"}, "é (.*", "y"),
        ({"meta": {"actual": "y"}}, "meta.actual", "y"),
        ({"meta": "gone"}, "meta", "gone"),
        ({"note": {"by": "y"}}, "note.by", "y"),
        ({"predicted": {"error": "timed out"}}, "predicted", '{"error": "timed out"}'),
    ],
)
def test_a_change_is_seen_wherever_it_comes(source, change, name, expected):
    for at in (0, random.Random(name).randrange(1_001, 2_000), 2_000):
        records = [USUAL] * 2_000
        records.insert(at, USUAL | change)
        assert column(source(records), name)[at] == expected


def test_a_late_nan_is_missing(source):
    records = [USUAL] * 2_000 + [USUAL | {"actual": float("nan")}, USUAL | {"actual": 0}]
    assert tally_of(source(records)).rows.skipped == 1


def test_a_line_of_two_records_is_refused(write):
    line = '{"actual": 1, "predicted": 0}'
    text = f"{line}\n" * 3_000 + line * 2 + f"\n{line}\n"
    assert "line 3001" in refusal(write(text, "p.jsonl"))


@pytest.mark.parametrize("nested", [True, False])
def test_a_map_of_words_costs_no_column_for_each(source, nested):
    words = [{f"w{row}_{at}": 1 for at in range(40)} for row in range(100)]
    records = [{"actual": 1, "predicted": 0} | ({"w": each} if nested else each) for each in words]
    assert len(open_table(source(records), Options()).columns) == 2 + nested


def test_a_thousand_classes_keep_a_column_each(source):
    records = [{"actual": "c1", "scores": {f"c{at}": 0.001 for at in range(1_000)}}] * 2
    assert len(open_table(source(records), Options()).columns) == 1_001


@pytest.mark.parametrize("other", [1, 1.0, 2**64, "x"])
def test_large_integers_are_not_rounded(source, other):
    values = [2**53, 2**53 + 1, other]
    tally = tally_of(source([{"actual": each, "predicted": each} for each in values]))
    assert {f"{each}>{each}" for each in values[:2]} < cells(tally).keys()


def test_an_object_in_a_column_is_its_json_text(write):
    columns = {"actual": ["a", "b"], "predicted": [{"error": None}, "b"]}
    for data in (columns, pd.DataFrame(columns), write(json.dumps(columns), "p.json")):
        assert column(data, "predicted") == ['{"error": null}', "b"]


def test_lists_are_handed_on_whole(source):
    lists = [[{"word": "é", "start": 0.25}], [], ["a", None]]
    found = column(source([{"x": each} for each in lists]), "x")
    assert list(map(json.loads, found)) == lists


@pytest.mark.parametrize("key", ["", "a b", "é", 'say "x"', "back\\slash", "class", "__init__"])
@pytest.mark.parametrize("wrapped", [False, True])
def test_any_key_of_a_document_is_a_column(write, key, wrapped):
    records = [{key: at, "meta": {"k": {}, "n": at} if at % 3 else None} for at in range(150)]
    path = write(json.dumps({"run": 1, "rows": records} if wrapped else records), "p.json")
    assert column(path, key or "(column 1)") == list(range(150))
    assert column(path, "meta.n") == [at if at % 3 else None for at in range(150)]
    assert column(path, "meta.k") == ["{}" if at % 3 else None for at in range(150)]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ([{"label": "é\n", "score": np.float32(0.5)}], '[{"label": "é\\n", "score": 0.5}]'),
        (np.array(["a", "b"]), '["a", "b"]'),
        (("a", ("b", 1)), '["a", ["b", 1]]'),
        ([b"a", float("nan")], """["b'a'", NaN]"""),
        ({1: 2**70}, f'{{"1": {2**70}}}'),
        (b"a", "a"),
        (True, "true"),
        (1e-7, "1e-07"),
        (float("nan"), None),
    ],
)
def test_python_values_among_words_are_text(cell, text):
    assert column({"x": ["word", None] * 600 + [cell]}, "x") == ["word", None] * 600 + [text]


def test_an_object_under_type_and_values_is_no_spark_vector(source):
    records = [USUAL | {"model": {"type": "tree", "values": {"depth": "3"}}}] * 2
    assert column(source(records), "model.values.depth") == ["3", "3"]


@pytest.mark.parametrize("text", ["a, NaN, b", "[Infinity]", 'x": -Infinity}', "\\"])
def test_only_a_bare_nan_is_missing(source, text):
    numbers = [float("nan"), -1.5, float("nan")]
    data = source([{"note": text, "loss": each} for each in numbers])
    assert column(data, "note") == [text] * 3
    assert [each and float(each) for each in column(data, "loss")] == [None, -1.5, None]


def test_a_repeated_name_above_rows_hides_no_column(write):
    path = write(json.dumps({"columns": ["x", "x"], "data": [["a", "b"]]}), "p.json")
    assert (column(path, "x"), column(path, "x (2)")) == (["a"], ["b"])
