"""Find the samples that a tally counts as wrong, and say what is wrong with each."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import polars as pl
from msgspec import Struct

from reportgen.reading.trace import RowTrace, UnitTrace
from reportgen.stats.arrays import Bools, Floats, Ints, divide, sums
from reportgen.tally import Tally
from reportgen.task import Task
from reportgen.unit_tally import UnitTally


class Mistakes(Struct, frozen=True, eq=False):
    """One model's wrong samples.

    `wrong` marks them. `rank` is highest for those to list first, and NaN if unknown. `describe`
    gives the added columns of the samples at some positions.
    """

    wrong: Bools
    rank: Floats
    describe: Callable[[Ints], dict[str, pl.Series]]


def mistakes_of(tally: Tally | UnitTally) -> Mistakes:
    if isinstance(tally, Tally):
        return _of_rows(tally, tally.trace)
    units = tally.units
    wrong = sums(units.unit, units.outcomes[1:].sum(axis=0), len(units.totals)) > 0
    for amount in (tally.repeats, tally.weight):
        wrong &= True if amount is None else amount > 0
    of_task = {Task.MULTILABEL: _of_labels, Task.ENTITIES: _of_entities, Task.MASKS: _of_images}
    return of_task[tally.task](tally, wrong)


def _of_rows(tally: Tally, trace: RowTrace) -> Mistakes:
    wrong = trace.actual != trace.predicted
    wrong &= True if trace.amount is None else trace.amount > 0
    names = pl.Series([*tally.labels, None], dtype=pl.String)
    name, confidence = _confidence(tally, trace)

    def describe(at: Ints) -> dict[str, pl.Series]:
        return {
            "actual_class": names.gather(trace.actual[at]),
            "predicted_class": names.gather(trace.predicted[at]),
            **({name: pl.Series(confidence[at], nan_to_null=True)} if name else {}),
        }

    return Mistakes(wrong, confidence, describe)


def _confidence(tally: Tally, trace: RowTrace) -> tuple[str | None, Floats]:
    """Return how strongly the scores back each prediction, and the name of that measure."""
    score, size = trace.score, len(tally.labels)
    if tally.scores is None:
        return None, np.full(len(trace.actual), np.nan)
    name = "confidence" if tally.scores.probabilities else "margin"
    if score is None:
        assert trace.confidence is not None
        name, confidence = "confidence", trace.confidence
    elif score.ndim == 2:
        every = np.arange(len(score))
        confidence = score[every, np.minimum(trace.predicted, size - 1)]
        if not tally.scores.probabilities:
            confidence = confidence - score[every, trace.actual]
    elif tally.scores.probabilities:
        confidence = np.where(trace.predicted == 0, score, (1 - score).round(15))
    else:
        cut = tally.threshold.value if tally.threshold else _implied_cut(score, trace)
        confidence = np.where(trace.predicted == 0, score - cut, cut - score)
    return name, np.where(trace.predicted < size, confidence, np.nan)


def _implied_cut(score: Floats, trace: RowTrace) -> float:
    """Return the score below which lie as many rows as were not predicted positive."""
    return float(np.quantile(score, np.mean(trace.predicted != 0)))


def _of_labels(tally: UnitTally, wrong: Bools) -> Mistakes:
    units, scores = tally.units, tally.scores
    rank = np.full(len(wrong), np.nan)
    name = None
    if scores and scores.by_unit is not None:
        name = "confidence" if scores.probabilities else "margin"
        _, missed, extra = units.outcomes > 0
        score = scores.by_unit[units.unit, units.label]
        if scores.probabilities:
            confidence = np.where(extra, score, (1 - score).round(15))
        else:
            cuts = [cut.value if (cut := tally.thresholds.get(n)) else 0 for n in tally.labels]
            confidence = np.where(extra, 1, -1) * (score - np.array(cuts)[units.label])
        np.fmax.at(rank, units.unit[missed | extra], confidence[missed | extra])

    def describe(at: Ints) -> dict[str, pl.Series]:
        sure = {name: pl.Series(rank[at], nan_to_null=True)} if name else {}
        return _missed_and_extra(tally, at) | sure

    return Mistakes(wrong, rank, describe)


def _of_entities(tally: UnitTally, wrong: Bools) -> Mistakes:
    trace: UnitTrace = tally.trace

    def listed(spans: Ints | None, at: Ints) -> pl.Series:
        assert spans is not None
        assert trace.sentence is not None
        first, last, kind = spans
        sentence = trace.sentence[first]
        before = np.searchsorted(trace.sentence, sentence) - 1
        parts = {"kind": _named(tally.labels, kind), "first": first - before, "last": last - before}
        texts = pl.DataFrame(parts).select(pl.format("{} {}-{}", "kind", "first", "last"))
        return _by_unit(sentence, texts.to_series(), at)

    return Mistakes(
        wrong,
        np.full(len(wrong), np.nan),
        lambda at: {"missed": listed(trace.missed, at), "extra": listed(trace.extra, at)},
    )


def _of_images(tally: UnitTally, wrong: Bools) -> Mistakes:
    units, count = tally.units, len(wrong)
    union = units.outcomes.sum(axis=0)
    summed = sums(units.unit, divide(units.outcomes[0], union, 0), count)
    iou = divide(summed, sums(units.unit, (union > 0).astype(float), count), 1)

    def describe(at: Ints) -> dict[str, pl.Series]:
        return {"mean_iou": pl.Series(iou[at]), **_missed_and_extra(tally, at)}

    return Mistakes(wrong, -iou, describe)


def _missed_and_extra(tally: UnitTally, at: Ints) -> dict[str, pl.Series]:
    units = tally.units
    return {
        name: _by_unit(units.unit[has], _named(tally.labels, units.label[has]), at)
        for name, has in zip(("missed", "extra"), units.outcomes[1:] > 0, strict=True)
    }


def _named(labels: Sequence[str], codes: Any) -> pl.Series:
    return pl.Series(labels, dtype=pl.String).gather(codes)


def _by_unit(unit: Ints, texts: pl.Series, at: Ints) -> pl.Series:
    """Return the list of texts of each unit in `at`."""
    lists = (
        pl.DataFrame({"unit": unit.astype(np.int64), "text": texts}).group_by("unit").agg("text")
    )
    found = pl.DataFrame({"unit": at}).join(lists, on="unit", how="left", maintain_order="left")
    return found["text"].fill_null([])
