"""Replace some columns of a table with columns computed from them."""

import ast
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import polars as pl
from msgspec import Struct

from reportgen.copying import replace
from reportgen.errors import InputError
from reportgen.message import Message
from reportgen.reading.table import ROW, Table

QUOTED = r"""(?:[bu]?'(?:[^'\\]|\\.)*'|[bu]?"(?:[^"\\]|\\.)*")"""
NUMPY_SCALAR = r"(?:np\.\w+\()?"


class Rewrite(Struct, frozen=True):
    """A change to a table. `columns` take the place of `sources`, and `choice` says so.

    `parsed` holds steps that they share. Those become columns first, since Polars would repeat
    an expression wherever it is used.
    """

    sources: tuple[str, ...]
    columns: Mapping[str, pl.Expr]
    choice: Message
    parsed: Mapping[str, pl.Expr] = {}

    def applied_to(self, table: Table) -> Table:
        def read(scan: Callable[[list[str]], Any], wanted: Sequence[str]) -> Any:
            made = {name: self.columns[name] for name in wanted if name in self.columns}
            kept = [name for name in wanted if name not in made]
            if not made:
                return scan(kept)
            rows = scan(list(dict.fromkeys([*kept, *self.sources]))).with_columns(**self.parsed)
            return rows.select(ROW, *kept, *(each.alias(name) for name, each in made.items()))

        def scan_head(wanted: Sequence[str], count: int) -> Any:
            return read(lambda columns: table.head(columns, count).lazy(), wanted)

        at = min(map(table.columns.index, self.sources))
        after = (name for name in table.columns[at:] if name not in self.sources)
        return replace(
            table,
            columns=(*table.columns[:at], *self.columns, *after),
            scan=lambda wanted: read(table.scan, wanted),
            scan_head=scan_head,
            original=table.original or table,
            choices=(*table.choices, self.choice),
        )


def over_all_rows(
    table: Table, sources: Sequence[str], keys: Mapping[str, pl.Expr], **parsed: pl.Expr
) -> pl.DataFrame:
    """Return each combination of the keys once, in the order of its first ROW."""
    rows = table.rows(sources).to_native().with_columns(**parsed).select(ROW, **keys)
    return table.fetch(rows.group_by(*keys).agg(pl.col(ROW).min())).sort(ROW)


def multilabel_error(table: Table, column: str, row: int, found: str) -> InputError:
    return InputError(
        f"The column {column!r} has {found} in {table.place(row)}. If a sample may have any "
        "number of labels, add --task multilabel. Otherwise give one label per sample."
    )


def is_header(column: str, sample: pl.Series) -> pl.Expr:
    """Mark the headers that files bring along when they are concatenated."""
    return pl.col(column).eq_missing(column) if sample.dtype == pl.String else pl.lit(False)


def unquoted(literal: str) -> str:
    """Return the text of a string as JSON or Python writes it. Anything else stays as it is."""
    if literal.startswith('"'):
        with suppress(ValueError):
            return str(json.loads(literal)).encode(errors="replace").decode()
    if literal.endswith(("'", '"')):
        with suppress(ValueError, SyntaxError):
            value = ast.literal_eval(literal)
            encoded = value if isinstance(value, bytes) else str(value).encode(errors="replace")
            return encoded.decode(errors="replace")
    return literal
