"""The report shows one model's results in full."""

from typing import Any, ClassVar

from reportgen.documents.section import Document, Section
from reportgen.documents.sections.baseline import BaselineDifferences, BaselineVerdict
from reportgen.documents.sections.classes import Classes
from reportgen.documents.sections.confused import MostConfused
from reportgen.documents.sections.definitions import ReportDefinitions
from reportgen.documents.sections.findings import Findings
from reportgen.documents.sections.folds import Folds
from reportgen.documents.sections.headline import Headline
from reportgen.documents.sections.labels import LabelMatrices, Swaps
from reportgen.documents.sections.main_metrics import WorkedMetrics
from reportgen.documents.sections.matrix import MatrixSection
from reportgen.documents.sections.metrics import AllMetrics
from reportgen.documents.sections.overlap import Overlap
from reportgen.documents.sections.requirements import Requirements
from reportgen.documents.sections.scores import Scores
from reportgen.documents.sections.slices import Slices
from reportgen.documents.sections.source import ModelSource
from reportgen.documents.sections.trend import Trends
from reportgen.documents.sections.unit_matrix import UnitMatrix
from reportgen.evaluation.model import Evaluation
from reportgen.figures.drawing import Drawing
from reportgen.text import titles


class ReportClasses(Classes):
    """A PDF has no table for two classes, since its matrix and metrics give those numbers."""

    @property
    def applies(self) -> bool:
        is_repeat = self.result.is_binary and self.page.format == "pdf"
        return super().applies and (not is_repeat or bool(self.page.options.only))


class Report(Document[Evaluation]):
    section_types: ClassVar[tuple[type[Section[Any]], ...]] = (
        BaselineVerdict,
        Headline,
        Requirements,
        BaselineDifferences,
        Findings,
        Overlap,
        MatrixSection,
        UnitMatrix,
        ReportClasses,
        LabelMatrices,
        Swaps,
        MostConfused,
        Slices,
        Folds,
        Trends,
        Scores,
        AllMetrics,
        WorkedMetrics,
        ReportDefinitions,
        ModelSource,
    )
    default_title = "Classifier evaluation"

    @property
    def gathers_metrics(self) -> bool:
        """Tell whether the metrics of the scores are in the one compact table."""
        return self.page.format == "pdf" and AllMetrics in map(type, self.sections)

    @property
    def has_beside_matrix(self) -> bool:
        """Tell whether the ROC curve is printed beside the matrix, ahead of its own section."""
        has_both = {MatrixSection, Scores} <= set(map(type, self.sections))
        return self.page.format == "pdf" and self.result.is_binary and has_both

    @property
    def beside_matrix(self) -> Drawing | None:
        return Scores(self.result, self.page).roc if self.has_beside_matrix else None

    @property
    def subtitle(self) -> str:
        return titles.report_subtitle(self.result, self.level)

    @property
    def footer(self) -> str:
        return titles.report_footer(self.result, self.title)
