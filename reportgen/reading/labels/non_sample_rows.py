"""Find rows that are no samples: more of the header, totals, and a last row that was cut off."""

import math
import re

import narwhals as nw
import numpy as np

from reportgen.errors import InputError, listing
from reportgen.options import Options
from reportgen.reading import spelling
from reportgen.reading.columns import cells
from reportgen.reading.questions import Question
from reportgen.reading.records import Column, Records
from reportgen.reading.table import ROW

_TOTAL = re.compile(
    r"(?i)((grand|sub|macro|micro|weighted)[ _]?)?"
    r"(totals?|sums?|mean|average|avg|count|accuracy|overall|gesamt|summe)( ?[:=(].{0,20})?"
)
_MOST_ODD_ROWS = 5
_FEWEST_ROWS_TO_SUM = 10
_MOST_HEADER_ROWS = 3
_ROWS_PER_COMMON_CLASS = 5


def _lone_records(records: Records, column: Column) -> dict[str, int]:
    """Return each text that a single row has, with the position of its record."""
    is_row_each = records.samples is None or "count" in records.source.columns
    rows = column.counts if is_row_each else np.bincount(column.codes, records.samples)
    codes = np.flatnonzero(rows == 1)
    if not 0 < len(codes) <= max(_MOST_ODD_ROWS, len(column.values) // 10):
        return {}
    at = np.flatnonzero(np.isin(column.codes, codes))
    return dict(zip(column.values.gather(column.codes[at]), at.tolist(), strict=True))


def _rows_below(records: Records, at: int) -> int:
    """Count the rows after a record of one row. Blank lines and --where make it an estimate."""
    assert records.row is not None
    rows = records.size if "count" in records.source.columns else records.total
    by_count = rows - 1 - (int(records.row[at]) - int(records.row.min()))
    return max(by_count, int(np.count_nonzero(records.row > records.row[at])))


def totals_in(records: Records, settled: set[str]) -> list[str]:
    """Return the actual labels of the rows that plainly hold totals. Ask where one may."""
    if records.row is None:
        return []
    rows = {
        text: int(records.row[at])
        for text, at in _lone_records(records, records.truth).items()
        if text.strip() not in settled
        and (spelling.is_number(text.strip().removesuffix("%")) or _TOTAL.fullmatch(text.strip()))
        and (records.row[at] == records.row.min() or _rows_below(records, at) < _MOST_ODD_ROWS)
    }
    words = {
        text: text if _TOTAL.fullmatch(text.strip()) else _word_for_totals(records, row)
        for text, row in rows.items()
    }
    named = [text for text, word in words.items() if word]
    for text, word in words.items():
        is_sum = _is_sum(records, text, named)
        if bool(word) != is_sum and (word or records.total > _FEWEST_ROWS_TO_SUM):
            sign = f"it says {word.strip()!r}" if word else "it is the sum of the other labels"
            raise Question(
                f"The label {text.strip()!r} in {records.table.place(rows[text])} looks like a row "
                f"of totals, as {sign}. Skip it with --missing {text.strip()!r}, or list the "
                "classes with --labels.",
                missing=(text.strip(),),
            )
    return named


def _is_sum(records: Records, text: str, other_totals: list[str]) -> bool:
    """Tell whether a label is the sum or the mean of the others."""
    column = records.truth
    if not spelling.is_number(text.strip()):
        return False
    labels = [each.strip() for each in column.values]
    values = np.array([spelling.value(each) if spelling.is_number(each) else 0 for each in labels])
    samples = np.bincount(column.codes, records.samples, len(labels)).astype(np.float64)
    samples[column.values.is_in([text, *other_totals]).to_numpy()] = 0
    total, own = float(values @ samples), spelling.value(text.strip())
    if not own.is_integer():
        is_odd = not (values[samples > 0] % 1).any()
        return is_odd and math.isclose(own, total / max(samples.sum(), 1), abs_tol=0.005)
    return bool(own == total > values[samples > 0].max(initial=0))


def _word_for_totals(records: Records, row: int) -> str | None:
    table = records.table
    frame = table.fetch(table.every_row(table.columns[:3]).filter(nw.col(ROW) == row))
    texts = (cells.tidy(each)[0] for each in frame if len(each) and cells.has_text_form(each))
    return next((text for text in texts if _TOTAL.fullmatch(text)), None)


def refuse_header_rows(records: Records, options: Options, settled: set[str]) -> None:
    """Ask about first rows whose labels occur nowhere else, as a row of units or types has."""
    if records.row is None or options.labels or "count" in records.source.columns:
        return
    lone = _lone_records(records, records.truth)
    top = records.row.min() + _MOST_HEADER_ROWS
    if not any(records.row[at] < top for at in lone.values()):
        return
    is_plain = ~records.truth.has([*lone, *settled])
    if not is_plain.any():
        return
    is_above = records.row < records.row[is_plain].min()
    body = records.take(~is_above)
    below = {text for each in (body.truth, body.predicted) if each for text in each.texts}
    below = set(map(str.casefold, map(spelling.clean, below))) - {""}
    head = records.take(is_above)
    above = {text for each in (head.truth, head.predicted) if each for text in each.texts}
    odd = sorted(set(map(spelling.clean, head.truth.texts)) - settled)
    if not odd or any(spelling.clean(text).casefold() in below for text in above):
        return
    # Where other classes have one sample too, the first row's may well be another.
    is_rare = body.total >= _ROWS_PER_COMMON_CLASS * len(below) and len(lone) <= len(odd) + 1
    lacks_scores = head.scores is not None and np.isnan(head.scores.values).all()
    is_text = all(map(spelling.is_number, below)) and not any(map(spelling.is_number, odd))
    if is_rare or lacks_scores or is_text:
        raise Question(
            f"The column {records.truth.name!r} starts with {listing(odd)}, in "
            f"{records.place(is_above)}, and no later row has that. If it is more of the header, "
            f"such as units or types, add {' '.join(f'--missing={each!r}' for each in odd)}. If "
            "it is a class, list the classes with --labels.",
            missing=tuple(odd),
        )


def refuse_cut_off_label(records: Records, settled: set[str]) -> None:
    """Refuse a file whose very last cell is the start of a class, and occurs nowhere else."""
    columns = [column for column in (records.truth, records.predicted) if column is not None]
    last = next((each for each in columns if (each.name,) == records.table.columns[-1:]), None)
    if records.row is None or last is None or records.table.typed:
        return
    for text, at in _lone_records(records, last).items():
        label, row = text.strip(), int(records.row[at])
        if row < records.row.max() or _rows_below(records, at):
            continue
        others = {each.strip() for column in columns for each in column.texts if each != text}
        is_elsewhere = any(text in column.texts for column in columns if column is not last)
        if not label or spelling.is_number(label) or is_elsewhere or label in settled:
            continue
        if whole := min((each for each in others if each.startswith(label)), default=None):
            raise InputError(
                f"The file seems to be cut off: the label {label!r} in {records.table.place(row)} "
                f"is the start of {whole!r}, and occurs nowhere else. Save it again, or if that is "
                "a class, list the classes with --labels."
            )
