"""Keep the rows that meet --where."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

import narwhals as nw
import polars as pl

from reportgen.copying import replace
from reportgen.errors import InputError, conditions, listing
from reportgen.message import message
from reportgen.options import Options
from reportgen.reading import spelling
from reportgen.reading.columns import cells, names
from reportgen.reading.columns.assignments import comparisons, rename_readings
from reportgen.reading.table import Table, trimmed

_DECIMAL = re.compile(r"-?\d+([.,])(\d+)(?:([eE])[+-]\d+)?")


def applies_to(table: Table, condition: str) -> bool:
    folded = {column.casefold() for column in table.columns}
    return any(name.strip().casefold() in folded for name, _, _ in comparisons(condition))


def restricted(table: Table, options: Options) -> Table:
    """Keep the rows that meet the conditions. Values after = for one column are alternatives."""
    values: dict[str, list[str]] = {}
    compared: dict[str, list[tuple[str, str]]] = {}
    for condition in options.where:
        name, sign, value = _reading(table, condition)
        column = table.column(name, "--where")
        if sign == "=":
            values.setdefault(column, []).append(value)
        else:
            compared.setdefault(column, []).append((sign, value.strip()))
    if not options.where:
        return table
    where = {
        column: _texts(table, column, values.get(column, ()), options)
        for column in (*values, *compared)
    }
    bounds = [f"{name} {sign} {value}" for name, each in compared.items() for sign, value in each]
    choices = [message("rows_filtered", where=values)] if values else []
    choices += [message("rows_bounded", bounds=bounds)] if bounds else []
    tests = tuple(
        test for name, each in compared.items() for test in _tests(table, name, each, options)
    )
    kept = replace(table, where=where, bounds=tests, choices=(*table.choices, *choices))
    if not kept.sample_size:
        seen = (f"{name!r} starts with {_first_values(table.sample(name))}" for name in where)
        asked = " and ".join(filter(None, [conditions(values), *map(repr, bounds)]))
        raise InputError(
            f"--where leaves no rows: {table.name!r} has none where {asked}. "
            f"The column {'; '.join(seen)}."
        )
    return kept


def _reading(table: Table, condition: str) -> tuple[str, str, str]:
    """Read a condition so that it names a column, with = if that does."""
    readings = comparisons(condition)
    named = [each for each in readings if table.find(each[0])]
    ranked = sorted(named, key=lambda each: (each[1] != "=", each[0] not in table.columns))
    return (ranked or readings)[0]


def _tests(
    table: Table, column: str, compared: Sequence[tuple[str, str]], options: Options
) -> Iterator[nw.Expr]:
    from reportgen.reading.columns.bounds import Bounds

    bounds = Bounds(table, column, options)
    for sign, value in compared:
        with table.refusing():
            texts = _texts(table, column, [value], options) if sign == "!=" else ()
            yield bounds.test(sign, value, texts)


def _texts(table: Table, column: str, values: Sequence[str], options: Options) -> tuple[str, ...]:
    """Return the texts that a cell may have if it equals one of the values."""
    values = _before_renaming(column, values, options)
    numbers = list(filter(spelling.is_number, values))
    return tuple(_spellings([*values, *_in_form_of(table, column, numbers, options)]))


def _in_form_of(table: Table, column: str, numbers: list[str], options: Options) -> list[str]:
    """Write numbers as a column does that has only true and false, or a fixed number of decimals.

    All rows must have that form, since 1.1 and 1.10 may otherwise be two versions.
    """
    if not numbers or table.sample(column).dtype not in (pl.String, pl.Boolean):
        return []
    blanks = ["", column, *spelling.EMPTY_SPELLINGS, *options.missing]
    texts = (each.strip() for each in table.sample(column).cast(pl.String).drop_nulls())
    first = next((each for each in texts if each not in blanks), "")
    values = list(map(spelling.value, numbers))
    if first.lower() in ("true", "false"):
        form = "(?i)^(true|false)$"
        found = [str(bool(value)) for value in values if value in (0, 1)]
    elif parts := _DECIMAL.fullmatch(first):
        mark, decimals, exponent = parts[1], len(parts[2]), parts[3]
        form = rf"^-?\d+[{mark}]\d{{{decimals}}}([eE][+-]\d+)?$"
        written = {f"{value:.{decimals}{exponent or 'f'}}": value for value in values}
        found = [text.replace(".", mark) for text, value in written.items() if float(text) == value]
    else:
        return []
    if set(found) <= _spellings(numbers):
        return []
    text = trimmed(nw.col(column))
    odd = table.rows([column]).filter(~text.str.contains(form) & ~text.is_in(blanks))
    return found if table.fetch(odd.head(1)).is_empty() else []


def _before_renaming(column: str, values: Sequence[str], options: Options) -> list[str]:
    """Return the values to match. In a column of labels, a new name stands for the old ones."""
    given = {options.actual: "actual"} | dict.fromkeys(options.predicted, "predicted")
    role = given.get(column) or names.role_of(column)
    readings = (reading for rule in options.rename for reading in rename_readings(rule))
    new_names = {old: new for roles, old, new in readings if role in roles}
    found = []
    for value in values:
        label = spelling.clean(value)
        old_names = [old for old, new in new_names.items() if new == label]
        found += old_names if old_names and label in new_names else [value, *old_names]
    return found


def _first_values(sample: pl.Series) -> str:
    return listing(cells.tidy(sample).unique(maintain_order=True), 6)


def _spellings(values: Sequence[str]) -> set[str]:
    found = set()
    for value in values:
        label = spelling.clean(value)
        found |= {value.strip(), label, unicodedata.normalize("NFD", label)}
        if spelling.is_number(label):
            found |= {f"{label}.0", f"{label}.00", f"{label},0", label.replace(".", ",")}
        if label.casefold() in ("true", "false"):
            found |= {label.lower(), label.title(), label.upper()}
    return found
