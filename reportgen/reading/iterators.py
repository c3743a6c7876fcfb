"""Keep values that could be read only once."""

from collections.abc import Iterator, Mapping
from typing import Any


def materialized(values: Any) -> Any:
    """Put iterators in lists, since telling the task and listing the errors read them too.

    A stream with a schema, such as Arrow's, stays as it is.
    """
    if isinstance(values, Mapping):
        return {name: materialized(each) for name, each in values.items()}
    is_iterator = isinstance(values, Iterator) and not hasattr(values, "schema")
    return list(values) if is_iterator else values
