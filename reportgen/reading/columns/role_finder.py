"""Find each role's column: as the options say, or by its name, confirmed by its values."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import polars as pl
from msgspec import Struct, field

from reportgen.copying import replace
from reportgen.errors import InputError, OptionError, listing
from reportgen.message import message
from reportgen.options import Options
from reportgen.reading.columns import cells, group_columns, names
from reportgen.reading.columns.confidence import predicted_beside
from reportgen.reading.columns.grades import graded_columns
from reportgen.reading.columns.headless import refuse_row_as_header
from reportgen.reading.columns.names import Fit
from reportgen.reading.columns.roles import Outputs, Roles
from reportgen.reading.columns.score_columns import find_score_columns
from reportgen.reading.columns.stack_columns import propose_stacks
from reportgen.reading.limits import FEWEST_IDS
from reportgen.reading.questions import Question
from reportgen.reading.table import Table

_NOT_A_PREDICTION = frozenset(("correct", "error", "time", "date", "ms", "seconds", "latency"))


class UnsettledRoles(InputError):  # noqa: N818
    """The label columns are in doubt. `known` holds the other roles, to look for more questions."""

    def __init__(self, message: str, known: Roles) -> None:
        super().__init__(message)
        self.known = known


class RoleFinder(Struct, dict=True):
    """Assigns the columns of one table, each at most once."""

    table: Table
    options: Options
    taken: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        options = self.options
        given = [options.actual, options.count, options.weight, options.id, options.model]
        given += [*options.predicted, *options.score]
        given += [group_columns.named_cluster(options), *group_columns.named_folds(options)]
        folded = {name.casefold() for name in given if name}
        exact = {name.casefold() for name in given if name and name in self.table.columns}
        self.taken |= {
            name
            for name in self.table.columns
            if name in given or name.casefold() in folded - exact
        }

    @property
    def free(self) -> list[str]:
        return [name for name in self.table.columns if name not in self.taken]

    def named(self, name: str | None, flag: str) -> str | None:
        return None if name is None else self.table.column(name, flag)

    def shared_roles(self, actual: str | None = None) -> Roles:
        """Return the roles that do not depend on the model."""
        options = self.options
        columns = {by: self.table.column(self.table.sliced_by(by), "--by") for by in options.by}
        by = tuple(dict.fromkeys(columns.values()))
        others = [name for name in self.free if name not in (*by, *self.table.where)]
        no_count = (options.count or "").casefold() == "none"
        if options.count is None:
            self._refuse_unnamed_counts(others)
        ids = (self.table.column(options.id, "--id"),) if options.id else ()
        free = [name for name in self.free if name not in by]
        stacks = propose_stacks(self.table, free, actual, next(iter(ids), None))
        model = self.named(options.model, "--model")
        return Roles(
            actual=actual,
            count=None if no_count else self.named(options.count, "--count"),
            weight=self.named(options.weight, "--weight"),
            by=by,
            dated=tuple(name for each, name in columns.items() if not self.table.find(each)),
            stacks=(model, *stacks) if model else stacks,
            keys=ids,
        )

    def with_groups(self, roles: Roles) -> Roles:
        """Add the columns that may hold clusters or folds."""
        table, options = self.table, self.options
        key = options.id and table.find(options.id)
        outputs = {name for each in roles.models for name in (each.predicted, *each.scores)}
        used = (self.taken | outputs | {roles.actual}) - {key}
        free = [name for name in table.columns if name not in used]
        folds = group_columns.propose_folds(table, free, options)
        free = [name for name in free if name not in folds]
        clusters, ids = group_columns.propose_clusters(table, free, options)
        return replace(roles, clusters=clusters, ids=ids, folds=folds)

    def _refuse_unnamed_counts(self, columns: list[str]) -> None:
        for name in filter(names.is_count, columns):
            sample = self.table.sample(name)
            if not cells.has_text_form(sample):
                continue
            counts = pl.select(cells.whole_number(pl.lit(sample), sample)).to_series().drop_nulls()
            if len(counts) and not cells.has_fractions(counts):
                raise Question(
                    f"The column {name!r} of {self.table.name!r} looks like counts. Add "
                    f"--count {name!r} if each row stands for that many samples, or --count none "
                    "if each row is one.",
                    count="none",
                )

    def actual(self) -> str:
        if self.options.actual is not None:
            return self.table.column(self.options.actual, "--actual")
        fits = {name: fit for name in self.free if (fit := self._fit_as_actual(name))}
        likely = {name: fit for name, fit in fits.items() if self._could_be_labels(name)}
        found = self._best(likely or fits, self._predicted_labels, "actual")
        if found is None and self._lacks_output():
            raise InputError(
                f"No column of {self.table.name!r} is named like the actual labels or the "
                f"predictions. {self.table.its_columns} Name them with --actual COL, and "
                f"--predicted COL or --score COL.{self._shape_hint()}"
            )
        if found is None:
            raise InputError(
                f"No column of {self.table.name!r} is named like the actual labels. "
                f"{self.table.its_columns} Name it with --actual COL.{self._shape_hint()}"
            )
        self.taken.add(found)
        self._refuse_feature(found)
        return found

    def _lacks_output(self) -> bool:
        if self.options.predicted or self.options.score:
            return False
        free = self.free
        is_named = any(names.as_predicted(name) or names.as_score(name) for name in free)
        # The p of price or PRE_1 is part of a word, and marks no class's probability.
        readings = (each for name in free for each in names.class_readings(name)[1:])
        return not is_named and all(
            (pattern[-1] + text[:1]).isalpha() for pattern, text in readings
        )

    def doubt_about_predicted(self) -> str:
        """Return a sentence if several names suit the predictions, while the truth is unknown."""
        fits = {name: names.as_predicted(name) for name in self.free}
        fits = {name: fit for name, fit in fits.items() if fit and not self._has_fractions(name)}
        best = [name for name, fit in fits.items() if fit == max(fits.values())]
        is_open = len(best) > 1 and not self.options.predicted
        return f" {self._several(best, 'predicted')}" if is_open else ""

    def _could_be_labels(self, name: str) -> bool:
        """Tell whether a column may hold labels: its values are neither fractions nor all
        different.
        """
        is_id = len(self.labels(name)) == self.table.sample_size >= FEWEST_IDS
        is_id = is_id and self._share_among(name, self._predicted_labels) < 0.5
        return not (is_id or self._has_fractions(name))

    def _refuse_feature(self, actual: str) -> None:
        """Refuse a column called `class` as the truth if another fits the predictions better."""
        predicted = self._predicted_labels
        if names.as_actual(actual) is Fit.CLEAR or predicted <= self.labels(actual):
            return
        if len(predicted) == 2 < len(self.labels(actual)) and (rivals := self.holding(predicted)):
            raise self._several([actual, *rivals], "actual")

    def holding(self, labels: set[str]) -> list[str]:
        """Return the columns with no role that hold just these labels.

        Remote ones are not fetched.
        """
        unnamed = [] if self.table.remote else [n for n in self.free if not names.role_of(n)]
        return [name for name in unnamed if self.labels(name) == labels]

    def _shape_hint(self) -> str:
        if len(self.table.columns) == 1:
            return (
                " If that is several columns, name the one character between them in --separator."
            )
        if self.options.no_header or any(map(names.as_predicted, self.table.columns)):
            return ""
        return (
            " If the first row is data, add --no-header. For a counted matrix, add --matrix actual "
            "or --matrix predicted."
        )

    def _fit_as_actual(self, name: str) -> Fit:
        fit = names.as_actual(name)
        if fit is Fit.NONE and names.role_of(name) is None and names.squashed(name):
            return Fit.CLEAR if names.squashed(name) in self._subjects else Fit.NONE
        if fit is Fit.COMPOUND and self._predicted_labels:
            confirmed = self._share_among(name, self._predicted_labels) >= 0.9
            fit = fit if confirmed or names.says_actual(name) else Fit.NONE
        return fit

    @cached_property
    def _subjects(self) -> set[str]:
        """Return every X of an X_pred or, if there is none, an X_prob."""
        columns = self.table.columns
        outputs = [name for name in columns if names.as_predicted(name)]
        if not any(map(names.as_actual, columns)):
            outputs += [name for name in columns if names.as_score(name)]
        return set(map(names.subject, outputs))

    @cached_property
    def _predicted_labels(self) -> set[str]:
        given = [self.table.column(name, "--predicted") for name in self.options.predicted]
        columns = given or [name for name in self.free if names.as_predicted(name)]
        return {
            label
            for name in columns
            if not self._has_fractions(name)
            for label in self.labels(name)
        }

    def labels(self, name: str) -> set[str]:
        return cells.labels_in(self.table.sample(name))

    def _has_fractions(self, name: str) -> bool:
        """Tell whether a column holds fractions, other than a few ties coded 0.5."""
        numbers = cells.numbers_in(self.table.sample(name))
        if numbers is None or not cells.has_fractions(numbers):
            return False
        fractions = numbers.filter(numbers % 1 != 0)
        are_ties = (fractions == 0.5).all() and 3 * len(fractions) <= len(numbers)
        return not are_ties or cells.holds_lists(self.table.sample(name))

    def _share_among(self, name: str, labels: set[str]) -> float:
        return cells.share_among(self.table.sample(name), labels)

    def _holds_scores(self, name: str, truth: set[str]) -> bool:
        """Tell whether a column holds fractions that are not classes, as half-star ratings are."""
        if not self._has_fractions(name):
            return False
        shared = self.labels(name) & truth
        return self._share_among(name, truth) < 0.8 or not any("." in label for label in shared)

    def _best(self, fits: Mapping[str, Fit], labels: set[str], role: str) -> str | None:
        if len(fits) > 1:
            agreeing = {n: fit for n, fit in fits.items() if self._share_among(n, labels) >= 0.1}
            fits = agreeing or fits
        best = [name for name, fit in fits.items() if fit == max(fits.values())]
        if len(best) > 1:
            raise self._several(best, role)
        return next(iter(best), None)

    def _several(self, columns: list[str], role: str) -> InputError:
        compare = " To set them side by side, give each to reportgen compare."
        return InputError(
            f"Several columns of {self.table.name!r} could hold the {role} labels: "
            f"{listing(columns)}. Name one with --{role} COL.{compare * (role == 'predicted')}"
        )

    def outputs(
        self, options: Options, actual: str, truth: set[str], *, apart: bool = False
    ) -> Outputs:
        """Return one model's columns. `apart` says that the actual labels are in another file."""
        scores = tuple(dict.fromkeys(self.table.column(name, "--score") for name in options.score))
        alone = options.predicted == self.options.predicted and options.score == self.options.score
        predicted: str | None = None
        if options.predicted:
            predicted = self.table.column(options.predicted[0], "--predicted")
        elif alone:
            predicted = self._predicted(truth) or self._label_as_predicted(actual, truth, apart)
        if predicted is not None:
            self.taken.add(predicted)
            if not scores and self._holds_scores(predicted, truth):
                scores, predicted = (predicted,), None
        if scores:
            self.taken.update(scores)
            if predicted is None and alone:
                predicted = self._beside_confidence(scores, None if apart else actual, truth)
            return Outputs(predicted, scores, scores_given=True)
        # Beside other models, only x_prob is known to go with x_pred.
        subject = names.subject(predicted or "")
        free = [name for name in self.free if alone or (subject and names.subject(name) == subject)]
        found = find_score_columns(self.table, free, options, actual, predicted, truth)
        if predicted is None and not found.columns:
            raise InputError(found.doubt or self._no_output())
        self.taken.update(found.columns if alone else ())
        if (
            predicted is None
            and alone
            and not apart
            and (graded := self._graded(found.columns, actual, truth))
        ):
            return graded
        if predicted is None and alone:
            predicted = self._beside_confidence(found.columns, None if apart else actual, truth)
        notes = (message("scores_unusable", reason=found.doubt),) if found.doubt else ()
        return Outputs(predicted, found.columns, notes=notes)

    def _graded(self, scores: tuple[str, ...], actual: str, truth: set[str]) -> Outputs | None:
        """Find the column that a lone score marks as right or wrong."""
        if len(scores) > 1:
            return None
        found = graded_columns(self.table, self.free, scores[0], actual, truth)
        if (name := self._best(dict.fromkeys(found, Fit.VAGUE), truth, "predicted")) is None:
            return None
        self.taken.add(name)
        note = message("score_is_grade", column=scores[0], predicted=name)
        return Outputs(name, notes=(note,))

    def _beside_confidence(
        self, scores: tuple[str, ...], actual: str | None, truth: set[str]
    ) -> str | None:
        """Find the column that a lone score is the confidence in."""
        if len(scores) > 1:
            return None
        free = [name for name in self.free if name not in self.table.where]
        free = [name for name in free if not names.says_actual(name)]
        if actual and self.options.actual is None and names.is_plain_label(actual):
            # The score may as well be the confidence in `label`, which is asked about later.
            free = list(filter(names.suggests_output, free))
        found = predicted_beside(self.table, free, scores[0], actual, truth)
        if len(found) > 1:
            raise self._several(found, "predicted")
        self.taken.update(found)
        return next(iter(found), None)

    def _no_output(self) -> str:
        return (
            f"No column of {self.table.name!r} is named like the predictions. "
            f"{self.table.its_columns} Name it with --predicted COL or --score COL. If it is a "
            "counted matrix, add --matrix actual or --matrix predicted."
        )

    def _predicted(self, truth: set[str]) -> str | None:
        def plausible(name: str, fit: Fit) -> bool:
            if fit is Fit.CLEAR:
                return True
            few = 0 < len(self.labels(name)) <= 2 * len(truth)
            about_labels = _NOT_A_PREDICTION.isdisjoint(names.words(name))
            return about_labels and (few or self._share_among(name, truth) >= 0.5)

        fits = {
            name: fit
            for name in self.free
            if (fit := names.as_predicted(name))
            and not self._holds_scores(name, truth)
            and plausible(name, fit)
        }
        return self._best(fits, truth, "predicted")

    def _label_as_predicted(self, actual: str, truth: set[str], apart: bool) -> str | None:
        """Find predictions in a column named like the truth, now that the truth is known."""
        free = [
            name
            for name in self.free
            if name not in (*map(self.table.sliced_by, self.options.by), *self.table.where)
        ]
        if apart:
            found = [name for name in free if name == actual or names.as_actual(name) is Fit.VAGUE]
            rest = [name for name in free if not names.is_id(name) and not names.as_score(name)]
            found = found or (rest if len(rest) == 1 and len(self.table.columns) <= 2 else [])
            return self._best(dict.fromkeys(found, Fit.VAGUE), truth, "predicted")
        sample = self.table.sample
        for name in (name for name in free if names.may_be_predicted(name, actual)):
            if self._share_among(name, truth) >= 0.5 and not sample(name).equals(sample(actual)):
                return name
        return None


def find_roles(table: Table, options: Options, each_model: Sequence[Options]) -> Roles:
    """Return the roles in a table that holds both the actual labels and the models' output."""
    finder = RoleFinder(table, options)
    actual = None
    try:
        actual = finder.actual()
        models = tuple(finder.outputs(each, actual, finder.labels(actual)) for each in each_model)
    except InputError as error:
        refuse_row_as_header(table, options, table.columns[:2])
        message = str(error) if actual else f"{error}{finder.doubt_about_predicted()}"
        raise UnsettledRoles(message, finder.shared_roles(actual)) from None
    if any(actual in (model.predicted, *model.scores) for model in models):
        raise OptionError(f"The column {actual!r} cannot be both the truth and a model's output.")
    if models[0].predicted:
        refuse_row_as_header(table, options, [actual, models[0].predicted])
    else:
        refuse_row_as_header(table, options, [actual], models[0].scores)
    may_be_output = names.is_plain_label(actual) or not names.as_actual(actual)
    doubtful = options.actual is None and models[0].predicted is None and may_be_output
    scores = models[0].scores
    if doubtful and (len(scores) > 1 or cells.holds_lists(table.sample(scores[0]))):
        # These scores may be a perfect model's, so ask only if the truth could be elsewhere.
        doubtful = bool(finder.holding(finder.labels(actual)))
    return finder.with_groups(
        replace(finder.shared_roles(actual), models=models, doubtful=doubtful)
    )
