"""A head's wrinkle maps as a texture: baked on first use, then read from the cache."""

import hashlib
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.head import Head
from hefes_ros.avatar.moving_skin import MovingSkin
from hefes_ros.avatar.skin.choice import muscle_file
from hefes_ros.avatar.wrinkles import bake_wrinkles
from hefes_ros.base.errors import HefesError
from hefes_ros.base.files import cache_folder, replacing

_KEPT = 64


def load_wrinkles(head: Head, skin: str = "physical") -> Array:
    """(UNITS, rows, columns, 4) bytes: 128 + 127 x each slope, then 100 and 200 x the depths in millimetres.

    Where the head cannot have that skin, its own shapes serve.
    """
    path = _cache_file(head, skin)
    with suppress(OSError, BadZipFile, ZlibError, EOFError, ValueError, KeyError), path.open("rb") as file:
        return np.lib.npyio.NpzFile(file)["maps"]
    try:
        settle = MovingSkin(head, skin).settle
    except HefesError:
        settle = head.cage_offsets
    maps = np.rint(bake_wrinkles(head, settle) * (127, 127, 100, 200) + (128, 128, 0, 0)).clip(0, 255).astype(np.uint8)
    with suppress(OSError, HefesError):  # without a cache they are only baked again
        with replacing(path) as scratch:
            np.savez_compressed(scratch, maps=maps)
        for old in sorted(path.parent.glob("[!.]*.npz"), key=lambda each: -each.stat().st_mtime)[_KEPT:]:
            old.unlink()
    return maps


def _cache_file(head: Head, skin: str) -> Path:
    """Named after all that goes into it."""
    package = Path(__file__).parent
    digest = hashlib.sha256(f"{skin} {find_spec('numba') is None}".encode())
    for array in (head.points, head.triangles, head.tissue, head.shapes.data, head.shapes.indices, head.rig.gains):
        digest.update(array.tobytes())
    for source in sorted([*package.glob("wrinkles*.py"), *package.glob("skin/*.py"), package / "lids.py"]):
        digest.update(source.read_bytes())
    if rig_file := muscle_file(skin):
        with suppress(OSError):  # then the head's own shapes serve
            digest.update(rig_file.read_bytes())
    return cache_folder() / "wrinkles" / f"{digest.hexdigest()[:16]}.npz"
