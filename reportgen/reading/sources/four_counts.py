"""Read --tp, --fn, --fp and --tn as a confusion matrix."""

import numpy as np
import polars as pl

from reportgen.errors import OptionError
from reportgen.options import Options, flag_of
from reportgen.reading import spelling
from reportgen.reading.records import Records
from reportgen.reading.sources.confusion_matrix import records_of_counts
from reportgen.reading.table import table_of

FOUR_COUNTS = ("tp", "fn", "fp", "tn")


def of_four_counts(options: Options) -> tuple[Records, str]:
    """Return the records, and the positive class."""
    if absent := [flag_of(name) for name in FOUR_COUNTS if getattr(options, name) is None]:
        raise OptionError(f"Give INPUT, or all four counts: {', '.join(absent)} must be added.")
    given = options.positive
    rest = given and (spelling.opposite(given) or f"not {given}")
    labels = list(options.labels or ((given, rest) if given and rest else ("positive", "negative")))
    if len(labels) != 2:
        raise OptionError("With --tp, --fn, --fp and --tn, --labels takes two classes.")
    positive = given or spelling.conventional_positive(labels) or labels[0]
    if spelling.key_of(positive) == spelling.key_of(labels[1]):
        labels.reverse()
    counts = np.array([getattr(options, name) for name in FOUR_COUNTS], float).reshape(2, 2)
    table = table_of("four counts", pl.LazyFrame())
    return records_of_counts(table, labels, labels, counts), positive
