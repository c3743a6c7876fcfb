"""Decide which codes are void, and which class each of the others is."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct

from reportgen.errors import InputError, OptionError, listing
from reportgen.message import Message, excerpt, message
from reportgen.options import Options
from reportgen.reading.columns.assignments import rename_readings
from reportgen.reading.tasks.masks.counting import PixelCounts
from reportgen.reading.tasks.masks.pixels import require_few
from reportgen.stats.arrays import Ints

ALWAYS_VOID = -100
_WHITES = (255, 65535)
_USUAL_VOIDS = (-1, *_WHITES)
_FEWEST_SHADES = 32
_Names = dict[int, str]


class Classes(Struct, frozen=True):
    """The class of each code in the actual masks, and in each model's. A void code has none."""

    labels: tuple[str, ...]
    actual: _Names
    predicted: Sequence[_Names]
    void: frozenset[int]
    choices: tuple[Message, ...]
    notes: tuple[Message, ...]

    def positions(self, codes: Ints, names: Mapping[int, str]) -> Ints:
        """Return each code's place in `labels`, and their number for a void code."""
        place = {label: at for at, label in enumerate(self.labels)}
        found, index = np.unique(codes, return_inverse=True)
        places = [place[names[code]] if code in names else len(place) for code in found.tolist()]
        return np.array(places, np.int64)[index]


def void_codes(options: Options) -> frozenset[int]:
    try:
        return frozenset((ALWAYS_VOID, *map(int, options.missing)))
    except ValueError:
        raise OptionError(
            f"For masks, --missing takes a void code such as 255, not {listing(options.missing)}."
        ) from None


def find_classes(truth: str, models: Sequence[PixelCounts], options: Options) -> Classes:
    void = void_codes(options)
    actual = set(np.unique(models[0].actual).tolist()) - void
    # What is predicted on void pixels counts for nothing, so it makes no class.
    predicted = [
        set(np.unique(each.predicted[~np.isin(each.actual, list(void))]).tolist())
        for each in models
    ]
    require_few(len(actual.union(*predicted)), f"{truth!r} and the predictions")
    for cells, codes in zip(models, predicted, strict=True):
        _refuse_shades(truth, actual, cells, codes)
    sides = _with_white_as_one([actual, *predicted], void)
    choices = [
        message("white_is_one") for side in sides if any(map(int.__ne__, side, side.values()))
    ]
    notes = _check_usual_voids(truth, sides, options)
    for cells, side in zip(models, sides[1:], strict=True):
        _check_scores(truth, set(sides[0].values()), cells, set(side.values()))
    names, said, unused = _renamed(sides, options)
    order = sorted(
        (side[code], own[code]) for side, own in zip(sides, names, strict=True) for code in side
    )
    labels = tuple(dict.fromkeys(name for _, name in order))
    if options.labels:
        given = _given_labels(labels, options.labels, bool(said))
        names = [{code: given[name] for code, name in own.items()} for own in names]
        if any(old != new for old, new in given.items()):
            said.append(message("codes_named", names=excerpt(map("=".join, given.items()))))
        labels = options.labels
    return Classes(labels, names[0], names[1:], void, (*choices[:1], *said), (*notes, *unused))


def _refuse_shades(truth: str, actual: set[int], cells: PixelCounts, predicted: set[int]) -> None:
    """Refuse shades of grey on one side, where the other is black and white."""
    if len(predicted) > _FEWEST_SHADES and _is_binary(actual) and max(predicted) > 127:
        raise InputError(
            f"{cells.name!r} holds {len(predicted):,} shades where the actual masks have two "
            "classes. If they are scores, cut them with --threshold, as in --threshold 128."
        )
    if len(actual) > _FEWEST_SHADES and len(predicted) == 2 and max(actual) in _WHITES:
        raise InputError(
            f"{truth!r} holds {len(actual):,} shades where the predictions have two classes. "
            "Smoothing or JPEG may have blurred the actual masks: save one code for each class."
        )


def _is_binary(codes: set[int]) -> bool:
    return any(codes <= {0, high} for high in (1, *_WHITES))


def _with_white_as_one(sides: Sequence[set[int]], void: frozenset[int]) -> list[dict[int, int]]:
    """Map each side's codes to shared ones, so that black and white match 0 and 1."""
    if all(map(_is_binary, sides)) and len(set().union(*sides) - {0}) > 1:
        # Where 1 is nowhere actual, a void code among the predictions stays void.
        kept = frozenset() if 1 in sides[0] else void
        return [{code: min(code, 1) for code in side - kept} for side in sides]
    return [{code: code for code in side - void} for side in sides]


def _check_usual_voids(
    truth: str, sides: Sequence[Mapping[int, int]], options: Options
) -> list[Message]:
    actual, predicted = set(sides[0].values()), [set(side.values()) for side in sides[1:]]
    named = {old for rule in options.rename for _, old, _ in rename_readings(rule)}
    notes = []
    for code in _USUAL_VOIDS:
        others = actual - {code}
        if code not in actual or str(code) in named.union(options.labels or ()):
            continue
        if len(actual.union(*predicted)) <= 2 and (code > 0 or any(code in p for p in predicted)):
            continue
        if all(code not in each or _is_binary(each) for each in predicted):
            raise InputError(
                f"{truth!r} holds the code {code}, which is never predicted as a class of its own. "
                f"If it marks void pixels, add --missing {code}. If it is a class, name it, as in "
                f"--rename={code}=other."
            )
        if code < 0 or max(others, default=0) < code // 3:
            notes.append(message("void_as_class", code=code))
    return notes


def _check_scores(truth: str, actual: set[int], cells: PixelCounts, predicted: set[int]) -> None:
    classes = 2 if cells.cut is not None else cells.channels
    is_black_and_white = classes == 2 and _is_binary(actual) and _is_binary(predicted)
    beyond = sorted(code for code in actual | predicted if not 0 <= code < classes)
    if classes and beyond and not is_black_and_white:
        raise InputError(
            f"The scores of {cells.name!r} are for the classes 0 to {classes - 1}, but with "
            f"{truth!r} there are also {listing(map(str, beyond))}. Give a score for each class, "
            "or predicted codes. Name a void code with --missing."
        )


def _renamed(
    sides: Sequence[Mapping[int, int]], options: Options
) -> tuple[list[_Names], list[Message], list[Message]]:
    """Return each side's names after --rename, the choices, and notes on rules with no effect."""
    renames: dict[str, dict[str, str]] = {"actual": {}, "predicted": {}}
    shared = {str(code): str(own) for side in sides for code, own in side.items()}
    shared |= {own: own for own in shared.values()}
    said, unused = [], []
    for rule in options.rename:
        roles, old, new = rename_readings(rule)[0]
        if not new:
            raise OptionError(f"--rename {rule!r} gives no new name. To drop it, use --missing.")
        if old not in shared:
            unused.append(message("rename_unused", old=old))
            continue
        if any([renames[role].setdefault(shared[old], new) != new for role in roles]):  # noqa: C419
            raise OptionError(f"--rename gives {old!r} two new names.")
        code = "renamed_in_role" if len(roles) == 1 else "renamed"
        said.append(message(code, old=old, new=new, roles=list(roles)))
    names = [
        {
            code: renames["predicted" if at else "actual"].get(str(own), str(own))
            for code, own in side.items()
        }
        for at, side in enumerate(sides)
    ]
    return names, said, unused


def _given_labels(found: Sequence[str], labels: Sequence[str], renamed: bool) -> dict[str, str]:
    """Return the label of each class. --labels lists the classes, or names the codes in order."""
    if len(set(labels)) < len(labels):
        raise OptionError("--labels names a class twice. To merge codes, use --rename.")
    are_codes = all(label.removeprefix("-").isdigit() for label in labels)
    given = dict(zip(labels, labels, strict=True))
    if not (are_codes or renamed):
        given = {str(code): label for code, label in enumerate(labels)}
        if len(found) == len(labels):
            given = dict(zip(found, labels, strict=True))
    if left := [name for name in found if name not in given]:
        raise OptionError(
            f"--labels leaves out {listing(left)} of the masks. Give a name for every code from 0 "
            "up, name single codes with --rename, or name a void code with --missing."
        )
    return given
