"""Write results as JSON text."""

import re

import msgspec

from reportgen.evaluation.json.encode import Record

# Indenting doubles the size, for a file too long to read anyway.
_LARGEST_INDENTED_JSON = 500_000
# A curve takes one line. No string can match, as none holds a raw line break.
_NUMBERS = re.compile(r"\[\n([-+\d.enul,\s]+)\]")


def compact(record: Record) -> bytes:
    # The hook turns NumPy's scalars into Python's.
    return msgspec.json.encode(record, enc_hook=lambda scalar: scalar.item()) + b"\n"


def readable(content: bytes) -> bytes:
    """Indent compact JSON, unless it is too long for anyone to read."""
    if len(content) > _LARGEST_INDENTED_JSON:
        return content
    indented = msgspec.json.format(content).decode() + "\n"
    return _NUMBERS.sub(lambda found: f"[{' '.join(found[1].split())}]", indented).encode()
