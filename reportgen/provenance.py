"""Record where a model's predictions came from, for both the tally and the results."""

from collections.abc import Mapping
from dataclasses import dataclass, field

DEFAULT_THRESHOLD = 0.5


@dataclass(frozen=True)
class Rows:
    """The samples that were used, and those left out for want of a label."""

    used: int
    skipped: int = 0


@dataclass(frozen=True)
class Clusters:
    """The column whose values group samples that are not independent, and how many it has."""

    column: str
    count: int


@dataclass(frozen=True)
class Source:
    """An input. `name` has no folder, and data in memory has no digest.

    `columns` maps a role (actual, predicted, score, count, weight, id, model) to its columns.
    """

    name: str
    sha256: str | None = None
    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    actual_file: "Source | None" = None


@dataclass(frozen=True)
class Threshold:
    """The score that made the predictions. `rule` is "given", "default" or --threshold's rule.

    Where a rule chose it, `rounded` is the shortest number that splits the scores the same way.
    `tuned_on` is the other data that it was chosen on, if any.
    """

    value: float
    rule: str
    rounded: float | None = None
    tuned_on: Source | None = None

    @property
    def is_tuned(self) -> bool:
        """Tell whether a rule chose the threshold from the scores."""
        return self.rule not in ("given", "default")

    @property
    def is_tuned_here(self) -> bool:
        """Tell whether it was chosen on the very samples that it is judged on."""
        return self.is_tuned and self.tuned_on is None


@dataclass(frozen=True)
class EntityErrors:
    """What became of the actual entities, and how many predicted ones touch none of them.

    An entity of the `wrong_type` has the exact span. One with the `wrong_boundary`, or with
    `both` wrong, only overlaps a predicted entity. `tokens` counts every token, even outside one.
    """

    correct: float
    wrong_type: float
    wrong_boundary: float
    both: float
    missed: float
    spurious: float
    tokens: float
    correct_tokens: float
