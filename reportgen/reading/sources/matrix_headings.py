"""Recognize a confusion matrix whose headings say what its rows and columns are."""

import re
from collections.abc import Sequence

from reportgen.copying import replace
from reportgen.options import Options
from reportgen.reading.columns import cells, names
from reportgen.reading.sources.confusion_matrix import AXIS, MARGIN, label_keys, parsed_cells
from reportgen.reading.table import ROW, Table

_OTHER_AXIS = {"actual": "predicted", "predicted": "actual"}


def with_stated_matrix(table: Table, options: Options) -> Options:
    """Set `matrix` where the input is a counted matrix whose headings say which way it runs."""
    names_columns = options.actual or options.predicted or options.score or options.count
    if options.matrix or names_columns or options.actual_file is not None or table.remote:
        return options
    # A matrix may have totals, and a row that names the axis.
    if not (len(table.columns) > 2 and abs(table.sample_size - len(table.columns)) <= 2):
        return options
    rows_are = _stated_rows(table)
    return replace(options, matrix=rows_are) if rows_are else options


def _stated_rows(table: Table) -> str | None:
    """Return what the rows are, if all the headings that speak of it agree."""
    frame = table.head(table.columns, len(table.columns) + 2)
    first_row = frame.drop_in_place(ROW).min()
    if frame.is_empty() or not all(map(cells.has_text_form, frame)):
        return None
    corner, *across = frame.columns
    down = cells.tidy(frame.drop_in_place(corner)).to_list()
    counts, is_empty, _ = parsed_cells(table, frame)
    if (counts.is_null().to_numpy() & ~is_empty).any() or cells.has_fractions(counts):
        return None
    said = _rows_by_corner(corner, is_index=table.typed, has_title=first_row != 2)
    if not any(frame.row(0)) and (title := _role(down[0])) and _role(corner) == _OTHER_AXIS[title]:
        said, down = title, down[1:]  # As pandas prints it, the corner names the columns.
    down, across = ([at for at in side if not MARGIN.fullmatch(at)] for side in (down, across))
    ours, theirs = label_keys(down), label_keys(across)
    is_matrix = len(ours) == len(down) and (ours <= theirs or theirs <= ours)
    if not (is_matrix and len(ours & theirs) > 1):
        return None
    stated = {said, _axis_of(down), _OTHER_AXIS.get(_axis_of(across) or "")} - {None}
    return stated.pop() if len(stated) == 1 else None


def _role(heading: str) -> str | None:
    if names.as_actual(heading) is names.Fit.CLEAR:
        return "actual"
    return "predicted" if names.as_predicted(heading) is names.Fit.CLEAR else None


def _rows_by_corner(corner: str, is_index: bool, has_title: bool) -> str | None:
    for mark in re.finditer(r"[\\/_]", corner):
        left, right = corner[: mark.start()], corner[mark.end() :]
        if (rows := _role(left)) and _role(right) == _OTHER_AXIS[rows]:
            if "→" in left or "↓" in right:
                return _OTHER_AXIS[rows]
            # A slash is used both ways round, so it counts only in the usual order.
            return rows if mark[0] != "/" or rows == "actual" or "↓" in left else None
    # People also write Predicted in the corner to head the columns. R's caret has a title above.
    is_of_rows = _role(corner) == "actual" or is_index or (has_title and corner == "Prediction")
    return _role(corner) if is_of_rows and not set(corner) & set("→>") else None


def _axis_of(labels: Sequence[str]) -> str | None:
    matches = map(AXIS.fullmatch, labels)
    roles = {match and ("actual" if match[1] else "predicted") for match in matches}
    return roles.pop() if len(roles) == 1 else None
