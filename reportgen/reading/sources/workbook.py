"""Read spreadsheets."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

import polars as pl

from reportgen.errors import InputError, OptionError, listing, suggestion
from reportgen.message import message
from reportgen.options import Options
from reportgen.reading.sources import header
from reportgen.reading.sources.delimited.reader import filled_rows
from reportgen.reading.sources.file import ARCHIVE_ERRORS, File
from reportgen.reading.sources.sheet_xml import examine_sheets
from reportgen.reading.table import ROW, Table, refusing, unique_names

if TYPE_CHECKING:
    from fastexcel import ExcelReader, ExcelSheet


def open_workbook(file: File, options: Options) -> Table:
    import fastexcel

    damaged = f"{file.name!r} is not a readable workbook. If it is a zip archive, unpack it."
    with refusing(file.name, fastexcel.FastExcelError, *ARCHIVE_ERRORS, find_fault=lambda: damaged):
        sheets = examine_sheets(file.name, file.read())
        book = fastexcel.read_excel(sheets.content)
        sheet = _chosen_sheet(file.name, book, options)
        rows = _head_of(sheet)
        found = header.find_header(rows, options)
        top_rows = found.index + (not options.no_header)
        frame = sheet.to_polars()
        if sheet.name not in sheets.briefly_written:
            frame = _with_every_digit(frame, _load(book, sheet.name, "float").to_polars())
    frame = frame.slice(top_rows)
    frame.columns = unique_names(header.column_names(rows[found.index], options))

    def scan(wanted: Sequence[str]) -> pl.LazyFrame:
        filled = filled_rows(frame.lazy(), top_rows + 1, wanted)
        return filled.with_columns(pl.col(ROW).replace(sheets.moved_rows.get(sheet.name, {})))

    choices = header.title_choices(rows, found)
    if len(book.sheet_names) > 1:
        choices = (message("sheet_read", sheet=sheet.name), *choices)
    return Table(file.name, tuple(frame.columns), scan, choices=choices)


def _chosen_sheet(name: str, book: "ExcelReader", options: Options) -> "ExcelSheet":
    """Return the sheet asked for, or the only visible one with data or with predictions."""
    titles = book.sheet_names
    if options.sheet is not None:
        if options.sheet not in titles:
            raise OptionError(
                f"{name!r} has no sheet {options.sheet!r} for --sheet."
                f"{suggestion(options.sheet, titles)} Its sheets are {listing(titles)}."
            )
        titles = [options.sheet]
    filled = [sheet for title in titles if (sheet := _load(book, title, "string")).width]
    if not filled:
        raise InputError(f"{name!r} is empty.")
    sheets = [sheet for sheet in filled if sheet.visible == "visible" or options.sheet is not None]
    if not sheets:
        hidden = listing(sheet.name for sheet in filled)
        raise InputError(
            f"{name!r} has data only in hidden sheets: {hidden}. Name one with --sheet."
        )
    named = [sheet for sheet in sheets if header.find_header(_head_of(sheet), options).names_roles]
    if len(named or sheets) > 1:
        choice = listing(sheet.name for sheet in named or sheets)
        raise InputError(f"{name!r} has several sheets with data: {choice}. Name one with --sheet.")
    return (named or sheets)[0]


def _head_of(sheet: "ExcelSheet") -> list[list[str]]:
    return [list(row) for row in sheet.to_polars().head(header.HEAD_ROWS).fill_null("").rows()]


def _load(book: "ExcelReader", title: str, dtype: Literal["string", "float"]) -> "ExcelSheet":
    return book.load_sheet(title, header_row=None, skip_rows=0, dtypes=dtype)


def _with_every_digit(texts: pl.DataFrame, numbers: pl.DataFrame) -> pl.DataFrame:
    """Restore the numbers that fastexcel rounded to nine decimals when it wrote them as text."""

    def restored(text: pl.Series, number: pl.Series) -> pl.Series:
        rounded = (text.cast(pl.Float64, strict=False) != number) & number.is_finite()
        if not rounded.any():
            return text
        return number.cast(pl.String).zip_with(rounded.fill_null(False), text)

    return pl.DataFrame(list(map(restored, texts, numbers)))
