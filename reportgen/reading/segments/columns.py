"""Choose the columns that may be searched, and read them."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl

from reportgen.errors import InputError
from reportgen.reading.columns import cells, names
from reportgen.reading.table import ROW, Table

MOST_COLUMNS = 50
_CELLS_AT_ONCE = 50_000_000
_MOST_WORDS = 5
_ISO_DATE = r"^\s*\d{4}-\d\d-\d\d"


def searchable(table: Table, columns: Sequence[str]) -> list[str]:
    """Drop the columns whose names or first cells show an id, free text or a model's output."""
    kept = [name for name in columns if not (_is_barred(name) or _is_opaque(table.sample(name)))]
    if len(kept) > MOST_COLUMNS:
        raise InputError(
            f"--by auto searches at most {MOST_COLUMNS} columns, and {table.name!r} has "
            f"{len(kept):,}. Drop some from the input, or name the ones to slice with --by COL."
        )
    return kept


def _is_barred(name: str) -> bool:
    tests = (names.is_id, names.may_be_cluster, names.as_predicted, names.is_confidence)
    is_score = names.as_score(name) is names.Fit.CLEAR or names.is_logit(name)
    return is_score or any(test(name) for test in tests)


def _is_opaque(sample: pl.Series) -> bool:
    if not cells.has_text_form(sample) or cells.holds_lists(sample):
        return True
    if holds_iso_dates(sample) or _holds_amounts(sample):
        return False
    texts = sample.filter(cells.filled(sample)).cast(pl.String)
    is_wordy = 2 * (texts.str.count_matches(r"\S+") > _MOST_WORDS).sum() > len(texts)
    return is_wordy or texts.n_unique() > 0.8 * len(texts) > 0


def holds_iso_dates(sample: pl.Series) -> bool:
    if sample.dtype != pl.String:
        return sample.dtype in (pl.Date, pl.Datetime)
    return 2 * sample.str.contains(_ISO_DATE).sum() > cells.filled(sample).sum()


def _holds_amounts(sample: pl.Series) -> bool:
    if sample.dtype.is_numeric():
        return True
    numbers = None if sample.dtype == pl.Boolean else cells.numbers_in(sample)
    if numbers is None or not 0 < len(numbers) >= 0.95 * int(cells.filled(sample).sum()):
        return False
    return not sample.cast(pl.String).str.contains(r"^0\d").any()  # Those are codes.


def is_numbering(numbers: Any) -> bool:
    """Tell whether numbers are whole and hardly ever repeat, as ids and row numbers are."""
    first = numbers[:100_000]
    first = first[np.isfinite(first)]
    return bool((first % 1 == 0).all()) and len(np.unique(first)) > 0.99 * len(first)


def read(table: Table, columns: Sequence[str], rows: Any) -> Iterator[pl.Series]:
    """Yield each column's cells in these rows: as text, or as floats if it has an order."""
    step = max(_CELLS_AT_ONCE // len(rows), 1)
    for start in range(0, len(columns), step):
        some = columns[start : start + step]
        parsed = (_parsed(table.sample(name), pl.col(name)).alias(name) for name in some)
        frame = table.fetch(table.rows(some).to_native().select(ROW, *parsed))
        numbers = frame[ROW].to_numpy()
        at = None if np.array_equal(numbers, rows) else np.searchsorted(numbers, rows)
        for name in some:
            column = frame.drop_in_place(name)
            yield column if at is None else column.gather(at)


def _parsed(sample: pl.Series, column: pl.Expr) -> pl.Expr:
    if holds_iso_dates(sample):
        if sample.dtype == pl.String:
            column = column.str.strip_chars().str.head(10).str.to_date("%Y-%m-%d", strict=False)
        return column.dt.date().cast(pl.Int32).cast(pl.Float64)
    if _holds_amounts(sample):
        return cells.number(column, sample)
    return column.cast(pl.String).fill_null("")
