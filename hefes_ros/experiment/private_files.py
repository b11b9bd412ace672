"""Files that only their owner can read, that are whole or absent after a crash, and that never replace another."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from hefes_ros.base.errors import FileError


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror or error}") from error


def make_folder(path: Path) -> Path:
    with writing(path):
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        _sync_folder(path.parent)
    return path


def create(path: Path, content: str | bytes, replaces: bool = False) -> None:
    """The caller holds the study's lock, or has just made the folder, so nobody else creates files there."""
    with writing(path):
        if not replaces and os.path.lexists(path):
            raise FileError(path, "exists already, and results are never overwritten")
        descriptor, scratch = tempfile.mkstemp(prefix=".", suffix=".part", dir=path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            Path(scratch).replace(path)
        finally:
            Path(scratch).unlink(missing_ok=True)
        _sync_folder(path.parent)


def append(path: Path, content: bytes) -> None:
    with writing(path), path.open("ab") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def first_free(folder: Path, pattern: str) -> Path:
    """`pattern` has a place for a number, from 1."""
    return next(path for number in count(1) if not os.path.lexists(path := folder / pattern.format(number)))


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
