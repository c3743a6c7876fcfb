"""Count a plain CSV file."""

from pathlib import Path

import numpy as np
import polars as pl

from reportgen.reading.tally import Rows, Slice, Source, Tally
from reportgen.stats.matrix import Matrix
from reportgen.stats.ranking import many_class_scores, two_class_scores


def count(data, options, arrays):
    if options.tp is not None:
        matrix = Matrix.from_rows([[options.tp, options.fn], [options.fp, options.tn]])
        labels = options.labels or ("positive", "negative")
        return Tally(labels, matrix, Rows(int(matrix.total)), Source("counts"))
    frame = pl.read_csv(data, infer_schema=False, glob=False)
    columns = (options.actual or "actual", (options.predicted or ("predicted",))[0])
    labels = sorted({*frame[columns[0]], *frame[columns[1]]})
    positive = options.positive or ("1" if labels == ["0", "1"] else None)
    labels.sort(key=lambda label: label != positive)
    actual, predicted = (frame[c].cast(pl.Enum(labels)).to_physical().to_numpy() for c in columns)

    def part(kept):
        matrix = Matrix.of(len(labels), actual[kept], predicted[kept], np.ones(kept.sum()))
        return Slice(Rows(int(kept.sum())), matrix)

    whole = part(np.ones(len(frame), bool))
    slices = {
        by: {value: part((frame[by] == value).to_numpy()) for value in frame[by].unique().sort()}
        for by in options.by
    }
    named = options.score or [c for c in frame.columns if c == "score" or c.startswith("prob")]
    scores, classes = None, None
    if named:
        table = frame.select(named).cast(pl.Float64).to_numpy()
        if len(labels) == 2:
            scores = two_class_scores(table[:, 0], actual == 0, probabilities=True)
        else:
            scores = many_class_scores(table, actual, probabilities=True)
    roles = {"actual": columns[:1], "predicted": columns[1:], "score": tuple(named)}
    source = Source(Path(data).name, None, roles)
    return Tally(tuple(labels), whole.matrix, whole.rows, source, False, classes, slices, scores)
