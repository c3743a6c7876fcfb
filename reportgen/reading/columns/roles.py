"""The roles that columns play: truth, model output, counts, slices and ids."""

from msgspec import Struct

from reportgen.message import Message


class OutputColumns(Struct, frozen=True):
    """The columns that one model wrote. `scores_given` says that an option named the scores."""

    predicted: str | None = None
    scores: tuple[str, ...] = ()
    scores_given: bool = False
    notes: tuple[Message, ...] = ()


class Roles(Struct, frozen=True):
    """The column or columns of each role.

    `stacks` may tell models or splits apart, --model first, and `keys` pair rows. `doubtful` marks
    an actual column whose name a model's own output might have. `clusters` and `folds` may group
    the rows, which is settled once they are read. `ids` are distinct in the first rows, and join
    `clusters` if a later row repeats one.
    """

    actual: str | None = None
    models: tuple[OutputColumns, ...] = (OutputColumns(),)
    count: str | None = None
    weight: str | None = None
    by: tuple[str, ...] = ()
    dated: tuple[str, ...] = ()  # The `by` columns that were given a period.
    stacks: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    clusters: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    folds: tuple[str, ...] = ()
    doubtful: bool = False
