"""Read cells such as [{"label": "joy", "score": 0.6}, ...], as model pipelines return them."""

from collections.abc import Sequence

import polars as pl
from msgspec import Struct

from reportgen.errors import InputError
from reportgen.reading.columns import cells
from reportgen.reading.limits import MOST_CLASSES, too_many_classes
from reportgen.reading.shapes.rewriting import (
    NUMPY_SCALAR,
    QUOTED,
    is_header,
    over_all_rows,
    unquoted,
)
from reportgen.reading.table import ROW, Table

_LABEL_KEYS = ("label", "class", "class_name", "name", "category")
_SCORE_KEYS = ("score", "prob", "probability", "confidence")
_LABEL, _SCORE = (
    rf"""['"](?i:{"|".join(keys)})['"]\s*:\s*{NUMPY_SCALAR}({QUOTED}|[\w.+-]+)\)?"""
    for keys in (_LABEL_KEYS, _SCORE_KEYS)
)
_PAIR = rf"\{{\s*(?:{_LABEL}\s*,\s*{_SCORE}|{_SCORE}\s*,\s*{_LABEL})\s*\}}"
_CELL = rf"^(?:array\()?[\[\s]*(?:{_PAIR}[,\s]*)+[\]\s]*(?:,\s*dtype=object\))?$"
_FASTTEXT_LABEL, _FASTTEXT_SCORE = r"__label__\S+", r"[ \t]\d[\d.e+-]*"
FASTTEXT_CELL = rf"^\s*(?:{_FASTTEXT_LABEL}{_FASTTEXT_SCORE}\s*)+$"


class ScoredLabels(Struct, frozen=True):
    """A column of labels with scores.

    `scores` has every class's score if `is_whole`, and otherwise that of the `top` label. Both
    use the columns `parsed`.
    """

    top: pl.Expr
    scores: pl.Expr
    is_whole: bool
    parsed: dict[str, pl.Expr]


def scored_labels(table: Table, name: str) -> ScoredLabels | None:
    """Read a column whose first rows hold labels with their scores, in any order."""
    sample, column = table.sample(name), pl.col(name)
    fasttext = _of_fasttext(sample)
    if (lists := fasttext or _of_text(sample) or _of_structs(sample)) is None:
        return None
    labels, scores = lists
    is_text = sample.dtype == pl.String
    is_odd = pl.lit(False)
    if is_text:
        is_filled = cells.is_filled(column) & ~is_header(name, sample) & (column != "[]")
        is_odd = is_filled & ~column.str.contains(FASTTEXT_CELL if fasttext else _CELL)
    return confirmed(table, [name], labels, scores, is_odd, is_text)


def confirmed(
    table: Table,
    sources: Sequence[str],
    labels: pl.Expr,
    scores: pl.Expr,
    is_odd: pl.Expr,
    is_text: bool,
) -> ScoredLabels:
    """Pair lists of labels and of scores, once every row is seen to give each label one score."""
    parsed = {"_reportgen_labels": labels, "_reportgen_scores": scores}
    labels, scores = map(pl.col, parsed)
    name, size = sources[0], labels.list.len()
    is_odd |= (labels.list.n_unique() != size) | (labels.list.drop_nulls().list.len() != size)
    is_odd |= scores.list.eval(pl.element().is_finite().fill_null(False)).list.sum() != size
    is_odd |= scores.list.len() != size
    seen = over_all_rows(table, sources, {"odd": is_odd, "labels": labels.list.sort()}, **parsed)
    if len(odd := seen.filter("odd")):
        raise InputError(
            f"The column {name!r} starts with labels and their scores, but "
            f"{table.place(odd[ROW][0])} does not give each label once with a number. Correct "
            "that cell, or empty it if the model gave no answer."
        )
    sets = seen["labels"].filter(seen["labels"].list.len() > 0)
    written = sets.explode(empty_as_null=False).unique().sort()
    if len(written) > MOST_CLASSES:
        raise too_many_classes(table, name)
    classes = pl.Series(list(map(unquoted, written))) if is_text else written
    if is_text and written.str.contains(r"^-?[0-9]{1,9}$").all():
        classes = classes.cast(pl.Int64)
    top = labels.list.get(scores.list.arg_max(), null_on_oob=True)
    top = top.replace_strict(written, classes, default=None, return_dtype=classes.dtype)
    if len(sets) > 1 or len(written) < 2:
        return ScoredLabels(top, scores.list.max(), is_whole=False, parsed=parsed)
    in_order = scores.list.gather(labels.list.eval(pl.element().arg_sort()))
    fields = [cells.score_name(str(label)) for label in classes]
    return ScoredLabels(top, in_order.list.to_struct(fields=fields), is_whole=True, parsed=parsed)


def _of_text(sample: pl.Series) -> tuple[pl.Expr, pl.Expr] | None:
    if sample.dtype != pl.String:
        return None
    braced = sample.filter(sample.str.contains("{", literal=True)).head(20)
    if braced.is_empty() or not braced.str.contains(_CELL).any():
        return None
    labels, scores = (
        pl.col(sample.name).str.extract_all(key).list.eval(_value_of(pl.element()))
        for key in (_LABEL, _SCORE)
    )
    return labels, scores.list.eval(pl.element().str.strip_chars("'\"").cast(float, strict=False))


def _of_fasttext(sample: pl.Series) -> tuple[pl.Expr, pl.Expr] | None:
    """Read `__label__joy 0.6 __label__fear 0.3`, as fastText's predict-prob prints it."""
    if sample.dtype != pl.String or not sample.str.contains(FASTTEXT_CELL).any():
        return None
    column = pl.col(sample.name)
    score = pl.element().str.strip_chars().cast(float, strict=False)
    # fastText adds 0.00001 to every probability, so a sure one is just over 1.
    score = pl.when(score.is_between(1, 1.001)).then(1.0).otherwise(score)
    scores = column.str.extract_all(_FASTTEXT_SCORE).list.eval(score)
    return column.str.extract_all(_FASTTEXT_LABEL), scores


def _value_of(entry: pl.Expr) -> pl.Expr:
    return entry.str.replace(rf"^[^:]*:\s*{NUMPY_SCALAR}", "").str.strip_suffix(")")


def _of_structs(sample: pl.Series) -> tuple[pl.Expr, pl.Expr] | None:
    inner = getattr(sample.dtype, "inner", None)
    if not isinstance(inner, pl.Struct) or len(inner.fields) != 2:
        return None
    lists = pl.col(sample.name).cast(pl.List(inner))
    found = [
        lists.list.eval(pl.element().struct.field(field.name))
        for keys in (_LABEL_KEYS, _SCORE_KEYS)
        for field in inner.fields
        if field.name.casefold() in keys and (keys is _LABEL_KEYS or field.dtype.is_float())
    ]
    has_one_each = len(found) == 2 and any(f.name.casefold() in _SCORE_KEYS for f in inner.fields)
    return (found[0], found[1]) if has_one_each else None
