"""Bounded reads, atomic writes, and where things are kept."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hefes_ros.base.errors import FileError, HefesError, quoted

MEGABYTE = 1 << 20
_LONGEST_NAME, _LONGEST_PATH = 255, 4095  # bytes; past them, even asking whether a file exists raises


def typed_path(typed: str | Path, folder: Path = Path()) -> Path:
    """A path that a file or a message gives as text. It may begin with `~`; a relative one starts from `folder`."""
    text = str(typed)
    path = folder / os.path.expanduser(text.replace("\0", ""))  # noqa: PTH111 (Path's raises for an unknown user)
    spelt = os.fsencode(path)
    if "\0" in text or len(spelt) > _LONGEST_PATH or max(map(len, spelt.split(b"/"))) > _LONGEST_NAME:
        raise HefesError(f"{quoted(text)} cannot name a file: it is too long, or holds a NUL character")
    return path


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(most_bytes + 1)
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from error
    check_size(content, path, most_bytes)
    return content


def check_size(content: bytes, path: Path, most_bytes: int) -> None:
    if len(content) > most_bytes:
        raise FileError(path, f"is larger than the limit of {most_bytes / MEGABYTE:g} MB")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch path that becomes `path` if the block succeeds, so that a failure leaves the old file whole."""
    target = path.resolve()
    scratch = target.with_name(f".{uuid.uuid4().hex}{target.suffix}")
    try:
        if target.exists() and not target.is_file():
            raise FileError(path, "is not an ordinary file, so it cannot be replaced")
        target.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        with scratch.open("rb") as written:
            os.fsync(written.fileno())
        scratch.replace(target)
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror or error}") from error
    finally:
        if scratch.exists():
            scratch.unlink()


def write_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content.encode() if isinstance(content, str) else content)


def check_output(path: Path, overwrite: bool, *inputs: Path) -> None:
    """Before a command works: its output may replace no input, and other work only if the user says so."""
    output = path.resolve()  # as it will be written: `new/../in.csv` is `in.csv`
    if not output.is_file():
        return
    if any(each.exists() and output.samefile(each) for each in inputs):
        raise FileError(path, "is the input itself; choose another name")
    if output.stat().st_size and not overwrite:
        raise FileError(path, "already exists; add --overwrite to replace it")


def user_folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default) / "hefes"


def data_folder() -> Path:
    """For what users save. It lies outside every install."""
    return user_folder("XDG_DATA_HOME", ".local/share")


def state_folder() -> Path:
    """For what a node must remember across a restart."""
    return user_folder("XDG_STATE_HOME", ".local/state")


def cache_folder() -> Path:
    return user_folder("XDG_CACHE_HOME", ".cache")


def builtin_file(name: str) -> Path:
    """A file of hefes_ros/data."""
    return Path(__file__).parents[1] / "data" / name


def config_file(name: str) -> Path:
    """A file of config/: in the checkout, or under share/ in the prefix of a pip or colcon install."""
    package = Path(__file__).parents[1]
    folders = [package.parent / "config", *(prefix / "share/hefes_ros/config" for prefix in package.parents)]
    for folder in folders:
        if (folder / name).exists():
            return folder / name
    raise FileError(name, "is missing from this install of hefes_ros")
