"""Spreadsheets."""

from functools import partial
from typing import TYPE_CHECKING

import polars as pl

from reportgen.errors import InputError, OptionError, listing, suggestion
from reportgen.options import Options
from reportgen.reading.sources import header
from reportgen.reading.sources.delimited import filled_rows
from reportgen.reading.sources.file import File
from reportgen.reading.table import Table, refusing, unique_names

if TYPE_CHECKING:
    from fastexcel import ExcelReader, ExcelSheet


def open_workbook(file: File, options: Options) -> Table:
    import fastexcel

    damaged = f"{file.name!r} is not a readable workbook. If it is a zip archive, unpack it."
    with refusing(file.name, lambda: damaged, fastexcel.FastExcelError):
        book = fastexcel.read_excel(file.read())
        sheet = _chosen_sheet(file.name, book, options)
        rows = _head_of(sheet)
        found = header.find_header(rows, options)
        top_rows = found.index + (not options.no_header)
        frame = _body_of(book, sheet, top_rows)
    frame.columns = unique_names(header.column_names(rows[found.index], options))
    scan = partial(filled_rows, frame.lazy(), top_rows + 1)
    choices = header.title_choices(rows, found)
    if len(book.sheet_names) > 1:
        choices = (f"The sheet {sheet.name!r} was read.", *choices)
    return Table(file.name, tuple(frame.columns), scan, choices=choices)


def _chosen_sheet(name: str, book: "ExcelReader", options: Options) -> "ExcelSheet":
    """The sheet asked for, or the only one with data, or the only one with predictions."""
    titles = book.sheet_names
    if options.sheet is not None:
        if options.sheet not in titles:
            raise OptionError(
                f"{name!r} has no sheet {options.sheet!r} for --sheet."
                f"{suggestion(options.sheet, titles)} Its sheets are {listing(titles)}."
            )
        titles = [options.sheet]
    sheets = [
        book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string") for title in titles
    ]
    sheets = [sheet for sheet in sheets if sheet.width]
    if not sheets:
        raise InputError(f"{name!r} is empty.")
    named = [sheet for sheet in sheets if header.find_header(_head_of(sheet), options).names_roles]
    if len(named or sheets) > 1:
        choice = listing(sheet.name for sheet in named or sheets)
        raise InputError(f"{name!r} has several sheets with data: {choice}. Name one with --sheet.")
    return (named or sheets)[0]


def _head_of(sheet: "ExcelSheet") -> list[list[str]]:
    return [list(row) for row in sheet.to_polars().head(header.HEAD_ROWS).fill_null("").rows()]


def _body_of(book: "ExcelReader", sheet: "ExcelSheet", top_rows: int) -> pl.DataFrame:
    """The rows under the header as text, but for numbers that their text would round."""
    text = sheet.to_polars().slice(top_rows)
    # fastexcel writes nine decimals, so a column that never uses the last five lost nothing.
    long_decimals = text.select(pl.all().str.contains(r"^-?\d+\.\d{5,9}$").any()).row(0)
    if not any(long_decimals):
        return text
    typed = book.load_sheet(
        sheet.name, header_row=None, skip_rows=top_rows, schema_sample_rows=None
    ).to_polars()
    return text.with_columns(column for column in typed if column.dtype.is_float())
