"""Simulate the intervals of O:E, the calibration intercept and slope, and net benefit."""

import itertools
from functools import partial

import numpy as np
from coverage_settings import LARGE_SAMPLE, SETTINGS, Setting, draw_scores, one_by_one

from reportgen.copying import replace
from reportgen.stats.metrics.of_scores import RISK_IDS, SCORE_METRICS
from reportgen.stats.ranking import two_class_scores

SIZES = {0.5: (50, 200, 2000), 0.1: (200, 2000), 0.01: (2000, 10_000)}


def measure(rows, threshold):
    scores = two_class_scores(rows.baseline, rows.is_positive, probabilities=True)
    scores = replace(scores, threshold=threshold)
    return {
        each.id: each.function(scores, SETTINGS) for each in SCORE_METRICS if each.id in RISK_IDS
    }


def risks():
    for prevalence, auc, boldness in itertools.product(SIZES, (0.65, 0.9), (1, 2)):
        draw = partial(draw_scores, prevalence=prevalence, auc=auc, boldness=boldness)
        at_threshold = partial(measure, threshold=prevalence)
        truth = at_threshold(draw(np.random.default_rng(0), LARGE_SAMPLE))
        for samples in SIZES[prevalence]:
            kind = "calibrated" if boldness == 1 else "overconfident"
            name = f"n={samples}, prevalence {prevalence}, AUC {auc}, {kind}"
            run = one_by_one(at_threshold, partial(draw, samples=samples))
            yield Setting("risk models", name, truth, run)


PARTS = {"risks": risks}
