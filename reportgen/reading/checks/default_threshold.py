"""Refuse the default threshold when another column contradicts it."""

import math

import numpy as np
import polars as pl

from reportgen.options import Options
from reportgen.reading import spelling
from reportgen.reading.columns import cells, names
from reportgen.reading.columns.unassigned import (
    UnassignedColumns,
    agreement,
    beats_chance,
    is_recoding,
    pair_counts,
)
from reportgen.reading.questions import Question
from reportgen.reading.records import Records, ScoreColumns
from reportgen.reading.scores.positions import BEYOND_CHANCE, lead_over_chance, log_interleavings
from reportgen.reading.table import Table

_MOST_CANDIDATES = 4
_FAR_BETTER = 0.4  # As a difference in Cohen's kappa.
_BY_LUCK = math.log(100_000)


def refuse_default_cut(records: Records, options: Options) -> None:
    """Ask about a column that holds the model's own decisions, or the class of its score."""
    table, scores = records.table, records.scores
    if scores is None or records.predicted is not None or options.threshold is not None:
        return
    if table.remote or scores.values.shape[1] > 2:
        return
    others = (*table.where, *map(table.sliced_by, options.by))
    free = [name for name in records.unused_columns if name not in others]
    if not (samples := UnassignedColumns(table, free).few(3)):
        return
    sources, score, cut = _score_and_cut(table, scores)
    first = pl.DataFrame([table.sample(name) for name in sources]).select(score).to_series()
    known = first.drop_nulls()
    # A file that is sorted by its score starts with only one of the decisions.
    is_sorted = known.is_sorted() or known.is_sorted(descending=True)

    def may_be_cut(sample: pl.Series) -> bool:
        sides = _sides(pl.LazyFrame({"side": sample, "score": first})).collect()
        return _is_cut(sides) or (
            len(sides) < 2 and (is_sorted or names.suggests_class(sample.name))
        )

    for name in [name for name, each in samples.items() if may_be_cut(each)][:_MOST_CANDIDATES]:
        rows = table.rows([name, *sources]).to_native().select(side=pl.col(name), score=score)
        sides = table.fetch(_sides(rows))
        # Any feature may split a few distinct scores by luck.
        if not _is_cut(sides) or log_interleavings(*sides["distinct"]) < _BY_LUCK:
            continue
        below, above = sides["high"][0], sides["low"][1]
        is_default = below < cut <= above or (cut == 0 and below == 0)
        truth = records.truth.name
        if is_default or (truth in table.columns and is_recoding(pair_counts(table, name, truth))):
            continue
        raise Question(
            f"The column {name!r} of {table.name!r} cuts the score exactly, but not at 0.5, so it "
            f"may hold the model's decisions. To evaluate those, add --predicted {name!r}. To cut "
            "the score instead, add --threshold 0.5.",
            threshold=0.5,
        )
    if scores.values.shape[1] == 1 and not scores.given:
        _refuse_other_owner(records, scores, samples)
    if scores.values.shape[1] == 1:
        _refuse_better_column(records, scores, samples)


def _score_and_cut(table: Table, scores: ScoreColumns) -> tuple[list[str], pl.Expr, float]:
    """Return the columns to read, one number a row from them, and where the default cuts it."""
    if not (sources := [name for name in scores.columns if name in table.columns]):
        sources = [
            n for n in table.columns if cells.named_scores(table.sample(n)) == scores.columns
        ]
        each = [pl.col(sources[0]).struct.field(name) for name in scores.columns]
    elif scores.is_list:
        lists = cells.number_list(pl.col(sources[0]), table.sample(sources[0]))
        each = [lists.list.get(at, null_on_oob=True) for at in range(scores.values.shape[1])]
    else:
        each = [cells.number(pl.col(name), table.sample(name)) for name in sources]
    if len(each) == 2:
        return sources, each[1] - each[0], 0
    return sources, each[0], 50 if scores.in_percent else 0.5


def _sides(rows: pl.LazyFrame) -> pl.LazyFrame:
    """Return the range of the scores beside each value of a column, lowest first."""
    score = pl.col("score")
    groups = rows.filter(cells.is_filled(pl.col("side")), score.is_finite()).group_by("side")
    return groups.agg(low=score.min(), high=score.max(), distinct=score.n_unique()).sort(
        "low", "high"
    )


def _is_cut(sides: pl.DataFrame) -> bool:
    return len(sides) == 2 and bool(sides["high"][0] <= sides["low"][1])


def _refuse_other_owner(
    records: Records, scores: ScoreColumns, samples: dict[str, pl.Series]
) -> None:
    """Ask where a score ranks backwards beside a constant that names the negative class."""
    texts = {spelling.key_of(text): text for text in records.truth.texts}
    positive, score = spelling.conventional_positive(texts), scores.columns[0]
    if positive is None or any(spelling.loose(t) in texts for _, t in names.class_readings(score)):
        return
    others = set(texts) - {positive}
    beside = [name for name, each in samples.items() if cells.labels_in(each.unique()) == others]
    is_positive = records.truth.has([texts[positive]])
    if beside and lead_over_chance(scores.values[:, 0], is_positive) < -BEYOND_CHANCE:
        other = texts[others.pop()]
        raise Question(
            f"As the score of {texts[positive]!r}, {score!r} of {records.table.name!r} ranks worse "
            f"than chance, and {beside[0]!r} may say that it is the score of {other!r}. If so, "
            f"call the column {cells.score_name(other)!r}. If not, add --score {score!r}."
        )


def _refuse_better_column(
    records: Records, scores: ScoreColumns, samples: dict[str, pl.Series]
) -> None:
    """Ask about a column of the classes that fits the truth far better than the cut score."""
    table, truth = records.table, records.truth
    classes = cells.labels_in(truth.values)
    alike = [n for n, each in samples.items() if cells.share_among(each, classes) > 0.5]
    if not alike or len(classes) > 3 or truth.name not in table.columns:
        return
    least = _kappa_of_cut(records, scores) + _FAR_BETTER
    if least > 2 * _FAR_BETTER:
        return
    matches = UnassignedColumns(table, alike, like=truth.name).matches
    for name in sorted(alike, key=lambda name: -matches[name])[:_MOST_CANDIDATES]:
        pairs = pair_counts(table, name, truth.name)
        if beats_chance(pairs, least) and not is_recoding(pairs):
            raise Question(
                f"The column {name!r} of {table.name!r} agrees with {truth.name!r} in "
                f"{agreement(pairs)[0]:.0%} of the rows, far better than a cut of "
                f"{scores.columns[0]!r} does. If it holds the predictions, add --predicted "
                f"{name!r}. To cut the score instead, add --threshold X.",
                threshold=0.5,
            )


def _kappa_of_cut(records: Records, scores: ScoreColumns) -> float:
    """Return Cohen's kappa of the cut at 0.5, for the class that the score suits best."""
    codes, size = records.truth.codes.astype(np.intp), len(records.truth.values)
    counts = np.bincount(2 * codes + (scores.values[:, 0] >= 0.5), records.samples, 2 * size)
    shares = counts.reshape(-1, 2) / max(counts.sum(), 1)
    actual, high = shares.sum(axis=1), shares[:, 1].sum()
    by_chance = np.maximum(actual + high - 2 * actual * high, 1e-12)
    return float((2 * (shares[:, 1] - actual * high) / by_chance).max())
