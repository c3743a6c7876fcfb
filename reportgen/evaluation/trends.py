"""Scan each column of periods for a stretch in which the model did worse."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from reportgen import periods
from reportgen.copying import replace
from reportgen.evaluation.model import Evaluation, Shift, Trend, settings_of
from reportgen.stats import shifts
from reportgen.stats.arrays import Floats
from reportgen.stats.clusters.cells import ClusterCells
from reportgen.stats.clusters.slices import against_rest
from reportgen.stats.matrix import Matrix
from reportgen.stats.metrics.catalogue import resolve
from reportgen.stats.settings import Settings
from reportgen.stats.units.slices import worse_than_rest
from reportgen.tally import Tally
from reportgen.task import Task
from reportgen.unit_tally import UnitTally

# A scan has a metric, each period's wrong and right amounts, and a test of whether a run of
# periods is worse than the rest.
_Scan = tuple[str, Floats, Callable[[shifts.Run, Settings], bool]]


def trends(tally: Tally | UnitTally, result: Evaluation) -> dict[str, Trend]:
    dated = {
        each.params["column"]: each.params["period"]
        for each in tally.choices
        if each.code == "slices_by_period" and each.params["column"] in tally.slices
    }
    settings, found = settings_of(result.options), {}
    for column, period in dated.items():
        names = [n for n in tally.slices[column] if periods.number_named(n, period) is not None]
        if len(names) < 2:
            continue
        scans = list(
            _of_units(tally, column, names)
            if isinstance(tally, UnitTally)
            else _of_samples(tally, column, names)
        )
        runs = shifts.candidates(len(names))
        # Bonferroni's allowance covers every run, metric and column that could have been picked.
        alpha = settings.alpha / (len(runs) * len(scans) * len(dated))
        strict = replace(settings, confidence=1 - alpha)
        shown = (_shift(scan, names, runs, strict) for scan in scans)
        found[column] = Trend(period, tuple(names), tuple(filter(None, shown)))
    return found


def _shift(scan: _Scan, names: Sequence[str], runs: np.ndarray, strict: Settings) -> Shift | None:
    metric, amounts, is_worse = scan
    run = shifts.worst(amounts, runs)
    if run is None or not is_worse(run, strict):
        return None
    # The test used a coarse grid. The stretch that is named has the ends that fit best.
    exact = shifts.worst(amounts, shifts.every_run(len(names))) or run
    run = exact if is_worse(exact, strict) else run
    wrong, right = shifts.sides(amounts, run).T[:2]
    return Shift(metric, names[run.start], names[run.stop - 1], *(right / (wrong + right)).tolist())


def _of_samples(tally: Tally, column: str, names: Sequence[str]) -> Iterator[_Scan]:
    def is_worse(amounts: Floats, actual: int | None, run: shifts.Run, strict: Settings) -> bool:
        effect = 1.0
        if tally.clustered:
            cells = [tally.clustered.slices[column][name] for name in names]
            both = cells[slice(*run)], cells[: run.start] + cells[run.stop :]
            effect = float(against_rest(list(map(_merged, both)), actual, strict)[0])
        return shifts.p_value(amounts, run, effect) < strict.alpha

    of_class: Mapping[str, int | None] = {"recall": 0, "specificity": 1}
    metrics = of_class if tally.task is Task.BINARY else {"accuracy": None}
    for metric, actual in metrics.items():
        amounts = np.array([_amounts(tally.slices[column][name].matrix, actual) for name in names])
        yield metric, amounts, partial(is_worse, amounts, actual)


def _amounts(matrix: Matrix, actual: int | None) -> list[float]:
    """Sum the wrong and the right weights of one class or of all, and then their squares."""
    counted = slice(None) if actual is None else slice(actual, actual + 1)
    both = matrix.outcomes, matrix.outcome_squared_weights
    return [side[counted].sum() for each in both for side in (each.fn, each.tp)]


def _merged(parts: Sequence[ClusterCells]) -> ClusterCells:
    names = ["cluster", "actual", "predicted", "count"]
    names += ["squared_weight"] * (parts[0].squared_weight is not None)
    arrays = {name: np.concatenate([getattr(each, name) for each in parts]) for name in names}
    return ClusterCells(parts[0].size, **arrays)


def _of_units(tally: UnitTally, column: str, names: Sequence[str]) -> Iterator[_Scan]:
    (by,) = (each for each in tally.by if each.column == column)
    places = {name: at for at, name in enumerate(names)}
    place = np.array([places.get(value, -1) for value in by.values])[by.codes]
    sample, place = tally.sample.select(place >= 0), place[place >= 0]

    def is_worse(run: shifts.Run, strict: Settings) -> bool:
        inside = ((run.start <= place) & (place < run.stop)).astype(np.int64)
        return any(each.index == 1 for each in worse_than_rest(sample, [inside], strict))

    outcomes = (tally.slices[column][name].outcomes for name in names)
    amounts = np.array([[(each.fn + each.fp).sum(), 2 * each.tp.sum()] for each in outcomes])
    yield resolve("micro_f1", tally.task) or "micro_f1", amounts, is_worse
