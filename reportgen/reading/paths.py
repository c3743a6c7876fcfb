"""Which files a path stands for."""

import os
from pathlib import Path

from reportgen.errors import InputError, listing

STANDARD_INPUT = "-"
_PART_SUFFIXES = frozenset(
    (".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".parquet", ".pq", ".arrow", ".feather")
)


def suffix_of(name: str) -> str:
    """The extension that tells the format, which for `a.csv.gz` is `.csv`."""
    return Path(name.lower().removesuffix(".gz")).suffix


def stem_of(name: str) -> str:
    return Path(name.removesuffix(".gz")).stem


def is_folder(path: Path) -> bool:
    # Unlike Path.is_dir, this never raises.
    return str(path) != STANDARD_INPUT and os.path.isdir(path)  # noqa: PTH112


def files_of(path: Path) -> list[Path]:
    if str(path) == STANDARD_INPUT:
        return []
    return part_files(path) if is_folder(path) else [path]


def part_files(folder: Path) -> list[Path]:
    """The data files in a folder and its `key=value` partitions, without markers and checksums."""
    files = _files_under(folder)
    parts = [path for path in files if path.name.startswith(("part-", "part.", "data-"))]
    return parts or [path for path in files if suffix_of(path.name) in _PART_SUFFIXES]


def _files_under(folder: Path) -> list[Path]:
    try:
        entries = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "_")))
    except OSError as error:
        raise InputError(f"The folder {folder.name!r} cannot be read: {error.strerror}.") from None
    partitions = [path for path in entries if "=" in path.name and path.is_dir()]
    nested = [file for partition in partitions for file in _files_under(partition)]
    return [path for path in entries if path.is_file()] + nested


def require_one_format(folder: Path, parts: list[Path]) -> None:
    formats = sorted({suffix_of(part.name) for part in parts})
    if len(formats) > 1:
        raise InputError(
            f"The folder {folder.name!r} holds files of several formats: {listing(formats)}. "
            "Name one file, or a folder with only the parts of one table."
        )
