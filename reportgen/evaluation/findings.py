"""Plain sentences on what the numbers show. A difference is claimed only where a test holds."""

from collections.abc import Iterator

from reportgen.evaluation import numbers
from reportgen.evaluation.confusions import error_total, majority_class, mix_ups, weakest_classes
from reportgen.evaluation.names import abridged, joined, named
from reportgen.evaluation.numbers import amount, counted, percent
from reportgen.evaluation.results import Evaluation
from reportgen.reading.tally import NO_ANSWER
from reportgen.stats.estimate import Estimate

FEW_SAMPLES = 10


def findings(evaluation: Evaluation) -> tuple[str, ...]:
    names = [named(name) for name in abridged([*evaluation.labels, NO_ANSWER])]
    by_class = _many_classes if evaluation.positive is None else _two_classes
    return (
        *_reversed(evaluation),
        *_baseline(evaluation, names),
        *by_class(evaluation, names),
        *_slices(evaluation),
        *_too_few(evaluation, names),
    )


def _below(estimate: Estimate, limit: float | None) -> bool:
    return estimate.high is not None and limit is not None and estimate.high < limit


def _reversed(evaluation: Evaluation) -> Iterator[str]:
    metrics = evaluation.metrics
    if _below(metrics["mcc"], 0):
        if evaluation.positive is None:
            yield (
                "The predictions agree with the labels less than chance would. "
                "Check that both columns name the classes in the same way."
            )
        else:
            yield (
                "The labels look reversed: the predictions do worse than chance. "
                "Check that both columns name the classes in the same way."
            )
    elif "roc_auc" in metrics and _below(metrics["roc_auc"], 0.5):
        yield "The scores rank worse than chance. Check which class they belong to."


def _baseline(evaluation: Evaluation, names: list[str]) -> Iterator[str]:
    accuracy, baseline = (evaluation.metrics[name] for name in ("accuracy", "no_information_rate"))
    majority = names[majority_class(evaluation.matrix)]
    if baseline.value is None or baseline.value == 1:
        yield f"Every sample is {majority}, so the data cannot show how other classes are treated."
        return
    always = f"always predicting {majority}, which would score {percent(baseline.value)}"
    if baseline.p is not None and baseline.p < 1 - evaluation.options.confidence:
        yield f"Accuracy beats {always} ({numbers.p_value(baseline.p)})."
        return
    verdict = "is below that of" if _below(accuracy, baseline.value) else "is not shown to beat"
    mcc = evaluation.metrics["mcc"]
    informed = mcc.low is not None and mcc.low > 0
    yield f"Accuracy {verdict} {always}." + informed * " The predictions still beat chance."


def _two_classes(evaluation: Evaluation, names: list[str]) -> Iterator[str]:
    tp, fn, fp, tn = evaluation.matrix.outcomes_of(0)
    if tp + fn and tn + fp:
        yield (
            f"The model finds {amount(tp)} of {amount(tp + fn)} {names[0]}, and raises "
            f"{counted(fp, 'false alarm') if fp else 'no false alarm'} among "
            f"{amount(tn + fp)} {names[1]}."
        )
    rates = [evaluation.metrics[name] for name in ("recall", "specificity")]
    for weak, strong in ((0, 1), (1, 0)):
        if _below(rates[weak], rates[strong].low):
            weak_rate, strong_rate = (percent(rates[side].value or 0) for side in (weak, strong))
            yield (
                f"It is weaker on {names[weak]}, with {weak_rate} right, than on "
                f"{names[strong]}, with {strong_rate}."
            )


def _many_classes(evaluation: Evaluation, names: list[str]) -> Iterator[str]:
    matrix = evaluation.matrix
    errors = error_total(matrix)
    if not errors:
        yield "Every prediction is correct."
        return
    weakest, *others = weakest_classes(matrix)
    if others:
        recall = [result.metrics["recall"] for result in evaluation.classes.values()]
        tp, fn, _, _ = matrix.outcomes_of(weakest)
        found = f"{amount(tp)} of {amount(tp + fn)} ({percent(tp / (tp + fn))})"
        rivals = sum(not _below(recall[weakest], recall[other].low) for other in others)
        if rivals:
            yield (
                f"The lowest recall is {found}, for {names[weakest]}, though its interval "
                f"overlaps with {counted(rivals, 'other class', 'other classes')}."
            )
        else:
            yield f"The weakest class is {names[weakest]}: the model finds {found}."
    largest = mix_ups(matrix, 2)
    share = sum(mix_up.samples for mix_up in largest) / errors
    if len(largest) == 2 and share >= 0.25 and largest[1].samples > errors / evaluation.rows.used:
        pairs = joined(f"{names[each.actual]} as {names[each.predicted]}" for each in largest)
        yield f"Two mix-ups, {pairs}, make {percent(share)} of the {amount(errors)} errors."


def _slices(evaluation: Evaluation) -> Iterator[str]:
    parts = {
        f"{column} = {name}": part
        for column, by in evaluation.slices.items()
        for name, part in by.items()
    }
    worse = {name: part for name, part in parts.items() if part.worse_in}
    allowing = f"allowing for the {len(parts):,} slices tested"
    if worse:
        phrases = []
        for name, part in zip(abridged(worse, 60), worse.values(), strict=True):
            metric = evaluation.metric(part.worse_in[0])
            shown = numbers.value(metric, part.metrics[metric.id].value)
            phrases.append(f"{named(name)} ({metric.name.lower()} {shown})")
        yield f"The model does worse on {joined(phrases, 3)} than on the rest, {allowing}."
    elif len(parts) > 1:
        yield f"No slice is shown to be worse than the rest, {allowing}."


def _too_few(evaluation: Evaluation, names: list[str]) -> Iterator[str]:
    if evaluation.matrix.square is not None:
        return
    support = evaluation.matrix.outcomes.tp + evaluation.matrix.outcomes.fn
    few = [names[index] for index, size in enumerate(support) if 0 < size < FEW_SAMPLES]
    if few:
        yield (
            f"There are too few samples of {joined(few, 3)} to tell much: "
            f"under {FEW_SAMPLES}{' each' if len(few) > 1 else ''}."
        )
