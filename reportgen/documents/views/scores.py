"""Curves, calibration and the choice of a threshold."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from reportgen.documents.views.classes import Row
from reportgen.documents.views.page import WIDTH, Page
from reportgen.documents.views.shown import Shown, overall
from reportgen.documents.views.worked import bare_estimate
from reportgen.evaluation import numbers
from reportgen.evaluation.consequences import cost_of
from reportgen.evaluation.headline import roundest_cut
from reportgen.evaluation.names import abridged
from reportgen.evaluation.results import Evaluation
from reportgen.figures import curves as charts
from reportgen.figures.drawing import Drawing
from reportgen.stats import curves
from reportgen.stats.catalogue import CATALOGUE
from reportgen.stats.discrimination import why_unranked
from reportgen.stats.estimate import Estimate
from reportgen.stats.matrix import Matrix, Outcomes
from reportgen.stats.metric import CountMetric
from reportgen.stats.ranking import Ranking, Scores
from reportgen.stats.score_metrics import SCORE_METRICS

THIRD, HALF = (WIDTH / 3 - 5, 165), (WIDTH / 2 - 7, 150)
NAMED_CURVES, MOST_CURVES = 4, 20
_CUT_METRICS = ("recall", "specificity", "precision", "f1")


class Cut(NamedTuple):
    threshold: str
    purposes: list[str]
    counts: list[str]
    rates: list[str]


def rate(metric_id: str, counts: Outcomes[float]) -> float | None:
    metric = CATALOGUE[metric_id]
    assert isinstance(metric, CountMetric)
    return bare_estimate(metric, counts).value


class Ranked(NamedTuple):
    """A class or a model to draw curves of. One with no name is drawn faintly."""

    name: str
    ranking: Ranking
    counts: Outcomes[float]
    metrics: Mapping[str, Estimate]

    def trace(self, curve: curves.Curve, area: str, across: str, up: str) -> charts.Trace:
        x, y = rate(across, self.counts), rate(up, self.counts)
        point = None if x is None or y is None else (x, y)
        return charts.Trace(self.name, curve, self.metrics[area].value, point)


def curve_charts(ranked: list[Ranked], chance: float | None, size: charts.Size) -> list[Drawing]:
    """The ROC and the precision-recall chart, with the points where the predictions lie."""
    roc, precision = [], []
    for each in ranked:
        curve = curves.roc_curve(each.ranking)
        roc.append(each.trace(curve, "roc_auc", "false_positive_rate", "recall"))
        curve = curves.precision_recall_curve(each.ranking)
        # Each precision holds back to the recall before it, as average precision counts it.
        steps = curves.Curve(curve.x.repeat(2)[:-1], curve.y.repeat(2)[1:])
        precision.append(each.trace(steps, "average_precision", "recall", "precision"))
    return [charts.roc(roc, size), charts.precision_recall(precision, chance, size)]


def has_both(ranking: Ranking) -> bool:
    return why_unranked(ranking) is None


@dataclass(frozen=True)
class ScoresView:
    evaluation: Evaluation
    page: Page
    scores: Scores

    @property
    def metrics(self) -> list[Shown]:
        measured = self.evaluation.metrics
        return [overall(self.evaluation, each.id) for each in SCORE_METRICS if each.id in measured]

    @property
    def figure_rows(self) -> list[list[Drawing]]:
        """Three square charts, or two wider ones, to a row."""
        ranking = self.evaluation.ranking
        if ranking:
            return list(filter(None, self._two_class_figures(ranking)))
        rows = [self._curves(HALF[0], 190)]
        if confidence := self.scores.confidence:
            bins = curves.histogram(confidence, self.scores.probabilities)
            title = "Confidence in the predicted class"
            rows.append(
                [charts.histograms(bins, title, ["correct", "wrong"], None, HALF, by_class=False)]
            )
            if self.scores.probabilities:
                bands = curves.reliability(confidence, self.evaluation.settings)
                rows[-1].append(charts.reliability(bands, "Confidence", "Share correct", HALF))
        return list(filter(None, rows))

    def _two_class_figures(self, ranking: Ranking) -> list[list[Drawing]]:
        threshold = self.evaluation.tally.threshold
        cut = threshold.value if threshold else None
        bins = curves.histogram(ranking, self.scores.probabilities)
        names = abridged(self.evaluation.labels)
        spread = charts.histograms(bins, "Scores by actual class", names, cut, HALF)
        if not has_both(ranking):
            return [[spread]]
        square = self._curves(*THIRD) if self.scores.probabilities else self._curves(HALF[0], 180)
        if self.scores.probabilities:
            bands = curves.reliability(ranking, self.evaluation.settings)
            square.append(
                charts.reliability(bands, "Predicted probability", "Share positive", THIRD)
            )
        return [
            square,
            [
                spread,
                charts.sweep(
                    curves.threshold_sweep(ranking), "Moving the threshold", _CUT_METRICS, cut, HALF
                ),
            ],
        ]

    @cached_property
    def _ranked_classes(self) -> list[int]:
        """Those with a curve, from the lowest average precision up."""
        drawable = [index for index, ranking in self.scores.rankings.items() if has_both(ranking)]
        return sorted(
            drawable, key=lambda index: self._of_class(index)["average_precision"].value or 0
        )

    def _of_class(self, index: int) -> Mapping[str, Estimate]:
        return self.evaluation.classes[self.evaluation.labels[index]].metrics

    def _curves(self, width: float, height: float) -> list[Drawing]:
        evaluation, classes = self.evaluation, self._ranked_classes[:MOST_CURVES]
        if not classes:
            return []
        names = abridged(evaluation.labels[index] for index in classes)
        ranked = [
            Ranked(
                names[place] if place < NAMED_CURVES else "",
                self.scores.rankings[index],
                evaluation.matrix.outcomes_of(index),
                self._of_class(index),
            )
            for place, index in enumerate(classes)
        ]
        chance = None if evaluation.positive is None else evaluation.metrics["prevalence"].value
        return curve_charts(ranked, chance, (width, height))

    @property
    def curve_counts(self) -> tuple[int, int, int]:
        """The classes whose curves are named, drawn, and possible."""
        classes = len(self._ranked_classes)
        return min(classes, NAMED_CURVES), min(classes, MOST_CURVES), classes

    @property
    def class_rows(self) -> list[Row]:
        evaluation = self.evaluation
        classes = self._ranked_classes if evaluation.positive is None else []
        shown = classes if self.page.holds_everything else classes[: MOST_CURVES // 2]
        labels = [evaluation.labels[index] for index in shown]
        return [
            Row(
                name,
                [numbers.amount(evaluation.classes[label].support)],
                [
                    Shown(
                        evaluation.metric(metric_id), evaluation.classes[label].metrics[metric_id]
                    )
                    for metric_id in ("roc_auc", "average_precision")
                ],
            )
            for label, name in zip(labels, abridged(labels), strict=True)
        ]

    @property
    def top_k(self) -> list[tuple[int, str]]:
        return [(k, numbers.percent(share)) for k, share in curves.top_k(self.scores).items()]

    @property
    def cuts(self) -> list[Cut]:
        """The matrix at each threshold that someone might pick."""
        ranking = self.evaluation.ranking
        if not ranking or not has_both(ranking):
            return []
        in_use = self.evaluation.tally.threshold
        purposes: dict[float, list[str]] = {}
        for threshold, purpose in self._useful_thresholds(ranking):
            if threshold is not None:
                cut = threshold
                if math.isfinite(cut) and not (
                    in_use and in_use.rule == "given" and cut == in_use.value
                ):
                    cut = roundest_cut(ranking, threshold)
                purposes.setdefault(cut, []).append(purpose)
        return [
            self._cut(cut, purposes[cut], curves.matrix_at(ranking, cut))
            for cut in sorted(purposes)
        ]

    def _useful_thresholds(self, ranking: Ranking) -> list[tuple[float | None, str]]:
        in_use, costs = self.evaluation.tally.threshold, self.evaluation.costs
        halfway = self.scores.probabilities and not (in_use and in_use.value == 0.5)
        return [
            (in_use.value if in_use else None, "in use"),
            (0.5 if halfway else None, "even odds"),
            (curves.cheapest_threshold(ranking, *costs) if costs else None, "cheapest"),
            (curves.best_threshold(ranking, "f1"), "best F1"),
            (curves.best_threshold(ranking, "youden"), "best Youden"),
            (curves.threshold_for_recall(ranking, 0.95), "95% recall"),
            (curves.threshold_for_specificity(ranking, 0.95), "95% specificity"),
        ]

    def _cut(self, threshold: float, purposes: list[str], matrix: Matrix) -> Cut:
        counts, costs = matrix.outcomes_of(0), self.evaluation.costs
        rates = [numbers.value(CATALOGUE[name], rate(name, counts)) for name in _CUT_METRICS]
        if costs:
            rates.append(cost_of(self.evaluation, matrix))
        shown = numbers.score(threshold) if math.isfinite(threshold) else "above all"
        return Cut(shown, purposes, list(map(numbers.writer(counts, 8), counts)), rates)
