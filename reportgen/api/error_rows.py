"""Remember where results came from, so that their wrong rows can be listed."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np
from msgspec import Struct

from reportgen.copying import replace
from reportgen.documents.files import Streamed
from reportgen.errors import InputError, OptionError
from reportgen.options import Options
from reportgen.reading.paths import STANDARD_INPUT
from reportgen.tally import Tally
from reportgen.unit_tally import UnitTally

if TYPE_CHECKING:
    from polars import DataFrame

Tallies = Mapping[str, Tally | UnitTally]
_SUFFIXES = (".csv", ".parquet", ".jsonl", ".ndjson")


class ErrorRows(Struct, frozen=True, eq=False):
    """Lists the wrong rows of `tallies`. Without --errors, `read` must first read `data` again.

    `stamps` are the input files' sizes and times from before the first reading. `only` picks
    one model of a comparison.
    """

    tallies: Tallies
    read: Callable[[Any, Options], Tallies]
    data: Any
    options: Options
    stamps: Mapping[Path, object]
    only: str | None = None

    def frame(self) -> DataFrame:
        from reportgen.reading.wrong_rows.listing import wrong_rows

        self._require_unchanged()
        try:
            found = self.tallies if self.options.errors else self._traced()
            return wrong_rows(found if self.only is None else {self.only: found[self.only]})
        finally:
            self._require_unchanged()

    def _traced(self) -> Tallies:
        if any(each.source.name == "standard input" for each in self.tallies.values()):
            raise OptionError(
                "Standard input cannot be read again. Give errors= when you evaluate."
            )
        try:
            # Any name will do: reading keeps a trace of the rows whenever --errors is set.
            traced = self.read(self.data, replace(self.options, errors=Path("errors.csv")))
        except InputError as error:
            raise _changed("The input") from error
        if not all(map(_are_same, self.tallies.values(), traced.values())):
            raise _changed("The input")
        return traced

    def _require_unchanged(self) -> None:
        for path, stamp in stamps_of(self.stamps).items():
            if stamp != self.stamps[path]:
                raise _changed(repr(path.name))

    def __reduce__(self) -> tuple[type[None], tuple[()]]:
        """Leave the rows out of pickled results."""
        return type(None), ()


def remembered(
    tallies: Tallies,
    read: Callable[[Any, Options], Tallies],
    data: Any,
    options: Options,
    stamps: Mapping[Path, object],
) -> ErrorRows:
    """Make the paths absolute, since the working folder may change."""
    files = {name: absolute(getattr(options, name)) for name in ("actual_file", "tune_on")}
    return ErrorRows(tallies, read, data, replace(options, **files), stamps)


def absolute(data: Any) -> Any:
    is_path = isinstance(data, str | os.PathLike) and str(data) != STANDARD_INPUT
    return Path(data).absolute() if is_path else data


def stamps_of(files: Iterable[Path]) -> dict[Path, object]:
    """Return each file's inode, size and time of change, or None for a pipe."""
    found = {path: path.stat() if os.path.isfile(path) else None for path in files}  # noqa: PTH113
    return {path: s and (s.st_ino, s.st_size, s.st_mtime_ns) for path, s in found.items()}


def check_name(path: Path | None) -> None:
    if path is not None and path.suffix.lower() not in _SUFFIXES:
        raise OptionError(f"--errors takes a .csv, .parquet or .jsonl file, not {str(path)!r}.")


def required(rows: ErrorRows | None) -> ErrorRows:
    if rows is None:
        raise OptionError(
            "--errors and errors() need the rows, and stored results have none. Evaluate the "
            "predictions file again."
        )
    return rows


def as_file(rows: ErrorRows | None, path: Path) -> Streamed:
    check_name(path)
    return Streamed(partial(_write, required(rows).frame(), path.suffix.lower()))


def _write(frame: DataFrame, suffix: str, file: IO[bytes]) -> None:
    from reportgen.row_files import write_rows

    write_rows(frame, suffix, file)


def _are_same(old: Tally | UnitTally, new: Tally | UnitTally) -> bool:
    ours, theirs = ([m.actual, m.predicted, m.count] for m in (old.matrix, new.matrix))
    is_alike = (old.labels, old.rows, len(ours[0])) == (new.labels, new.rows, len(theirs[0]))
    return is_alike and bool(np.allclose(ours, theirs, rtol=1e-9, atol=0))


def _changed(name: str) -> InputError:
    return InputError(
        f"{name} has changed since it was evaluated, so its wrong rows cannot be listed. "
        "Evaluate it again."
    )
