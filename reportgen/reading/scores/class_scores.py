"""Match a row of scores to the classes, and tell whether they are probabilities."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from reportgen.copying import replace
from reportgen.errors import InputError, listing
from reportgen.message import excerpt, message
from reportgen.reading import spelling
from reportgen.reading.columns import names
from reportgen.reading.columns.score_columns import are_positions
from reportgen.reading.labels.class_names import ClassNames
from reportgen.reading.labels.class_order import ClassOrder
from reportgen.reading.labels.vocabulary import LabelColumn, Vocabulary
from reportgen.reading.questions import Question
from reportgen.reading.records import Codes, ReadingLog, Records, ScoreColumns
from reportgen.reading.scores import positions
from reportgen.stats.arrays import Floats

_CLEARLY_BETTER = 0.1
_CHECKED_RECORDS = 100_000
_FEWEST_COMPARED = 50


class UnusableScores(Question):
    """The scores cannot be used. That is a refusal only if something depends on them."""


class ClassScores(Struct, frozen=True, eq=False):
    """A column of `values` for each of `owners`. Classes that --rename merged have several.

    `positions` says which of the input's scores each column is, unless softmax has mixed them.
    """

    owners: list[str]
    values: Floats
    probabilities: bool
    positions: Sequence[int] | None

    def table(self, order: ClassOrder) -> Floats:
        """Return a column for each class in order. One that has no scores is the least likely."""
        if tuple(self.owners) == order.every:
            return self.values
        least = 0 if self.probabilities else self.values.min()
        table = np.full((len(self.values), len(order.every)), least, float, order="F")
        combine = np.add if self.probabilities else np.maximum
        for owner, column in zip(self.owners, self.values.T, strict=True):
            target = table[:, order.index[owner]]
            combine(target, column, out=target)
        return np.minimum(table, 1, out=table) if self.probabilities else table


def class_scores(
    records: Records, labels: list[str], vocabulary: Vocabulary, log: ReadingLog
) -> ClassScores:
    scores = records.scores
    assert scores is not None
    unowned = _as_probabilities(scores, log)
    needed = vocabulary.actual.labels
    finder = ClassNames(labels, vocabulary)
    readings = [] if scores.is_list else _readings(scores.columns, unowned.probabilities)
    for texts in readings:
        owners = [finder.find(text) for text in texts]
        if needed <= set(owners) and not (are_positions(texts) and _is_shifted(texts, labels)):
            found = _by_name(texts, owners, unowned, vocabulary)
            if not vocabulary.declared and all(map(spelling.is_number, texts)):
                _refuse_sorted(found, vocabulary.actual, scores)
            _refuse_unrelated(found, vocabulary.predicted.get(records), scores)
            return found
    numbered = next((texts for texts in readings if are_positions(texts)), None)
    if not (scores.is_list or numbered or (scores.given and unowned.probabilities)):
        raise UnusableScores(
            f"The columns {listing(scores.columns)} are not named after the classes "
            f"{listing(labels)}. Give one --score, or one for each class; for one per model, use "
            "reportgen compare."
        )
    predicted = vocabulary.predicted.get(records)
    in_order = _by_position(scores, labels, vocabulary, predicted)
    is_assumed = in_order not in (vocabulary.declared, list(map(str, range(len(in_order)))))
    if is_assumed and predicted is None and (scores.is_list or numbered):
        in_order = positions.order_by_codes(records, vocabulary.actual, len(in_order)) or in_order
    found = replace(unowned, owners=[in_order[int(at)] for at in numbered or range(len(in_order))])
    if in_order != vocabulary.declared:
        _refuse_sorted(found, vocabulary.actual, scores)
    if predicted is not None:
        _require_agreement(found, predicted, scores)
    elif is_assumed and positions.fits_another_order(*_beside_truth(found, vocabulary.actual)):
        raise UnusableScores(
            f"Nothing gives the order of the scores in {listing(scores.columns)}, and another than "
            f"{listing(found.owners, 6)} agrees far better with {vocabulary.actual.column.name!r}. "
            "Give the class of each position with --labels."
        )
    log.choices.append(message("score_order", labels=excerpt(in_order, 6)))
    return found


def _beside_truth(found: ClassScores, actual: LabelColumn) -> tuple[Floats, Codes]:
    """Return some of the rows, and for each the position of its actual class's score."""
    order = ClassOrder(tuple(dict.fromkeys([*found.owners, *actual.labels])), None)
    step = -(-len(found.values) // _CHECKED_RECORDS)
    places = np.array([found.owners.index(c) if c in found.owners else -1 for c in order.every])
    places = places[order.codes(actual)[::step]]
    return found.values[::step][places >= 0], places[places >= 0]


def _refuse_sorted(found: ClassScores, actual: LabelColumn, scores: ScoreColumns) -> None:
    if not positions.are_sorted(found.values):
        return
    if len(found.owners) == 2:  # A rare class may never score highest, and still rank well.
        values, places = _beside_truth(found, actual)
        lead = positions.lead_over_chance(values[:, 0] - values[:, 1], places == 0)
        if lead > positions.BEYOND_CHANCE:
            return
    else:
        values, places = _beside_truth(found, actual)
        leads = (positions.lead_over_chance(of, places == at) for at, of in enumerate(values.T))
        if all(lead > positions.BEYOND_CHANCE for lead in leads):
            return
    raise UnusableScores(
        f"The scores in {listing(scores.columns)} are sorted in every row, so a position seems to "
        "be a rank and not a class. Save each row's classes as a list beside them. Only if each "
        "position is always the same class, give those with --labels."
    )


def _refuse_unrelated(
    found: ClassScores, predicted: LabelColumn | None, scores: ScoreColumns
) -> None:
    """Refuse scores whose highest is the predicted class no more often than by chance."""
    if predicted is None or scores.by_class is not None or len(set(found.owners)) < 3:
        return
    values, places = _beside_truth(found, predicted)
    if len(places) < _FEWEST_COMPARED:
        return
    top, width = values.argmax(axis=1), len(found.owners)
    top = np.array([found.owners.index(owner) for owner in found.owners])[top]
    by_chance = np.bincount(top, minlength=width) @ np.bincount(places, minlength=width)
    if (top == places).mean() < min(0.5, by_chance / len(top) ** 2 + _CLEARLY_BETTER):
        raise UnusableScores(
            f"The highest of the scores in {listing(scores.columns)} is seldom that of the class "
            f"in {predicted.column.name!r}, so they do not seem to be those classes' scores."
        )


def _is_shifted(texts: Sequence[str], labels: Sequence[str]) -> bool:
    """Tell whether the classes count from 1 and the columns from 0."""
    return set(labels) == {str(at + 1) for at in range(len(texts))}


def _readings(columns: Sequence[str], are_probabilities: bool) -> list[list[str]]:
    """List the ways to find a class in each name, the surest first."""
    readings = _shared_readings(columns, names.class_readings)
    if are_probabilities:
        readings += _shared_readings(columns, names.loose_class_readings)
    # Bare numbers may count models, as in run_0 and run_1.
    says_class = "class" in names.words(columns[0])
    affixed = _shared_readings(columns, names.affix_readings)
    return readings + [each for each in affixed if says_class or not spelling.is_number(each[0])]


def _shared_readings(columns: Sequence[str], read: names.Reader) -> list[list[str]]:
    """Return the class in each name, for each pattern that all the names follow."""
    each = [dict(read(column)) for column in columns]
    patterns = [pattern for pattern in each[0] if all(pattern in readings for readings in each)]
    return [[readings[pattern] for readings in each] for pattern in patterns]


def _by_name(
    texts: Sequence[str], owners: Sequence[str | None], unowned: ClassScores, vocabulary: Vocabulary
) -> ClassScores:
    """Match scores to classes by name.

    An unknown name is a class with no samples, unless the others sum to 1 without it.
    """
    known = [at for at, owner in enumerate(owners) if owner]
    if (
        len(known) < len(owners)
        and not unowned.probabilities
        and sum_to_one(unowned.values[:, known])
    ):
        return ClassScores(list(filter(None, owners)), unowned.values[:, known], True, known)
    found = [owner or spelling.clean(text) for owner, text in zip(owners, texts, strict=True)]
    if vocabulary.declared and (others := set(found) - set(vocabulary.declared)):
        raise UnusableScores(f"There are scores for {listing(sorted(others))}: add it to --labels.")
    return replace(unowned, owners=found)


def _by_position(
    scores: ScoreColumns, labels: list[str], vocabulary: Vocabulary, predicted: LabelColumn | None
) -> list[str]:
    width, as_text = scores.values.shape[1], vocabulary.actual.column.saved_as_text
    if len(vocabulary.declared) == width:
        return vocabulary.declared
    # The model saw the classes as they were spelt before --rename.
    for each in filter(None, (predicted, vocabulary.actual)):
        classes = {each.written[text]: label for text, label in each.classes.items()}
        if len(classes) == width and vocabulary.actual.labels <= set(classes.values()):
            return [
                classes[text] for text in spelling.model_order(classes, each.column.saved_as_text)
            ]
    if not vocabulary.declared:
        if len(labels) == width:
            return spelling.model_order(labels, as_text)
        indices = [str(at) for at in range(width)]
        if "0" in labels and set(labels) <= set(indices):
            return indices
    raise UnusableScores(
        f"There are {width:,} scores a row in {listing(scores.columns)}, and {len(labels):,} "
        "classes. Give the class of each position with --labels."
    )


def _require_agreement(found: ClassScores, predicted: LabelColumn, scores: ScoreColumns) -> None:
    """Refuse an order of positions that the predicted labels speak against."""
    order = ClassOrder(tuple(dict.fromkeys([*found.owners, *predicted.labels])), None)
    step = -(-len(found.values) // _CHECKED_RECORDS)
    codes, values = order.codes(predicted)[::step], found.values[::step]
    answered = codes < len(order.every)
    codes, values = codes[answered], values[answered]
    owners = np.array([order.index[owner] for owner in found.owners])
    if len(order.every) == len(owners) == 2 and len(np.unique(codes)) == 2:
        # A tuned threshold may set most predictions against the higher score, but not their trend.
        lead = values[:, 0] - values[:, 1]
        wrong = lead[codes == owners[0]].mean() < lead[codes == owners[1]].mean()
    else:
        top = owners[values.argmax(axis=1)]
        pairs, counts = np.unique(top * len(order.every) + codes, return_counts=True)
        best, used = 0, set[tuple[str, int]]()
        for at in np.argsort(-counts):
            position, label = divmod(int(pairs[at]), len(order.every))
            if used.isdisjoint(both := {("position", position), ("label", label)}):
                best, used = best + counts[at], used | both
        wrong = best - (top == codes).sum() > _CLEARLY_BETTER * len(codes)
    if wrong:
        raise InputError(
            f"The scores in {listing(scores.columns)} are not in the order "
            f"{listing(found.owners, 6)}: another agrees better with {predicted.column.name!r}. "
            "Give the class of each position with --labels."
        )


def _as_probabilities(scores: ScoreColumns, log: ReadingLog) -> ClassScores:
    """Return the scores, with their owners yet to be found."""
    values, places = scores.values, range(scores.values.shape[1])
    if sum_to_one(values) and not names.is_logit(scores.columns[0]):
        return ClassScores([], values, True, places)
    # Votes and percentages are never negative, and have the same total in every row.
    totals = values.sum(axis=1)
    are_parts = values.min() >= 0 and (values.max() <= 1 or np.ptp(totals) <= 0.02 * totals.max())
    if names.is_logit(scores.columns[0]) or (scores.is_list and not are_parts):
        log.choices.append(message("softmax_applied"))
        odds = np.exp(values - values.max(axis=1, keepdims=True))
        odds /= odds.sum(axis=1, keepdims=True)
        return ClassScores([], odds, True, None)
    return ClassScores([], values, False, places)


def sum_to_one(values: Floats) -> bool:
    """Tell whether every row holds probabilities that sum to 1, but for rounding."""
    first = values[:1000]
    decimals = next((at for at in (2, 3, 4) if np.allclose(first, first.round(at), 0, 1e-7)), 9)
    rounding = min(max(values.shape[1] * 0.5 * 10.0**-decimals, 0.005), 0.05) + 1e-9
    totals = values.sum(axis=1)
    in_range = values.min() >= 0 and values.max() <= 1 + 1e-6
    return bool(in_range and totals.min() >= 1 - rounding and totals.max() <= 1 + rounding)
