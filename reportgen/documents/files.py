"""Write outputs so that each appears whole or not at all."""

import errno
import os
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from msgspec import Struct

from reportgen.documents.locking import locked
from reportgen.errors import OutputError

# Gives a file's new content from its present one, which is None if there is no file.
Update = Callable[[bytes | None], bytes]

_MOST_ATTEMPTS = 10
_CHOOSE_ANOTHER = "Choose another path."
_FIXES = {
    errno.ENOSPC: "Free some space, or write to another disk.",
    errno.EDQUOT: "Free some space, or write to another disk.",
    errno.ENAMETOOLONG: "Choose a shorter name.",
    errno.EACCES: "Close any program that has it open, or choose a folder you may write to.",
}


class Streamed(Struct, frozen=True):
    """Content that is written straight to the open file, since it may be large."""

    write_to: Callable[[IO[bytes]], None]


def check_writable(paths: Iterable[Path], protected: Iterable[Path] = ()) -> None:
    """Refuse paths that `write_all` would refuse, without touching the disk."""
    inputs = [path for path in protected if path.exists()]
    by_target: dict[Path, Path] = {}
    for path in paths:
        with _explained(path):
            try:
                _check_existing(path, inputs)
            except FileNotFoundError:
                # A path such as absent/../data.csv names a file only once it is resolved.
                with suppress(FileNotFoundError):
                    _check_existing(path.resolve(), inputs)
            target = path.resolve()
            _check_folder(path, target)
        if (other := by_target.setdefault(target, path)) != path:
            raise _refusal(path, f"it is the same file as {other}, another output")
    for target, path in by_target.items():
        if folder := next((parent for parent in target.parents if parent in by_target), None):
            raise _refusal(path, f"its folder {by_target[folder]} is itself an output")


def write_all(
    contents: Mapping[Path, bytes | Streamed | Update], protected: Iterable[Path] = ()
) -> None:
    """Write every file, replacing none until all of them are complete on disk.

    Updates are worked out last, under a lock, so that what others wrote meanwhile stays.
    """
    check_writable(contents, protected)
    with ExitStack() as undo:
        staged, updates = {}, {}
        for path, content in contents.items():
            with _explained(path):
                _make_folders(path.resolve(), undo)
                if callable(content):
                    updates[path] = content
                else:
                    staged[path] = _stage(path.resolve(), content, undo)
        with locked(path.resolve().parent for path in updates):
            for path, temporary in (_stage_updates(updates, undo) | staged).items():
                with _explained(path):
                    temporary.replace(path.resolve())
        undo.pop_all()


def present_content(path: Path) -> bytes | None:
    """Read an output that is to be updated. Return None if it does not exist yet."""
    with _explained(path):
        return path.read_bytes() if path.is_file() else None


def _stage_updates(updates: Mapping[Path, Update], undo: ExitStack) -> dict[Path, Path]:
    """Stage the updates, and start again if an editor, which takes no lock, saved meanwhile."""
    for _ in range(_MOST_ATTEMPTS):
        before, staged = {path: present_content(path) for path in updates}, {}
        for path, update in updates.items():
            with _explained(path):
                staged[path] = _stage(path.resolve(), update(before[path]), undo)
        changed = [path for path in updates if present_content(path) != before[path]]
        if not changed:
            return staged
        for temporary in staged.values():
            temporary.unlink()
    raise _refusal(changed[0], "another program keeps changing it", "Run again when that is done.")


def _check_existing(path: Path, inputs: Iterable[Path]) -> None:
    mode = path.stat().st_mode
    if stat.S_ISDIR(mode):
        raise _refusal(path, "it is a folder", "Name a file inside it.")
    if not stat.S_ISREG(mode):
        raise _refusal(path, "it is a device, pipe or socket", "Name an ordinary file.")
    if any(path.samefile(source) for source in inputs):
        raise _refusal(path, "it is an input, and would be lost")
    # A rename ignores the file's own permissions, and os.access ignores them for root.
    if not mode & 0o222 or not os.access(path, os.W_OK):
        raise _refusal(path, "it is read-only", "Make it writable, or choose another path.")


def _check_folder(path: Path, target: Path) -> None:
    folder = next(parent for parent in target.parents if parent.exists())
    if not os.access(folder, os.W_OK | os.X_OK):
        raise _refusal(path, f"you may not create files in {folder}")


def _make_folders(target: Path, undo: ExitStack) -> None:
    for folder in reversed(target.parents):
        if not folder.exists():
            undo.callback(_discard_if_empty, folder)
            folder.mkdir(exist_ok=True)


def _stage(target: Path, content: bytes | Streamed, undo: ExitStack) -> Path:
    """Write beside the target. Each step's undo comes first, so no interrupt falls between."""
    temporary = target.with_name(f".reportgen-{os.urandom(8).hex()}.tmp")
    undo.callback(temporary.unlink, missing_ok=True)
    with temporary.open("xb") as file:
        if target.exists():
            temporary.chmod(stat.S_IMODE(target.stat().st_mode))
        if isinstance(content, Streamed):
            content.write_to(file)
        else:
            file.write(content)
        file.flush()
        # Some file systems report a full disk only now.
        os.fsync(file.fileno())
    return temporary


def _discard_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except NotADirectoryError:
        raise _refusal(path, "one of the folders in that path is a file") from None
    except OSError as error:
        fix = _FIXES.get(error.errno or 0, _CHOOSE_ANOTHER)
        raise _refusal(path, error.strerror or str(error), fix) from error


def _refusal(path: Path, cause: str, fix: str = _CHOOSE_ANOTHER) -> OutputError:
    return OutputError(f"Cannot write {path}: {cause}. {fix}")
