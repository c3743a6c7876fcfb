import polars as pl
import pytest

from tests.reading.support import cells, models_of, refusal

FRAME = pl.DataFrame(
    {
        "id": [1, 2, 3, 4, 5],
        "site": ["x", "x", "x", "z", "z"],
        "actual": [1, 1, 0, 0, 1],
        "old": [0, 0, 0, 1, 1],
        "new": [1, 1, 1, 0, 1],
        "old_p": [0.1, 0.2, 0.3, 0.6, 0.7],
        "new_p": [0.9, 0.8, 0.7, 0.1, 0.6],
    }
)
JOINT = {(0, 0, 0): 1, (0, 1, 0): 2, (1, 0, 1): 1, (1, 1, 0): 1}


def one(name):
    return FRAME.select("id", "site", "actual", predicted=name, score=f"{name}_p")


def stacked(second):
    parts = (one("old").with_columns(m=pl.lit("old")), second.with_columns(m=pl.lit("new")))
    return pl.concat(parts)


def joint_cells(joint):
    return dict(
        zip(zip(joint.actual, joint.baseline, joint.model, strict=True), joint.count, strict=True)
    )


@pytest.mark.parametrize(
    ("inputs", "options"),
    [
        ({"old": one("old"), "new": one("new")}, {}),
        ({"old": one("old"), "new": one("new").reverse()}, {"id": "id"}),
        ([FRAME], {"predicted": ["old", "new"], "score": ["old_p", "new_p"]}),
        (
            [FRAME.drop("old", "new").rename({"old_p": "old", "new_p": "new"})],
            {"score": ["old", "new"]},
        ),
        ([stacked(one("new"))], {"model": "m"}),
        ([stacked(one("new").reverse())], {"model": "m", "id": "id"}),
        (
            [FRAME.select("site", "actual")],
            {"arrays": {"score": {"old": FRAME["old_p"], "new": FRAME["new_p"]}}},
        ),
    ],
)
def test_every_way_gives_the_same_pairing(inputs, options):
    models = models_of(inputs, by="site", **options)
    pairing = models.pairings["new"]
    assert list(models.tallies) == ["old", "new"]
    assert joint_cells(pairing.joint) == JOINT
    assert joint_cells(pairing.slices["site"]["z"]) == {(0, 0, 0): 1, (1, 0, 1): 1}
    assert pairing.scores.baseline.tolist() == FRAME["old_p"].to_list()
    assert pairing.scores.model.tolist() == FRAME["new_p"].to_list()


@pytest.mark.parametrize("hashes_collide", [False, True])
def test_shuffled_ids_are_paired_exactly(monkeypatch, hashes_collide):
    if hashes_collide:
        monkeypatch.setattr(pl.Series, "hash", lambda ids: ids.str.len_bytes())
    frame = pl.DataFrame({"n": range(300)}).select(
        id=pl.format("s{}", "n"), actual=pl.col("n") % 2, score=pl.col("n") / 300
    )
    shuffled = frame.sample(fraction=1, shuffle=True, seed=0)
    scores = models_of({"old": frame, "new": shuffled}, id="id").pairings["new"].scores
    assert scores.model.tolist() == frame["score"].to_list()
    other = shuffled.with_columns(pl.col("id").replace("s7", "t7"))
    assert "'s7'" in refusal([frame, other], using=models_of, id="id")


def test_stacked_models_share_a_file_of_true_labels(write):
    truth = write(FRAME.select("id", "actual").reverse().write_csv())
    models = models_of([stacked(one("new")).drop("actual")], model="m", id="id", actual_file=truth)
    assert joint_cells(models.pairings["new"].joint) == JOINT


def test_models_share_classes_and_skipped_rows():
    predicted = {"old": ["a", "b", None, "b"], "new": ["a", "c", "b", "b"]}
    arrays = {"actual": list("abbb"), "predicted": predicted}
    models = models_of([], arrays, unanswered="skip", stray="keep")
    assert models.tallies["old"].labels == ("a", "b", "c")
    assert cells(models.tallies["new"]) == {"a>a": 1, "b>c": 1, "b>b": 1}


def test_files_are_named_apart(write):
    text = one("old").write_csv()
    paths = [write(text, name) for name in ("a/p.csv", "b/p.csv", "q.csv.gz")]
    assert list(models_of(paths).tallies) == ["a/p", "b/p", "q"]


@pytest.mark.parametrize(
    ("inputs", "options", "said"),
    [
        ([one("old")], {}, "not two"),
        ([one("old").drop("id"), one("new").drop("id").reverse()], {}, "different actual labels"),
        ([one("old"), one("new")[[1, 0, 2, 3, 4]]], {}, "--id 'id'"),
        ([stacked(one("new")[[1, 0, 2, 3, 4]])], {"model": "m"}, "--id 'id'"),
        ([one("old"), one("new").with_columns(actual=1)], {"id": "id"}, "different actual labels"),
        ([one("old"), one("new").head(4)], {"id": "id"}, "no match"),
        ([FRAME], {"predicted": ["old", "new"], "score": "old_p"}, "as many --score"),
    ],
)
def test_refusals(inputs, options, said):
    assert said in refusal(inputs, using=models_of, **options)


def test_multilabel_models_must_agree_in_their_counts(write):
    rows = "id,actual,predicted,n\n1,a|b,a,{}\n2,a,a,3\n3,b,a,4\n"
    paths = [write(rows.format(count), f"{count}.csv") for count in (2, 9)]
    assert "different counts" in refusal(paths, using=models_of, id="id", count="n")


def test_a_named_table_cannot_tune_its_own_thresholds():
    table = {"actual": [0, 1, 0, 1], "a": [0.1, 0.9, 0.4, 0.3], "b": [0.2, 0.8, 0.1, 0.6]}
    said = refusal({"m": table}, {"tune_on": table}, models_of, score=["a", "b"], threshold="f1")
    assert "the very data" in said
