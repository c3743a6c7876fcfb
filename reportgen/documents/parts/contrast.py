"""Set one model against the baseline, for the sections of a comparison."""

from collections.abc import Collection
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from reportgen.copying import replace
from reportgen.documents.page import TABLE_NAME_LENGTH, Page
from reportgen.documents.parts import units
from reportgen.documents.parts.differences import Difference, difference_rows, main_ids
from reportgen.documents.parts.matrix_table import MatrixTable, in_full
from reportgen.documents.parts.metric import counts_of, overall, rate
from reportgen.documents.section import Section
from reportgen.documents.sections.classes import MOST_ROWS, WEAKEST_ROWS
from reportgen.documents.sections.matrix import MOST_BESIDE_ERRORS
from reportgen.evaluation.model import Comparison, Contrast, Evaluation, Side, slice_name
from reportgen.evaluation.outcome import MAIN_SIDES
from reportgen.figures import heatmaps
from reportgen.figures.dense_matrix import DenseMatrix
from reportgen.figures.drawing import Drawing
from reportgen.figures.grid import Space
from reportgen.stats.confusions import changed_cells
from reportgen.stats.metrics.metric import Metric
from reportgen.task import Task
from reportgen.text import numbers, results
from reportgen.text.labels import abridged

_MOST_WORSE_LISTED = 6
_MOST_DETAILED = 2


class Change(NamedTuple):
    """A change holds a class's recall or a slice's metric under both models."""

    name: str
    samples: str
    before: str
    after: str
    size: str
    is_worse: bool


def _change(
    name: str, samples: float, metric: Metric, rates: list[float | None], is_worse: bool
) -> Change:
    before, after = rates
    size = None if before is None or after is None else after - before
    old, new = (numbers.value(metric, each) for each in rates)
    return Change(
        name, numbers.amount(samples), old, new, numbers.difference(metric, size), is_worse
    )


class ContrastView(Struct, frozen=True, dict=True):
    number: int
    name: str
    baseline_name: str
    contrast: Contrast
    baseline: Evaluation
    model: Evaluation
    page: Page

    @property
    def fixed_and_broken(self) -> list[str]:
        counts = self.contrast.fixed, self.contrast.broken
        return list(map(numbers.writer(counts, 9), counts))

    def _differences(self, metric_ids: list[str]) -> list[Difference]:
        of_baseline = partial(overall, self.baseline)
        return difference_rows(self.model, self.contrast.differences, metric_ids, of_baseline)

    @cached_property
    def _shared_ids(self) -> list[str]:
        about_the_data = ("prevalence", "no_information_rate")
        return [name for name in self.contrast.differences if name not in about_the_data]

    @property
    def _main_ids(self) -> list[str]:
        return main_ids(self.model, self._shared_ids)

    @property
    def main_differences(self) -> list[Difference]:
        return self._differences(self._main_ids)

    @property
    def other_differences(self) -> list[Difference]:
        main = self._main_ids
        return self._differences([name for name in self._shared_ids if name not in main])

    @cached_property
    def matrix_classes(self) -> list[int] | None:
        """Pick the classes whose confusions changed most, or None if all of them fit."""
        before, after = self.baseline.matrix, self.model.matrix
        size = len(self.model.labels)
        if size <= MOST_BESIDE_ERRORS or self.model.task is Task.MULTILABEL:
            return None
        return units.most_confused(changed_cells(before, after), size, MOST_BESIDE_ERRORS)

    def _dense(self, result: Evaluation) -> DenseMatrix:
        options, classes = self.page.options, self.matrix_classes
        if result.task.has_units:
            return units.unit_table(result, options, classes)
        unanswered = any(each.matrix.scored.unanswered for each in (self.baseline, self.model))
        return DenseMatrix.of(
            result.matrix, result.labels, options.rows, classes=classes, unanswered=unanswered
        )

    @cached_property
    def _matrix_change(self) -> DenseMatrix:
        before, after = self._dense(self.baseline), self._dense(self.model)
        # Weights summed in another order differ in their last digits, which is no change.
        same = np.isclose(after.count, before.count, 1e-12, 0)
        return replace(after, count=np.where(same, 0, after.count - before.count))

    def matrix_figure(self) -> Drawing:
        space = Space(246, 225, (70, 48))
        return heatmaps.difference(f"difference-{self.number}", self._matrix_change, space)

    @property
    def matrix_table(self) -> MatrixTable:
        return in_full(self._matrix_change, numbers.signed)

    @property
    def class_metric(self) -> Metric:
        task = self.model.task
        return self.model.metric(units.class_metric_id(task) if task.has_units else "recall")

    @cached_property
    def class_changes(self) -> list[Change]:
        """List the classes that a test shows to be worse first, then by their loss."""
        metric, changes = self.class_metric, []
        labels, worse = self.model.labels, set(self.contrast.worse_classes)
        names = self.page.in_table(labels)
        for index, label in enumerate(labels):
            counts = [counts_of(each, index) for each in (self.baseline, self.model)]
            if support := counts[0].tp + counts[0].fn:
                before, after = rates = [rate(metric.id, each) for each in counts]
                change = _change(names[index], support, metric, rates, label in worse)
                changes.append(
                    (not change.is_worse, round((after or 0) - (before or 0), 12), change)
                )
        return [change for *_, change in sorted(changes, key=lambda entry: entry[:2])]

    @cached_property
    def _losses(self) -> list[Change]:
        """List what tests show to be worse, largest loss first."""
        losses = sorted(self.contrast.losses, key=lambda side: side.gain)
        return [self._side_change(side, is_worse=True) for side in losses]

    @cached_property
    def _short_names(self) -> dict[str | None, dict[str, str]]:
        """Shorten each column's values, and under None the classes."""
        names: dict[str | None, Collection[str]] = {None: self.model.labels}
        names.update(self.model.slices.items())
        return {
            key: dict(zip(each, abridged(each, TABLE_NAME_LENGTH), strict=True))
            for key, each in names.items()
        }

    def _side_change(self, side: Side, *, is_worse: bool) -> Change:
        metric, samples = self.model.metric(side.metric), self.model.rows.used
        name = metric.name
        if side.label is not None:
            name += f" of {self._short_names[None][side.label]}"
        if side.slice:
            column, value = side.slice
            name += f" in {slice_name(abridged([column])[0], self._short_names[column][value])}"
            samples = self.model.slices[column][value].rows.used
        return _change(name, samples, metric, [side.before, side.after], is_worse)

    @cached_property
    def slice_changes(self) -> list[Change]:
        """List each slice's main sides, and any other that it lost. Those lost come first."""
        lost = [side for side in self.contrast.losses if side.slice]
        listed = {(side.slice, side.metric) for side in lost if side.label is None}
        # Results stored by release 0.1.0 have no outcome, and tested a slice's accuracy alone.
        is_old = self.contrast.outcome is None
        sides = [(False, side) for side in lost]
        for column, by in self.model.slices.items():
            for value, part in by.items():
                place, old = (column, value), self.baseline.slices[column][value]
                is_kept = not (is_old and place in self.contrast.worse_slices)
                for name in ("accuracy",) if is_old else MAIN_SIDES[self.model.task]:
                    before, after = old.metrics[name].value, part.metrics[name].value
                    if before is not None and after is not None and (place, name) not in listed:
                        sides.append((is_kept, Side(name, before, after, None, slice=place)))
        sides.sort(key=lambda entry: (entry[0], entry[1].gain))
        return [self._side_change(side, is_worse=not is_kept) for is_kept, side in sides]

    def listed(self, changes: list[Change]) -> list[Change]:
        whole = self.page.holds_everything or len(changes) <= MOST_ROWS
        return changes if whole else changes[:WEAKEST_ROWS]

    @property
    def worse(self) -> tuple[list[Change], int]:
        """Return the first few that a test shows to be worse, and how many more there are."""
        every = self._losses or [
            each for each in (*self.class_changes, *self.slice_changes) if each.is_worse
        ]
        return every[:_MOST_WORSE_LISTED], max(len(every) - _MOST_WORSE_LISTED, 0)


class ComparisonSection(Section[Comparison]):
    """A section of a comparison can read each model's contrast with the baseline."""

    @cached_property
    def names(self) -> dict[str, str]:
        return dict(zip(self.result.models, abridged(self.result.models), strict=True))

    @property
    def baseline(self) -> Evaluation:
        return self.result.models[self.result.baseline]

    @cached_property
    def detailed(self) -> list[str]:
        """Return the few models that are shown in detail, best first."""
        ranked = [name for name in self.result.ranking if name != self.result.baseline]
        return ranked[:_MOST_DETAILED]

    def contrast_of(self, name: str, number: int) -> ContrastView:
        comparison = self.result
        return ContrastView(
            number,
            self.names[name],
            self.names[comparison.baseline],
            comparison.comparisons[name],
            self.baseline,
            comparison.models[name],
            self.page,
        )

    @cached_property
    def contrasts(self) -> list[ContrastView]:
        return [self.contrast_of(name, number) for number, name in enumerate(self.detailed, 1)]

    @cached_property
    def verdicts(self) -> list[tuple[str, ...]]:
        """Return each detailed model's answer, followed by what supports it."""
        return [results.verdict(self.result, name) for name in self.detailed]
