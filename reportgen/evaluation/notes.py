"""Say what a reader should know before trusting the numbers."""

from collections.abc import Iterator, Sequence

from reportgen.message import Message, message
from reportgen.provenance import Clusters
from reportgen.stats import curves
from reportgen.stats.arrays import Floats
from reportgen.stats.matrix import Outcomes
from reportgen.stats.measure import is_rough
from reportgen.stats.ranking import Scores
from reportgen.tally import Tally
from reportgen.unit_tally import LabelScores

# The intervals have been tested from this many clusters up.
FEW_CLUSTERS = 30


def notes(tally: Tally) -> tuple[Message, ...]:
    return (*tally.notes, *_cautions(tally))


def _cautions(tally: Tally) -> Iterator[Message]:
    if tally.threshold and tally.threshold.is_tuned_here:
        rule = tally.threshold.rule
        yield message(
            "tuned_on_this_data" if rule in ("youden", "f1") else "chosen_on_this_data", rule=rule
        )
    if tally.matrix.is_weighted:
        yield message("weighted")
    if tally.clustered and tally.clustered.clusters.count < FEW_CLUSTERS:
        yield few_clusters(tally.clustered.clusters)
    elif is_rough(tally.matrix):
        yield message("rough")
    yield from undefined_rates(tally.labels, tally.matrix.outcomes)
    yield from binned(tally.scores)


def few_clusters(clusters: Clusters) -> Message:
    code = "few_clusters" if clusters.count > 1 else "one_cluster"
    return message(code, column=clusters.column, clusters=clusters.count, least=FEW_CLUSTERS)


def undefined_rates(labels: Sequence[str], outcomes: Outcomes[Floats]) -> Iterator[Message]:
    tp, fn, fp, _ = outcomes
    for code, is_undefined in (
        ("never_predicted", (tp + fp == 0) & (fn > 0)),
        ("never_actual", (tp + fn == 0) & (fp > 0)),
    ):
        if named := [labels[index] for index in is_undefined.nonzero()[0]]:
            yield message(code, labels=named, count=len(named))


def binned(scores: Scores | LabelScores | None) -> Iterator[Message]:
    if scores and scores.bin_width and scores.rankings:
        bound = max(map(curves.binning_error, scores.rankings.values()))
        yield message("binned_scores", width=scores.bin_width, bound=bound)
