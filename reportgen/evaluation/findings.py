"""Say what the numbers show. A difference is claimed only where a test supports it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from enum import IntEnum, auto
from itertools import count
from typing import Any

from reportgen.evaluation import miscalibration, segments
from reportgen.evaluation.model import Evaluation, Finding, SliceResult, slice_name
from reportgen.message import MOST_NAMED_SLICES, Message, message
from reportgen.stats.arrays import divide
from reportgen.stats.confusions import error_total, majority_class, mix_ups, weakest_classes
from reportgen.stats.estimate import Estimate
from reportgen.stats.matrix import NO_ANSWER
from reportgen.tally import SEGMENTS, Tally

FEW_SAMPLES = 10


class Severity(IntEnum):
    """Findings are listed in this order. Those of one severity keep the order they were made in."""

    INVALID = auto()  # The results cannot be taken at face value.
    FAILING_PART = auto()  # A slice or a class is shown to do worse than the rest.
    FAILING_WHOLE = auto()  # The model as a whole falls short, as when it is miscalibrated.
    THIN_EVIDENCE = auto()
    REMARK = auto()
    REASSURANCE = auto()
    CONSEQUENCE = auto()


# A finding that is not listed here has the severity of its kind.
_SEVERITIES = {
    "labels_reversed": Severity.INVALID,
    "labels_mixed_up": Severity.INVALID,
    "scores_reversed": Severity.INVALID,
    "one_actual_class": Severity.INVALID,
    "nothing_predicted": Severity.INVALID,
    "nothing_found": Severity.INVALID,
    "unpredicted": Severity.FAILING_PART,
    "lowest_clearly": Severity.FAILING_PART,
    "shifted": Severity.FAILING_PART,
    "shifted_once": Severity.FAILING_PART,
    "weak_segment": Severity.FAILING_PART,
    "weak_segment_weighted": Severity.FAILING_PART,
    "worse_slices": Severity.FAILING_PART,
    "weakest_class": Severity.FAILING_PART,
    "weakest_class_weighted": Severity.FAILING_PART,
    "too_few": Severity.THIN_EVIDENCE,
    "too_few_clusters": Severity.THIN_EVIDENCE,
    "too_few_weighted": Severity.THIN_EVIDENCE,
    "too_few_multilabel": Severity.THIN_EVIDENCE,
    "too_few_entities": Severity.THIN_EVIDENCE,
    "too_few_masks": Severity.THIN_EVIDENCE,
    "beats_majority": Severity.REASSURANCE,
    "no_worse_slice": Severity.REASSURANCE,
}
_SEVERITY_OF_KIND = {
    "alarm": Severity.FAILING_WHOLE,
    "remark": Severity.REMARK,
    "consequence": Severity.CONSEQUENCE,
}


def findings(result: Evaluation, tally: Tally) -> tuple[Finding, ...]:
    by_class = _two_classes if result.is_binary else _many_classes
    found = (
        *_worse_than_chance(result),
        *_against_majority(result),
        *segments.findings(result, tally.search),
        *of_slices(result, has_segments=tally.search is not None),
        *by_class(result),
        *miscalibration.findings(result, tally),
        *_too_few(tally),
        *_costs(result),
        *_other_population(result),
    )
    return tuple(sorted(found, key=severity))


def severity(finding: Finding) -> Severity:
    return _SEVERITIES.get(finding.code, _SEVERITY_OF_KIND[finding.kind])


def alarm(code: str, /, **params: Any) -> Finding:
    return Finding(code, params, kind="alarm")


def remark(code: str, /, **params: Any) -> Finding:
    return Finding(code, params, kind="remark")


def _consequence(code: str, /, **params: Any) -> Finding:
    return Finding(code, params, kind="consequence")


def below(estimate: Estimate, limit: float | None) -> bool:
    return estimate.high is not None and limit is not None and estimate.high < limit


def _worse_than_chance(result: Evaluation) -> Iterator[Finding]:
    if below(result.metrics["mcc"], 0):
        yield alarm("labels_reversed" if result.is_binary else "labels_mixed_up")
    else:
        yield from reversed_scores(result)


def reversed_scores(result: Evaluation) -> Iterator[Finding]:
    if "roc_auc" in result.metrics and below(result.metrics["roc_auc"], 0.5):
        yield alarm("scores_reversed")


def _against_majority(result: Evaluation) -> Iterator[Finding]:
    accuracy, baseline = (result.metrics[name] for name in ("accuracy", "no_information_rate"))
    label = result.labels[majority_class(result.matrix)]
    if baseline.value is None or baseline.value == 1:
        yield alarm("one_actual_class", label=label, accuracy=accuracy.value or 0)
    elif baseline.p is not None and baseline.p < 1 - result.options.confidence:
        yield remark("beats_majority", label=label, share=baseline.value, p=baseline.p)
    else:
        code = "below_majority" if below(accuracy, baseline.value) else "not_above_majority"
        beats_chance = (result.metrics["mcc"].low or 0) > 0
        code += "_above_chance" * beats_chance
        yield alarm(code, label=label, share=baseline.value)


def _two_classes(result: Evaluation) -> Iterator[Finding]:
    tp, fn, fp, tn = result.matrix.outcomes_of(0)
    labels = {"positive": result.labels[0], "negative": result.labels[1]}
    if tp + fn and tn + fp and result.weighted:
        yield remark("finds_weight", found=tp / (tp + fn), alarmed=fp / (tn + fp), **labels)
    elif tp + fn and tn + fp:
        yield remark("finds", tp=tp, positives=tp + fn, fp=fp, negatives=tn + fp, **labels)
    rates = [result.metrics[name] for name in ("recall", "specificity")]
    for weak, strong in ((0, 1), (1, 0)):
        if below(rates[weak], rates[strong].low):
            yield remark(
                "weaker_class",
                weak=result.labels[weak],
                weak_rate=rates[weak].value,
                strong=result.labels[strong],
                strong_rate=rates[strong].value,
            )


def _many_classes(result: Evaluation) -> Iterator[Finding]:
    if errors := error_total(result.matrix):
        yield from _weakest(result)
        yield from _largest_mix_ups(result, errors)
    else:
        yield remark("all_correct")


def _weakest(result: Evaluation) -> Iterator[Finding]:
    weakest, *others = weakest_classes(result.matrix)
    if not others:
        return
    recall = [each.metrics["recall"] for each in result.classes.values()]
    tp, fn, _, _ = result.matrix.outcomes_of(weakest)
    params = {"label": result.labels[weakest], "recall": tp / (tp + fn)}
    params |= {} if result.weighted else {"found": tp, "samples": tp + fn}
    weighted = "_weighted" * result.weighted
    if rivals := sum(not below(recall[weakest], recall[other].low) for other in others):
        yield remark(f"lowest_recall{weighted}", count=rivals, **params)
    else:
        yield alarm(f"weakest_class{weighted}", **params)


def _largest_mix_ups(result: Evaluation, errors: float) -> Iterator[Finding]:
    largest, names = mix_ups(result.matrix, 2), (*result.labels, NO_ANSWER)
    share = sum(mix_up.samples for mix_up in largest) / errors
    if len(largest) == 2 and share >= 0.25 and largest[1].samples > errors / result.rows.used:
        first, second = largest
        yield remark(
            "two_mix_ups_weighted" if result.weighted else "two_mix_ups",
            first=names[first.actual],
            first_as=names[first.predicted],
            second=names[second.actual],
            second_as=names[second.predicted],
            share=share,
            errors=errors,
        )


def _shifts(result: Evaluation) -> Iterator[Finding]:
    for column, trend in result.trends.items():
        for shift in trend.shifts:
            code = "shifted_once" if shift.first == shift.last else "shifted"
            yield alarm(code, column=column, **vars(shift))


def _worst_first(parts: Mapping[str, SliceResult]) -> list[Message]:
    """List each worse slice once, from the lowest value up.

    Where a sentence cannot name them all, each metric's lowest comes before any second lowest.
    """
    shortfalls = sorted(
        (part.metrics[metric].value or 0.0, metric, name)
        for name, part in parts.items()
        for metric in part.worse_in
    )
    if len({name for *_, name in shortfalls}) > MOST_NAMED_SLICES:
        places: dict[str, Iterator[int]] = defaultdict(count)
        shortfalls.sort(key=lambda shortfall: next(places[shortfall[1]]))
    listed: dict[str, Message] = {}
    for value, metric, name in shortfalls:
        listed.setdefault(name, message("slice_value", slice=name, metric=metric, value=value))
    return list(listed.values())


def of_slices(result: Evaluation, *, has_segments: bool = False) -> Iterator[Finding]:
    """Name the slices that are shown to be worse. Segments have findings of their own."""
    shifted = list(_shifts(result))
    yield from shifted
    columns = dict(result.slices)
    if has_segments:
        columns.pop(SEGMENTS, None)
    parts = {slice_name(at, name): part for at, by in columns.items() for name, part in by.items()}
    worse = _worst_first(parts)
    # A column of one slice has no rest to be tested against.
    tested = sum(len(by) for by in columns.values() if len(by) > 1)
    if worse:
        yield alarm("worse_slices", tested=tested, slices=worse)
    elif tested and not shifted:
        yield remark("no_worse_slice", tested=tested)


def _too_few(tally: Tally) -> Iterator[Finding]:
    matrix = tally.matrix
    if tally.clustered:
        found = tally.clustered.cells.units.with_class
        if few := [tally.labels[at] for at, size in enumerate(found) if 0 < size < FEW_SAMPLES]:
            named = {"labels": few, "column": tally.clustered.clusters.column}
            yield alarm("too_few_clusters", count=len(few), least=FEW_SAMPLES, **named)
            return
    squares = matrix.outcome_squared_weights.tp + matrix.outcome_squared_weights.fn
    # This is Kish's effective sample size, which without weights is the count.
    support = (matrix.support * divide(matrix.support, squares, 0)).round(6)
    if few := [tally.labels[at] for at, size in enumerate(support) if 0 < size < FEW_SAMPLES]:
        code = "too_few_weighted" if matrix.is_weighted else "too_few"
        yield alarm(code, labels=few, count=len(few), least=FEW_SAMPLES)


def _costs(result: Evaluation) -> Iterator[Finding]:
    if not (result.cost and result.options.costs):
        return
    cost, (fp, fn) = result.cost.per_sample, result.options.costs
    code = "expected_cost" if cost.low is None else "expected_cost_between"
    yield _consequence(code, fp=fp, fn=fn, cost=cost.value, low=cost.low, high=cost.high)
    for row in result.scores.thresholds if result.scores else ():
        if "cheapest" in row.purposes:
            code = "cheapest_without_positives" if row.threshold is None else "cheapest_threshold"
            yield _consequence(code, threshold=row.threshold, cost=row.cost)


def _other_population(result: Evaluation) -> Iterator[Finding]:
    if result.at_prevalence:
        yield _consequence(
            "at_prevalence", prevalence=result.options.prevalence, **result.at_prevalence
        )
