import numpy as np
import pytest
from seqeval import metrics as seqeval
from seqeval.metrics.sequence_labeling import get_entities
from sklearn import metrics as sklearn

from reportgen.copying import replace
from reportgen.stats.clusters.units import Units
from reportgen.stats.metrics.catalogue import metric_for, resolve
from reportgen.stats.settings import Settings
from reportgen.stats.units import paired, scores
from reportgen.stats.units.measure import measure_classes, measure_overall
from reportgen.stats.units.sample import Sample
from reportgen.stats.units.slices import worse_than_rest
from reportgen.task import Task

SETTINGS = Settings()
SIDES = ("precision", "recall", "f1")
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.UndefinedMetricWarning")


def sample_of(task, outcomes, totals, **rest):
    """`outcomes` is TP, FN and FP by unit and class."""
    outcomes = np.asarray(outcomes, float)
    unit, label = np.nonzero(outcomes.any(axis=0))
    units = Units(outcomes.shape[2], unit, label, outcomes[:, unit, label], np.array(totals, float))
    return Sample(task, units, **rest)


def tagged(actual, predicted, **rest):
    outcomes = actual & predicted, actual & ~predicted, ~actual & predicted
    return sample_of(Task.MULTILABEL, outcomes, np.ones(len(actual)), **rest)


def draw(seed, rows=60, labels=5):
    random = np.random.default_rng(seed)
    actual = random.random((rows, labels)) < 0.3
    old, new = (actual * skill + random.normal(size=actual.shape).round(1) for skill in (1, 2))
    return random, actual, old, new


def everything(actual, old, new, **rest):
    before, after = (tagged(actual, each > 1, **rest) for each in (old, new))
    ranked = scores.RankedLabels(before, old), scores.RankedLabels(after, new)
    groups = [
        measure_overall(after, SETTINGS),
        scores.measure_scores(ranked[1], SETTINGS),
        *measure_classes(after, SETTINGS),
        *scores.measure_class_scores(ranked[1], SETTINGS).values(),
        paired.differences(before, after, SETTINGS),
        scores.score_differences(*ranked, SETTINGS),
        *paired.class_differences(before, after, SETTINGS),
    ]
    return [estimate for group in groups for estimate in group.values()]


def numbers(estimates):
    return np.array([(each.value, each.low, each.high, each.p) for each in estimates], float)


@pytest.mark.parametrize("seed", range(4))
def test_multilabel_equals_scikit_learn(seed):
    random, actual, _, score = draw(seed)
    repeats = random.integers(1, 4, 60).astype(float) if seed % 2 else None
    weight = random.random(60) * (random.random(60) > 0.1) if seed > 1 else None
    predicted = score > 1
    sample = tagged(actual, predicted, repeats=repeats, weight=weight)
    given = {"sample_weight": sample.count}
    expected = {
        f"{average}_{side}": getattr(sklearn, f"{side}_score")(
            actual, predicted, average=average, **given
        )
        for average in ("micro", "macro", "weighted")
        for side in SIDES
    } | {
        "samples_f1": sklearn.f1_score(actual, predicted, average="samples", **given),
        "subset_accuracy": sklearn.accuracy_score(actual, predicted, **given),
        "hamming_loss": sklearn.hamming_loss(actual, predicted, **given),
        "roc_auc": sklearn.roc_auc_score(actual, score, **given),
        "average_precision": sklearn.average_precision_score(actual, score, **given),
    }
    ranked = scores.RankedLabels(sample, score)
    found = {**measure_overall(sample, SETTINGS), **scores.measure_scores(ranked, SETTINGS)}
    assert {id: each.value for id, each in found.items()} == pytest.approx(expected)
    assert all(each.low < each.value < each.high for each in found.values())
    by_label = [row["f1"].value for row in measure_classes(sample, SETTINGS)]
    assert by_label == pytest.approx(sklearn.f1_score(actual, predicted, average=None, **given))


def test_an_absent_label_counts_in_the_whole_but_not_in_a_slice():
    actual = np.array([[1, 0, 0], [1, 1, 0], [1, 0, 0]], bool)
    sample = tagged(actual, actual)
    expected = sklearn.f1_score(actual, actual, average="macro")
    assert measure_overall(sample, SETTINGS)["macro_f1"].value == pytest.approx(expected)
    parts = sample.split(np.array([0, 1, 0]), 3)
    assert [measure_overall(part, SETTINGS)["macro_f1"].value for part in parts] == [1, 1, None]


@pytest.mark.parametrize("seed", range(3))
def test_entities_equal_seqeval(seed):
    random = np.random.default_rng(seed)
    tags = ["O", "O", "B-a", "I-a", "B-b", "I-b", "B-c"]
    actual = random.choice(tags, (40, 6))
    predicted = np.where(random.random((40, 6)) < 0.2, random.choice(tags, (40, 6)), actual)
    actual, predicted, outcomes = actual.tolist(), predicted.tolist(), np.zeros((3, 40, 3))
    for unit, pair in enumerate(zip(actual, predicted, strict=True)):
        real, called = (set(get_entities(each)) for each in pair)
        for outcome, spans in enumerate([real & called, real - called, called - real]):
            for kind, *_ in spans:
                outcomes[outcome, unit, "abc".index(kind)] += 1
    sample = sample_of(Task.ENTITIES, outcomes, [6] * 40)
    for id, found in measure_overall(sample, SETTINGS).items():
        average, side = id.split("_")
        expected = getattr(seqeval, f"{side}_score")(actual, predicted, average=average)
        assert found.value == pytest.approx(expected)
    rows = measure_classes(sample, SETTINGS)
    expected = seqeval.f1_score(actual, predicted, average=None)
    assert [row["f1"].value for row in rows] == pytest.approx(expected)
    assert not {"specificity", "accuracy", "mcc"} & set(rows[0])


def masks(actual, predicted):
    real, called = (each[..., None] == np.arange(4) for each in (actual, predicted))
    outcomes = np.sum([real & called, real & ~called, ~real & called], axis=2)
    return sample_of(Task.MASKS, outcomes, [actual.shape[1]] * len(actual))


def test_masks_equal_scikit_learn():
    random = np.random.default_rng(0)
    actual = random.integers(3, size=(8, 500))
    predicted = np.where(random.random((8, 500)) < 0.2, 0, actual)
    found, pixels = (
        measure_overall(masks(actual, predicted), SETTINGS),
        (actual.ravel(), predicted.ravel()),
    )
    assert found["accuracy"].value == pytest.approx(sklearn.accuracy_score(*pixels))
    for id in set(found) - {"accuracy"}:
        average, side = id.split("_")
        expected = getattr(sklearn, f"{side}_score")(*pixels, average=average)
        assert found[id].value == pytest.approx(expected)


def test_eight_perfect_images_count_as_eight_samples():
    actual = np.random.default_rng(0).integers(3, size=(8, 5000))
    sample = masks(actual, actual)
    assert 0.6 < measure_overall(sample, SETTINGS)["accuracy"].low < 0.85
    assert measure_overall(sample, SETTINGS)["macro_jaccard"].low < 0.85
    assert measure_classes(sample, SETTINGS)[0]["jaccard"].low < 0.85
    same = paired.differences(sample, sample, SETTINGS)["macro_jaccard"]
    assert same.low < -0.05 < 0.05 < same.high
    assert same.p == 1
    alone = measure_overall(sample.select(np.arange(8) == 0), SETTINGS)["accuracy"]
    assert (alone.value, alone.low) == (1, None)


@pytest.mark.parametrize("is_clustered", [False, True])
def test_repeats_equal_expanded_rows_and_the_scale_of_weights_is_nothing(is_clustered):
    random, *tables = draw(5)
    repeats, weight = random.integers(1, 4, 60), random.random(60)
    cluster = np.arange(60) // 2 if is_clustered else None
    short = everything(*tables, repeats=repeats.astype(float), weight=weight, cluster=cluster)
    long = everything(
        *(each.repeat(repeats, axis=0) for each in tables),
        weight=1000 * weight.repeat(repeats),
        cluster=cluster.repeat(repeats) if is_clustered else None,
    )
    np.testing.assert_allclose(numbers(short), numbers(long), atol=1e-5)


def test_copies_in_a_cluster_add_nothing():
    _, actual, _, score = draw(6)
    once = tagged(actual, score > 1)
    copied = replace(once, repeats=np.full(60, 10.0), cluster=np.arange(60))
    first, second = (numbers(measure_overall(each, SETTINGS).values()) for each in (once, copied))
    np.testing.assert_allclose(first, second, atol=0.02)


@pytest.mark.parametrize("seed", range(8))
def test_p_agrees_with_the_interval(seed):
    _, *tables = draw(seed, rows=5 + 10 * seed)
    tested = [each for each in everything(*tables) if each.p is not None]
    assert len(tested) > 14
    assert all((each.p < 0.05) == (each.low > 0 or each.high < 0) for each in tested)


def test_fixed_and_broken_rows():
    _, actual, old, new = draw(0)
    was, now = (((each > 1) == actual).all(axis=1) for each in (old, new))
    found = paired.changes(tagged(actual, old > 1), tagged(actual, new > 1))
    assert found == (sum(now & ~was), sum(was & ~now))


def test_only_the_worse_slice_is_named():
    _, actual, old, new = draw(0, rows=400)
    codes = np.arange(400) % 4
    sample = tagged(actual, np.where(codes[:, None] == 2, old, new) > 1)
    found = worse_than_rest(sample, [np.arange(400) // 100, codes], SETTINGS)
    assert [(each.family, each.index, each.metric) for each in found] == [(1, 2, "micro_f1")]


def test_names_follow_the_task():
    found = [resolve("micro F1", task) for task in Task]
    assert found == ["accuracy", "accuracy", "micro_f1", "micro_f1", "accuracy"]
    names = [metric_for(id, SETTINGS, Task.MASKS).name for id in ("macro_f1", "jaccard")]
    assert names == ["Mean Dice", "IoU"]
    assert [resolve(name) for name in names] == ["macro_f1", "jaccard"]


@pytest.mark.parametrize("task", [Task.MULTILABEL, Task.ENTITIES])
@pytest.mark.parametrize("rows", [0, 1, 3])
@pytest.mark.parametrize("is_clustered", [False, True])
def test_units_that_hold_nothing_give_reasons(task, rows, is_clustered):
    cluster = np.arange(rows) if is_clustered else None
    sample = sample_of(task, np.zeros((3, rows, 2)), np.ones(rows), cluster=cluster)
    overall = measure_overall(sample, SETTINGS)
    assert overall["micro_f1"].reason == "nothing is actual or predicted"
    groups = [
        overall,
        paired.differences(sample, sample, SETTINGS),
        *measure_classes(sample, SETTINGS),
        *paired.class_differences(sample, sample, SETTINGS),
    ]
    assert all(each.value is not None or each.reason for row in groups for each in row.values())
    assert not worse_than_rest(sample, [np.arange(rows)], SETTINGS)
