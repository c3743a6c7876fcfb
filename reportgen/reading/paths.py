"""Find the files that a path stands for."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from reportgen.errors import InputError, listing
from reportgen.options import Options

STANDARD_INPUT = "-"
_PART_PREFIXES = ("part-", "part.", "data-")
# Beside the parts of another format, these describe the table.
_SIDECAR_SUFFIXES = frozenset((".txt", ".json"))
_PART_SUFFIXES = _SIDECAR_SUFFIXES | {
    *(".csv", ".tsv", ".jsonl", ".ndjson", ".parquet", ".pq", ".arrow", ".feather", ".ipc"),
    ".arff",
}
_DATA_SUFFIXES = _PART_SUFFIXES | {".xlsx", ".xls", ".ods", ".npy", ".npz", ".orc", ".avro"}
_NO_DATA_SUFFIXES = frozenset((".crc", ".html", ".md", ".pdf", ".png", ".svg"))
MASK_SUFFIXES = frozenset((".png", ".npy"))
_IMAGE_SUFFIXES = MASK_SUFFIXES | {".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".webp"}
_TABLE_LOGS = {
    "Delta": "_delta_log",
    "Hudi": ".hoodie",
    "Iceberg": "metadata/*.metadata.json*",
    "Spark streaming": "_spark_metadata",
}


class Contents(Struct, frozen=True):
    """A folder's part files, and the names of other files in it that could hold data."""

    parts: list[Path]
    others: list[str]


def suffix_of(name: str) -> str:
    """Return the extension that tells the format, which for `a.csv.gz` is `.csv`."""
    return Path(name.lower().removesuffix(".gz")).suffix


def stem_of(name: str) -> str:
    return Path(name.removesuffix(".gz")).stem


def is_folder(path: Path) -> bool:
    # Unlike Path.is_dir, this never raises.
    return str(path) != STANDARD_INPUT and os.path.isdir(path)  # noqa: PTH112


def files_of(path: Path) -> list[Path]:
    if str(path) == STANDARD_INPUT:
        return []
    if not is_folder(path):
        return [path]
    return [*contents_of(path).parts, *(path / name for name in images_in(path))]


def images_in(folder: Path) -> list[str]:
    """Return the paths of the images and arrays below a folder, but for hidden ones."""
    found: list[str] = []
    seen = set()
    for inner, folders, files in os.walk(folder, followlinks=True):
        # A link may lead back to a folder that was read.
        seen.add(Path(inner).resolve())
        folders[:] = [n for n in folders if n[0] != "." and Path(inner, n).resolve() not in seen]
        below = Path(inner).relative_to(folder)
        images = (n for n in files if n[0] != "." and Path(n).suffix.lower() in _IMAGE_SUFFIXES)
        found += ((below / name).as_posix() for name in images)
    return sorted(found)


def contents_of(folder: Path) -> Contents:
    """Find the parts of one table in a folder and its `key=value` partitions."""
    try:
        for above in folder.resolve().parents:
            _refuse_table_format(above, folder)
        files = list(_files_under(folder, folder))
    except OSError as error:
        raise InputError(f"The folder {folder.name!r} cannot be read: {error.strerror}.") from None
    names = {file: file.relative_to(folder).as_posix() for file in files}
    placed = [file for file in files if _is_placed_as_part(names[file])]
    parts = [file for file in placed if file.name.startswith(_PART_PREFIXES)]
    parts = parts or [file for file in placed if suffix_of(file.name) in _PART_SUFFIXES]
    for part in parts:
        del names[part]
    return Contents(parts, list(names.values()))


def _is_placed_as_part(name: str) -> bool:
    *folders, file = name.split("/")
    return not file.startswith("_") and all("=" in folder for folder in folders)


def _files_under(folder: Path, given: Path) -> Iterator[Path]:
    _refuse_table_format(folder, given)
    entries = [folder / name for name in sorted(os.listdir(folder)) if name[0] != "."]  # noqa: PTH208
    folders = dict.fromkeys(filter(Path.is_dir, entries))
    for path in entries:
        is_marker = path.name.startswith("_") and suffix_of(path.name) not in _DATA_SUFFIXES
        if not (path in folders or is_marker or path.suffix.lower() in _NO_DATA_SUFFIXES):
            yield path
    for inner in folders:
        if inner.is_symlink() and "=" not in inner.name:
            yield inner  # It may lead anywhere, even back here.
        else:
            yield from _files_under(inner, given)


def _refuse_table_format(folder: Path, given: Path) -> None:
    for kind, log in _TABLE_LOGS.items():
        if any(folder.glob(log)):
            raise InputError(
                f"The folder {given.resolve().name!r} holds files of the {kind} table "
                f"{folder.resolve().name!r}, which keep rows that were deleted or replaced. Read "
                "the table with Spark or another engine that knows its log, and export it to a "
                "new folder outside it, as with df.write.parquet('export'), or pass the "
                "DataFrame to reportgen.evaluate."
            )


def require_one_table(folder: Path, contents: Contents) -> None:
    """Refuse a folder whose data files are not plainly the parts of one table."""
    advice = "Name one file, or a folder with only the parts of one table."
    formats = {suffix_of(part.name) for part in contents.parts}
    if len(formats) > 1:
        raise InputError(
            f"The folder {folder.name!r} holds files of several formats: "
            f"{listing(sorted(formats))}. {advice}"
        )
    data = formats | (_DATA_SUFFIXES - _SIDECAR_SUFFIXES)
    # Any of the suffixes counts, as in a.csv.bz2.
    if left := [name for name in contents.others if data & {*Path(name.lower()).suffixes}]:
        raise InputError(
            f"The folder {folder.name!r} holds data files that are not named or placed like the "
            f"parts of one table: {listing(left)}. {advice}"
        )


def input_files(data: Any, options: Options) -> list[Path]:
    """Return every file that reading will open."""
    given = [
        each
        for each in (data, options.actual_file, options.tune_on)
        if isinstance(each, str | os.PathLike)
    ]
    return [file for each in given for file in files_of(Path(each))]
