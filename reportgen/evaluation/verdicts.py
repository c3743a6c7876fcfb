"""Is the new model better, and where is it worse?"""

from collections.abc import Iterator

from reportgen.evaluation import numbers
from reportgen.evaluation.comparison import Comparison, Contrast
from reportgen.evaluation.names import abridged, joined, named
from reportgen.evaluation.numbers import amount, counted, p_value


def verdicts(comparison: Comparison) -> dict[str, tuple[str, ...]]:
    """Per model, the answer in a sentence and then what supports or qualifies it."""
    names = dict(zip(comparison.models, map(named, abridged(comparison.models)), strict=True))
    # Among several challengers one would win by luck, so they share the error rate.
    alpha = (1 - comparison.options.confidence) / len(comparison.comparisons)
    return {
        name: tuple(_verdict(comparison, contrast, names[name], names[comparison.baseline], alpha))
        for name, contrast in comparison.comparisons.items()
    }


def _verdict(
    comparison: Comparison, contrast: Contrast, model: str, baseline: str, alpha: float
) -> Iterator[str]:
    evaluation = comparison.models[comparison.baseline]
    metric = evaluation.metric
    gain = contrast.fixed - contrast.broken
    accuracy = 0 if contrast.mcnemar_p >= alpha else 1 if gain > 0 else -1
    auc = contrast.differences.get("roc_auc")
    ranking = 0
    if auc and auc.value and auc.p is not None and auc.p < alpha:
        ranking = 1 if auc.value > 0 else -1
    places = [
        *(f"class {named(label)}" for label in abridged(contrast.worse_classes)),
        *map(named, abridged((" = ".join(part) for part in contrast.worse_slices), 60)),
    ]
    yield _answer(model, baseline, accuracy, ranking, joined(places, 3))
    if contrast.fixed or contrast.broken:
        change = numbers.difference(metric("accuracy"), contrast.differences["accuracy"].value)
        fixed = counted(contrast.fixed, "sample")
        if evaluation.matrix.is_weighted:
            fixed = f"a weight of {amount(contrast.fixed)}"
        yield (
            f"It fixes {fixed} and breaks {amount(contrast.broken)}, "
            f"which changes accuracy by {change} (exact McNemar test, "
            f"{p_value(contrast.mcnemar_p)})."
        )
    else:
        yield "Both are right on exactly the same samples."
    if auc and auc.p is not None:
        change = numbers.difference(metric("roc_auc"), auc.value)
        test = "DeLong's test" if auc.method == "paired_delong" else "adjusted DeLong test"
        yield f"ROC AUC changes by {change} ({test}, {p_value(auc.p)})."


def _answer(model: str, baseline: str, accuracy: int, ranking: int, worse_on: str) -> str:
    """Plainly better only where nothing is shown to be worse."""
    also = worse_on and f" It is worse on {worse_on}."
    if accuracy * ranking < 0:
        accurate, rank = ("more", "worse") if accuracy > 0 else ("less", "better")
        return f"{model} is {accurate} accurate than {baseline}, but its scores rank {rank}.{also}"
    if accuracy > 0 and worse_on:
        return f"{model} is more accurate than {baseline} overall, but worse on {worse_on}."
    if accuracy > 0:
        return f"{model} is better than {baseline}."
    if accuracy < 0:
        return f"{model} is worse than {baseline}{worse_on and f', notably on {worse_on}'}."
    if ranking:
        return (
            f"{model} ranks {'better' if ranking > 0 else 'worse'} than {baseline}, with no "
            f"difference shown in accuracy.{also}"
        )
    return f"{model} is not shown to be better or worse than {baseline}{also and ' overall'}.{also}"
