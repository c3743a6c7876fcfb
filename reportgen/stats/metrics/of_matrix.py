"""Define the metrics of a whole matrix with any number of classes."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import numpy as np

from reportgen.copying import replace
from reportgen.stats.arrays import Floats, divide
from reportgen.stats.matrix import Outcomes
from reportgen.stats.metrics.formula import TN, cells_in, value_of
from reportgen.stats.metrics.margins import NOMINAL, ClassCounts, ClassTerm, Distance, Margins, Sums
from reportgen.stats.metrics.metric import SIGNED, FunctionMetric, Metric
from reportgen.stats.metrics.of_counts import COUNT_METRICS_BY_ID

_ONE_CLASS_ONLY = "only one class occurs"


class MatrixMetric(FunctionMetric, frozen=True, kw_only=True):
    """`function` takes Sums, and gives NaN where `undefined` is the reason.

    `share` marks a metric that is a plain proportion, and says of what. `mean_of` names the
    count metric that a macro average is the mean of. `distance` is what a kappa counts errors by.
    """

    undefined: str = "no samples"
    share: Literal["right", "wrong", "largest class"] | None = None
    mean_of: str | None = None
    distance: Distance | None = None

    @property
    def ordinal(self) -> bool:
        return bool(self.distance and self.distance.power)

    def graded(self, grades: tuple[float, ...] | None) -> "MatrixMetric":
        """Return the metric for classes that stand at these grades."""
        if not (grades and self.distance and self.ordinal):
            return self
        distance = Distance(self.distance.power, grades)
        return replace(self, distance=distance, function=partial(_kappa, apart=distance))


def _generalised(id: str, **own: Any) -> MatrixMetric:
    """Reuse a count metric's names and definition, with a function for any number of classes."""
    shared = {name: getattr(COUNT_METRICS_BY_ID[id], name) for name in Metric.__struct_fields__}
    return MatrixMetric(**shared, **own)


def _support(counts: ClassCounts) -> Floats:
    return counts.tp + counts.fn


def _is_actual(counts: ClassCounts) -> Floats:
    return np.sign(_support(counts))


def _occurs(counts: ClassCounts) -> Floats:
    return np.sign(_support(counts) + counts.fp)


def _mean(id: str, weight: ClassTerm) -> Callable[[Sums], Floats]:
    """Build a count metric's weighted mean over the classes. An undefined term counts as 0."""
    expression = COUNT_METRICS_BY_ID[id].expression
    if TN in cells_in(expression):
        raise ValueError(f"{id} uses TN, which sums over classes do not have")

    def term(counts: ClassCounts) -> Floats:
        return np.fmax(value_of(expression, Outcomes(*counts, tn=None)), 0) * weight(counts)

    return lambda sums: divide(sums.over_classes(term), sums.over_classes(weight))


def _accuracy(sums: Sums) -> Floats:
    return divide(sums.over_classes(lambda counts: counts.tp), sums.total)


def _kappa(sums: Sums, apart: Distance) -> Floats:
    by_chance = sums.chance_distance("actual", "predicted", apart)
    return 1 - divide(sums.total * sums.distance(apart), by_chance)


def _mcc(sums: Sums) -> Floats:
    by_chance = sums.chance_distance("actual", "predicted", NOMINAL)
    beyond_chance = by_chance - sums.total * sums.distance(NOMINAL)
    actual = sums.chance_distance("actual", "actual", NOMINAL)
    predicted = sums.chance_distance("predicted", "predicted", NOMINAL)
    return divide(beyond_chance, np.sqrt(actual * predicted))


def _gwet_ac1(sums: Sums) -> Floats:
    # This is 4n² × Σ π(1 − π), where π is a class's mean share of the two columns.
    spread = (
        sums.chance_distance("actual", "actual", NOMINAL)
        + 2 * sums.chance_distance("actual", "predicted", NOMINAL)
        + sums.chance_distance("predicted", "predicted", NOMINAL)
    )
    by_chance = divide(spread, 4 * sums.total**2 * (sums.size - 1))
    return 1 - divide(sums.distance(NOMINAL), sums.total * (1 - by_chance))


def _macro_specificity(sums: Sums) -> Floats:
    return 1 - divide(sums.false_positive_rates(), sums.over_classes(_occurs))


def _largest_share(margins: Margins) -> Floats:
    return divide(margins.sides["actual"].max(axis=0), margins.total)


def _macro(id: str, word: str, *synonyms: str) -> MatrixMetric:
    return MatrixMetric(
        id=f"macro_{id}",
        name=f"Macro {word}",
        synonyms=(f"macro-averaged {word}", *synonyms),
        definition=f"The mean {word} of the classes, each counting the same.",
        formula=f"Σ {word} / classes",
        function=_macro_specificity if id == "specificity" else _mean(id, _occurs),
        mean_of=id,
    )


def _weighted(id: str, word: str, **own: Any) -> MatrixMetric:
    return MatrixMetric(
        id=f"weighted_{id}",
        name=f"Weighted {word}",
        synonyms=(f"weighted-average {word}",),
        definition=f"The mean {word} of the classes, each counting by its number of samples.",
        formula=f"Σ (support × {word}) / samples",
        function=_mean(id, _support),
        **own,
    )


def _weighted_kappa(kind: str, power: int, distance: str, *synonyms: str) -> MatrixMetric:
    return MatrixMetric(
        id=f"{kind}_kappa",
        name=f"{kind.capitalize()} weighted kappa",
        synonyms=synonyms,
        definition=f"Kappa for ordered classes: an error counts by its {distance} from the truth.",
        range=SIGNED,
        percent=False,
        formula=f"1 − mean {distance} / mean {distance} by chance",
        function=partial(_kappa, apart=Distance(power)),
        undefined=_ONE_CLASS_ONLY,
        distance=Distance(power),
    )


MATRIX_METRICS = (
    _generalised("accuracy", formula="correct / samples", function=_accuracy, share="right"),
    _generalised(
        "error_rate",
        formula="wrong / samples",
        function=lambda sums: divide(sums.distance(NOMINAL), sums.total),
        share="wrong",
    ),
    _generalised(
        "balanced_accuracy",
        formula="Σ recall / actual classes",
        function=_mean("recall", _is_actual),
        mean_of="recall",
    ),
    _generalised(
        "mcc",
        formula="(correct × n − Σ actual × predicted) / √((n² − Σ actual²) × (n² − Σ predicted²))",
        function=_mcc,
        undefined="only one class is actual, or only one is predicted",
    ),
    _generalised(
        "kappa",
        formula="(accuracy − chance agreement) / (1 − chance agreement)",
        function=partial(_kappa, apart=NOMINAL),
        distance=NOMINAL,
        undefined=_ONE_CLASS_ONLY,
    ),
    MatrixMetric(
        id="gwet_ac1",
        name="Gwet's AC1",
        synonyms=("AC1",),
        definition="Agreement beyond chance that, unlike kappa, stays high when a class is rare.",
        range=SIGNED,
        percent=False,
        formula="(accuracy − chance) / (1 − chance), where chance = Σ π(1 − π) / (classes − 1) "
        "and π is a class's mean share of the two columns",
        function=_gwet_ac1,
    ),
    MatrixMetric(
        id="no_information_rate",
        name="No-information rate",
        synonyms=("NIR", "majority baseline"),
        definition="The accuracy of always predicting the most common class.",
        better="neither",
        formula="largest support / samples",
        function=_largest_share,
        share="largest class",
    ),
    _macro("precision", "precision"),
    _macro("recall", "recall"),
    _macro("f1", "F1"),
    _macro("specificity", "specificity"),
    _macro("jaccard", "Jaccard index", "mean IoU", "mIoU"),
    _weighted("precision", "precision"),
    _weighted("recall", "recall", share="right"),
    _weighted("f1", "F1"),
    _weighted_kappa("linear", 1, "distance"),
    _weighted_kappa("quadratic", 2, "squared distance", "QWK"),
)
ORDINAL_IDS = tuple(metric.id for metric in MATRIX_METRICS if metric.ordinal)
