"""Collect the keys of records, and name the columns that they make."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any

from msgspec import Struct, field

from reportgen.message import Message, message
from reportgen.options import Options
from reportgen.reading.columns import names
from reportgen.reading.sources.nested import FieldPath, field_paths
from reportgen.reading.sources.required_columns import is_needed

MOST_FIELDS = 1_024
_DEEPEST = 4
_RARE = 0.05
_FEW_KEYS = 8  # Up to here, a pass for each key is quicker than a loop over the records.


class Keys(Struct):
    """The keys seen so far.

    A key in `whole` is one column whatever it holds. One in `objects` has held only objects and
    nulls, whose own keys are columns. Any other has held only nulls. `maps` lists the keys
    that became `whole` because their objects have too many keys.
    """

    depth: int = 0
    records: int = 0
    counts: Counter[Any] = field(default_factory=Counter)
    whole: set[Any] = field(default_factory=set)
    objects: dict[Any, "Keys"] = field(default_factory=dict)
    maps: list[str] = field(default_factory=list)

    def add(self, records: Sequence[dict[Any, Any]]) -> None:
        self.records += len(records)
        self.counts.update(chain.from_iterable(records))
        for key, values in self._unsettled(records).items():
            kinds = {*map(type, values)} - {type(None)}
            if not kinds:
                continue
            if self.depth < _DEEPEST and all(issubclass(kind, dict) for kind in kinds):
                inner = self.objects.setdefault(key, Keys(self.depth + 1))
                inner.add(list(filter(None, values)))
                if inner.width <= MOST_FIELDS:
                    continue
                self.maps.append(str(key))
            self.whole.add(key)
            self.objects.pop(key, None)

    def _unsettled(self, records: Sequence[dict[Any, Any]]) -> dict[Any, list[Any]]:
        """Gather the values of each key that may yet turn out to hold objects."""
        self.whole.update(
            key
            for record in records[:1]
            for key, value in record.items()
            if key not in self.objects and not isinstance(value, dict | None)
        )
        unsettled = self.counts.keys() - self.whole
        if len(unsettled) <= _FEW_KEYS:
            ordered = filter(unsettled.__contains__, self.counts)
            return {key: list(map(dict.get, records, repeat(key))) for key in ordered}
        values: dict[Any, list[Any]] = {}
        for record in records:
            for key in record.keys() & unsettled:
                values.setdefault(key, []).append(record[key])
        return values

    @property
    def width(self) -> int:
        return len(self.counts) + sum(max(inner.width - 1, 0) for inner in self.objects.values())

    def columns(self, options: Options) -> tuple[dict[str, FieldPath], tuple[Message, ...]]:
        """Return the path to each column, and a sentence on anything that was left out."""
        tree = self._tree()
        choices = [
            message("objects_as_text", key=key, most=MOST_FIELDS)
            for key in sorted(self.maps)
            if names.role_of(key)
        ]
        rare = [key for key, count in self.counts.items() if count < _RARE * self.records]
        if len(rare) > MOST_FIELDS:
            unused = [key for key in rare if not (tree[key] or is_needed(str(key), options))]
            choices.append(message("rare_keys_skipped", count=len(unused)))
            for key in unused:
                del tree[key]
        return field_paths(tree), tuple(choices)

    def _tree(self) -> dict[Any, Any]:
        return {
            key: self.objects[key]._tree() if key in self.objects else {} for key in self.counts
        }
