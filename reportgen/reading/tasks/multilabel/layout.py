"""Find the columns that hold the actual labels, and each model's labels and scores."""

import re
from collections.abc import Collection, Mapping, Sequence

import polars as pl
from msgspec import Struct

from reportgen.errors import InputError, listing
from reportgen.options import Options
from reportgen.reading import several_models
from reportgen.reading.columns import cells as plain
from reportgen.reading.columns import names
from reportgen.reading.columns.assignments import filtered_and_sliced
from reportgen.reading.shapes.one_hot import families
from reportgen.reading.table import Table
from reportgen.reading.tasks.multilabel import cells

_UNNAMED = re.compile(r"\(column \d+\)|Unnamed: \d+|__index_level_\d+__")


class Side(Struct, frozen=True):
    """Where the truth, the predictions or the scores are: in one column, or one for each label."""

    columns: tuple[str, ...]
    labels: tuple[str, ...] = ()

    @classmethod
    def of(cls, labels: Mapping[str, str]) -> "Side":
        return cls(tuple(labels), tuple(labels.values()))


class OutputSides(Struct, frozen=True):
    """Where one model wrote its predictions and its scores."""

    predicted: Side | None
    scores: Side | None


def _free(table: Table, options: Options) -> list[str]:
    given = [options.id, options.count, options.weight, options.cluster, options.model]
    given += [*options.fold, *filtered_and_sliced(options)]
    taken = {table.find(name) for name in given if name}
    return [name for name in table.columns if name not in taken and not _UNNAMED.fullmatch(name)]


def _given(table: Table, given: Sequence[str], flag: str) -> Side:
    """Return the columns that an option names: one, one for each label, or those that fit `a_*`."""
    if len(given) > 1:
        columns = [table.column(name, flag) for name in given]
        # An array gets its role added where its name is taken.
        bare = [re.sub(r" \((score|predicted)\)$", "", name) for name in columns]
        found = families(bare, flag[2:]).values()
        labels = next((list(each.values()) for each in found if len(each) == len(bare)), bare)
        return Side(tuple(columns), tuple(labels))
    if given[0].count("*") == 1 and not table.find(given[0]):
        pattern = re.compile("(.+)".join(map(re.escape, given[0].split("*"))))
        if matches := list(filter(None, map(pattern.fullmatch, table.columns))):
            return Side.of({match[0]: match[1] for match in matches})
    return Side((table.column(given[0], flag),))


def _are_bits(table: Table, column: str, options: Options) -> bool:
    sample = table.sample(column)
    if not plain.has_text_form(sample):
        return False
    if sample.dtype == pl.String and {*sample.unique()} <= {"0", "1"}:
        return len(sample) > 0
    sample = sample.filter(plain.filled(sample) & ~sample.cast(str).is_in(options.missing))
    return len(sample) > 0 and bool(
        cells.sampled_numbers(sample).fill_null(2).is_in([0.0, 1.0]).all()
    )


def actual_side(truth: Table, table: Table, options: Options) -> Side | None:
    """Return the truth's columns. `table` has the predictions, and may be the same table."""
    if options.actual is not None:
        return _given(truth, [options.actual], "--actual")
    outputs = (*options.predicted, *options.score) if truth is table else ()
    free = [name for name in _free(truth, options) if name not in outputs]
    best = names.best_fitting({name: names.as_actual(name) for name in free})
    # Otherwise y_true and y_pred would be the labels "true" and "pred" of y_*.
    spread = families([name for name in free if not names.as_predicted(name)], "actual")
    if len(best) == 1 and not any(best[0] in each for each in spread.values()):
        is_flag = names.as_actual(best[0]) is names.Fit.COMPOUND and _are_bits(
            truth, best[0], options
        )
        if not is_flag:
            return Side((best[0],))
    if side := _indicators(truth, table, free, list(spread.values()), options):
        return side
    rest = [name for name in free if not names.is_id(name)]
    if truth is not table and len(rest) == 1:
        return Side((rest[0],))
    # As tags is to predicted_tags.
    subjects = {names.subject(name) for name in table.columns if names.as_predicted(name)}
    found = [name for name in rest if not names.role_of(name) and names.squashed(name) in subjects]
    found = [name for name in best if cells.are_lists(truth.sample(name))] or found
    return Side((found[0],)) if len(found) == 1 else None


def _indicators(
    truth: Table, table: Table, free: list[str], spread: list[dict[str, str]], options: Options
) -> Side | None:
    """Find a 0/1 column for each label, named after it or as in true_cat."""
    for family in sorted(spread, key=len, reverse=True):
        if all(_are_bits(truth, name, options) for name in family):
            return Side.of(family)
    answered = {label for each in _output_families(table, options) for label in each.values()}
    if truth is table:
        found = [name for name in free if name in answered]
        if len(found) < 2 or not all(_are_bits(truth, name, options) for name in found):
            return None
        return Side(tuple(found), tuple(found))
    found = [name for name in free if not names.is_id(name) and _are_bits(truth, name, options)]
    rest = [name for name in _free(table, options) if not names.is_id(name)]
    is_answered = any(name in answered or name in rest for name in found)
    is_answered = is_answered or (len(rest) == 1 and cells.are_lists(table.sample(rest[0])))
    if len(found) < 2 or not (is_answered or options.task):
        return None
    return Side(tuple(found), tuple(found))


def _output_families(table: Table, options: Options) -> list[dict[str, str]]:
    found = [
        each for role in ("predicted", "score") for each in families(table.columns, role).values()
    ]
    for name in (name for name in (*options.predicted, *options.score) if "*" in name):
        side = _given(table, [name], "--predicted" if name in options.predicted else "--score")
        found.append(dict(zip(side.columns, side.labels, strict=False)))
    return found


def require_actual(truth: Table, table: Table, options: Options) -> Side:
    if side := actual_side(truth, table, options):
        return side
    raise InputError(
        f"It is not clear which columns of {truth.name!r} hold the actual labels. "
        f"{truth.its_columns} Name one with --actual COL, or one for each label as in --actual "
        "'true_*'."
    )


def predicted_columns(table: Table, options: Options) -> list[str]:
    given = [table.column(name, "--predicted") for name in options.predicted]
    return given or names.best_fitting(
        {name: names.as_predicted(name) for name in _free(table, options)}
    )


def outputs(
    table: Table, options: Options, actual: Side, *, apart: bool, alone: bool
) -> OutputSides:
    """Return one model's columns.

    `apart` says that the truth is in another file, and `alone` that no other model is in this one.
    """
    predicted = _given(table, options.predicted, "--predicted") if options.predicted else None
    scores = _given(table, options.score, "--score") if options.score else None
    used = {
        name
        for side in (predicted, scores, None if apart else actual)
        if side
        for name in side.columns
    }
    free = [name for name in _free(table, options) if name not in used] if alone else []
    predicted = predicted or _found(table, free, "predicted", actual)
    free = [name for name in free if not predicted or name not in predicted.columns]
    scores = scores or _found(table, free, "score", actual)
    if apart and not predicted and not scores:
        predicted = _named_like_truth(table, free, actual)
    if predicted and _holds_scores(table, predicted):
        predicted, scores = None, scores or predicted
    if not predicted and not scores:
        raise InputError(
            f"No column of {table.name!r} is named like the predictions. {table.its_columns} Name "
            "it with --predicted COL or --score COL, or one for each label as in --score 'p_*'."
        )
    return OutputSides(predicted, scores)


def _found(table: Table, free: list[str], role: str, actual: Side) -> Side | None:
    spread = families(free, role)
    if actual.labels:
        known = {label.casefold() for label in actual.labels}
        spread = {
            pattern: each
            for pattern, each in spread.items()
            if not known.isdisjoint(map(str.casefold, each.values()))
        }
    spread = {
        pattern: each
        for pattern, each in spread.items()
        if all(_holds_numbers(table.sample(name)) for name in each)
    }
    fit = names.as_predicted if role == "predicted" else names.as_score
    single = [
        name for name in free if fit(name) and not any(name in each for each in spread.values())
    ]
    if role == "score" or actual.labels:
        single = [name for name in single if cells.are_lists(table.sample(name))]
    best = names.best_fitting({name: fit(name) for name in single})
    widest = max(map(len, spread.values()), default=0)
    found = {name: Side((name,)) for name in best} or {
        pattern: Side.of(each) for pattern, each in spread.items() if len(each) == widest
    }
    if len(found) > 1:
        raise InputError(
            f"Several columns of {table.name!r} could hold the model's output: {listing(found)}. "
            f"Name one with --{role}, or give each to reportgen compare."
        )
    return next(iter(found.values()), None)


def _holds_numbers(sample: pl.Series) -> bool:
    if not plain.has_text_form(sample):
        return False
    numbers = cells.sampled_numbers(sample).count()
    return numbers == len(sample) or 2 * numbers >= plain.filled(sample).sum()


def _named_like_truth(table: Table, free: list[str], actual: Side) -> Side | None:
    rest = [name for name in free if not names.is_id(name) or name in actual.columns]
    if not actual.labels and actual.columns[0] in rest:
        return actual
    if len(rest) == 1:
        return Side((rest[0],))
    labels = dict(zip(actual.columns, actual.labels, strict=False))

    def is_output(name: str) -> bool:
        sample = table.sample(name)
        if not _holds_numbers(sample) or not (numbers := cells.sampled_numbers(sample)).count():
            return False
        return bool(numbers.is_between(0, 1).all()) or name.isdigit()

    found = {name: labels.get(name, name) for name in rest if name in labels or is_output(name)}
    return Side.of(found) if found else None


def _holds_scores(table: Table, side: Side) -> bool:
    if not side.labels and not cells.are_lists(table.sample(side.columns[0])):
        return False
    return any(plain.has_fractions(plain.numbers_in(table.sample(name))) for name in side.columns)


def only(side: Side | None, labels: Collection[str]) -> Side | None:
    """Keep the columns of these labels, if the columns are named after any of them."""
    pairs = zip(side.columns, side.labels, strict=False) if side else ()
    kept = {column: label for column, label in pairs if label.casefold() in labels}
    return Side.of(kept) if kept else side


def each_model(options: Options, called: Sequence[str]) -> dict[str, tuple[tuple[str, ...], ...]]:
    """Return the --predicted and --score of each model in one table."""
    predicted, scores = options.predicted, options.score
    several_models.require_score_each(options)
    given = called or [name.strip("*_. ") or name for name in predicted or scores]
    return {name: (predicted[at : at + 1], scores[at : at + 1]) for at, name in enumerate(given)}
