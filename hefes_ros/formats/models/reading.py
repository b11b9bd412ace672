"""What the readers of 3D files share: their limits, the files beside a model, and polygons."""

import io
import os
import struct
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import TypeVar

import numpy as np

from hefes_ros.avatar.geometry import Array
from hefes_ros.base.errors import FileError, quoted
from hefes_ros.base.files import MEGABYTE, read_bytes

MAX_FILE_BYTES = 256 * MEGABYTE
LIMITS = {
    "vertices": 500_000,
    "triangles": 1_000_000,
    "meshes": 1_000,
    "nodes": 20_000,
    "shapes": 20_000,
    "records": 500_000,
    "megabytes of unpacked data": 768,
    "megapixels of textures": 300,
}
MAX_TEXTURE_SIDE = 8192
_KEPT_TEXTURE_SIDE = 2048
_IMAGE_FORMATS = ("PNG", "JPEG", "WEBP", "TGA", "BMP", "TIFF", "DDS")
_SIGNS_OF_DAMAGE = (
    *(LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RuntimeError, StopIteration),
    *(struct.error, zlib.error),
)

T = TypeVar("T")


class Reading:
    """One model being read. It counts what the file asks for before anything is made, and keeps notes for the user."""

    def __init__(self, path: Path) -> None:
        self.path, self.notes = path, dict[str, None]()
        self.folder = (path if path.is_dir() else path.parent).resolve()
        self._spent = dict.fromkeys(LIMITS, 0.0)

    def error(self, cause: str, place: str = "") -> FileError:
        return FileError(self.path, cause, place)

    def note(self, text: str) -> None:
        self.notes[text] = None

    def spend(self, what: str, amount: float) -> None:
        if amount < 0:
            raise ValueError("a size is negative")
        self._spent[what] += amount
        if not self._spent[what] <= LIMITS[what]:
            raise self.error(f"passes the limit of {LIMITS[what]:,} {what}")

    def spend_bytes(self, count: float) -> None:
        self.spend("megabytes of unpacked data", count / MEGABYTE)

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """A field that is missing, of the wrong type or out of range is damage at this place."""
        try:
            with np.errstate(all="ignore"):
                yield
        except _SIGNS_OF_DAMAGE as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
            raise self.error(f"is damaged: {cause[:150] or 'a part is missing'}", place) from None

    def later(self, place: str, read: Callable[..., T], *arguments: object) -> Callable[[], T]:
        def guarded() -> T:
            with self.at(place):
                return read(*arguments)

        return guarded

    def content(self, path: Path) -> bytes:
        if path.exists() and not path.is_file():
            raise FileError(path, "is not an ordinary file")
        size = path.stat().st_size if path.exists() else 0
        if size > MAX_FILE_BYTES:
            raise FileError(path, f"is larger than the limit of {MAX_FILE_BYTES // MEGABYTE} MB")
        return read_bytes(path, size + MEGABYTE)  # as much is set aside as may be read

    def beside(self, written: str) -> Path | None:
        """A file in the model's folder or below it. Models name paths of their author's machine, in any letter case."""
        parts = PureWindowsPath(written).parts
        if not parts or "://" in written or "\0" in written:
            return None
        for candidate in (str(self.folder.joinpath(*parts)), self._files.get(parts[-1].casefold(), "")):
            path = os.path.realpath(candidate)
            if Path(path).is_relative_to(self.folder) and os.path.isfile(path):  # noqa: PTH113 (it never raises)
                return Path(path)
        return None

    @cached_property
    def _files(self) -> dict[str, str]:
        """By name, those in the folder and in the folders in it."""
        below = sorted(Path(entry.path) for entry in _entries(self.folder) if entry.is_dir(follow_symlinks=False))
        folders = [*below[:50], self.folder]
        return {entry.name.casefold(): entry.path for folder in folders for entry in _entries(folder)}

    def texture(self, name: str, embedded: Callable[[], bytes] | None = None) -> Callable[[], Array | None]:
        return cache(self.later(f"texture {quoted(name)}", self._pixels, name, embedded))

    def _pixels(self, name: str, embedded: Callable[[], bytes] | None) -> Array | None:
        from PIL import Image

        path, shown = None if embedded else self.beside(name), quoted(PureWindowsPath(name).name)
        if not (embedded or path):
            self.note(f"the texture {shown} is not in the head's folder, so plain colours take its place")
            return None
        content = embedded() if embedded else self.content(path or self.path)
        too_large = self.error(f"the texture {shown} passes the limit of {MAX_TEXTURE_SIDE} pixels a side")
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                image = Image.open(io.BytesIO(content), formats=_IMAGE_FORMATS)
                if max(image.size) > MAX_TEXTURE_SIDE:
                    raise too_large
                self.spend("megapixels of textures", image.width * image.height / 1e6)
                factor = -(-max(image.size) // _KEPT_TEXTURE_SIDE)
                self.spend_bytes(4 * image.width * image.height / factor**2)
                return np.asarray(image.convert("RGBA").reduce(factor))
        except Image.DecompressionBombError:
            raise too_large from None
        except (OSError, SyntaxError, ValueError, EOFError, NotImplementedError):
            self.note(f"the texture {shown} is not a whole PNG, JPEG, WebP or TGA, so plain colours take its place")
            return None


def _entries(folder: Path) -> list[os.DirEntry]:
    try:
        with os.scandir(folder) as entries:
            return list(islice(entries, 5000))
    except OSError:
        return []


def fans(sizes: Array) -> tuple[Array, Array]:
    """Cuts polygons, whose corners lie one after another, into triangles: their corners, and each one's polygon."""
    counts = np.maximum(sizes - 2, 0)
    polygon = np.repeat(np.arange(len(sizes)), counts)
    first = (np.cumsum(sizes) - sizes)[polygon]
    second = first + 1 + np.arange(len(polygon)) - (np.cumsum(counts) - counts)[polygon]
    return np.column_stack([first, second, second + 1]), polygon


def within(indices: Array, count: int, what: str) -> Array:
    if indices.dtype.kind not in "iu" or (indices.size and not 0 <= indices.min() <= indices.max() < count):
        raise ValueError(f"it refers to {what} that does not exist")
    return indices.astype(np.intp)


def finite(values: Array) -> Array:
    if not (np.abs(values) < 1e12).all():
        raise ValueError("a number is NaN, infinite or absurdly large")
    return values


def facing(triangles: Array, matrix: Array) -> Array:
    """A transform that mirrors a mesh turns its triangles inside out."""
    return triangles[:, ::-1] if np.linalg.det(matrix[:3, :3]) < 0 else triangles
