"""Cells as numbers, lists of numbers and text."""

import polars as pl

from reportgen.reading import spelling

_GROUPED_DIGITS = r"^\d{1,3}([, '\u{a0}\u{202f}]\d{3})+$"
_LIST_START = r"^\s*((array\(|tensor\()?\[|[({][^:]*,[^:]*[)}]\s*$)"
_LIST_WRAPPING = r"np\.float\d+|array|tensor|(dtype|device|grad_fn)=.*"
_LISTED_NUMBER = r"[^\s,;\[\](){}]+"


def number(cells: pl.Expr, sample: pl.Series) -> pl.Expr:
    """Cells as floats, null where they are no number. Decimal commas and percentages are read."""
    if sample.dtype.is_numeric() or sample.dtype == pl.Boolean:
        return cells.cast(pl.Float64)
    text = cells.cast(pl.String).str.strip_chars().str.replace(",", ".", literal=True)
    if not sample.cast(pl.String).str.contains("[%−*]").any():
        return text.cast(pl.Float64, strict=False)
    # Weka puts a star before the highest score.
    text = text.str.replace("−", "-", literal=True).str.strip_prefix("*")
    percentage = text.str.strip_suffix("%").str.strip_chars() + "e-2"
    text = pl.when(text.str.ends_with("%")).then(percentage).otherwise(text)
    return text.cast(pl.Float64, strict=False)


def whole_number(cells: pl.Expr, sample: pl.Series) -> pl.Expr:
    """Cells as counts: 1,000 is a thousand, and 1.000, which could also be one, is null."""
    if sample.dtype != pl.String:
        return number(cells, sample)
    text = cells.str.strip_chars()
    return (
        pl.when(text.str.contains(_GROUPED_DIGITS))
        .then(text.str.replace_all(r"\D", "").cast(pl.Float64, strict=False))
        .when(~text.str.contains(r"^[1-9]\d{0,2}\.\d{3}$"))
        .then(number(cells, sample))
    )


def number_list(cells: pl.Expr, sample: pl.Series) -> pl.Expr:
    """Lists, or their JSON, Python or NumPy text, as lists of floats."""
    if sample.dtype == pl.String:
        cells = cells.str.replace_all(_LIST_WRAPPING, "").str.extract_all(_LISTED_NUMBER)
    return cells.cast(pl.List(pl.Float64), strict=False)


def holds_lists(sample: pl.Series) -> bool:
    if sample.dtype != pl.String:
        return isinstance(sample.dtype, pl.List | pl.Array)
    return bool(sample.str.contains(_LIST_START).any())


def numbers_in(sample: pl.Series) -> pl.Series | None:
    """The finite numbers in a sample, or None unless most of its filled cells are numbers."""
    if sample.dtype == pl.String and not (plain := sample.cast(float, strict=False)).has_nulls():
        return plain.filter(plain.is_finite())
    if holds_lists(sample):
        sample = _listed(sample)
    if not has_text_form(sample) or sample.dtype.is_temporal():
        return None
    numbers = pl.select(number(pl.lit(sample), sample)).to_series().filter(filled(sample))
    finite = numbers.filter(numbers.is_finite())
    return finite if 2 * len(finite) >= len(numbers) else None


def _listed(sample: pl.Series) -> pl.Series:
    first = sample.drop_nulls().head(20)
    if first.dtype == pl.String:
        first = first.str.replace_all(_LIST_WRAPPING, "").str.extract_all(_LISTED_NUMBER)
    return first.explode(empty_as_null=True)


def has_text_form(sample: pl.Series) -> bool:
    return not sample.dtype.is_nested() and sample.dtype not in (pl.Object, pl.Binary, pl.Duration)


def filled(sample: pl.Series) -> pl.Series:
    text = sample.cast(pl.String).fill_null("").str.strip_chars()
    return ~text.is_in(["", *spelling.EMPTY_SPELLINGS])


def has_fractions(numbers: pl.Series | None) -> bool:
    return numbers is not None and bool((numbers % 1 != 0).any())


def could_be_thousands(sample: pl.Series) -> bool:
    """Whether every comma stands as in 1,234, so that it may not be a decimal comma."""
    if sample.dtype != pl.String:
        return False
    with_comma = sample.filter(sample.str.contains(",", literal=True)).str.strip_chars()
    return len(with_comma) > 0 and bool(with_comma.str.contains(r"^[1-9]\d{0,2},\d{3}$").all())


def labels_in(sample: pl.Series) -> set[str]:
    """The loose keys of the labels in a sample."""
    return set(_keys_of(sample))


def share_among(sample: pl.Series, labels: set[str]) -> float:
    keys = _keys_of(sample)
    return sum(key in labels for key in keys) / max(len(keys), 1)


def _keys_of(sample: pl.Series) -> list[str]:
    if not has_text_form(sample):
        return []
    texts = sample.filter(filled(sample)).cast(pl.String).to_list()
    keys = {text: spelling.loose(spelling.clean(text)) for text in set(texts)}
    return [keys[text] for text in texts]


def tidy(values: pl.Series) -> pl.Series:
    """Ids or slice values, of which there may be millions, as trimmed text with 1.0 as 1."""
    text = values.cast(pl.String).fill_null("").str.strip_chars()
    # Both rewrites are slow, and most columns need neither.
    if text.str.ends_with(".0").any() or text.str.ends_with(".00").any():
        text = text.str.replace(r"\.00?$", "").zip_with(text.str.contains(r"^-?\d+\.00?$"), text)
    is_ascii = text.str.len_bytes().equals(text.str.len_chars())
    return text if is_ascii else text.str.normalize("NFC")
