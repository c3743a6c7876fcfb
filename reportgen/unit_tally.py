"""What reading hands on where a sample holds many decisions.

The sample is a row of labels, a sentence or an image. It is called a unit here, because intervals
and tests take it whole.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from msgspec import Struct, field

from reportgen.message import Message
from reportgen.provenance import EntityErrors, Rows, Source, Threshold
from reportgen.stats.arrays import Floats, Ints
from reportgen.stats.clusters.units import Units
from reportgen.stats.matrix import Matrix
from reportgen.stats.ranking import Ranking
from reportgen.stats.units.sample import Sample
from reportgen.task import Task

if TYPE_CHECKING:
    from reportgen.stats.units.scores import RankedLabels


class Grouping(Struct, frozen=True, eq=False):
    """The values of a column, and for each unit the position of its own."""

    column: str
    values: tuple[str, ...]
    codes: Ints

    def split(self, sample: Sample) -> dict[str, Sample]:
        """Return the units of each value that has any."""
        parts = zip(self.values, sample.split(self.codes, len(self.values)), strict=True)
        return {value: part for value, part in parts if len(part.count)}


class LabelScores(Struct, frozen=True, eq=False):
    """Each label's scores, ranked against whether the row has that label.

    `by_unit` has a row per unit and a column per label. It is None where the scores were binned
    in a remote engine.
    """

    rankings: Mapping[int, Ranking]
    probabilities: bool
    by_unit: Floats | None = None
    bin_width: float | None = None


class UnitTally(Struct, frozen=True, eq=False, dict=True):
    """One model's TP, FN and FP for each class in each unit.

    `units` counts one sample of each unit, with no weight. Its `totals` are 1 for a row of labels,
    the tokens of a sentence, or the pixels of an image that are not void. A unit stands for
    `repeats` equal samples, each of that `weight`; None means 1 throughout.

    `matrix` is summed over all samples, with their weights, and depends on the task:

    - Multilabel: the diagonal is TP. Another cell counts the rows that miss its actual label and
      wrongly have its predicted one.
    - Entities: it has one more class than `labels`, for no entity, so its last column is missed
      and its last row spurious. Only exact spans are matched, and the diagonal is TP.
    - Masks: it counts pixels.

    `places` says where each unit is in the model's input: its row, or a sentence's first row, as
    `Table.locate` takes it, or an image's file name or index from 0. It is None where a remote
    engine merged the units.
    """

    task: Task
    labels: tuple[str, ...]
    units: Units
    matrix: Matrix
    rows: Rows
    source: Source
    repeats: Floats | None = None
    weight: Floats | None = None
    by: tuple[Grouping, ...] = ()
    cluster: Grouping | None = None
    fold: Grouping | None = None
    scores: LabelScores | None = None
    thresholds: Mapping[str, Threshold] = field(default_factory=dict)
    places: Ints | tuple[str, ...] | None = None
    entity_errors: EntityErrors | None = None
    choices: tuple[Message, ...] = ()
    notes: tuple[Message, ...] = ()
    trace: Any = None  # Set for --errors alone, and opened only by reading.

    @cached_property
    def sample(self) -> Sample:
        cluster = self.cluster.codes if self.cluster else None
        return Sample(self.task, self.units, self.repeats, self.weight, cluster)

    @cached_property
    def slices(self) -> dict[str, dict[str, Sample]]:
        return {by.column: by.split(self.sample) for by in self.by}

    @cached_property
    def ranked(self) -> "RankedLabels | None":
        from reportgen.stats.units.scores import RankedLabels

        scores = self.scores
        return RankedLabels(self.sample, scores.by_unit, scores.rankings) if scores else None


class UnitModels(Struct, frozen=True):
    """Models with the same labels, and the same units in one order. The first is the baseline."""

    tallies: Mapping[str, UnitTally]
    choices: tuple[Message, ...] = ()
