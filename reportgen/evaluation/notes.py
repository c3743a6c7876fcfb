"""What a reader should know before trusting the numbers."""

from collections.abc import Callable, Iterator, Sequence

from reportgen.evaluation import numbers
from reportgen.evaluation.comparison import Comparison
from reportgen.evaluation.headline import THRESHOLD_RULES, threshold_in_use
from reportgen.evaluation.names import abridged, joined, named, printable
from reportgen.evaluation.results import Evaluation
from reportgen.reading.tally import Tally
from reportgen.stats import curves
from reportgen.stats.measure import is_rough

ROUGH = "The classes average under ten samples, so the intervals are rough."


def notes(evaluation: Evaluation) -> tuple[str, ...]:
    return (*map(printable, evaluation.tally.notes), *_cautions(evaluation))


def _cautions(evaluation: Evaluation) -> Iterator[str]:
    tally = evaluation.tally
    if tally.threshold and tally.threshold.rule in THRESHOLD_RULES:
        yield (
            f"The threshold gives the best {THRESHOLD_RULES[tally.threshold.rule]} on this very "
            "data, so the results are optimistic. Confirm it on other data."
        )
    if evaluation.matrix.is_weighted:
        yield "Counts are sums of weights. Intervals use the effective number of samples."
    if is_rough(evaluation.matrix):
        yield ROUGH
    tp, fn, fp, _ = evaluation.matrix.outcomes
    for never, term, is_undefined in (
        ("predicted", "Precision", (tp + fp == 0) & (fn > 0)),
        ("the actual class", "Recall", (tp + fn == 0) & (fp > 0)),
    ):
        if classes := [tally.labels[index] for index in is_undefined.nonzero()[0]]:
            yield (
                f"{term} is undefined for {joined(map(named, abridged(classes)), 3)}, which "
                f"{'are' if len(classes) > 1 else 'is'} never {never}. Averages count it as 0."
            )
    if tally.scores and tally.scores.bin_width and tally.scores.rankings:
        bound = max(map(curves.binning_error, tally.scores.rankings.values()))
        yield (
            f"Scores were reduced to bins {tally.scores.bin_width:.2g} wide where the data lives. "
            f"That moves ROC AUC by at most {bound:.2g}."
        )


def reading(tally: Tally) -> list[str]:
    """Sentences on which columns were read, and every choice made on the way."""
    roles = [
        f"{role} from {joined(map(named, abridged(columns)))}"
        for role, columns in tally.source.columns.items()
        if columns
    ]
    said = [f"Columns: {'; '.join(roles)}."] if roles else []
    if tally.rows.skipped:
        used, skipped = numbers.counted(tally.rows.used, "sample"), tally.rows.skipped
        said.append(f"{used} used, {skipped:,} skipped.")
    return said + [printable(choice) for choice in tally.choices]


def of_models(comparison: Comparison, say: Callable[[Evaluation], Sequence[str]]) -> list[str]:
    """What holds for every model is said once; the rest is said with its model's name."""
    said = [say(model) for model in comparison.models.values()]
    common = [sentence for sentence in said[0] if all(sentence in each for each in said)]
    return common + [
        f"{named(name)}: {sentence}"
        for name, sentences in zip(abridged(comparison.models), said, strict=True)
        for sentence in sentences
        if sentence not in common
    ]


def reading_models(comparison: Comparison) -> list[str]:
    def say(model: Evaluation) -> list[str]:
        return list(filter(None, [*reading(model.tally), threshold_in_use(model)]))

    return [*map(printable, comparison.tallies.choices), *of_models(comparison, say)]
