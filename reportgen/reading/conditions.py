"""--where."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from reportgen.errors import InputError, listing
from reportgen.reading import cells, spelling
from reportgen.reading.table import Table


def splits(assignment: str) -> list[tuple[str, str]]:
    """Every way to read LEFT=RIGHT, as either side may hold = too."""
    return [(assignment[:at], assignment[at + 1 :]) for at, c in enumerate(assignment) if c == "="]


def applies_to(table: Table, condition: str) -> bool:
    folded = {column.casefold() for column in table.columns}
    return any(name.strip().casefold() in folded for name, _ in splits(condition))


def restricted(table: Table, conditions: Sequence[str]) -> Table:
    """Only the rows that meet the conditions. Several values for one column are alternatives."""
    values: dict[str, list[str]] = {}
    for condition in conditions:
        readings = splits(condition)
        name, value = next((each for each in readings if each[0] in table.columns), readings[0])
        values.setdefault(table.column(name, "--where"), []).append(value)
    if not values:
        return table
    where = {column: tuple(_spellings(each)) for column, each in values.items()}
    said = " and ".join(
        f"{column!r} is {' or '.join(map(repr, each))}" for column, each in values.items()
    )
    choices = (*table.choices, f"Only the rows where {said} were read.")
    kept = replace(table, where=where, choices=choices)
    if not kept.sample_size:
        seen = (f"{name!r} starts with {_first_values(table.sample(name))}" for name in values)
        raise InputError(
            f"--where leaves no rows: {table.name!r} has none where {said}. "
            f"The column {'; '.join(seen)}."
        )
    return kept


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
