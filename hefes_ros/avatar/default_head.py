"""The default head: fetched and built on first use, then read from the cache."""

import fcntl
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from hefes_ros.avatar.head import Head
from hefes_ros.avatar.identities import DEFAULT, IDENTITY_FILE, read_identities
from hefes_ros.avatar.libraries import import_open3d
from hefes_ros.avatar.progress import Progress
from hefes_ros.avatar.storage import load_head, save_head
from hefes_ros.avatar.wheel import obtain_wheel
from hefes_ros.base.errors import FileError
from hefes_ros.base.files import builtin_file, cache_folder
from hefes_ros.facs.channels import STANDARD

_RIG_FILE = builtin_file("rigs/default.yaml")
_BUILDING_MODULES = ("geometry", "head", "identities", "lids", "rig", "shading", "storage")
_BUILDS_KEPT = 4  # of each identity; several installs may share one cache


def load_default_head(wheel: Path | None = None, progress: Progress | None = None, identity: str = DEFAULT) -> Head:
    """`wheel` is a copy of the source data, for a machine with no network. `identity` is one of `read_identities`."""
    progress, path = progress or Progress(), cache_file(identity)
    if wheel is None and (head := load_head(path)):
        return head
    import_open3d()  # the build needs it; better to say so before the download
    from hefes_ros.avatar.makehuman.build import build_head

    try:
        with _locked(path.parent, progress):
            source = obtain_wheel(path.parent, wheel, progress)
            if head := load_head(path):
                return head
            report = partial(progress.report, "Building the avatar's head")
            head = build_head(source, _RIG_FILE, read_identities()[identity], report)
            save_head(head, path)
            for old in sorted(path.parent.glob(f"{identity}-*.npz"), key=lambda p: -p.stat().st_mtime)[_BUILDS_KEPT:]:
                old.unlink()
            return head
    except OSError as error:
        cause = f"cannot hold the avatar's head: {error.strerror}; set XDG_CACHE_HOME to a folder that can"
        raise FileError(path.parent, cause) from None


def cache_file(identity: str = DEFAULT) -> Path:
    """Named after all that goes into it, so that a changed rig or a new release never meets a stale head."""
    package = Path(__file__).parent
    sources = [package / f"{name}.py" for name in _BUILDING_MODULES]
    digest = hashlib.sha256(" ".join(STANDARD.names).encode())
    for source in (
        _RIG_FILE,
        *[IDENTITY_FILE] * (identity != DEFAULT),
        *sources,
        *sorted(package.glob("makehuman/*.py")),
    ):
        digest.update(source.read_bytes())
    return cache_folder() / "heads" / f"{identity}-{digest.hexdigest()[:16]}.npz"


@contextmanager
def _locked(folder: Path, progress: Progress) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as file:
        while True:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                progress.report("Waiting for another process that is fetching the avatar's head")
                progress.pause(0.1)
        yield
