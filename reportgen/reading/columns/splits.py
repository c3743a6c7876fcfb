"""Detect training or validation rows in one table with the test rows."""

import re
from collections.abc import Collection

from reportgen.errors import listing
from reportgen.reading import spelling
from reportgen.reading.columns import names
from reportgen.reading.questions import Question

_WORDS = {
    "train": "train training trainset trainval trn insample",
    "validation": "val valid validate validation valset dev devel development eval evaluation "
    "calibration tune tuning",
    "test": "test testing testset tst holdout heldout outofsample oos oot",
}
_PARTS = {word: part for part, words in _WORDS.items() for word in words.split()}
PATTERN = rf"(^|[^a-z])({'|'.join(_PARTS)})($|[^a-z])"
_FLAG_WORDS = frozenset(("is", "in", "for", "used", "set", "flag", "split", "data", "row", "mask"))
_FLAG_WORDS |= {"ind", "indicator"}
_PARTITION = re.compile(r"(data)?(partition|split|part(?=.))(ind|indicator|flag)?")
_SPLIT_NAMES = frozenset(("split", "set", "subset", "partition", "dataset", "part"))
_LONGEST_VALUE = 3  # In words.


def _part_of(value: str) -> str | None:
    words = names.words(value)
    if len(words) > _LONGEST_VALUE:
        return None
    parts = {_PARTS[word] for word in (*words, "".join(words)) if word in _PARTS}
    return min(parts, key=list(_WORDS).index, default=None)


def _flagged_part(name: str) -> str | None:
    """Find the part that a flag such as is_train marks. A bare `valid` may mean anything."""
    words = names.words(name)
    own = "".join(word for word in words if word not in _FLAG_WORDS)
    is_clear = own in ("train", "test", "holdout", "validation") or own != "".join(words)
    return _PARTS.get(own) if is_clear else None


def is_named(name: str) -> bool:
    squashed = names.squashed(name)
    return bool(_flagged_part(name) or _PARTITION.fullmatch(squashed)) or squashed in _SPLIT_NAMES


def may_be_split(name: str, values: Collection[str]) -> bool:
    """Say whether a column that starts with these values may tell the parts apart."""
    if is_named(name):
        return True
    return 2 * sum(_part_of(value) is not None for value in values) >= len(values) > 0


def refuse_split(table: str, name: str, values: Collection[str]) -> None:
    """Refuse a table of several splits, and suggest the one furthest from training."""
    ordered = spelling.natural_order(values)
    parts = {value: part for value in ordered if (part := _part_of(value))}
    kinds = set(parts.values())
    says_split = names.squashed(name) in _SPLIT_NAMES
    marked = spelling.conventional_positive({spelling.clean(value) for value in values})
    if (flag := _flagged_part(name)) and marked:
        held_out = [v for v in ordered if (spelling.clean(v) == marked) != (flag == "train")]
        what = f"marks its {flag} rows in the column {name!r}"
    elif (len(kinds) > 1 and (says_split or 2 * len(parts) > len(values))) or (
        says_split and "train" in kinds and len(parts) < len(values)
    ):
        held_out = [v for kind in ("test", "validation") for v in parts if parts[v] == kind]
        what = f"has {listing(ordered)} in its column {name!r}"
    elif (
        len(values) == 2
        and (marked or all(map(spelling.is_number, values)))
        and (flag or _PARTITION.fullmatch(names.squashed(name)))
    ):
        held_out = []
        what = f"is split into {listing(ordered)} by its column {name!r}"
    else:
        return
    conditions = tuple(f"{name}={value}" for value in held_out[:1])
    example = f", as in --where {conditions[0]!r}" if conditions else " with --where COL=VALUE"
    raise Question(
        f"{table!r} {what}. Rows that a model was trained or tuned on would flatter it. Keep the "
        f"test rows{example}, or see each part with --by {name!r}.",
        **({"where": conditions} if conditions else {"by": (name,)}),
    )
