"""Summarise a result in a few lines of plain text."""

from collections.abc import Iterable, Iterator

from reportgen.evaluation.model import Comparison, Evaluation
from reportgen.text import folds, headline, numbers, results
from reportgen.text.labels import plain, printable


def of_evaluation(result: Evaluation) -> str:
    source = printable(result.source.name)
    lines = [
        *_against_baseline(result),
        f"{source}: {headline.subject(result)} {headline.threshold_in_use(result)}".strip(),
        *results.reading(result),
        *_metrics(result),
        *_token_accuracy(result),
        *folds.of_evaluation(result),
        *results.consequences(result),
        *_cautions(results.alarms(result), results.notes(result)),
        *results.outcomes(result),
    ]
    return plain("\n".join(lines))


def of_comparison(comparison: Comparison) -> str:
    subject = headline.subject(comparison.models[comparison.baseline], "sample")
    lines = [
        f"{len(comparison.models)} models on the same {subject}",
        *results.reading_models(comparison),
        *(f"  {sentence}" for sentence in results.overall_verdict(comparison)),
        *folds.of_comparison(comparison),
        *results.of_models(comparison, results.consequences),
        *_cautions(
            results.of_models(comparison, results.alarms),
            results.of_models(comparison, results.notes),
        ),
        *results.outcomes(comparison),
    ]
    return plain("\n".join(lines))


def _against_baseline(result: Evaluation) -> Iterator[str]:
    verdict = results.against_baseline(result)
    yield from verdict[:1]
    yield from (f"  {sentence}" for sentence in verdict[1:])
    yield from (f"  Note: {note}" for note in results.baseline_notes(result))


def _metrics(result: Evaluation) -> Iterator[str]:
    metrics = [result.metric(metric_id) for metric_id in headline.headline_ids(result)]
    width = max(len(metric.name) for metric in metrics)
    for metric in metrics:
        estimate = result.metrics[metric.id]
        value, interval = numbers.estimated(metric, estimate)
        beside = interval or numbers.remark(estimate)
        yield f"  {metric.name:{width}} {value:>9}  {beside and f'({beside})'}".rstrip()


def _token_accuracy(result: Evaluation) -> Iterator[str]:
    if (share := result.token_accuracy) is not None:
        yield f"Token accuracy, counting tokens outside entities: {numbers.percent(share)}."


def _cautions(warnings: Iterable[str], notes: Iterable[str]) -> Iterator[str]:
    yield from (f"Warning: {warning}" for warning in warnings)
    yield from (f"Note: {note}" for note in notes)
