"""The results, as plain data. Documents read this and nothing else.

Every field goes to JSON and comes back. Give a new field a default, for results stored before it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from reportgen.evaluation.confusion_matrix import ConfusionMatrix
from reportgen.evaluation.frozen import Frozen
from reportgen.message import Message
from reportgen.options import Options
from reportgen.provenance import Clusters, EntityErrors, Rows, Source, Threshold
from reportgen.stats.count_estimates import CountMetricRow
from reportgen.stats.curves import Curve, Histogram, Reliability, Sweep
from reportgen.stats.estimate import Estimate
from reportgen.stats.folds import Spread
from reportgen.stats.matrix import Outcomes
from reportgen.stats.metrics.catalogue import CATALOGUE, metric_for, resolve
from reportgen.stats.metrics.metric import Metric
from reportgen.stats.risk_curves import DecisionCurve
from reportgen.stats.settings import Settings, grades_of
from reportgen.task import Task
from reportgen.version import __version__

NO_ENTITY = "(no entity)"
# The classes of a slice's matrix in a task with units.
POOLED_LABELS = ("positive", "negative")


class Metrics(Mapping[str, Estimate]):
    """Estimates by metric id. A synonym finds them too."""

    def __init__(self, *parts: Mapping[str, Estimate], bare: "Metrics | None" = None) -> None:
        self._parts, self._bare = parts, bare

    @property
    def for_values(self) -> "Metrics":
        """Return the same values, without intervals where that is quicker."""
        return self if self._bare is None else self._bare

    @property
    def parts(self) -> tuple[Mapping[str, Estimate], ...]:
        """Return the groups that were measured together. Classes of equal counts share one."""
        return self._parts

    def __getitem__(self, name: str) -> Estimate:
        for part in self._parts:
            if estimate := part.get(name):
                return estimate
        # A micro average is a metric of its own, or else the accuracy.
        for task in (Task.MULTILABEL, Task.BINARY):
            if (metric_id := resolve(str(name), task)) and metric_id != name:
                for part in self._parts:
                    if estimate := part.get(metric_id):
                        return estimate
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (metric_id for part in self._parts for metric_id in part)

    def __len__(self) -> int:
        return sum(map(len, self._parts))

    def __repr__(self) -> str:
        return repr(dict(self))

    def __reduce__(self) -> tuple[Any, ...]:
        # A row of a table goes as it is, which spares making every estimate of every class.
        parts = (part if isinstance(part, CountMetricRow) else dict(part) for part in self._parts)
        return Metrics, tuple(parts)


@dataclass(frozen=True)
class ClassOutcomes:
    """The counts of one class against the rest. Entities have no true negatives."""

    tp: float
    fn: float
    fp: float
    tn: float | None = None


@dataclass(frozen=True)
class ClassResult:
    """One class against the rest. Read its counts with `Evaluation.outcomes_of`.

    `outcomes` is set only in a task with units, whose matrix does not give them.
    """

    support: float
    metrics: Metrics
    outcomes: ClassOutcomes | None = None


@dataclass(frozen=True)
class SliceResult:
    """`worse_in` holds the metrics that a test shows to be lower than in the other slices.

    In a task with units, the `matrix` has two classes, and sums every class's own outcomes against
    the rest. Its TN is 0 for entities.
    """

    rows: Rows
    matrix: ConfusionMatrix
    metrics: Metrics
    worse_in: tuple[str, ...]


@dataclass(frozen=True)
class Shift:
    """From the period `first` to `last`, a metric had a `value` below that of the `rest`."""

    metric: str
    first: str
    last: str
    value: float
    rest: float


@dataclass(frozen=True)
class Trend:
    """`periods` names a column's slices in time order, and `period` is their length."""

    period: str
    periods: tuple[str, ...]
    shifts: tuple[Shift, ...] = ()


@dataclass(frozen=True)
class FoldResult:
    samples: int
    metrics: Mapping[str, float | None]


@dataclass(frozen=True)
class FoldResults:
    """`metrics` summarises the folds, and `each` holds them by name."""

    column: str
    count: int
    metrics: Mapping[str, Spread]
    each: Mapping[str, FoldResult]


@dataclass(frozen=True)
class ClassCurves:
    roc: Curve
    precision_recall: Curve


@dataclass(frozen=True)
class ThresholdRow:
    """What one threshold would give, and why someone might pick it. None is above every score."""

    threshold: float | None
    purposes: tuple[str, ...]
    outcomes: Outcomes[float]
    rates: Mapping[str, float | None]
    cost: float | None = None
    estimates: Metrics | None = None


@dataclass(frozen=True, eq=False)
class ScoreResults(Frozen):
    """What the scores show beyond their metrics.

    `curves` holds the classes with the lowest average precision, lowest first. The histogram and
    reliability are of the positive class's score or, among many classes, of the confidence.
    """

    probabilities: bool
    curves: Mapping[str, ClassCurves] = field(default_factory=dict)
    histogram: Histogram | None = None
    reliability: Reliability | None = None
    sweep: Sweep | None = None
    top_k: tuple[tuple[int, float], ...] = ()
    thresholds: tuple[ThresholdRow, ...] = ()
    decision: DecisionCurve | None = None


@dataclass(frozen=True)
class Cost:
    """`cheapest_threshold` is None without scores, or where predicting no positives is cheapest."""

    per_sample: Estimate
    cheapest_threshold: float | None = None


@dataclass(frozen=True)
class Finding(Message):
    """An alarm must not be missed. A consequence is what the errors cost, or mean elsewhere."""

    kind: Literal["alarm", "remark", "consequence"] = "remark"


@dataclass(frozen=True)
class Requirement:
    """A rule's outcome. `detail` is its `message` in words, and `model` is set in a comparison."""

    rule: str
    passed: bool
    value: float | None
    message: Message
    model: str | None = None
    detail: str = ""


Outcome = Literal["better", "worse", "trade_off", "no_difference"]


@dataclass(frozen=True)
class Side:
    """One metric under the baseline and the model: overall, of a class, or in a slice.

    `p` is two-sided and stands alone. It is None where there was nothing to test.
    """

    metric: str
    before: float
    after: float
    p: float | None
    label: str | None = None
    slice: tuple[str, str] | None = None

    @property
    def is_overall(self) -> bool:
        return self.label is None and self.slice is None

    @property
    def gain(self) -> float:
        """Return the change, signed so that more is better."""
        change = self.after - self.before
        return -change if CATALOGUE[self.metric].better == "lower" else change


@dataclass(frozen=True, eq=False, kw_only=True)
class Baseline(Frozen):
    """Stored results of other samples, set against these. A difference is these minus those.

    `rows`, `metrics` and `classes` are the baseline's own. `verdict` is the answer, and then what
    supports it. `notes` say what makes the comparison doubtful, and `metric` is what decided.
    """

    name: str
    outcome: Outcome
    verdict: tuple[Message, ...]
    differences: Metrics
    gains: tuple[Side, ...] = ()
    losses: tuple[Side, ...] = ()
    notes: tuple[Message, ...] = ()
    metric: str | None = None
    rows: Rows
    metrics: Metrics
    classes: Mapping[str, Metrics]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Evaluation(Frozen):
    """One model's results. With two classes, the first label is the positive one.

    `gaps` holds, per slice column and metric, the highest slice's value minus the lowest's.
    `all_classes` is the matrix from before the other classes were merged into the negative one.
    Among many classes, `weakest_class` evaluates the one with the lowest recall against the rest.

    In a task with units, `rows` counts rows of labels, sentences or images, and `matrix` is as in
    `UnitTally`: for entities its own `labels` end with NO_ENTITY. `weakest_class` is then the class
    with the lowest F1 above 0, or the one that --positive names. It is a binary task that is
    `part_of` this one, and of entities it has a TN of 0 and no metric that needs TN. `thresholds`
    has each label's cut, and `threshold` is set instead where they share one.
    """

    task: Task
    rows: Rows
    weighted: bool
    clusters: Clusters | None = None
    labels: tuple[str, ...]
    positive_guessed: bool = False
    threshold: Threshold | None = None
    matrix: ConfusionMatrix
    metrics: Metrics
    classes: Mapping[str, ClassResult]
    slices: Mapping[str, Mapping[str, SliceResult]] = field(default_factory=dict)
    gaps: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    trends: Mapping[str, Trend] = field(default_factory=dict)
    folds: FoldResults | None = None
    cost: Cost | None = None
    at_prevalence: Metrics | None = None
    requirements: tuple[Requirement, ...] = ()
    findings: tuple[Finding, ...] = ()
    notes: tuple[Message, ...] = ()
    source: Source
    choices: tuple[Message, ...] = ()
    options: Options
    version: str = __version__
    scores: ScoreResults | None = None
    all_classes: ConfusionMatrix | None = None
    weakest_class: "Evaluation | None" = None
    part_of: Task | None = None
    thresholds: Mapping[str, Threshold] = field(default_factory=dict)
    entity_errors: EntityErrors | None = None
    baseline: Baseline | None = None

    @property
    def whole_task(self) -> Task:
        """Return the task that says what is counted: samples, labels, entities or pixels."""
        return self.part_of or self.task

    @property
    def has_true_negatives(self) -> bool:
        return self.whole_task is not Task.ENTITIES

    @property
    def token_accuracy(self) -> float | None:
        """Return the share of tokens with the right tag, where the task is entities."""
        errors = self.entity_errors
        return errors.correct_tokens / errors.tokens if errors and errors.tokens else None

    def outcomes_of(self, index: int) -> ClassOutcomes:
        """Return the counts of the class at this place in `labels`, in any task."""
        if own := self.task.has_units and self.classes[self.labels[index]].outcomes:
            return own
        tp, fn, fp, tn = self.matrix.outcomes_of(index)
        return ClassOutcomes(tp, fn, fp, tn if self.has_true_negatives else None)

    @property
    def is_binary(self) -> bool:
        return self.task is Task.BINARY

    @property
    def positive(self) -> str | None:
        return self.labels[0] if self.is_binary else None

    @property
    def passed(self) -> bool:
        """Tell whether every requirement holds."""
        return all(requirement.passed for requirement in self.requirements)

    @property
    def expected_cost(self) -> Estimate | None:
        """Return the mean cost of errors per sample."""
        return self.cost.per_sample if self.cost else None

    @property
    def named_slices(self) -> dict[str, SliceResult]:
        """Return every column's slices, under names such as `site = north`."""
        return {
            slice_name(column, name): part
            for column, by in self.slices.items()
            for name, part in by.items()
        }

    @property
    def by_average_precision(self) -> list[str]:
        """Return the classes whose scores have curves, from the lowest average precision up."""
        values = {
            label: estimate.value
            for label, each in self.classes.items()
            if (estimate := each.metrics.get("average_precision")) and estimate.value is not None
        }
        return sorted(values, key=values.__getitem__)

    @property
    def against_rest(self) -> "Evaluation":
        """Return the two-class problem that lessons are worked on: this, or the weakest class's."""
        return self.weakest_class or self

    def metric(self, metric_id: str) -> Metric:
        """Return the catalogue's entry, as it applies to this task."""
        return metric_for(metric_id, settings_of(self.options), self.task)


@dataclass(frozen=True, eq=False)
class Contrast(Frozen):
    """One model against the baseline. A difference is the model minus the baseline.

    `verdict` is the answer, and then what supports it. The worse classes and the worse (column,
    value) slices are those that a test shows to have got worse. `gains` and `losses` hold
    every side that a test shows to differ. Results of 0.1.0 have no `outcome`.
    """

    verdict: tuple[Message, ...]
    fixed: float
    broken: float
    mcnemar_p: float
    differences: Metrics
    worse_classes: tuple[str, ...]
    worse_slices: tuple[tuple[str, str], ...]
    outcome: Outcome | None = None
    gains: tuple[Side, ...] = ()
    losses: tuple[Side, ...] = ()
    folds: Mapping[str, Spread] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Comparison(Frozen):
    """Several models on the same samples. Each but the baseline has an entry in `comparisons`.

    `ranking` is by the metric `ranked_by`, best first. `behind_best` holds the models that a test
    shows to be behind the first, and is None where that was not tested.
    """

    baseline: str
    models: Mapping[str, Evaluation]
    comparisons: Mapping[str, Contrast]
    ranking: tuple[str, ...] = ()
    ranked_by: str = ""
    behind_best: tuple[str, ...] | None = None
    requirements: tuple[Requirement, ...] = ()
    choices: tuple[Message, ...] = ()
    options: Options

    @property
    def task(self) -> Task:
        return self.models[self.baseline].task

    @property
    def passed(self) -> bool:
        """Tell whether every requirement holds."""
        return all(requirement.passed for requirement in self.requirements)


def matrix_labels(task: Task, labels: tuple[str, ...]) -> tuple[str, ...]:
    return (*labels, NO_ENTITY) if task is Task.ENTITIES else labels


def slice_name(column: str, value: str) -> str:
    """Name a slice as `site = north`. An open range has its own sign, as in `age ≥ 60`."""
    return f"{column} {value}" if value.startswith(("< ", "≥ ")) else f"{column} = {value}"


def settings_of(options: Options, labels: tuple[str, ...] = ()) -> Settings:
    """Pick the options that the statistics use. Weighted kappa needs the `labels` too."""
    grades = grades_of(labels) if options.ordinal else None
    return Settings(options.confidence, options.interval, options.beta, options.ordinal, grades)
