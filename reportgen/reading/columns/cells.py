"""Parse cells as numbers, lists of numbers and text."""

from collections import Counter

import polars as pl

from reportgen.reading import spelling
from reportgen.reading.columns.notation import Notation

_EMPTY = ["", *spelling.EMPTY_SPELLINGS]
_LIST_START = r"^\s*((array\(|tensor\()?\[|[({][^:]*,[^:]*[)}]\s*$)"
_LIST_WRAPPING = r"np\.float\d+|array|tensor|(dtype|device|grad_fn)=.*"
_LISTED_NUMBER = r"[^\s,;\[\](){}]+"


def number(cells: pl.Expr, sample: pl.Series) -> pl.Expr:
    """Parse cells as floats, null where they are no number. `sample` must hold all the cells."""
    if sample.dtype.is_numeric() or sample.dtype == pl.Boolean:
        return cells.cast(pl.Float64)
    texts = sample.cast(pl.String)
    has_digits = texts.str.contains(r"^\s*[*+−-]?[.,]?[0-9]").any()
    notation = Notation.proposed(texts) or (Notation.of(texts) if has_digits else Notation("."))
    return notation.number(cells.cast(pl.String))


def whole_number(cells: pl.Expr, sample: pl.Series) -> pl.Expr:
    """Parse cells as counts. 1,000 is a thousand; 1.000 is ambiguous, and becomes null."""
    if sample.dtype != pl.String:
        return number(cells, sample)
    return count_in(Notation.proposed(sample) or Notation.of(sample), cells)


def count_in(notation: Notation, cells: pl.Expr) -> pl.Expr:
    """Parse counts. Where the column shows no decimal mark, a comma groups digits."""
    if notation.quick or notation.decimal:
        return notation.number(cells)
    is_clear = ~cells.str.contains(r"^\s*[1-9]\d{0,2}\.\d{3}\s*$")
    return pl.when(is_clear).then(Notation(thousands=",").number(cells))


def number_list(cells: pl.Expr, sample: pl.Series) -> pl.Expr:
    """Parse lists, or their JSON, Python or NumPy text, as lists of floats."""
    if sample.dtype == pl.String:
        cells = cells.str.replace_all(_LIST_WRAPPING, "").str.extract_all(_LISTED_NUMBER)
    return cells.cast(pl.List(pl.Float64), strict=False)


def holds_lists(sample: pl.Series) -> bool:
    if sample.dtype != pl.String:
        return isinstance(sample.dtype, pl.List | pl.Array)
    return bool(sample.str.contains(_LIST_START).any())


def score_name(label: str) -> str:
    """Name the field that holds this class's score, in a column of named scores."""
    return f"P({label})"


def named_scores(sample: pl.Series) -> tuple[str, ...]:
    """Return the fields of a column that holds a score under each class's name."""
    fields = sample.struct.fields if isinstance(sample.dtype, pl.Struct) else []
    return tuple(field for field in fields if field == score_name(field[2:-1]))


def numbers_in(sample: pl.Series) -> pl.Series | None:
    """Return a sample's finite numbers, or None if most of its filled cells are no numbers."""
    if sample.dtype.is_integer():
        return _without_nulls(sample).cast(pl.Float64)
    if sample.dtype == pl.String and not (plain := sample.cast(float, strict=False)).has_nulls():
        return plain.filter(plain.is_finite())
    if named_scores(sample):
        sample = sample.struct.unnest().to_series()
    elif holds_lists(sample):
        sample = _listed(sample)
    if not has_text_form(sample) or sample.dtype.is_temporal():
        return None
    numbers = pl.select(number(pl.lit(sample), sample)).to_series().filter(filled(sample))
    finite = numbers.filter(numbers.is_finite())
    return finite if 2 * len(finite) >= len(numbers) else None


def _without_nulls(sample: pl.Series) -> pl.Series:
    return sample.drop_nulls() if sample.has_nulls() else sample


def _listed(sample: pl.Series) -> pl.Series:
    first = sample.drop_nulls().head(20)
    if first.dtype == pl.String:
        first = first.str.replace_all(_LIST_WRAPPING, "").str.extract_all(_LISTED_NUMBER)
    return first.explode(empty_as_null=True)


def has_text_form(sample: pl.Series) -> bool:
    opaque = (pl.Object, pl.Binary, pl.Duration, pl.BaseExtension)
    return not (sample.dtype.is_nested() or isinstance(sample.dtype, opaque))


def filled(sample: pl.Series) -> pl.Series:
    text = sample.cast(pl.String).fill_null("").str.strip_chars()
    return ~text.is_in(_EMPTY)


def is_filled(cells: pl.Expr) -> pl.Expr:
    return ~cells.cast(pl.String).fill_null("").str.strip_chars().is_in(_EMPTY)


def has_fractions(numbers: pl.Series | None) -> bool:
    return numbers is not None and bool((numbers % 1 != 0).any())


def distinct_texts(sample: pl.Series) -> pl.Series:
    """Return each of a sample's values once, as text. It is quicker than a query on few cells."""
    return pl.Series(list(dict.fromkeys(sample.cast(pl.String).to_list())), dtype=pl.String)


def labels_in(sample: pl.Series) -> set[str]:
    """Return the loose keys of the labels in a sample."""
    return set(_key_counts(sample))


def share_among(sample: pl.Series, labels: set[str]) -> float:
    counts = _key_counts(sample)
    return sum(counts[key] for key in counts if key in labels) / max(counts.total(), 1)


def _key_counts(sample: pl.Series) -> Counter[str]:
    counts: Counter[str] = Counter()
    if has_text_form(sample):
        # A sample is short, and a table may have thousands: a query for each would be slow.
        for text, count in Counter(sample.cast(pl.String).to_list()).items():
            if text and text.strip() not in _EMPTY:
                counts[spelling.key_of(text)] += count
    return counts


def tidy(values: pl.Series) -> pl.Series:
    """Return ids or slice values as trimmed text, with 1.0 as 1. It is quick on millions."""
    text = values.cast(pl.String).fill_null("").str.strip_chars()
    # Both rewrites are slow, and most columns need neither.
    if text.str.ends_with(".0").any() or text.str.ends_with(".00").any():
        text = text.str.replace(r"\.00?$", "").zip_with(text.str.contains(r"^-?\d+\.00?$"), text)
    is_ascii = text.str.len_bytes().equals(text.str.len_chars())
    return text if is_ascii else text.str.normalize("NFC")
