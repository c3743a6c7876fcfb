"""Show the metrics that no other section does."""

from functools import cached_property, partial

from reportgen.copying import replace
from reportgen.documents.parts.metric import MetricView, overall
from reportgen.documents.parts.records import estimate_records
from reportgen.documents.parts.worked_example import WorkedExample
from reportgen.documents.section import NamedFigures, NamedTables, Section
from reportgen.documents.sections.classes import AVERAGES, Classes
from reportgen.evaluation.model import Evaluation
from reportgen.figures.drawing import Drawing
from reportgen.stats.metrics.of_counts import COUNT_METRICS
from reportgen.stats.metrics.of_matrix import ORDINAL_IDS
from reportgen.stats.metrics.of_scores import SCORE_METRICS
from reportgen.task import Task
from reportgen.text.headline import tile_ids


class AllMetrics(Section[Evaluation]):
    name = "metrics"
    heading = "Metrics"

    @property
    def short_heading(self) -> str:
        """Stay out of the contents where the table of classes already holds every metric."""
        return "" if self.result.task.has_units and not self.whole_matrix else self.heading

    def named_figures(self) -> NamedFigures:
        example = replace(self.example, with_intervals=False)

        def highlight(metric_id: str) -> Drawing:
            return example.worked(metric_id).figure

        figures = {metric.id: partial(highlight, metric.id) for metric in example.catalogue}
        if regions := self.example.regions:
            return {"one_against_rest": lambda: regions.figure, **figures}
        return figures

    def named_tables(self) -> NamedTables:
        return {"metrics": partial(estimate_records, self.result.metrics, {})}

    @cached_property
    def example(self) -> WorkedExample:
        return WorkedExample(self.result, self.page)

    @property
    def others(self) -> list[MetricView]:
        """List the metrics of the compact table. On paper it takes in those of the scores."""
        result, is_printed = self.result, self.page.format == "pdf"
        ids = [each.metric.id for each in self.whole_matrix]
        if result.is_binary:
            has_beta = result.options.beta is not None
            ids = [each.id for each in COUNT_METRICS if has_beta or each.id != "fbeta"] + ids
        if result.is_binary and is_printed:
            ids += [f"{kind}_{name}" for kind in AVERAGES for name in ("recall", "precision", "f1")]
        if is_printed:
            ids += [each.id for each in SCORE_METRICS]
        tiles = tile_ids(result)
        shown = (name for name in dict.fromkeys(ids) if name in result.metrics)
        return [overall(result, name) for name in shown if name not in tiles]

    @property
    def whole_matrix(self) -> list[MetricView]:
        """Return the metrics over all classes that no other section shows."""
        elsewhere = {metric.id for metric in SCORE_METRICS}
        table = Classes(self.result, self.page)
        elsewhere |= {f"{kind}_{each.id}" for kind in table.average_names for each in table.metrics}
        if self.result.is_binary:
            # With two classes, weighted kappa is plain kappa.
            elsewhere |= {metric.id for metric in COUNT_METRICS} | set(ORDINAL_IDS)
        if self.result.task is Task.MASKS:
            elsewhere.add("accuracy")
        measured = self.result.metrics
        return [overall(self.result, name) for name in measured if name not in elsewhere]
