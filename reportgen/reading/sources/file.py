"""Read the bytes of an input, from a file, a pipe or gzip."""

import gzip
import hashlib
import io
import sys
import threading
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Self, cast
from zipfile import BadZipFile

from msgspec import Struct

from reportgen.copying import replace
from reportgen.errors import InputError, OptionError, suggestion
from reportgen.reading.paths import STANDARD_INPUT
from reportgen.reading.table import refusing

BLOCK = 1 << 20
# What a damaged zip file raises. Damaged XML inside one raises a SyntaxError.
ARCHIVE_ERRORS = (BadZipFile, zlib.error, SyntaxError, KeyError, EOFError, RuntimeError)
NAME_THE_ENCODING = "Name its encoding, as in --encoding cp1252 or --encoding utf-16."


class File(Struct, frozen=True):
    """An input file.

    `content` is a path where the file can be read again, and otherwise its bytes.
    """

    name: str
    content: Path | bytes

    @classmethod
    def at(cls, path: Path) -> Self:
        with refusing(str(path), ValueError):
            if str(path) == STANDARD_INPUT:
                return cls("standard input", sys.stdin.buffer.read())
            if not path.exists():
                beside = [file.name for file in path.parent.glob("*")][:2000]
                raise InputError(f"There is no file {str(path)!r}.{suggestion(path.name, beside)}")
            return cls(path.name, path.absolute() if path.is_file() else path.read_bytes())

    def stored(self) -> IO[bytes]:
        content = self.content
        return io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Return the bytes, unpacked if they are gzipped."""
        with refusing(self.name, EOFError, zlib.error), self.stored() as stream:
            packed = stream.read(2) == b"\x1f\x8b"
            stream.seek(0)
            yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if packed else stream

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """Return the text, with its line ends as they are."""
        with self.open() as stream, io.TextIOWrapper(stream, "utf-8-sig", newline="") as text:
            try:
                yield text
            except UnicodeDecodeError:
                raise InputError(f"{self._not_utf8()} {NAME_THE_ENCODING}") from None

    def read(self, size: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def is_blank(self) -> bool:
        with self.open() as stream:
            return all(block.isspace() for block in iter(lambda: stream.read(4096), b""))

    def decoded(self, encoding: str) -> Self:
        """Return the same text in UTF-8."""
        try:
            return replace(self, content=self.read().decode(encoding).encode())
        except LookupError:
            raise OptionError(f"--encoding knows no text encoding {encoding!r}.") from None
        except UnicodeError:
            raise InputError(
                f"{self.name!r} is not text in {encoding!r}. Give another --encoding."
            ) from None

    def _not_utf8(self) -> str:
        with self.open() as stream:
            garbled = (line.decode(errors="ignore").encode() != line for line in stream)
            row = next((number for number, bad in enumerate(garbled, start=1) if bad), 1)
        return f"{self.name!r} is not UTF-8 text, first in row {row}."


def start_digest(files: Sequence[File]) -> Callable[[], str]:
    """Hash the files one after another while they are parsed. The result waits for the SHA-256."""
    outcome: Future[str] = Future()

    def run() -> None:
        digest = hashlib.sha256()
        try:
            for file in files:
                with file.stored() as stream:
                    while block := stream.read(BLOCK):
                        digest.update(block)
        except OSError as error:
            outcome.set_exception(InputError(f"{file.name!r} cannot be read: {error.strerror}."))
        else:
            outcome.set_result(digest.hexdigest())

    # A daemon, so that a refusal need not wait for a large file's hash.
    threading.Thread(target=run, daemon=True).start()
    return outcome.result
