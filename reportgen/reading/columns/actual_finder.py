"""Find the column of actual labels: as --actual says, or by its name, confirmed by its values."""

from reportgen.errors import InputError
from reportgen.reading.columns import names
from reportgen.reading.columns.column_pool import ColumnPool
from reportgen.reading.columns.names import Fit
from reportgen.reading.limits import FEWEST_IDS


def find_actual(pool: ColumnPool) -> str:
    if pool.options.actual is not None:
        return pool.table.column(pool.options.actual, "--actual")
    predicted, subjects = _predicted_labels(pool), _subjects(pool.table.columns)
    fits = {name: fit for name in pool.free if (fit := _fit(pool, name, predicted, subjects))}
    likely = {name: fit for name, fit in fits.items() if _could_be_labels(pool, name, predicted)}
    found = pool.best(likely or fits, predicted, "actual")
    if found is None:
        raise _not_found(pool)
    pool.taken.add(found)
    _refuse_feature(pool, found, predicted)
    return found


def _predicted_labels(pool: ColumnPool) -> set[str]:
    """Return the labels in every column that may hold predictions."""
    given = [pool.table.column(name, "--predicted") for name in pool.options.predicted]
    columns = given or [name for name in pool.free if names.as_predicted(name)]
    return {
        label for name in columns if not pool.has_fractions(name) for label in pool.labels(name)
    }


def _subjects(columns: tuple[str, ...]) -> set[str]:
    """Return the X of every X_pred, and of every X_prob if no column is named like the truth."""
    outputs = [name for name in columns if names.as_predicted(name)]
    if not any(map(names.as_actual, columns)):
        outputs += [name for name in columns if names.as_score(name)]
    return set(map(names.subject, outputs))


def _fit(pool: ColumnPool, name: str, predicted: set[str], subjects: set[str]) -> Fit:
    fit = names.as_actual(name)
    if fit is Fit.NONE and names.role_of(name) is None and names.squashed(name):
        return Fit.CLEAR if names.squashed(name) in subjects else Fit.NONE
    if fit is Fit.COMPOUND and predicted:
        confirmed = pool.share_among(name, predicted) >= 0.9
        return fit if confirmed or names.says_actual(name) else Fit.NONE
    return fit


def _could_be_labels(pool: ColumnPool, name: str, predicted: set[str]) -> bool:
    """Tell whether a column's values are neither fractions nor ids."""
    is_id = len(pool.labels(name)) == pool.table.sample_size >= FEWEST_IDS
    is_id = is_id and pool.share_among(name, predicted) < 0.5
    return not (is_id or pool.has_fractions(name))


def _refuse_feature(pool: ColumnPool, actual: str, predicted: set[str]) -> None:
    """Refuse a column called `class` as the truth if another fits the predictions better."""
    if names.as_actual(actual) is Fit.CLEAR or predicted <= pool.labels(actual):
        return
    if len(predicted) == 2 < len(pool.labels(actual)) and (rivals := pool.holding(predicted)):
        raise pool.ambiguity([actual, *rivals], "actual")


def _not_found(pool: ColumnPool) -> InputError:
    table = pool.table
    if _lacks_output(pool):
        return InputError(
            f"No column of {table.name!r} is named like the actual labels or the predictions. "
            f"{table.its_columns} Name them with --actual COL, and --predicted COL or --score "
            f"COL.{_shape_hint(pool)}"
        )
    return InputError(
        f"No column of {table.name!r} is named like the actual labels. {table.its_columns} Name "
        f"it with --actual COL.{_shape_hint(pool)}"
    )


def _lacks_output(pool: ColumnPool) -> bool:
    if pool.options.predicted or pool.options.score:
        return False
    free = pool.free
    is_named = any(names.as_predicted(name) or names.as_score(name) for name in free)
    # The p of price or PRE_1 is part of a word, and marks no class's probability.
    readings = (each for name in free for each in names.class_readings(name)[1:])
    return not is_named and all((pattern[-1] + text[:1]).isalpha() for pattern, text in readings)


def _shape_hint(pool: ColumnPool) -> str:
    if len(pool.table.columns) == 1:
        return " If that is several columns, name the one character between them in --separator."
    if pool.options.no_header or any(map(names.as_predicted, pool.table.columns)):
        return ""
    return (
        " If the first row is data, add --no-header. For a counted matrix, add --matrix actual "
        "or --matrix predicted."
    )
