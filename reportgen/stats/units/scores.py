"""Estimate ROC AUC and average precision where each row has a score for every label."""

from collections.abc import Mapping
from functools import cache, cached_property, partial

import numpy as np

from reportgen.copying import replace
from reportgen.stats.arrays import Bools, Floats, Ints, divide, dot
from reportgen.stats.clusters import of_scores
from reportgen.stats.clusters.cells import ClusterScores
from reportgen.stats.clusters.design_effect import NO_METHOD, without_interval
from reportgen.stats.estimate import Estimate, Estimates, OnDemand
from reportgen.stats.intervals.methods import BETA, DELONG_BETA
from reportgen.stats.metrics import discrimination
from reportgen.stats.metrics.discrimination import AreaUnderCurve
from reportgen.stats.ranking import Ranking, Scores, compact, rank
from reportgen.stats.settings import Settings
from reportgen.stats.units.measure import why_no_interval, widening
from reportgen.stats.units.paired import overall_difference
from reportgen.stats.units.sample import Sample

_AREAS = {
    "roc_auc": (discrimination.auc_area, discrimination.auc_influence, DELONG_BETA),
    "average_precision": (discrimination.precision_area, discrimination.precision_influence, BETA),
}
# A difference allows for this share of the variance of one badly ranked row.
_BAD_SAMPLE = {"roc_auc": 0.02, "average_precision": 0.3}
_UNRANKED = "no label is both present and absent"
# This many rows show well enough how the labels' errors go together.
_MOST_ROWS = 10_000


class RankedLabels:
    """This holds a sample's scores. `by_unit` has a row for each unit of the whole input.

    Give the `rankings` of the whole, and none for a selection, which is ranked here.
    """

    def __init__(
        self, sample: Sample, by_unit: Floats | None, rankings: Mapping[int, Ranking] | None = None
    ) -> None:
        self.sample, self._given = sample, rankings
        self.by_unit = by_unit if by_unit is None or sample.rows is None else by_unit[sample.rows]
        self.areas = cache(self._areas)

    @cached_property
    def rankings(self) -> dict[int, Ranking]:
        if self._given is not None:
            return {index: compact(ranking) for index, ranking in self._given.items()}
        sample, table = self.sample, self.by_unit
        assert table is not None
        count = None if sample.repeats is None and sample.weight is None else sample.count
        squares = None if sample.weight is None else sample.squared_weight
        return {
            index: compact(rank(table[:, index], self.has(index), count, squares))
            for index in range(table.shape[1])
        }

    @cached_property
    def _actual_units(self) -> list[Ints]:
        units = self.sample.units
        actual = np.flatnonzero(units.outcomes[0] + units.outcomes[1])
        label = units.label[actual].astype(np.min_scalar_type(units.size))
        ends = np.bincount(label, minlength=units.size).cumsum()
        return np.split(units.unit[actual[np.argsort(label, kind="stable")]], ends[:-1])

    def has(self, index: int) -> Bools:
        """Mark the units whose actual labels include this one."""
        marks = np.zeros(len(self.sample.count), np.bool_)
        marks[self._actual_units[index]] = True
        return marks

    def _areas(self, id: str) -> dict[int, AreaUnderCurve]:
        return {
            index: _AREAS[id][0](ranking)
            for index, ranking in self.rankings.items()
            if not discrimination.why_unranked(ranking)
        }

    def influence(self, id: str, rows: Ints | slice) -> tuple[Floats, Floats]:
        """Sum over the labels how far each of these rows moves the mean, and the moves' squares."""
        assert self.by_unit is not None
        table, areas = self.by_unit[rows], self.areas(id)
        columns = ((self.rankings[at], table[:, at], self.has(at)[rows]) for at in areas)
        total, squares = discrimination.summed_influence(columns, _AREAS[id][1])
        return total / len(areas), squares / len(areas) ** 2


def measure_scores(labels: RankedLabels, settings: Settings) -> Estimates:
    """Estimate the means over the labels that are both present and absent."""

    def estimate(id: str) -> Estimate:
        if not (areas := list(labels.areas(id).values())):
            return Estimate(None, reason=_UNRANKED)
        found = discrimination.mean_area(
            areas, _AREAS[id][2], settings, _variance(labels, id, settings)
        )
        is_unknown = labels.by_unit is None and labels.sample.cluster is not None
        why = NO_METHOD if is_unknown else why_no_interval(labels.sample)
        return without_interval(found, why) if why else found

    return OnDemand(_AREAS, estimate)


def _variance(labels: RankedLabels, id: str, settings: Settings) -> float:
    sample, own = (
        labels.sample,
        np.array([sum(each.variances) for each in labels.areas(id).values()]),
    )
    if labels.by_unit is None:
        # Without the rows, the labels' standard errors add, as they would at worst.
        return float(np.sqrt(own).mean() ** 2)
    units = len(sample.count)
    if units <= _MOST_ROWS or sample.cluster is not None:
        each = sample.per_draw(labels.influence(id, slice(None))[0])
        draws = sample.effective(sample.draws.totals)
        return float(dot(sample.copies, each, each) * widening(draws, settings))
    rows = np.random.default_rng(0).choice(units, _MOST_ROWS, replace=False)
    total, squares = labels.influence(id, rows)
    weight = sample.squared_weight[rows]
    return float(
        own.mean() / len(own) * max(divide(dot(weight, total, total), dot(weight, squares), 1), 1)
    )


def measure_class_scores(labels: RankedLabels, settings: Settings) -> dict[int, Estimates]:
    sample = labels.sample

    def estimate(index: int, id: str) -> Estimate:
        ranking = labels.rankings[index]
        if sample.cluster is None:
            plain = discrimination.roc_auc if id == "roc_auc" else discrimination.average_precision
            return plain(ranking, settings)
        rows = None
        if labels.by_unit is not None:
            records = 1 - labels.has(index).astype(np.int64), labels.by_unit[:, index]
            rows = ClusterScores(sample.cluster, *records, sample.count, sample.squared_weight)
        scores = Scores({0: ranking}, False)
        return of_scores.measure_scores(scores, rows, replace(settings, only=id))[id]

    return {index: OnDemand(_AREAS, partial(estimate, index)) for index in labels.rankings}


def score_differences(old: RankedLabels, new: RankedLabels, settings: Settings) -> Estimates:
    """Estimate the model's mean areas minus the baseline's."""
    sample = new.sample

    def estimate(id: str) -> Estimate:
        if not (old.areas(id) and (areas := new.areas(id))):
            return Estimate(None, reason=_UNRANKED)
        before, after = (
            np.mean([area.value for area in each.areas(id).values()]) for each in (old, new)
        )
        if old.by_unit is None or new.by_unit is None:
            return Estimate(float(after - before), no_interval="the scores were not read by row")
        lost, gained = (each.influence(id, slice(None))[0] for each in (old, new))
        rarest = min(min(discrimination.samples(new.rankings[index])) for index in areas)
        whole, draws = 1 / (rarest + 1) / len(areas), sample.effective(sample.draws.totals)
        moves = sample.per_draw(gained - lost)
        bias = np.mean([area.bias - old.areas(id)[index].bias for index, area in areas.items()])
        lone = max(discrimination.lone_variance(each.areas(id).values()) for each in (old, new))
        hidden = _BAD_SAMPLE[id] * whole**2 + lone, float(bias)
        change = float(after - before)
        return overall_difference(sample, change, moves, whole, draws, settings, hidden)

    return OnDemand(_AREAS, estimate)
