"""Read one-hot labels, in a list or spread over a column for each class."""

import re
from collections import defaultdict
from collections.abc import Sequence

import polars as pl

from reportgen.errors import InputError, listing
from reportgen.message import excerpt, message
from reportgen.reading import spelling
from reportgen.reading.columns import cells, names
from reportgen.reading.shapes.rewriting import Rewrite, is_header, multilabel_error, over_all_rows
from reportgen.reading.table import ROW, Table

_START = r"^\s*(?:(?:tensor|array)\()?(?:\[|\([^\]]*$)"
_PARSED = "_reportgen_bits"
_BITS = pl.col(_PARSED)
_ONES_AND_ZEROS = {"ones": _BITS.list.count_matches(1.0), "zeros": _BITS.list.count_matches(0.0)}


def in_lists(
    table: Table, name: str, is_truth: bool, labels: Sequence[str] | None, beside: Sequence[str]
) -> Rewrite | None:
    """Read lists of zeros and a one. `beside` are columns that may name the same classes."""
    sample = table.sample(name)
    inner = getattr(sample.dtype, "inner", None)
    if inner is None:
        is_listed = sample.dtype == pl.String and sample.str.contains(_START).any()
    else:
        is_listed = inner.is_numeric() or inner == pl.Boolean
    if not is_listed:
        return None
    column = pl.col(name)
    lists = cells.number_list(column if inner else _as_digits(column), sample)
    if not inner:
        lists = pl.when(column.str.contains(_START)).then(lists)
    first = sample.drop_nulls().head(20).to_frame().select(lists).to_series().drop_nulls()
    widths = first.list.len().unique()
    if len(widths) != 1 or widths[0] < 2 or not _are_bits(first.explode(empty_as_null=True)):
        return None
    is_text = pl.lit(False) if inner else cells.is_filled(column) & ~is_header(name, sample)
    keys = {"width": pl.when(_BITS.is_null() & is_text).then(0).otherwise(_BITS.list.len())}
    keys |= _ONES_AND_ZEROS
    parsed = {_PARSED: lists}
    if inner:
        seen = over_all_rows(table, [name], keys, **parsed)
    else:  # There are as few texts as classes, so each is parsed once.
        texts = over_all_rows(table, [name], {name: column}).drop_nulls().with_columns(**parsed)
        seen = texts.select(ROW, **keys)
    if not _confirmed(table, name, seen.drop_nulls("width"), widths[0], is_truth):
        return None
    classes = _classes_at(table, name, widths[0], labels, beside)
    choice = message("one_hot_lists", column=name, labels=excerpt(map(str, classes), 6))
    if inner:
        return Rewrite((name,), {name: _class_among(classes)}, choice, parsed)
    found = texts.select(_class_among(classes)).to_series()
    label = column.replace_strict(texts[name], found, default=None, return_dtype=found.dtype)
    return Rewrite((name,), {name: label}, choice)


def families(columns: Sequence[str], role: str) -> dict[str, dict[str, str]]:
    """Group names such as true_cat and true_dog under `true_*`, each with its class."""
    fit = names.AS_ROLE[role]
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for name in columns:
        marks = list(re.finditer(r"[\s_.:=]+", name))
        before = [(name[: at.end()] + "*", name[at.end() :]) for at in reversed(marks)]
        after = [("*" + name[at.start() :], name[: at.start()]) for at in marks]
        for pattern, label in (*before, *after):
            if label and fit(pattern) >= names.Fit.VAGUE:
                found[pattern][name] = label
    # Both y_* and y_true_* may fit, and the longer leaves the bare class.
    longest = {tuple(found[pattern]): pattern for pattern in sorted(found, key=len)}
    return {pattern: found[pattern] for members, pattern in longest.items() if len(members) > 1}


def in_columns(table: Table, name: str, classes: dict[str, str], is_truth: bool) -> Rewrite | None:
    """Read a column of zeros and ones for each class as the one column `name`."""
    bits = []
    for column in classes:
        sample = table.sample(column)
        if not cells.has_text_form(sample):
            return None
        bit = pl.col(column)
        if not (sample.dtype.is_numeric() or sample.dtype == pl.Boolean):
            bit = _as_digits(bit.cast(pl.String).str.strip_chars())
        bits.append(bit.cast(pl.Float64, strict=False))
        if not _are_bits(sample.to_frame().select(bits[-1]).to_series().drop_nulls()):
            return None
    parsed = {_PARSED: pl.concat_list(bits)}
    samples = pl.DataFrame(list(map(table.sample, classes)))
    first = samples.select(**parsed).select(**_ONES_AND_ZEROS)["ones"]
    if 2 * (first == 1).sum() <= len(first):
        return None  # They are separate outcomes, or annotators who mostly agree.
    filled = pl.any_horizontal(
        cells.is_filled(pl.col(each)) & ~is_header(each, table.sample(each)) for each in classes
    )
    keys = {"width": _BITS.list.len(), **_ONES_AND_ZEROS, "filled": filled}
    seen = over_all_rows(table, list(classes), keys, **parsed).filter("filled")
    if not _confirmed(table, name, seen, len(classes), is_truth):
        return None
    labels = list(classes.values())
    are_whole = all(re.fullmatch("0|[1-9][0-9]{0,8}", label) for label in labels)
    label = _class_among(list(map(int, labels)) if are_whole else labels)
    choice = message("one_hot_columns", columns=excerpt(classes, 6), column=name)
    return Rewrite(tuple(classes), {name: label}, choice, parsed)


def beside_scores(table: Table, columns: Sequence[str]) -> Rewrite | None:
    """Read the truth from columns named after classes, where each X has an X_pred or X_prob."""
    if any(map(names.as_actual, columns)):
        return None
    outputs = [name for name in columns if names.as_predicted(name) or names.as_score(name)]
    subjects = {names.subject(name): name for name in outputs}
    plain = (name for name in columns if name not in outputs and names.squashed(name))
    scores = {name: found for name in plain if (found := subjects.get(names.squashed(name)))}
    if len(scores) < 2 or not all(
        cells.has_fractions(cells.numbers_in(table.sample(name))) for name in scores.values()
    ):
        return None
    return in_columns(table, "actual", {name: name for name in scores}, is_truth=True)


def _as_digits(text: pl.Expr) -> pl.Expr:
    words = {"true": "1", "false": "0", '"true"': "1", '"false"': "0"}
    return text.str.replace_many(words, ascii_case_insensitive=True, leftmost=True)


def _are_bits(numbers: pl.Series) -> bool:
    return len(numbers) > 0 and not numbers.has_nulls() and numbers.is_in([0.0, 1.0]).all()


def _confirmed(table: Table, name: str, seen: pl.DataFrame, width: int, is_truth: bool) -> bool:
    """Check all rows. Predictions that have fractions further down are scores after all."""
    is_odd = pl.col("ones") + pl.col("zeros") != pl.col("width")
    if not is_truth and len(seen.filter(is_odd)):
        return False
    if len(odd := seen.filter(is_odd | (pl.col("width") != width))):
        raise InputError(
            f"{name!r} starts as one-hot labels, but {table.place(odd[ROW][0])} does not hold "
            f"{width} zeros and ones. Correct or remove that row."
        )
    if len(faulty := seen.filter((pl.col("ones") > 1) | ((pl.col("ones") == 0) & is_truth))):
        ones = faulty["ones"][0]
        raise multilabel_error(
            table, name, faulty[ROW][0], f"{ones} ones" if ones else "only zeros"
        )
    return True


def _class_among(classes: Sequence[str] | Sequence[int]) -> pl.Expr:
    position = pl.when(_BITS.list.max() == 1).then(_BITS.list.arg_max())
    return position.replace_strict(dict(enumerate(classes)), default=None)


def _classes_at(
    table: Table, name: str, width: int, labels: Sequence[str] | None, beside: Sequence[str]
) -> Sequence[str] | Sequence[int]:
    positions = set(map(str, range(width)))
    named = {label for column in beside for label in _plain_labels(table.sample(column))}
    if labels and len(labels) == width:
        is_shuffled = set(labels) == positions and list(labels) != sorted(labels, key=int)
        if is_shuffled:
            raise InputError(
                f"--labels could reorder the classes or rename the positions in {name!r}, which "
                "is one-hot. List them from 0 up, or leave --labels out."
            )
        return labels
    # Codes that lack a 0 and reach the width count from 1.
    if named and (named.isdisjoint(positions) or ("0" not in named and str(width) in named)):
        raise InputError(
            f"{name!r} is one-hot with {width} positions, but the other classes are "
            f"{listing(spelling.natural_order(named), 6)}. Give the class of each position, in "
            "order, with --labels."
        )
    return range(width)


def _plain_labels(sample: pl.Series) -> set[str]:
    if cells.holds_lists(sample) or cells.has_fractions(cells.numbers_in(sample)):
        return set()
    return cells.labels_in(sample)
