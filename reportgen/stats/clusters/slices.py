"""Work out the design effects for testing each slice against the rest of its column."""

from collections.abc import Sequence

import numpy as np

from reportgen.copying import replace
from reportgen.stats.arrays import Floats, divide, sums
from reportgen.stats.clusters.cells import ClusterCells
from reportgen.stats.clusters.design_effect import ClusterVariance, grouped
from reportgen.stats.clusters.units import Moments
from reportgen.stats.settings import Settings


def against_rest(family: Sequence[ClusterCells], actual: int | None, settings: Settings) -> Floats:
    """Return each slice's design effect for its gap from the rest in the share of errors.

    Only the samples of the `actual` class count, if one is given. A cluster may span slices.
    """
    size = len(family)
    part = np.repeat(np.arange(size), [len(cells.count) for cells in family])
    cluster, truth, predicted, count = (
        np.concatenate([getattr(cells, name) for cells in family])
        for name in ("cluster", "actual", "predicted", "count")
    )
    squared = np.concatenate(
        [cells.count if cells.squared_weight is None else cells.squared_weight for cells in family]
    )
    counted = True if actual is None else truth == actual
    sides = np.array([counted & (truth != predicted), counted & (truth == predicted)])
    entries, entry_of = grouped(cluster.astype(np.int64) * size + part)
    unit, label = np.divmod(entries, size)

    # Each cluster has four amounts for a slice: wrong and right inside it, and then outside it.
    inside = np.array([sums(entry_of, count * side, len(entries)) for side in sides])
    whole = np.array([sums(unit, each, 0) for each in inside])
    amounts = np.concatenate([inside, whole[:, unit] - inside])
    moments = Moments.of(size, unit, label, amounts, whole)
    own = np.array([sums(part, squared * side, size) for side in sides])
    squares = np.concatenate([own, np.maximum(own.sum(axis=1, keepdims=True) - own, 0)])
    # Holm's correction reads the t distribution further out than an interval does.
    strict = replace(settings, confidence=1 - settings.alpha / size)
    return _spread(moments, squares).design_effect(strict)


def _spread(moments: Moments, squares: Floats) -> ClusterVariance:
    counts = moments.counts
    is_inside = np.array([[1.0], [1], [0], [0]])
    totals = np.repeat([counts[:2].sum(axis=0), counts[2:].sum(axis=0)], 2, axis=0)
    scale = divide(1, totals, 0)
    slopes = np.array([[1], [-1], [-1], [1]]) * counts[[1, 0, 3, 2]] * scale**2
    own = squares * slopes**2
    return ClusterVariance(
        moments.squares(slopes),
        own.sum(axis=0),
        divide(
            moments.squares(scale * is_inside) + moments.squares(scale * (1 - is_inside)),
            (squares * scale**2).sum(axis=0),
            1,
        ),
        *moments.sizes(scale**2),
        divide(own.sum(axis=0) ** 2, divide(own**2 * squares, counts**2, 0).sum(axis=0), 0),
    )
