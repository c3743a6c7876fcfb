"""Give results their verdict against a baseline, by the rules of a comparison."""

from reportgen.errors import OptionError
from reportgen.evaluation import verdicts
from reportgen.evaluation.baseline.differences import comparable, differences, side, unpaired_sides
from reportgen.evaluation.baseline.likeness import doubts, refuse_unlike
from reportgen.evaluation.leaderboard import able_to_decide, deciding_metric
from reportgen.evaluation.model import Baseline, Evaluation, settings_of
from reportgen.evaluation.wording import in_task


def contrast(old: Evaluation, new: Evaluation, name: str, metric: str | None) -> Baseline:
    """Set `new` against the baseline `old`. `metric`, if given, decides alone."""
    refuse_unlike(old, new, name)
    settings, own = settings_of(new.options), comparable(old.metrics, old, new)
    alpha, z = settings.alpha, settings.z
    changes, sides = differences(own, new.metrics, z), unpaired_sides(old, new)
    is_named = new.source.sha256 and new.source.name != name
    names = new.source.name if is_named else "This model", name
    metric = deciding_metric(metric, new.task)
    # `in changes` would also find a synonym.
    if metric and metric not in list(changes):
        raise OptionError(
            f"--metric {metric} is not in both these results and the baseline. These can "
            f"decide: {able_to_decide(changes)}."
        )
    decider = side(metric, own, new.metrics, z) if metric else None
    judged, said = verdicts.verdict(sides, alpha, *names, metric=metric, decider=decider)
    if metric != "roc_auc":
        said += verdicts.of_scores(side("roc_auc", own, new.metrics, z), alpha)
    return Baseline(
        name=name,
        outcome=judged.outcome,
        verdict=tuple(in_task(each, new.task) for each in said),
        differences=changes,
        gains=judged.gains,
        losses=judged.losses,
        notes=tuple(doubts(old, new)),
        metric=metric,
        rows=old.rows,
        metrics=own,
        classes={label: comparable(old.classes[label].metrics, old, new) for label in new.labels},
    )
