"""Read a list of scores beside a list of their classes, as zero-shot pipelines return them."""

from collections.abc import Sequence

import polars as pl

from reportgen.message import message
from reportgen.options import Options
from reportgen.reading import spelling
from reportgen.reading.columns import cells, names
from reportgen.reading.shapes.rewriting import QUOTED, Rewrite, is_header, unquoted
from reportgen.reading.shapes.scored_labels import confirmed
from reportgen.reading.table import Table, unique_names

_FIRST_ROWS = 50
_BETWEEN_COMMAS = r"[^\s,\[\](){}](?:[^,\[\](){}]*[^\s,\[\](){}])?"


def parallel_lists(table: Table, outputs: Sequence[str], options: Options) -> Rewrite | None:
    """Give each score of one of the `outputs` the class that another list has in its place."""
    for score in outputs:
        sample = table.sample(score)
        if not cells.holds_lists(sample) or not cells.has_fractions(cells.numbers_in(sample)):
            continue
        scores = cells.number_list(_filled(sample), sample)
        for name in table.columns:
            if name == score or name == table.find(options.actual or score):
                continue
            labels = _label_lists(table.sample(name))
            if labels is not None and _fit(table, (score, name), labels, scores, options):
                return _rewrite(table, score, name, labels, scores, options)
    return None


def _filled(sample: pl.Series) -> pl.Expr:
    column = pl.col(sample.name)
    if sample.dtype != pl.String:
        return column
    return pl.when(cells.is_filled(column) & ~is_header(sample.name, sample)).then(column)


def _label_lists(sample: pl.Series) -> pl.Expr | None:
    if not cells.holds_lists(sample):
        return None
    if sample.dtype == pl.String:
        item = _BETWEEN_COMMAS if sample.str.contains(",").any() else r"[^\s\[\]]+"
        is_quoted = sample.str.contains(r"""^[^,]*?[\[({]\s*[bu]?['"]""").any()
        return _filled(sample).str.extract_all(QUOTED if is_quoted else item)
    inner = getattr(sample.dtype, "inner", None)
    if inner is None or not (inner.is_integer() or inner in (pl.String, pl.Categorical, pl.Enum)):
        return None
    return pl.col(sample.name).cast(pl.List(inner if inner.is_integer() else pl.String))


def _fit(
    table: Table, sources: tuple[str, str], labels: pl.Expr, scores: pl.Expr, options: Options
) -> bool:
    """Say whether the first rows name a different class for each score."""
    first = pl.DataFrame([table.sample(name) for name in sources]).drop_nulls().head(_FIRST_ROWS)
    first = first.select(labels=labels, scores=scores).drop_nulls()
    lists, size = first["labels"], first["labels"].list.len()
    fits = (size == first["scores"].list.len()) & (size == lists.list.n_unique()) & (size > 1)
    if 2 * fits.sum() <= len(first):
        return False
    written = lists.explode(empty_as_null=False).drop_nulls().unique().cast(pl.String)
    classes = cells.labels_in(pl.Series(list(map(unquoted, written))))
    is_ranked = (first["scores"] == first["scores"].list.sort(descending=True)).all()
    may_be_one_hot = classes == {"0", "1"}
    if may_be_one_hot and lists.n_unique() > 1 and not is_ranked:
        return False
    given = table.find(options.actual) if options.actual else None
    named = [given] if given else filter(names.as_actual, table.columns)
    truths = [table.sample(name) for name in named if name not in sources]
    if not (truths := [each for each in truths if not cells.holds_lists(each)]):
        return not may_be_one_hot and len(classes) == size.max()
    classes |= set(spelling.pair_synonyms(classes))
    return any(cells.share_among(each, classes) >= 0.5 for each in truths)


def _rewrite(
    table: Table, score: str, name: str, labels: pl.Expr, scores: pl.Expr, options: Options
) -> Rewrite:
    is_text = table.sample(name).dtype == pl.String
    found = confirmed(table, (name, score), labels, scores, pl.lit(False), is_text)
    columns = {score: found.scores}
    if name in map(table.find, options.predicted):
        columns[name] = found.top
    elif not found.is_whole and not options.predicted:
        others = [each for each in table.columns if each not in (name, score)]
        if not any(map(names.as_predicted, others)):
            columns[unique_names([*table.columns, "predicted"])[-1]] = found.top
    choice = message(
        "parallel_lists" if found.is_whole else "parallel_lists_confidence",
        labels=name,
        scores=score,
    )
    return Rewrite((score, name), columns, choice, found.parsed)
