"""Describe the page that a section will be on."""

from collections.abc import Iterable

from msgspec import Struct

from reportgen.options import POSTER_PAPERS, Options
from reportgen.text.labels import abridged, printable

# In points. The text block of both papers is at least this wide.
WIDTH = 510
# Two figures of this width stand side by side, with a gap between them.
HALF_WIDTH = WIDTH / 2 - 7
TABLE_NAME_LENGTH = 80


class Page(Struct, frozen=True):
    """`overflow` is by how many points page 1 overran when it was first laid out, if it did."""

    format: str
    options: Options
    overflow: float = 0

    @property
    def is_poster(self) -> bool:
        """Markdown has no paper, and so no poster."""
        return self.options.paper in POSTER_PAPERS and self.format != "md"

    @property
    def holds_everything(self) -> bool:
        """HTML lists every class and slice. Paper and Markdown say what they leave out."""
        return self.format == "html"

    def in_table(self, names: Iterable[str]) -> list[str]:
        """Write the names of a table's rows. HTML shows in full what is shortened elsewhere."""
        if self.holds_everything:
            return list(map(printable, names))
        return abridged(names, TABLE_NAME_LENGTH)
