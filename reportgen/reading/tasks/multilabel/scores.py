"""Rank each label's scores, and predict the label where its score reaches the threshold."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from msgspec import Struct

from reportgen.copying import replace
from reportgen.errors import InputError, listing
from reportgen.message import excerpt, message
from reportgen.options import Options
from reportgen.provenance import DEFAULT_THRESHOLD, Source, Threshold
from reportgen.reading import float_precision
from reportgen.reading.records import ReadingLog
from reportgen.reading.scores import percentages, thresholds, tuning
from reportgen.stats import curves
from reportgen.stats.arrays import Floats, Ints
from reportgen.stats.ranking import Ranking, compact, rank
from reportgen.unit_tally import LabelScores, UnitTally

_FULLY_RANKED_SCORES = 10_000_000
_THREADS = 4


class Scored(Struct, frozen=True, eq=False):
    """One model's scores, with a row for each unit and a column for each label."""

    name: str
    labels: Sequence[str]
    table: Floats
    precision: float_precision.Precision

    def ranked(
        self, actual: Ints, amount: Floats | None, squared_weight: Floats | None, *, whole: bool
    ) -> LabelScores:
        """Rank every label. Unless `whole`, a large table keeps only what the curves need."""
        rows, size = self.table.shape
        has = np.zeros((size, rows), np.bool_)
        has[actual % size, actual // size] = True

        def ranking(at: int) -> Ranking:
            found = rank(self.table[:, at], has[at], amount, squared_weight)
            return found if whole or self.table.size <= _FULLY_RANKED_SCORES else compact(found)

        with ThreadPoolExecutor(_THREADS) as pool:
            rankings = dict(enumerate(pool.map(ranking, range(size))))
        return LabelScores(
            rankings, bool(self.table.min() >= 0 and self.table.max() <= 1), self.table
        )

    def cuts(self, scores: LabelScores, options: Options, log: ReadingLog) -> dict[str, Threshold]:
        rule = options.threshold
        assert not isinstance(rule, tuple)
        if isinstance(rule, float | int):
            if scores.probabilities:
                percentages.require_probability(rule, repr(self.name))
            return dict.fromkeys(self.labels, Threshold(rule, "given"))
        found = dict.fromkeys(self.labels, Threshold(DEFAULT_THRESHOLD, "default"))
        for at, label in enumerate(self.labels):
            if rule and all((ranking := scores.rankings[at]).totals):
                try:
                    cut = thresholds.by_rule(rule, ranking, options)
                except InputError as error:
                    raise InputError(f"For the label {label!r}: {error}") from None
                found[label] = replace(cut, rounded=curves.roundest_threshold(ranking, cut.value))
        untuned = [label for label, cut in found.items() if not cut.is_tuned]
        if untuned and not scores.probabilities:
            lack = (
                f" {listing(untuned)} cannot be tuned, being in no row or in all." if rule else ""
            )
            raise InputError(
                f"The scores in {self.name!r} are not all between 0 and 1, so 0.5 is no threshold "
                f"for them.{lack} Give one, as in --threshold 0 for logits."
            )
        if untuned and rule:
            log.notes.append(message("labels_not_tuned", labels=excerpt(untuned)))
        return found

    def predicted(self, cuts: Mapping[str, Threshold]) -> Ints:
        stored = [
            cut.value if cut.is_tuned else float_precision.nearest(cut.value, self.precision)
            for cut in map(cuts.__getitem__, self.labels)
        ]
        # A cell's position, counted row by row, is its key.
        return np.flatnonzero(self.table >= np.array(stored))


def in_label_order(table: Floats, numbers: Ints, labels: Sequence[str], name: str) -> Floats:
    """Return a column for each label. Labels that --rename merges take their highest score."""
    if np.array_equal(numbers, np.arange(len(labels))):
        return table
    if absent := [labels[at] for at in np.setdiff1d(np.arange(len(labels)), numbers)]:
        raise InputError(f"{name!r} has no scores for {listing(absent)}. Give one for each label.")
    ordered = np.full((len(table), len(labels)), -np.inf, order="F")
    for column, at in enumerate(numbers):
        np.maximum(ordered[:, at], table[:, column], out=ordered[:, at])
    return ordered


def carried_over(
    tuned: UnitTally, here: Scored, scores: LabelScores, source: Source
) -> dict[str, Threshold]:
    """Return the thresholds that were chosen on the data of --tune-on."""
    there = f"--tune-on {tuned.source.name!r}"
    tuning.require_other_data(source, tuned.source)
    if absent := [label for label in here.labels if label not in tuned.thresholds]:
        raise InputError(f"{there} has no scores for {listing(absent)}. Give the same labels.")
    if tuned.scores and tuned.scores.probabilities != scores.probabilities:
        raise InputError(
            f"Only one of {there} and {here.name!r} has probabilities. A threshold carries over "
            "only between scores of one kind."
        )
    cuts = {label: tuned.thresholds[label] for label in here.labels}
    return {
        label: replace(cut, tuned_on=tuned.source) if cut.is_tuned else cut
        for label, cut in cuts.items()
    }
