"""Keep track of which columns still have no role, and answer questions about their first rows."""

from collections.abc import Mapping

from msgspec import Struct, field

from reportgen.errors import InputError, listing
from reportgen.options import Options
from reportgen.reading.columns import cells, group_columns, names
from reportgen.reading.columns.names import Fit
from reportgen.reading.table import Table


class ColumnPool(Struct):
    """The columns of one table. Each is `taken` at most once, first by the options that name it."""

    table: Table
    options: Options
    taken: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        options = self.options
        given = [options.actual, options.count, options.weight, options.id, options.model]
        given += [*options.predicted, *options.score]
        given += [group_columns.named_cluster(options), *group_columns.named_folds(options)]
        folded = {name.casefold() for name in given if name}
        exact = {name.casefold() for name in given if name and name in self.table.columns}
        self.taken |= {
            name
            for name in self.table.columns
            if name in given or name.casefold() in folded - exact
        }

    @property
    def free(self) -> list[str]:
        return [name for name in self.table.columns if name not in self.taken]

    def labels(self, name: str) -> set[str]:
        return cells.labels_in(self.table.sample(name))

    def share_among(self, name: str, labels: set[str]) -> float:
        return cells.share_among(self.table.sample(name), labels)

    def has_fractions(self, name: str) -> bool:
        """Tell whether a column holds fractions, other than a few ties coded 0.5."""
        if self.table.sample(name).dtype.is_integer():
            return False
        numbers = cells.numbers_in(self.table.sample(name))
        if numbers is None or not cells.has_fractions(numbers):
            return False
        fractions = numbers.filter(numbers % 1 != 0)
        are_ties = (fractions == 0.5).all() and 3 * len(fractions) <= len(numbers)
        return not are_ties or cells.holds_lists(self.table.sample(name))

    def holding(self, labels: set[str]) -> list[str]:
        """Return the local columns that have no role and hold just these labels."""
        unnamed = [] if self.table.remote else [n for n in self.free if not names.role_of(n)]
        return [name for name in unnamed if self.labels(name) == labels]

    def best(self, fits: Mapping[str, Fit], labels: set[str], role: str) -> str | None:
        """Return the best-named column, preferring those that hold these labels. Refuse a tie."""
        if len(fits) > 1:
            agreeing = {n: fit for n, fit in fits.items() if self.share_among(n, labels) >= 0.1}
            fits = agreeing or fits
        best = names.best_fitting(fits)
        if len(best) > 1:
            raise self.ambiguity(best, role)
        return next(iter(best), None)

    def ambiguity(self, columns: list[str], role: str) -> InputError:
        compare = " To set them side by side, give each to reportgen compare."
        return InputError(
            f"Several columns of {self.table.name!r} could hold the {role} labels: "
            f"{listing(columns)}. Name one with --{role} COL.{compare * (role == 'predicted')}"
        )
