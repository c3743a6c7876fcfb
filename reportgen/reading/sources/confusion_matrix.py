"""Read a confusion matrix that is already counted."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from reportgen.copying import replace
from reportgen.errors import InputError, OptionError, listing
from reportgen.message import message
from reportgen.options import Options
from reportgen.provenance import Source
from reportgen.reading import spelling
from reportgen.reading.columns import cells, names
from reportgen.reading.limits import LARGEST_COUNT
from reportgen.reading.records import Codes, Column, Records
from reportgen.reading.table import ROW, Table, unique_names
from reportgen.stats.arrays import Bools, Floats

_TOTAL = re.compile(r"(?i)(grand )?totals?")
MARGIN = re.compile(r"(?i)((grand|row|col|column)[ _]?)?(totals?|sum|all|σ|__all__|support)")
AXIS = re.compile(
    r"(?i)(?:y[_ ]?)?(?:(actual|true|truth|observed|reference)|predicted|prediction|pred)"
    r"(?:[\s_.:=]+|(?=\d))(.+)"
)
_NO_COUNT = ("", "-", ".")


def of_matrix(table: Table, options: Options) -> Records:
    frame = table.fetch(table.rows(table.columns))
    rows = frame.drop_in_place(ROW)
    if frame.is_empty():
        raise InputError(f"{table.name!r} has no rows.")
    corner = frame.columns[0]
    down, across = _take_labels(table, frame, options)
    counts = _counts(table, frame, rows) if across else np.empty((len(down), 0))
    del frame
    # A row of nothing but a name is the title of the axis, as pandas writes it.
    filled = np.count_nonzero(~np.isnan(counts), axis=1) > 0
    down = [label for label, keep in zip(down, filled, strict=True) if keep]
    counts = counts[filled]
    counts[np.isnan(counts)] = 0
    if not counts.size:
        raise InputError(f"{table.name!r} holds no counts, so it is no --matrix.")
    order_down, order_across = _totals_last(down), _totals_last(across)
    down, across = [down[at] for at in order_down], [across[at] for at in order_across]
    counts = counts[np.ix_(order_down, order_across)]
    found_down, found_across = _margins(table, down, across, counts, options)
    down, across = down[: len(down) - found_down], across[: len(across) - found_across]
    counts = counts[: len(down), : len(across)]
    _refuse_repeats(table, down)
    down = _without_axis(table, down, options.matrix == "actual")
    across = _without_axis(table, across, options.matrix != "actual")
    choices = [message("matrix_read", rows=options.matrix)]
    if found_down or found_across:
        choices.append(message("matrix_margins_skipped"))
    if options.matrix == "predicted":
        down, across, counts = across, down, counts.T
    records = records_of_counts(table, down, across, counts).saying(*choices)
    rows_are = names.role_of(next(iter(names.words(corner)), ""))
    if filled.all() and {rows_are, options.matrix} == {"actual", "predicted"}:
        note = message("matrix_heading_differs", heading=corner, rows=options.matrix)
        return replace(records, notes=(note,))
    return records


def _totals_last(labels: Sequence[str]) -> list[int]:
    """Return the positions, with totals that come first moved to the end."""
    positions = list(range(len(labels)))
    return [*positions[1:], 0] if _TOTAL.fullmatch(labels[0].strip()) else positions


def _take_labels(
    table: Table, frame: pl.DataFrame, options: Options
) -> tuple[list[str], list[str]]:
    """Return the labels of the rows and of the columns.

    A first column of labels leaves the frame.
    """
    is_square, first = frame.width == frame.height, frame.to_series()
    is_numbered = frame.columns == [str(at + 1) for at in range(frame.width)]
    if is_square and is_numbered and (options.no_header or table.columnar):
        labels = _labels_of_bare_matrix(table, frame.width, options)
        return labels, labels
    down = cells.tidy(first).to_list() if cells.has_text_form(first) else []
    # Under a header that starts with a number are counts, even if some equal a class.
    has_corner = not spelling.is_number(first.name)
    is_labelled = has_corner and _share_a_class(down, frame.columns[1:])
    is_axis = first.name == unique_names([""])[0] or names.role_of(first.name)
    # Columns of a JSON object or a dict could as well be meant as its rows.
    is_bare = is_square and not (is_axis or table.columnar) and cells.numbers_in(first) is not None
    if is_bare and not is_labelled:
        return frame.columns, frame.columns
    if is_labelled or (has_corner and options.rename):
        frame.drop_in_place(first.name)
        return down, frame.columns
    raise InputError(
        f"{table.name!r} is no --matrix with the same classes in its first column and in its "
        f"header, {listing(table.columns)}. Match them with --rename, or for bare counts add "
        "--no-header."
    )


def _share_a_class(down: Sequence[str], across: Sequence[str]) -> bool:
    return not label_keys(down).isdisjoint(label_keys(across))


def label_keys(labels: Sequence[str]) -> set[str]:
    bare = (match[2] if (match := AXIS.fullmatch(each)) else each for each in labels)
    return {spelling.key_of(label) for label in bare}


def _labels_of_bare_matrix(table: Table, size: int, options: Options) -> list[str]:
    if options.labels is None:
        return [str(index) for index in range(size)]
    if len(options.labels) != size:
        raise OptionError(f"{table.name!r} has {size} rows, so --labels takes {size} classes.")
    return list(options.labels)


def parsed_cells(table: Table, frame: pl.DataFrame) -> tuple[pl.Series, Bools, Codes]:
    """Parse each distinct text once, as a matrix has few among its many cells.

    Return each text's number, whether it stands for no count, and a grid of each cell's position
    among the texts.
    """
    with table.refusing():
        every = pl.concat(each.cast(pl.String).rechunk() for each in frame).fill_null("")
    text = every.unique()
    codes = every.cast(pl.Enum(text)).to_physical().to_numpy().reshape(frame.width, frame.height)
    text = text.str.strip_chars()
    numbers = pl.select(cells.whole_number(pl.lit(text), text)).to_series()
    return numbers, text.is_in(_NO_COUNT).to_numpy(), codes.T


def _counts(table: Table, frame: pl.DataFrame, rows: pl.Series) -> Floats:
    """Return the cells, NaN where they are empty."""
    numbers, is_empty, codes = parsed_cells(table, frame)
    counts = numbers.to_numpy()
    usable = (counts >= 0) & (counts <= LARGEST_COUNT) & (np.floor(counts) == counts)
    faulty = (~usable & ~is_empty)[codes]
    if faulty.any():
        row, column = np.argwhere(faulty)[0]
        raise InputError(
            f"--matrix needs whole counts from 0 up, but the column {frame.columns[column]!r} has "
            f"{frame[int(row), int(column)]!r:.60} in {table.place(rows[int(row)])}. The first "
            "column and the header hold the classes, and shares cannot stand in for counts."
        )
    return counts[codes]


def _margins(
    table: Table, down: Sequence[str], across: Sequence[str], counts: Floats, options: Options
) -> tuple[bool, bool]:
    """Tell whether the last row, and the last column, hold totals."""

    def adds_up(lines: Floats) -> bool:
        # The corner may be empty.
        return len(lines) > 1 and bool((lines[:-1].sum(axis=0) == lines[-1])[:-1].all())

    def is_margin(labels: Sequence[str], others: Sequence[str], lines: Floats) -> bool:
        label = labels[-1].strip()
        if label in (options.labels or ()):
            return False
        if not MARGIN.fullmatch(label):
            exact = len(lines) > 2 and bool((lines[:-1].sum(axis=0) == lines[-1]).all())
            alone = spelling.clean(label) not in map(spelling.clean, others)
            is_class = spelling.is_number(label)
            return exact and not is_class and (alone or adds_up(lines.T))
        if not adds_up(lines):
            raise InputError(
                f"In {table.name!r}, {label!r} is not the total of the counts beside it. Correct "
                "or remove it, or if it is a class list it in --labels."
            )
        return True

    return is_margin(down, across, counts), is_margin(across, down, counts.T)


def _refuse_repeats(table: Table, labels: Sequence[str]) -> None:
    if len(set(labels)) < len(labels):
        repeated = pl.Series(labels).filter(pl.Series(labels).is_duplicated()).unique().sort()
        raise InputError(
            f"{table.name!r} is no --matrix: its first column repeats {listing(repeated)}. Leave "
            "out --matrix for a row per sample, or use --count COL for a row per cell."
        )


def _without_axis(table: Table, labels: Sequence[str], are_actual: bool) -> list[str]:
    """Strip the name of the axis from labels, so that `Actual cat` is `cat`."""
    matches = [match for label in labels if (match := AXIS.fullmatch(label.strip()))]
    if len(matches) < len(labels):
        return list(labels)
    if any(bool(match[1]) != are_actual for match in matches):
        raise InputError(
            f"The labels of {table.name!r}, such as {labels[0]!r}, contradict --matrix, which says "
            "what its rows are."
        )
    return [match[2] for match in matches]


def records_of_counts(
    table: Table, actual: Sequence[str], predicted: Sequence[str], counts: Floats
) -> Records:
    kept = counts > 0
    kept[0, :] = kept[:, 0] = True  # A class with no samples is still a class.
    rows, columns = (each.astype(np.int32) for each in np.nonzero(kept))
    return Records(
        table,
        Source(table.name, table.digest()),
        len(rows),
        actual=Column("actual", pl.Series(actual, dtype=pl.String), rows, all_occur=True),
        predicted=Column(
            "predicted", pl.Series(predicted, dtype=pl.String), columns, all_occur=True
        ),
        samples=counts[kept],
        choices=table.choices,
    )
