"""Hold an input while its task is in doubt, so that it is opened only once."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from msgspec import Struct, field

from reportgen.copying import replace
from reportgen.options import Options
from reportgen.reading.several_models import names_in
from reportgen.reading.sources import Opened, OpenedArrays, open_as_it_is
from reportgen.reading.sources.arrays import with_arrays
from reportgen.reading.table import Table


class Input(Struct, frozen=True, eq=False, dict=True):
    """One input, whose tables are opened on first use with their cells as the user wrote them.

    `data` is a path, a table or None. `arrays` holds values in place of column names, by role.
    """

    data: Any
    options: Options
    arrays: Mapping[str, Any] = field(default_factory=dict)
    tune_on: Any = None
    compare: bool = False

    @cached_property
    def _own(self) -> Table | None:
        return None if self.data is None else open_as_it_is(self.data, self.options)

    @cached_property
    def opened(self) -> tuple[Table, Options]:
        """Return the table with a column for each array, and options that name those columns."""
        arrays = self._by_model[1] if self.compare else self.arrays
        return with_arrays(self.data, self._own, arrays, self.options)

    @property
    def model_names(self) -> list[str]:
        """Return the keys of predicted= or score=, in the order of the options' columns."""
        return self._by_model[0]

    @property
    def _by_model(self) -> tuple[list[str], dict[str, Any]]:
        return names_in(self.arrays)

    @cached_property
    def truth(self) -> Table | None:
        """Return the table of --actual-file."""
        path = self.options.actual_file
        return None if path is None else open_as_it_is(path, self.options)

    def for_one_label(self) -> Any:
        """Return the data for the single-label pipeline, with its table if that is open."""
        if self.data is None and not self.compare and "opened" in vars(self):
            opened, named = self.opened
            return OpenedArrays(opened, {role: getattr(named, role) for role in self.arrays})
        table = vars(self).get("_own")
        return self.data if table is None else Opened(self.data, table)

    def options_for_one_label(self) -> Options:
        """Return the options, with the table of --actual-file if that is open."""
        table = vars(self).get("truth")
        opened: Any = table and Opened(self.options.actual_file, table)
        return replace(self.options, actual_file=opened or self.options.actual_file)
