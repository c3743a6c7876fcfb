"""Rank each class against the rest, from scores that Spark or DuckDB binned."""

import polars as pl

from reportgen.reading.labels.class_order import ClassOrder
from reportgen.reading.labels.vocabulary import LabelColumn
from reportgen.reading.records import Records
from reportgen.reading.scores.class_scores import ClassScores
from reportgen.stats.ranking import Ranking, Scores, rank


def binned_rankings(
    records: Records, read: ClassScores, order: ClassOrder, truth: LabelColumn
) -> Scores | None:
    """Return the rankings, or None if scores were merged or rescaled, or rows left out."""
    assert records.scores is not None
    bins = records.scores.by_class
    if bins is None or read.positions is None or sorted(read.owners) != sorted(order.every):
        return None
    labelled = bins.with_columns(pl.col("actual").replace_strict(truth.classes, default=None))
    parts = labelled.drop_nulls(["actual", "score"]).partition_by("position", as_dict=True)
    of_class = {owner: parts[at,] for owner, at in zip(read.owners, read.positions, strict=True)}
    if any(part["count"].sum() != records.total for part in of_class.values()):
        return None

    def ranked(label: str) -> Ranking:
        part = of_class[label]
        weighted = "weight" in part.columns
        count, squared_weight = (
            (part["weight"], part["squared_weight"]) if weighted else (part["count"], None)
        )
        return rank(part["score"], part["actual"] == label, count, squared_weight)

    wanted = order.every if order.positive is None else (order.positive,)
    rankings = dict(enumerate(map(ranked, wanted)))
    return Scores(rankings, read.probabilities, bin_width=records.scores.bin_width)
