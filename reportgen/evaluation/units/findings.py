"""Say what the numbers of a task with units show."""

from collections.abc import Iterator

from reportgen.evaluation.findings import (
    FEW_SAMPLES,
    alarm,
    below,
    of_slices,
    remark,
    reversed_scores,
    severity,
)
from reportgen.evaluation.model import Evaluation, Finding
from reportgen.evaluation.outcome import CLASS_SIDES
from reportgen.evaluation.units.order import weakest_first
from reportgen.evaluation.wording import in_task
from reportgen.stats.arrays import Floats, sums
from reportgen.stats.confusions import mix_ups
from reportgen.stats.matrix import Matrix, Outcomes
from reportgen.stats.units.sample import Sample


def findings(result: Evaluation, sample: Sample) -> tuple[Finding, ...]:
    outcomes, draws = sample.outcomes, sample.draws
    has_class = draws.outcomes[:2].any(axis=0)
    holding = sums(draws.label, sample.copies[draws.unit] * has_class, draws.size)
    found = [*reversed_scores(result), *of_slices(result)]
    if not (outcomes.fn.any() or outcomes.fp.any()):
        found.append(remark("all_correct"))
    elif not (outcomes.tp.any() or outcomes.fp.any()):
        found.append(alarm("nothing_predicted"))
    elif not outcomes.tp.any():
        found.append(alarm("nothing_found"))
    else:
        found += [*_weakest(result, outcomes), *_entity_errors(result), *_mix_up(result)]
    if few := [result.labels[at] for at in ((holding > 0) & (holding < FEW_SAMPLES)).nonzero()[0]]:
        named = {"labels": few, "count": len(few), "least": FEW_SAMPLES}
        if result.clusters and sample.cluster is not None:
            found.append(alarm("too_few_clusters", column=result.clusters.column, **named))
        else:
            found.append(alarm(f"too_few_{result.task}", **named))
    return tuple(in_task(each, result.task) for each in sorted(found, key=severity))


def weakest_actual(outcomes: Outcomes[Floats]) -> list[int]:
    """List the actual classes, weakest first."""
    tp, fn, fp = (each.tolist() for each in outcomes[:3])
    return [at for at in weakest_first(zip(tp, fn, fp, strict=True)) if tp[at] + fn[at]]


def _weakest(result: Evaluation, outcomes: Outcomes[Floats]) -> Iterator[Finding]:
    """Name the classes that are never predicted, or else the weakest."""
    order = weakest_actual(outcomes)
    if unused := [result.labels[at] for at in order if not outcomes.tp[at] + outcomes.fp[at]]:
        yield alarm("unpredicted", labels=unused, count=len(unused))
    elif len(order) > 1:
        metric = CLASS_SIDES[result.task]
        own, *others = (result.classes[result.labels[at]].metrics[metric] for at in order)
        params = {"label": result.labels[order[0]], "metric": metric, "value": own.value}
        if own.high is None:
            yield remark("lowest_unbounded", **params)
        elif rivals := sum(not below(own, other.low) for other in others):
            yield remark("lowest_among", count=rivals, **params)
        else:
            yield alarm("lowest_clearly", **params)


def _entity_errors(result: Evaluation) -> Iterator[Finding]:
    if (errors := result.entity_errors) is None:
        return
    missed = errors.wrong_boundary + errors.wrong_type + errors.both + errors.missed
    if missed:
        yield remark(
            "entity_errors",
            errors=missed,
            entities=missed + errors.correct,
            boundary=errors.wrong_boundary,
            type=errors.wrong_type,
            both=errors.both,
            missed=errors.missed,
        )


def _mix_up(result: Evaluation) -> Iterator[Finding]:
    """Name the commonest swap of two classes, unless it is no more than one sample's worth."""
    cells, size = result.matrix, len(result.labels)
    kept = (cells.actual < size) & (cells.predicted < size)
    between = Matrix(size, cells.actual[kept], cells.predicted[kept], cells.count[kept])
    for actual, predicted, count in mix_ups(between, 1):
        support = result.classes[result.labels[actual]].support
        if result.weighted or count > 1:
            yield remark(
                "swap_weighted" if result.weighted else f"swap_{result.task}",
                actual=result.labels[actual],
                predicted=result.labels[predicted],
                amount=count,
                share=count / support,
            )
