"""List the sides on which two models are compared on the same samples."""

from collections.abc import Iterator, Mapping

from reportgen.copying import replace
from reportgen.evaluation.estimates import differences, for_mcnemar
from reportgen.evaluation.model import Evaluation, Metrics, Side, settings_of
from reportgen.evaluation.outcome import MAIN_SIDES
from reportgen.stats.estimate import Estimate
from reportgen.stats.paired.sides import shares_right
from reportgen.tally import Pairing
from reportgen.task import Task


def paired_sides(
    baseline: Evaluation, model: Evaluation, pairing: Pairing, changes: Mapping[str, Estimate]
) -> list[Side]:
    """Return the sides that have samples. `changes` are the overall differences."""
    overall = (overall_side(baseline, model, each, changes) for each in MAIN_SIDES[model.task])
    sides = [side for side in overall if side]
    if not model.is_binary:
        sides += _recalls(model, pairing, None)
    for column, by in pairing.slices.items():
        for value in by:
            sides += _of_slice(baseline, model, pairing.within(column, value), (column, value))
    return sides


def overall_side(
    baseline: Evaluation, model: Evaluation, metric_id: str, changes: Mapping[str, Estimate]
) -> Side | None:
    """Return one metric as a side, or None where it is undefined for either model."""
    return side_of(metric_id, baseline.metrics, model.metrics, changes[metric_id].p, None)


def side_of(
    metric_id: str, old: Metrics, new: Metrics, p: float | None, place: tuple[str, str] | None
) -> Side | None:
    before, after = old[metric_id].value, new[metric_id].value
    if before is None or after is None:
        return None
    return Side(metric_id, before, after, p, slice=place)


def _recalls(model: Evaluation, pairing: Pairing, place: tuple[str, str] | None) -> Iterator[Side]:
    joint = for_mcnemar(pairing, settings_of(model.options), by_class=True)
    for index, share in shares_right(joint, by_class=True).items():
        if model.is_binary:
            yield Side(MAIN_SIDES[Task.BINARY][index], *share, slice=place)
        else:
            yield Side("recall", *share, label=model.labels[index], slice=place)


def _of_slice(
    baseline: Evaluation, model: Evaluation, pairing: Pairing, place: tuple[str, str]
) -> Iterator[Side]:
    yield from _recalls(model, pairing, place)
    if model.is_binary:
        return
    column, value = place
    settings = settings_of(model.options, model.labels)
    joint = for_mcnemar(pairing, settings, by_class=False)
    for share in shares_right(joint, by_class=False).values():
        yield Side("accuracy", *share, slice=place)
        old, new = (each.slices[column][value].metrics for each in (baseline, model))
        change = differences(pairing, model.task, replace(settings, only="macro_f1"))
        if side := side_of("macro_f1", old, new, change["macro_f1"].p, place):
            yield side
