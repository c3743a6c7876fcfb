"""The limits on classes, slices and counts, and the refusals past them."""

from reportgen.errors import InputError
from reportgen.reading.table import Table

MOST_CLASSES = 50_000
MOST_SLICES = 1_000
MOST_FOLDS = 1_000
# A few predicted fractions may be ties, or codes such as 250.1. More are scores.
MOST_STRAY_FRACTIONS = 10
FEWEST_IDS = 10  # Fewer rows may all differ by chance.
MOST_PLAIN_NUMBERS = 20  # A --by column with more numbers is cut into bands.
LARGEST_COUNT = 1e15
# MCC multiplies four sums of weights, and the product must fit in a float.
LARGEST_WEIGHT = 1e50
MOST_SCORES = 100_000_000  # Of multilabel data: its rows times its labels.


def require_few_scores(rows: int, labels: int) -> None:
    if rows * labels > MOST_SCORES:
        raise InputError(
            f"{rows:,} rows of {labels:,} scores are more than the limit of {MOST_SCORES:,} "
            "scores. Give the predicted labels in their place, or fewer rows."
        )


def too_many_classes(table: Table, column: str) -> InputError:
    return InputError(
        f"The column {column!r} of {table.name!r} brings the classes to more than "
        f"{MOST_CLASSES:,}. It may hold ids, free text or regression output: name the label "
        "columns with --actual and --predicted."
    )


def too_many_slices(column: str) -> InputError:
    return InputError(
        f"--by {column!r} brings the slices to more than {MOST_SLICES:,}. Slice by a column with "
        "fewer values, or keep some rows with --where."
    )


def too_many_folds(column: str) -> InputError:
    return InputError(
        f"--fold {column!r} makes more than {MOST_FOLDS:,} folds. Name a column with fewer values, "
        "or add --fold none."
    )
