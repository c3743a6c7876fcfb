"""Turn a tally of units into its results. Each part is computed when it is first read."""

from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np

from reportgen.errors import OptionError, listing, suggestion
from reportgen.evaluation import folds, notes
from reportgen.evaluation.confusion_matrix import ConfusionMatrix
from reportgen.evaluation.evaluate import refuse_inapplicable
from reportgen.evaluation.frozen import late
from reportgen.evaluation.model import (
    POOLED_LABELS,
    ClassOutcomes,
    ClassResult,
    Evaluation,
    FoldResults,
    Metrics,
    ScoreResults,
    SliceResult,
    matrix_labels,
    settings_of,
)
from reportgen.evaluation.outcome import MAIN_SIDES
from reportgen.evaluation.requirements.judge import judge_model
from reportgen.evaluation.scores import class_curves
from reportgen.evaluation.slice_scores import score_ids
from reportgen.evaluation.trends import trends
from reportgen.evaluation.units.against_rest import against_rest
from reportgen.evaluation.units.findings import findings, weakest_actual
from reportgen.message import Message, message
from reportgen.options import Options
from reportgen.provenance import Clusters, Rows
from reportgen.stats.confusions import main_swaps
from reportgen.stats.estimate import Estimates, OnDemand
from reportgen.stats.matrix import Matrix
from reportgen.stats.settings import Settings
from reportgen.stats.slices import AREA_IDS
from reportgen.stats.units import measure, scores
from reportgen.stats.units.sample import Sample
from reportgen.stats.units.slices import worse_than_rest
from reportgen.task import Task
from reportgen.unit_tally import UnitTally

_MOST_CELLS = 50_000
_SWAPS_PER_LABEL = 10
_NOTABLE_EMPTY_SHARE = 0.05


def evaluate_units(tally: UnitTally, options: Options) -> Evaluation:
    refuse_inapplicable(tally.task, options)
    settings, chosen = settings_of(options), _chosen(tally, options)
    cuts = [*tally.thresholds.values()]
    shared = cuts[0] if cuts and all(cut == cuts[0] for cut in cuts) else None
    result: Evaluation = Evaluation(
        task=tally.task,
        rows=tally.rows,
        weighted=tally.weight is not None,
        clusters=_clusters(tally),
        labels=tally.labels,
        threshold=shared,
        thresholds={} if shared else dict(tally.thresholds),
        matrix=ConfusionMatrix.named(_kept(tally), matrix_labels(tally.task, tally.labels)),
        metrics=late(lambda: _metrics(tally.sample, tally.ranked, settings)),
        classes=late(lambda: _classes(tally, settings)),
        slices=late(lambda: _slices(tally, options, settings)),
        gaps=late(lambda: {column: _gaps(by, tally.task) for column, by in result.slices.items()}),
        trends=late(lambda: trends(tally, result)),
        folds=late(lambda: _folds(tally, result, settings)),
        requirements=late(lambda: judge_model(result, options, tally)),
        findings=late(lambda: findings(result, tally.sample)),
        notes=late(lambda: (*tally.notes, *_cautions(tally, result))),
        source=tally.source,
        choices=tally.choices,
        options=options,
        scores=late(lambda: _scores(tally, result)),
        weakest_class=late(lambda: against_rest(tally, result, _lesson_class(tally, chosen))),
        entity_errors=tally.entity_errors,
    )
    return result


def _kept(tally: UnitTally) -> Matrix:
    """Thin a large matrix of swaps, which no metric uses and which could hold millions of cells."""
    is_large = tally.task is Task.MULTILABEL and len(tally.matrix.count) > _MOST_CELLS
    return main_swaps(tally.matrix, _SWAPS_PER_LABEL) if is_large else tally.matrix


def _chosen(tally: UnitTally, options: Options) -> int | None:
    """Find the class that --positive names."""
    if (name := options.positive) is None:
        return None
    if name not in tally.labels:
        raise OptionError(
            f"--positive: there is no class {name!r}.{suggestion(name, tally.labels)} "
            f"The classes are {listing(tally.labels)}."
        )
    return tally.labels.index(name)


def _lesson_class(tally: UnitTally, chosen: int | None) -> int:
    """Pick the weakest class that has a true positive, without which most formulas are 0."""
    if chosen is not None:
        return chosen
    outcomes = tally.sample.outcomes
    order = weakest_actual(outcomes) or [int(outcomes.fp.argmax())]
    return next((at for at in order if outcomes.tp[at]), order[0])


def _clusters(tally: UnitTally) -> Clusters | None:
    if tally.cluster:
        return Clusters(tally.cluster.column, int(tally.sample.copies.sum()))
    return Clusters(tally.task.unit, tally.rows.used) if tally.task is Task.MASKS else None


def _metrics(sample: Sample, ranked: scores.RankedLabels | None, settings: Settings) -> Metrics:
    of_scores = scores.measure_scores(ranked, settings) if ranked else {}
    return Metrics(measure.measure_overall(sample, settings), of_scores)


def _classes(tally: UnitTally, settings: Settings) -> dict[str, ClassResult]:
    of_counts = measure.measure_classes(tally.sample, settings)
    of_scores = scores.measure_class_scores(tally.ranked, settings) if tally.ranked else {}
    counts = zip(*(each.tolist() for each in tally.sample.outcomes), strict=True)
    return {
        tally.labels[index]: ClassResult(
            tp + fn,
            Metrics(of_counts[index], of_scores.get(index, {})),
            ClassOutcomes(tp, fn, fp, None if tally.task is Task.ENTITIES else tn),
        )
        for index, (tp, fn, fp, tn) in enumerate(counts)
    }


def _scores(tally: UnitTally, result: Evaluation) -> ScoreResults | None:
    if (ranked := tally.scores) is None:
        return None
    return ScoreResults(ranked.probabilities, late(lambda: class_curves(ranked, result)))


def _size(sample: Sample) -> int:
    return len(sample.count) if sample.repeats is None else round(sample.repeats.sum())


def _pooled(sample: Sample) -> ConfusionMatrix:
    tp, fn, fp, tn = (each.sum() for each in sample.outcomes)
    table = [[tp, fn], [fp, tn * (sample.task is not Task.ENTITIES)]]
    return ConfusionMatrix.named(Matrix.from_rows(table), POOLED_LABELS)


def _slices(
    tally: UnitTally, options: Options, settings: Settings
) -> dict[str, dict[str, SliceResult]]:
    worse = {
        (tally.by[each.family].column, tally.by[each.family].values[each.index]): (each.metric,)
        for each in worse_than_rest(tally.sample, [by.codes for by in tally.by], settings)
    }
    by_unit = tally.scores.by_unit if tally.scores else None
    rankings = len(tally.labels) * sum(map(len, tally.slices.values()))
    ids = score_ids(() if by_unit is None else AREA_IDS, rankings, options, tally.task)

    def of_scores(part: Sample) -> Estimates:
        ranked = cache(lambda: scores.RankedLabels(part, by_unit))
        return OnDemand(ids, lambda id: scores.measure_scores(ranked(), settings)[id])

    return {
        column: {
            name: SliceResult(
                Rows(_size(part)),
                _pooled(part),
                Metrics(measure.measure_overall(part, settings), of_scores(part)),
                worse.get((column, name), ()),
            )
            for name, part in by.items()
        }
        for column, by in tally.slices.items()
    }


def _gaps(slices: Mapping[str, SliceResult], task: Task) -> dict[str, float]:
    gaps = {}
    for id in MAIN_SIDES[task]:
        values = [part.metrics[id].value for part in slices.values()]
        if len(defined := [value for value in values if value is not None]) > 1:
            gaps[id] = max(defined) - min(defined)
    return gaps


def _folds(tally: UnitTally, result: Evaluation, settings: Settings) -> FoldResults | None:
    if tally.fold is None:
        return None
    by_unit = tally.scores.by_unit if tally.scores else None
    measured = {}
    for name, part in tally.fold.split(tally.sample).items():
        ranked = None if by_unit is None else scores.RankedLabels(part, by_unit)
        measured[name] = _size(part), _metrics(part, ranked, settings)
    return folds.summarised(tally.fold.column, measured, result.metrics)


def _cautions(tally: UnitTally, result: Evaluation) -> Iterator[Message]:
    if any(cut.is_tuned_here for cut in tally.thresholds.values()):
        yield message("thresholds_chosen_on_this_data")
    if result.weighted:
        yield message("weighted")
    if tally.cluster and result.clusters and result.clusters.count < notes.FEW_CLUSTERS:
        yield notes.few_clusters(result.clusters)
    elif tally.rows.used < notes.FEW_CLUSTERS:
        yield message(
            "few_units", count=tally.rows.used, unit=tally.task.unit, least=notes.FEW_CLUSTERS
        )
    if tally.task is Task.MULTILABEL:
        yield from _empty_rows(tally.sample)
    yield from notes.undefined_rates(tally.labels, tally.sample.outcomes)
    yield from notes.binned(tally.scores)


def _empty_rows(sample: Sample) -> Iterator[Message]:
    """Say when rows that rightly get no label pull samples F1 down."""
    is_empty = np.bincount(sample.units.unit, minlength=len(sample.count)) == 0
    share = float(sample.count[is_empty].sum() / sample.count.sum())
    if share >= _NOTABLE_EMPTY_SHARE:
        yield message("empty_rows_score_zero", share=share)
