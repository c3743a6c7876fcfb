"""Find the columns of one model's predicted labels and scores."""

from reportgen.errors import InputError
from reportgen.message import message
from reportgen.options import Options
from reportgen.reading.columns import names
from reportgen.reading.columns.column_pool import ColumnPool
from reportgen.reading.columns.confidence import predicted_beside
from reportgen.reading.columns.grades import graded_columns
from reportgen.reading.columns.names import Fit
from reportgen.reading.columns.roles import OutputColumns
from reportgen.reading.columns.score_columns import find_score_columns

_NOT_A_PREDICTION = frozenset(("correct", "error", "time", "date", "ms", "seconds", "latency"))


def find_outputs(
    pool: ColumnPool, options: Options, actual: str, truth: set[str], *, apart: bool = False
) -> OutputColumns:
    """Return the columns of the model that `options` describes.

    `truth` holds the labels of the `actual` column, and `apart` says that it is in another file.
    """
    table = pool.table
    scores = tuple(dict.fromkeys(table.column(name, "--score") for name in options.score))
    given = pool.options
    is_only_model = options.predicted == given.predicted and options.score == given.score
    predicted: str | None = None
    if options.predicted:
        predicted = table.column(options.predicted[0], "--predicted")
    elif is_only_model:
        predicted = _named_as_predicted(pool, truth) or _named_as_label(pool, actual, truth, apart)
    if predicted is not None:
        pool.taken.add(predicted)
        if not scores and _holds_scores(pool, predicted, truth):
            scores, predicted = (predicted,), None
    if scores:
        pool.taken.update(scores)
        if predicted is None and is_only_model:
            predicted = _beside_confidence(pool, scores, None if apart else actual, truth)
        return OutputColumns(predicted, scores, scores_given=True)

    # Beside other models, only x_prob is known to go with x_pred.
    subject = names.subject(predicted or "")
    free = [n for n in pool.free if is_only_model or (subject and names.subject(n) == subject)]
    found = find_score_columns(table, free, options, actual, predicted, truth)
    if predicted is None and not found.columns:
        raise InputError(
            found.doubt
            or f"No column of {table.name!r} is named like the predictions. {table.its_columns} "
            "Name it with --predicted COL or --score COL. If it is a counted matrix, add --matrix "
            "actual or --matrix predicted."
        )
    pool.taken.update(found.columns if is_only_model else ())
    if predicted is None and is_only_model:
        if not apart and (graded := _graded(pool, found.columns, actual, truth)):
            return graded
        predicted = _beside_confidence(pool, found.columns, None if apart else actual, truth)
    notes = (message("scores_unusable", reason=found.doubt),) if found.doubt else ()
    return OutputColumns(predicted, found.columns, notes=notes)


def doubt_about_predicted(pool: ColumnPool) -> str:
    """Return a sentence if several names suit the predictions, while the truth is unknown."""
    named = filter(names.as_predicted, pool.free)
    best = names.best_fitting(
        {name: names.as_predicted(name) for name in named if not pool.has_fractions(name)}
    )
    is_open = len(best) > 1 and not pool.options.predicted
    return f" {pool.ambiguity(best, 'predicted')}" if is_open else ""


def _holds_scores(pool: ColumnPool, name: str, truth: set[str]) -> bool:
    """Tell whether a column holds fractions, other than classes such as half-star ratings."""
    if not pool.has_fractions(name):
        return False
    shared = pool.labels(name) & truth
    return pool.share_among(name, truth) < 0.8 or not any("." in label for label in shared)


def _named_as_predicted(pool: ColumnPool, truth: set[str]) -> str | None:
    def plausible(name: str, fit: Fit) -> bool:
        if fit is Fit.CLEAR:
            return True
        few = 0 < len(pool.labels(name)) <= 2 * len(truth)
        about_labels = _NOT_A_PREDICTION.isdisjoint(names.words(name))
        return about_labels and (few or pool.share_among(name, truth) >= 0.5)

    fits = {
        name: fit
        for name in pool.free
        if (fit := names.as_predicted(name))
        and not _holds_scores(pool, name, truth)
        and plausible(name, fit)
    }
    return pool.best(fits, truth, "predicted")


def _named_as_label(pool: ColumnPool, actual: str, truth: set[str], apart: bool) -> str | None:
    """Find predictions in a column named like the truth, now that the truth is known."""
    table = pool.table
    others = (*map(table.sliced_by, pool.options.by), *table.where)
    free = [name for name in pool.free if name not in others]
    if apart:
        found = [name for name in free if name == actual or names.as_actual(name) is Fit.VAGUE]
        rest = [name for name in free if not names.is_id(name) and not names.as_score(name)]
        found = found or (rest if len(rest) == 1 and len(table.columns) <= 2 else [])
        return pool.best(dict.fromkeys(found, Fit.VAGUE), truth, "predicted")
    for name in free:
        if (
            names.may_be_predicted(name, actual)
            and pool.share_among(name, truth) >= 0.5
            and not table.sample(name).equals(table.sample(actual))
        ):
            return name
    return None


def _graded(
    pool: ColumnPool, scores: tuple[str, ...], actual: str, truth: set[str]
) -> OutputColumns | None:
    """Find the column that a single score marks as right or wrong."""
    if len(scores) > 1:
        return None
    found = graded_columns(pool.table, pool.free, scores[0], actual, truth)
    if (name := pool.best(dict.fromkeys(found, Fit.VAGUE), truth, "predicted")) is None:
        return None
    pool.taken.add(name)
    return OutputColumns(name, notes=(message("score_is_grade", column=scores[0], predicted=name),))


def _beside_confidence(
    pool: ColumnPool, scores: tuple[str, ...], actual: str | None, truth: set[str]
) -> str | None:
    """Find the column that a single score is the confidence in."""
    if len(scores) > 1:
        return None
    free = [n for n in pool.free if n not in pool.table.where and not names.says_actual(n)]
    if actual and pool.options.actual is None and names.is_plain_label(actual):
        # The score may as well be the confidence in `label`, which is asked about later.
        free = list(filter(names.suggests_output, free))
    found = predicted_beside(pool.table, free, scores[0], actual, truth)
    if len(found) > 1:
        raise pool.ambiguity(found, "predicted")
    pool.taken.update(found)
    return next(iter(found), None)
