"""Turn a file or a frame into a tally. This is the only package that sees rows.

    sources/   opens each format as a Table; shapes/ rewrites one-hot and nested cells
    columns/   decides which column has which role
    reduce/    makes Records in one pass over the rows
    checks/    refuses a reading that the rest of the table contradicts
    pairing/   lines up two files, or several models
    labels/    turns label texts into ordered classes
    scores/    interprets the scores, and predicts from them
    segments/  searches the other columns for weak segments
    count/     adds the records up into a Tally
    tasks/     tells multilabel data, entities and masks, and reads them into a UnitTally
    wrong_rows/  lists the rows that a tally counts as errors

`dispatch` tells the task. With one class per sample, `pipeline` runs the stages for one model, and
`comparison_pipeline` for several. They load on the first call, since they need Polars.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from reportgen.options import Options
from reportgen.reading.iterators import materialized
from reportgen.reading.paths import input_files
from reportgen.tally import Models, Tally
from reportgen.unit_tally import UnitModels, UnitTally

__all__ = ["input_files", "materialized", "read", "read_models"]


def read(
    data: Any,
    options: Options,
    arrays: Mapping[str, Any] | None = None,
    check: Callable[[Tally], None] | None = None,
) -> Tally | UnitTally:
    """Count one model's predictions.

    `data` is a path, a table or None. `arrays` holds values in place of column names, by role.
    `check` may refuse the tally, and its refusal is then listed with the file's other questions.
    """
    from reportgen.reading import dispatch

    return dispatch.read(data, options, arrays or {}, check)


def read_models(
    inputs: Sequence[Any] | Mapping[str, Any],
    options: Options,
    arrays: Mapping[str, Any] | None = None,
) -> Models | UnitModels:
    """Count several models' predictions on the same samples. The first is the baseline."""
    from reportgen.reading import dispatch

    return dispatch.read_models(inputs, options, arrays or {})
