"""Open an array, a list, a file or a folder as a stack of masks, and pair stacks."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, Self

import numpy as np
from msgspec import Struct

from reportgen.copying import replace
from reportgen.errors import InputError, listing
from reportgen.reading import paths
from reportgen.reading.columns import names
from reportgen.reading.sources.file import File
from reportgen.reading.sources.memory import IN_MEMORY
from reportgen.reading.sources.numpy_files import is_numpy
from reportgen.reading.tasks.masks.files import (
    SAVE_AS_PNG,
    Mask,
    StoredArray,
    members_of,
    read_mask,
)


class Stack(Struct, frozen=True):
    """Masks that `read` yields one at a time, given a run of their positions."""

    name: str
    count: int
    read: Callable[[range], Iterator[Mask]]
    files: tuple[File, ...] = ()
    folder: Path | None = None
    # In a folder, each mask's path below it.
    members: tuple[str, ...] = ()
    role: str = ""

    @classmethod
    def of_folder(cls, folder: Path, members: Sequence[str]) -> Self:
        name = folder.resolve().name

        def read(indices: range) -> Iterator[Mask]:
            return (read_mask(folder / members[at], f"{name}/{members[at]}") for at in indices)

        files = tuple(File(each, folder / each) for each in sorted(members))
        return cls(name, len(members), read, files, folder, tuple(members))

    def called(self, index: int) -> str:
        """Name one mask in a message."""
        if self.members:
            return repr(f"{self.name}/{self.members[index]}")
        if self.files:
            return f"{self.name!r} (the {self.role} mask at index {index})"
        return f"The {self.role} mask at index {index}"


def open_stack(given: Any, role: str, key: str | None = None) -> Stack:
    """Open the actual or the predicted masks. `key` names an array of a .npz file."""
    if not isinstance(given, str | os.PathLike):
        stack = _in_memory(given, role)
    elif paths.is_folder(path := Path(given)):
        stack = _in_folder(path)
    else:
        stack = _in_file(File.at(path), role, key)
    if not stack.count:
        raise InputError(f"There are no {role} masks in {stack.name!r}.")
    return replace(stack, role=role)


def _in_memory(given: Any, role: str) -> Stack:
    if not isinstance(given, list | tuple):
        given = _as_array(given, role)
        if given.dtype != object or not given.ndim:
            _require_stack(f"The {role} array", given.shape)
    return Stack(IN_MEMORY, len(given), lambda run: (_as_array(given[at], role) for at in run))


def _as_array(given: Any, role: str) -> Mask:
    try:
        return np.asarray(given)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"NumPy cannot take the {role} masks: {error}") from None


def _require_stack(called: str, shape: tuple[int, ...]) -> None:
    if len(shape) < 3:
        raise InputError(
            f"{called} has the shape {shape}, but masks need (images, height, width). For one "
            "image, add the first axis, as in mask[None]."
        )


def _in_folder(folder: Path) -> Stack:
    found = paths.images_in(folder)
    masks = [each for each in found if paths.suffix_of(each) in paths.MASK_SUFFIXES]
    # A photograph may lie beside its mask.
    keys = set(map(key_of, masks))
    if others := [each for each in found if key_of(each) not in keys]:
        raise InputError(
            f"The folder {folder.resolve().name!r} holds images that are no PNG: "
            f"{listing(others, 3)}. JPEG changes the codes, and other formats are not read. "
            f"{SAVE_AS_PNG}"
        )
    return Stack.of_folder(folder, masks)


def _in_file(file: File, role: str, key: str | None) -> Stack:
    if isinstance(path := file.content, Path) and path.suffix.lower() == ".png":
        return Stack(file.name, 1, lambda run: (read_mask(path, file.name) for _ in run), (file,))
    if not is_numpy(file.read(4096)):
        raise InputError(f"{file.name!r} holds no masks. Give a folder, or a .npy or .npz file.")
    stored = stored_array(file, role, key)
    _require_stack(repr(file.name), stored.shape)
    return Stack(file.name, stored.shape[0], stored.images, (file,))


def stored_array(file: File, role: str, key: str | None) -> StoredArray:
    members = members_of(file)
    return StoredArray.of(file, None if members is None else _member(file, members, role, key))


def _member(file: File, members: Sequence[str], role: str, key: str | None) -> str:
    by_key = {member.removesuffix(".npy"): member for member in members}
    fitting = [each for each in by_key if key in (None, each)]
    if len(fitting) > 1:
        predicted = [each for each in fitting if names.as_predicted(each)]
        outputs = predicted or [each for each in fitting if names.as_score(each)]
        actual = [each for each in fitting if names.as_actual(each) and each not in outputs]
        fitting = actual if role == "actual" else outputs
    if len(fitting) != 1:
        raise InputError(
            f"{file.name!r} holds the arrays {listing(by_key)}. Name the {role} masks with "
            f"--{role}."
        )
    return by_key[fitting[0]]


def require_same_truth(truth: Stack, other: Any, key: str | None) -> None:
    """Refuse a later model's .npz file if it has actual masks of its own, and they differ."""
    if not (isinstance(other, str | os.PathLike) and str(other).endswith(".npz")):
        return
    arrays = [member.removesuffix(".npy") for member in members_of(File.at(Path(other))) or ()]
    if len(arrays) < 2 or not (key in arrays if key else any(map(names.as_actual, arrays))):
        return
    own, every = open_stack(other, "actual", key), range(truth.count)
    if own.count != truth.count or not all(map(np.array_equal, truth.read(every), own.read(every))):
        raise InputError(
            f"{truth.name!r} and {own.name!r} have different actual masks. Both must hold the same "
            "images, in one order."
        )


def key_of(member: str) -> str:
    """Return a mask's path without its extension."""
    return member.rpartition(".")[0]


def paired(truth: Stack, stack: Stack) -> Stack:
    """Return the predicted masks in the order of the actual ones."""
    if truth.folder and stack.folder:
        return replace(Stack.of_folder(stack.folder, _by_name(truth, stack)), role=stack.role)
    if truth.folder or stack.folder:
        raise InputError(
            f"Only one of {truth.name!r} and {stack.name!r} is a folder, so their masks cannot be "
            "paired by name. Give two folders, or two arrays."
        )
    if truth.count != stack.count:
        raise InputError(
            f"There are {truth.count:,} actual masks in {truth.name!r}, but {stack.count:,} "
            f"predicted ones in {stack.name!r}. The first axis must be the images."
        )
    return stack


def _by_name(truth: Stack, stack: Stack) -> list[str]:
    both = (truth, stack)
    # Sub-folders are part of the name only where both sides have them.
    nested = all(any("/" in member for member in each.members) for each in both)
    actual, predicted = (_keyed(each, nested) for each in both)
    for own, keys, other, other_keys in (
        (truth, actual, stack, predicted),
        (stack, predicted, truth, actual),
    ):
        if alone := [member for key, member in keys.items() if key not in other_keys]:
            raise InputError(
                f"The folder {other.name!r} has no {other.role} mask for {listing(alone, 3)} of "
                f"{own.name!r}. Masks are paired by name: add, rename or remove these."
            )
    return [predicted[key] for key in actual]


def _keyed(stack: Stack, nested: bool) -> dict[str, str]:
    keys = [key_of(each if nested else PurePosixPath(each).name) for each in stack.members]
    ((commonest, count),) = Counter(keys).most_common(1)
    if count > 1:
        same = [each for each, key in zip(stack.members, keys, strict=True) if key == commonest]
        raise InputError(
            f"The folder {stack.name!r} has several masks named {commonest!r}: {listing(same, 3)}. "
            "Keep one, or give both folders the same sub-folders."
        )
    return dict(zip(keys, stack.members, strict=True))
