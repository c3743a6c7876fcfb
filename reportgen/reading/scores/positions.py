"""Infer the class of each position in a row of scores from the rest of the file."""

import math

import numpy as np
import polars as pl

from reportgen.reading import spelling
from reportgen.reading.columns import cells
from reportgen.reading.columns.unassigned import UnassignedColumns, is_recoding, pair_counts
from reportgen.reading.labels.class_order import ClassOrder
from reportgen.reading.labels.vocabulary import LabelColumn
from reportgen.reading.records import Codes, Records
from reportgen.stats.arrays import Bools, Floats

BEYOND_CHANCE = 3  # In standard errors.
_FIRST_ROWS = 1_000
_FEWEST_SORTED = 20


def order_by_codes(records: Records, actual: LabelColumn, width: int) -> list[str] | None:
    """Return the classes in the order of an unused column that numbers them, such as label_id."""
    table, truth = records.table, actual.column.name
    if table.remote or truth not in table.columns:
        return None
    codes = [str(at) for at in range(width)]
    classes = {spelling.loose(actual.written[text]): to for text, to in actual.classes.items()}
    for name, sample in UnassignedColumns(table, records.unused_columns).few(width).items():
        first = pl.DataFrame({"code": sample, "truth": table.sample(truth)})
        is_alike = first.n_unique() == sample.n_unique() == first["truth"].n_unique()
        if is_alike and cells.labels_in(sample.unique()) <= set(codes):
            pairs = pair_counts(table, name, truth)
            found = {code: classes[label] for code, label in pairs if label in classes}
            if is_recoding(pairs) and set(found) == set(codes):
                return [found[code] for code in codes]
    return None


def order_by_predictions(values: Floats, predicted: LabelColumn) -> list[str] | None:
    """Return the class of each position, if every prediction follows from the scores that way."""
    labels, width = tuple(sorted(predicted.labels)), values.shape[1]
    if len(labels) != width:
        return None
    codes = ClassOrder(labels, None).codes(predicted).astype(np.int64)
    values, codes = values[codes < width], codes[codes < width]
    if width == 2:  # The model may have cut its score anywhere.
        first, second = (values[codes == code, 1] for code in (0, 1))
        for low, high, order in ((first, second, labels), (second, first, labels[::-1])):
            if low.max() <= high.min() and low.min() < high.max():
                return list(order)
        return None
    pairs = np.bincount(codes * width + values.argmax(axis=1), minlength=width**2)
    places = pairs.reshape(width, width).argmax(axis=1)
    is_highest = values[np.arange(len(codes)), places[codes]] == values.max(axis=1)
    if len(set(places)) < width or not is_highest.all():
        return None
    return [labels[code] for code in np.argsort(places)]


def are_sorted(values: Floats) -> bool:
    """Say whether many different rows all run from high to low, or all from low to high."""
    for way in (values, values[:, ::-1]):
        if all((rows[:, :-1] >= rows[:, 1:]).all() for rows in (way[:_FIRST_ROWS], way)):
            return len(np.unique(way[:, 0])) >= _FEWEST_SORTED
    return False


def lead_over_chance(score: Floats, is_owner: Bools) -> float:
    """Return by how many standard errors a class's samples rank above the others."""
    ours, others = np.sort(score[is_owner]), np.sort(score[~is_owner])
    if not (pairs := len(ours) * len(others)):
        return 0
    below = np.searchsorted(others, ours).sum() + np.searchsorted(others, ours, "right").sum()
    return float((below - pairs) / 2 / math.sqrt(pairs * (len(score) + 1) / 12))


def log_interleavings(first: int, second: int) -> float:
    """Return the log of the number of ways to interleave two groups of scores."""
    return math.lgamma(first + second + 1) - math.lgamma(first + 1) - math.lgamma(second + 1)


def fits_another_order(values: Floats, actual: Codes) -> bool:
    """Say whether classes, given as positions, clearly score highest in each other's places."""
    width = values.shape[1]
    if width == 2:
        return lead_over_chance(values[:, 0] - values[:, 1], actual == 0) < -BEYOND_CHANCE
    top = values.argmax(axis=1)
    pairs, counts = np.unique(top * width + actual, return_counts=True)
    place, label = np.divmod(pairs, width)
    right = np.bincount(top[top == actual], minlength=width)
    by_chance = np.bincount(top)[place] * np.bincount(actual)[label] / len(top)
    # The more classes there are, the further some pair lies above chance by luck.
    luck = math.log(width) + 2 * np.sqrt(by_chance * math.log(width))
    moved = (counts > by_chance + luck) & (counts > right[place] + right[label])
    # A class that is merely mistaken for another gives its own place to none.
    moved &= np.isin(place, label[moved]) & np.isin(label, place[moved])
    gained, lost = counts[moved].sum(), right[np.unique(label[moved])].sum()
    return bool(gained - lost > BEYOND_CHANCE * math.sqrt(gained + lost))
