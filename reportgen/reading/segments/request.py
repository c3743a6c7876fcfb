"""Tell whether --by auto asks for a search, and refuse it where there can be none."""

from reportgen.copying import replace
from reportgen.errors import OptionError
from reportgen.options import Options
from reportgen.reading.table import Table
from reportgen.tally import SEGMENTS


def without_search(table: Table | None, options: Options) -> tuple[Options, bool]:
    """Return the options with only real columns in `by`, and whether to search."""
    if SEGMENTS not in options.by or options.matrix or table is None or table.find(SEGMENTS):
        return options, False
    if table.remote:
        raise OptionError(
            "--by auto reads single rows, so it cannot search a Spark or DuckDB table. Save the "
            "table or a sample of it as Parquet, or name the columns with --by COL."
        )
    return replace(options, by=tuple(name for name in options.by if name != SEGMENTS)), True
