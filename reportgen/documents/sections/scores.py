"""Show the curves, the calibration and what other thresholds would do."""

from functools import cached_property, partial
from typing import Any, NamedTuple

from reportgen.documents.page import HALF_WIDTH, WIDTH
from reportgen.documents.parts.curves import CurveSource, curve_figures
from reportgen.documents.parts.metric import MetricRow, MetricView, counts_of, overall
from reportgen.documents.section import NamedFigures, NamedTables, Section
from reportgen.documents.sections.classes import Classes
from reportgen.evaluation.confusion_matrix import whole_if_exact
from reportgen.evaluation.model import Evaluation, ScoreResults, ThresholdRow
from reportgen.figures import curves as charts
from reportgen.figures.decision import decision
from reportgen.figures.drawing import Drawing
from reportgen.stats.estimate import Estimate
from reportgen.stats.metrics.catalogue import CATALOGUE
from reportgen.stats.metrics.of_scores import SCORE_METRICS
from reportgen.text import numbers
from reportgen.text.labels import abridged
from reportgen.text.notes import ABOVE_ALL, THRESHOLD_PURPOSES

_TALL, _HALF = (HALF_WIDTH, 165), (HALF_WIDTH, 150)
# A printed report of two classes has its ROC curve beside the matrix, then rows of three and two.
_THIRD, _LOW = (WIDTH / 3 - 8, 140), (HALF_WIDTH, 112)
_NAMED_CURVES = 4
_MOST_PRINTED_ROWS = 10
_THRESHOLD_METRICS = ("recall", "specificity", "precision", "f1")


class ThresholdView(NamedTuple):
    threshold: str
    purposes: list[str]
    counts: list[str]
    rates: list[MetricView]
    cost: str


class Scores(Section[Evaluation]):
    name = "scores"
    heading = "Scores"

    @property
    def has_content(self) -> bool:
        return self.result.scores is not None

    @property
    def scores(self) -> ScoreResults:
        assert self.result.scores
        return self.result.scores

    def named_figures(self) -> NamedFigures:
        return {name: draw for row in self._rows for name, draw in row.items()}

    def named_tables(self) -> NamedTables:
        rows = self.scores.thresholds
        return {"thresholds": lambda: list(map(_threshold_record, rows))} if rows else {}

    @property
    def metrics(self) -> list[MetricView]:
        measured = self.result.metrics
        return [overall(self.result, each.id) for each in SCORE_METRICS if each.id in measured]

    @property
    def figure_rows(self) -> list[list[Drawing]]:
        return [[draw() for draw in row.values()] for row in self._rows if row]

    @property
    def roc(self) -> Drawing | None:
        draw = self._curves(HALF_WIDTH, 178).get("roc")
        return draw() if draw else None

    @property
    def rows_without_roc(self) -> list[list[Drawing]]:
        curves, risk, wide = self._two_class_rows(_THIRD, _LOW)
        first = {name: draw for name, draw in {**curves, **risk}.items() if name != "roc"}
        return [[draw() for draw in row.values()] for row in (first, wide) if row]

    @property
    def _rows(self) -> list[NamedFigures]:
        """Put two charts in each row."""
        return self._two_class_rows() if self.result.is_binary else self._many_class_rows()

    def _many_class_rows(self) -> list[NamedFigures]:
        confidence = {}
        if bins := self.scores.histogram:
            title, names = "Confidence in the predicted class", ["correct", "wrong"]
            confidence["histogram"] = partial(
                charts.histograms, bins, title, names, None, _HALF, by_class=False
            )
        if bands := self.scores.reliability:
            confidence["reliability"] = partial(
                charts.reliability, bands, "Confidence", "Share correct", _HALF
            )
        return [self._curves(HALF_WIDTH, 170), confidence]

    def _two_class_rows(
        self, tall: charts.Size = _TALL, low: charts.Size = _HALF
    ) -> list[NamedFigures]:
        threshold, scores = self.result.threshold, self.scores
        cut = threshold.value if threshold else None
        risk = {}
        if bands := scores.reliability:
            risk["reliability"] = partial(
                charts.reliability, bands, "Predicted probability", "Share positive", tall
            )
        if scores.decision:
            risk["decision"] = partial(decision, scores.decision, cut, tall)
        wide = {}
        if bins := scores.histogram:
            names = abridged(self.result.labels)
            wide["histogram"] = partial(
                charts.histograms, bins, "Scores by actual class", names, cut, low
            )
        if scores.sweep:
            wide["thresholds"] = partial(
                charts.sweep, scores.sweep, "Moving the threshold", _THRESHOLD_METRICS, cut, low
            )
        return [self._curves(*tall), risk, wide]

    @cached_property
    def _ranked_classes(self) -> list[str]:
        return self.result.by_average_precision

    def _curves(self, width: float, height: float) -> NamedFigures:
        evaluation, curves = self.result, self.scores.curves
        if not curves:
            return {}
        sources = [
            CurveSource(
                name if place < _NAMED_CURVES else "",
                curves[label],
                counts_of(evaluation, evaluation.labels.index(label)),
                evaluation.classes[label].metrics,
            )
            for place, (label, name) in enumerate(zip(curves, abridged(curves), strict=True))
        ]
        chance = evaluation.metrics["prevalence"].value if evaluation.is_binary else None
        return curve_figures(sources, chance, (width, height))

    @property
    def curve_counts(self) -> tuple[int, int, int]:
        """Count the classes whose curves are named, those drawn, and all that have one."""
        classes = len(self._ranked_classes)
        return min(classes, _NAMED_CURVES), len(self.scores.curves), classes

    @property
    def class_rows(self) -> list[MetricRow]:
        if self.result.is_binary or Classes(self.result, self.page).holds_ranking:
            return []
        most = None if self.page.holds_everything else _MOST_PRINTED_ROWS
        return self._class_rows(self._ranked_classes[:most])

    def _class_rows(self, labels: list[str]) -> list[MetricRow]:
        evaluation = self.result
        return [
            MetricRow(
                name,
                [numbers.amount(evaluation.classes[label].support)],
                [
                    MetricView(
                        evaluation.metric(metric_id), evaluation.classes[label].metrics[metric_id]
                    )
                    for metric_id in ("roc_auc", "average_precision")
                ],
            )
            for label, name in zip(labels, abridged(labels), strict=True)
        ]

    @property
    def top_k(self) -> list[tuple[int, str]]:
        return [(k, numbers.percent(share)) for k, share in self.scores.top_k]

    @property
    def thresholds(self) -> list[ThresholdView]:
        return list(map(_threshold_view, self.scores.thresholds))


def _threshold_view(row: ThresholdRow) -> ThresholdView:
    estimates = row.estimates or {
        name: Estimate(row.rates.get(name)) for name in _THRESHOLD_METRICS
    }
    return ThresholdView(
        ABOVE_ALL if row.threshold is None else numbers.score(row.threshold),
        [THRESHOLD_PURPOSES.get(purpose, purpose) for purpose in row.purposes],
        list(map(numbers.writer(row.outcomes, 8), row.outcomes)),
        [MetricView(CATALOGUE[name], estimates[name]) for name in _THRESHOLD_METRICS],
        "" if row.cost is None else numbers.significant(row.cost),
    )


def _threshold_record(row: ThresholdRow) -> dict[str, Any]:
    counts = {name: whole_if_exact(count) for name, count in row.outcomes._asdict().items()}
    cost = {} if row.cost is None else {"cost": row.cost}
    why = ", ".join(row.purposes)
    limits = {
        f"{name}_{end}": getattr(estimate, end)
        for name, estimate in (row.estimates or {}).items()
        for end in ("low", "high")
    }
    return {"threshold": row.threshold, "purposes": why, **counts, **row.rates, **cost, **limits}
