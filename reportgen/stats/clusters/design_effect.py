"""Work out design effects: how many clustered samples tell as much as one independent sample.

Multiplying squared weights by a metric's design effect divides its effective sample size, so the
method for independent samples then gives the clustered interval, and behaves as well near 0 and 1.
"""

from typing import NamedTuple, TypeVar

import numpy as np

from reportgen.copying import replace
from reportgen.stats.arrays import Floats, Ints, divide, dot, sums
from reportgen.stats.estimate import Estimate
from reportgen.stats.intervals.methods import DESIGN_EFFECT, IntervalMethod
from reportgen.stats.lazy_scipy import scipy_special
from reportgen.stats.matrix import Matrix
from reportgen.stats.paired.joint import Joint
from reportgen.stats.settings import Settings

Table = TypeVar("Table", Matrix, Joint)
ONE_CLUSTER = "all its samples are in one cluster"
NO_METHOD = "it has no method that allows for clusters"
_MUCH_FREEDOM = 3000
_MOST_DENSE_KEYS = 1 << 22


class ClusterVariance(NamedTuple):
    """This describes a metric's sampling variance, by Taylor linearisation.

    `between` is the variance from the clusters' totals, and `independent` the one from single
    samples. `ceiling` is the design effect if each cluster's samples were copies of each other.
    `clusters` and `samples` are the effective numbers of each that the variance rests on.
    `large_clusters` is Σ size² × Σ size / Σ size³, which is lower where a few clusters dominate.
    """

    between: Floats
    independent: Floats
    ceiling: Floats
    clusters: Floats
    large_clusters: Floats
    samples: Floats

    def design_effect(self, settings: Settings) -> Floats:
        """Return the design effect, with Korn and Graubard's allowance for degrees of freedom."""
        seen = np.maximum(divide(self.between, self.independent, 1), 1)
        effect = np.maximum(divide(self.between, self.independent, 1) * (1 + 1 / self._freedom), 1)
        # A handful of errors cannot show that errors do not come in clusters.
        effect = effect + np.maximum(self.ceiling - effect, 0) / (1 + self.samples) ** 2
        effect = effect * self._t_over_z(settings) ** 2
        return np.asarray(np.maximum(np.minimum(effect, self._most), seen).round(6))

    def effect_on_limits(self, settings: Settings) -> Floats:
        """Return the design effect for one model's interval.

        Where the large clusters happen to hold no errors, both the metric and its design effect
        look too good. So the part above 1 has only as many degrees of freedom as effective errors.
        """
        seen = np.maximum(divide(self.between, self.independent, 1), 1)
        widening = _fisher_t_over_z(np.maximum(self.samples / seen, 1), settings)
        effect = np.minimum(1 + (seen - 1) * widening**2, self._most)
        return np.asarray(np.maximum(self.design_effect(settings), effect.round(6)))

    @property
    def _most(self) -> Floats:
        # Unequal sizes skew the estimate, so that Kish's size alone would cover too seldom.
        return np.asarray(self.ceiling * np.sqrt(divide(self.clusters, self.large_clusters, 1)))

    def widening(self, settings: Settings) -> float:
        """Return the factor for a normal interval, which needs t even for identical samples."""
        variance = divide(self.between, self.independent, 1) * (1 + 1 / self._freedom)
        by_t = np.sqrt(variance) * self._t_over_z(settings)
        return float(max(by_t, np.sqrt(self.design_effect(settings))))

    def with_freedom(self, most: float) -> "ClusterVariance":
        """Limit the degrees of freedom, and leave the limit of the design effect as it is."""
        share = np.minimum((most + 1) / self.large_clusters, 1)
        return self._replace(
            clusters=self.clusters * share, large_clusters=self.large_clusters * share
        )

    @property
    def _freedom(self) -> Floats:
        return np.maximum(self.large_clusters - 1, 0.1)

    def _t_over_z(self, settings: Settings) -> Floats:
        return t_over_z(self._freedom, settings)


def t_over_z(freedom: Floats, settings: Settings) -> Floats:
    """Return how much wider Student's interval is than the normal one."""
    if np.all(freedom > _MUCH_FREEDOM):
        # The expansion is right to nine places here, and saves loading SciPy.
        return _fisher_t_over_z(freedom, settings)
    return np.asarray(-scipy_special().stdtrit(freedom, settings.alpha / 2) / settings.z)


def _fisher_t_over_z(freedom: Floats, settings: Settings) -> Floats:
    """Approximate `t_over_z` by Fisher's expansion, which at 95% is 4% short on 3 degrees."""
    square, inverse = settings.z**2, 1 / freedom
    second = (5 * square**2 + 16 * square + 3) / 96
    return np.asarray(1 + inverse * ((square + 1) / 4 + inverse * second))


def grouped(key: Ints) -> tuple[Ints, Ints]:
    """Return the distinct keys and each one's index among them, without a sort if they are few."""
    if not len(key) or key.max() > min(_MOST_DENSE_KEYS, 16 * len(key)):
        return np.unique(key, return_inverse=True)
    occurs = np.bincount(key) > 0
    return np.flatnonzero(occurs), (occurs.cumsum() - 1)[key]


class Design:
    """A design holds the cluster, actual class and weight of some records."""

    def __init__(
        self, cluster: Ints, actual: Ints, count: Floats | None, squared_weight: Floats | None
    ) -> None:
        self.count = np.ones(len(cluster)) if count is None else count
        self.squared_weight = self.count if squared_weight is None else squared_weight
        _, self.cluster = grouped(cluster.astype(np.int64))
        self._actual = actual.astype(np.int64)
        classes = int(self._actual.max(initial=0)) + 1
        pairs, pair_of = grouped(self.cluster * classes + self._actual)
        self._pairs = (*np.divmod(pairs, classes), sums(pair_of, self.count, len(pairs)))
        self._class_squares = sums(self._actual, self.squared_weight, classes)
        self._per_sample = divide(self.squared_weight, self.count**2, 0)
        self.is_single = bool(np.count_nonzero(np.bincount(self.cluster, self.count)) < 2)

    def spread(self, influence: Floats) -> ClusterVariance:
        """Take how far each record moves the metric per unit of weight, or NaN if unknown."""
        if not np.isfinite(influence).all():
            influence = np.zeros(len(influence))
        influence = influence - dot(influence, self.count) / self.count.sum()
        own = self.squared_weight * influence**2
        by_class = sums(self._actual, own, len(self._class_squares))
        usual = divide(by_class, self._class_squares, 0) if own.any() else np.ones(len(by_class))
        cluster, actual, count = self._pairs
        reach = np.bincount(cluster, count * np.sqrt(usual)[actual])
        share = np.bincount(cluster, count * usual[actual])
        return ClusterVariance(
            np.asarray(np.sum(sums(self.cluster, self.count * influence, 0) ** 2)),
            own.sum(),
            divide(np.sum(reach**2), np.sum(usual * self._class_squares), 1),
            divide(share.sum() ** 2, np.sum(share**2), 1),
            divide(share.sum() * np.sum(share**2), np.sum(share**2 * share), 1),
            divide(own.sum() ** 2, dot(own, own, self._per_sample), 0),
        )

    def freedom(self, influence: Floats) -> float:
        """Return Satterthwaite's degrees of freedom, from how the clusters' squared totals vary.

        Where few clusters hold the variance, each gives two. One cluster's are taken off, since
        it shows no spread alone.
        """
        if not np.isfinite(influence).all():
            return np.inf
        squares = sums(self.cluster, self.count * influence, 0) ** 2
        return 2 * max(float(divide(squares.sum() * squares.mean(), squares.var(), np.inf)) - 1, 0)


def deflated(table: Table, effect: Floats | float) -> Table:
    """Divide a table's effective sample size by a design effect, keeping its counts."""
    return replace(table, squared_weight=table.squared_weights * effect)


def marked(estimate: Estimate, is_single: bool, method: IntervalMethod = DESIGN_EFFECT) -> Estimate:
    """Name the method of an estimate from a deflated table. One cluster gives no interval."""
    if is_single:
        return without_interval(estimate, ONE_CLUSTER)
    return replace(estimate, method=method.id) if estimate.method else estimate


def without_interval(estimate: Estimate, why: str = NO_METHOD) -> Estimate:
    if estimate.value is None:
        return Estimate(None, reason=estimate.reason)
    return Estimate(estimate.value, no_interval=estimate.no_interval or why)
