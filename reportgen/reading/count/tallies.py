"""Turn the records of one model, or of several, into tallies."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from reportgen.copying import replace
from reportgen.message import excerpt, message
from reportgen.options import Options
from reportgen.provenance import Rows
from reportgen.reading import spelling
from reportgen.reading.count.by_group import ByGroup
from reportgen.reading.count.groups import grouped
from reportgen.reading.count.matrix_cells import sum_cells, sum_slices
from reportgen.reading.count.slices import sliced
from reportgen.reading.labels.class_order import ClassOrder, known_classes, order_classes
from reportgen.reading.labels.missing import Screened, require_samples, screen
from reportgen.reading.labels.refusals import check_labels
from reportgen.reading.labels.strays import settle_strays
from reportgen.reading.labels.vocabulary import Vocabulary
from reportgen.reading.records import Codes, ReadingLog, Records
from reportgen.reading.scores import thresholds
from reportgen.reading.scores.class_scores import ClassScores
from reportgen.reading.scores.predictions import Predictions, Predictor
from reportgen.reading.scores.score_meaning import SingleScore
from reportgen.reading.trace import RowTrace
from reportgen.stats.arrays import Bools
from reportgen.tally import Classes, Slice, Tally


class Tallied(Struct, frozen=True, eq=False):
    """Each model's tally, and what is needed to pair them: the records used, as classes."""

    tallies: list[Tally]
    records: Records
    actual: Codes
    predictions: list[Predictions]


def count(models: Sequence[Records], options: Options, *, search: bool = False) -> Tallied:
    """Tally models whose records are in the same order.

    The first gives the labels, weights, slices and folds. `search` adds its weak segments.
    """
    log = ReadingLog()
    screened = screen(models, options, log)
    models = [grouped(models, options, log), *models[1:]]
    models = [sliced(models[0], options, log), *models[1:]]
    vocabulary, skipped = _classified(models, screened, options, log)
    models = vocabulary.models
    labels = known_classes(vocabulary)
    predictors = [
        Predictor(records, labels, vocabulary, thresholds.of_model(options, at, len(models)))
        for at, records in enumerate(models)
    ]
    read = [predictor.read for predictor in predictors]
    owners = {owner for each in read if isinstance(each, ClassScores) for owner in each.owners}
    if unseen := owners - set(labels):
        labels = spelling.natural_order([*labels, *unseen])
        log.choices.append(message("unseen_classes_kept"))
    named = {each.owner for each in read if isinstance(each, SingleScore) and each.owner}
    order = order_classes(labels, named, vocabulary, options, log)
    of_every_class = order.codes(vocabulary.actual)
    actual = order.evaluated(of_every_class)
    predictions = [predictor.predict(order, actual) for predictor in predictors]
    _note_weightless_slices(models[0], log)
    searched = None
    if search:
        from reportgen.reading.segments.search import with_segments

        first, skipped, searched = with_segments(
            models[0], skipped, actual, predictions[0], options, log
        )
        models = [first, *models[1:]]
    tallies = [
        replace(
            _tally(models[0], skipped, order, of_every_class, predicted, predictor),
            source=records.source,
            search=searched,
            choices=(*records.choices, *log.choices, *predictor.log.choices),
            notes=(*records.notes, *log.notes, *predictor.log.notes),
            trace=_trace(models[0], actual, predicted, predictor) if options.errors else None,
        )
        for records, predictor, predicted in zip(models, predictors, predictions, strict=True)
    ]
    return Tallied(tallies, models[0], actual, predictions)


def _trace(
    records: Records, actual: Codes, predicted: Predictions, predictor: Predictor
) -> RowTrace:
    lone = predictor.read.values if isinstance(predictor.read, SingleScore) else None
    return RowTrace(
        records.table, records.row, actual, predicted.codes, records.amount, predicted.score, lone
    )


def _classified(
    models: Sequence[Records], screened: Screened, options: Options, log: ReadingLog
) -> tuple[Vocabulary, Records]:
    """Return the classes of the records that count, and the records that were skipped."""

    def without(flagged: Bools) -> Sequence[Records]:
        return [records.take(~flagged) for records in models] if flagged.any() else models

    skipped = screened.skipped
    vocabulary = Vocabulary(without(skipped), screened.empty, options, log)
    check_labels(vocabulary, options, log)
    if (strays := settle_strays(vocabulary, options, log)) is not None:
        skipped[~skipped] = strays
        require_samples(models[0], skipped)
        vocabulary.narrow_to(without(skipped))
    return vocabulary, models[0].take(skipped)


def _note_weightless_slices(records: Records, log: ReadingLog) -> None:
    for name, by in records.by.items() if records.weight is not None else ():
        rows, weight = (np.bincount(by.codes, each) for each in (records.samples, records.weight))
        if empty := [by.values[at] for at in np.flatnonzero((rows > 0) & (weight == 0)).tolist()]:
            log.notes.append(message("weightless_slices", column=name, slices=excerpt(empty)))


def _tally(
    records: Records,
    skipped: Records,
    order: ClassOrder,
    actual: Codes,
    predicted: Predictions,
    predictor: Predictor,
) -> Tally:
    size, every = len(order.labels), len(order.every)
    axes, shape = [order.evaluated(actual), predicted.codes], [size, size + 1]
    all_classes = None
    if order.against_rest and predicted.of_every_class is not None:
        cells = sum_cells(records, [actual, predicted.of_every_class], [every, every + 1])
        all_classes = Classes(order.every, cells.matrix(every))
    groups = ByGroup(records, order, axes[0], predicted, predictor.read)
    slices = {}
    for name, by in records.by.items():
        left_out = np.bincount(skipped.by[name].codes, skipped.samples, len(by.values))
        rankers = groups.slice_rankers(by)
        slices[name] = {
            by.values[at]: Slice(
                Rows(int(cells.samples.sum()), int(left_out[at])), cells.matrix(size), rankers[at]
            )
            for at, cells in sum_slices(records, by, axes, shape)
        }
    return Tally(
        order.task,
        order.labels,
        sum_cells(records, axes, shape).matrix(size),
        Rows(records.total, skipped.total),
        records.source,
        positive_guessed=order.guessed,
        all_classes=all_classes,
        slices=slices,
        scores=predicted.scores,
        threshold=predicted.threshold,
        clustered=groups.clustered(),
        folds=groups.folds(),
    )
