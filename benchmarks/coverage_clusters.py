"""The clustered populations that interval_coverage.py draws samples from.

Run on its own, this prints how often a slice or class is wrongly named.
"""

import itertools
from functools import partial
from typing import NamedTuple

import numpy as np
from coverage_settings import LARGE_SAMPLE, SETTINGS, Setting, task_with
from scipy.special import softmax

from reportgen.copying import replace
from reportgen.stats import measure
from reportgen.stats.clusters import of_counts, of_scores, paired
from reportgen.stats.clusters.cells import ClusterCells, ClusterJoint, ClusterScores
from reportgen.stats.matrix import Matrix
from reportgen.stats.paired.differences import differences
from reportgen.stats.paired.joint import Joint, PairedScores
from reportgen.stats.paired.scores import score_differences
from reportgen.stats.paired.sides import shares_right
from reportgen.stats.ranking import two_class_scores
from reportgen.stats.significance import holm
from reportgen.stats.slices import worse_than_rest
from reportgen.task import Task

CLUSTERS = (30, 200)
CORRELATIONS = (0.1, 0.6, 1.0)
# Each metric takes a pass of its own, so one of each kind stands for the rest.
METRICS = {
    2: ("accuracy", "recall", "precision", "f1", "mcc", "positive_likelihood_ratio"),
    4: ("accuracy", "macro_f1", "kappa"),
}


class Sample(NamedTuple):
    """`old` and `new` are two models' probabilities, with a column for each class."""

    cluster: np.ndarray
    actual: np.ndarray
    old: np.ndarray
    new: np.ndarray

    def part(self, kept):
        return Sample(*(each[kept] for each in self))

    def cells(self):
        size, labels = self.new.shape[1], (self.actual, self.new.argmax(axis=1))
        count = np.ones(len(self.actual))
        return Matrix.of(size, *labels, count), ClusterCells(size, self.cluster, *labels, count)

    def joint(self):
        size, count = self.new.shape[1], np.ones(len(self.actual))
        labels = np.array([self.actual, self.old.argmax(axis=1), self.new.argmax(axis=1)])
        keys, counts = np.unique(np.ravel_multi_index(labels, [size] * 3), return_counts=True)
        joint = Joint(size, *np.unravel_index(keys, [size] * 3), counts.astype(float))
        return joint, ClusterJoint(size, self.cluster, *labels, count)

    def scores(self, table):
        ranked = two_class_scores(table[:, 0], self.actual == 0, probabilities=True)
        return ranked, ClusterScores(self.cluster, self.actual, table[:, 0])

    def paired_scores(self):
        return PairedScores(self.actual == 0, self.old[:, 0], self.new[:, 0])


def draw(random, classes, clusters, size, is_uneven, correlation, skills=(1.4, 1.7)):
    """The correlation is the share of noise that a cluster's rows have in common.

    It is also the chance that a row takes its cluster's class. Uneven sizes are log-normal, and the
    largest of 30 is about 60 times the smallest.
    """
    sizes = np.ceil(size * np.exp(is_uneven * random.normal(-0.5, 1, clusters))).astype(int)
    cluster = np.repeat(np.arange(clusters), sizes)
    rows = len(cluster)
    shared, own = random.integers(classes, size=clusters), random.integers(classes, size=rows)
    actual = np.where(random.random(rows) < correlation, shared[cluster], own)

    def noise():
        common, apart = (random.normal(size=(each, classes)) for each in (clusters, rows))
        return np.sqrt(correlation) * common[cluster] + np.sqrt(1 - correlation) * apart

    both, signal = 0.8 * noise(), np.eye(classes)[actual]
    tables = (softmax(2 * (skill * signal + both + 0.6 * noise()), axis=1) for skill in skills)
    return Sample(cluster, actual, *tables)


def of_labels(samples, clustered):
    matrices, cells = zip(*(sample.cells() for sample in samples), strict=True)
    task = task_with(matrices[0].size)
    if not clustered:
        return measure.measure_slices(matrices, task, SETTINGS)
    return of_counts.measure_slices(matrices, cells, task, SETTINGS)


def one_by_one(estimates_of):
    return lambda samples, clustered: [estimates_of(each, clustered) for each in samples]


@one_by_one
def of_pairs(sample, clustered):
    joint, cells = sample.joint()
    task = task_with(joint.size)
    if not clustered:
        return dict(differences(joint, task, SETTINGS))
    return {
        id: paired.differences(joint, cells, task, replace(SETTINGS, only=id))[id]
        for id in METRICS[joint.size]
    }


@one_by_one
def of_probabilities(sample, clustered):
    scores, rows = sample.scores(sample.new)
    if not clustered:
        return measure.measure_scores(scores, SETTINGS)
    return of_scores.measure_scores(scores, rows, SETTINGS)


@one_by_one
def of_paired_probabilities(sample, clustered):
    pairs = sample.paired_scores()
    if not clustered:
        return score_differences(pairs, SETTINGS)
    return paired.score_differences(pairs, *map(sample.scores, (sample.old, sample.new)), SETTINGS)


def designs():
    for clusters, is_uneven, correlation in itertools.product(CLUSTERS, (0, 1), CORRELATIONS):
        name = f"{clusters} {'uneven' if is_uneven else 'even'} clusters, correlation {correlation}"
        yield name, (clusters, 10, is_uneven, correlation)


def settings(group, estimates_of, classes, has_scores=False):
    def run(design, random, trials):
        return estimates_of([draw(random, classes, *design) for _ in range(trials)], True)

    # A row's own distribution is the same at every correlation.
    population = draw(np.random.default_rng(0), classes, LARGE_SAMPLE, 1, 0, 0)
    (truth,) = estimates_of([population], False)
    truth = truth if has_scores else {id: truth[id] for id in METRICS[classes]}
    for name, design in designs():
        yield Setting(f"clustered, {group}", name, truth, partial(run, design))


PARTS = {
    "clusters_2": partial(settings, "2 classes", of_labels, 2),
    "clusters_4": partial(settings, "4 classes", of_labels, 4),
    "clusters_scores": partial(settings, "scores", of_probabilities, 2, True),
    "clusters_paired_2": partial(settings, "paired, 2 classes", of_pairs, 2),
    "clusters_paired_4": partial(settings, "paired, 4 classes", of_pairs, 4),
    "clusters_paired_scores": partial(settings, "paired scores", of_paired_probabilities, 2, True),
}


def false_alarms(random, design, slices=3):
    """Say whether a slice of whole clusters, a slice across them, or a paired class is named."""
    sample = draw(random, 2, *design, skills=(1.5, 1.5))
    for slice_of in (sample.cluster % slices, random.integers(slices, size=len(sample.cluster))):
        parts = (sample.part(slice_of == index).cells() for index in range(slices))
        matrices, cells = zip(*parts, strict=True)
        yield bool(worse_than_rest([matrices], Task.BINARY, SETTINGS, [cells]))
    joint = paired.for_mcnemar(*sample.joint(), SETTINGS, by_class=True)
    tests = [each.p for each in shares_right(joint, by_class=True).values() if each.p is not None]
    yield bool((holm(tests) < SETTINGS.alpha).any())


if __name__ == "__main__":
    print("| design | slice of whole clusters | slice across clusters | paired class |")
    print("|---" * 4 + "|")
    generator = np.random.default_rng(0)
    for name, design in designs():
        rates = np.mean([list(false_alarms(generator, design)) for _ in range(300)], axis=0)
        print("|", " | ".join([name, *(f"{rate:.1%}" for rate in rates)]), "|")
