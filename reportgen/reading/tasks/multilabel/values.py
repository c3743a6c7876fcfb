"""Read the columns of one side as each row's labels, or as its scores."""

import numpy as np
import polars as pl
from msgspec import Struct

from reportgen.errors import InputError
from reportgen.options import Options
from reportgen.reading import float_precision, limits, spelling
from reportgen.reading.columns import cells as plain
from reportgen.reading.labels.joined import SEPARATORS
from reportgen.reading.shapes.rewriting import unquoted
from reportgen.reading.table import ROW, Table
from reportgen.reading.tasks.multilabel import cells
from reportgen.reading.tasks.multilabel.layout import Side
from reportgen.stats.arrays import Bools, Floats, Ints


class SideFrame(Struct, frozen=True, eq=False):
    """A side's columns, in a frame with a row for each unit."""

    table: Table
    side: Side
    frame: pl.DataFrame

    def fault(self, column: str, flagged: Bools, problem: str) -> InputError:
        place = self.table.place(self.frame[ROW][int(flagged.argmax())])
        return InputError(f"In {place}, the column {column!r} {problem}")


class Values(Struct, frozen=True, eq=False):
    """One side's labels or scores, as they were written.

    `names` are the labels. Either `scores` has a column for each, or each `row` has the label at
    its `code`. With `is_complete` every label is listed, though no row may have it. With
    `by_position` the labels are only the places in a vector. `blank` marks the rows that have no
    value.
    """

    cells: SideFrame
    names: list[str]
    row: Ints
    code: Ints
    is_complete: bool = False
    by_position: bool = False
    blank: Bools | None = None
    scores: Floats | None = None
    precision: float_precision.Precision = np.float64


def quick_numbers(table: Table, side: Side, options: Options) -> dict[str, pl.Expr]:
    """Parse scores as the file is read, where the first rows are plain numbers."""
    samples = map(table.sample, side.columns if side.labels and not options.missing else ())
    return {
        each.name: pl.col(each.name).cast(pl.Float64, strict=False)
        for each in samples
        if each.dtype == pl.String and not each.cast(pl.Float64, strict=False).has_nulls()
    }


def separator_of(columns: list[pl.Series]) -> str:
    """Return the mark between the labels of plain cells: the first that any cell holds."""
    texts = [each.cast(pl.String).drop_nulls().unique() for each in columns]
    held = (m for m in SEPARATORS if any(t.str.contains(m, literal=True).any() for t in texts))
    return next(held, "|")


def labels_in(given: SideFrame, separator: str, options: Options) -> Values:
    if given.side.labels:
        return _of_indicators(given, options)
    name = given.side.columns[0]
    column = given.frame[name]
    if not cells.are_lists(column.drop_nulls().head(1000)):
        if not plain.has_text_form(column):
            raise InputError(f"The column {name!r} of {given.table.name!r} holds no labels.")
        text = column.cast(pl.String)
        if separator == " ":
            return _of_items(given, text.str.extract_all(r"\S+"), is_text=False)
        return _of_items(given, text.str.split(separator), is_text=False)
    items = _items(given, column, options)
    if (bits := cells.as_vectors(items)) is None:
        if cells.as_vectors(items.head(20)) is not None and len(items) > 20:
            _refuse_odd_vector(given, items)
        return _of_items(given, items, is_text=column.dtype in cells.TEXT)
    width = _width(given, bits)
    flat = bits.drop_nulls().explode(empty_as_null=False).to_numpy()
    row, code = np.divmod(np.flatnonzero(flat), width)
    row = np.flatnonzero(bits.is_not_null().to_numpy())[row]
    return Values(given, list(map(str, range(width))), row, code, True, True)


def _items(given: SideFrame, column: pl.Series, options: Options) -> pl.Series:
    if column.dtype in cells.TEXT:
        text = column.cast(pl.String)
        text = text.set(text.is_in(options.missing).fill_null(False), None)
        if (cut := text.str.contains(r"[\s,\[]\.\.\.[\s,][^'\"]*(?:'[^']*'[^']*)*$")).any():
            raise given.fault(
                column.name,
                cut.fill_null(False).to_numpy(),
                "has a list that was cut short with '...'. Save it whole, as with .tolist().",
            )
        if (odd := plain.filled(text) & ~text.str.contains(cells.LIST)).any():
            found = f"has {text.filter(odd)[0]!r:.60}, which is no list as in the other rows."
            raise given.fault(column.name, odd.to_numpy(), f"{found} Correct or remove that row.")
        column = text
    return cells.items_of(column)


def _refuse_odd_vector(given: SideFrame, items: pl.Series) -> None:
    """Refuse a late value other than 0 or 1, which would turn vectors into lists of labels."""
    if (items.head(20).list.n_unique() < items.head(20).list.len()).any():
        number = cells.number(pl.element(), items.dtype.inner)  # type: ignore[attr-defined]
        odd = items.list.eval(~number.fill_null(2).is_in([0.0, 1.0])).list.any().fill_null(False)
        problem = "has a value other than 0 or 1. If it holds scores, name it with --score."
        raise given.fault(given.side.columns[0], odd.to_numpy(), problem)


def _width(given: SideFrame, lists: pl.Series) -> int:
    lengths = lists.list.len()
    width = int(lengths.drop_nulls()[0])
    if (odd := (lengths != width).fill_null(False)).any():
        problem = f"has {lengths.filter(odd)[0]} values, and the first row has {width}."
        raise given.fault(given.side.columns[0], odd.to_numpy(), f"{problem} Give one per label.")
    return width


def _of_items(given: SideFrame, items: pl.Series, *, is_text: bool) -> Values:
    row = np.repeat(np.arange(len(items)), items.list.len().fill_null(0).to_numpy())
    flat = items.drop_nulls().explode(empty_as_null=False)
    if isinstance(flat.dtype, pl.Enum) and not flat.has_nulls():
        names = flat.dtype.categories.to_list()
        by_position = names == list(map(str, range(len(names))))
        return Values(given, names, row, flat.to_physical().to_numpy(), True, by_position)
    flat = flat.cast(pl.String).fill_null("")
    distinct = flat.unique().sort()
    if len(distinct) > 4 * limits.MOST_CLASSES:
        raise limits.too_many_classes(given.table, given.side.columns[0])
    code = flat.cast(pl.Enum(distinct)).to_physical().to_numpy()
    return Values(given, [unquoted(each) if is_text else each for each in distinct], row, code)


def _is_numbered(side: Side) -> bool:
    """Tell whether the columns have no names but their places, as in a file with no header."""
    return side.columns == tuple(map(str, range(1, len(side.columns) + 1)))


def _names(side: Side) -> list[str]:
    return list(map(str, range(len(side.labels))) if _is_numbered(side) else side.labels)


def _of_indicators(given: SideFrame, options: Options) -> Values:
    rows, blank = [], np.zeros(len(given.frame), np.bool_)
    for name in given.side.columns:
        column = given.frame[name]
        zero, one = ("0", "1") if column.dtype == pl.String else (0, 1)
        if column.dtype == pl.String or column.dtype.is_numeric():
            ones = column == one
            if not column.has_nulls() and (ones | (column == zero)).all():
                rows.append(ones.arg_true().to_numpy())
                continue
        numbers = cells.sampled_numbers(column).to_numpy()
        spelt = [*options.missing, *map(spelling.clean, options.missing)]
        empty = (~plain.filled(column) | plain.tidy(column).is_in(spelt)).to_numpy()
        if (odd := ~empty & (numbers != 0) & (numbers != 1)).any():
            found = str(column[int(odd.argmax())])
            raise given.fault(
                name,
                odd,
                f"has {found!r:.60}, which is not 0 or 1. Add --missing {found!r:.60} if it marks "
                "an unknown value, or name scores with --score.",
            )
        # A spreadsheet may mark only the labels that apply.
        if (numbers == 0).any() or options.missing:
            blank |= empty
        rows.append(np.flatnonzero((numbers == 1) & ~empty))
    code = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    side = given.side
    return Values(given, _names(side), np.concatenate(rows), code, True, _is_numbered(side), blank)


def scores_in(given: SideFrame, options: Options) -> Values:
    side, frame = given.side, given.frame
    columns = [frame[name] for name in side.columns]
    if side.labels:
        limits.require_few_scores(len(frame), len(columns))
        scores = np.empty((len(frame), len(columns)), order="F")
        for at, column in enumerate(columns):
            scores[:, at] = cells.sampled_numbers(column).to_numpy()
        names, by_position = _names(side), _is_numbered(side)
    else:
        if not cells.are_lists(columns[0].drop_nulls().head(1000)):
            raise InputError(
                f"The column {side.columns[0]!r} of {given.table.name!r} has one score a row, but "
                "each label needs its own. Give lists of scores, or columns as in --score 'p_*'."
            )
        items = _items(given, columns[0], options)
        width = _width(given, items)
        limits.require_few_scores(len(frame), width)
        flat = cells.sampled_numbers(items.drop_nulls().explode(empty_as_null=False))
        scores = np.full((len(frame), width), np.nan, order="F")
        scores[items.is_not_null().to_numpy()] = flat.to_numpy().reshape(-1, width)
        names, by_position = list(map(str, range(width))), True
    none, blank = np.zeros(0, np.int64), np.asarray(~np.isfinite(scores).all(axis=1))
    precision = float_precision.stored_in(columns)
    return Values(given, names, none, none, True, by_position, blank, scores, precision)
