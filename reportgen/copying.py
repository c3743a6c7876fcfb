"""Copy a dataclass or a `Struct` with some fields changed, as `copy.replace` does in Python 3.13.

Results and options are dataclasses. Internal records are msgspec's `Struct`s, because defining a
hundred dataclasses would take a tenth of a small report's time.
"""

import dataclasses
from typing import TYPE_CHECKING

from msgspec import Struct, structs

__all__ = ["replace"]

if TYPE_CHECKING:
    # mypy checks this function's keywords against the fields, for both kinds.
    from dataclasses import replace
else:

    def replace(record, /, **changes):
        module = structs if isinstance(record, Struct) else dataclasses
        return module.replace(record, **changes)
