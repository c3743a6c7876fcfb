"""Detect a score that only says whether each prediction was right, as LLM harnesses write."""

from collections import Counter
from collections.abc import Sequence

import narwhals as nw
import polars as pl

from reportgen.reading import spelling
from reportgen.reading.columns import cells, names
from reportgen.reading.columns.unassigned import UnassignedColumns, pattern_of
from reportgen.reading.table import Table

_MOST_CANDIDATES = 4
_LENIENCY = 0.1  # A grader may accept a few spellings that differ from the truth.


def graded_columns(
    table: Table, free: Sequence[str], score: str, actual: str, truth: set[str]
) -> list[str]:
    """List the columns that equal the truth where the score is 1, and differ where it is 0."""
    sample = table.sample(score)
    numbers = None if cells.holds_lists(sample) else cells.numbers_in(sample)
    if numbers is None or not ((numbers == 0) | (numbers == 1)).all():
        return []
    unused = UnassignedColumns(table, free, names.suggests_class, pattern_of(truth), like=actual)
    # Among 0 and 1, a column `correct` and the predictions each grade the other.
    are_flags = truth <= {"0", "1", "true", "false"}
    alike = [
        name
        for name, each in unused.samples.items()
        if (names.suggests_class(name) or not are_flags) and unused.matches[name]
    ]
    alike.sort(key=lambda name: -unused.matches[name])
    return [name for name in alike[:_MOST_CANDIDATES] if _grades(table, score, name, actual)]


def _grades(table: Table, score: str, name: str, actual: str) -> bool:
    rows = table.rows([score, name, actual])
    rows = rows.select(grade=nw.col(score), a=nw.col(name), b=nw.col(actual))
    groups = table.fetch(rows.group_by("grade", "a", "b").agg(nw.len()))
    texts = groups.cast(dict.fromkeys(("grade", "a", "b"), pl.String)).drop_nulls()
    grades, misses = Counter[str](), 0
    for *written, count in texts.iter_rows():
        grade, one, other = (spelling.key_of(text) for text in written)
        grades[grade] += count
        misses += count * (grade != str(int(one == other)))
    return misses < _LENIENCY * min(grades["0"], grades["1"])
