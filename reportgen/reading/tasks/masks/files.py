"""Read masks from PNG, .npy and .npz files, one image at a time."""

import io
import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, Any, Self
from zipfile import ZipFile

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from reportgen.errors import InputError
from reportgen.reading.sources.file import ARCHIVE_ERRORS, File
from reportgen.reading.sources.numpy_files import read_header
from reportgen.reading.table import refusing

Mask = NDArray[Any]
# Both limits hold for what is unpacked at once. A .npy file is mapped, and has none.
MOST_PIXELS = 150_000_000
MOST_BYTES = 2**30
SAVE_AS_PNG = "Save the class codes as grey or palette PNG, or as .npy."


def readable(name: str) -> AbstractContextManager[None]:
    # Pillow raises SyntaxError for a damaged PNG.
    expected = (ValueError, IndexError, MemoryError, *ARCHIVE_ERRORS)
    return refusing(name, *expected)


def read_mask(path: Path, name: str) -> Mask:
    """Return one image's array. A palette gives its indices."""
    with readable(name):
        if path.suffix.lower() != ".npy":
            return _read_png(path.read_bytes(), name)
        stored = StoredArray.of(File(name, path))
        return stored.mapped(path, stored.shape)


def _read_png(content: bytes, name: str) -> Mask:
    from PIL.PngImagePlugin import PngImageFile

    if content.startswith(b"\xff\xd8"):
        raise InputError(f"{name!r} is a JPEG, whose compression changes the codes. {SAVE_AS_PNG}")
    # Decoding alone does not check the pixels' checksums.
    PngImageFile(io.BytesIO(content)).verify()
    image = PngImageFile(io.BytesIO(content))
    if image.width * image.height > MOST_PIXELS:
        raise InputError(
            f"{name!r} has {image.width:,} by {image.height:,} pixels, and a PNG mask may have "
            f"{MOST_PIXELS:,}. Cut it into tiles, or save it as .npy."
        )
    pixels = np.asarray(image)
    return grey_of(pixels, repr(name)) if pixels.ndim == 3 else pixels


def grey_of(pixels: Mask, called: str) -> Mask:
    """Return the one channel of a grey image that was saved as RGB, or with opacity."""
    channels = pixels.shape[-1]
    if channels > 2 and any((pixels[..., at] != pixels[..., 0]).any() for at in (1, 2)):
        raise InputError(f"{called} is an RGB image, and colours are no classes. {SAVE_AS_PNG}")
    if channels % 2 == 0 and np.ptp(pixels[..., -1]):
        raise InputError(f"{called} is partly transparent, which is no class. {SAVE_AS_PNG}")
    return pixels[..., 0]


class StoredArray(Struct, frozen=True):
    """An array in a .npy file, or a `member` of a .npz file. Only its header has been read."""

    file: File
    member: str | None
    shape: tuple[int, ...]
    by_column: bool
    dtype: np.dtype[Any]
    start: int

    @classmethod
    def of(cls, file: File, member: str | None = None) -> Self:
        with _opened(file, member) as stream:
            return cls(file, member, *read_header(repr(file.name), stream), stream.tell())

    def mapped(self, path: Path, shape: tuple[int, ...], skipped: int = 0) -> Mask:
        if path.stat().st_size < self.start + math.prod(self.shape) * self.dtype.itemsize:
            raise InputError(f"{self.file.name!r} is cut short. Save or copy it again.")
        order = "F" if self.by_column else "C"
        return np.asarray(np.memmap(path, self.dtype, "r", self.start + skipped, shape, order))  # type: ignore[call-overload]

    def images(self, indices: range) -> Iterator[Mask]:
        """Yield a run of the images. Each has its own map, so that its pages are let go."""
        path, shape = self.file.content, self.shape[1:]
        size = math.prod(shape) * self.dtype.itemsize
        with _opened(self.file, self.member) as stream:
            if isinstance(path, Path) and isinstance(stream, io.BufferedReader):
                if self.by_column:
                    yield from self.mapped(path, self.shape)[indices.start : indices.stop]
                else:
                    yield from (self.mapped(path, shape, at * size) for at in indices)
            elif self.by_column:
                stream.seek(self.start)
                whole = self._unpacked(stream, size * self.shape[0])
                yield from whole.reshape(self.shape, order="F")[indices.start : indices.stop]
            else:
                stream.seek(self.start + indices.start * size)
                yield from (self._unpacked(stream, size).reshape(shape) for _ in indices)

    def _unpacked(self, stream: IO[bytes], size: int) -> Mask:
        if size > MOST_BYTES:
            raise InputError(
                f"{self.file.name!r} needs over 1 GB to be unpacked at once. Save it with np.save."
            )
        return np.frombuffer(stream.read(size), self.dtype)


def members_of(file: File) -> list[str] | None:
    """Return the names in a .npz file, or None for a .npy file."""
    if file.read(2) != b"PK":
        return None
    with readable(file.name), file.open() as stream:
        return ZipFile(stream).namelist()


@contextmanager
def _opened(file: File, member: str | None) -> Iterator[IO[bytes]]:
    with readable(file.name), file.open() as stream:
        if member is None:
            yield stream
        else:
            with ZipFile(stream).open(member) as inner:
                yield inner
