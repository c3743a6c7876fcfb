"""Write a result's sentences, for pages and for the terminal."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from reportgen.evaluation.model import Comparison, Evaluation
from reportgen.message import Message, message
from reportgen.provenance import Clusters
from reportgen.text import numbers
from reportgen.text.headline import threshold_in_use
from reportgen.text.labels import abridged, joined, named, printable
from reportgen.text.sentences import say
from reportgen.text.short_names import ShortNames


def sentences(result: Evaluation | Comparison, messages: Iterable[Message]) -> tuple[str, ...]:
    names = ShortNames(result)
    return tuple(say(each, names) for each in messages)


def findings(result: Evaluation) -> tuple[str, ...]:
    """Return the alarms and remarks, as page 1 lists them."""
    return sentences(result, (each for each in result.findings if each.kind != "consequence"))


def alarms(result: Evaluation) -> tuple[str, ...]:
    return sentences(result, (each for each in result.findings if each.kind == "alarm"))


def consequences(result: Evaluation) -> tuple[str, ...]:
    return sentences(result, (each for each in result.findings if each.kind == "consequence"))


def notes(result: Evaluation) -> tuple[str, ...]:
    return sentences(result, result.notes)


def verdict(comparison: Comparison, name: str) -> tuple[str, ...]:
    return sentences(comparison, comparison.comparisons[name].verdict)


def overall_verdict(comparison: Comparison) -> tuple[str, ...]:
    """Give one model's whole verdict, or else the leader and then each answer, best first."""
    ranked = (name for name in comparison.ranking if name != comparison.baseline)
    verdicts = [verdict(comparison, name) for name in ranked]
    if len(verdicts) == 1:
        return verdicts[0]
    return leader(comparison), *(each[0] for each in verdicts)


def rivals(comparison: Comparison) -> list[str]:
    """Return the models that were tested against the best, and cannot be told from it."""
    behind, metric = comparison.behind_best, comparison.ranked_by
    return [
        name
        for name in comparison.ranking[1:]
        if behind is not None
        and name not in behind
        and comparison.models[name].metrics[metric].value is not None
    ]


def leader(comparison: Comparison) -> str:
    best, metric = comparison.ranking[0], comparison.ranked_by
    value, close = comparison.models[best].metrics[metric].value, rivals(comparison)
    is_clear = len(comparison.behind_best or ()) == len(comparison.models) - 1
    code = "leads_clearly" if is_clear else "leads_among" if close else "leads"
    params = {"model": best, "metric": metric, "value": value, "rivals": close}
    said = message("none_leads" if value is None else code, task=comparison.task, **params)
    return say(said, ShortNames(comparison))


def outcomes(result: Evaluation | Comparison) -> Iterator[str]:
    """Say of each requirement whether it holds, and why."""
    names = ShortNames(result)
    for each in result.requirements:
        model = f" for {printable(each.model)}" if each.model else ""
        word = "Passed" if each.passed else "FAILED"
        yield f"{word}: {printable(each.rule)}{model} ({say(each.message, names)})"


def independent_units(result: Evaluation) -> str:
    unit = result.whole_task.unit
    if result.clusters is None or result.clusters == Clusters(unit, result.rows.used):
        return f"the {unit}s"
    values = numbers.count_with_noun(result.clusters.count, "value")
    return f"the {values} of {named(result.clusters.column)}, not the {unit}s,"


def reading(result: Evaluation) -> list[str]:
    """Say which columns were read, and every choice made on the way."""
    truth = result.source.actual_file
    roles = [
        f"{printable(role)} from {joined(map(named, abridged(columns)))}"
        + (f" in {printable(truth.name)}" if truth and truth.name and role == "actual" else "")
        for role, columns in result.source.columns.items()
        if columns
    ]
    said = [f"Columns: {'; '.join(roles)}."] if roles else []
    if result.rows.skipped:
        used = numbers.count_with_noun(result.rows.used, result.whole_task.unit)
        said.append(f"{used} used, {result.rows.skipped:,} skipped.")
    return [*said, *sentences(result, result.choices)]


def of_models(comparison: Comparison, tell: Callable[[Evaluation], Sequence[str]]) -> list[str]:
    """Say once what holds for every model, and the rest with its model's name."""
    said = [tell(model) for model in comparison.models.values()]
    common = [sentence for sentence in said[0] if all(sentence in each for each in said)]
    return common + [
        f"{named(name)}: {sentence}"
        for name, own in zip(abridged(comparison.models), said, strict=True)
        for sentence in own
        if sentence not in common
    ]


def reading_models(comparison: Comparison) -> list[str]:
    def tell(model: Evaluation) -> list[str]:
        return list(filter(None, [*reading(model), threshold_in_use(model)]))

    return [*sentences(comparison, comparison.choices), *of_models(comparison, tell)]


def against_baseline(result: Evaluation) -> tuple[str, ...]:
    """Return the verdict against --baseline: the answer, and then what supports it."""
    return sentences(result, result.baseline.verdict if result.baseline else ())


def baseline_notes(result: Evaluation) -> tuple[str, ...]:
    """Return what makes the comparison with --baseline doubtful."""
    return sentences(result, result.baseline.notes if result.baseline else ())
