"""Define what reading hands on: counts, ranked scores and how they were read, but no rows."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct, field

from reportgen.message import Message
from reportgen.provenance import Clusters, Rows, Source, Threshold
from reportgen.stats.clusters.cells import ClusterCells, ClusterJoint, ClusterScores
from reportgen.stats.matrix import Matrix
from reportgen.stats.paired.joint import Joint, PairedScores
from reportgen.stats.ranking import Ranking, Scores
from reportgen.task import Task

SEGMENTS = "auto"


class Slice(Struct, frozen=True):
    """`rank` ranks the slice's own scores. It is None where records have no scores of their own."""

    rows: Rows
    matrix: Matrix
    rank: Callable[[], tuple[Scores, ClusterScores | None]] | None = None


class Classes(Struct, frozen=True):
    labels: tuple[str, ...]
    matrix: Matrix


class Clustered(Struct, frozen=True):
    """One model's predictions by cluster. `slices` has the keys of the tally's slices.

    `scores` is set whenever the tally has scores. Without it, their metrics get no interval.
    """

    clusters: Clusters
    cells: ClusterCells
    slices: Mapping[str, Mapping[str, ClusterCells]] = field(default_factory=dict)
    scores: ClusterScores | None = None

    def against_rest(self, index: int) -> "Clustered":
        """Merge all other classes into one, and leave out the slices."""
        by_class = self.scores if self.scores and self.scores.score.ndim == 2 else None
        scores = by_class.against_rest(index) if by_class else None
        return Clustered(self.clusters, self.cells.against_rest(index), scores=scores)


class Fold(Struct, frozen=True):
    samples: int
    matrix: Matrix
    scores: Scores | None = None


class Folds(Struct, frozen=True):
    column: str
    parts: Mapping[str, Fold]


class Search(Struct, frozen=True):
    """The columns that --by auto searched, and the weak ones among the slices under SEGMENTS."""

    columns: tuple[str, ...]
    segments: tuple[str, ...]


class Tally(Struct, frozen=True):
    """One model's predictions, counted. With two labels, the first is the positive class.

    `choices` are messages on how the input was read; `notes` are those that the reader should
    check or act on. `all_classes` is the matrix from before `--positive` merged the other classes.
    """

    task: Task
    labels: tuple[str, ...]
    matrix: Matrix
    rows: Rows
    source: Source
    positive_guessed: bool = False
    all_classes: Classes | None = None
    slices: Mapping[str, Mapping[str, Slice]] = field(default_factory=dict)
    scores: Scores | None = None
    threshold: Threshold | None = None
    choices: tuple[Message, ...] = ()
    notes: tuple[Message, ...] = ()
    clustered: Clustered | None = None
    folds: Folds | None = None
    trace: Any = None  # Set for --errors alone, and opened only by reading.
    search: Search | None = None

    @property
    def cluster_cells(self) -> ClusterCells | None:
        return self.clustered.cells if self.clustered else None

    @property
    def ranking(self) -> Ranking | None:
        """Return the positive class's scores, in a binary task."""
        return self.scores.rankings.get(0) if self.scores and self.task is Task.BINARY else None


class ClusteredPairing(Struct, frozen=True):
    """A pairing's joint tables by cluster. Its scores are in the two models' own tallies."""

    joint: ClusterJoint
    slices: Mapping[str, Mapping[str, ClusterJoint]] = field(default_factory=dict)


class Pairing(Struct, frozen=True):
    """A model and the baseline on the same samples: overall, and per slice as in Tally."""

    joint: Joint
    slices: Mapping[str, Mapping[str, Joint]] = field(default_factory=dict)
    scores: PairedScores | None = None
    clustered: ClusteredPairing | None = None

    def within(self, column: str, value: str) -> "Pairing":
        """Return the pairing of one slice's labels."""
        clustered = self.clustered and ClusteredPairing(self.clustered.slices[column][value])
        return Pairing(self.slices[column][value], clustered=clustered)


class Models(Struct, frozen=True):
    """Models that share their labels. The first is the baseline; each other has a pairing.

    `pair` sets any two models against each other by name, without slices.
    """

    tallies: Mapping[str, Tally]
    pairings: Mapping[str, Pairing]
    choices: tuple[Message, ...]
    pair: Callable[[str, str], Pairing]
