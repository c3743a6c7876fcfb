"""Estimate the overall metrics of a sample of units, and those of each class."""

import numpy as np

from reportgen.stats.arrays import Floats, dot
from reportgen.stats.clusters.design_effect import ONE_CLUSTER, t_over_z
from reportgen.stats.clusters.of_counts import estimate_rows
from reportgen.stats.count_estimates import CountMetricTable
from reportgen.stats.estimate import Estimate, Estimates, OnDemand
from reportgen.stats.intervals.from_variance import PseudoObservation, SamplingError, beta_interval
from reportgen.stats.intervals.methods import JACKKNIFE
from reportgen.stats.intervals.proportion import BinomialCounts, proportion
from reportgen.stats.metrics.catalogue import class_metrics_for, unit_metrics_for
from reportgen.stats.settings import Settings
from reportgen.stats.units.jackknife import DrawEffects, UnitJackknife
from reportgen.stats.units.sample import Sample
from reportgen.task import Task

# Each limit allows for this share of one more draw like the most extreme on its side.
_EXTREME = 0.5


def measure_overall(sample: Sample, settings: Settings) -> Estimates:
    """Estimate each overall metric of the task when it is first read."""
    metrics = {metric.id: metric for metric in unit_metrics_for(settings, sample.task)}
    jackknife = UnitJackknife(sample)

    def estimate(id: str) -> Estimate:
        metric = metrics[id]
        if metric.is_share and sample.cluster is None:
            sides = sample.is_right, ~sample.is_right, sample.count, sample.squared_weight
            return proportion(BinomialCounts.where(*sides), settings)
        if (effects := jackknife.effects(metric)) is None:
            return Estimate(None, reason=metric.undefined)
        if why := why_no_interval(sample):
            return Estimate(effects.value, no_interval=why)
        error = _sampling_error(effects, sample.copies, settings)
        return beta_interval(effects.value, error, settings.z, JACKKNIFE, metric.range)

    return OnDemand(metrics, estimate)


def measure_classes(sample: Sample, settings: Settings) -> list[Estimates]:
    """Estimate each class's count metrics when they are first read."""
    metrics = class_metrics_for(settings, sample.task)
    outcomes = sample.outcomes, sample.outcome_squared_weights
    if sample.task is Task.MULTILABEL and sample.cluster is None:
        # A row holds one decision for each label, so a label's decisions are independent.
        return list(CountMetricTable(metrics, *outcomes, settings).rows())
    is_repeated = sample.repeats is not None and sample.cluster is None
    moments = sample.draws.repeated_moments(sample.copies if is_repeated else None)
    is_single = [bool(why_no_interval(sample))] * sample.units.size
    return estimate_rows(metrics, *outcomes, moments, is_single, settings)


def why_no_interval(sample: Sample) -> str | None:
    if sample.copies.sum() >= 2:
        return None
    return "it rests on one sample" if sample.cluster is None else ONE_CLUSTER


def widening(draws: Floats | float, settings: Settings) -> Floats:
    """Return the factor on a variance that this many draws estimate, as in Student's interval."""
    return t_over_z(np.maximum(np.asarray(draws) - 1, 1), settings) ** 2


def _sampling_error(effects: DrawEffects, copies: Floats, settings: Settings) -> SamplingError:
    each = effects.each * (copies > 0)
    variance = float(dot(copies, each, each) * widening(effects.draws, settings))
    down = _pseudo_observation(-each.min(), effects.unseen * effects.value)
    up = _pseudo_observation(each.max(), effects.unseen * (1 - effects.value))
    return SamplingError(variance, down, up, -dot(copies, each), effects.unknown)


def _pseudo_observation(extreme: float, unseen: float) -> PseudoObservation:
    seen = PseudoObservation.of(max(extreme, 0)).weighted(_EXTREME)
    return max(seen, PseudoObservation.of(unseen), key=lambda each: each.mean_square)
