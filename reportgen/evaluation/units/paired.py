"""Set two models against each other on the same units."""

from collections.abc import Iterator, Mapping

from reportgen.copying import replace
from reportgen.evaluation.model import Evaluation, Metrics, Side, settings_of
from reportgen.evaluation.outcome import CLASS_SIDES, MAIN_SIDES
from reportgen.evaluation.sides import side_of
from reportgen.stats.estimate import Estimate
from reportgen.stats.paired.differences import Changes
from reportgen.stats.settings import Settings
from reportgen.stats.units import paired, scores
from reportgen.task import Task
from reportgen.unit_tally import UnitTally


def differences(old: UnitTally, new: UnitTally, settings: Settings) -> Metrics:
    of_counts = paired.differences(old.sample, new.sample, settings)
    if old.ranked and new.ranked:
        return Metrics(of_counts, scores.score_differences(old.ranked, new.ranked, settings))
    return Metrics(of_counts)


def changes(old: UnitTally, new: UnitTally, settings: Settings) -> Changes:
    """Count and test the units that only one model has wholly right."""
    counted = paired.changes(old.sample, new.sample)
    # In any task, that share is what multilabel data calls subset accuracy.
    before, after = (replace(each.sample, task=Task.MULTILABEL) for each in (old, new))
    p = paired.differences(before, after, settings)["subset_accuracy"].p
    return Changes(counted.fixed, counted.broken, 1.0 if p is None else p)


def sides(
    baseline: Evaluation,
    model: Evaluation,
    old: UnitTally,
    new: UnitTally,
    overall: Mapping[str, Estimate],
) -> list[Side]:
    """Return the sides that both models define: overall, of each class and in each slice."""
    settings, of_class = settings_of(model.options), CLASS_SIDES[model.task]

    def every() -> Iterator[Side | None]:
        for id in MAIN_SIDES[model.task]:
            yield side_of(id, baseline.metrics, model.metrics, overall[id].p, None)
        by_class = paired.class_differences(old.sample, new.sample, settings)
        for label, change in zip(model.labels, by_class, strict=True):
            before, after = (each.classes[label].metrics for each in (baseline, model))
            side = side_of(of_class, before, after, change[of_class].p, None)
            yield side and replace(side, label=label)
        for column, by in new.slices.items():
            for name, part in by.items():
                change = paired.differences(old.slices[column][name], part, settings)
                before, after = (each.slices[column][name].metrics for each in (baseline, model))
                for id in MAIN_SIDES[model.task]:
                    yield side_of(id, before, after, change[id].p, (column, name))

    return list(filter(None, every()))
