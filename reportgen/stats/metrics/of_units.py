"""Define the overall metrics of tasks whose samples hold many decisions.

Each is a ratio of two sums, over the classes or over the units.
"""

from functools import partial
from typing import Any, Literal

import numpy as np

from reportgen.copying import replace
from reportgen.stats.arrays import Floats
from reportgen.stats.matrix import Outcomes
from reportgen.stats.metrics.formula import value_of
from reportgen.stats.metrics.metric import FunctionMetric
from reportgen.stats.metrics.of_counts import COUNT_METRICS_BY_ID
from reportgen.stats.metrics.of_matrix import MATRIX_METRICS
from reportgen.task import Task

Terms = tuple[Floats, Floats]


class UnitMetric(FunctionMetric, frozen=True, kw_only=True):
    """`function` gives what the outcomes of a class, or of a unit, add above and below the line.

    `average` is set where the sums are over classes. `is_share` marks a plain share of the units.
    """

    average: Literal["macro", "weighted"] | None = None
    is_share: bool = False
    undefined: str = "nothing is actual or predicted"


def _or_zero(id: str, counts: Outcomes[Any]) -> Floats:
    return np.fmax(value_of(COUNT_METRICS_BY_ID[id].expression, counts), 0)


def _macro_terms(id: str, counts: Outcomes[Any]) -> Terms:
    return _or_zero(id, counts), np.sign(counts.tp + counts.fn + counts.fp)


def _weighted_terms(id: str, counts: Outcomes[Any]) -> Terms:
    support = counts.tp + counts.fn
    return _or_zero(id, counts) * support, support


def _averages(average: Literal["macro", "weighted"], *ids: str) -> list[UnitMetric]:
    """Reuse the names of the averages of single-label tasks."""
    named = {metric.id: metric for metric in MATRIX_METRICS}
    return [
        UnitMetric(
            id=like.id,
            name=like.name,
            synonyms=like.synonyms,
            definition=like.definition.replace("number of samples", "support"),
            formula=like.formula.replace("/ samples", "/ Σ support"),
            function=partial(_macro_terms if average == "macro" else _weighted_terms, id),
            average=average,
            undefined=UnitMetric.undefined if average == "macro" else "nothing is actual",
        )
        for id, like in ((id, named[f"{average}_{id}"]) for id in ids)
    ]


OWN_METRICS = (
    UnitMetric(
        id="micro_precision",
        name="Micro precision",
        synonyms=("micro-averaged precision",),
        definition="Of all the labels or entities that the model gives, what share is right?",
        formula="Σ TP / Σ (TP + FP)",
        function=lambda counts: (counts.tp, counts.tp + counts.fp),
        undefined="nothing is predicted",
    ),
    UnitMetric(
        id="micro_recall",
        name="Micro recall",
        synonyms=("micro-averaged recall",),
        definition="Of all the actual labels or entities, what share did the model find?",
        formula="Σ TP / Σ (TP + FN)",
        function=lambda counts: (counts.tp, counts.tp + counts.fn),
        undefined="nothing is actual",
    ),
    UnitMetric(
        id="micro_f1",
        name="Micro F1",
        synonyms=("micro-averaged F1",),
        definition="The F1 of all classes' counts together, so common classes count the most.",
        formula="2 × Σ TP / Σ (2 × TP + FP + FN)",
        function=lambda counts: (2 * counts.tp, 2 * counts.tp + counts.fp + counts.fn),
    ),
    UnitMetric(
        id="samples_f1",
        name="Samples F1",
        synonyms=("example-based F1",),
        definition="The mean F1 of the rows. A row with no actual or predicted label counts as 0.",
        formula="Σ F1 of each row / rows",
        function=lambda counts: (_or_zero("f1", counts), np.ones_like(counts.tp)),
        undefined="no samples",
    ),
    UnitMetric(
        id="subset_accuracy",
        name="Subset accuracy",
        synonyms=("exact match ratio", "exact match"),
        definition="What share of the rows has every label right?",
        formula="rows with no FN and no FP / rows",
        function=lambda counts: (1.0 * (counts.fn + counts.fp == 0), np.ones_like(counts.tp)),
        is_share=True,
        undefined="no samples",
    ),
    UnitMetric(
        id="hamming_loss",
        name="Hamming loss",
        definition="Of all decisions, one for each row and label, what share is wrong?",
        better="lower",
        formula="Σ (FN + FP) / (rows × labels)",
        function=lambda counts: (counts.fn + counts.fp, sum(counts)),
        undefined="no samples",
    ),
    UnitMetric(
        id="weighted_jaccard",
        name="Frequency-weighted IoU",
        synonyms=("FWIoU",),
        definition="The mean IoU of the classes, each counting by its actual pixels.",
        formula="Σ (support × IoU) / Σ support",
        function=partial(_weighted_terms, "jaccard"),
        average="weighted",
        undefined="no pixels",
    ),
)
_OWN = {metric.id: metric for metric in OWN_METRICS}
_SIDES = ("precision", "recall", "f1")
_AVERAGES = (
    *(_OWN[f"micro_{id}"] for id in _SIDES),
    *_averages("macro", *_SIDES),
    *_averages("weighted", *_SIDES),
)


def _mean_of_masks(id: str, word: str) -> UnitMetric:
    return replace(
        _averages("macro", id)[0],
        name=f"Mean {word}",
        definition=f"The mean {word} of the classes, each counting the same, over all pixels.",
        formula=f"Σ {word} / classes",
        undefined="no pixels",
    )


UNIT_METRICS = {
    Task.MULTILABEL: (
        *_AVERAGES,
        *(_OWN[id] for id in ("samples_f1", "subset_accuracy", "hamming_loss")),
    ),
    Task.ENTITIES: _AVERAGES,
    Task.MASKS: (
        _mean_of_masks("jaccard", "IoU"),
        _mean_of_masks("f1", "Dice"),
        replace(
            _OWN["micro_recall"],
            id="accuracy",
            name="Pixel accuracy",
            synonyms=(),
            definition="Of all pixels that are not void, what share has the right class?",
            formula="correct pixels / pixels",
            undefined="no pixels",
        ),
        _mean_of_masks("precision", "precision"),
        _mean_of_masks("recall", "recall"),
        _OWN["weighted_jaccard"],
    ),
}
# These are the names that segmentation gives to a class's metrics.
MASK_NAMES = {"jaccard": "IoU", "f1": "Dice"}
