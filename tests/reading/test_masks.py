"""Masks give scikit-learn's counts in every form, and bad ones are refused by name."""

import numpy as np
import pytest
from PIL import Image
from sklearn.metrics import confusion_matrix

from reportgen import reading
from reportgen.errors import OptionError, ReportgenError
from reportgen.options import Options
from reportgen.reading.tasks.masks import files


def random_masks(seed=0, classes=4, shape=(5, 12, 10), run=1):
    rng = np.random.default_rng(seed)
    actual = rng.integers(classes, size=shape)
    predicted = np.where(rng.random(shape) < 0.7, actual, rng.integers(classes, size=shape))
    return actual.repeat(run, -1), predicted.repeat(run, -1)


ACTUAL, PREDICTED = random_masks()
BINARY = random_masks(classes=2)


def read(actual, predicted, arrays=None, **options):
    given = {"actual": actual, "predicted": predicted, **(arrays or {})}
    return reading.read(None, Options().updated(options), given)


def read_files(actual, predicted, **options):
    return reading.read(predicted, Options().updated({"actual_file": actual, **options}))


def dense(tally):
    matrix = tally.matrix
    table = np.zeros((matrix.size, matrix.size + 1))
    table[matrix.actual, matrix.predicted] = matrix.count
    return table


def assert_counts(tally, actual=ACTUAL, predicted=PREDICTED):
    expected = confusion_matrix(np.ravel(actual), np.ravel(predicted))
    np.testing.assert_array_equal(dense(tally)[:, :-1], expected)


def save(folder, masks, mode="L", name="{}.png"):
    for at, mask in enumerate(masks):
        path = folder / name.format(at, at % 2)
        path.parent.mkdir(parents=True, exist_ok=True)
        image = Image.fromarray(mask.astype({"1": bool, "I;16": np.uint16}.get(mode, np.uint8)))
        if mode == "P":
            image.putpalette([200, 0, 0, 0, 90, 0, 0, 0, 70, 9, 9, 9])
        image.convert(mode).save(path)
    return folder


@pytest.mark.parametrize("run", [1, 20])
@pytest.mark.parametrize(
    ("step", "kind"), [(1, "u1"), (-2, "i1"), (900, "u8"), (1, "f4"), (7, ">i2")]
)
def test_each_image_has_scikit_learns_outcomes(run, step, kind):
    actual, predicted = ((each * step).astype(kind) for each in random_masks(run, run=run))
    tally = read(actual, predicted)
    assert_counts(tally, actual, predicted)
    for at in range(len(actual)):
        table = confusion_matrix(actual[at].ravel(), predicted[at].ravel())
        tp = table.diagonal()
        own = tally.units.outcomes[:, tally.units.unit == at]
        np.testing.assert_array_equal(own, [tp, table.sum(1) - tp, table.sum(0) - tp])
        assert tally.units.totals[at] == actual[at].size


def test_lists_sizes_volumes_and_channels():
    assert_counts(read(ACTUAL.tolist(), PREDICTED.tolist()))
    assert_counts(read(ACTUAL[:, None], PREDICTED[..., None]))
    assert_counts(read(ACTUAL.reshape(5, 2, 6, 10), PREDICTED.reshape(5, 2, 6, 10)))
    assert_counts(read(ACTUAL, PREDICTED[..., None].repeat(3, -1)))
    ragged = ([each[0], each[1:].reshape(-1, 10)] for each in (ACTUAL, PREDICTED))
    assert_counts(read(*ragged))


def test_scores_take_the_argmax_or_the_cut():
    scores = np.eye(4)[PREDICTED] * 3 - 0.5
    assert_counts(read(ACTUAL, scores))
    assert_counts(read(np.eye(4, dtype=int)[ACTUAL], np.moveaxis(scores, -1, 1)))
    soft = np.random.default_rng(0).random(ACTUAL.shape)
    assert_counts(read(BINARY[0] * 255, soft), BINARY[0], soft >= 0.5)
    assert_counts(read(BINARY[0], soft - 0.8, threshold=0), BINARY[0], soft >= 0.8)


@pytest.mark.parametrize("mode", ["L", "P", "I;16", "RGB", "RGBA"])
def test_folders(tmp_path, mode):
    tally = read_files(save(tmp_path / "a", ACTUAL, mode), save(tmp_path / "p", PREDICTED))
    assert_counts(tally)
    assert tally.source.sha256 != tally.source.actual_file.sha256
    assert tmp_path / "a/0.png" in reading.input_files(None, Options(actual_file=tmp_path / "a"))


@pytest.mark.parametrize(("mode", "white"), [("1", 1), ("L", 255), ("I;16", 65535)])
@pytest.mark.parametrize("predicted_white", [1, 255])
def test_black_and_white(tmp_path, mode, white, predicted_white):
    actual = save(tmp_path / "a", BINARY[0] * white, mode)
    assert_counts(read_files(actual, save(tmp_path / "p", BINARY[1] * predicted_white)), *BINARY)


@pytest.mark.parametrize("order", ["C", "F"])
def test_numpy_files(tmp_path, order):
    actual, predicted = (np.asarray(each, order=order) for each in (ACTUAL, PREDICTED))
    np.save(tmp_path / "a.npy", actual)
    np.savez_compressed(tmp_path / "p.npz", y_true=actual, y_pred=predicted)
    assert_counts(read_files(tmp_path / "a.npy", tmp_path / "p.npz"))
    assert_counts(read_files(None, tmp_path / "p.npz"))


@pytest.mark.parametrize("void", [255, -1, -100])
def test_void(void):
    actual, predicted = ACTUAL.copy(), PREDICTED.copy()
    actual[0], actual[:, 0], predicted[:, 0] = void, void, 77
    if void != -100:
        with pytest.raises(ReportgenError, match=f"--missing {void}"):
            read(actual, predicted)
    predicted[:, 1] = void
    tally = read(actual, predicted, missing=None if void == -100 else str(void))
    real = actual != void
    expected = confusion_matrix(actual[real], predicted[real], labels=[0, 1, 2, 3, void])
    np.testing.assert_array_equal(dense(tally), expected[:-1])
    assert (tally.rows.used, tally.rows.skipped) == (4, 1)
    assert tally.units.outcomes[1].sum() - tally.units.outcomes[2].sum() == 40


def test_names():
    assert read(ACTUAL, PREDICTED, labels="d,c,b,a,e").labels == tuple("dcbae")
    assert_counts(read(ACTUAL, PREDICTED, labels="3,2,1,0"), -ACTUAL, -PREDICTED)
    merged = read(ACTUAL, PREDICTED, rename=["2=x", "3=x"])
    assert merged.labels == ("0", "1", "x")
    assert_counts(merged, ACTUAL.clip(0, 2), PREDICTED.clip(0, 2))
    with pytest.raises(OptionError, match="leaves out '3'"):
        read(ACTUAL, PREDICTED, labels="a,b,c")


def test_groups_and_weights(tmp_path):
    weight = [1, 2, 3, 4, 5]
    tally = read(
        ACTUAL, PREDICTED, {"by": list("xyxyy"), "cluster": [1, 1, 2, 3, 3], "weight": weight}
    )
    assert [tally.by[0].values[code] for code in tally.by[0].codes] == list("xyxyy")
    assert len(tally.cluster.values) == 3
    each = np.repeat(weight, 120)
    expected = confusion_matrix(ACTUAL.ravel(), PREDICTED.ravel(), sample_weight=each)
    np.testing.assert_array_equal(dense(tally)[:, :-1], expected)
    actual = save(tmp_path / "a", ACTUAL, name="site{1}/p{1}_{0}.png")
    predicted = save(tmp_path / "p", PREDICTED, name="p{1}_{0}.png")
    tally = read_files(actual, predicted, by="folder", cluster="prefix")
    assert_counts(tally)
    assert (sorted(tally.by[0].values), len(tally.cluster.values)) == (["site0", "site1"], 2)
    assert_counts(
        read_files(actual, predicted, where="folder=site1"), ACTUAL[1::2], PREDICTED[1::2]
    )


def test_models_share_their_classes(tmp_path):
    folders = [save(tmp_path / "old", PREDICTED), save(tmp_path / "new", ACTUAL + 1)]
    models = reading.read_models(folders, Options(actual_file=save(tmp_path / "a", ACTUAL)))
    assert models.tallies["old"].labels == tuple("01234")
    assert_counts(models.tallies["new"], ACTUAL, ACTUAL + 1)


@pytest.mark.parametrize(
    ("spoil", "error"),
    [
        (lambda path: Image.new("L", (3, 3)).save(path), r"'p/3.png' has the shape \(3, 3\)"),
        (lambda path: path.unlink(), "no predicted mask for '3.png'"),
        (lambda path: np.save(path.with_suffix(".npy"), ACTUAL[0]), "several masks named '3'"),
        (lambda path: Image.new("RGB", (10, 12), "red").save(path), "'p/3.png' is an RGB"),
        (lambda path: Image.new("L", (10, 12)).save(path, "JPEG"), "'p/3.png' is a JPEG"),
        (lambda path: path.rename(path.with_suffix(".jpg")), "no PNG: '3.jpg'"),
        (lambda path: path.write_bytes(path.read_bytes()[:60]), "'p/3.png' cannot be read"),
        (lambda path: path.write_bytes(b""), "'p/3.png' cannot be read"),
        (lambda path: Image.new("L", (50, 50)).save(path), "'p/3.png' has 50 by 50 pixels"),
    ],
)
def test_bad_files_are_named(tmp_path, monkeypatch, spoil, error):
    monkeypatch.setattr(files, "MOST_PIXELS", 1000)
    actual, predicted = save(tmp_path / "a", ACTUAL), save(tmp_path / "p", PREDICTED)
    spoil(predicted / "3.png")
    with pytest.raises(ReportgenError, match=error):
        read_files(actual, predicted)


def test_mistaken_inputs(tmp_path):
    np.save(whole := tmp_path / "a.npy", ACTUAL)
    (tmp_path / "cut.npy").write_bytes(whole.read_bytes()[:-1])
    (tmp_path / "p.csv").write_text("predicted\n1\n")
    for actual, predicted, error in (
        (whole, tmp_path / "cut.npy", "'cut.npy' is cut short"),
        (whole, tmp_path / "p.csv", "'p.csv' holds no masks"),
        (tmp_path / "absent", save(tmp_path / "p", PREDICTED), "There is no file"),
    ):
        with pytest.raises(ReportgenError, match=error):
            read_files(actual, predicted)
    with pytest.raises(OptionError, match="not for each pixel"):
        read(ACTUAL, PREDICTED, {"by": ACTUAL})


def test_a_pickle_is_not_loaded(tmp_path):
    np.save(tmp_path / "a.npy", ACTUAL)
    np.save(tmp_path / "p.npy", PREDICTED.astype(object))
    with pytest.raises(ReportgenError, match="pickled"):
        read_files(tmp_path / "a.npy", tmp_path / "p.npy")


@pytest.mark.parametrize(
    ("actual", "predicted", "error"),
    [
        (ACTUAL, PREDICTED[1:], "5 actual masks"),
        (ACTUAL / 2, PREDICTED, "holds fractions"),
        (ACTUAL, PREDICTED / 4, "classes 0 to 1"),
        (ACTUAL, PREDICTED - 0.5, "--threshold 0"),
        (ACTUAL + 1, np.eye(4)[PREDICTED], "classes 0 to 3"),
        (ACTUAL, PREDICTED * np.nan, "NaN"),
        (np.zeros((2, 3, 3)), np.zeros((2, 3, 3, 3)), "first axis or the last"),
        (BINARY[0], np.arange(600).reshape(ACTUAL.shape) % 256, "--threshold 128"),
        (np.arange(6000).reshape(1, 60, 100), np.zeros((1, 60, 100)), "5,000 classes"),
        (ACTUAL * 0 - 100, PREDICTED, "Every pixel"),
    ],
)
def test_bad_arrays(actual, predicted, error):
    with pytest.raises(ReportgenError, match=error):
        read(actual, predicted)


def test_each_archive_gives_its_own_model_and_the_same_truth(tmp_path):
    paths = [tmp_path / "old.npz", tmp_path / "new.npz"]
    for path in paths:
        np.savez(path, actual=ACTUAL, a=PREDICTED, b=ACTUAL)
    options = Options(predicted=("a", "b"))
    new = reading.read_models(paths, options).tallies["new"].matrix
    assert (new.actual == new.predicted).all()
    np.savez(paths[1], actual=ACTUAL[::-1], b=ACTUAL[::-1])
    with pytest.raises(ReportgenError, match="different actual masks"):
        reading.read_models(paths, options)


def test_one_of_two_logits_is_not_cut():
    logits = np.eye(2)[BINARY[1]] + 5.5
    with pytest.raises(OptionError, match="Apply softmax"):
        read(BINARY[0], logits, threshold=0.5)
