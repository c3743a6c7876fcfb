"""Compute unpaired differences, and list the sides that a verdict against a baseline weighs."""

from collections.abc import Iterator

from reportgen.evaluation.model import Evaluation, Metrics, Side, SliceResult, settings_of
from reportgen.evaluation.outcome import CLASS_SIDES, MAIN_SIDES
from reportgen.stats.estimate import Estimates
from reportgen.stats.intervals.proportion import BinomialCounts, proportion
from reportgen.stats.intervals.unpaired import difference
from reportgen.stats.metrics.of_matrix import ORDINAL_IDS
from reportgen.task import Task


def comparable(metrics: Metrics, old: Evaluation, new: Evaluation) -> Metrics:
    """Keep those of the baseline's metrics that mean the same in both results."""
    unlike = {"fbeta"} if old.options.beta != new.options.beta else set()
    if old.labels != new.labels:
        unlike.update(ORDINAL_IDS)
    return Metrics({key: each for key, each in metrics.items() if key not in unlike})


def differences(old: Estimates, new: Estimates, z: float) -> Metrics:
    """Return new minus old, for each metric that both have."""
    before = dict(old)
    return Metrics({key: difference(before[key], new[key], z) for key in new if key in before})


def side(
    metric_id: str,
    old: Estimates,
    new: Estimates,
    z: float,
    label: str | None = None,
    place: tuple[str, str] | None = None,
) -> Side | None:
    """Return one metric as a side, or None where either lacks a value."""
    before, after = old.get(metric_id), new.get(metric_id)
    if not (before and after) or before.value is None or after.value is None:
        return None
    return Side(metric_id, before.value, after.value, difference(before, after, z).p, label, place)


def unpaired_sides(old: Evaluation, new: Evaluation) -> list[Side]:
    """Return the sides that both define: overall, of each class and in each slice."""
    z, main = settings_of(new.options).z, MAIN_SIDES[new.task]
    # A slice's matrix alone gives intervals only where its samples are plain and independent.
    are_plain = not any(each.weighted or each.clusters for each in (old, new))

    def every() -> Iterator[Side | None]:
        yield from (side(key, old.metrics, new.metrics, z) for key in main)
        for label in () if new.is_binary else new.labels:
            before, after = (each.classes[label].metrics for each in (old, new))
            yield side(CLASS_SIDES.get(new.task, "recall"), before, after, z, label)
        for column, by in new.slices.items():
            for name, part in by.items():
                if (earlier := old.slices.get(column, {}).get(name)) is None:
                    continue
                place = column, name
                yield from (
                    side(key, earlier.metrics, part.metrics, z, None, place) for key in main
                )
                if new.task is Task.MULTICLASS and are_plain:
                    were, are = _recalls(earlier, old), _recalls(part, new)
                    for label in filter(were.__contains__, are):
                        yield side("recall", were[label], are[label], z, label, place)

    return list(filter(None, every()))


def _recalls(part: SliceResult, result: Evaluation) -> dict[str, Estimates]:
    settings, counts = settings_of(result.options), part.matrix.outcomes
    return {
        label: {"recall": proportion(BinomialCounts(right, missed), settings)}
        for label, right, missed in zip(result.labels, counts.tp, counts.fn, strict=False)
        if right or missed
    }
