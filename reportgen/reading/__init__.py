"""Formats, column roles, labels and the tally: the only package that sees rows.

Polars loads on the first call, so that importing the result types costs nothing.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from reportgen.options import Options
from reportgen.reading.tally import Tally

__all__ = ["input_files", "read"]


def read(data: Any, options: Options, arrays: Mapping[str, Any] | None = None) -> Tally:
    """Count one model's predictions."""
    from reportgen.reading.counting import count

    return count(data, options, arrays or {})


def input_files(data: Any, options: Options) -> list[Path]:
    return [Path(data)] if isinstance(data, str | Path) else []
