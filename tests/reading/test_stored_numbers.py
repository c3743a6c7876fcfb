import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest

from reportgen.reading.float_precision import as_decimals
from reportgen.stats.curves import matrix_at, roundest_threshold
from tests.reading.support import cells, refusal, scores_of_positives, tally_of, worded


def in_duckdb(frame):
    return duckdb.connect().from_arrow(frame.to_arrow())


@pytest.mark.parametrize("kind", [np.float16, np.float32])
def test_narrow_floats_become_their_shortest_decimals(kind):
    rng = np.random.default_rng(0)
    stored = np.sort((rng.normal(size=20_000) * 10.0 ** rng.integers(-3, 3, 20_000)).astype(kind))
    found = as_decimals(stored.astype(float), kind)
    assert (found.astype(kind) == stored).all()
    assert (found == stored.astype(str).astype(float)).mean() > 0.99


@pytest.mark.parametrize("threshold", [0.7, 0.1, 0.35, 0.9, 5 / 7, float(np.float32(0.1))])
@pytest.mark.parametrize("column", ["score", "prob_0", "list", "percent"])
@pytest.mark.parametrize(
    ("kind", "form"),
    [
        (np.float32, pl.DataFrame),
        (np.float16, pl.DataFrame),
        (np.float32, pl.DataFrame.to_pandas),
        (np.float32, in_duckdb),
    ],
)
def test_a_score_equal_to_the_threshold_is_positive(kind, form, column, threshold):
    score = np.array([0.95, threshold, threshold - 0.01, 0.02])
    name, values = {
        "score": ("score", score),
        "prob_0": ("prob_0", 1 - score),
        "list": ("proba", np.c_[1 - score, score]),
        "percent": ("probability", 100 * score),
    }[column]
    frame = pl.DataFrame({"actual": [1, 1, 0, 0], name: values.astype(kind)})
    tally = tally_of(form(frame), threshold=threshold)
    assert cells(tally) == {"1>1": 2, "0>0": 2}
    shown = matrix_at(tally.scores.rankings[0], tally.threshold.value)
    assert shown.outcomes_of(0) == (2, 0, 0, 2)


@pytest.mark.parametrize("kind", [np.float16, np.float32])
@pytest.mark.parametrize(("name", "scale"), [("score", 1), ("prob_0", 1), ("probability", 100)])
def test_a_chosen_threshold_can_be_pasted_back(kind, name, scale):
    rng = np.random.default_rng(1)
    for _ in range(10):
        score = np.r_[rng.random(30).round(rng.integers(1, 8)), 0.7, 0.71]
        actual = (score > 0.7) != (name == "prob_0")
        frame = pl.DataFrame({"actual": actual.astype(int), name: (score * scale).astype(kind)})
        chosen = tally_of(frame, threshold="youden")
        printed = roundest_threshold(chosen.scores.rankings[0], chosen.threshold.value)
        assert cells(tally_of(frame, threshold=printed)) == cells(chosen)


def weights(texts, before=0):
    rows = ["1"] * before + texts
    actual = [0] * before + [1] * len(texts)
    return pd.DataFrame({"actual": actual, "predicted": actual, "w": rows})


@pytest.mark.parametrize("before", [0, 1500])
@pytest.mark.parametrize(
    ("texts", "total"),
    [
        (["1,200", "2.5"], 1202.5),
        (["1,200", "2,5"], 3.7),
        (["1,200", "950"], 2150),
        (["1.200", "950"], 2150),
        (["1.200", "1.200,50"], 2400.5),
        (["1,200", "1,200.50"], 2400.5),
        (["1,234", "1,000,000"], 1_001_234),
        (["1 200", "1\u202f200,5", "1'000"], 3400.5),
        (["1,20,000"], 120_000),
        (["1.250", "2.125"], 3.375),
        (["50%", "0,25"], 0.75),
    ],
)
def test_a_column_settles_its_separators(texts, total, before):
    assert cells(tally_of(weights(texts, before), weight="w"))["1>1"] == pytest.approx(total)


@pytest.mark.parametrize("before", [0, 1500])
@pytest.mark.parametrize("texts", [["1,200"], ["1.234", "950"], ["1,200", "0.5", "0,5"]])
def test_separators_that_nothing_settles(texts, before):
    message = refusal(weights(texts, before), weight="w")
    assert "thousands" in message
    assert f"row {before + 1} " in message


def test_counts_follow_the_decimal_mark_of_their_column():
    assert cells(tally_of(weights(["5,000", "0,000"]), count="w")) == {"1>1": 5}
    assert cells(tally_of(weights(["5,000"], 1500), count="w"))["1>1"] == 5000


@pytest.mark.parametrize(("late", "value"), [("30%", 0.3), ("−2", -2), ("1,200", 1200)])
def test_a_score_in_another_notation_comes_late(late, value):
    frame = pl.DataFrame({"actual": [0] * 1500 + [1], "score": ["0.25"] * 1500 + [late]})
    assert scores_of_positives(tally_of(frame, threshold=0.5)) == [value]


def slices(values):
    frame = pl.DataFrame({"actual": 1, "predicted": 1, "x": values})
    return list(tally_of(frame, by="x").slices["x"])


def test_slices_of_numbers_with_separators():
    amounts = range(500, 4500, 100)
    plain = slices(list(amounts))
    for mark in ",. ":
        assert slices([f"{each:,}".replace(",", mark) for each in amounts]) == plain
    assert slices(["1,200", "950"]) == ["950", "1,200"]
    frame = pl.DataFrame({"actual": 1, "predicted": 1, "x": [f"{n},123" for n in range(1, 30)]})
    assert "thousands" in refusal(frame, by="x")


def test_a_late_leading_zero_makes_codes():
    frame = pl.DataFrame({"actual": 1, "predicted": 1, "x": [*map(str, range(1000, 2500)), "0123"]})
    assert "slices" in refusal(frame, by="x")


PERCENT = [90, 57.3, 48, 20]


@pytest.mark.parametrize("form", [pl.DataFrame, in_duckdb])
@pytest.mark.parametrize(
    "columns",
    [
        {"probability": PERCENT},
        {"score %": PERCENT},
        {"score": PERCENT, "predicted": [1, 1, 0, 0]},
        {"prob_1": PERCENT, "prob_0": [10, 42.7, 52, 80]},
        {"confidence": [90, 57.3, 52, 80], "predicted": [1, 1, 0, 0]},
    ],
)
def test_scores_in_percent(columns, form):
    data = form(pl.DataFrame({"actual": [1, 1, 1, 0], **columns}, strict=False))
    tally = tally_of(data)
    assert scores_of_positives(tally) == pytest.approx([0.9, 0.573, 0.48])
    assert tally.scores.probabilities
    assert "percentages" in worded(tally.choices)
    for threshold in (0.573, 57.3, 0.5, 50):
        assert cells(tally_of(data, threshold=threshold)) == {"1>1": 2, "1>0": 1, "0>0": 1}


@pytest.mark.parametrize(
    ("name", "values"),
    [("psa", PERCENT), ("score", PERCENT), ("body_fat_pct", PERCENT), ("confidence", [5, 4, 2, 1])],
)
def test_a_marker_is_no_percentage(name, values):
    frame = pl.DataFrame({"actual": [1, 1, 0, 0], name: values}, strict=False)
    assert not tally_of(frame, score=name, threshold=3).scores.probabilities


def test_a_threshold_on_the_wrong_scale():
    frame = pl.DataFrame({"actual": [1, 0], "score": [90, 20]})
    assert "their scale" in refusal(frame, threshold=0.5)
    assert "between 0 and 1" in refusal(frame.with_columns(pl.col("score") / 100), threshold=50)


def test_a_marker_needs_only_its_class_named(write):
    path = write("actual,score\ncat,-1.5\ndog,2.5\n")
    assert "--positive" in refusal(path)
    assert tally_of(path, positive="dog").threshold.rule == "youden"


@pytest.mark.parametrize("classes", [["0", "0.5", "1"], ["a", "b", "c"], ["0", "1", "2"]])
def test_a_lone_score_among_many_classes_is_no_regression(classes):
    assert "regression" not in refusal(pl.DataFrame({"actual": classes, "score": [0.1, 0.4, 0.8]}))


@pytest.mark.parametrize(
    ("spelt", "value", "equal"),
    [
        (["0.000", "0.500", "1.000"], "0", 1),
        (["0,00", "0,50", ""], "0.5", 1),
        (["0.00e+00", "5.00e-01", "1.00e+00"], "0.5", 1),
        (["True", "False", "true"], "1", 2),
        (["1.10", "1.1", "1.2"], "1.1", 1),
    ],
)
def test_where_matches_a_number_in_the_form_of_its_column(write, spelt, value, equal):
    path = write("actual;predicted;x\n" + "".join(f"a;a;{x}\nb;a;{x}\n" for x in spelt))
    assert tally_of(path, where=[f"x={value}"]).rows.used == 2 * equal
    assert tally_of(path, where=[f"x!={value}"]).rows.used == 2 * (3 - equal)
