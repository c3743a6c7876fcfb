"""Work out a text column's decimal mark and thousands separator."""

from collections.abc import Mapping
from typing import Any, Literal, Self

import polars as pl
from msgspec import Struct

_LEAD = r"^[+-]?[1-9][0-9]{0,2}"
_SPACE = r"[ '’\u{a0}\u{2009}\u{202f}]"
_SPACED = rf"{_LEAD}({_SPACE}[0-9]{{3}})+([.,][0-9]*)?$"
_OTHER = {".": ",", ",": "."}


class Notation(Struct, frozen=True):
    """How a column writes its numbers.

    `thousands` is the mark that makes 1,200 or 1.200 more than a thousand, if either does.

    `quick` names the one simple form that the first rows have. It is parsed fast, and a cell in
    any other form is null, which calls for a look at all the rows. `doubt` is a cell that the
    column does not settle, and `decimal` the mark that it shows to be the decimal one.
    """

    quick: Literal["whole", ".", ","] | None = None
    decimal: str | None = None
    thousands: str | None = None
    doubt: str | None = None
    has_percent_signs: bool = False

    @classmethod
    def proposed(cls, sample: pl.Series) -> Self | None:
        """Return the quick notation of these first cells, if they have one."""
        text = sample.drop_nulls().str.strip_chars()
        if not text.cast(pl.Int64, strict=False).has_nulls():
            return cls("whole")
        for mark in (".", ","):
            if text.str.contains(_OTHER[mark], literal=True).any():
                continue
            is_simple = not text.str.replace(",", ".").cast(pl.Float64, strict=False).has_nulls()
            marked = text.filter(text.str.contains(mark, literal=True))
            if is_simple and not marked.str.contains(_either_way(mark)).all():
                return cls(mark, mark)
        return None

    @classmethod
    def of(cls, texts: pl.Series) -> Self:
        """Return the notation that these cells show."""
        return cls.shown_by(pl.select(signs(pl.lit(texts))).row(0, named=True))

    @classmethod
    def shown_by(cls, seen: Mapping[str, Any]) -> Self:
        """Return the notation that the `signs` of a column add up to."""
        shown = [mark for mark in _OTHER if seen[f"decimal{mark}"]]
        unclear = [mark for mark in ",." if seen[f"either{mark}"]]
        decimal = shown[0] if len(shown) == 1 else None
        # Whatever writes 950 without decimals would not write 1.2 as 1,200.
        if not shown and len(unclear) == 1 and seen["hundreds"] and seen[f"padded{unclear[0]}"]:
            decimal = _OTHER[unclear[0]]
        is_usual = unclear == ["."] and not (shown or seen["hundreds"])
        doubt = seen[f"either{unclear[0]}"] if unclear and not (decimal or is_usual) else None
        return cls(None, decimal, decimal and _OTHER[decimal], doubt, bool(seen["percent"]))

    def number(self, cells: pl.Expr) -> pl.Expr:
        """Parse cells as floats, null where they are no number in this notation."""
        text = cells.str.strip_chars()
        if self.quick == "whole":
            return text.cast(pl.Int64, strict=False).cast(pl.Float64)
        if self.quick == ".":
            return text.cast(pl.Float64, strict=False)
        if self.quick == ",":
            number = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
            return pl.when(~text.str.contains(".", literal=True)).then(number)
        bare = _bare(cells)
        plain = pl.when(bare.str.contains(_SPACED)).then(bare.str.replace_all(_SPACE, ""))
        for mark in _OTHER:
            is_grouped = bare.str.contains(_grouped(mark))
            if mark != self.thousands:
                is_grouped &= ~bare.str.contains(_either_way(mark))
            plain = plain.when(is_grouped).then(bare.str.replace_all(mark, "", literal=True))  # type: ignore[assignment]
        digits = plain.otherwise(bare).str.replace(",", ".", literal=True)
        exponent = pl.when(text.str.ends_with("%")).then(pl.lit("e-2")).otherwise(pl.lit(""))
        return (digits + exponent).cast(pl.Float64, strict=False)

    def question(self, column: str, place: str) -> str:
        """Say what is in doubt, and how to settle it."""
        assert self.doubt is not None
        return (
            f"The column {column!r} has {self.doubt!r} in {place}, where the {self.doubt[-4]!r} "
            "could mark thousands or decimals, and its other numbers do not settle which. Write "
            "them with no thousands separators, and with a decimal point as in 2.5."
        )


def signs(cells: pl.Expr) -> list[pl.Expr]:
    """Return the aggregates that show a column's notation, for `Notation.shown_by`."""
    bare = _bare(cells)
    found = {
        "percent": cells.str.contains(r"[0-9]\s*%\s*$").any(),
        "hundreds": bare.str.contains(r"^[+-]?[1-9][0-9]{2}$").any(),
    }
    for mark, other in _OTHER.items():
        either = bare.str.contains(_either_way(mark))
        is_decimal = bare.str.contains(
            rf"^[+-]?([0-9]|{_SPACE})*[{mark}][0-9]+([eE][+-]?[0-9]+)?$"
        ) | (bare.str.contains(_grouped(other)) & ~bare.str.contains(_either_way(other)))
        found[f"decimal{mark}"] = (is_decimal & ~either).any()
        found[f"either{mark}"] = pl.when(either).then(bare).min()
        found[f"padded{mark}"] = (either & bare.str.ends_with("0")).any()
    return [sign.alias(name) for name, sign in found.items()]


def _bare(cells: pl.Expr) -> pl.Expr:
    # Weka puts a star before the highest score.
    text = cells.str.strip_chars().str.strip_prefix("*").str.replace_all("−", "-", literal=True)
    return text.str.strip_suffix("%").str.strip_chars_end()


def _either_way(mark: str) -> str:
    """Match a number such as 1,200, whose mark may be for thousands or for decimals."""
    return rf"{_LEAD}[{mark}][0-9]{{3}}$"


def _grouped(mark: str) -> str:
    """Match digits in groups of three, or of two before the last as in India."""
    inner = "{2,3}" if mark == "," else "{3}"
    return rf"{_LEAD}([{mark}][0-9]{inner})*[{mark}][0-9]{{3}}([{_OTHER[mark]}][0-9]*)?$"
