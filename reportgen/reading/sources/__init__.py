"""Every kind of input, opened as a Table."""

import os
from typing import Any

from reportgen.options import Options
from reportgen.reading.sources.formats import open_path
from reportgen.reading.sources.memory import open_frame
from reportgen.reading.table import Table


def open_table(data: Any, options: Options) -> Table:
    if isinstance(data, str | os.PathLike):
        return open_path(data, options)
    return open_frame(data, options)
