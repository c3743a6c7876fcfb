"""Detect scores in percent, and put a threshold on the scale of the scores."""

import numpy as np
import polars as pl

from reportgen.copying import replace
from reportgen.errors import OptionError, listing
from reportgen.message import excerpt, message
from reportgen.reading.columns import names
from reportgen.reading.float_precision import as_decimals, hundredths
from reportgen.reading.records import Column, ReadingLog, Records, ScoreColumns
from reportgen.reading.scores.class_scores import sum_to_one
from reportgen.stats.arrays import Floats

_CHANCE = frozenset(
    ("prob", "probs", "proba", "probability", "probabilities", "confidence", "conf", "chance")
)
_PERCENT = frozenset(("percent", "percentage", "pct", "perc"))
_OF_AN_OUTCOME = frozenset(("score", "risk", "pred", "predicted", "prediction", "model", "p", "in"))
_DERIVED = frozenset(("log", "logit", "odds", "ratio", "rank", "interval"))
_HIGHEST_RATING = 10  # A reader's confidence may run from 1 to 5, or to 10.


def as_probabilities(records: Records) -> Records:
    """Divide the scores by 100 where the input shows that they are percentages."""
    scores = records.scores
    if scores is None or scores.has_percent_signs or not (reason := _reason(records, scores)):
        return records
    shares = replace(
        scores,
        values=hundredths(as_decimals(scores.values, scores.precision)),
        in_percent=True,
        bin_width=scores.bin_width and scores.bin_width / 100,
    )
    if scores.by_class is not None:
        shares = replace(shares, by_class=scores.by_class.with_columns(pl.col("score") / 100))
    return replace(records, scores=shares).saying(
        message(reason, columns=excerpt(scores.columns, 3))
    )


def _reason(records: Records, scores: ScoreColumns) -> str | None:
    values, name = scores.values, scores.columns[0]
    if not _DERIVED.isdisjoint(names.words(name)) or names.is_logit(name):
        return None
    if values.shape[1] > 1:
        if not (values[:1000].sum(axis=1) > 90).any():
            return None
        whole = values[np.isfinite(values).all(axis=1)]
        return "percent_by_sum" if len(whole) and sum_to_one(whole / 100) else None
    score = values[:, 0]
    if not (_HIGHEST_RATING < np.fmax.reduce(score) <= 100 and np.fmin.reduce(score) >= 0):
        return None
    # A few wild values do not make percentages of probabilities, nor does another model's scale.
    above = score > 1
    if above.mean() < 0.1 or any(
        len(each.take(above).texts) < len(each.texts) for each in records.stacks
    ):
        return None
    if _is_named_so(name, records.actual):
        return "percent_by_name"
    if records.predicted and _switches_at_50(score, records.predicted, name):
        return "percent_by_switch"
    return None


def _is_named_so(name: str, actual: Column | None) -> bool:
    """Tell the chance of an outcome from a measured share, such as body_fat_pct."""
    words = set(names.words(name))
    if words & _CHANCE:
        return True
    outcomes = [actual.name, *actual.texts[:100]] if actual else []
    known = {word for outcome in outcomes for word in names.words(outcome)}
    is_percent = "%" in name or bool(words & _PERCENT)
    return is_percent and words <= _PERCENT | _OF_AN_OUTCOME | known


def _switches_at_50(score: Floats, predicted: Column, name: str) -> bool:
    below, above = predicted.take(score < 50), predicted.take(score > 50)
    low, high = ({*side.texts} - {""} for side in (below, above))
    if not len(low) == len(high) == 1 or low == high:
        return False
    # Across a wide gap, the switch could be anywhere.
    gap = score[score >= 50].min() - score[score < 50].max()
    return bool(gap <= (25 if names.as_score(name) >= names.Fit.VAGUE else 5))


def require_probability(threshold: float, source: str) -> None:
    """Refuse a threshold for probabilities that is plainly on another scale."""
    if threshold >= 2:
        raise OptionError(
            f"--threshold {threshold:g} is above every score in {source}, which lie between 0 "
            "and 1. Give the threshold on that scale."
        )


def on_scale_of_scores(
    threshold: float, table: ScoreColumns, score: Floats, probabilities: bool, log: ReadingLog
) -> float:
    """Return the threshold on the scale of `score`, or refuse one that is plainly on another."""
    columns = listing(table.columns, 3)
    if (table.in_percent or table.has_percent_signs) and probabilities and 0 < threshold <= 100:
        if threshold > 1:
            log.choices.append(message("threshold_as_percent", threshold=threshold))
            return float(hundredths(np.array([threshold]))[0])
        # Where many scores are under 1%, a cut among them may have been meant.
        said = log.notes if threshold == 1 or (score < 0.01).mean() > 0.1 else log.choices
        said.append(
            message(
                "threshold_as_probability",
                threshold=threshold,
                percent=100 * threshold,
                share=threshold / 100,
            )
        )
    elif probabilities:
        require_probability(threshold, columns)
    elif not probabilities and 0 < threshold < 1 and score.min() >= 0 and 50 < score.max() <= 100:
        if score.min() >= threshold:
            raise OptionError(
                f"The scores in {columns} run from {score.min():g} to {score.max():g}, and nothing "
                f"says that they are percentages. None is below --threshold {threshold:g}. Give "
                "the threshold on their scale, or if they are percentages, call the column "
                "'probability'."
            )
        log.notes.append(
            message(
                "threshold_on_own_scale",
                columns=excerpt(table.columns, 3),
                low=float(score.min()),
                high=float(score.max()),
                threshold=threshold,
            )
        )
    return threshold
