"""Match each score in a row to its class, by name or by position."""

from collections.abc import Sequence

from reportgen.copying import replace
from reportgen.errors import listing
from reportgen.message import excerpt, message
from reportgen.reading import spelling
from reportgen.reading.columns import names
from reportgen.reading.columns.score_columns import are_positions, unproven_order
from reportgen.reading.labels.class_names import ClassNames
from reportgen.reading.labels.vocabulary import LabelColumn, Vocabulary
from reportgen.reading.records import ReadingLog, Records, ScoreColumns
from reportgen.reading.scores import order_checks, positions
from reportgen.reading.scores.class_scores import (
    ClassScores,
    UnusableScores,
    sum_to_one,
    unmatched_scores,
)


def matched_scores(
    records: Records, labels: list[str], vocabulary: Vocabulary, log: ReadingLog
) -> ClassScores:
    scores = records.scores
    assert scores is not None
    unmatched = unmatched_scores(scores, log)
    needed, predicted = vocabulary.actual.labels, vocabulary.predicted.get(records)
    finder = ClassNames(labels, vocabulary)
    readings = [] if scores.is_list else _readings(scores.columns, unmatched.probabilities)
    for texts in readings:
        owners = [finder.find(text) for text in texts]
        if needed <= set(owners) and not (are_positions(texts) and _is_shifted(texts, labels)):
            found = _by_name(texts, owners, unmatched, vocabulary)
            if not vocabulary.declared and all(map(spelling.is_number, texts)):
                order_checks.refuse_sorted(found, vocabulary.actual, scores)
            order_checks.refuse_unrelated(found, predicted, scores)
            return found
    numbered = next((texts for texts in readings if are_positions(texts)), None)
    if not (scores.is_list or numbered or (scores.given and unmatched.probabilities)):
        raise UnusableScores(
            f"The columns {listing(scores.columns)} are not named after the classes "
            f"{listing(labels)}. Give one --score, or one for each class; for one per model, use "
            "reportgen compare."
        )
    is_bare = all(name.isdigit() and not finder.find(name) for name in scores.columns)
    if is_bare and predicted and not scores.given:
        return _by_predictions(unmatched, scores, predicted, needed, log)
    in_order = _by_position(scores, labels, vocabulary, predicted)
    is_assumed = in_order not in (vocabulary.declared, list(map(str, range(len(in_order)))))
    if is_assumed and predicted is None and (scores.is_list or numbered):
        in_order = positions.order_by_codes(records, vocabulary.actual, len(in_order)) or in_order
    found = replace(
        unmatched, owners=[in_order[int(at)] for at in numbered or range(len(in_order))]
    )
    if in_order != vocabulary.declared:
        order_checks.refuse_sorted(found, vocabulary.actual, scores)
    if predicted is not None:
        order_checks.require_agreement(found, predicted, scores)
    elif is_assumed:
        order_checks.refuse_better_order(found, vocabulary.actual, scores)
    log.choices.append(message("score_order", labels=excerpt(in_order, 6)))
    return found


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
    texts: Sequence[str],
    owners: Sequence[str | None],
    unmatched: ClassScores,
    vocabulary: Vocabulary,
) -> ClassScores:
    """Match scores to classes by name.

    An unknown name is a class with no samples, unless the others sum to 1 without it.
    """
    known = [at for at, owner in enumerate(owners) if owner]
    if (
        len(known) < len(owners)
        and not unmatched.probabilities
        and sum_to_one(unmatched.values[:, known])
    ):
        return ClassScores(list(filter(None, owners)), unmatched.values[:, known], True, known)
    found = [owner or spelling.clean(text) for owner, text in zip(owners, texts, strict=True)]
    if vocabulary.declared and (others := set(found) - set(vocabulary.declared)):
        raise UnusableScores(f"There are scores for {listing(sorted(others))}: add it to --labels.")
    return replace(unmatched, owners=found)


def _by_predictions(
    unmatched: ClassScores,
    scores: ScoreColumns,
    predicted: LabelColumn,
    needed: set[str],
    log: ReadingLog,
) -> ClassScores:
    """Match columns that are only numbered. They may be features, so no order is assumed."""
    owners = positions.order_by_predictions(unmatched.values, predicted)
    if owners is None or not needed <= set(owners) or not unmatched.probabilities:
        raise UnusableScores(unproven_order(scores.columns))
    log.choices.append(message("score_order", labels=excerpt(owners, 6)))
    return replace(unmatched, owners=owners)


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
