from dataclasses import dataclass
from functools import cached_property

import pytest
from msgspec import Struct

from reportgen.copying import replace


class Doubling:
    @cached_property
    def twice(self):
        return 2 * self.count


class AsStruct(Struct, frozen=True, dict=True):
    count: int
    name: str = ""
    twice = cached_property(Doubling.twice.func)


@dataclass(frozen=True)
class AsDataclass(Doubling):
    count: int
    name: str = ""


@pytest.mark.parametrize("kind", [AsStruct, AsDataclass])
def test_a_copy_keeps_the_other_fields_and_no_cached_value(kind):
    first = kind(1, "one")
    assert first.twice == 2
    second = replace(first, count=5)
    assert (second.name, second.twice, first.count) == ("one", 10, 1)
