"""Models side by side."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reportgen.documents.views.classes import MOST_ROWS, WEAKEST_ROWS, Row
from reportgen.documents.views.matrix import MOST_BESIDE_ERRORS, Tabulated, tabulated
from reportgen.documents.views.page import TABLE_NAME_LENGTH, WIDTH, Page
from reportgen.documents.views.report import ReportView, interval_methods
from reportgen.documents.views.scores import HALF, has_both, rate, traces
from reportgen.documents.views.shown import Bar, Shown, bar, overall
from reportgen.evaluation import headline, notes, numbers
from reportgen.evaluation.comparison import Comparison, Contrast
from reportgen.evaluation.confusions import most_confused
from reportgen.evaluation.names import abridged, named, printable
from reportgen.evaluation.requirements import Requirement
from reportgen.evaluation.results import Evaluation
from reportgen.evaluation.verdicts import verdicts
from reportgen.figures import curves as charts
from reportgen.figures import heatmaps
from reportgen.figures.drawing import Drawing
from reportgen.figures.grid import Space
from reportgen.figures.palette import SERIES
from reportgen.figures.table import Table
from reportgen.reading.tally import Source
from reportgen.stats.estimate import Estimate
from reportgen.stats.matrix import Matrix
from reportgen.stats.metric import Metric

_ALSO_ON_PAGE_ONE = ("mcc", "average_precision")
_MOST_WORSE_LISTED = 6


class Difference(NamedTuple):
    """`verdict` is better or worse where the interval leaves out 0, else empty."""

    baseline: Shown
    model: Shown
    size: str
    interval: str
    bar: Bar | None
    verdict: str


class Change(NamedTuple):
    """A class's recall or a slice's accuracy under both models."""

    name: str
    samples: str
    before: str
    after: str
    size: str
    is_worse: bool


def _verdict(metric: Metric, difference: Estimate) -> str:
    if difference.low is None or difference.high is None or difference.low <= 0 <= difference.high:
        return ""
    if metric.better == "neither":
        return "higher" if difference.low > 0 else "lower"
    return "better" if (difference.low > 0) == (metric.better == "higher") else "worse"


def _change(
    name: str, samples: float, metric: Metric, rates: list[float | None], is_worse: bool
) -> Change:
    before, after = rates
    size = None if before is None or after is None else after - before
    shown = (numbers.value(metric, each) for each in rates)
    return Change(name, numbers.amount(samples), *shown, numbers.difference(metric, size), is_worse)  # type: ignore[call-arg, arg-type]


@dataclass(frozen=True)
class ContrastView:
    number: int
    name: str
    baseline_name: str
    verdict: tuple[str, ...]
    contrast: Contrast
    baseline: Evaluation
    model: Evaluation
    page: Page

    @property
    def fixed(self) -> str:
        return numbers.within(self.contrast.fixed, 9)

    @property
    def broken(self) -> str:
        return numbers.within(self.contrast.broken, 9)

    def _differences(self, metric_ids: list[str]) -> list[Difference]:
        differences = self.contrast.differences
        bounded = [name for name in metric_ids if np.isfinite(self.model.metric(name).range[1])]
        ends = (end for name in bounded for end in (differences[name].low, differences[name].high))
        reach = max((abs(end) for end in ends if end), default=1)
        rows = []
        for name in metric_ids:
            metric, difference = self.model.metric(name), differences[name]
            rows.append(
                Difference(
                    overall(self.baseline, name),
                    overall(self.model, name),
                    numbers.difference(metric, difference.value),
                    numbers.difference_interval(metric, difference),
                    bar(difference.low, difference.high, -reach, reach)
                    if name in bounded
                    else None,
                    _verdict(metric, difference),
                )
            )
        return rows

    @cached_property
    def _shared_ids(self) -> list[str]:
        both = self.baseline.metrics.keys() & self.model.metrics.keys()
        about_the_data = ("prevalence", "no_information_rate")
        return [
            name
            for name in self.contrast.differences
            if name in both and name not in about_the_data
        ]

    @property
    def _main_ids(self) -> list[str]:
        wanted = dict.fromkeys([*headline.headline_ids(self.model), *_ALSO_ON_PAGE_ONE])
        return [name for name in wanted if name in self._shared_ids]

    @property
    def main_differences(self) -> list[Difference]:
        return self._differences(self._main_ids)

    @property
    def other_differences(self) -> list[Difference]:
        main = self._main_ids
        return self._differences([name for name in self._shared_ids if name not in main])

    @cached_property
    def matrix_classes(self) -> list[int] | None:
        """Of many classes, those whose mix-ups changed most."""
        before, after = self.baseline.matrix, self.model.matrix
        if before.size <= MOST_BESIDE_ERRORS:
            return None
        actual, predicted = (
            np.append(before.actual, after.actual),
            np.append(before.predicted, after.predicted),
        )
        moved = np.append(-before.count, after.count)
        gained, lost = (Matrix.of(before.size, actual, predicted, sign * moved) for sign in (1, -1))
        changed = Matrix.of(
            before.size,
            *(
                np.append(getattr(gained, part), getattr(lost, part))
                for part in ("actual", "predicted", "count")
            ),
        )
        return most_confused(changed, MOST_BESIDE_ERRORS) or list(range(MOST_BESIDE_ERRORS))

    @property
    def matrix_figure(self) -> Drawing:
        matrices = [each.matrix.scored for each in (self.baseline, self.model)]
        unanswered = any((matrix.predicted == matrix.size).any() for matrix in matrices)
        before, after = (
            Table.of(
                matrix,
                self.model.labels,
                self.page.options.rows,
                "actual",
                self.matrix_classes,
                unanswered,
            )
            for matrix in matrices
        )
        return heatmaps.difference(
            f"difference-{self.number}", before, after, Space(262, 225, (70, 48))
        )

    @cached_property
    def class_changes(self) -> list[Change]:
        """From the largest loss of recall up, with those shown to be worse first."""
        recall, changes = self.model.metric("recall"), []
        names, worse = (
            abridged(self.model.labels, TABLE_NAME_LENGTH),
            set(self.contrast.worse_classes),
        )
        for index, label in enumerate(self.model.labels):
            counts = [each.matrix.outcomes_of(index) for each in (self.baseline, self.model)]
            if support := counts[0].tp + counts[0].fn:
                rates = [rate("recall", each) for each in counts]
                change = _change(names[index], support, recall, rates, label in worse)
                changes.append(
                    (not change.is_worse, (counts[1].tp - counts[0].tp) / support, change)
                )
        return [change for *_, change in sorted(changes, key=lambda entry: entry[:2])]

    @cached_property
    def slice_changes(self) -> list[Change]:
        accuracy, changes = self.model.metric("accuracy"), []
        for column, by in self.model.tally.slices.items():
            for name, part in by.items():
                matrices = self.baseline.tally.slices[column][name].matrix, part.matrix
                if all(matrix.total for matrix in matrices):
                    before, after = (
                        float(each.outcomes.tp.sum()) / each.total for each in matrices
                    )
                    shown = printable(f"{column} = {name}")[: 2 * TABLE_NAME_LENGTH]
                    is_worse = (column, name) in self.contrast.worse_slices
                    change = _change(shown, part.rows.used, accuracy, [before, after], is_worse)
                    changes.append((not is_worse, after - before, change))
        return [change for *_, change in sorted(changes, key=lambda entry: entry[:2])]

    def listed(self, changes: list[Change]) -> list[Change]:
        whole = self.page.holds_everything or len(changes) <= MOST_ROWS
        return changes if whole else changes[:WEAKEST_ROWS]

    @property
    def worse(self) -> tuple[list[Change], int]:
        """The first few that a test shows to be worse, and how many more there are."""
        every = [each for each in (*self.class_changes, *self.slice_changes) if each.is_worse]
        return every[:_MOST_WORSE_LISTED], max(len(every) - _MOST_WORSE_LISTED, 0)


@dataclass(frozen=True)
class ComparisonView:
    comparison: Comparison
    page: Page

    @cached_property
    def names(self) -> dict[str, str]:
        return dict(zip(self.comparison.models, abridged(self.comparison.models), strict=True))

    @cached_property
    def baseline(self) -> ReportView:
        return ReportView(self.comparison.models[self.comparison.baseline], self.page)

    @property
    def footer(self) -> str:
        return f"{abridged([self.title], 50)[0]} · against {self.names[self.comparison.baseline]}"

    @property
    def is_weighted(self) -> bool:
        return self.baseline.is_weighted

    @property
    def title(self) -> str:
        return printable(self.page.options.title or "Model comparison")

    @property
    def level(self) -> str:
        return self.baseline.level

    @property
    def subtitle(self) -> str:
        samples = headline.subject(self.baseline.evaluation, "sample")
        return (
            f"{len(self.names)} models on the same {samples} "
            f"The baseline is {named(self.names[self.comparison.baseline])}. "
            f"Ranges are {self.level} intervals."
        )

    @property
    def requirements(self) -> tuple[Requirement, ...]:
        return self.comparison.requirements

    @cached_property
    def contrasts(self) -> list[ContrastView]:
        comparison, answers = self.comparison, verdicts(self.comparison)
        return [
            ContrastView(
                number,
                self.names[name],
                self.names[comparison.baseline],
                answers[name],
                contrast,
                self.baseline.evaluation,
                comparison.models[name],
                self.page,
            )
            for number, (name, contrast) in enumerate(comparison.comparisons.items(), 1)
        ]

    @property
    def metrics(self) -> list[Metric]:
        evaluation = self.baseline.evaluation
        return [evaluation.metric(name) for name in headline.headline_ids(evaluation)[:4]]

    @property
    def rows(self) -> list[Row]:
        return [
            Row(self.names[name], [], [overall(model, metric.id) for metric in self.metrics])
            for name, model in self.comparison.models.items()
        ]

    @property
    def curves(self) -> list[Drawing]:
        scored = [
            (name, model, model.ranking)
            for name, model in self.comparison.models.items()
            if model.ranking and has_both(model.ranking)
        ]
        if len(scored) < 2:
            return []
        roc, precision = zip(
            *(
                traces(
                    self.names[name] if place < len(SERIES) else "",
                    ranking,
                    model.matrix.outcomes_of(0),
                    (model.metrics["roc_auc"].value, model.metrics["average_precision"].value),
                )
                for place, (name, model, ranking) in enumerate(scored)
            ),
            strict=True,
        )
        size, chance = (HALF[0], 190), self.baseline.evaluation.metrics["prevalence"].value
        return [charts.roc(roc, size), charts.precision_recall(precision, chance, size)]

    @property
    def matrices(self) -> list[tuple[str, Drawing]]:
        options, labels = self.page.options, self.baseline.evaluation.labels
        if len(labels) > MOST_BESIDE_ERRORS:
            return []
        return [
            (
                self.names[name],
                heatmaps.heatmap(
                    f"confusion-matrix-{number}",
                    Table.of(model.matrix, labels, options.rows, options.normalize),
                    Space(WIDTH / 2 - 8, 235, (66, 42)),
                ),
            )
            for number, (name, model) in enumerate(self.comparison.models.items(), 1)
        ]

    @property
    def tables(self) -> list[tuple[str, Tabulated]]:
        labels = abridged(self.baseline.evaluation.labels, TABLE_NAME_LENGTH)
        return [
            (self.names[name], tabulated(model.matrix, labels, self.page.options.rows))
            for name, model in self.comparison.models.items()
        ]

    @property
    def notes(self) -> list[str]:
        return notes.of_models(self.comparison, notes.notes)

    @property
    def reading(self) -> list[str]:
        return notes.reading_models(self.comparison)

    @property
    def sources(self) -> list[Source]:
        every = (ReportView(model, self.page).sources for model in self.comparison.models.values())
        return list({(each.name, each.sha256): each for some in every for each in some}.values())

    @property
    def methods(self) -> list[str]:
        paired = interval_methods(self.baseline.evaluation, self.contrasts[0].contrast.differences)
        return [*self.baseline.methods, *(f"Differences in {method}" for method in paired)]
