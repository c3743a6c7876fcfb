"""The populations that interval_coverage.py draws samples from, with their true metrics."""

import itertools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import expit, ndtri, softmax

from reportgen.stats.decisions import at_prevalence, expected_cost
from reportgen.stats.estimate import Estimate
from reportgen.stats.matrix import Matrix
from reportgen.stats.measure import measure_matrix, measure_scores, measure_slices
from reportgen.stats.metrics.of_counts import COUNT_METRICS
from reportgen.stats.metrics.of_scores import RISK_IDS
from reportgen.stats.paired.differences import differences
from reportgen.stats.paired.joint import Joint, PairedScores
from reportgen.stats.paired.scores import score_differences
from reportgen.stats.ranking import many_class_scores, two_class_scores
from reportgen.stats.settings import Settings
from reportgen.task import Task

SETTINGS = Settings(beta=2, ordinal=True)
SKEWS = (1, 50)
ACCURACIES = (0.6, 0.9, 0.99)
AUCS = (0.65, 0.9, 0.99)
# Larger samples only bring every method closer to its nominal level.
SIZES = {2: (20, 50, 200, 1000, 10_000), 4: (40, 200, 2000), 20: (200, 2000), 100: (1000, 5000)}
SCORE_SIZES = (50, 200, 2000)
POPULATION = 1e15
LARGE_SAMPLE = 1_000_000


@dataclass(frozen=True)
class Setting:
    """`run` takes a random generator and a number of trials, and gives each trial's estimates.

    Settings with the same `subset` are also summed up in a row of that name.
    """

    group: str
    name: str
    truth: Mapping
    run: Callable
    subset: str = ""


def key_of(sample):
    """Identify a matrix, or two models' joint counts. Scores never repeat, and have no key."""
    if isinstance(sample, Matrix | Joint):
        names = type(sample).__match_args__
        return tuple(np.asarray(getattr(sample, name)).tobytes() for name in names)
    return object()


def in_batches(measure_all, draw):
    """Measure each distinct sample once, since small matrices come up again and again."""
    known = {}

    def run(random, trials):
        keys, new = [], {}
        for _ in range(trials):
            sample = draw(random)
            keys.append(key := key_of(sample))
            if key not in known:
                new[key] = sample
        known.update(zip(new, measure_all(list(new.values())) if new else (), strict=True))
        return [known[key] for key in keys]

    return run


def one_by_one(measure, draw):
    return in_batches(partial(map, measure), draw)


def task_with(classes):
    return Task.BINARY if classes == 2 else Task.MULTICLASS


def measured(matrix):
    return measure_matrix(matrix, task_with(matrix.size), SETTINGS)


def all_at_once(draw, settings=SETTINGS):
    def measure(matrices):
        found = measure_slices(matrices, task_with(matrices[0].size), settings)
        for each in found:
            # With one of two classes absent it is the other's recall, which has its own case.
            if "youden_j" in each and each["youden_j"].value is None:
                each["balanced_accuracy"] = each["youden_j"]
        return found

    return in_batches(measure, draw)


def class_shares(classes, skew):
    """Rising evenly on a log scale from the rarest class."""
    shares = np.geomspace(1, skew, classes)
    return shares / shares.sum()


def confusions(classes, accuracy):
    """P(predicted | actual). Classes differ in difficulty, and half the errors go next door."""
    error = (1 - accuracy) * np.linspace(1.25, 0.75, classes)
    same = np.eye(classes)
    next_door = same[[*range(1, classes), classes - 2]]
    wrong = (1 - same) / (classes - 1) / 2 + next_door / 2
    return same * (1 - error[:, None]) + wrong * error[:, None]


def label_settings(class_counts):
    for classes in class_counts:
        for samples, skew, accuracy in itertools.product(SIZES[classes], SKEWS, ACCURACIES):
            name = f"{classes} classes, n={samples}, 1:{skew}, accuracy {accuracy}"
            yield name, samples, class_shares(classes, skew), accuracy


def draw_matrix(random, cells, samples):
    table = random.multinomial(samples, cells.ravel()).reshape(cells.shape)
    return Matrix(len(table), *np.nonzero(table), table[table > 0].astype(float))


def populations(class_counts):
    for name, samples, shares, accuracy in label_settings(class_counts):
        cells = shares[:, None] * confusions(len(shares), accuracy)
        draw = partial(draw_matrix, cells=cells, samples=samples)
        yield name, Matrix.from_rows(cells * POPULATION), draw


def counts(class_counts):
    for name, everyone, draw in populations(class_counts):
        truth = measured(everyone)
        yield Setting(f"{everyone.size} classes", name, truth, all_at_once(draw))


def rarest_class():
    for name, everyone, draw in populations((4, 20, 100)):
        overall = measured(everyone.against_rest(0))
        truth = {metric.id: overall[metric.id] for metric in COUNT_METRICS}
        cells = np.reshape(everyone.outcomes_of(0), (2, 2)) / everyone.total
        run = all_at_once(partial(draw, cells=cells))
        yield Setting("the rarest of many classes", name, truth, run)


def decisions():
    def measure(matrix):
        cost = expected_cost(matrix, 1, 10, SETTINGS)
        return {"expected_cost": cost, **at_prevalence(matrix, 0.01, SETTINGS)}

    for name, everyone, draw in populations((2,)):
        yield Setting("cost, other prevalence", name, measure(everyone), one_by_one(measure, draw))


def draw_weighted(random, shares, given, samples, noise):
    """Classes are sampled equally often, and weighted back to their shares."""
    actual = random.integers(len(shares), size=samples)
    predicted = (random.random((samples, 1)) > given.cumsum(axis=1)[actual, :-1]).sum(axis=1)
    weight = shares[actual] * random.lognormal(0, noise, samples)
    return Matrix.of(len(shares), actual, predicted, weight, weight**2)


def weights():
    kinds = {"class weights 1:50": (50, 0), "log-normal weights": (1, 0.7)}
    for classes, samples, accuracy, kind in itertools.product(
        (2, 4), (200, 2000), ACCURACIES, kinds
    ):
        skew, noise = kinds[kind]
        shares, given = class_shares(classes, skew), confusions(classes, accuracy)
        truth = measured(Matrix.from_rows(shares[:, None] * given * POPULATION))
        draw = partial(draw_weighted, shares=shares, given=given, samples=samples, noise=noise)
        name = f"{classes} classes, n={samples}, {kind}, accuracy {accuracy}"
        yield Setting("weighted", name, truth, all_at_once(draw))


def joint_cells(shares, accuracy, fewer_errors):
    """P(actual, baseline, model). The model repeats 70% of the baseline's predictions."""
    classes = len(shares)
    baseline = confusions(classes, accuracy)
    fresh = confusions(classes, 1 - (1 - accuracy) * (1 - fewer_errors))
    follows = 0.7 * np.eye(classes)[None] + 0.3 * fresh[:, None, :]
    return shares[:, None, None] * baseline[:, :, None] * follows


def draw_joint(random, running, classes, samples):
    drawn = np.searchsorted(running, np.sort(random.random(samples)) * running[-1])
    cells, count = np.unique(drawn, return_counts=True)
    return Joint(classes, *np.unravel_index(cells, (classes,) * 3), count.astype(float))


def all_differences(joint, task):
    return dict(differences(joint, task, SETTINGS))


def paired(class_counts):
    for name, samples, shares, accuracy in label_settings(class_counts):
        classes, cells = len(shares), joint_cells(shares, accuracy, 0.8)
        old, new = (
            measured(Matrix.from_rows(cells.sum(axis=other) * POPULATION)) for other in (2, 1)
        )
        truth = {id: Estimate(new[id].value - old[id].value) for id in new}
        measure = partial(all_differences, task=task_with(classes))
        draw = partial(draw_joint, running=cells.cumsum(), classes=classes, samples=samples)
        changes = samples * (1 - np.einsum("abb", cells).sum())
        subset = "10 or more changes" if classes == 2 and changes >= 10 else ""
        yield Setting(f"paired, {classes} classes", name, truth, one_by_one(measure, draw), subset)


def draw_scores(random, samples, prevalence, auc, boldness):
    """Normal scores as probabilities, for a baseline and a model that sees a little more."""
    is_positive = random.random(samples) < prevalence
    noise, other = random.standard_normal((2, samples))
    gap = np.sqrt(2) * ndtri(auc)
    prior = np.log(prevalence / (1 - prevalence))
    baseline, model = (
        expit(boldness * (prior + apart * (error + apart * (is_positive - 0.5))))
        for apart, error in ((gap, noise), (1.15 * gap, 0.8 * noise + 0.6 * other))
    )
    return PairedScores(is_positive, baseline, model)


def measure_column(rows, score):
    scores = two_class_scores(score, rows.is_positive, probabilities=True)
    return {id: each for id, each in measure_scores(scores, SETTINGS).items() if id not in RISK_IDS}


def scores(is_paired):
    for skew, auc, boldness in itertools.product(SKEWS, AUCS, (1, 2)):
        draw = partial(draw_scores, prevalence=1 / (1 + skew), auc=auc, boldness=boldness)
        everyone = draw(np.random.default_rng(0), LARGE_SAMPLE)
        truth = measure_column(everyone, everyone.baseline)
        if is_paired:
            new = measure_column(everyone, everyone.model)
            truth = {id: Estimate(new[id].value - truth[id].value) for id in new if id != "ece"}

        def measure(rows):
            return (
                score_differences(rows, SETTINGS)
                if is_paired
                else measure_column(rows, rows.baseline)
            )

        for samples in SCORE_SIZES:
            kind = "calibrated" if boldness == 1 else "overconfident"
            name = f"n={samples}, 1:{skew}, AUC {auc}, {kind}"
            run = one_by_one(measure, partial(draw, samples=samples))
            yield Setting("paired scores" if is_paired else "scores, 2 classes", name, truth, run)


def draw_class_scores(random, samples, shares, gap):
    actual = random.choice(len(shares), samples, p=shares)
    signal = random.standard_normal((samples, len(shares)))
    signal[np.arange(samples), actual] += gap
    table = softmax(gap * signal + np.log(shares), axis=1)
    return many_class_scores(table, actual, probabilities=True)


def class_scores():
    measure = partial(measure_scores, settings=SETTINGS)
    for classes, skew, auc in itertools.product((4, 20), SKEWS, AUCS):
        shares, gap = class_shares(classes, skew), np.sqrt(2) * ndtri(auc)
        draw = partial(draw_class_scores, shares=shares, gap=gap)
        truth = measure(draw(np.random.default_rng(0), 2 * LARGE_SAMPLE // classes))
        for samples in (10 * classes, 100 * classes):
            run = one_by_one(measure, partial(draw, samples=samples))
            name = f"n={samples}, 1:{skew}, AUC {auc}"
            yield Setting(f"scores, {classes} classes", name, truth, run)


def draw_paired_class_scores(random, samples, shares, gap):
    actual = random.choice(len(shares), samples, p=shares)
    noise, other = random.standard_normal((2, samples, len(shares)))
    own = np.eye(len(shares))[actual]
    baseline, model = (
        softmax(apart * (error + apart * own) + np.log(shares), axis=1)
        for apart, error in ((gap, noise), (1.15 * gap, 0.8 * noise + 0.6 * other))
    )
    return PairedScores(actual, baseline, model)


def paired_class_scores():
    measure = partial(score_differences, settings=SETTINGS)
    for classes, skew, auc in itertools.product((4, 10), SKEWS, AUCS):
        shares, gap = class_shares(classes, skew), np.sqrt(2) * ndtri(auc)
        draw = partial(draw_paired_class_scores, shares=shares, gap=gap)
        truth = measure(draw(np.random.default_rng(0), LARGE_SAMPLE // 16))
        for samples in (10 * classes, 100 * classes):
            run = one_by_one(measure, partial(draw, samples=samples))
            name = f"{classes} classes, n={samples}, 1:{skew}, AUC {auc}"
            yield Setting("paired scores, many classes", name, truth, run)


PARTS = {
    "two_classes": partial(counts, (2,)),
    "many_classes": partial(counts, (4, 20, 100)),
    "rarest_class": rarest_class,
    "decisions": decisions,
    "weights": weights,
    "scores": partial(scores, is_paired=False),
    "class_scores": class_scores,
    "paired_two": partial(paired, (2,)),
    "paired_many": partial(paired, (4, 20, 100)),
    "paired_scores": partial(scores, is_paired=True),
    "paired_class_scores": paired_class_scores,
}
