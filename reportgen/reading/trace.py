"""Keep enough of each sample for --errors to find the wrong ones again."""

from msgspec import Struct

from reportgen.reading.records import Codes
from reportgen.reading.table import Table
from reportgen.stats.arrays import Floats, Ints


class RowTrace(Struct, frozen=True, eq=False):
    """Holds each counted row's classes, as positions among the tally's labels.

    `score` is as in Predictions, and `confidence` is a score for whichever class was predicted.
    """

    table: Table
    row: Codes | None
    actual: Codes
    predicted: Codes
    amount: Floats | None
    score: Floats | None
    confidence: Floats | None


class UnitTrace(Struct, frozen=True, eq=False):
    """Holds the units' table. For entities, it also holds each token's `row` and `sentence`.

    `missed` and `extra` then have rows for the first token, last token and type of wrong entities.
    """

    table: Table
    row: Codes | None = None
    sentence: Ints | None = None
    missed: Ints | None = None
    extra: Ints | None = None
