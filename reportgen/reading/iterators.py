"""Keep values that could be read only once."""

from collections.abc import Iterator, Mapping
from typing import Any


def materialized(values: Any) -> Any:
    """Put iterators in lists, since telling the task and listing the errors read them too.

    Anything else is returned as the same object, as is a stream with a schema, such as Arrow's.
    """
    if isinstance(values, Mapping):
        lists = {name: materialized(each) for name, each in values.items()}
        return values if all(lists[name] is each for name, each in values.items()) else lists
    is_iterator = isinstance(values, Iterator) and not hasattr(values, "schema")
    return list(values) if is_iterator else values
