"""Show the models side by side: their metrics, curves and matrices."""

from functools import partial

from reportgen.documents.page import HALF_WIDTH, WIDTH
from reportgen.documents.parts import units
from reportgen.documents.parts.contrast import ComparisonSection
from reportgen.documents.parts.curves import CurveSource, curve_figures
from reportgen.documents.parts.matrix_table import MatrixTable, in_full, matrix_table
from reportgen.documents.parts.metric import MetricRow, overall
from reportgen.documents.parts.records import estimate_records, matrix_records, records_by_model
from reportgen.documents.section import NamedFigures, NamedTables
from reportgen.documents.sections.labels import LabelMatrices
from reportgen.documents.sections.matrix import MOST_BESIDE_ERRORS, MatrixSection
from reportgen.documents.sections.unit_matrix import UnitMatrix
from reportgen.evaluation.model import Evaluation
from reportgen.figures import heatmaps
from reportgen.figures.dense_matrix import DenseMatrix
from reportgen.figures.drawing import Drawing
from reportgen.figures.grid import Space
from reportgen.figures.palette import MODEL_COLOURS
from reportgen.stats.metrics.metric import Metric
from reportgen.stats.metrics.of_scores import SCORE_METRICS
from reportgen.task import Task
from reportgen.text import headline


class Models(ComparisonSection):
    name = "models"
    heading = "Side by side"

    def named_figures(self) -> NamedFigures:
        matrices = {
            f"matrix[{name}]": partial(self._matrix_of, model)
            for name, model in self.result.models.items()
        }
        return {**matrices, **self._curves}

    def _matrix_of(self, model: Evaluation) -> Drawing:
        sections = (each(model, self.page) for each in (MatrixSection, UnitMatrix, LabelMatrices))
        return next(each for each in sections if each.applies).named_figures()["matrix"]()

    def named_tables(self) -> NamedTables:
        stacked = partial(records_by_model, self.result)
        metrics = partial(stacked, lambda model, keys: estimate_records(model.metrics, keys))
        matrices = partial(stacked, lambda model, keys: matrix_records(model.matrix, keys))
        return {"models": metrics, "metrics": metrics, "matrix": matrices}

    @property
    def _in_order(self) -> dict[str, Evaluation]:
        """Return two models with the baseline first, and more as they are ranked."""
        models = self.result.models
        return {name: models[name] for name in (self.result.ranking if len(models) > 2 else models)}

    @property
    def _drawn(self) -> dict[str, Evaluation]:
        return {name: self.result.models[name] for name in (self.result.baseline, *self.detailed)}

    @property
    def metrics(self) -> list[Metric]:
        evaluation = self.baseline
        return [evaluation.metric(name) for name in headline.headline_ids(evaluation)[:4]]

    @property
    def rows(self) -> list[MetricRow]:
        names = self.names
        if self.page.holds_everything:
            names = dict(zip(names, self.page.in_table(names), strict=True))
        return [
            MetricRow(names[name], [], [overall(model, metric.id) for metric in self.metrics])
            for name, model in self._in_order.items()
        ]

    @property
    def score_rows(self) -> tuple[list[Metric], list[MetricRow]]:
        """Return the score metrics, and a row for each model that has scores."""
        models = self._in_order
        metrics = [
            each
            for each in SCORE_METRICS
            if any(each.id in model.metrics for model in models.values())
        ]
        rows = [
            MetricRow(
                self.names[name],
                [],
                [
                    overall(model, each.id) if each.id in model.metrics else None
                    for each in metrics[:4]
                ],
            )
            for name, model in models.items()
            if model.scores
        ]
        return list(metrics[:4]), rows

    @property
    def curves(self) -> list[Drawing]:
        return [draw() for draw in self._curves.values()]

    @property
    def _curves(self) -> NamedFigures:
        scored = [
            (name, model, curves)
            for name, model in self.result.models.items()
            if model.is_binary and model.scores
            for curves in model.scores.curves.values()
        ]
        if len(scored) < 2:
            return {}
        colours = dict(zip(self._drawn, MODEL_COLOURS, strict=False))
        sources = [
            CurveSource(
                self.names[name] if name in colours else "",
                curves,
                model.matrix.outcomes_of(0),
                model.metrics,
                colours.get(name),
            )
            for name, model, curves in scored
        ]
        chance = self.baseline.metrics["prevalence"].value
        return curve_figures(sources, chance, (HALF_WIDTH, 190))

    @property
    def matrices(self) -> list[tuple[str, Drawing]]:
        is_summed = self.result.task is Task.MULTILABEL
        if len(self.baseline.labels) > MOST_BESIDE_ERRORS and not is_summed:
            return []
        return [
            (self.names[name], self._small_matrix(f"confusion-matrix-{number}", model))
            for number, (name, model) in enumerate(self._drawn.items(), 1)
        ]

    def _small_matrix(self, name: str, model: Evaluation) -> Drawing:
        options, space = self.page.options, Space(WIDTH / 2 - 8, 235, (66, 42))
        if model.task.has_units:
            return units.unit_figure(name, model.task, units.unit_table(model, options), space)
        table = DenseMatrix.of(model.matrix, model.labels, options.rows, options.normalize)
        return heatmaps.heatmap(name, table, space, binary=model.is_binary)

    @property
    def tables(self) -> list[tuple[str, MatrixTable]]:
        return [(self.names[name], self._table(model)) for name, model in self._in_order.items()]

    def _table(self, model: Evaluation) -> MatrixTable:
        if model.task is Task.MULTILABEL:
            return in_full(units.unit_table(model, self.page.options))
        return matrix_table(model.matrix, model.matrix.labels, self.page.options.rows)
