"""Turn one model's tally into its results. Each part is computed when it is first read."""

from collections.abc import Mapping
from functools import partial

from reportgen.copying import replace
from reportgen.errors import OptionError
from reportgen.evaluation import estimates, findings, notes, scores
from reportgen.evaluation.confusion_matrix import ConfusionMatrix
from reportgen.evaluation.folds import fold_results
from reportgen.evaluation.frozen import LateMap, late
from reportgen.evaluation.model import (
    ClassResult,
    Cost,
    Evaluation,
    Metrics,
    SliceResult,
    settings_of,
)
from reportgen.evaluation.requirements.judge import judge_model
from reportgen.evaluation.slice_scores import score_ids
from reportgen.evaluation.trends import trends
from reportgen.options import Options, flag_of
from reportgen.stats import decisions, slices
from reportgen.stats.confusions import weakest_classes
from reportgen.stats.estimate import Estimate
from reportgen.stats.ranking import Scores
from reportgen.stats.settings import Settings
from reportgen.tally import SEGMENTS, Classes, Tally
from reportgen.task import Task
from reportgen.unit_tally import UnitTally

_NOT_WITH_UNITS = ("cost_fp", "cost_fn", "prevalence", "ordinal", "matrix", "tp", "fn", "fp", "tn")


def check_options(options: Options) -> None:
    """Refuse the conflicts between options that show before any data is read."""
    if options.task:
        refuse_inapplicable(Task(options.task), options)
    if (options.cost_fp is None) != (options.cost_fn is None):
        raise OptionError("A cost needs its counterpart: give both --cost-fp and --cost-fn.")


def refuse_inapplicable(task: Task, options: Options) -> None:
    given = options.changed() if task.has_units else {}
    if flags := [flag_of(name) for name in _NOT_WITH_UNITS if name in given]:
        raise OptionError(
            f"{flags[0]} needs one class per sample, so it does not apply to the task {task}. "
            f"Leave out {', '.join(flags)}."
        )


def evaluate(tally: Tally | UnitTally, options: Options) -> Evaluation:
    if isinstance(tally, UnitTally):
        from reportgen.evaluation.units.evaluate import evaluate_units

        return evaluate_units(tally, options)
    if tally.task is not Task.BINARY and (options.costs or options.prevalence is not None):
        raise OptionError("Costs and --prevalence need a positive class. Name one with --positive.")
    settings, every = settings_of(options, tally.labels), tally.all_classes
    result: Evaluation = Evaluation(
        task=tally.task,
        rows=tally.rows,
        weighted=tally.matrix.is_weighted,
        clusters=tally.clustered.clusters if tally.clustered else None,
        labels=tally.labels,
        positive_guessed=tally.positive_guessed,
        threshold=late(lambda: scores.rounded_threshold(tally)),
        matrix=ConfusionMatrix.named(tally.matrix, tally.labels),
        metrics=late(lambda: _metrics(tally, settings)),
        classes=late(lambda: _classes(tally, result, settings)),
        slices=late(lambda: _slices(tally, options, settings)),
        gaps=late(lambda: _gaps(tally)),
        trends=late(lambda: trends(tally, result)),
        folds=late(lambda: fold_results(tally, result.metrics, settings)) if tally.folds else None,
        cost=late(lambda: _cost(tally, options, settings)),
        at_prevalence=late(lambda: _at_prevalence(tally, options, settings)),
        requirements=late(lambda: judge_model(result, options, tally)),
        findings=late(lambda: findings.findings(result, tally)),
        notes=late(lambda: notes.notes(tally)),
        source=tally.source,
        choices=tally.choices,
        options=options,
        scores=late(lambda: scores.score_results(tally, result)),
        all_classes=ConfusionMatrix.named(every.matrix, every.labels) if every else None,
        weakest_class=late(lambda: _weakest_class(tally, options)),
    )
    return result


def _metrics(tally: Tally, settings: Settings) -> Metrics:
    of_scores = estimates.of_all_scores(tally, settings)
    if tally.clustered:
        return Metrics(estimates.of_matrix(tally, settings), of_scores)
    whole, bare = (
        LateMap(partial(estimates.of_matrix, tally, each))
        for each in (settings, replace(settings, needs_limits=False))
    )
    return Metrics(whole, of_scores, bare=Metrics(bare, of_scores))


def _classes(tally: Tally, result: Evaluation, settings: Settings) -> dict[str, ClassResult]:
    of_counts = estimates.of_classes(tally, settings)
    of_scores: Mapping[int, Mapping[str, Estimate]]
    if tally.ranking:
        # The positive class's are the overall ones, and ROC AUC is the same from either side.
        auc = {"roc_auc": result.metrics["roc_auc"]}
        of_scores = {0: auc | {"average_precision": result.metrics["average_precision"]}, 1: auc}
    else:
        of_scores = estimates.of_class_scores(tally, settings)
    support = tally.matrix.support.tolist()
    return {
        label: ClassResult(support[index], Metrics(of_counts[index], of_scores.get(index, {})))
        for index, label in enumerate(tally.labels)
    }


def _slices(
    tally: Tally, options: Options, settings: Settings
) -> dict[str, dict[str, SliceResult]]:
    # A family is the slices of one column, each of which is tested against the others.
    families = [[part.matrix for part in by.values()] for by in tally.slices.values()]
    clustered = tally.clustered.slices if tally.clustered else {}
    cells = [[clustered[at][name] for name in by] for at, by in tally.slices.items() if clustered]
    worse: dict[tuple[int, int], tuple[str, ...]] = {}
    if tally.search and SEGMENTS in tally.slices:
        # Segments were picked for their errors, so only the search's own test holds for them.
        at = list(tally.slices).index(SEGMENTS)
        families[at] = []
        worse = {(at, index): ("accuracy",) for index in range(len(tally.search.segments))}
    for shortfall in slices.worse_than_rest(families, tally.task, settings, cells):
        place = shortfall.family, shortfall.index
        worse[place] = (*worse.get(place, ()), shortfall.metric)
    rankings = sum(int((each.support > 0).sum()) for family in families for each in family)
    available = slices.SCORE_IDS if tally.scores and tally.scores.probabilities else slices.AREA_IDS
    ids = score_ids(available, rankings, options, tally.task)
    results = {}
    for family, (column, by) in enumerate(tally.slices.items()):
        measured = estimates.of_slices(tally, column, settings)
        results[column] = {
            name: SliceResult(
                part.rows,
                ConfusionMatrix.named(part.matrix, tally.labels),
                Metrics(measured[index], estimates.of_slice_scores(part, ids, settings)),
                worse.get((family, index), ()),
            )
            for index, (name, part) in enumerate(by.items())
        }
    return results


def _gaps(tally: Tally) -> dict[str, dict[str, float]]:
    return {
        column: slices.gaps([part.matrix for part in by.values()], tally.task)
        for column, by in tally.slices.items()
    }


def _cost(tally: Tally, options: Options, settings: Settings) -> Cost | None:
    if options.costs is None:
        return None
    per_sample = decisions.expected_cost(
        tally.matrix, *options.costs, settings, tally.cluster_cells
    )
    return Cost(per_sample, scores.cheapest(tally, options.costs))


def _at_prevalence(tally: Tally, options: Options, settings: Settings) -> Metrics | None:
    if options.prevalence is None:
        return None
    return Metrics(
        decisions.at_prevalence(tally.matrix, options.prevalence, settings, tally.cluster_cells)
    )


def _weakest_class(tally: Tally, options: Options) -> Evaluation | None:
    if tally.task is Task.BINARY:
        return None
    index = weakest_classes(tally.matrix)[0]
    label, ranked = tally.labels[index], None
    if tally.scores and index in tally.scores.rankings:
        # One class's ranking may be merged, which keeps its curves but not its calibration.
        ranked = Scores({0: tally.scores.rankings[index]}, False, bin_width=tally.scores.bin_width)
    against_rest = replace(
        tally,
        task=Task.BINARY,
        labels=(label, f"not {label}"),
        matrix=tally.matrix.against_rest(index),
        all_classes=Classes(tally.labels, tally.matrix),
        slices={},
        folds=None,
        search=None,
        scores=ranked,
        clustered=tally.clustered and tally.clustered.against_rest(index),
    )
    return evaluate(against_rest, replace(options, require=(), ordinal=False))
