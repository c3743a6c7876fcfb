"""Refuse to give scores to classes where the labels beside them speak against it."""

import numpy as np

from reportgen.errors import InputError, listing
from reportgen.reading.labels.class_order import ClassOrder
from reportgen.reading.labels.vocabulary import LabelColumn
from reportgen.reading.records import Codes, ScoreColumns
from reportgen.reading.scores import positions
from reportgen.reading.scores.class_scores import ClassScores, UnusableScores
from reportgen.stats.arrays import Floats

_CLEARLY_BETTER = 0.1
_CHECKED_RECORDS = 100_000
_FEWEST_COMPARED = 50


def _sampled(found: ClassScores, column: LabelColumn) -> tuple[Floats, Codes]:
    """Return some of the rows, and for each the position of the score of its label."""
    order = ClassOrder(tuple(dict.fromkeys([*found.owners, *column.labels])), None)
    step = -(-len(found.values) // _CHECKED_RECORDS)
    places = np.array([found.owners.index(c) if c in found.owners else -1 for c in order.every])
    places = places[order.codes(column)[::step]]
    return found.values[::step][places >= 0], places[places >= 0]


def refuse_sorted(found: ClassScores, actual: LabelColumn, scores: ScoreColumns) -> None:
    """Refuse scores that are sorted in every row, unless they rank their classes well."""
    if not positions.are_sorted(found.values):
        return
    values, places = _sampled(found, actual)
    if len(found.owners) == 2:  # A rare class may never score highest, and still rank well.
        lead = positions.lead_over_chance(values[:, 0] - values[:, 1], places == 0)
        if lead > positions.BEYOND_CHANCE:
            return
    else:
        leads = (positions.lead_over_chance(of, places == at) for at, of in enumerate(values.T))
        if all(lead > positions.BEYOND_CHANCE for lead in leads):
            return
    raise UnusableScores(
        f"The scores in {listing(scores.columns)} are sorted in every row, so a position seems to "
        "be a rank and not a class. Save each row's classes as a list beside them. Only if each "
        "position is always the same class, give those with --labels."
    )


def refuse_unrelated(
    found: ClassScores, predicted: LabelColumn | None, scores: ScoreColumns
) -> None:
    """Refuse scores whose highest is the predicted class no more often than by chance."""
    if predicted is None or scores.by_class is not None or len(set(found.owners)) < 3:
        return
    values, places = _sampled(found, predicted)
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


def require_agreement(found: ClassScores, predicted: LabelColumn, scores: ScoreColumns) -> None:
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


def refuse_better_order(found: ClassScores, actual: LabelColumn, scores: ScoreColumns) -> None:
    """Refuse an assumed order where another fits the actual labels far better."""
    if positions.fits_another_order(*_sampled(found, actual)):
        raise UnusableScores(
            f"Nothing gives the order of the scores in {listing(scores.columns)}, and another than "
            f"{listing(found.owners, 6)} agrees far better with {actual.column.name!r}. "
            "Give the class of each position with --labels."
        )
