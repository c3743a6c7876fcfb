"""Work out one model's predicted classes, and rank its scores."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from msgspec import Struct

from reportgen.copying import replace
from reportgen.errors import OptionError
from reportgen.message import message
from reportgen.options import Options
from reportgen.provenance import DEFAULT_THRESHOLD, Threshold
from reportgen.reading.columns import names
from reportgen.reading.labels.class_names import ClassNames
from reportgen.reading.labels.class_order import ClassOrder
from reportgen.reading.labels.vocabulary import Vocabulary
from reportgen.reading.questions import Question
from reportgen.reading.records import Codes, ReadingLog, Records
from reportgen.reading.scores import percentages, single_score, thresholds
from reportgen.reading.scores.binned_rankings import binned_rankings
from reportgen.reading.scores.class_matching import matched_scores
from reportgen.reading.scores.class_scores import ClassScores, UnusableScores
from reportgen.reading.scores.score_meaning import SingleScore
from reportgen.reading.scores.single_score import PositiveScore
from reportgen.reading.scores.tuning import ChosenCut
from reportgen.stats import ranking
from reportgen.stats.arrays import Floats
from reportgen.stats.ranking import Scores
from reportgen.task import Task

_FEWEST_PROBABILITIES = 10
_LEAST_HIGH_PLACEHOLDER = 9


class Predictions(Struct, frozen=True, eq=False):
    """One model's predictions.

    `codes` are positions among the evaluated labels, and `of_every_class` among all classes.

    `score` is each record's score for the positive class, or with more classes a row of scores.
    """

    codes: Codes
    of_every_class: Codes | None = None
    scores: Scores | None = None
    score: Floats | None = None
    threshold: Threshold | None = None


class Predictor:
    """Reads the scores once the classes are known, and predicts once they are in order."""

    def __init__(
        self, records: Records, labels: list[str], vocabulary: Vocabulary, options: Options
    ) -> None:
        self._records, self._options = records, options
        self._predicted = vocabulary.predicted.get(records)
        self._truth = vocabulary.actual
        self.log = ReadingLog()
        self.read: SingleScore | ClassScores | None = None
        if (table := records.scores) is None:
            if options.threshold is not None:
                raise OptionError(
                    f"--threshold needs scores, and none were found in {records.table.name!r}. "
                    "Name them with --score COL."
                )
            return
        with self._scores_optional():
            _require_finite(records)
            if table.values.shape[1] == 1:
                owner = ClassNames(labels, vocabulary).in_name(table.columns[0])
                self.read = SingleScore(table, owner, vocabulary.actual.conventional_positive)
                _refuse_placeholder(self.read, records)
            else:
                self.read = matched_scores(records, labels, vocabulary, self.log)

    @contextmanager
    def _scores_optional(self) -> Iterator[None]:
        try:
            yield
        except UnusableScores as problem:
            if self._predicted is None or self._options.threshold is not None:
                name = repr(self._records.table.name)
                raise Question(
                    f"{problem}" if name in f"{problem}" else f"In {name}: {problem}",
                    **problem.assume,
                ) from None
            self.read = None
            self.log.notes.append(message("scores_unusable", reason=str(problem)))

    def predict(self, order: ClassOrder, actual: Codes) -> Predictions:
        """Return the predictions. `actual` holds positions among the evaluated labels."""
        given = None if self._predicted is None else order.codes(self._predicted)
        if self._options.threshold is not None and order.task is not Task.BINARY:
            raise OptionError("--threshold needs two classes, or one of many named by --positive.")
        if self.read is not None:
            with self._scores_optional():
                if isinstance(self.read, SingleScore):
                    return self._from_lone_score(self.read, order, actual, given)
                return self._from_class_scores(self.read, order, actual, given)
        assert given is not None
        return Predictions(order.evaluated(given), given)

    def _from_lone_score(
        self, lone: SingleScore, order: ClassOrder, actual: Codes, given: Codes | None
    ) -> Predictions:
        records = self._records
        if order.task is Task.BINARY:
            predicted = None if given is None else order.evaluated(given)
            score = single_score.score_of_positive(lone, order, predicted, self.log)
            return self._of_two_classes(score, order, actual, given)
        single_score.require_confidence(lone, order, given)
        assert given is not None
        self.log.choices.append(message("score_is_confidence", column=lone.name))
        scores = ranking.confidence_scores(
            lone.values,
            given == actual,
            count=records.amount,
            squared_weight=records.squared_weight,
        )
        return Predictions(given, given, replace(scores, bin_width=lone.table.bin_width))

    def _from_class_scores(
        self, read: ClassScores, order: ClassOrder, actual: Codes, given: Codes | None
    ) -> Predictions:
        records, table = self._records, read.table(order)
        if not read.probabilities:
            self.log.notes.append(message("scores_not_probabilities"))
        is_cut = order.task is Task.BINARY and not order.against_rest and read.probabilities
        if given is None and not is_cut and self._options.threshold is None:
            given = table.argmax(axis=1)
            self.log.choices.append(message("highest_score_predicts"))
        assert records.scores is not None
        if records.scores.by_class is not None:
            return self._from_bins(read, order, given)
        if order.task is Task.BINARY:
            values = np.ascontiguousarray(table[:, order.index[order.labels[0]]])
            score = PositiveScore(records.scores.as_written(values), read.probabilities)
            return self._of_two_classes(score, order, actual, given)
        assert given is not None
        scores = ranking.many_class_scores(
            table,
            actual,
            probabilities=read.probabilities,
            count=records.amount,
            squared_weight=records.squared_weight,
        )
        return Predictions(given, given, replace(scores, bin_width=records.scores.bin_width), table)

    def _from_bins(self, read: ClassScores, order: ClassOrder, given: Codes | None) -> Predictions:
        if given is None or self._options.threshold is not None:
            raise OptionError(
                f"To cut a score in a {self._records.table.name}, name only the positive class's "
                "column with --score."
            )
        scores = binned_rankings(self._records, read, order, self._truth)
        if scores is None:
            self.log.notes.append(message("scores_need_rows"))
        return Predictions(order.evaluated(given), given, scores)

    def _of_two_classes(
        self,
        positive: PositiveScore,
        order: ClassOrder,
        actual: Codes,
        given: Codes | None,
    ) -> Predictions:
        records, rule = self._records, self._options.threshold
        score, probabilities = positive.values, positive.probabilities
        assert records.scores is not None
        scores = ranking.two_class_scores(
            score,
            actual == 0,
            probabilities=probabilities,
            count=records.amount,
            squared_weight=records.squared_weight,
            bin_width=records.scores.bin_width,
        )
        if rule is None and given is not None:
            return Predictions(order.evaluated(given), given, scores, score)
        if isinstance(rule, float | int):
            table = records.scores
            if not isinstance(rule, ChosenCut):
                rule = percentages.on_scale_of_scores(rule, table, score, probabilities, self.log)
            threshold = Threshold(positive.cut(float(rule), table), "given")
        elif rule is None and probabilities:
            threshold = Threshold(DEFAULT_THRESHOLD, "default")
        else:
            threshold = thresholds.by_rule(str(rule or "youden"), scores.rankings[0], self._options)
        if self._predicted is not None:
            replaced = self._predicted.column.name
            self.log.choices.append(message("threshold_replaced_predictions", column=replaced))
        codes = (score < threshold.value).view(np.int8)
        return Predictions(
            codes, None, replace(scores, threshold=threshold.value), score, threshold
        )


def _require_finite(records: Records) -> None:
    assert records.scores is not None
    columns, finite = records.scores.columns, np.isfinite(records.scores.values)
    if not finite.all():
        column = columns[0 if records.scores.is_list else int(finite.all(axis=0).argmin())]
        if not finite.all(axis=1).any() and records.size > 1:
            raise UnusableScores(
                f"The column {column!r} does not hold scores: no row has a number, or a list of "
                "numbers only. Name another with --score, or the predictions with --predicted."
            )
        raise UnusableScores(
            f"The score in {column!r} is empty, NaN, infinite or text in "
            f"{records.place(np.count_nonzero(~finite, axis=1) > 0)}. Correct or remove that row."
        )


def _refuse_placeholder(lone: SingleScore, records: Records) -> None:
    """Refuse one whole number among many probabilities: -1 or 999 marks a missing score."""
    if lone.probabilities or names.is_logit(lone.name):
        return
    outside = (lone.values < 0) | (lone.values > 1)
    odd = lone.values[outside]
    if np.ptp(odd) or odd[0] % 1 or 0 < odd[0] < _LEAST_HIGH_PLACEHOLDER:
        return
    if len(np.unique(lone.values[~outside])) >= _FEWEST_PROBABILITIES:
        raise UnusableScores(
            f"The scores in {lone.name!r} lie between 0 and 1, but for {odd[0]:g}, first in "
            f"{records.place(outside)}. That looks like a placeholder for a missing score. "
            "Correct or remove those rows."
        )
