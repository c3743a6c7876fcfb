"""Unwrap labels such as ['elm'], ('a',), tensor([1]) or b'cat'."""

import polars as pl

from reportgen.message import message
from reportgen.reading.shapes.rewriting import (
    NUMPY_SCALAR,
    QUOTED,
    Rewrite,
    multilabel_error,
    over_all_rows,
    unquoted,
)
from reportgen.reading.table import ROW, Table

_NUMBER = r"[+-]?[0-9]+\.?[0-9]*(?:[eE][+-]?[0-9]+)?|[Tt]rue|[Ff]alse"
_CALL = r"(?:tensor|array|np\.\w+|tf\.Tensor)\("
_ITEM = rf"{NUMPY_SCALAR}({QUOTED}|{_NUMBER})"
_ONE = rf"^\s*(?:{_CALL})?[\[({{\s]*{_ITEM}[\])}},\s]*(?:(?:dtype|device|shape|grad_fn)=.*)?$"
# Brackets alone do not make a list of [PAD], (1) or the interval [0, 10).
_WRAPPED = rf"""^\s*(?:{_CALL}|\[.*\]\s*$|\(.*,\s*\)\s*$|[({{]\s*['"]|\{{[0-9]|b['"])"""
_SEVERAL = rf"^\s*(?:{_CALL})?[\[({{\s]+{_ITEM}\)?[,\s]+{_ITEM}"
_EMPTY = rf"^\s*(?:{_CALL})?(?:\[\s*\]|\(\s*\)|set\(\))"


def one_item(table: Table, name: str, is_truth: bool) -> Rewrite | None:
    """Unwrap a column whose first rows have one item each. An empty list is no prediction."""
    sample, column = table.sample(name), pl.col(name)
    if sample.dtype == pl.String:
        label = _of_text(table, name, is_truth)
    elif sample.dtype == pl.Binary:
        label = column.cast(pl.String)
    elif isinstance(sample.dtype, pl.List | pl.Array) and not sample.dtype.inner.is_nested():
        label = _of_lists(table, name, is_truth)
    else:
        return None
    if label is None:
        return None
    return Rewrite((name,), {name: label}, message("one_item_cells", column=name))


def _of_lists(table: Table, name: str, is_truth: bool) -> pl.Expr | None:
    sample = table.sample(name)
    lists = pl.col(name).arr.to_list() if sample.dtype == pl.Array else pl.col(name)
    if not (sample.to_frame().select(lists.list.len()).to_series() == 1).any():
        return None
    for length, row in over_all_rows(table, [name], {"length": lists.list.len()}).iter_rows():
        if length is not None and (length > 1 or (is_truth and not length)):
            raise multilabel_error(table, name, row, f"a list of {length} items")
    return lists.list.first()


def _of_text(table: Table, name: str, is_truth: bool) -> pl.Expr | None:
    sample, column = table.sample(name), pl.col(name)
    if not sample.filter(sample.str.contains(_WRAPPED)).str.contains(_ONE).any():
        return None
    item = pl.when(column.str.contains(_WRAPPED)).then(column.str.extract(_ONE))
    texts = over_all_rows(table, [name], {name: column}).drop_nulls()
    found = texts.with_columns(_item=item, _empty=column.str.contains(_EMPTY))
    faulty = found.filter(column.str.contains(_SEVERAL) | (pl.col("_empty") & is_truth))
    if len(faulty):
        raise multilabel_error(table, name, faulty[ROW][0], f"{faulty[name][0]!r:.60}")
    items = found["_item"]
    is_quoted = items.str.contains("['\"]$").any()
    if is_quoted:
        items = pl.Series([each and unquoted(each) for each in items], dtype=pl.String)
    labels = items.fill_null(found[name]).set(found["_empty"], None)
    # Whole numbers must not sort as text, as the positions in a list of scores follow them.
    whole = labels.str.strip_suffix(".").cast(pl.Int64, strict=False)
    if not is_quoted and whole.null_count() == labels.null_count():
        labels = whole
    return column.replace_strict(found[name], labels, default=None, return_dtype=labels.dtype)
