"""Compare several models' tallies with the baseline's."""

from reportgen.copying import replace
from reportgen.evaluation import leaderboard, verdicts
from reportgen.evaluation.estimates import differences, for_mcnemar, score_differences
from reportgen.evaluation.evaluate import evaluate
from reportgen.evaluation.folds import fold_differences
from reportgen.evaluation.frozen import late
from reportgen.evaluation.model import Comparison, Contrast, Evaluation, Metrics, Side, settings_of
from reportgen.evaluation.outcome import MAIN_SIDES
from reportgen.evaluation.requirements.judge import judge_comparison
from reportgen.evaluation.sides import overall_side, paired_sides
from reportgen.evaluation.wording import in_task
from reportgen.message import message
from reportgen.options import Options
from reportgen.stats.paired.differences import Changes, changes
from reportgen.tally import Models, Pairing
from reportgen.unit_tally import UnitModels


def compare(models: Models | UnitModels, options: Options) -> Comparison:
    without_rules = replace(options, require=())
    evaluations = {name: evaluate(tally, without_rules) for name, tally in models.tallies.items()}
    chosen = leaderboard.deciding_metric(options.metric, next(iter(evaluations.values())).task)
    ranked_by = chosen or leaderboard.default_metric(evaluations)
    result: Comparison = Comparison(
        baseline=next(iter(models.tallies)),
        models=evaluations,
        comparisons=late(
            lambda: {name: _contrast(result, models, name) for name in list(evaluations)[1:]}
        ),
        ranking=late(lambda: leaderboard.ranking(evaluations, ranked_by)),
        ranked_by=ranked_by,
        behind_best=late(lambda: _behind_best(result, models)),
        requirements=late(lambda: judge_comparison(result, options, models)),
        choices=models.choices,
        options=options,
    )
    if chosen:
        # Read now, so that a metric that cannot decide is refused at once.
        _ = result.comparisons
    return result


def _differences(
    result: Comparison, models: Models, old: str, new: str, pairing: Pairing
) -> Metrics:
    settings = settings_of(result.options, result.models[result.baseline].labels)
    tallies = models.tallies[old], models.tallies[new]
    by_score = score_differences(pairing.scores, *tallies, settings) if pairing.scores else {}
    of_both = result.models[old].metrics.keys() & result.models[new].metrics.keys()
    return Metrics(
        differences(pairing, result.task, settings),
        {metric_id: each for metric_id, each in by_score.items() if metric_id in of_both},
    )


def _paired(
    result: Comparison, models: Models | UnitModels, name: str
) -> tuple[Changes, Metrics, list[Side]]:
    """Return the samples that changed, the overall differences, and the sides."""
    baseline, model = result.models[result.baseline], result.models[name]
    settings = settings_of(result.options)
    if isinstance(models, UnitModels):
        from reportgen.evaluation.units import paired

        pair = models.tallies[result.baseline], models.tallies[name]
        found = paired.differences(*pair, settings)
        return paired.changes(*pair, settings), found, paired.sides(baseline, model, *pair, found)
    pairing = models.pairings[name]
    found = _differences(result, models, result.baseline, name, pairing)
    changed = changes(for_mcnemar(pairing, settings, by_class=False))
    return changed, found, paired_sides(baseline, model, pairing, found)


def _contrast(result: Comparison, models: Models | UnitModels, name: str) -> Contrast:
    baseline, model = result.models[result.baseline], result.models[name]
    alpha, challengers = settings_of(result.options).alpha, len(result.models) - 1
    changed, estimates, sides = _paired(result, models, name)
    metric, decider = result.ranked_by if result.options.metric else None, None
    if metric:
        leaderboard.require_difference(metric, name, estimates, result.task)
        decider = overall_side(baseline, model, metric, estimates)
    judged, said = verdicts.verdict(
        sides, alpha, name, result.baseline, metric=metric, decider=decider, challengers=challengers
    )
    if not (changed.fixed or changed.broken or result.task.has_units):
        said.append(message("same_samples_right"))
    if "roc_auc" in estimates and result.ranked_by != "roc_auc":
        said += verdicts.of_scores(overall_side(baseline, model, "roc_auc", estimates), alpha)
    return Contrast(
        tuple(in_task(each, result.task) for each in said),
        changed.fixed,
        changed.broken,
        changed.mcnemar_p,
        estimates,
        worse_classes=_classes(model, judged.losses),
        worse_slices=tuple(dict.fromkeys(side.slice for side in judged.losses if side.slice)),
        outcome=judged.outcome,
        gains=judged.gains,
        losses=judged.losses,
        folds=late(lambda: fold_differences(baseline, model)),
    )


def _classes(model: Evaluation, sides: tuple[Side, ...]) -> tuple[str, ...]:
    """Return the classes that these sides are about, leaving out sides within a slice."""
    of_rate = (
        dict(zip(MAIN_SIDES[model.task], model.labels, strict=True)) if model.is_binary else {}
    )
    labels = (of_rate.get(side.metric, side.label) for side in sides if not side.slice)
    return tuple(label for label in labels if label is not None)


def _behind_best(result: Comparison, models: Models | UnitModels) -> tuple[str, ...] | None:
    if len(result.models) < 3:
        return None
    (best, *others), metric = result.ranking, result.ranked_by
    settings = settings_of(result.options, result.models[result.baseline].labels)

    def p_against_best(name: str) -> float | None:
        if result.baseline in (best, name):
            other = name if best == result.baseline else best
            return result.comparisons[other].differences[metric].p
        if isinstance(models, UnitModels):
            from reportgen.evaluation.units import paired

            tallies = models.tallies[best], models.tallies[name]
            return paired.differences(*tallies, settings)[metric].p
        pairing = models.pair(best, name)
        of_labels = differences(pairing, result.task, replace(settings, only=metric))
        return (of_labels or _differences(result, models, best, name, pairing))[metric].p

    return leaderboard.behind_best({name: p_against_best(name) for name in others}, settings.alpha)
