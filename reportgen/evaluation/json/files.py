"""Tell stored results from a file of predictions, and read them."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from reportgen.errors import InputError
from reportgen.evaluation.model import Comparison, Evaluation

_OUR_START = re.compile(
    rb'(\xef\xbb\xbf)?\s*\{\s*"schema_version"\s*:[^,]*,\s*"(task"\s*:\s*"\w+"\s*,\s*")?'
    rb'(rows"\s*:\s*\{\s*"used|baseline)"'
)


def stored_results(data: Any) -> Evaluation | Comparison | None:
    """Read the input if it is stored results. Leave it as it is if it is anything else."""
    if not isinstance(data, str | os.PathLike):
        return None
    path = Path(data)
    if str(path) == "-":
        head = getattr(sys.stdin.buffer, "peek", lambda: b"")()
        return _parse(sys.stdin.buffer.read(), "standard input") if _OUR_START.match(head) else None
    if path.suffix.lower() != ".json" or not (os.path.isfile(path) and os.access(path, os.R_OK)):  # noqa: PTH113
        return None
    content = path.read_bytes()
    is_ours = _OUR_START.match(content) or (
        b'"schema_version"' in content and _has_no_rows(content)
    )
    return _parse(content, path.name) if is_ours else None


def _has_no_rows(content: bytes) -> bool:
    """Recognise results that another tool has rewritten, or that a later schema lays out anew."""
    try:
        record = json.loads(content)
    except (ValueError, RecursionError):
        return False
    if not isinstance(record, dict) or "schema_version" not in record:
        return False
    has_our_keys = {"matrix", "classes"} <= record.keys() or "comparisons" in record
    return has_our_keys or b"[" not in content


def read_results(path: Path) -> Evaluation | Comparison:
    try:
        return _parse(path.read_bytes(), path.name)
    except OSError as error:
        raise InputError(f"Cannot read {str(path)!r}: {error.strerror}.") from None


def _parse(content: bytes, name: str) -> Evaluation | Comparison:
    # Runs on predictions need not load the decoder.
    from reportgen.evaluation.json.decode import damaged, from_record

    try:
        record = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise damaged(name, f"they are not JSON, or are cut off ({error})") from None
    return from_record(record, name)
